//! Plans afresh all that has not started.

use std::time::Instant;

use super::rounding::RunSurvey;
use super::run::Run;
use super::standing::{Revision, Standing};
use crate::plan::bound::Bounds;
use crate::plan::constraint::Zone;
use crate::plan::planner::{PlanError, Planner};
use crate::plan::reason::{History, Reasons};
use crate::plan::subproblem::Subproblem;
use crate::plan::time::{FOREVER, Span};
use crate::scenario::{Decimal, Scenario, TaskId};

/// Searches over all that has not started, beginning with the repair, so never doing worse. The
/// planner's starting plan is not used. Returns the outcome of every waiting task.
pub(crate) fn replan(
    planner: &Planner,
    scenario: &Scenario,
    now: Decimal,
    standings: &[Standing],
) -> Result<Revision, PlanError> {
    let began = Instant::now();
    let survey = RunSurvey::of(scenario, standings);
    let [grid, _] = survey.time_grids(now);
    let mut run = Run::new(scenario, survey.surveys.grids_with(grid), standings);
    let now = run.ticks(now);
    run.repair(now, 1);
    let (waiting, others): (Vec<_>, Vec<_>) =
        (0..standings.len()).partition(|&it| standings[it].waits());
    let (repaired, score) = run.with_schedule(|_, schedule| {
        let repaired = (schedule.slots().to_vec(), schedule.score());
        let ends = (others.into_iter()).filter_map(|it| Some(schedule.slot(it)?.run.to));
        let zone = Zone {
            span: Span::new(now, FOREVER),
            holds_setups: true,
            balances_stores: false,
        };
        let rest = Subproblem::cut(
            schedule,
            waiting.clone(),
            zone,
            &[],
            ends.max().unwrap_or(0),
        );
        let (bounds, start) = (Bounds::of(&rest.problem), Some(&rest.slots[..]));
        let (best, _) = planner.search(&rest.problem, &bounds, start, began, &mut |_, _| true)?;
        for (task, slot) in rest.in_whole(best.slots()) {
            schedule.set(task, slot);
        }
        Ok::<_, PlanError>(repaired)
    })?;
    run.accept(waiting.iter().copied(), now, 1);
    if run.with_schedule(|_, schedule| schedule.score()) < score {
        run.with_schedule(|_, schedule| schedule.adopt(&repaired));
        run.accept(waiting.iter().copied(), now, 1);
    }
    let outcomes = run.with_schedule(|compiled, schedule| {
        let bounds = Bounds::of(&compiled.problem);
        let reasons = Reasons::new(scenario, compiled, schedule, now, History::Unknown);
        let outcome = |&task: &usize| (TaskId(task as u32), reasons.outcome(task, &bounds));
        waiting.iter().map(outcome).collect()
    });
    debug_assert_eq!(run.faults(scenario, standings), []);
    let now = grid.decimal(now);
    Ok(Revision { now, outcomes })
}
