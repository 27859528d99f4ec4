//! What became of a task in a plan.

use std::fmt;

use crate::scenario::{Decimal, OptionId};

/// What became of a task in a plan.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Status {
    /// It runs.
    Placed,
    /// This plan found no room for it.
    Deferred,
    /// It is proved to fit in no plan.
    Infeasible,
}

impl Status {
    pub(super) fn word(self) -> &'static str {
        match self {
            Self::Placed => "placed",
            Self::Deferred => "deferred",
            Self::Infeasible => "infeasible",
        }
    }
}

impl fmt::Display for Status {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.word())
    }
}

/// How and when a task runs. Times are relative to the epoch.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Placement {
    /// The chosen option, if the task has any.
    pub option: Option<OptionId>,
    /// When it starts, after any setup.
    pub start: Decimal,
    /// When it ends, before any teardown.
    pub end: Decimal,
}

/// A task's status, with its placement or the reason why it has none.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Outcome {
    Placed(Placement),
    Deferred(Box<str>),
    Infeasible(Box<str>),
}

impl Outcome {
    pub(crate) fn placement(&self) -> Option<Placement> {
        match self {
            Self::Placed(placement) => Some(*placement),
            Self::Deferred(_) | Self::Infeasible(_) => None,
        }
    }

    /// Why it has no place, or else nothing.
    pub(crate) fn reason(&self) -> &str {
        match self {
            Self::Placed(_) => "",
            Self::Deferred(reason) | Self::Infeasible(reason) => reason,
        }
    }
}
