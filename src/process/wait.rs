//! The record of one wait: its conditions, which of them are met, and how far it has come.

use super::{
    condition::{Condition, WaitResult},
    ids::{ProcessSlot, WaitId},
    wait_queue::Rank,
};
use crate::event::{EventId, Time, Timed};

/// How many of its conditions a wait needs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum WaitMode {
    Any,
    All,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Begun {
    /// It needed no waiting, and is to be collected at once.
    Over(WaitId),
    /// The process is to suspend, and collect the wait when it is resumed.
    Waiting(WaitId),
    /// The process has ignored its cancellation too often. It is to suspend for good.
    Abandoned,
}

/// One condition of one wait, as it stands in a line.
#[derive(Clone, Copy, Debug)]
pub(super) struct Waiter {
    pub wait: WaitId,
    pub clause: u32,
}

/// Stands for the wait as a whole, in the event of its timeout or its wake-up.
pub(super) const WHOLE: u32 = u32::MAX;

#[derive(Debug)]
pub(super) struct Clause {
    pub condition: Condition,
    /// Its place in its line; once met, that of the item that it took.
    pub rank: Rank,
    pub timer: EventId,
    pub met: bool,
    /// What it has received or, until there is room, what it is to put.
    pub message: Option<Timed>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Stage {
    /// Still within `begin`, so a verdict needs no wake-up.
    #[default]
    Opening,
    Waiting,
    /// Decided, with its wake-up queued.
    Due,
    Over,
}

#[derive(Debug, Default)]
pub(super) struct Wait {
    pub slot: ProcessSlot,
    pub stage: Stage,
    pub result: Option<WaitResult>,
    /// The timeout or, once due, the wake-up.
    pub timer: EventId,
    pub since: Time,
    /// Conditions still to be met.
    pub missing: u32,
    pub clauses: Vec<Clause>,
}

impl Wait {
    /// Whether it has put its item in a queue, which cannot be undone.
    pub(super) fn has_put(&self) -> bool {
        matches!(
            self.clauses[..],
            [Clause {
                condition: Condition::Room { .. },
                met: true,
                ..
            }]
        )
    }
}
