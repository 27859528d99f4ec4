//! A distribution made from data, sorted once so that each draw is a look-up.

use super::{Error, parameter::real};

/// The data of an [`empirical`](super::Stream::empirical) draw.
#[derive(Clone, Debug, PartialEq)]
pub struct Empirical {
    sorted: Vec<f64>,
}

impl Empirical {
    /// Takes at least one observation, in any order.
    pub fn new(observations: &[f64]) -> Result<Self, Error> {
        let checked = observations.iter().map(|&it| real("observation", it));
        let mut sorted = checked.collect::<Result<Vec<_>, _>>()?;
        if sorted.is_empty() {
            return Err(Error::NoObservation);
        }
        sorted.sort_unstable_by(f64::total_cmp);
        Ok(Self { sorted })
    }

    /// The value that has this share, between 0 and 1, of the distribution below it.
    pub(super) fn quantile(&self, share: f64) -> f64 {
        let last = self.sorted.len() - 1;
        let place = share * last as f64;
        let gap = place as usize;
        let (low, high) = (self.sorted[gap], self.sorted[last.min(gap + 1)]);
        (low + (high - low) * (place - gap as f64)).min(high)
    }
}
