//! The disturbances that a timeline refuses.

use super::Phase;
use crate::{
    engine::EngineError,
    plan::PlanError,
    scenario::{ReadError, Refusal},
};

/// Why a disturbance was refused. The simulation is as it was.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message says it")]
pub enum DisturbanceError {
    #[error("the task is {found}, not {wanted}")]
    Phase { found: Phase, wanted: Phase },
    #[error("the task has been ended or is bound to fail, and cannot be extended")]
    Ending,
    #[error("the task would hold {resource} in its outage from {start}")]
    Outage { resource: Box<str>, start: f64 },
    #[error("{0} has no room for the task beside those that have started")]
    Crowded(Box<str>),
    #[error(
        "the tasks that have started would hold more of {resource} than its capacity from {start}"
    )]
    Capacity { resource: Box<str>, start: f64 },
    #[error("the outage from {start} to {end} is empty: its end must be after its start")]
    EmptyOutage { start: f64, end: f64 },
    #[error(
        "a time is too far away to be planned exactly; for an outage with no end, give infinity"
    )]
    TooFar,
    #[error("the text must define new tasks, and may change nothing else")]
    NotNewTasks,
    #[error("{0}")]
    NotAnAmendment(Box<str>),
    /// An amendment is about the past, or about a task that has started.
    #[error("{0}")]
    TooLate(Box<str>),
    #[error("the level {0:e} is not a number from -1e300 to 1e300")]
    Level(f64),
    #[error(transparent)]
    Text(#[from] ReadError),
    #[error(transparent)]
    Engine(#[from] EngineError),
    #[error(transparent)]
    Plan(#[from] PlanError),
}

impl From<Refusal> for DisturbanceError {
    fn from(refusal: Refusal) -> Self {
        match refusal {
            Refusal::Text(error) => Self::Text(error),
            Refusal::Scope(message) => Self::NotAnAmendment(message.into()),
            Refusal::TooLate(message) => Self::TooLate(message.into()),
        }
    }
}
