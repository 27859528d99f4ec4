//! Waiting: processes, their waits, and the pools and queues that they wait at.
//!
//! There is one way to wait: [`Processes::begin`] takes conditions and a timeout, and when the wait
//! is over an event tells the front which process to resume. Stacks, C++ coroutines and Rust
//! futures are fronts on this, and keep the continuations themselves.
//!
//! A wait that does not succeed is withdrawn whole: it gives back the units and items that it had
//! gathered, and takes nothing later.

mod condition;
mod error;
mod futures;
mod inbox;
mod life;
mod line;
mod nap;
mod pool;
mod queue;
mod report;
mod signals;
mod slab;
mod snapshot;
mod topics;
mod usage;
mod wait;
mod waking;

pub(crate) use condition::{Condition, Pattern, Verdict};
pub use error::ProcessError;
pub(crate) use futures::Grant;
pub(crate) use inbox::Inbox;
pub(crate) use life::{Resumption, Seat};
pub(crate) use nap::napper;
pub use usage::Usage;
pub(crate) use wait::{Begun, Quorum, WaitId};

use std::collections::HashMap;

use life::Process;
use pool::Pool;
use queue::Queue;
use slab::Slab;
use topics::Topics;
use wait::Wait;

/// The type of the event that starts or wakes a process.
pub(crate) const WAKE: i32 = -3;

/// Names a process. Ids rise from 1 in the order of spawning.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ProcessId(pub(crate) i64);

/// Names a pool of units.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct PoolId(pub(crate) i32);

/// Names a queue of items.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct QueueId(pub(crate) i32);

/// A pool or a queue whose line may be able to move.
#[derive(Clone, Copy, Debug)]
enum Site {
    Pool(PoolId),
    Queue(QueueId),
}

#[derive(Debug, Default)]
pub(crate) struct Processes {
    seats: Slab<Process>,
    live: HashMap<ProcessId, Seat>,
    spawned: i64,
    /// The process that is running.
    pub current: Option<Seat>,
    waits: Slab<Wait>,
    topics: Topics,
    pools: indexmap::IndexMap<Box<str>, Pool>,
    queues: indexmap::IndexMap<Box<str>, Queue>,
    /// Counts arrivals in every line.
    arrivals: u64,
    /// Serving one line can unblock another. A list keeps that from recursing.
    unsettled: Vec<Site>,
    /// What a handler last took from a queue, and what the code that runs the engine did.
    handlers_inbox: Inbox,
    hosts_inbox: Inbox,
    /// Whether the engine is running, so that code outside a process is a handler.
    pub in_run: bool,
}

impl Processes {
    #[inline(always)]
    fn ticket(&mut self, priority: i32) -> line::Ticket {
        self.arrivals += 1;
        line::Ticket::new(priority, self.arrivals)
    }

    /// Serves every line that can move.
    #[inline]
    fn settle(&mut self, engine: &mut crate::engine::Engine) {
        while let Some(site) = self.unsettled.pop() {
            match site {
                Site::Pool(pool) => self.serve_pool(engine, pool),
                Site::Queue(queue) => self.serve_queue(engine, queue),
            }
        }
    }
}

/// The place in its table of an id that counts from 1. Below 1, it is past the end of any table.
fn index(id: i32) -> usize {
    (id as usize).wrapping_sub(1)
}
