//! Revises a plan that is being run: what has happened stays, and the rest fits around it.
//!
//! All times are relative to the epoch. Nothing is moved to start before `now`, and no setup either
//! unless it is under way already. Times that are finer than any usable grid are rounded up.

use std::cmp::Reverse;
use std::time::Instant;

use super::bound::Bounds;
use super::grid::{Grid, Grids, NANOSECONDS};
use super::model::Model;
use super::part::{Part, Zone};
use super::problem::{FOREVER, Slot, Span, Ticks};
use super::reason::Reasons;
use super::schedule::Schedule;
use super::{Outcome, Placement, PlanError, Planner, greedy, repair};
use crate::scenario::{Decimal, OptionId, Scenario, TaskId, Window};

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
    fn placement(self) -> Option<Placement> {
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

/// Moves planned tasks later as needed, each in its turn and with its option, and defers those that
/// no longer fit. `standings` has an entry for each task. Those from the place `first_new`
/// on then take what room is left. Returns their outcomes, and the others that changed.
pub(crate) fn repair(
    scenario: &Scenario,
    now: Decimal,
    standings: &[Standing],
    first_new: usize,
) -> Revision {
    let chosen = |task: usize, option: usize| {
        let has_it = |run: Placement| run.option.map_or(0, OptionId::index) == option;
        task >= first_new || standings[task].placement().is_some_and(has_it)
    };
    let model = Model::of_options(scenario, grids(scenario, now, standings), chosen);
    let mut run = Run::repaired(&model, now, standings);
    if first_new < standings.len() {
        let order = greedy::order(&model.problem).into_iter();
        (order.filter(|&task| task >= first_new)).for_each(|task| run.insert(task));
    }
    let reasons = Reasons::new(&model, &run.schedule).at(run.now, &run.failed);
    let change = |id: TaskId| {
        let task = id.index();
        let is_new = task >= first_new;
        let intended = run.intended[task].map(|slot| slot.run.from);
        let earliest = intended.or(is_new.then_some(run.now))?;
        let outcome = match run.schedule.slots[task] {
            Some(slot) => Outcome::Placed(model.placement(task, slot)),
            None => Outcome::Deferred(reasons.deferred(task, earliest).into()),
        };
        (is_new || outcome.placement() != standings[task].placement()).then_some((id, outcome))
    };
    Revision {
        now: model.grids.time.decimal(run.now),
        outcomes: scenario.task_ids().filter_map(change).collect(),
    }
}

/// Searches over all that has not started, beginning with the repair, so never doing worse. The
/// planner's starting plan is not used. Returns the outcome of every waiting task.
pub(crate) fn replan(
    planner: &Planner,
    scenario: &Scenario,
    now: Decimal,
    standings: &[Standing],
) -> Result<Revision, PlanError> {
    let began = Instant::now();
    let model = Model::new(scenario, grids(scenario, now, standings));
    let mut run = Run::repaired(&model, now, standings);
    let waits = |task: usize| matches!(standings[task], Standing::Waiting(_));
    let started = (0..standings.len()).filter(|&task| !waits(task));
    let ends = started.filter_map(|task| Some(run.schedule.slots[task]?.run.to));
    let zone = Zone {
        span: Span::new(run.now, FOREVER),
        holds_setups: true,
        balances_stores: false,
    };
    let waiting = (0..standings.len()).filter(|&task| waits(task)).collect();
    let part = Part::cut(&run.schedule, waiting, zone, ends.max().unwrap_or(0));
    let hopes = Bounds::of(&part.problem);
    let (best, _) = planner.search(
        &part.problem,
        &hopes,
        Some(&part.slots),
        began,
        &mut |_, _| true,
    )?;
    for (task, slot) in part.in_whole(&best.slots) {
        run.schedule.set(task, slot);
    }
    let bounds = Bounds::of(&model.problem);
    let reasons = Reasons::new(&model, &run.schedule).at(run.now, &run.failed);
    let outcome = |&task: &usize| (TaskId(task as u32), reasons.outcome(task, &bounds));
    Ok(Revision {
        now: model.grids.time.decimal(run.now),
        outcomes: part.tasks.iter().map(outcome).collect(),
    })
}

/// The least span of whole nanoseconds, or of the scenario's finer steps, that holds a host's span.
/// Later grids hold those too, so no rounding lets a task into it. `None` if it is so far away that
/// the other times would be rounded off.
pub(crate) fn enclose(scenario: &Scenario, from: Decimal, to: Option<Decimal>) -> Option<Window> {
    let (from, to) = (without_noise(from), to.map(without_noise));
    let grids = Grids::of(scenario);
    let (own, mut grid) = (grids.time, grids.holding(to.into_iter().chain([from])).time);
    grid.places = grid.places.min(own.places.max(NANOSECONDS));
    let nearest = grid.nearest(from);
    is_as_fine(grid, own).then(|| Window {
        start: grid.decimal(nearest - i64::from(grid.decimal(nearest) > from)),
        end: to.map(|to| grid.decimal(grid.ceiling(to))),
    })
}

/// 0.3 for 0.30000000000000004: a short number, if a host's sum has missed one only by rounding.
fn without_noise(time: Decimal) -> Decimal {
    let rounded = |digits: i32| {
        let places = digits - time.magnitude();
        Some(Decimal::from_grid(time.to_grid(places)?, places))
    };
    let short = rounded(12).filter(|&short| Some(short) == rounded(15));
    short.unwrap_or(time)
}

/// Whether what has been added to a scenario lets its times be planned as exactly as before.
pub(crate) fn keeps_resolution(old: &Scenario, new: &Scenario) -> bool {
    is_as_fine(Grids::of(new).time, Grids::of(old).time)
}

/// A host's doubles make the grid very fine, and it may lose such places as the times grow.
fn is_as_fine(new: Grid, old: Grid) -> bool {
    const MICROSECONDS: i32 = 6;
    new.places >= old.places.min(MICROSECONDS)
}

fn grids(scenario: &Scenario, now: Decimal, standings: &[Standing]) -> Grids {
    let runs = || standings.iter().filter_map(|standing| standing.placement());
    // Only a task that has started can have been cut short by the host.
    let planned_ends = standings.iter().filter_map(|standing| match standing {
        Standing::Waiting(run) => Some(run.as_ref()?.end),
        _ => None,
    });
    let planned = runs().map(|run| run.start).chain(planned_ends);
    Grids::of(scenario).revising(planned, runs().map(|run| run.end).chain([now]))
}

/// A run so far, with the rest of its plan.
struct Run<'p> {
    schedule: Schedule<'p>,
    now: Ticks,
    failed: Vec<(usize, Slot)>,
    /// What was planned for the waiting tasks.
    intended: Vec<Option<Slot>>,
}

