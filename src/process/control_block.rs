//! The process control block: all that is kept of a live process but its continuation.

use smallvec::SmallVec;

use super::{
    ids::{PoolId, ProcessId, ProcessSlot, WaitId},
    inbox::Inbox,
    interruptions::Interruptions,
    wait_queue::Rank,
};
use crate::event::{ComponentId, EventId, Time};

/// What a front end is to do with a process, which is now the current one.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Resumption {
    Start(ProcessSlot),
    /// Resume it to collect this wait.
    Continue(ProcessSlot, WaitId),
    /// Resume it from a plain sleep, which leaves nothing to collect.
    Awake(ProcessSlot),
    /// Drop it and call `finish`: it was ended before it could start.
    Drop(ProcessSlot),
}

impl Resumption {
    #[inline(always)]
    pub fn slot(self) -> ProcessSlot {
        let (Self::Start(slot) | Self::Continue(slot, _) | Self::Awake(slot) | Self::Drop(slot)) =
            self;
        slot
    }
}

/// A process in two cache lines: one with its sleep, and one with its inbox.
#[derive(Debug)]
#[repr(C, align(64))]
pub(super) struct Process {
    pub id: ProcessId,
    pub component: ComponentId,
    pub started: bool,
    /// Once it is cancelled, the waits that it may still try.
    pub grace: Option<u8>,
    pub sleep: Sleep,
    /// Only a Rust future has more than one.
    pub waits: SmallVec<[WaitId; 4]>,
    pub interruptions: Interruptions,
    pub inbox: Inbox,
    /// The grants of units that it holds, oldest first.
    pub holds: Vec<(PoolId, Rank)>,
}

const _: () = assert!(size_of::<Process>() == 128);

impl Default for Process {
    fn default() -> Self {
        Self {
            id: ProcessId(0),
            component: ComponentId::NONE,
            started: false,
            sleep: Sleep::default(),
            grace: None,
            waits: SmallVec::new(),
            interruptions: Interruptions::default(),
            inbox: Inbox::default(),
            holds: Vec::new(),
        }
    }
}

impl Process {
    #[inline(always)]
    pub fn is_cancelled(&self) -> bool {
        self.grace.is_some()
    }

    /// Whether a cancellation, an interrupt or a pre-emption would end its next wait.
    #[inline(always)]
    pub fn has_pending_interruption(&self) -> bool {
        self.is_cancelled() || !self.interruptions.is_empty()
    }
}

/// A plain sleep, or the wait for a process's start. It lasts while its event is pending.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Sleep {
    pub event: EventId,
    pub since: Time,
}
