//! Weights for a choice, summed once so that each draw is a binary search.

use super::{Error, parameter::not_negative};

/// The relative chances of a [`choice`](super::Stream::choice). A weight of 0 is never chosen.
#[derive(Clone, Debug, PartialEq)]
pub struct Weights {
    /// In units of the greatest weight, so that the sum neither overflows nor underflows.
    running_sums: Vec<f64>,
}

impl Weights {
    /// Takes weights from 0 to 1e300, of which at least one is above 0.
    pub fn new(weights: &[f64]) -> Result<Self, Error> {
        let checked = weights.iter().map(|&weight| not_negative("weight", weight));
        let mut running_sums = checked.collect::<Result<Vec<_>, _>>()?;
        let greatest = running_sums.iter().copied().fold(0.0, f64::max);
        if greatest == 0.0 {
            return Err(Error::NoWeight);
        }
        let mut sum = 0.0;
        for weight in &mut running_sums {
            sum += *weight / greatest;
            *weight = sum;
        }
        Ok(Self { running_sums })
    }

    /// The weight that covers this share, between 0 and 1, of the whole.
    pub(super) fn index_at(&self, share: f64) -> usize {
        let point = share * self.running_sums[self.running_sums.len() - 1];
        self.running_sums.partition_point(|&sum| sum < point)
    }
}
