//! What a revision is told of each task, and what it answers.

use crate::plan::outcome::{Outcome, Placement};
use crate::scenario::{Decimal, TaskId};

/// Where a task stands in a run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Standing {
    /// It has started. Its run is taken as given, whatever rules it breaks.
    Fixed(Placement),
    /// It held its resources for this run and made its changes at the start, but makes none at the
    /// end, and counts as unplaced for its successors.
    Failed(Placement),
    /// The host has taken it out.
    Dropped,
    /// It has not started, and is planned like this if at all.
    Waiting(Option<Placement>),
}

impl Standing {
    pub(super) fn waits(self) -> bool {
        matches!(self, Self::Waiting(_))
    }

    pub(super) fn has_failed(self) -> bool {
        matches!(self, Self::Failed(_))
    }

    pub(super) fn placement(self) -> Option<Placement> {
        match self {
            Self::Fixed(placement) | Self::Failed(placement) => Some(placement),
            Self::Dropped => None,
            Self::Waiting(placement) => placement,
        }
    }
}

/// New outcomes for some of the tasks that have not started.
pub(crate) struct Revision {
    /// The present, rounded up to the grid: a task that starts as soon as it can starts here.
    pub now: Decimal,
    pub outcomes: Vec<(TaskId, Outcome)>,
}
