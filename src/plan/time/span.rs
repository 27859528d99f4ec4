//! Instants and spans of time, as whole numbers.

use crate::plan::grid::UNLIMITED;
use crate::scenario::Edge;

/// Time, in steps of the time grid.
pub(in crate::plan) type Ticks = i64;
/// A quantity, in steps of its resource's or store's grid.
pub(in crate::plan) type Amount = i64;

/// Later than anything that happens.
pub(in crate::plan) const FOREVER: Ticks = UNLIMITED;
/// Earlier than anything that happens.
pub(in crate::plan) const DAWN: Ticks = -UNLIMITED;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(in crate::plan) struct Span {
    pub from: Ticks,
    pub to: Ticks,
}

impl Span {
    pub const ALWAYS: Self = Self::new(0, FOREVER);

    pub const fn new(from: Ticks, to: Ticks) -> Self {
        Self { from, to }
    }

    pub fn edge(self, edge: Edge) -> Ticks {
        match edge {
            Edge::Start => self.from,
            Edge::End => self.to,
        }
    }

    pub fn length(self) -> Ticks {
        self.to - self.from
    }

    /// What both cover. It runs backward if they do not meet.
    pub fn and(self, other: Self) -> Self {
        Self::new(self.from.max(other.from), self.to.min(other.to))
    }

    /// The least span that covers both.
    pub fn hull(self, other: Self) -> Self {
        Self::new(self.from.min(other.from), self.to.max(other.to))
    }

    /// Whether they share more than an instant.
    pub fn overlaps(self, other: Self) -> bool {
        self.and(other).length() > 0
    }

    /// With both ends rounded inward to multiples of `step`. One that never comes stays so.
    #[inline]
    pub fn on_step(self, step: Ticks) -> Self {
        if step == 1 {
            return self;
        }
        let to = if self.to < FOREVER {
            self.to - self.to.rem_euclid(step)
        } else {
            self.to
        };
        Self::new(self.from + (-self.from).rem_euclid(step), to)
    }
}
