//! Why a study could not be made, run or read.

use super::MOST_REPLICATIONS;
use crate::{sim::CheckpointError, trace};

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
    /// A design point's name is empty, or is taken.
    #[error("a design point needs a name of its own, which {0:?} is not")]
    PointName(String),
    /// A number is not that of a design point.
    #[error("there is no design point {point}: they are numbered from 1 to {points}")]
    NoSuchPoint {
        /// The number given.
        point: usize,
        /// How many there are.
        points: usize,
    },
    /// The design would change after replications have run or been merged.
    #[error("the design cannot change once a replication has begun")]
    Begun,
    /// A design point has a plan of its own in a study that branches from a checkpoint.
    #[error("a study that branches from an engine cannot give a design point a plan of its own")]
    PlanAndStart,
    /// One estimate would mix the results of several design points.
    #[error("the study has {0} design points, so an estimate must say at which")]
    SeveralPoints(usize),
    /// No successful replication of a design point recorded a result.
    #[error("no successful replication at design point {point} has a result named {name:?}")]
    NoResultAt {
        /// The result's name.
        name: String,
        /// The point.
        point: usize,
    },
    /// No block has a result at both of two design points.
    #[error("no block has a result named {name:?} at both design points {} and {}", points[0], points[1])]
    NoPairs {
        /// The result's name.
        name: String,
        /// The points.
        points: [usize; 2],
    },
    /// Two values of a result are too far apart to subtract.
    #[error("a difference in the result {0:?} is too large for a double")]
    Overflow(String),
    /// The simulation to branch from cannot be saved.
    #[error(transparent)]
    Checkpoint(#[from] CheckpointError),
    /// The table or the report could not be written.
    #[error(transparent)]
    Export(#[from] trace::Error),
}
