//! Statistics of a long run, in bounded memory: quantiles, histograms and batch means.
//!
//! The same values give the same digits on every machine.

mod batches;
mod error;
mod sketch;
mod student;
#[cfg(test)]
mod tests;

pub use batches::BatchMeans;
pub(crate) use batches::Batches;
pub use error::Error;
pub use sketch::Sketch;
pub(crate) use student::student;

/// How much each value of a label counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Weighting {
    /// Once, as suits a customer's wait.
    Count,
    /// For as long as it held, as suits the length of a queue.
    Time,
}
