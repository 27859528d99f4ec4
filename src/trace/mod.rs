//! What happened in a run: records, their summaries, and their export.
//!
//! A [`Trace`] keeps records in the order they were made, in memory or streamed to a CSV file.
//! Recording cannot fail, and a failed write loses nothing: the records wait in memory. Equal
//! records export to equal bytes, and an export never damages the file that it was to replace.

mod authors;
mod change;
mod chrome;
mod diff;
mod error;
mod export;
mod journal;
mod labels;
mod log;
mod record;
mod snapshot;
mod stream;
mod streaming;
mod summary;
mod table;
#[cfg(test)]
mod tests;
mod tracking;

use std::{borrow::Cow, collections::BTreeMap, ops::Range};

pub(crate) use authors::Authors;
pub(crate) use change::{Change, Effect};
pub use diff::{Difference, diff};
pub use error::Error;
pub(crate) use export::{Layout, require_extension, write_atomically};
pub(crate) use labels::Label;
pub(crate) use record::{Entry, Number};
pub use record::{Kind, Record};
pub use summary::Summary;
pub(crate) use table::COLUMNS;
pub use table::{Reader, Row};

use crate::scenario::Decimal;
use labels::Labels;
use log::Log;
use stream::Stream;
use streaming::RewindFailure;
use summary::Tallies;
use tracking::Tracked;

/// The records of one run.
///
/// A clone shares the past and has a future of its own. It never writes to the original's stream.
#[derive(Clone, Debug, Default)]
pub struct Trace {
    labels: Labels,
    /// The records that are not in the stream's file.
    log: Log,
    stream: Option<Stream>,
    rewind_failure: RewindFailure,
    tallies: Tallies,
    tracked: BTreeMap<Label, Tracked>,
    pub(crate) authors: Authors,
    switched_off: bool,
    /// Whether a record has been turned away, by the switch or by a filter, or lost with its file.
    has_gaps: bool,
    /// Whether it comes from a checkpoint, so that files may hold what an earlier run did next.
    is_restored: bool,
}

impl Trace {
    /// The label that stands for `text` in this trace.
    #[inline]
    pub(crate) fn label(&mut self, text: &str) -> Label {
        self.labels.intern(text)
    }

    /// Adds a record. Both numbers must be finite, and the time must not be negative.
    #[inline(always)]
    pub(crate) fn push(&mut self, time: f64, kind: Kind, label: Label, value: f64) {
        let entry = Entry {
            time,
            value,
            label,
            kind,
        };
        self.tallies.add(&entry, self.labels.journal());
        if !self.tracked.is_empty() {
            self.add_to_tracked(entry);
        }
        self.keep(entry);
    }

    /// Records all the changes of one repair, in the order of their tasks' ids. `why` is what led
    /// to the repair.
    pub(crate) fn record_changes(
        &mut self,
        time: f64,
        epoch: Decimal,
        why: &str,
        changes: &[Change],
    ) {
        let first = self.len();
        // Any other order is recorded truly too, but takes more batches.
        for batch in changes.chunk_by(|a, b| a.task < b.task) {
            let in_journal = self.labels.add_moves((time, epoch), why, batch);
            for (change, in_journal) in batch.iter().zip(in_journal) {
                let (kind, value) = (change.kind(), change::value_of(change.task));
                if in_journal {
                    let label = self.labels.next_move();
                    self.tallies.add_new_move(time);
                    self.keep(Entry {
                        time,
                        value,
                        label,
                        kind,
                    });
                } else {
                    let label = self.label(&change.text(why));
                    self.push(time, kind, label, value);
                }
            }
        }
        self.authors.add_engines(first..self.len());
    }

    /// As `push`, for a record that the engine makes of its own accord.
    pub(crate) fn push_own(&mut self, time: f64, kind: Kind, label: Label, value: f64) {
        let first = self.len();
        self.push(time, kind, label, value);
        if kind == Kind::State {
            self.authors.add_engines(first..self.len());
        }
    }

