//! What the engine refuses.

use crate::event::TimeError;

/// Why the engine refused a call. A refused call has changed nothing.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message says it")]
pub enum EngineError {
    #[error("the {name} {value:?} {cause}")]
    Number {
        name: &'static str,
        value: f64,
        cause: TimeError,
    },
    #[error("the delay {delay:?} would end after 1e300")]
    BeyondTime { delay: f64 },
    #[error("the {name} {time:?} is in the past")]
    Past { name: &'static str, time: f64 },
    #[error("the step {0:?} is too small to move the clock")]
    StepTooSmall(f64),
    #[error("the period {0:?} is too small to move the clock")]
    PeriodTooSmall(f64),
    #[error("no alarm has the id {0}")]
    NoAlarm(i32),
    #[error("the event type {0} is negative; those are the library's own")]
    ReservedType(i32),
    #[error("event {0} is not pending")]
    NotPending(i64),
    #[error("event {0} belongs to a task, an alarm or a process, and ends only with it")]
    NotCancellable(i64),
    #[error("no component has the id {0}")]
    NoComponent(i32),
    #[error("the name {0:?} is already taken")]
    NameTaken(Box<str>),
    #[error("a name cannot be empty")]
    EmptyName,
    #[error("there is no memory for another event")]
    OutOfMemory,
}

impl EngineError {
    pub(crate) fn number(name: &'static str, value: f64) -> impl FnOnce(TimeError) -> Self {
        move |cause| Self::Number { name, value, cause }
    }
}
