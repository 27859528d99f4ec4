//! Processes, their waits, and the pools, queues, containers and signals that they wait at.
//!
//! There is one way to wait: [`Processes::begin`] takes conditions and a timeout, and when the wait
//! is over an event says which process to resume. C and Fortran stacks, C++ coroutines and Rust
//! futures are front ends to this, and keep only the continuations.
//!
//! A wait that does not succeed is withdrawn whole: it gives back the units and items that it had
//! gathered, and takes nothing later.
//!
//! The files here define the types, this one joins them in [`Processes`], and [`ops`] has the
//! operations on that.

mod condition;
mod container;
mod control_block;
mod details;
mod error;
mod ids;
mod inbox;
mod interruptions;
mod named;
mod ops;
mod pool;
mod queue;
mod selection;
mod signal;
mod slab;
mod suspects;
mod topics;
mod usage;
mod wait;
mod wait_queue;

pub(crate) use condition::{Condition, Pattern, Test, WaitResult};
pub use container::ContainerUsage;
pub(crate) use container::Transfer;
pub(crate) use control_block::Resumption;
pub use error::ProcessError;
pub use ids::{ContainerId, PoolId, ProcessId, QueueId, SignalId};
pub(crate) use ids::{Facility, ProcessSlot, WaitId};
pub(crate) use ops::{Gauges, Grant, Retest, is_retest, sleeper};
pub use pool::{Claim, Preemption, Utilisation};
pub use usage::{Backlog, Usage};
pub(crate) use wait::{Begun, WaitMode};

use std::collections::HashMap;

use control_block::Process;
use details::Register;
use inbox::Inbox;
use pool::Pool;
use queue::Queue;
use slab::Slab;
use topics::Topics;
use wait::Wait;

/// The type of the event that starts or wakes a process.
pub(crate) const WAKE: i32 = -3;

#[derive(Debug, Default)]
pub(crate) struct Processes {
    slots: Slab<Process>,
    live: HashMap<ProcessId, ProcessSlot>,
    spawned: i64,
    register: Register,
    /// The process that is running.
    pub current: Option<ProcessSlot>,
    waits: Slab<Wait>,
    topics: Topics,
    pools: indexmap::IndexMap<Box<str>, Pool>,
    queues: indexmap::IndexMap<Box<str>, Queue>,
    containers: named::Named<container::Container>,
    signals: named::Named<signal::Signal>,
    /// The test of the wait that is beginning, if it has one.
    test: Option<Test>,
    /// Counts arrivals in all wait queues together, to break ties between equal priorities.
    arrivals: u64,
    /// The work list of `settle`. Serving one wait queue can unblock another, and a list keeps that
    /// from recursing.
    unsettled: Vec<Facility>,
    suspects: suspects::Suspects,
    /// Whether any Rust process has ever waited for a waker.
    has_had_wakers: bool,
    /// What a handler last took from a queue, and what the code that runs the engine did.
    handlers_inbox: Inbox,
    hosts_inbox: Inbox,
    /// Whether the engine is running, so that code outside a process is a handler.
    pub in_run: bool,
}
