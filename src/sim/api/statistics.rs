//! Quantiles, histograms and batch means of a label, up to the present time.

use super::Context;
use crate::{
    statistics::{BatchMeans, Sketch, Weighting},
    trace::Error,
};

impl Context {
    /// See [`Trace::track`](crate::trace::Trace::track).
    pub fn track(&self, label: &str) -> Result<(), Error> {
        self.state().trace.track(label)
    }

    /// The distribution of a label, for its quantiles and histograms.
    pub fn sketch(&self, label: &str, weighting: Weighting) -> Result<Sketch, Error> {
        let now = self.now();
        self.state().trace.sketch(label, weighting, now)
    }

    /// A label's mean, with an interval from 2 to 100 batches at a `confidence` such as 0.95.
    pub fn batch_means(
        &self,
        label: &str,
        weighting: Weighting,
        batches: usize,
        confidence: f64,
    ) -> Result<BatchMeans, Error> {
        let now = self.now();
        (self.state().trace).batch_means(label, weighting, batches, confidence, now)
    }
}
