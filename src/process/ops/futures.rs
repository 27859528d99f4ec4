//! What Rust's futures need beyond the other front ends: wake-ups from wakers, and units that are
//! given back by whoever owns them.

use crate::{
    engine::Engine,
    event::Timed,
    process::{
        Processes,
        condition::{Condition, WaitResult},
        control_block::Resumption,
        ids::{PoolId, ProcessId, ProcessSlot, WaitId},
        wait::Stage,
        wait_queue::Rank,
    },
};

/// The units that one request was given.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Grant {
    pub pool: PoolId,
    holder: ProcessId,
    rank: Rank,
}

impl Grant {
    /// The grant that the same joint request was given at another of its pools.
    pub fn at(self, pool: PoolId) -> Self {
        Self { pool, ..self }
    }
}

impl Processes {
    /// Queues a wake-up for now, under a new wait that has no conditions and is already met.
    pub fn queue_wake_up(&mut self, engine: &mut Engine, slot: ProcessSlot) -> WaitId {
        let wait = self.open(engine, slot);
        self.waits[wait.0].result = Some(WaitResult::Met(0));
        self.wake_now(engine, wait);
        wait
    }

    /// Notes whether a process that suspends has left a waker with a future of the model's own.
    #[inline]
    pub fn note_waker(&mut self, slot: ProcessSlot, has_waker: bool) {
        self.suspects.add(slot, self.live.len());
        self.has_had_wakers |= has_waker;
        if has_waker || self.has_details(slot) {
            self.register.of(slot).has_waker = has_waker;
        }
    }

    /// The waits that a process has begun and not collected.
    pub fn waits_of(&self, slot: ProcessSlot) -> &[WaitId] {
        &self.slots[slot.0].waits
    }

    fn due(&self, slot: ProcessSlot) -> Option<WaitId> {
        let mut waits = self.waits_of(slot).iter().copied();
        waits.find(|wait| self.waits[wait.0].stage == Stage::Due)
    }

    /// Whether the start or a wake-up of the process is queued for now.
    pub fn is_due(&self, slot: ProcessSlot) -> bool {
        !self.slots[slot.0].started || self.due(slot).is_some()
    }

    /// Resumes a process that is due, without an event.
    pub fn resume_now(&mut self, engine: &mut Engine, slot: ProcessSlot) -> Option<Resumption> {
        let wait = self.due(slot)?;
        engine.running = self.slots[slot.0].component;
        self.withdraw(engine, wait, false);
        self.waits[wait.0].stage = Stage::Over;
        Some(self.resume(wait))
    }

    /// Whether the process has been cancelled, and has nothing left that could wake it.
    pub fn is_cancelled_and_idle(&self, slot: ProcessSlot) -> bool {
        self.slots[slot.0].is_cancelled() && !self.is_due(slot)
    }

    /// Takes out the event that a wait has received, or the item that it has yet to put, so that
    /// the caller can drop it with nothing borrowed. An item that it took stays, to go back to its
    /// queue.
    pub fn take_message(&mut self, wait: WaitId) -> Option<Timed> {
        let clause = self.waits[wait.0].clauses.first_mut()?;
        let goes_back = matches!(
            clause.condition,
            Condition::Item { .. } | Condition::Selected { .. }
        );
        clause.message.take_if(|_| !goes_back)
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
            holder: self.id(wait.slot),
            rank: clause.rank,
        })
    }

    /// Gives a grant back. False if it had been pre-empted, which its holder is then not told again.
    pub fn release_grant(&mut self, engine: &mut Engine, grant: Grant) -> bool {
        let Ok(Some(slot)) = self.find(grant.holder) else {
            return true;
        };
        let process = &mut self.slots[slot.0];
        if !process.holds.contains(&(grant.pool, grant.rank)) {
            process.interruptions.take_preemption(grant.pool);
            return false;
        }
        self.revoke(slot, grant.pool, grant.rank);
        self.settle(engine);
        true
    }
}
