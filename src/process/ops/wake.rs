//! Waking: timers, events, milestones and the end of an instant meet the waits that are for them.
//!
//! An event goes to one wait at most, the longest-waiting that it matches.

use std::mem;

use super::sleep::{sleeper, starter};
use crate::{
    engine::Engine,
    event::{Event, Timed},
    hint::cold_path,
    process::{
        Processes, WAKE,
        condition::WaitResult,
        control_block::Resumption,
        ids::{ProcessId, ProcessSlot, WaitId},
        topics::Topic,
        wait::{Stage, WHOLE, Waiter},
    },
};

impl Processes {
    /// The process that a pending wake-up event is for.
    pub fn woken<P>(&self, event: &Event<P>) -> ProcessId {
        let unopened = sleeper(event).or_else(|| starter(event));
        self.id(unopened.unwrap_or_else(|| self.waits[event.key as u32].slot))
    }

    /// Takes a wake-up event, and says which process it resumes, if any does yet.
    #[inline]
    pub fn handle_wake_up(&mut self, engine: &mut Engine, event: &Event) -> Option<Resumption> {
        if let Some(slot) = sleeper(event) {
            return Some(self.awake(slot));
        }
        if let Some(slot) = starter(event) {
            return Some(self.start(slot));
        }
        let waiter = Waiter {
            wait: WaitId(event.key as u32),
            clause: (event.key >> 32) as u32,
        };
        let wait = &mut self.waits[waiter.wait.0];
        if waiter.clause != WHOLE {
            return self.meet_by_current_event(engine, waiter);
        }
        wait.stage = Stage::Over;
        if wait.clauses.is_empty() {
            wait.result.get_or_insert(WaitResult::Met(0));
        } else if wait.result.is_none() {
            self.withdraw(engine, waiter.wait, true);
            self.settle(engine);
            self.waits[waiter.wait.0].result = Some(WaitResult::TimedOut);
        }
        Some(self.resume(waiter.wait))
    }

    /// The process that a wake-up event resumes and the wait that it is to collect, if taking the
    /// event does no more than that: it ends a plain sleep, or a wait that is decided already.
    #[inline(always)]
    pub fn simply_woken<P>(&self, event: &Event<P>) -> Option<(ProcessSlot, Option<WaitId>)> {
        if let Some(slot) = sleeper(event) {
            return Some((slot, None));
        }
        cold_path();
        if event.kind != WAKE || (event.key >> 32) as u32 != WHOLE {
            return None;
        }
        let id = WaitId(event.key as u32);
        let wait = &self.waits[id.0];
        (wait.result.is_some() && self.slots[wait.slot.0].started).then_some((wait.slot, Some(id)))
    }

    /// As `handle_wake_up`, for what `simply_woken` has given.
    #[inline(always)]
    pub fn wake_simply(&mut self, slot: ProcessSlot, wait: Option<WaitId>) {
        self.current = Some(slot);
        if let Some(id) = wait {
            self.waits[id.0].stage = Stage::Over;
        }
    }

    #[inline(always)]
    pub fn awake(&mut self, slot: ProcessSlot) -> Resumption {
        self.current = Some(slot);
        Resumption::Awake(slot)
    }

    /// Gives a user's event to the wait that it is for. `None` if there is no such wait.
    pub fn receive(
        &mut self,
        engine: &mut Engine,
        delivery: &mut Timed,
    ) -> Option<Option<Resumption>> {
        let waiter = self.topics.pop_receiver(&delivery.event)?;
        let event = Event {
            payload: mem::take(&mut delivery.event.payload),
            ..delivery.event
        };
        self.clause(waiter).message = Some(Timed {
            event,
            time: delivery.time,
            id: delivery.id,
        });
        Some(self.meet_by_current_event(engine, waiter))
    }

    /// Meets a condition by the event now being delivered, which is then the wake-up too.
    pub(super) fn meet_by_current_event(
        &mut self,
        engine: &mut Engine,
        waiter: Waiter,
    ) -> Option<Resumption> {
        let wait = &mut self.waits[waiter.wait.0];
        let completes = wait.missing == 1;
        if completes {
            wait.stage = Stage::Over;
        }
        self.meet(engine, waiter);
        self.settle(engine);
        completes.then(|| self.resume(waiter.wait))
    }

    #[inline(always)]
    pub fn has_receivers(&self) -> bool {
        self.topics.receivers > 0
    }

    #[inline(always)]
    pub fn has_yielders(&self) -> bool {
        self.topics.yielders > 0
    }

    /// Makes the run loop pause between events, as a yielder does, or takes that back.
    pub fn pause_between_events(&mut self, pauses: bool) {
        self.topics.yielders =
            self.topics
                .yielders
                .wrapping_add_signed(if pauses { 1 } else { -1 });
    }

    /// Wakes the longest waiter for the end of the instant, if that has come.
    #[inline(always)]
    pub fn close_instant(&mut self, engine: &mut Engine) {
        if self.has_yielders() && !engine.has_met_run_limit() {
            self.wake_yielders(engine);
        }
    }

    #[cold]
    fn wake_yielders(&mut self, engine: &mut Engine) {
        while engine
            .queue
            .peek()
            .is_none_or(|(time, _)| time > engine.now())
            && let Some(waiter) = self.topics.pop(Topic::EndOfInstant)
        {
            self.meet(engine, waiter);
            self.settle(engine);
        }
    }

    /// Wakes those who wait for a milestone.
    pub fn announce(&mut self, engine: &mut Engine, milestone: i64) {
        self.meet_all(engine, Topic::Milestone(milestone));
    }

    pub(super) fn meet_all(&mut self, engine: &mut Engine, topic: Topic) {
        while let Some(waiter) = self.topics.pop(topic) {
            self.meet(engine, waiter);
        }
        self.settle(engine);
    }
}
