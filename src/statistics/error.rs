//! Why a statistic could not be given.

use super::batches::MOST_BATCHES;

/// Why a statistic could not be given.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A quantile's probability is not from 0 to 1.
    #[error("a quantile's probability is from 0 to 1, such as 0.95, not {0}")]
    Probability(f64),
    /// A histogram's edge is not a finite number above the one before it.
    #[error("a histogram's edges must be finite and must rise, which {0} does not")]
    Edge(f64),
    /// A confidence is not between 0 and 1.
    #[error("a confidence is above 0 and below 1, such as 0.95, not {0}")]
    Confidence(f64),
    /// Too few batches are asked for, or too many.
    #[error("there can be from 2 to {MOST_BATCHES} batches, not {0}")]
    Batches(usize),
    /// The run is too short to give each batch a value.
    #[error("there is too little after the warm-up to fill {0} batches")]
    TooShort(usize),
}
