//! Plans afresh all that has not started.

use std::time::Instant;

use super::rounding::RunSurvey;
use super::run::{Run, no_later_than};
use super::standing::{Revision, Standing};
use super::trajectory::Measurement;
use crate::plan::bound::Bounds;
use crate::plan::constraint::Zone;
use crate::plan::planner::{PlanError, Planner};
use crate::plan::reason::{History, Reasons};
use crate::plan::search::{Baseline, Purpose};
use crate::plan::slot::Slot;
use crate::plan::subproblem::Subproblem;
use crate::plan::survey::FARTHEST;
use crate::plan::time::{FOREVER, Span};
use crate::scenario::{Decimal, Scenario, StoreId, Task, TaskId};

/// Searches over all that has not started, beginning with the repair, so never doing worse. The
/// planner's starting plan is not used. What starts within its freeze time stays as repaired. Returns
/// the outcome of every waiting task that has any window.
pub(crate) fn replan(
    planner: &Planner,
    scenario: &Scenario,
    now: Decimal,
    standings: &[Standing],
    measured: &[(StoreId, Measurement)],
) -> Result<Revision, PlanError> {
    let began = Instant::now();
    let (mut survey, measured) = (
        RunSurvey::of(scenario, standings),
        no_later_than(now, measured),
    );
    survey.count_measurements(&measured, 1);
    let [grid, _] = survey.time_grids(now);
    let mut run = Run::new(
        scenario,
        survey.surveys.grids_with(grid),
        standings,
        &measured,
    );
    let (now, thaw) = (
        run.ticks(now),
        run.ticks(now.plus(planner.freeze)).min(FARTHEST),
    );
    run.repair(now, 1);
    run.remove_noise(now);
    let past_mending = run.stores_past_mending(now);
    let set_driven = |run: &mut Run, is_driven| {
        let flow = &mut run.compiled.problem.constraints.flow;
        past_mending
            .iter()
            .for_each(|&it| flow.set_driven(it, is_driven));
    };
    set_driven(&mut run, true);
    let waiting = Vec::from_iter((0..standings.len()).filter(|&it| standings[it].waits()));
    let (repaired, score) = run.with_schedule(|compiled, schedule| {
        let is_frozen = |task: usize| schedule.slot(task).is_some_and(|it| it.run.from < thaw);
        // A pin that leaves no choice keeps its place, even from several mandatory tasks.
        let holds_pin = |task: usize| {
            schedule.slot(task).is_some() && is_fully_pinned(compiled.source(scenario).task(task))
        };
        let (free, others): (Vec<_>, Vec<_>) = (0..standings.len())
            .partition(|&it| standings[it].waits() && !is_frozen(it) && !holds_pin(it));
        let repaired = (schedule.slots().to_vec(), schedule.score());
        let ends = (others.into_iter()).filter_map(|it| Some(schedule.slot(it)?.run.to));
        let zone = Zone {
            span: Span::new(thaw, FOREVER),
            holds_setups: true,
            balances_stores: false,
        };
        let rest = Subproblem::cut(schedule, free, zone, &[], ends.max().unwrap_or(0));
        let best = search(planner, planner.purpose(compiled), &rest, began)?;
        for (task, slot) in rest.in_whole(&best) {
            schedule.set(task, slot);
        }
        Ok::<_, PlanError>(repaired)
    })?;
    set_driven(&mut run, false);
    run.accept(waiting.iter().copied(), now, 1);
    set_driven(&mut run, true);
    let is_worse = run.with_schedule(|_, schedule| schedule.score()) < score;
    set_driven(&mut run, false);
    if is_worse {
        run.with_schedule(|_, schedule| schedule.adopt(&repaired));
        run.accept(waiting.iter().copied(), now, 1);
    }
    let outcomes = run.with_schedule(|compiled, schedule| {
        let bounds = Bounds::of(&compiled.problem);
        let reasons = Reasons::new(scenario, compiled, schedule, now, History::Unknown);
        let outcome = |&task: &usize| (TaskId(task as u32), reasons.outcome(task, &bounds));
        // One that has no window keeps its reason, which may be that its row was pinned.
        let has_window =
            |&&task: &&usize| !compiled.source(scenario).task(task).windows.allow_nothing();
        waiting.iter().filter(has_window).map(outcome).collect()
    });
    debug_assert_eq!(run.faults(scenario, standings), []);
    let now = grid.decimal(now);
    Ok(Revision { now, outcomes })
}

fn is_fully_pinned(task: &Task) -> bool {
    let pin = task.pin.as_deref();
    pin.is_some_and(|pin| pin.end.is_some() && (pin.option.is_some() || task.options.is_empty()))
}

fn search(
    planner: &Planner,
    purpose: Option<Purpose>,
    rest: &Subproblem,
    began: Instant,
) -> Result<Vec<Option<Slot>>, PlanError> {
    let (Subproblem { problem, slots, .. }, go_on) = (rest, &mut |_, _| true);
    if purpose.is_none() && !problem.tasks.iter().any(|task| task.is_needed) {
        let bounds = Bounds::of(problem);
        let (best, _) = planner.search(problem, &bounds, Some(slots), began, go_on)?;
        return Ok(best.slots().to_vec());
    }
    let baseline = Baseline {
        slots: slots.clone(),
        is_pinned: vec![false; slots.len()],
        is_wanted: problem.tasks.iter().map(|it| it.reward.mandatory).collect(),
        purpose: purpose.unwrap_or(Purpose::Improvement),
    };
    let revised = planner.revise(problem, &baseline, began, go_on)?;
    Ok(if revised.is_valid {
        revised.schedule.slots()
    } else {
        slots
    }
    .to_vec())
}
