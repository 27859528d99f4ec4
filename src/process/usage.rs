//! Time-weighted statistics of pools and queues.

use crate::event::Time;

/// Sums are scaled by this power of two, which is exact, so that no count times a time overflows.
const SCALE: f64 = 1.0 / (1_u128 << 64) as f64;

/// How a pool or a queue has been used, since it was added or its statistics were reset.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Usage {
    /// Units held, or items queued, now.
    pub level: i64,
    /// The highest level.
    pub max_level: i64,
    /// Waits in its wait queue now.
    pub waiting: i64,
    /// Requests granted, or items taken.
    pub served: i64,
    /// The level, averaged over time.
    pub mean_level: f64,
    /// The number waiting, averaged over time.
    pub mean_waiting: f64,
    /// How long a request took to be granted, or an item to be taken, on average.
    pub mean_wait: f64,
    /// The longest of those times.
    pub max_wait: f64,
}

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Statistics {
    pub since: Time,
    pub changed: Time,
    /// The statistics so far. In place of each mean it has the sum, times `SCALE`.
    pub sums: Usage,
}

impl Statistics {
    pub fn new(now: Time) -> Self {
        Self {
            since: now,
            changed: now,
            sums: Usage::default(),
        }
    }

    pub fn reset(&mut self, now: Time) {
        let Usage { level, waiting, .. } = self.sums;
        *self = Self::new(now);
        self.set(now, level, waiting as usize);
    }

    /// Notes the level and the number waiting from `now` on.
    #[inline(always)]
    pub fn set(&mut self, now: Time, level: i64, waiting: usize) {
        let span = (now.seconds() - self.changed.seconds()) * SCALE;
        let sums = &mut self.sums;
        sums.mean_level += sums.level as f64 * span;
        sums.mean_waiting += sums.waiting as f64 * span;
        (sums.level, sums.waiting) = (level, waiting as i64);
        sums.max_level = sums.max_level.max(level);
        self.changed = now;
    }

    #[inline(always)]
    pub fn serve(&mut self, arrived: Time, now: Time) {
        let wait = now.seconds() - arrived.seconds();
        self.sums.served += 1;
        self.sums.mean_wait += wait * SCALE;
        if wait > self.sums.max_wait {
            self.sums.max_wait = wait;
        }
    }

    /// A mean over no time, or over nothing served, is 0.
    pub fn read(mut self, now: Time) -> Usage {
        self.set(now, self.sums.level, self.sums.waiting as usize);
        let span = now.seconds() - self.since.seconds();
        let mean = |sum: f64, weight: f64| sum / weight.max(f64::MIN_POSITIVE) / SCALE;
        Usage {
            mean_level: mean(self.sums.mean_level, span),
            mean_waiting: mean(self.sums.mean_waiting, span),
            mean_wait: mean(self.sums.mean_wait, self.sums.served as f64),
            ..self.sums
        }
    }
}
