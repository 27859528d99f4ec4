//! Time-weighted statistics of pools and queues.

use crate::{event::Time, statistics::Sketch};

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

/// What has yet to be served, and so is missing from the waits of a [`Usage`].
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Backlog {
    /// Requests that wait at a pool, or items in a queue.
    pub count: i64,
    /// How long they have waited so far, on average.
    pub mean_age: f64,
    /// The longest of those times.
    pub max_age: f64,
}

impl Backlog {
    pub(super) fn of(arrivals: impl Iterator<Item = Time>, now: Time) -> Self {
        let mut as_if_served = Statistics::new(now);
        arrivals.for_each(|arrived| as_if_served.serve(arrived, now));
        let usage = as_if_served.read(now);
        Self {
            count: usage.served,
            mean_age: usage.mean_wait,
            max_age: usage.max_wait,
        }
    }
}

#[derive(Clone, Debug, Default)]
pub(super) struct Statistics {
    pub since: Time,
    pub changed: Time,
    /// The statistics so far. In place of each mean it has the sum, times `SCALE`.
    pub sums: Usage,
    /// A wait above this needs more than adding up: it is the longest so far, or there is a sketch.
    /// So one comparison serves both.
    notable_wait: f64,
    waits: Option<Box<Sketch>>,
}

impl Statistics {
    pub fn new(now: Time) -> Self {
        Self::with_sums(now, now, Usage::default())
    }

    pub fn with_sums(since: Time, changed: Time, sums: Usage) -> Self {
        Self {
            since,
            changed,
            sums,
            notable_wait: sums.max_wait,
            waits: None,
        }
    }

    pub fn reset(&mut self, now: Time) {
        let old = std::mem::replace(self, Self::new(now));
        self.set(now, old.sums.level, old.sums.waiting as usize);
        if old.waits.is_some() {
            self.track_waits(Sketch::default());
        }
    }

    /// From now on, adds each wait to `sketch`.
    pub fn track_waits(&mut self, sketch: Sketch) {
        (self.waits, self.notable_wait) = (Some(Box::new(sketch)), -1.0);
    }

    pub fn waits(&self) -> Option<&Sketch> {
        self.waits.as_deref()
    }

    /// Notes the level and the number waiting from `now` on.
    #[inline(always)]
    pub fn set(&mut self, now: Time, level: i64, waiting: usize) {
        let span = (now.seconds() - self.changed.seconds()) * SCALE;
        self.sums.mean_waiting += self.sums.waiting as f64 * span;
        self.sums.waiting = waiting as i64;
        self.set_level(now, level);
    }

    /// As `set`, where nobody waits or was waiting.
    #[inline(always)]
    pub fn set_level(&mut self, now: Time, level: i64) {
        let span = (now.seconds() - self.changed.seconds()) * SCALE;
        let sums = &mut self.sums;
        sums.mean_level += sums.level as f64 * span;
        (sums.level, sums.max_level) = (level, sums.max_level.max(level));
        self.changed = now;
    }

    /// As `serve`, if the wait has only to be added up.
    #[inline(always)]
    pub fn try_serve_fast(&mut self, arrived: Time, now: Time) -> Option<()> {
        let wait = now.seconds() - arrived.seconds();
        if wait > self.notable_wait {
            return None;
        }
        self.add_up(wait);
        Some(())
    }

    #[inline(always)]
    pub fn serve(&mut self, arrived: Time, now: Time) {
        let wait = now.seconds() - arrived.seconds();
        self.add_up(wait);
        if wait > self.notable_wait {
            self.note_wait(wait);
        }
    }

    #[inline(always)]
    fn add_up(&mut self, wait: f64) {
        self.sums.served += 1;
        self.sums.mean_wait += wait * SCALE;
    }

    #[cold]
    fn note_wait(&mut self, wait: f64) {
        self.sums.max_wait = self.sums.max_wait.max(wait);
        match &mut self.waits {
            Some(sketch) => sketch.add(wait),
            None => self.notable_wait = wait,
        }
    }

    /// A mean over no time, or over nothing served, is 0.
    pub fn read(&self, now: Time) -> Usage {
        let mut up_to_now = Self::with_sums(self.since, self.changed, self.sums);
        up_to_now.set(now, self.sums.level, self.sums.waiting as usize);
        let sums = up_to_now.sums;
        let span = now.seconds() - self.since.seconds();
        let mean = |sum: f64, weight: f64| sum / weight.max(f64::MIN_POSITIVE) / SCALE;
        Usage {
            mean_level: mean(sums.mean_level, span),
            mean_waiting: mean(sums.mean_waiting, span),
            mean_wait: mean(sums.mean_wait, sums.served as f64),
            ..sums
        }
    }
}
