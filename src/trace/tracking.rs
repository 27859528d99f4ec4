//! Quantiles, histograms and batch means of a label.
//!
//! A label that is tracked keeps them up to date as its values come. For any other they are made
//! from the records when they are asked for, with the same result.

use super::{Entry, Error, Label, Trace, checked_time, summary::has_value};
use crate::{
    snapshot,
    statistics::{BatchMeans, Batches, Sketch, Weighting},
};

/// A label's values from the end of the warm-up on.
#[derive(Clone, Debug, Default)]
pub(super) struct Tracked {
    /// The time and the value of the latest record.
    last: Option<(f64, f64)>,
    by_count: (Sketch, Batches),
    /// Up to the latest record.
    by_time: (Sketch, Batches),
}

impl Tracked {
    /// Leaves out a value that comes out of time order, which the label's tally takes note of.
    fn add(&mut self, time: f64, value: f64, warm_up: f64) {
        if self.last.is_some_and(|(latest, _)| time < latest) {
            return;
        }
        self.hold_until(time, warm_up);
        self.last = Some((time, value));
        if time >= warm_up {
            self.by_count.0.add(value);
            self.by_count.1.add(value);
        }
    }

    fn hold_until(&mut self, time: f64, warm_up: f64) {
        if let Some((since, value)) = self.last
            && let held = time - since.max(warm_up)
            && held > 0.0
        {
            self.by_time.0.add_weighted(value, held);
            self.by_time.1.add_weighted(value, held);
        }
    }
}

impl Trace {
    /// Keeps what a label's [`sketch`](Self::sketch) and [`batch_means`](Self::batch_means) need,
    /// in bounded memory, whatever becomes of its records. If it already has values after the
    /// warm-up, every record so far must have been kept.
    pub fn track(&mut self, label: &str) -> Result<(), Error> {
        let label = self.label(label);
        if !self.tracked.contains_key(&label) {
            self.tracked.insert(label, self.replay(label)?);
        }
        Ok(())
    }

    /// The distribution of a label's observations and states from the end of the warm-up on. The
    /// last holds up to `until`. Unless the label is tracked, every record must have been kept.
    pub fn sketch(&self, label: &str, weighting: Weighting, until: f64) -> Result<Sketch, Error> {
        Ok(self.weighted(label, weighting, until)?.0)
    }

    /// The mean of the same values as in [`sketch`](Self::sketch), with an interval from 2 to 100
    /// consecutive batches at a `confidence` such as 0.95.
    pub fn batch_means(
        &self,
        label: &str,
        weighting: Weighting,
        batches: usize,
        confidence: f64,
        until: f64,
    ) -> Result<BatchMeans, Error> {
        let (_, run) = self.weighted(label, weighting, until)?;
        Ok(run.means(batches, confidence)?)
    }

    fn weighted(
        &self,
        text: &str,
        weighting: Weighting,
        until: f64,
    ) -> Result<(Sketch, Batches), Error> {
        let until = checked_time(until)?;
        let label = (self.labels.find(text)).ok_or_else(|| Error::NoSuchLabel(text.to_owned()))?;
        let is_in_order = !self.tallies.is_out_of_order(label, self.labels.journal());
        let mut tracked = match self.tracked.get(&label) {
            Some(tracked) if is_in_order => tracked.clone(),
            _ => self.replay(label)?,
        };
        tracked.hold_until(until, self.tallies.warm_up());
        Ok(match weighting {
            Weighting::Count => tracked.by_count,
            Weighting::Time => tracked.by_time,
        })
    }

    /// What tracking a label from the start would have given.
    fn replay(&self, label: Label) -> Result<Tracked, Error> {
        let (journal, warm_up) = (self.labels.journal(), self.tallies.warm_up());
        let (last, mut tracked) = (self.tallies.last(label, journal), Tracked::default());
        if last.is_none_or(|(time, _)| time < warm_up) {
            return Ok(Tracked { last, ..tracked });
        }
        if self.has_gaps {
            let text = self.labels.text(label).into_owned();
            return Err(match self.tallies.is_out_of_order(label, journal) {
                true => Error::OutOfOrder(text),
                false => Error::Untracked(text),
            });
        }
        let whole = self.read_back()?;
        for entry in whole.log.by_time() {
            if entry.label == label && has_value(&entry) {
                tracked.add(entry.time, entry.value, warm_up);
            }
        }
        Ok(tracked)
    }

    #[inline(never)]
    pub(super) fn add_to_tracked(&mut self, entry: Entry) {
        if let Some(tracked) = self.tracked.get_mut(&entry.label)
            && has_value(&entry)
        {
            tracked.add(entry.time, entry.value, self.tallies.warm_up());
        }
    }

    /// For when the end of the warm-up has moved.
    pub(super) fn track_afresh(&mut self) -> Result<(), Error> {
        let afresh = |&label| Ok((label, self.replay(label)?));
        self.tracked = (self.tracked.keys().map(afresh)).collect::<Result<_, Error>>()?;
        Ok(())
    }

    pub(super) fn tracked_snapshot(&self) -> Option<Vec<snapshot::Tracked>> {
        let store = |(sketch, batches): &(Sketch, Batches)| (sketch.snapshot(), batches.snapshot());
        let stored = self.tracked.iter().map(|(&label, it)| snapshot::Tracked {
            label: self.labels.id(label) as u32,
            by_count: store(&it.by_count),
            by_time: store(&it.by_time),
        });
        (!self.tracked.is_empty()).then(|| stored.collect())
    }

    /// `None` if no run could have made them.
    pub(super) fn restore_tracked(&mut self, stored: Vec<snapshot::Tracked>) -> Option<()> {
        let restore = |(sketch, batches)| Sketch::restore(&sketch).zip(Batches::restore(batches));
        for it in stored {
            let label = self.labels.with_id(it.label as usize)?;
            let tracked = Tracked {
                last: self.tallies.last(label, self.labels.journal()),
                by_count: restore(it.by_count)?,
                by_time: restore(it.by_time)?,
            };
            self.tracked.insert(label, tracked);
        }
        Some(())
    }
}
