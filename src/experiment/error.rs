//! Why a study could not be made, run or read.

use super::MOST_REPLICATIONS;
use crate::trace;

/// Why a study could not be made, run or read.
#[derive(Clone, Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// Too few replications, or too many.
    #[error("a study has from 1 to {MOST_REPLICATIONS} replications, not {0}")]
    Size(u64),
    /// A number is not that of a replication.
    #[error("there is no replication {number}: they are numbered from 1 to {replications}")]
    NoSuchReplication {
        /// The number given.
        number: u64,
        /// How many there are.
        replications: u64,
    },
    /// A result came for a replication that has ended, or has not begun.
    #[error("replication {0} is not running")]
    NotRunning(u64),
    /// A result is NaN or infinite.
    #[error("the result {name:?} of replication {number} is {value}, not a finite number")]
    NotFinite {
        /// The replication.
        number: u64,
        /// The result's name.
        name: String,
        /// The value.
        value: f64,
    },
    /// A result's name would not do as the heading of its column.
    #[error("a result cannot be named {0:?}: the table needs a heading of its own for it")]
    Name(String),
    /// No successful replication recorded a result of this name.
    #[error("no successful replication has a result named {0:?}")]
    NoSuchResult(String),
    /// A confidence is not between 0 and 1.
    #[error("a confidence is above 0 and below 1, such as 0.95, not {0}")]
    Confidence(f64),
    /// Some replications failed. The others ran, and their results are kept.
    #[error("{failed} of {among} replications failed, the first being number {first}: {cause}")]
    Failed {
        /// How many failed.
        failed: u64,
        /// How many were asked for.
        among: u64,
        /// The lowest number among those that failed.
        first: u64,
        /// Why that one did.
        cause: String,
    },
    /// Bytes are not those of [`Study::pack`](super::Study::pack).
    #[error("the bytes are not a packed study, or are damaged")]
    Damaged,
    /// Packed results belong to another study.
    #[error("the results to merge come from a study with another {0}")]
    Foreign(&'static str),
    /// The table could not be written.
    #[error(transparent)]
    Export(#[from] trace::Error),
}
