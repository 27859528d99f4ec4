//! A finished plan, as users hold it.

use std::sync::{Arc, OnceLock};

use super::bound::Bounds;
use super::compile::Compiled;
use super::outcome::{Outcome, Placement, Status};
use super::schedule::Schedule;
use super::slot::Slot;
use super::summary::Summary;
use super::survey::Surveys;
use crate::scenario::{Decimal, Pin, Scenario, TaskId, Windows};

/// A plan of a scenario. It never changes, keeps its scenario alive, and is cheap to clone and to
/// share between threads. Methods that take a task panic if it is not of that scenario.
#[derive(Clone, Debug)]
pub struct Plan(Arc<Contents>);

#[derive(Debug)]
struct Contents {
    scenario: Arc<Scenario>,
    outcomes: Vec<Outcome>,
    /// By task, whether its row is pinned. It is empty if none is.
    pins: Vec<bool>,
    summary: OnceLock<Summary>,
    /// What its file may not have meant, kept for a host that asks later.
    warnings: OnceLock<String>,
}

impl Plan {
    /// Takes one outcome for each task as given, unchecked. Its options must be the tasks' own.
    pub(crate) fn from_outcomes(scenario: Arc<Scenario>, outcomes: Vec<Outcome>) -> Self {
        Self::with_pins(scenario, outcomes, Vec::new())
    }

    pub(super) fn with_pins(
        scenario: Arc<Scenario>,
        outcomes: Vec<Outcome>,
        pins: Vec<bool>,
    ) -> Self {
        assert_eq!(outcomes.len(), scenario.tasks.len());
        Self(Arc::new(Contents {
            scenario,
            outcomes,
            pins: if pins.contains(&true) {
                pins
            } else {
                Vec::new()
            },
            summary: OnceLock::new(),
            warnings: OnceLock::new(),
        }))
    }

    pub(super) fn summarised(self, summary: Summary) -> Self {
        self.0.summary.get_or_init(|| summary);
        self
    }

    pub(crate) fn with_warnings(self, warnings: String) -> Self {
        self.0.warnings.get_or_init(|| warnings);
        self
    }

    pub(crate) fn warnings(&self) -> &str {
        self.0.warnings.get().map_or("", String::as_str)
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

    /// Whether the plan file pins the task's row, so that no search changes it.
    pub fn is_pinned(&self, task: TaskId) -> bool {
        self.has_pins() && self.0.pins[task.index()]
    }

    pub(super) fn has_pins(&self) -> bool {
        !self.0.pins.is_empty()
    }

    /// The scenario that a run keeps to. There a pinned row is a `pin` statement or, if it is not
    /// placed, a task with no window. So repairs, replans and checkpoints all know of it.
    pub(crate) fn scenario_with_pins(&self) -> Arc<Scenario> {
        let mut scenario = Arc::clone(self.scenario());
        for task in self.scenario().task_ids().filter(|&it| self.is_pinned(it)) {
            let task_to_pin = &mut Arc::make_mut(&mut scenario).tasks[task];
            match self.placement(task) {
                Some(Placement { option, start, end }) => {
                    let end = Some(end);
                    task_to_pin.pin = Some(Box::new(Pin { start, end, option }));
                    task_to_pin.mandatory = true;
                }
                None => task_to_pin.windows = Windows::never(),
            }
        }
        scenario
    }

    /// The plan's figures and bounds.
    pub fn summary(&self) -> &Summary {
        self.0.summary.get_or_init(|| {
            let grids = Surveys::of(self.scenario()).grids_measuring(self.instants());
            let compiled = Compiled::new(self.scenario(), grids);
            let schedule = Schedule::with(&compiled.problem, &self.slots(&compiled));
            Summary::of(
                self.scenario(),
                &compiled,
                &schedule,
                &Bounds::of(&compiled.problem),
                None,
            )
        })
    }

    pub(super) fn placements(&self) -> Vec<Option<Placement>> {
        self.outcomes().iter().map(Outcome::placement).collect()
    }

    pub(super) fn instants(&self) -> impl Iterator<Item = Decimal> + Clone {
        let placements = self.outcomes().iter().filter_map(Outcome::placement);
        placements.flat_map(|placement| [placement.start, placement.end])
    }

    pub(super) fn slots(&self, compiled: &Compiled) -> Vec<Option<Slot>> {
        let slot =
            |(task, outcome): (usize, &Outcome)| Some(compiled.slot(task, outcome.placement()?));
        self.outcomes().iter().enumerate().map(slot).collect()
    }
}
