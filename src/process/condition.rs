//! What a wait can be for, and how it can end.

use std::{fmt, rc::Rc};

use super::{
    container::Transfer,
    error::ProcessError,
    ids::{ContainerId, Facility, PoolId, ProcessId, QueueId, SignalId},
};
use crate::engine::{Engine, EngineError};
use crate::event::{ComponentId, Time, Timed};
use crate::scenario::Decimal;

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
    /// An item that has this key, if `keyed`, and that the wait's test accepts, if `filtered`.
    Selected {
        queue: QueueId,
        priority: i32,
        key: i64,
        keyed: bool,
        filtered: bool,
    },
    Amount {
        container: ContainerId,
        transfer: Transfer,
        amount: Decimal,
        priority: i32,
    },
    /// A signal is broadcast, or is set.
    Signal(SignalId),
    /// The wait's test is true: at the wait's beginning if `holds`, or after a broadcast.
    Predicate {
        signal: SignalId,
        holds: bool,
    },
}

// Every wait copies its conditions, so the rarer kinds must not make them larger.
const _: () = assert!(size_of::<Condition>() == size_of::<Pattern>());

/// The model's own code, which decides the filters and predicates of one wait. It is given the
/// index of the condition and, for a filter, an item.
#[derive(Clone)]
pub(crate) struct Test(Rc<Decide>);

type Decide = dyn Fn(u32, Option<&Timed>) -> bool;

impl Test {
    pub fn new(decide: impl Fn(u32, Option<&Timed>) -> bool + 'static) -> Self {
        Self(Rc::new(decide))
    }

    /// A predicate may use the simulation, so the state must not be borrowed.
    pub fn holds(&self, clause: u32) -> bool {
        self.0(clause, None)
    }

    /// A filter looks at nothing but the item, which stays in the borrowed state meanwhile.
    pub fn accepts(&self, clause: u32, item: &Timed) -> bool {
        self.0(clause, Some(item))
    }
}

impl fmt::Debug for Test {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Test").finish_non_exhaustive()
    }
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
            | Self::Selected { priority, .. }
            | Self::Amount { priority, .. }
            | Self::Room { priority, .. } => priority,
            _ => 0,
        }
    }

    pub(super) fn facility(&self) -> Option<Facility> {
        match *self {
            Self::Units { pool, .. } => Some(Facility::Pool(pool)),
            Self::Item { queue, .. } | Self::Room { queue, .. } | Self::Selected { queue, .. } => {
                Some(Facility::Queue(queue))
            }
            Self::Amount { container, .. } => Some(Facility::Container(container)),
            _ => None,
        }
    }
}
