//! The record of one wait: its conditions, which of them are met, and how far it has come.

use super::{
    condition::{Condition, WaitResult},
    container::Transfer,
    ids::{ProcessSlot, WaitId},
    wait_queue::Rank,
};
use crate::event::{EventId, Time, Timed};

/// How many of its conditions a wait needs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum WaitMode {
    Any,
    All,
    /// All of them in one step. Each is for units of a different pool.
    Joint,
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

/// One condition of one wait, as an entry of a wait queue.
#[derive(Clone, Copy, Debug)]
pub(super) struct Waiter {
    pub wait: WaitId,
    pub clause: u32,
}

/// In place of a clause's index: the wait as a whole, in the event of its timeout or its wake-up.
pub(super) const WHOLE: u32 = u32::MAX;

/// One condition of a wait, and how far it has come.
#[derive(Debug)]
pub(super) struct Clause {
    pub condition: Condition,
    /// Its rank in its wait queue. Once it has taken an item, that item's rank, so that the item
    /// can go back to where it was.
    pub rank: Rank,
    pub timer: EventId,
    pub met: bool,
    /// The event or item that it has received or, until there is room, the item that it is to put.
    pub message: Option<Timed>,
}

impl Clause {
    #[inline(always)]
    pub fn new(condition: Condition, rank: Rank) -> Self {
        Self {
            condition,
            rank,
            timer: EventId::default(),
            met: false,
            message: None,
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Stage {
    /// Still within `begin`: the process has not suspended, so deciding the wait needs no wake-up.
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
    /// Whether its clauses are granted together or not at all.
    pub is_joint: bool,
    /// Of a joint request: whether it pre-empts, and its process held units when it began.
    pub preempts_while_holding: bool,
    pub result: Option<WaitResult>,
    /// The timeout or, once due, the wake-up.
    pub timer: EventId,
    pub since: Time,
    /// Conditions still to be met.
    pub missing: u32,
    pub clauses: Vec<Clause>,
}

impl Wait {
    /// Whether it has put an item in a queue or an amount in a container, which cannot be undone.
    pub(super) fn has_put(&self) -> bool {
        let is_put = |clause: &Clause| match clause.condition {
            Condition::Room { .. } => true,
            Condition::Amount { transfer, .. } => transfer == Transfer::Put,
            _ => false,
        };
        self.result.is_some() && self.clauses.iter().any(|it| it.met && is_put(it))
    }
}
