//! How far a run goes: which event is due, and why none is.

use super::{
    Engine,
    limits::{Reach, Stop},
};
use crate::event::{ComponentId, EventId, Time, Timed};

impl Engine {
    pub fn set_reach(&mut self, reach: Reach) {
        let most = if self.stop_requested {
            0
        } else {
            self.event_limit
        };
        self.reach = reach;
        self.allowed = Reach {
            time: reach.time.min(self.time_limit),
            executed: reach.executed.min(most),
        };
    }

    /// Whether the run has delivered all the events that it was to.
    #[inline(always)]
    pub fn has_reached(&self) -> bool {
        self.executed >= self.reach.executed
    }

    /// The time and id of the next event, if the run may go on to it.
    #[inline(always)]
    pub fn due(&mut self) -> Option<(Time, EventId)> {
        if self.executed >= self.allowed.executed {
            return None;
        }
        (self.queue.peek()).filter(|&(time, _)| time <= self.allowed.time)
    }

    /// Why nothing is `due`.
    pub fn hindrance(&mut self) -> Stop {
        if self.stop_requested {
            return Stop::Requested;
        }
        if self.has_reached() {
            return Stop::Reached;
        }
        match self.queue.peek() {
            None => Stop::Empty,
            Some((time, _)) if time > self.reach.time => Stop::Reached,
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

    /// Does what queuing an event for the running component and taking it would do, if that event
    /// would plainly be due. Says whether it did.
    #[inline(always)]
    pub fn skip_to(&mut self, time: Time) -> bool {
        let is_allowed = self.executed < self.allowed.executed && time <= self.allowed.time;
        let skips = is_allowed && self.queue.pass_through(time);
        if skips {
            self.now = time;
            self.executed += 1;
        }
        skips
    }

    /// Ends a run that stopped for `reason`. One that was to reach a time and did sets the clock.
    pub fn finish(&mut self, goal: Option<Time>, reason: Stop) -> Stop {
        self.set_reach(Reach::default());
        self.running = ComponentId::NONE;
        self.stop_requested &= reason != Stop::Requested;
        self.stride.stopped = reason == Stop::Requested && goal.is_some() && self.stride.in_use;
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
