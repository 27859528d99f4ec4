//! What only some processes have: a name, a result or a failure, and grants that they have lost.
//!
//! It is kept apart from the control block, so that the other processes pay nothing for it.

use std::collections::{BTreeMap, VecDeque};

use super::{
    ids::{ProcessId, ProcessSlot},
    pool::Preemption,
};

/// How many results and failures are kept, unless the model says otherwise.
pub(super) const RESULTS_KEPT: usize = 1 << 16;

#[derive(Debug, Default)]
pub(super) struct Details {
    pub name: Box<str>,
    pub result: Option<Result<f64, Box<str>>>,
    /// Oldest first. For each pool: the last loss that the process was told of, and those that it
    /// has yet to be told of.
    pub losses: Vec<Preemption>,
    /// Whether a Rust future of the model's own has a waker for it.
    pub has_waker: bool,
}

/// What is left of a process that ended with a result or a failure.
#[derive(Debug)]
pub(super) struct Ending {
    pub name: Box<str>,
    pub result: Result<f64, Box<str>>,
}

#[derive(Debug)]
pub(super) struct Register {
    /// By slot, as far as the last that has needed any.
    pub live: Vec<Details>,
    endings: BTreeMap<ProcessId, Ending>,
    /// The keys of `endings`, in the order in which they ended.
    ended: VecDeque<ProcessId>,
    pub limit: usize,
    /// The last process to end with no result, so that a message about its end can still name it.
    pub last_named: Option<(ProcessId, Box<str>)>,
}

impl Default for Register {
    fn default() -> Self {
        Self {
            live: Vec::new(),
            endings: BTreeMap::new(),
            ended: VecDeque::new(),
            limit: RESULTS_KEPT,
            last_named: None,
        }
    }
}

impl Register {
    pub fn of(&mut self, slot: ProcessSlot) -> &mut Details {
        if self.live.len() <= slot.index() {
            self.live.resize_with(slot.index() + 1, Details::default);
        }
        &mut self.live[slot.index()]
    }

    pub fn ending(&self, id: ProcessId) -> Option<&Ending> {
        self.endings.get(&id)
    }

    /// Oldest first.
    pub fn endings(&self) -> impl Iterator<Item = (ProcessId, &Ending)> {
        self.ended.iter().map(|id| (*id, &self.endings[id]))
    }

    /// The process must have no ending yet.
    pub fn keep(&mut self, id: ProcessId, ending: Ending) {
        self.endings.insert(id, ending);
        self.ended.push_back(id);
        self.set_limit(self.limit);
    }

    /// Forgets the oldest endings that are beyond the limit.
    pub fn set_limit(&mut self, limit: usize) {
        self.limit = limit;
        for id in self.ended.drain(..self.ended.len().saturating_sub(limit)) {
            self.endings.remove(&id);
        }
    }
}
