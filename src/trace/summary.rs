//! Running statistics of each label, in constant memory.
//!
//! No finite values make them overflow, so they are safe under floating-point traps.

use std::collections::BTreeMap;

use serde::Serialize;

use super::{Entry, Error, Kind, Label, journal::Journal, labels::Storage, log::Log};
use crate::{hint::cold_path, snapshot};

/// Statistics of one label's values from the end of the warm-up on. With no values, all are 0.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub struct Summary {
    count: u64,
    minimum: f64,
    maximum: f64,
    mean: f64,
    time_weighted_mean: f64,
    deviation: f64,
    last: f64,
}

impl Summary {
    /// Of finite values, each with its time, in time order. The last holds up to `until`.
    pub(crate) fn of(values: impl Iterator<Item = (f64, f64)>, until: f64) -> Self {
        let mut tally = Tally::EMPTY;
        values.for_each(|(time, value)| tally.add(time, value, 0.0));
        tally.summary(until, 0.0)
    }

    /// How many values there are.
    pub fn count(&self) -> u64 {
        self.count
    }

    /// The least value.
    pub fn minimum(&self) -> f64 {
        self.minimum
    }

    /// The greatest value.
    pub fn maximum(&self) -> f64 {
        self.maximum
    }

    /// The mean, each value counting once.
    pub fn mean(&self) -> f64 {
        self.mean
    }

    /// The mean, each value holding until the next. The warm-up's last value holds too.
    pub fn time_weighted_mean(&self) -> f64 {
        self.time_weighted_mean
    }

    /// The sample standard deviation: 0 for a single value.
    pub fn deviation(&self) -> f64 {
        self.deviation
    }

    /// The latest value, even if it belongs to the warm-up.
    pub fn last(&self) -> f64 {
        self.last
    }
}

/// Beyond this, the squares of 2⁶⁴ values could overflow.
const HUGE: f64 = 1e140;
/// 2⁻⁶⁰⁰, which brings any double below [`HUGE`] and changes none of its digits.
const SHRINK: f64 = f64::from_bits((1023 - 600) << 52);

/// One label's statistics so far, by Welford's method.
#[derive(Clone, Copy, Debug)]
struct Tally {
    /// The time and value of the latest record.
    last: Option<(f64, f64)>,
    out_of_order: bool,
    count: u64,
    minimum: f64,
    maximum: f64,
    /// How much time the weighted mean covers.
    duration: f64,
    /// What values are multiplied by before they enter the fields below.
    scale: f64,
    mean: f64,
    squares: f64,
    weighted_mean: f64,
}

impl Tally {
    const EMPTY: Self = Self {
        last: None,
        out_of_order: false,
        count: 0,
        minimum: f64::MAX,
        maximum: f64::MIN,
        duration: 0.0,
        scale: 1.0,
        mean: 0.0,
        squares: 0.0,
        weighted_mean: 0.0,
    };

    /// Of a move's label, which was first used for that move's record.
    fn of_move(journal: &Journal, number: usize, warm_up: f64) -> Self {
        let (time, value) = journal.sample(number);
        let mut tally = Self::EMPTY;
        tally.add(time, value, warm_up);
        tally
    }

    #[inline(always)]
    fn add(&mut self, time: f64, value: f64, warm_up: f64) {
        if self.last.is_some_and(|(latest, _)| time < latest) {
            cold_path();
            self.out_of_order = true;
            return;
        }
        self.hold_until(time, warm_up);
        self.last = Some((time, value));
        if time >= warm_up {
            self.count += 1;
            // No value is NaN, which `min` and `max` would spend time on.
            self.minimum = if value < self.minimum {
                value
            } else {
                self.minimum
            };
            self.maximum = if value > self.maximum {
                value
            } else {
                self.maximum
            };
            let value = self.scaled(value);
            let step = value - self.mean;
            self.mean += step / self.count as i64 as f64;
            self.squares += step * (value - self.mean);
        }
    }

    #[inline(always)]
    fn hold_until(&mut self, time: f64, warm_up: f64) {
        let Some((since, value)) = self.last else {
            return;
        };
        let held = time - if since > warm_up { since } else { warm_up };
        if held > 0.0 {
            let value = self.scaled(value);
            self.duration += held;
            self.weighted_mean += (value - self.weighted_mean) * (held / self.duration);
        }
    }

