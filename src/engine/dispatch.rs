//! Dispatch: which event is due, taking it, and why none is.
//!
//! No event is taken beyond the run limit, the time limit or the event limit, and the clock never
//! goes back.

use super::{
    Engine,
    limits::{RunLimit, Stop},
};
use crate::event::{ComponentId, EventId, Time, Timed};

impl Engine {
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

    /// The time and id of the next event, if the run may go on to it.
    #[inline(always)]
    pub fn due(&mut self) -> Option<(Time, EventId)> {
        if self.executed >= self.effective_limit.executed {
            return None;
        }
        (self.queue.peek()).filter(|&(time, _)| time <= self.effective_limit.time)
    }

    /// Why nothing is `due`.
    pub fn stop_reason(&mut self) -> Stop {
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
        let is_allowed =
            self.executed < self.effective_limit.executed && time <= self.effective_limit.time;
        let skips = is_allowed && self.queue.skip_if_first(time);
        if skips {
            self.now = time;
            self.executed += 1;
        }
        skips
    }

    /// Ends a run that stopped for `reason`. One that was to reach a time and did sets the clock.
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
