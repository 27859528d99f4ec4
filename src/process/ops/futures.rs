//! What Rust's futures need beyond the other fronts: wake-ups from outside, and units that are
//! given back by whoever owns them.

use crate::{
    engine::Engine,
    event::Timed,
    process::{
        Processes,
        condition::{Condition, Verdict},
        control_block::Resumption,
        ids::{PoolId, ProcessId, Seat, WaitId},
        wait::Stage,
        wait_queue::Ticket,
    },
};

/// The units that one request was given.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Grant {
    pub pool: PoolId,
    holder: ProcessId,
    ticket: Ticket,
}

impl Processes {
    /// Queues a wake-up for now that stands for no wait of the process's own.
    pub fn nudge(&mut self, engine: &mut Engine, seat: Seat) -> WaitId {
        let wait = self.open(engine, seat);
        self.waits[wait.0].verdict = Some(Verdict::Met(0));
        self.wake_now(engine, wait);
        wait
    }

    /// The waits that a process has begun and not collected.
    pub fn waits_of(&self, seat: Seat) -> &[WaitId] {
        &self.seats[seat.0].waits
    }

    fn due(&self, seat: Seat) -> Option<WaitId> {
        let mut waits = self.waits_of(seat).iter().copied();
        waits.find(|wait| self.waits[wait.0].stage == Stage::Due)
    }

    /// Whether the start or a wake-up of the process is queued for now.
    pub fn is_due(&self, seat: Seat) -> bool {
        !self.seats[seat.0].started || self.due(seat).is_some()
    }

    /// Resumes a process that is due, without an event.
    pub fn hasten(&mut self, engine: &mut Engine, seat: Seat) -> Option<Resumption> {
        let wait = self.due(seat)?;
        engine.running = self.seats[seat.0].component;
        self.withdraw(engine, wait, false);
        self.waits[wait.0].stage = Stage::Over;
        Some(self.resume(wait))
    }

    /// Whether the process has been cancelled, and has nothing left that could wake it.
    pub fn is_spent(&self, seat: Seat) -> bool {
        self.seats[seat.0].is_cancelled() && !self.is_due(seat)
    }

    /// Takes out the event that a wait has received or the item that it has yet to put, which
    /// discarding it would drop.
    pub fn unload(&mut self, wait: WaitId) -> Option<Timed> {
        let clause = self.waits[wait.0].clauses.first_mut()?;
        let goes_back = matches!(clause.condition, Condition::Item { .. });
        clause.cargo.take_if(|_| !goes_back)
    }

    /// The units that a wait has been given.
    pub fn grant(&self, wait: WaitId) -> Option<Grant> {
        let wait = &self.waits[wait.0];
        let clause = wait.clauses.first().filter(|clause| clause.met)?;
        let Condition::Units { pool, .. } = clause.condition else {
            return None;
        };
        Some(Grant {
            pool,
            holder: self.id(wait.seat),
            ticket: clause.ticket,
        })
    }

    /// Gives a grant back. False if it had been pre-empted, which its holder is then not told again.
    pub fn surrender(&mut self, engine: &mut Engine, grant: Grant) -> bool {
        let Ok(Some(seat)) = self.find(grant.holder) else {
            return true;
        };
        let process = &mut self.seats[seat.0];
        if !process.holds.contains(&(grant.pool, grant.ticket)) {
            process.signals.take_loss(grant.pool);
            return false;
        }
        self.take_back(seat, grant.pool, grant.ticket);
        self.settle(engine);
        true
    }
}
