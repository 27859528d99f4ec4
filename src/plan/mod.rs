//! Plans: which tasks run, how and when, and why the others do not.
//!
//! A [`Planner`] makes a [`Plan`] that keeps every rule of its scenario, in exact arithmetic. A
//! plan from elsewhere is accepted by [`Plan::load`] once an independent checker agrees.

mod bound;
mod check;
mod file;
mod greedy;
mod grid;
mod level;
mod model;
mod part;
mod planner;
mod problem;
mod profile;
mod reason;
mod repair;
pub(crate) mod revise;
mod schedule;
mod search;
mod summary;
#[cfg(test)]
mod tests;

use std::fmt;
use std::sync::{Arc, OnceLock};

pub use check::Fault;
pub use file::{LoadError, SaveError};
pub use planner::{PlanError, Planner, Progress};
pub use summary::{ResourceUse, Summary};

use crate::scenario::{Decimal, OptionId, Scenario, TaskId};
use bound::Bounds;
use grid::Grids;
use model::Model;
use problem::Slot;
use schedule::Schedule;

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
    fn word(self) -> &'static str {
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
}

/// A plan of a scenario. It never changes, keeps its scenario alive, and is cheap to clone and to
/// share between threads. Methods that take a task panic if it is not of that scenario.
#[derive(Clone, Debug)]
pub struct Plan(Arc<Contents>);

#[derive(Debug)]
struct Contents {
    scenario: Arc<Scenario>,
    outcomes: Vec<Outcome>,
    summary: OnceLock<Summary>,
}

impl Plan {
    /// Takes one outcome for each task as given, unchecked. Its options must be the tasks' own.
    pub(crate) fn from_outcomes(scenario: Arc<Scenario>, outcomes: Vec<Outcome>) -> Self {
        assert_eq!(outcomes.len(), scenario.tasks.len());
        Self(Arc::new(Contents {
            scenario,
            outcomes,
            summary: OnceLock::new(),
        }))
    }

    fn summarised(self, summary: Summary) -> Self {
        self.0.summary.get_or_init(|| summary);
        self
    }

    pub(crate) fn outcomes(&self) -> &[Outcome] {
        &self.0.outcomes
    }

    /// The scenario that it plans.
    pub fn scenario(&self) -> &Arc<Scenario> {
        &self.0.scenario
    }

    /// What became of a task.
    pub fn status(&self, task: TaskId) -> Status {
        match self.outcomes()[task.index()] {
            Outcome::Placed(_) => Status::Placed,
            Outcome::Deferred(_) => Status::Deferred,
            Outcome::Infeasible(_) => Status::Infeasible,
        }
    }

    /// How and when a task runs, if it is placed.
    pub fn placement(&self, task: TaskId) -> Option<Placement> {
        self.outcomes()[task.index()].placement()
    }

    /// Why a task is not placed, if it is not.
    pub fn reason(&self, task: TaskId) -> Option<&str> {
        match &self.outcomes()[task.index()] {
            Outcome::Placed(_) => None,
            Outcome::Deferred(reason) | Outcome::Infeasible(reason) => Some(reason),
        }
    }

    /// The plan's figures and bounds.
    pub fn summary(&self) -> &Summary {
        self.0.summary.get_or_init(|| {
            let grids = Grids::of(self.scenario()).measuring(self.instants());
            let model = Model::new(self.scenario(), grids);
            let schedule = Schedule::with(&model.problem, &self.slots(&model));
            Summary::of(&model, &schedule, &Bounds::of(&model.problem), None)
        })
    }

    fn instants(&self) -> impl Iterator<Item = Decimal> + Clone {
        let placements = self.outcomes().iter().filter_map(Outcome::placement);
        placements.flat_map(|placement| [placement.start, placement.end])
    }

    fn slots(&self, model: &Model) -> Vec<Option<Slot>> {
        let slot = |(task, outcome): (usize, &Outcome)| model.slot(task, outcome.placement()?);
        self.outcomes().iter().enumerate().map(slot).collect()
    }
}
