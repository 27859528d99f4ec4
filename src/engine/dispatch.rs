//! Dispatch: which event is due, taking it, and why none is.
//!
//! No event is taken beyond the run limit, the time limit or the event limit, and the clock never
//! goes back.

use super::{
    Engine,
    limits::{RunLimit, Stop},
};
use crate::event::{ComponentId, Event, EventId, Payload, Time, Timed};

impl Engine {
    #[inline(always)]
    pub fn set_run_limit(&mut self, run_limit: RunLimit) {
        let most = if self.stop_requested {
            0
        } else {
            self.event_limit
        };
        self.run_limit = run_limit;
        self.effective_limit = RunLimit {
            time: run_limit.time.min(self.time_limit),
            executed: run_limit.executed.min(most),
        };
    }

    /// Whether the run has delivered all the events that it was to.
    #[inline(always)]
    pub fn has_met_run_limit(&self) -> bool {
        self.executed >= self.run_limit.executed
    }

    /// The time and id of the next event, if the run may go on to it, and else why it may not.
    #[inline(always)]
    pub fn due(&mut self) -> Result<(Time, EventId), Stop> {
        if self.executed < self.effective_limit.executed {
            match self.queue.peek() {
                Some(next @ (time, _)) if time <= self.effective_limit.time => return Ok(next),
                Some((time, _)) if time > self.run_limit.time => return Err(Stop::Reached),
                _ => {}
            }
        }
        Err(self.stop_reason())
    }

    /// As `due`, if it takes no search to find the event.
    #[inline(always)]
    pub fn try_due_fast(&self) -> Option<Timed<&Payload>> {
        let next = self.queue.try_peek_fast()?;
        self.allows_event_at(next.time).then_some(next)
    }

    #[inline(always)]
    fn allows_event_at(&self, time: Time) -> bool {
        self.executed < self.effective_limit.executed && time <= self.effective_limit.time
    }

    #[cold]
    fn stop_reason(&mut self) -> Stop {
        if self.stop_requested {
            return Stop::Requested;
        }
        if self.has_met_run_limit() {
            return Stop::Reached;
        }
        match self.queue.peek() {
            None => Stop::Empty,
            Some((time, _)) if time > self.run_limit.time => Stop::Reached,
            Some((time, _)) if time > self.time_limit => Stop::TimeLimit,
            Some(_) => Stop::EventLimit,
        }
    }

    /// Moves the clock to the event that `due` has just shown, and hands it over.
    #[inline(always)]
    pub fn take(&mut self, (time, id): (Time, EventId)) -> Timed {
        let event = self.queue.take_peeked(id);
        self.now = time;
        self.executed += 1;
        self.running = event.target;
        Timed { time, id, event }
    }

    /// A fast path: moves the clock and the count as if an event at `time` had been queued and
    /// taken, provided that it would be the next and within the limits. Says whether it did.
    #[inline(always)]
    pub fn skip_to(&mut self, time: Time) -> bool {
        let skips = self.allows_event_at(time) && self.queue.skip_if_first(time);
        if skips {
            self.now = time;
            self.executed += 1;
        }
        skips
    }

    /// A fast path: queues an event for `time`, and takes the `next` one, which is due, no later, and
    /// without a payload. With `None` it has done neither.
    #[inline(always)]
    pub fn try_exchange(
        &mut self,
        (due, next, target): (Time, EventId, ComponentId),
        time: Time,
        event: impl FnOnce() -> Event,
    ) -> Option<EventId> {
        let id = self.queue.try_exchange(next, time, event)?;
        (self.now, self.running) = (due, target);
        self.executed += 1;
        Some(id)
    }

    /// A fast path: does all that a run to `time` would, provided that no event is due by then and
    /// nothing stops it. Says whether it did.
    #[inline(always)]
    pub fn advance_idly(&mut self, time: Time) -> bool {
        let is_idle =
            self.queue.is_clear_until(time) && time <= self.time_limit && !self.stop_requested;
        if is_idle {
            (self.now, self.stepping.stopped) = (time, false);
        }
        is_idle
    }

    /// Ends a run that stopped for `reason`. One that was to reach a time and did sets the clock.
    #[inline(always)]
    pub fn finish(&mut self, goal: Option<Time>, reason: Stop) -> Stop {
        self.set_run_limit(RunLimit::default());
        self.running = ComponentId::NONE;
        self.stop_requested &= reason != Stop::Requested;
        self.stepping.stopped = reason == Stop::Requested && goal.is_some() && self.stepping.in_use;
        match (goal, reason) {
            (Some(goal), Stop::Empty | Stop::Reached) if goal > self.time_limit => Stop::TimeLimit,
            (Some(goal), Stop::Empty | Stop::Reached) => {
                self.now = goal;
                Stop::Reached
            }
            _ => reason,
        }
    }
}
