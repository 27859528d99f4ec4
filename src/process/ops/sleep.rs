//! The commonest wait, a plain sleep, at the cost of its event and no more.
//!
//! A nap is a wait that has not been opened yet. Whatever would end it early opens it first, with
//! [`Processes::stir`], and from then on it is a wait like any other. A process waits for its
//! start in the same way.

use std::slice;

use prefetch_index::prefetch_index;

use crate::{
    engine::{Engine, EngineError},
    event::{Event, Time},
    process::{
        Processes, WAKE,
        condition::Verdict,
        control_block::{Nap, Process},
        ids::Seat,
        wait::Stage,
    },
};

/// Marks the key of a nap's event, as a clause that no wait has.
const NAP: i64 = 1 << 62;
/// The same for the event of a start.
const START: i64 = 1 << 61;

/// Whose nap the event ends, if it ends one.
#[inline(always)]
pub(crate) fn napper<P>(event: &Event<P>) -> Option<Seat> {
    (event.kind == WAKE && event.key >= NAP).then_some(Seat(event.key as u32))
}

/// Whom a wake-up event starts, if it is a start.
#[inline(always)]
pub(super) fn starter<P>(event: &Event<P>) -> Option<Seat> {
    (event.key >> 32 == START >> 32).then_some(Seat(event.key as u32))
}

impl Process {
    #[inline(always)]
    fn doze(&mut self, engine: &mut Engine, key: i64, until: Time) -> Result<(), EngineError> {
        let event = Event {
            kind: WAKE,
            source: self.component,
            target: self.component,
            key,
            ..Event::default()
        };
        self.nap = Nap {
            event: engine.schedule(until, event)?,
            since: engine.now(),
        };
        Ok(())
    }
}

impl Processes {
    pub(super) fn queue_start(&mut self, engine: &mut Engine, seat: Seat) {
        let queued = self.seats[seat.0].doze(engine, START | i64::from(seat.0), engine.now());
        queued.expect("there is memory for a start");
    }

    /// Puts the running process to sleep. False if it has news, which only `begin` can break.
    #[inline(always)]
    pub fn nap(
        &mut self,
        engine: &mut Engine,
        seat: Seat,
        until: Time,
    ) -> Result<bool, EngineError> {
        let process = &mut self.seats[seat.0];
        if process.has_news() {
            return Ok(false);
        }
        process.doze(engine, NAP | i64::from(seat.0), until)?;
        (process.inbox).reset(&mut engine.buffers, Some(Verdict::Met(0)));
        Ok(true)
    }

    /// A whole nap at once, if nothing would come before its end. Says whether it took one.
    #[inline(always)]
    pub fn nap_through(&mut self, engine: &mut Engine, seat: Seat, until: Time) -> bool {
        let process = &mut self.seats[seat.0];
        let slept = !process.has_news() && engine.skip_to(until);
        if slept {
            (process.inbox).reset(&mut engine.buffers, Some(Verdict::Met(0)));
        }
        slept
    }

    /// Turns a process's nap, if it is in one, into a wait that the caller is about to end.
    pub(super) fn stir(&mut self, engine: &Engine, seat: Seat) {
        let Nap { event, since } = std::mem::take(&mut self.seats[seat.0].nap);
        if engine.queue.get(event).is_some() {
            let id = self.open(engine, seat);
            let wait = &mut self.waits[id.0];
            (wait.stage, wait.timer, wait.since) = (Stage::Waiting, event, since);
        }
    }

    /// Starts to fetch a process that is about to wake.
    #[inline(always)]
    pub fn prefetch(&self, seat: Seat) {
        let process = &self.seats[seat.0];
        prefetch_index(slice::from_ref(&process.nap), 0);
        prefetch_index(slice::from_ref(&process.inbox), 0);
    }
}
