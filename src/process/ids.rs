//! The names of processes, waits, and what they wait at. Each is a plain number that owns nothing.

/// Names a process. Ids rise from 1 in the order of spawning.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ProcessId(pub(crate) i64);

/// Names a pool of units.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct PoolId(pub(crate) i32);

/// Names a queue of items.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct QueueId(pub(crate) i32);

/// Names a container of a continuous quantity.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ContainerId(pub(crate) i32);

/// Names a signal.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct SignalId(pub(crate) i32);

/// Something at which processes wait to be served.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Facility {
    Pool(PoolId),
    Queue(QueueId),
    Container(ContainerId),
}

/// The index of a live process's control block, which is reused once the process ends. A front end
/// keeps the continuation at the same index.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(transparent)]
pub(crate) struct ProcessSlot(pub(super) u32);

impl ProcessSlot {
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// Names a wait, from its beginning until it is collected or discarded.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(transparent)]
pub(crate) struct WaitId(pub(super) u32);

impl WaitId {
    /// A small number, for a front end's own tables.
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// The place in its table of an id that counts from 1. Below 1, it is past the end of any table.
pub(super) fn index(id: i32) -> usize {
    (id as usize).wrapping_sub(1)
}