    /// Whether a record would not be kept. If so, it counts as offered, and its label is not stored.
    pub(crate) fn turns_away(&mut self, kind: Kind, text: &str) -> bool {
        let is_dropped = self.switched_off || !self.labels.keeps_text(text, kind);
        self.has_gaps |= is_dropped;
        is_dropped
    }

    /// Adds a record to the log, unless recording is off or a filter drops it.
    #[inline(always)]
    fn keep(&mut self, entry: Entry) {
        if self.switched_off || !self.labels.keeps(entry.label, entry.kind) {
            self.has_gaps = true;
            return;
        }
        self.log.push(entry);
        if let Some(stream) = &mut self.stream {
            stream.write_if_due(&mut self.log, &self.labels);
        }
    }

    /// Adds an observation, a state or a warning, at any time that a clock could show.
    pub fn record(&mut self, time: f64, kind: Kind, label: &str, value: f64) -> Result<(), Error> {
        let time = checked_time(time)?;
        if matches!(kind, Kind::Start | Kind::End) {
            return Err(Error::Reserved(kind));
        }
        if !is_finite(value) {
            let label = label.to_owned();
            return Err(Error::NotFinite { label, time, value });
        }
        let label = self.label(label);
        self.push(time, kind, label, value);
        Ok(())
    }

    /// The label that is expected next, if `is_it` says so of its text, which has no NUL.
    #[inline(always)]
    pub(crate) fn expected_label(&mut self, is_it: impl FnOnce(&str) -> bool) -> Option<Label> {
        self.labels.expected(is_it)
    }

    /// Adds an observation for each value, under the labels `label[1]`, `label[2]` and so on. If any
    /// value is refused, none is added.
    pub fn observe_array(&mut self, time: f64, label: &str, values: &[f64]) -> Result<(), Error> {
        let time = checked_time(time)?;
        if let Some(place) = values.iter().position(|&value| !is_finite(value)) {
            let (label, value) = (labels::element(label, place), values[place]);
            return Err(Error::NotFinite { label, time, value });
        }
        let labels = self.labels.of_array(label, values.len());
        for (&label, &value) in labels.iter().zip(values) {
            self.push(time, Kind::Observation, label, value);
        }
        Ok(())
    }

    /// How many records there are, streamed ones included.
    pub fn len(&self) -> usize {
        self.streamed() + self.log.len()
    }