impl<'p> Run<'p> {
    fn repaired(model: &'p Model, now: Decimal, standings: &[Standing]) -> Self {
        let time = model.grids.time;
        let mut run = Self {
            schedule: Schedule::new(&model.problem),
            now: time.ceiling(now).max(0),
            failed: Vec::new(),
            intended: vec![None; standings.len()],
        };
        for (task, &standing) in standings.iter().enumerate() {
            let Some(placement) = standing.placement() else {
                continue;
            };
            let Some(planned) = model.slot(task, placement) else {
                continue;
            };
            let slot = Slot {
                run: Span::new(time.ceiling(placement.start), time.ceiling(placement.end)),
                ..planned
            };
            match standing {
                Standing::Fixed(_) => _ = run.schedule.set(task, Some(slot)),
                Standing::Failed(_) => run.fail(task, slot),
                _ => run.intended[task] = Some(slot),
            }
        }
        repair::repair(&mut run.schedule, &run.intended, run.now);
        run
    }

    /// Gives an unplaced task the longest run that moves no other, and of those the first to end.
    fn insert(&mut self, task: usize) {
        let (schedule, problem) = (&self.schedule, self.schedule.problem);
        let best = |mode: usize| {
            let ready = self.now + problem.lead(mode);
            let limits = schedule.limits(task)?.starting_from(ready);
            schedule.longest(task, mode, limits, problem.modes[mode].longest)
        };
        let slots = problem.modes_of(task).filter_map(best);
        let slot = slots.min_by_key(|slot| (Reverse(slot.run.length()), slot.run.to));
        self.schedule.set(task, slot);
    }

    fn fail(&mut self, task: usize, slot: Slot) {
        self.schedule.load(task, slot, 1);
        for change in &self.schedule.problem.changes[task] {
            self.schedule.stores[change.store].add(slot.run.to, -change.at_end);
        }
        self.failed.push((task, slot));
    }
}
