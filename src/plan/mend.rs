//! Planning that keeps to an earlier plan: mending a draft, pinned rows, and a cost for each change.

use std::ops::ControlFlow;
use std::time::Instant;

use super::bound::Bounds;
use super::check;
use super::compile::Compiled;
use super::draft::Draft;
use super::finished::Plan;
use super::objective::Score;
use super::outcome::Outcome;
use super::planner::{PlanError, Planner, Progress};
use super::problem::{Problem, Task};
use super::reason::{History, Reasons};
use super::rows::Row;
use super::schedule::Schedule;
use super::search::{Baseline, Perturbation, Purpose};
use super::summary::Summary;
use super::survey::{FARTHEST, Surveys};

/// What a search from a baseline found.
pub(super) struct Revised<'p> {
    /// It is indexed.
    pub schedule: Schedule<'p>,
    pub is_valid: bool,
    pub effort: u64,
}

impl Planner {
    /// Makes a draft valid. Its pinned rows stay exactly as they are, and as few other tasks change
    /// as the search can manage without losing a mandatory one. Nothing else changes, unless there
    /// is a [change cost](Self::change_cost). The starting plan is not used.
    ///
    /// Unless an effort or a time is set, mending ends once a few rounds gain nothing.
    pub fn mend(&self, draft: &Draft) -> Result<Plan, PlanError> {
        self.mend_with(draft, |_| ControlFlow::Continue(()))
    }

    /// The same, and calls `observe` as [`plan_with`](Self::plan_with) does.
    pub fn mend_with(
        &self,
        draft: &Draft,
        observe: impl FnMut(&Progress) -> ControlFlow<()>,
    ) -> Result<Plan, PlanError> {
        self.plan_from(draft, Purpose::Validity, observe)
    }

    /// `purpose` holds unless there is a change cost.
    pub(super) fn plan_from(
        &self,
        draft: &Draft,
        purpose: Purpose,
        mut observe: impl FnMut(&Progress) -> ControlFlow<()>,
    ) -> Result<Plan, PlanError> {
        let (scenario, rows, began) = (&draft.scenario, &draft.rows.by_task, Instant::now());
        let surveys = Surveys::of(scenario);
        let instants = draft.instants(surveys.times.grid().decimal(FARTHEST / 2));
        let compiled = Compiled::new(scenario, surveys.grids_refined_for(instants));
        let faults = draft.faults_of_pins(&compiled);
        if !faults.is_empty() {
            return Err(PlanError::Pins(faults));
        }
        let (problem, purpose) = (
            &compiled.problem,
            self.purpose(&compiled).unwrap_or(purpose),
        );
        let is_wanted = |(task, row): (&Task, &Row)| {
            // A row that leaves a mandatory task out needs no mending, unless the scenario pins it.
            let is_left_out = row.line.is_some() && row.placement.is_none() && !task.is_pinned;
            task.reward.mandatory && !(is_left_out && matches!(purpose, Purpose::Validity))
        };
        let baseline = Baseline {
            slots: draft.slots(&compiled),
            is_pinned: rows.iter().map(|row| row.is_pinned).collect(),
            is_wanted: problem.tasks.iter().zip(rows).map(is_wanted).collect(),
            purpose,
        };
        let mut report =
            |effort, score| observe(&self.progress(&compiled, began, effort, score)).is_continue();
        let Revised {
            schedule,
            is_valid,
            effort,
        } = self.revise(problem, &baseline, began, &mut report)?;
        let placement = |task| Some(compiled.placement(scenario, task, schedule.slot(task)?));
        let placements = Vec::from_iter((0..rows.len()).map(placement));
        if !is_valid {
            return Err(PlanError::Pins(draft.faults_of_attempt(&placements)));
        }
        debug_assert_eq!(check::faults(scenario, &placements), []);
        let bounds = Bounds::of(problem);
        let reasons = Reasons::new(scenario, &compiled, &schedule, 0, History::Unknown);
        let outcome = |(task, row): (usize, &Row)| match reasons.outcome(task, &bounds) {
            Outcome::Deferred(_) if row.is_pinned => {
                Outcome::Deferred((row.reason.clone()).unwrap_or("its row is pinned".into()))
            }
            outcome => outcome,
        };
        let outcomes = rows.iter().enumerate().map(outcome).collect();
        let mut summary = Summary::of(scenario, &compiled, &schedule, &bounds, Some(effort));
        let is_changed = |(row, new): &(&Row, _)| row.lacks_option || row.placement != *new;
        summary.tasks_changed = Some(rows.iter().zip(placements).filter(is_changed).count());
        Ok(Plan::with_pins(scenario.clone(), outcomes, baseline.is_pinned).summarised(summary))
    }

    /// Searches from a baseline. `report` says whether to go on.
    pub(super) fn revise<'p>(
        &self,
        problem: &'p Problem,
        baseline: &Baseline,
        began: Instant,
        report: &mut dyn FnMut(u64, Score) -> bool,
    ) -> Result<Revised<'p>, PlanError> {
        let (storage, mut workers) = (Default::default(), self.workers(began));
        let mut search = Perturbation::new(problem, baseline, &storage, self.seed);
        let mut effort = 0;
        while report(effort, search.score())
            && Some(effort) != self.rounds()
            && !search.is_finished()
            && (self.is_told_how_long() || !search.has_stalled())
        {
            (workers.start()).map_err(|error| PlanError::Threads(error.to_string()))?;
            if search.round(&workers).is_none() {
                break;
            }
            effort += 1;
        }
        let (best, is_valid) = search.into_best();
        let schedule = Schedule::attach(problem, best.detach());
        Ok(Revised {
            schedule,
            is_valid,
            effort,
        })
    }
}
