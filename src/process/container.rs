//! A container of a continuous quantity, with those who wait to put some or to get some.
//!
//! Amounts are decimals, so 0.1 and 0.2 make exactly 0.3. One that the model computed, such as a
//! third, is already rounded when it arrives, so a level within [`TOLERANCE`] of empty or full
//! counts as that.

use super::{
    usage::{Statistics, Usage},
    wait::Waiter,
    wait_queue::WaitQueue,
};
use crate::{event::Time, scenario::Decimal};

/// Rounding errors are forgiven up to this decimal place of the numbers that they came from.
const TOLERANCE: i32 = 14;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Transfer {
    Put,
    Get,
}

/// How a container has been used, since it was added or its statistics were reset.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct ContainerUsage {
    /// What it holds now.
    pub level: f64,
    /// The lowest level.
    pub min_level: f64,
    /// The highest level.
    pub max_level: f64,
    /// Puts and gets that are waiting now.
    pub waiting: i64,
    /// Gets that were served.
    pub served: i64,
    /// The level, averaged over time.
    pub mean_level: f64,
    /// The number waiting, averaged over time.
    pub mean_waiting: f64,
    /// How long a get took to be served, on average.
    pub mean_wait: f64,
    /// The longest of those times.
    pub max_wait: f64,
}

#[derive(Debug)]
pub(super) struct Container {
    pub capacity: Decimal,
    /// The capacity as the trace shows it, if there is one.
    pub bound: Option<f64>,
    /// An amount that a withdrawn wait gives back may take this past the capacity for a while.
    pub level: Decimal,
    /// The highest level since it was last empty, which bounds the rounding errors in the level.
    pub peak: Decimal,
    /// Room that is kept for the puts of waits that need more, and the number of those puts.
    reserved: (Decimal, usize),
    pub putters: WaitQueue<Waiter>,
    pub getters: WaitQueue<Waiter>,
    /// All statistics but those of the level, which is no whole number.
    pub statistics: Statistics,
    pub levels: Levels,
}

/// The statistics of a level, up to the time at which the others last changed.
#[derive(Clone, Copy, Debug)]
pub(super) struct Levels {
    pub last: f64,
    pub min: f64,
    pub max: f64,
    /// A running mean, since the product of a level and a time could overflow.
    pub mean: f64,
}

impl Levels {
    pub fn new(level: f64) -> Self {
        Self {
            last: level,
            min: level,
            max: level,
            mean: 0.0,
        }
    }
}

/// Whether `excess` is no more than a rounding error in numbers as large as `scale`.
fn is_negligible(excess: Decimal, scale: Decimal) -> bool {
    excess <= scale.product(Decimal::from_grid(1, TOLERANCE))
}

impl Container {
    pub fn new(capacity: Decimal, level: Decimal, now: Time) -> Self {
        Self {
            capacity,
            bound: Some(capacity.to_f64()).filter(|&it| it < Time::MAX.seconds()),
            level,
            peak: level,
            reserved: Default::default(),
            putters: WaitQueue::default(),
            getters: WaitQueue::default(),
            statistics: Statistics::new(now),
            levels: Levels::new(level.to_f64()),
        }
    }

    pub fn waiters(&mut self, transfer: Transfer) -> &mut WaitQueue<Waiter> {
        match transfer {
            Transfer::Put => &mut self.putters,
            Transfer::Get => &mut self.getters,
        }
    }

    pub fn waiting(&self) -> usize {
        self.putters.len() + self.getters.len()
    }

    pub fn could_hold(&self, amount: Decimal) -> bool {
        is_negligible(amount.minus(self.capacity), self.capacity)
    }

    pub fn allows(&self, transfer: Transfer, amount: Decimal) -> bool {
        let filled = self.level.plus(self.reserved.0);
        match transfer {
            _ if amount.is_zero() => true,
            Transfer::Put => filled < self.capacity && self.could_hold(filled.plus(amount)),
            Transfer::Get => is_negligible(amount.minus(self.level), self.peak),
        }
    }

    pub fn add(&mut self, amount: Decimal) {
        self.level = self.level.plus(amount);
        let room = self.capacity.minus(self.level);
        if is_negligible(room, self.capacity) && self.could_hold(self.level) {
            self.level = self.capacity;
        }
        self.peak = self.peak.max(self.level);
    }

    pub fn remove(&mut self, amount: Decimal) {
        self.level = self.level.minus(amount);
        if is_negligible(self.level, self.peak) {
            (self.level, self.peak) = (Decimal::ZERO, Decimal::ZERO);
        }
    }

    pub fn reserve(&mut self, amount: Decimal) {
        self.reserved = (self.reserved.0.plus(amount), self.reserved.1 + 1);
    }

    pub fn unreserve(&mut self, amount: Decimal) {
        self.reserved = match self.reserved {
            (_, 1) => Default::default(),
            (room, count) => (room.minus(amount), count - 1),
        };
    }

    /// Notes the level and the number waiting from `now` on.
    pub fn measure(&mut self, now: Time) {
        let level = self.level.to_f64();
        self.levels = Levels {
            last: level,
            min: self.levels.min.min(level),
            max: self.levels.max.max(level),
            mean: self.mean_level(now),
        };
        self.statistics.set(now, 0, self.waiting());
    }

    fn mean_level(&self, now: Time) -> f64 {
        let Levels { last, mean, .. } = self.levels;
        let (since, changed) = (self.statistics.since, self.statistics.changed);
        if now == changed {
            return mean;
        }
        let share = (now.seconds() - changed.seconds()) / (now.seconds() - since.seconds());
        mean + (last - mean) * share
    }

    /// For when the other statistics are reset.
    pub fn reset_levels(&mut self) {
        self.levels = Levels::new(self.levels.last);
    }

    pub fn usage(&self, now: Time) -> ContainerUsage {
        let counted: Usage = self.statistics.read(now);
        ContainerUsage {
            level: self.levels.last,
            min_level: self.levels.min,
            max_level: self.levels.max,
            mean_level: self.mean_level(now),
            waiting: counted.waiting,
            served: counted.served,
            mean_waiting: counted.mean_waiting,
            mean_wait: counted.mean_wait,
            max_wait: counted.max_wait,
        }
    }
}