    /// Whether there are no records.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The records in memory, in the order they were made.
    ///
    /// That is all of them unless the trace is streamed: see [`read_back`](Self::read_back).
    pub fn records(&self) -> impl Iterator<Item = Record<'_>> {
        self.log.iter().map(|entry| entry.record(&self.labels))
    }

    /// The same [`records`](Self::records) by time. Those of one instant keep their order.
    pub fn records_by_time(&self) -> impl Iterator<Item = Record<'_>> {
        self.log.by_time().map(|entry| entry.record(&self.labels))
    }

    /// This trace with every record in memory, read from its file if it is streamed.
    pub fn read_back(&self) -> Result<Cow<'_, Self>, Error> {
        let Some(stream) = &self.stream else {
            return Ok(Cow::Borrowed(self));
        };
        let mut whole = self.clone();
        whole.stream = None;
        whole.log = Log::default();
        for row in stream.rows()? {
            let entry = row?.record().entry(&mut whole.labels);
            whole.log.push(entry);
        }
        self.log.iter().for_each(|entry| whole.log.push(entry));
        Ok(Cow::Owned(whole))
    }

    /// As `read_back`, but always a copy, so that texts made for its records are freed with it.
    pub(crate) fn whole_copy(&self) -> Result<Self, Error> {
        self.read_back().map(Cow::into_owned)
    }

    /// The records at these indices, which must exist, in time order or else in the order they were made.
    pub(crate) fn entries(&self, places: Range<usize>, by_time: bool) -> Result<Vec<Entry>, Error> {
        let (first, count) = (places.start, places.len());
        let pick = |entries: &mut dyn Iterator<Item = Entry>| entries.take(count).collect();
        Ok(match first.checked_sub(self.streamed()) {
            _ if by_time => pick(&mut self.read_back()?.log.by_time_from(first)),
            Some(first_in_memory) => pick(&mut self.log.iter_from(first_in_memory)),
            None => pick(&mut self.read_back()?.log.iter_from(first)),
        })
    }

    /// Switches recording off, or on again. Filters stay as they are, and summaries go on.
    pub fn set_recording(&mut self, on: bool) {
        self.switched_off = !on;
    }

    /// Says whether to keep future records of a kind (`None`: of any kind) whose label matches
    /// `pattern`: a whole label, or the beginning of one and then `*`. The latest match decides.
    pub fn filter(&mut self, kind: Option<Kind>, pattern: &str, keep: bool) {
        self.labels.filter(kind, pattern, keep);
    }

    /// Leaves what comes before `time` out of the summaries.
    ///
    /// To cut among values already seen, the trace must hold every record in memory.
    pub fn set_warm_up(&mut self, time: f64) -> Result<(), Error> {
        let log = self.is_whole().then_some(&self.log);
        let before = self.tallies.warm_up();
        self.tallies.set_warm_up(checked_time(time)?, log)?;
        if time != before {
            self.track_afresh()?;
        }
        Ok(())
    }

    /// Statistics of a label's observations and states, whether or not their records were kept.
    /// The last value counts toward the time-weighted mean up to `until`.
    pub fn summary(&self, label: &str, until: f64) -> Result<Summary, Error> {
        let until = checked_time(until)?;
        let Some(known) = self.labels.find(label) else {
            return Ok(Summary::default());
        };
        let log = self.is_whole().then_some(&self.log);
        let summary = self
            .tallies
            .summary(known, until, self.labels.journal(), log);
        summary.ok_or_else(|| Error::OutOfOrder(label.to_owned()))
    }

    /// Every label, in the order of first use. The text of a task's move is made when it is first
    /// lent out, here or in a [`Record`], and then takes memory for as long as this trace.
    pub fn labels(&self) -> impl ExactSizeIterator<Item = &str> {
        (0..self.labels.len()).map(|id| {
            let label = self.labels.with_id(id).expect("ids have no gaps");
            self.labels.cached_text(label)
        })
    }

    /// A label's place in the order of first use, from 0.
    pub(crate) fn label_id(&self, label: Label) -> usize {
        self.labels.id(label)
    }

    /// The text of the label with this id.
    pub(crate) fn label_at(&self, id: usize) -> Option<Cow<'_, str>> {
        Some(self.labels.text(self.labels.with_id(id)?))
    }

    fn streamed(&self) -> usize {
        self.stream.as_ref().map_or(0, Stream::len)
    }

    /// Whether every record ever offered is in memory.
    fn is_whole(&self) -> bool {
        !self.has_gaps && self.stream.is_none()
    }
}

/// Whether `number` is finite, by its bits: comparing a NaN would spring a host's traps.
#[inline]
pub(crate) fn is_finite(number: f64) -> bool {
    const EXPONENT: u64 = 0x7ff << 52;
    // Without the barrier, the optimiser turns the test back into a comparison.
    std::hint::black_box(number.to_bits()) & EXPONENT != EXPONENT
}

/// `time`, if a clock could show it.
#[inline]
fn checked_time(time: f64) -> Result<f64, Error> {
    const LATEST: f64 = 1e300;
    let bits = std::hint::black_box(time.to_bits());
    if bits <= LATEST.to_bits() || bits == (-0.0f64).to_bits() {
        Ok(time.abs())
    } else {
        Err(Error::Time(time))
    }
}
