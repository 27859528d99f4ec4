//! Why a statistic could not be given.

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
}