    #[inline]
    fn scaled(&mut self, value: f64) -> f64 {
        if value.abs() * self.scale > HUGE {
            cold_path();
            self.scale = SHRINK;
            self.mean *= SHRINK;
            self.weighted_mean *= SHRINK;
            self.squares = self.squares * SHRINK * SHRINK;
        }
        value * self.scale
    }

    fn snapshot(&self) -> snapshot::Tally {
        snapshot::Tally {
            last: self.last,
            out_of_order: self.out_of_order,
            count: self.count,
            minimum: self.minimum,
            maximum: self.maximum,
            duration: self.duration,
            scale: self.scale,
            mean: self.mean,
            squares: self.squares,
            weighted_mean: self.weighted_mean,
        }
    }

    fn restore(stored: snapshot::Tally) -> Option<Self> {
        let tally = Self {
            last: stored.last,
            out_of_order: stored.out_of_order,
            count: stored.count,
            minimum: stored.minimum,
            maximum: stored.maximum,
            duration: stored.duration,
            scale: stored.scale,
            mean: stored.mean,
            squares: stored.squares,
            weighted_mean: stored.weighted_mean,
        };
        tally.is_sound().then_some(tally)
    }

    /// Whether the sums are ones that values could have led to.
    fn is_sound(&self) -> bool {
        let (time, value) = self.last.unwrap_or_default();
        let values = [value, self.minimum, self.maximum];
        [1.0, SHRINK].contains(&self.scale)
            && self.count <= i64::MAX as u64
            && values.iter().all(|value| value.is_finite())
            && [time, self.duration]
                .iter()
                .all(|it| (0.0..2e300).contains(it))
            && [self.mean, self.weighted_mean]
                .iter()
                .all(|it| it.abs() < 2.0 * HUGE)
            && (0.0..1e305).contains(&self.squares)
    }

    fn summary(mut self, until: f64, warm_up: f64) -> Summary {
        self.hold_until(until, warm_up);
        let limit = f64::MAX * self.scale;
        let unscaled = |number: f64| number.clamp(-limit, limit) / self.scale;
        let last = self.last.map_or(0.0, |(_, value)| value);
        let if_any = |number| if self.count > 0 { number } else { 0.0 };
        let variance = self.squares / (self.count.max(2) - 1) as f64;
        Summary {
            count: self.count,
            minimum: if_any(self.minimum),
            maximum: if_any(self.maximum),
            mean: unscaled(self.mean),
            time_weighted_mean: if self.duration > 0.0 {
                unscaled(self.weighted_mean)
            } else {
                if_any(last)
            },
            deviation: unscaled(libm::sqrt(variance)),
            last,
        }
    }
}

/// The tally of every label. Methods that take a log are given one only if it has every record.
#[derive(Clone, Debug, Default)]
pub(super) struct Tallies {
    /// For the labels that are stored as text.
    by_label: Vec<Tally>,
    /// Only for moves whose label has had a second value. The journal has the first.
    by_move: BTreeMap<usize, Tally>,
    latest_move: Option<f64>,
    warm_up: f64,
}

impl Tallies {
    /// Counts any record but the first of a move in the journal.
    #[inline(always)]
    pub(super) fn add(&mut self, entry: &Entry, journal: &Journal) {
        if has_value(entry) {
            match entry.label.storage() {
                Storage::Text(index) => self.add_to_text(index, entry),
                Storage::Move(number) => self.add_to_move(number, *entry, journal),
            }
        }
    }

    #[inline(always)]
    fn add_to_text(&mut self, index: usize, entry: &Entry) {
        if index >= self.by_label.len() {
            cold_path();
            self.by_label.resize(index + 1, Tally::EMPTY);
        }
        self.by_label[index].add(entry.time, entry.value, self.warm_up);
    }

    #[cold]
    fn add_to_move(&mut self, number: usize, entry: Entry, journal: &Journal) {
        let first = || Tally::of_move(journal, number, self.warm_up);
        let tally = self.by_move.entry(number).or_insert_with(first);
        tally.add(entry.time, entry.value, self.warm_up);
    }

    /// Counts the first record of a move in the journal.
    pub(super) fn add_new_move(&mut self, time: f64) {
        self.latest_move = Some(self.latest_move.map_or(time, |latest| latest.max(time)));
    }

