//! The band of levels from which the rest of a store's plan holds, so that a measurement can be judged
//! in constant time.
//!
//! A plan holds if each corner of the level stays in range. One that a repair has had to leave out of
//! range may go a little further out before the plan is looked at again. Between corners, the band's
//! limits move as the level does.

use std::sync::Arc;

use crate::{
    event::Time,
    plan::revise::{Corner, Measurement},
    scenario::{Clamp, Decimal, Store},
};

/// How much further a level that is out of range may go, as a share of the range.
const LEEWAY: f64 = 1.0 / 128.0;

#[derive(Clone, Copy, Debug)]
struct Band {
    low: f64,
    high: f64,
}

impl Band {
    const ALL: Self = Self {
        low: f64::NEG_INFINITY,
        high: f64::INFINITY,
    };

    /// The levels that come into this band by gaining so much.
    fn before_gaining(self, amount: f64) -> Self {
        Self {
            low: self.low - amount,
            high: self.high - amount,
        }
    }

    fn and(self, other: Self) -> Self {
        Self {
            low: self.low.max(other.low),
            high: self.high.min(other.high),
        }
    }

    fn has(self, level: f64) -> bool {
        self.low <= level && level <= self.high
    }
}

#[derive(Clone, Copy, Debug)]
struct Stage {
    /// That of its corner, on the clock.
    time: f64,
    change: f64,
    /// Up to the next corner.
    rate: f64,
    /// For the level just before the corner, and just after it.
    before: Band,
    after: Band,
}

#[derive(Clone, Debug)]
pub(super) struct Outlook {
    stages: Arc<[Stage]>,
    /// The first stage that is not in the past.
    cursor: usize,
    /// What the clamp lets a level be.
    possible: Band,
    /// The times of the corners that are out of range.
    pub breaches: Arc<[Decimal]>,
}

impl Outlook {
    /// `corners` are those of the store's level from its `basis`, or from the epoch if it has none.
    pub fn new(
        store: &Store,
        epoch: Decimal,
        basis: Option<Measurement>,
        corners: &[Corner],
    ) -> Self {
        let unmeasured = Measurement {
            time: Decimal::ZERO,
            level: store.initial,
            included: Decimal::ZERO,
        };
        let noise = basis.unwrap_or(unmeasured).noise(store).to_f64();
        let (floor, capacity) = (store.floor.to_f64(), store.capacity.to_f64());
        let (mut possible, mut range) = (Band::ALL, Band::ALL);
        match store.clamp {
            Some(Clamp::Top) => (range.low, possible.high) = (floor - noise, capacity),
            Some(Clamp::Bottom) => (possible.low, range.high) = (floor, capacity + noise),
            None => (range.low, range.high) = (floor - noise, capacity + noise),
        }
        let (leeway, mut breaches) = (LEEWAY * (capacity - floor), Vec::new());
        let mut allowed = |time, level: Decimal| {
            let (level, mut band) = (level.to_f64(), range);
            match level {
                _ if range.has(level) => return range,
                _ if level < range.low => band.low = level - leeway,
                _ => band.high = level + leeway,
            }
            breaches.push(time);
            band
        };
        let mut stages: Vec<Stage> = Vec::with_capacity(corners.len());
        for (index, corner) in corners.iter().enumerate().rev() {
            let (change, rate) = (corner.change.to_f64(), corner.rate.to_f64());
            let mut after = allowed(corner.time, corner.after);
            if let Some(next) = stages.last() {
                let seconds = corners[index + 1].time.minus(corner.time).to_f64();
                after = after.and(next.before.before_gaining(rate * seconds));
            }
            let before = match index {
                0 => Band::ALL,
                _ => allowed(corner.time, corner.before),
            };
            stages.push(Stage {
                time: epoch.sum_to_f64(corner.time),
                change,
                rate,
                before: before.and(after.before_gaining(change)),
                after,
            });
        }
        stages.reverse();
        breaches.reverse();
        Self {
            stages: stages.into(),
            cursor: 0,
            possible,
            breaches: breaches.into(),
        }
    }

    /// Whether the plan holds from a level, in which these changes of the instant are `included`. The
    /// clock never goes back.
    #[inline]
    pub fn holds(&mut self, now: Time, level: f64, included: f64) -> bool {
        let (stages, now) = (&*self.stages, now.seconds());
        while stages.get(self.cursor).is_some_and(|it| it.time < now) {
            self.cursor += 1;
        }
        let mut level = level.max(self.possible.low).min(self.possible.high) - included;
        let due = stages[self.cursor..].iter().take_while(|it| it.time == now);
        if let Some(last) = due.inspect(|it| level += it.change).last() {
            return last.after.has(level);
        }
        match (self.cursor.checked_sub(1), stages.get(self.cursor)) {
            (Some(last), Some(next)) => {
                (next.before).has(level + stages[last].rate * (next.time - now))
            }
            (None, Some(first)) => first.after.has(level + first.change),
            (last, None) => last.is_none_or(|it| stages[it].after.has(level)),
        }
    }
}
