//! How far a run may go, and the reasons for which it returns.

use crate::event::Time;

/// How far the present run is to go. The default allows no event.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct RunLimit {
    pub time: Time,
    /// The count of events delivered, over the engine's whole life, at which to stop.
    pub executed: u64,
}

/// Why a run returned.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Stop {
    /// Nothing is queued.
    Empty,
    /// The run did what was asked of it.
    Reached,
    /// Going on would pass the time limit.
    TimeLimit,
    /// Going on would pass the event limit.
    EventLimit,
    /// The model asked for a stop.
    Requested,
    /// A handler or a process failed.
    Failed,
    /// Nothing is queued, and processes are still waiting.
    Stalled,
}

/// Counts stay below this, so that a restored one can neither overflow nor turn negative in C.
pub(crate) const MOST_COUNTED: u64 = 1 << 62;