    pub(super) fn snapshot_of_moves(&self) -> Vec<(u32, snapshot::Tally)> {
        let tallies = self.by_move.iter();
        (tallies.map(|(&number, tally)| (number as u32, tally.snapshot()))).collect()
    }

    pub(super) fn snapshot(&self) -> snapshot::Tallies {
        snapshot::Tallies {
            by_label: self.by_label.iter().map(Tally::snapshot).collect(),
            warm_up: self.warm_up,
        }
    }

    pub(super) fn restore(
        stored: snapshot::Tallies,
        of_moves: Vec<(u32, snapshot::Tally)>,
        journal: &Journal,
    ) -> Option<Self> {
        let by_label = stored.by_label.into_iter().map(Tally::restore);
        let by_move = of_moves.into_iter().map(|(number, tally)| {
            let number = Some(number as usize).filter(|&it| it < journal.len());
            number.zip(Tally::restore(tally))
        });
        Some(Self {
            by_label: by_label.collect::<Option<_>>()?,
            by_move: by_move.collect::<Option<_>>()?,
            latest_move: journal.latest_time(),
            warm_up: super::checked_time(stored.warm_up).ok()?,
        })
    }

    /// The time of the latest value, if there is any.
    pub(super) fn latest_time(&self) -> Option<f64> {
        let tallies = self.by_label.iter().chain(self.by_move.values());
        let times = tallies.filter_map(|it| Some(it.last?.0));
        times.chain(self.latest_move).reduce(f64::max)
    }

    pub(super) fn set_warm_up(&mut self, warm_up: f64, log: Option<&Log>) -> Result<(), Error> {
        if warm_up == self.warm_up || self.latest_time().is_none_or(|time| time < warm_up) {
            self.restart(warm_up);
        } else {
            self.replay(log.ok_or(Error::LateWarmUp(warm_up))?, warm_up);
        }
        Ok(())
    }

    /// Moves the end of the warm-up to after every value, and keeps only each label's last.
    fn restart(&mut self, warm_up: f64) {
        if warm_up != self.warm_up {
            self.warm_up = warm_up;
            for tally in self.by_label.iter_mut().chain(self.by_move.values_mut()) {
                let last = tally.last;
                *tally = Tally {
                    last,
                    ..Tally::EMPTY
                };
            }
        }
    }

    /// Counts every record afresh, in time order.
    fn replay(&mut self, log: &Log, warm_up: f64) {
        self.warm_up = warm_up;
        self.by_label.clear();
        self.by_move.values_mut().for_each(|it| *it = Tally::EMPTY);
        for entry in log.by_time().filter(has_value) {
            match entry.label.storage() {
                Storage::Text(index) => self.add_to_text(index, &entry),
                Storage::Move(number) => {
                    if let Some(tally) = self.by_move.get_mut(&number) {
                        tally.add(entry.time, entry.value, warm_up);
                    }
                }
            }
        }
    }

    pub(super) fn warm_up(&self) -> f64 {
        self.warm_up
    }

    fn tally(&self, label: Label, journal: &Journal) -> Tally {
        match label.storage() {
            Storage::Text(index) => self.by_label.get(index).copied().unwrap_or(Tally::EMPTY),
            Storage::Move(number) => (self.by_move.get(&number).copied())
                .unwrap_or_else(|| Tally::of_move(journal, number, self.warm_up)),
        }
    }

    /// The time and the value of a label's latest record.
    pub(super) fn last(&self, label: Label, journal: &Journal) -> Option<(f64, f64)> {
        self.tally(label, journal).last
    }

    pub(super) fn is_out_of_order(&self, label: Label, journal: &Journal) -> bool {
        self.tally(label, journal).out_of_order
    }

    /// `None` if the label's values need sorting and there is no log.
    pub(super) fn summary(
        &self,
        label: Label,
        until: f64,
        journal: &Journal,
        log: Option<&Log>,
    ) -> Option<Summary> {
        let mut tally = self.tally(label, journal);
        if tally.out_of_order {
            tally = Tally::EMPTY;
            let entries = log?
                .by_time()
                .filter(|it| it.label == label && has_value(it));
            entries.for_each(|entry| tally.add(entry.time, entry.value, self.warm_up));
        }
        Some(tally.summary(until, self.warm_up))
    }
}

/// Whether summaries cover this record.
#[inline]
pub(super) fn has_value(entry: &Entry) -> bool {
    matches!(entry.kind, Kind::Observation | Kind::State)
}
