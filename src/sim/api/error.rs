//! Why a call, a wait or a run of a Rust model did not succeed.

use crate::{
    process::{PoolId, ProcessError, ProcessId, WaitResult},
    sim::{EngineError, Outcome},
};

/// What a handler or a process fails with. It stops the run, and comes back in a [`RunError`].
pub type Failure = Box<dyn std::error::Error + Send + Sync>;

/// How a wait ended other than as asked, or why a call was refused. Either way, it took nothing.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The wait's timeout ran out.
    #[error("the wait timed out")]
    TimedOut,
    /// The process was interrupted, with this code.
    #[error("the wait was interrupted, with code {0}")]
    Interrupted(i64),
    /// The process has lost units of this pool to a request of higher priority.
    #[error("the process lost its units to pre-emption")]
    Preempted(PoolId),
    /// The process is being ended. Returning this from it does not fail the run.
    #[error("the process is being ended")]
    Cancelled,
    /// The process whose end was awaited has failed.
    /// [`process_failure`](super::Context::process_failure) says why.
    #[error("the awaited process {} has failed", .0.0)]
    Failed(ProcessId),
    /// Processes wait for each other in a cycle, which the text describes.
    #[error("{0}")]
    Deadlock(String),
    /// A wait was polled by another process than the one that began it.
    #[error("a wait belongs to the process that began it")]
    OtherProcess,
    /// A queue was asked for another type than that of its items.
    #[error("the queue's items are not of type {0}")]
    ItemType(&'static str),
    /// A time, a name or an id was refused.
    #[error(transparent)]
    Engine(#[from] EngineError),
    /// A call about a process, a pool or a queue was refused.
    #[error(transparent)]
    Process(#[from] ProcessError),
}

impl Error {
    pub(super) fn unless_met(result: WaitResult) -> Result<(), Self> {
        Err(match result {
            WaitResult::Met(_) => return Ok(()),
            WaitResult::TimedOut => Self::TimedOut,
            WaitResult::Interrupted(code) => Self::Interrupted(code),
            WaitResult::Preempted(pool) => Self::Preempted(pool),
            WaitResult::Cancelled => Self::Cancelled,
            WaitResult::Failed(process) => Self::Failed(process),
        })
    }
}

/// Why a run failed. The simulation can be run again afterwards.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum RunError {
    /// The call was refused, and nothing ran.
    #[error(transparent)]
    Refused(Error),
    /// A handler or a process returned an error, and the run stopped after that event.
    #[error("{culprit} failed at time {}: {cause}", outcome.time)]
    #[non_exhaustive]
    Failed {
        /// Which it was, in words.
        culprit: String,
        /// What it returned.
        cause: Failure,
        /// How far the run got.
        outcome: Outcome,
    },
}

impl<E: Into<Error>> From<E> for RunError {
    fn from(error: E) -> Self {
        Self::Refused(error.into())
    }
}
