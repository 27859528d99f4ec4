//! A plan that may break rules: one that was edited, or whose scenario has changed.

use std::path::Path;
use std::sync::Arc;

use super::check::{self, Fault};
use super::compile::Compiled;
use super::file::LoadError;
use super::finished::Plan;
use super::outcome::Placement;
use super::room::Room;
use super::rows::{Row, Rows, Strangers};
use super::schedule::Schedule;
use super::slot::{Limits, Slot};
use super::survey::FARTHEST;
use super::time::Span;
use crate::scenario::{Decimal, Scenario, TaskId};

/// The rows of a plan file, unchecked, for [`Planner::mend`](super::Planner::mend).
#[derive(Clone, Debug)]
pub struct Draft {
    pub(super) scenario: Arc<Scenario>,
    pub(super) rows: Rows,
}

impl Draft {
    /// Reads a file as [`Plan::load`] does, whatever rules it breaks. Unless it is pinned, a row may
    /// also name a task or an option that the scenario no longer has.
    pub fn load(
        scenario: impl Into<Arc<Scenario>>,
        path: impl AsRef<Path>,
    ) -> Result<Self, LoadError> {
        Self::load_with(scenario, path, |_| {})
    }

    /// As [`load`](Self::load), and tells `warn` of those names, and of all that
    /// [`Plan::load_with`] does.
    pub fn load_with(
        scenario: impl Into<Arc<Scenario>>,
        path: impl AsRef<Path>,
        mut warn: impl FnMut(&str),
    ) -> Result<Self, LoadError> {
        let (scenario, path) = (scenario.into(), path.as_ref());
        let rows = Rows::load(&scenario, path, Strangers::Tolerated, &mut warn)?;
        match rows.faults.is_empty() {
            true => Ok(Self { scenario, rows }),
            false => Err(LoadError::invalid(path, rows.faults)),
        }
    }

    pub(super) fn of(plan: &Plan) -> Self {
        let row = |task| Row::new(plan.placement(task), plan.is_pinned(task));
        Self {
            scenario: Arc::clone(plan.scenario()),
            rows: Rows {
                by_task: plan.scenario().task_ids().map(row).collect(),
                faults: Vec::new(),
            },
        }
    }

    /// The times that the grid should hold. `last` is beyond any that can be planned.
    pub(super) fn instants(&self, last: Decimal) -> impl Iterator<Item = Decimal> {
        let placements = self.rows.by_task.iter().filter_map(|row| row.placement);
        let times = placements.flat_map(|it| [it.start, it.end]);
        times.filter(move |&time| !time.is_negative() && time < last)
    }

    /// A row that no slot can stand for gets one that no task can have, near the same time.
    pub(super) fn slots(&self, compiled: &Compiled) -> Vec<Option<Slot>> {
        let slot = |(task, row): (usize, &Row)| {
            let slot = compiled.slot(task, row.placement?);
            let Span { from, to } = slot.run;
            if !row.lacks_option && 0 <= from && from <= to && to < FARTHEST {
                return Some(slot);
            }
            let from = if (0..FARTHEST).contains(&from) {
                from
            } else {
                0
            };
            let run = Span::new(from, from - 1);
            Some(Slot { run, ..slot })
        };
        self.rows.by_task.iter().enumerate().map(slot).collect()
    }

    fn pinned(&self) -> Vec<Option<Placement>> {
        let rows = self.rows.by_task.iter();
        rows.map(|row| row.placement.filter(|_| row.is_pinned))
            .collect()
    }

    /// What the pinned rows break, whatever the other tasks do.
    pub(super) fn faults_of_pins(&self, compiled: &Compiled) -> Vec<Fault> {
        let (scenario, pinned) = (&*self.scenario, self.pinned());
        if !self.rows.by_task.iter().any(|row| row.is_pinned) {
            return Vec::new();
        }
        let mut faults = check::faults_among(scenario, &pinned);
        let (mut schedule, slots) = (Schedule::new(&compiled.problem), self.slots(compiled));
        let mut inexact = Vec::new();
        for (task, placement) in pinned.iter().enumerate() {
            let Some((placement, slot)) = placement.zip(slots[task]) else {
                continue;
            };
            if compiled.placement(scenario, task, slot) != placement {
                inexact.push(TaskId(task as u32));
            } else if Room::empty(&compiled.problem).admits(task, slot, Limits::NONE) {
                schedule.set(task, Some(slot));
            }
        }
        // The checker blames one task for what several do together.
        schedule.index();
        for fault in &mut faults {
            let Some(task) = fault.task.map(TaskId::index) else {
                continue;
            };
            let slot = schedule.set(task, None);
            let rivals = slot.map_or(Vec::new(), |slot| schedule.conflicts(task, Some(slot)));
            schedule.set(task, slot);
            if !rivals.is_empty() {
                let rivals = compiled.source(scenario).list(rivals.into_iter());
                fault.message += &format!(" (pinned with {rivals})");
            }
        }
        faults.extend(
            scenario
                .task_ids()
                .filter_map(|it| self.fault_of_statement(compiled, &schedule, it)),
        );
        if faults.is_empty() {
            faults.extend(inexact.into_iter().map(|task| {
                let name = scenario.task_name(task);
                let message =
                    format!("task {name} has a time with more digits than can be planned");
                Fault::new(Some(task), message)
            }));
        }
        self.located(faults)
    }

    /// Why a task's `pin` statement cannot hold beside the `pinned` rows, though it could alone.
    fn fault_of_statement(
        &self,
        compiled: &Compiled,
        pinned: &Schedule,
        id: TaskId,
    ) -> Option<Fault> {
        let (task, row, problem) = (
            id.index(),
            &self.rows.by_task[id.index()],
            &compiled.problem,
        );
        let start = self.scenario.tasks[id].pin.as_ref()?.start;
        let first_in = |room: Room| {
            problem
                .modes_of(task)
                .find_map(|mode| room.first_opening(task, mode, Limits::NONE))
        };
        let cause = match row.placement {
            None if row.is_pinned => "its pinned row keeps it out".into(),
            _ if row.is_pinned || first_in(pinned.room()).is_some() => return None,
            _ => {
                let alone = first_in(Room::empty(problem))?;
                let rivals = pinned.conflicts(task, Some(alone.earliest(alone.shortest)));
                let rivals = compiled.source(&self.scenario).list(rivals.into_iter());
                format!("there is no room beside the pinned {rivals}")
            }
        };
        let (name, start) = (
            self.scenario.task_name(id),
            self.scenario.instant_text(start),
        );
        Some(Fault::new(
            Some(id),
            format!("task {name} is pinned at {start} by the scenario, but {cause}"),
        ))
    }

    /// What the pins break in the best `attempt` to keep them, or else by themselves.
    pub(super) fn faults_of_attempt(&self, attempt: &[Option<Placement>]) -> Vec<Fault> {
        let mut faults = check::faults(&self.scenario, attempt);
        let is_pinned = |task: TaskId| self.rows.by_task[task.index()].is_pinned;
        faults.retain(|fault| fault.task.is_some_and(is_pinned));
        for fault in &mut faults {
            fault.message += ", in the best plan found around the pins";
        }
        if faults.is_empty() {
            faults = check::faults(&self.scenario, &self.pinned());
        }
        self.located(faults)
    }

    fn located(&self, faults: Vec<Fault>) -> Vec<Fault> {
        let mut faults = self.rows.located(&self.scenario, faults);
        faults.sort_by_key(Fault::line);
        faults
    }
}
