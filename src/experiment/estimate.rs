//! A result's mean and its confidence interval, by Student's t.

use super::Error;
use crate::{statistics::student, trace::Summary};

/// What the successful replications say of one result.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Estimate {
    /// How many of them recorded it.
    pub count: u64,
    /// Its mean.
    pub mean: f64,
    /// The lower end of the mean's confidence interval: minus infinity for a single value.
    pub low: f64,
    /// The upper end: infinity for a single value.
    pub high: f64,
    /// The sample standard deviation: 0 for a single value.
    pub deviation: f64,
    /// The least value.
    pub minimum: f64,
    /// The greatest value.
    pub maximum: f64,
}

impl Estimate {
    pub(super) fn of(values: impl Iterator<Item = f64>, confidence: f64) -> Result<Self, Error> {
        if !(confidence > 0.0 && confidence < 1.0) {
            return Err(Error::Confidence(confidence));
        }
        let summary = Summary::of(values.map(|value| (0.0, value)), 0.0);
        let (count, mean, deviation) = (summary.count(), summary.mean(), summary.deviation());
        let half_width = match count {
            ..2 => f64::INFINITY,
            _ => student(confidence, count - 1) * (deviation / libm::sqrt(count as f64)),
        };
        Ok(Self {
            count,
            mean,
            low: mean - half_width,
            high: mean + half_width,
            deviation,
            minimum: summary.minimum(),
            maximum: summary.maximum(),
        })
    }
}
