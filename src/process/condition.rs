//! What a wait can be for, and how it can end.

use super::{
    error::ProcessError,
    ids::{Facility, PoolId, ProcessId, QueueId},
};
use crate::engine::{Engine, EngineError};
use crate::event::{ComponentId, Time};

/// The events that a wait accepts. `None` stands for any.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Pattern {
    pub kind: Option<i32>,
    pub source: Option<ComponentId>,
    pub key: Option<i64>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Condition {
    Time(Time),
    /// Nothing else is due at the present time.
    EndOfInstant,
    /// An event for the process's component.
    Event(Pattern),
    /// Another process has ended.
    Process(ProcessId),
    /// Something that happens once and that `sim` announces, such as a task's start.
    Milestone {
        id: i64,
        passed: bool,
    },
    Units {
        pool: PoolId,
        units: i64,
        priority: i32,
        preempt: bool,
    },
    Item {
        queue: QueueId,
        priority: i32,
    },
    /// Room in a queue for the item that the wait carries. It is a wait's only condition.
    Room {
        queue: QueueId,
        priority: i32,
    },
}

/// How a wait ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum WaitResult {
    /// With the index of the condition that completed the wait.
    Met(u32),
    TimedOut,
    /// With the interrupter's code.
    Interrupted(i64),
    /// The process has lost units of this pool.
    Preempted(PoolId),
    Cancelled,
    /// This process, whose end it waited for, has failed.
    Failed(ProcessId),
}

impl Pattern {
    pub(super) fn check(&self, engine: &Engine) -> Result<(), ProcessError> {
        self.source
            .map(|source| engine.components.check(source))
            .transpose()?;
        match self.kind {
            Some(kind @ ..0) => Err(EngineError::ReservedType(kind).into()),
            _ => Ok(()),
        }
    }
}

impl Condition {
    pub(super) fn priority(&self) -> i32 {
        match *self {
            Self::Units { priority, .. }
            | Self::Item { priority, .. }
            | Self::Room { priority, .. } => priority,
            _ => 0,
        }
    }

    pub(super) fn facility(&self) -> Option<Facility> {
        match *self {
            Self::Units { pool, .. } => Some(Facility::Pool(pool)),
            Self::Item { queue, .. } | Self::Room { queue, .. } => Some(Facility::Queue(queue)),
            _ => None,
        }
    }
}
