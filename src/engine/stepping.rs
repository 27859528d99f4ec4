//! The steps of a host that has its own time loop.
//!
//! Step k ends at anchor + k × dt, so rounding errors do not add up. A step that would stop just
//! short of a barrier (an event, the host's goal or the time limit) is stretched to land on it, so
//! that no sliver of a step is left over.

use super::limits::MOST_COUNTED;
use crate::{event::Time, snapshot};

/// How far a step may stretch: this share of `dt`, or this many units in the last place.
const STRETCH: (f64, u64) = (1e-6, 4);

/// What the host asks for, checked.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Step {
    pub(super) dt: Time,
    pub(super) until: Time,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Stepping {
    anchor: Time,
    dt: Time,
    /// Whole steps taken since the anchor.
    taken: u64,
    /// The barrier on which the last step given out ends, if it does.
    landing: Option<Time>,
    /// Whether the host steps in this way at all.
    pub in_use: bool,
    /// A stop that falls within a step has to end the host's loop too, at its next turn.
    pub stopped: bool,
}

impl Stepping {
    /// The end of the step that starts `now`. Asking again without moving gives the same end.
    pub fn end(&mut self, now: Time, dt: Time, barrier: Time) -> Time {
        if now == self.step_boundary(self.taken + 1) {
            self.taken += 1;
        }
        let on_course = dt == self.dt
            && self.landing != Some(now)
            && now == self.step_boundary(self.taken)
            && now < self.step_boundary(self.taken + 1);
        if !on_course {
            (self.anchor, self.dt, self.taken) = (now, dt, 0);
        }
        let end = self.step_boundary(self.taken + 1);
        let lands = barrier.bits() <= end.bits() + STRETCH.1
            || barrier.seconds() - end.seconds() <= STRETCH.0 * dt.seconds();
        self.landing = lands.then_some(barrier);
        self.landing.unwrap_or(end)
    }

    pub fn snapshot(&self) -> snapshot::Stepping {
        snapshot::Stepping {
            anchor: self.anchor.seconds(),
            dt: self.dt.seconds(),
            taken: self.taken,
            landing: self.landing.map(Time::seconds),
            in_use: self.in_use,
            stopped: self.stopped,
        }
    }

    /// `None` if no host could have taken these steps.
    pub fn restore(stored: &snapshot::Stepping) -> Option<Self> {
        let span = Time::new(stored.taken as f64 * stored.dt);
        (stored.taken < MOST_COUNTED && span.is_ok()).then_some(Self {
            anchor: Time::new(stored.anchor).ok()?,
            dt: Time::new(stored.dt).ok()?,
            taken: stored.taken,
            landing: stored.landing.map(Time::new).transpose().ok()?,
            in_use: stored.in_use,
            stopped: stored.stopped,
        })
    }

    fn step_boundary(&self, steps: u64) -> Time {
        let seconds = self.anchor.seconds() + steps as f64 * self.dt.seconds();
        Time::new(seconds).unwrap_or(Time::MAX)
    }
}
