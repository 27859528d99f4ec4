//! A running simulation: a plan becomes a timeline, and the timeline is played with the model's own
//! events on one engine.

mod alarm;
mod api;
mod checkpoint;
mod fast_paths;
mod handlers;
mod log;
mod monitors;
mod route;
mod run;
mod simulation;
mod state;
mod timeline;

pub use crate::{
    engine::{EngineError, Stop},
    event::{ComponentId, EventId, TimeError},
    process::{
        Backlog, Claim, ContainerId, ContainerUsage, PoolId, Preemption, ProcessError, ProcessId,
        SignalId, Usage, Utilisation,
    },
};
pub(crate) use alarm::ALARM;
pub use alarm::AlarmId;
pub use api::{
    AcquireAll, Child, Context, Error, Event, Failure, Held, Item, Message, Notice, Queue, Random,
    RunError, Sleep, Wait,
};
pub use checkpoint::CheckpointError;
pub(crate) use handlers::Handlers;
pub use log::Level;
pub(crate) use log::Log;
pub use run::Outcome;
pub(crate) use run::{Goal, Host, limit_step, run};
pub use simulation::Simulation;
pub(crate) use state::State;
pub(crate) use timeline::{
    Cause, ChangeKind, History, SETUP_CANCELLED, SETUP_START, TASK_END, TASK_START, TEARDOWN_END,
    Timeline,
};
pub use timeline::{DisturbanceError, Phase};
