//! The fast path for the commonest wait, a plain sleep, which costs one event and no more.
//!
//! A sleep has no wait record. Whatever would end it early first makes one, with
//! [`Processes::convert_sleep_to_wait`], and from then on it is a wait like any other. A process
//! waits for its start in the same way.

use std::slice;

use prefetch_index::prefetch_index;

use crate::{
    engine::{Engine, EngineError},
    event::{Event, Time},
    process::{
        Processes, WAKE,
        condition::WaitResult,
        control_block::{Process, Sleep},
        ids::{ProcessSlot, WaitId},
        wait::Stage,
    },
};

/// A wake-up's key has a clause in its high half and a wait in its low half. This bit, which no
/// clause has, marks the end of a sleep, and the low half is then the process's slot.
const SLEEP: i64 = 1 << 62;
/// The same for the event of a start.
const START: i64 = 1 << 61;

/// The process whose sleep the event ends, if it ends one.
#[inline(always)]
pub(crate) fn sleeper<P>(event: &Event<P>) -> Option<ProcessSlot> {
    (event.kind == WAKE && event.key >= SLEEP).then_some(ProcessSlot(event.key as u32))
}

/// The process that a wake-up event starts, if it starts one.
#[inline(always)]
pub(super) fn starter<P>(event: &Event<P>) -> Option<ProcessSlot> {
    (event.key >> 32 == START >> 32).then_some(ProcessSlot(event.key as u32))
}

impl Process {
    #[inline(always)]
    fn wake_up(&self, key: i64) -> Event {
        Event {
            kind: WAKE,
            source: self.component,
            target: self.component,
            key,
            ..Event::default()
        }
    }

    #[inline(always)]
    fn schedule_wake_up(
        &mut self,
        engine: &mut Engine,
        key: i64,
        until: Time,
    ) -> Result<(), EngineError> {
        self.sleep = Sleep {
            event: engine.schedule(until, self.wake_up(key))?,
            since: engine.now(),
        };
        Ok(())
    }
}

impl Processes {
    pub(super) fn queue_start(&mut self, engine: &mut Engine, slot: ProcessSlot) {
        let queued =
            self.slots[slot.0].schedule_wake_up(engine, START | i64::from(slot.0), engine.now());
        queued.expect("there is memory for a start");
    }

    /// Puts the running process to sleep. If it has been cancelled or has an interruption pending, this
    /// does nothing and gives false: the caller then uses `begin`, which delivers that.
    #[inline(always)]
    pub fn try_sleep(
        &mut self,
        engine: &mut Engine,
        slot: ProcessSlot,
        until: Time,
    ) -> Result<bool, EngineError> {
        let process = &mut self.slots[slot.0];
        if process.has_pending_interruption() {
            return Ok(false);
        }
        process.schedule_wake_up(engine, SLEEP | i64::from(slot.0), until)?;
        (process.inbox).reset(&mut engine.buffers, Some(WaitResult::Met(0)));
        Ok(true)
    }

    /// The running process, if its sleep would need no more than an event.
    #[inline(always)]
    pub fn plain_sleeper(&self) -> Option<ProcessSlot> {
        let slot = self.current?;
        let process = self.slots.get(slot.0)?;
        (!process.has_pending_interruption() && !process.inbox.has_payloads()).then_some(slot)
    }

    /// Moves the clock to the end of a `plain_sleeper`'s sleep, if no event would come first. Says
    /// whether it did.
    #[inline(always)]
    pub fn sleep_through(&mut self, engine: &mut Engine, slot: ProcessSlot, until: Time) -> bool {
        let process = &mut self.slots[slot.0];
        let slept = engine.skip_to(until);
        if slept {
            process.inbox.reset_fast();
        }
        slept
    }

    /// Puts a `plain_sleeper` to sleep and takes the next event, as `simply_woken` describes it, if
    /// `resumable` gives that process's continuation. With `None` it has done nothing.
    #[inline(always)]
    pub fn try_sleep_and_wake_next<T>(
        &mut self,
        engine: &mut Engine,
        slot: ProcessSlot,
        until: Time,
        resumable: impl FnOnce(ProcessSlot) -> Option<T>,
    ) -> Option<(T, Option<WaitId>)> {
        let next = engine.try_due_fast().filter(|next| next.time <= until)?;
        let (other, wait) = self.simply_woken(&next.event)?;
        let continuation = resumable(other)?;
        let (next, since) = ((next.time, next.id, next.event.target), engine.now());
        let process = self.slots.get_mut(slot.0)?;
        let event = engine.try_exchange(
            next,
            until,
            #[inline(always)]
            || process.wake_up(SLEEP | i64::from(slot.0)),
        )?;
        process.inbox.reset_fast();
        process.sleep = Sleep { event, since };
        self.wake_simply(other, wait);
        Some((continuation, wait))
    }

    /// Gives a sleeping process a wait record, so that the caller can end its sleep early.
    pub(super) fn convert_sleep_to_wait(&mut self, engine: &Engine, slot: ProcessSlot) {
        let Sleep { event, since } = std::mem::take(&mut self.slots[slot.0].sleep);
        if engine.queue.get(event).is_some() {
            let id = self.open(engine, slot);
            let wait = &mut self.waits[id.0];
            (wait.stage, wait.timer, wait.since) = (Stage::Waiting, event, since);
        }
    }

    /// Starts to fetch a process that is about to wake.
    #[inline(always)]
    pub fn prefetch(&self, slot: ProcessSlot) {
        let process = &self.slots[slot.0];
        prefetch_index(slice::from_ref(&process.sleep), 0);
        prefetch_index(slice::from_ref(&process.inbox), 0);
    }
}
