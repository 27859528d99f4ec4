//! The disturbances that a timeline refuses.

use super::Phase;
use crate::{engine::EngineError, plan::PlanError, scenario::ReadError};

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
    #[error("the outage from {start} to {end} is empty: its end must be after its start")]
    EmptyOutage { start: f64, end: f64 },
    #[error(
        "a time is too far away to be planned exactly; for an outage with no end, give infinity"
    )]
    TooFar,
    #[error("the text must define new tasks, and may change nothing else")]
    NotNewTasks,
    #[error(transparent)]
    Text(#[from] ReadError),
    #[error(transparent)]
    Engine(#[from] EngineError),
    #[error(transparent)]
    Plan(#[from] PlanError),
}
