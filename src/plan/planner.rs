//! The planner's settings, and the way from a scenario to a plan.

use std::num::NonZeroUsize;
use std::ops::ControlFlow;
use std::sync::Arc;
use std::time::{Duration, Instant};

use super::bound::Bounds;
use super::check::Fault;
use super::compile::Compiled;
use super::draft::Draft;
use super::file::first_of;
use super::finished::Plan;
use super::objective::Score;
use super::problem::Problem;
use super::reason::{History, Reasons};
use super::schedule::Schedule;
use super::search::{Purpose, Search, Workers};
use super::slot::Slots;
use super::summary::Summary;
use super::survey::Surveys;
use super::{check, greedy, repair};
use crate::scenario::{Decimal, Scenario};

/// Why no plan was made. A task that does not fit is no error: the plan says so.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum PlanError {
    /// The cap on time is negative or not a number.
    #[error("the time for planning must be a finite number of seconds, zero or more")]
    Seconds,
    /// The starting plan was made for a different scenario.
    #[error("the starting plan belongs to a different scenario")]
    ForeignStart,
    /// The system refused to start threads.
    #[error("cannot start threads for planning: {0}")]
    Threads(String),
    /// The change cost or the freeze time is negative or not a number.
    #[error("the {0} must be a finite number, zero or more")]
    Setting(&'static str),
    /// No valid plan was found that keeps every pinned row. These are the rules that they break.
    #[error("the pins cannot all be kept: {}", first_of(.0))]
    Pins(Vec<Fault>),
}

/// How far a search has come, and the figures of its best plan so far.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Progress {
    /// Rounds of search completed: the effort so far.
    pub effort: u64,
    /// From 0 to 1, the share used of the effort or of the time, whichever is greater.
    pub fraction: f64,
    /// How many mandatory tasks are placed.
    pub mandatory_placed: usize,
    /// What the placed tasks earn.
    pub value: f64,
    /// How many tasks are placed.
    pub tasks_placed: usize,
    /// When the last task ends, relative to the epoch.
    pub makespan: Decimal,
}

/// Makes plans. The same scenario, effort, seed and starting plan always give the same plan.
#[derive(Clone, Debug, Default)]
pub struct Planner {
    effort: Option<u64>,
    pub(super) seed: u64,
    threads: Option<NonZeroUsize>,
    cap: Option<Duration>,
    start: Option<Plan>,
    change_cost: Option<Decimal>,
    pub(super) freeze: Decimal,
}

impl Planner {
    /// The effort when neither an effort nor a cap on time is set.
    pub const DEFAULT_EFFORT: u64 = 100;

    /// Sets the number of rounds of search. 0 gives the greedy plan, and more is never worse.
    pub fn effort(&mut self, rounds: u64) -> &mut Self {
        self.effort = Some(rounds);
        self
    }

    /// Sets the seed of the search, which is 0 by default.
    pub fn seed(&mut self, seed: u64) -> &mut Self {
        self.seed = seed;
        self
    }

    /// Sets the most threads to use, which changes only the time taken. With the default of one,
    /// no thread is started.
    pub fn threads(&mut self, threads: NonZeroUsize) -> &mut Self {
        self.threads = Some(threads);
        self
    }

    /// Caps the wall-clock time; unless an effort is set too, the search goes on for that long.
    /// The greedy plan is always finished, and only whole rounds count, so the summary's effort
    /// gives the same plan again.
    pub fn seconds(&mut self, seconds: f64) -> Result<&mut Self, PlanError> {
        not_negative(seconds).ok_or(PlanError::Seconds)?;
        self.cap = Some(Duration::try_from_secs_f64(seconds.abs()).unwrap_or(Duration::MAX));
        Ok(self)
    }

    /// Sets or clears a plan of the same scenario to start from. The result is never worse, and
    /// keeps its pinned rows.
    pub fn start(&mut self, plan: impl Into<Option<Plan>>) -> &mut Self {
        self.start = plan.into();
        self
    }

    /// Sets or clears what it costs to change a task's start, end or option, or whether it is placed.
    /// Against a starting plan, a draft or a plan under way, a search then makes changes only where
    /// they gain more than this much value each, or a mandatory task.
    pub fn change_cost(&mut self, value: impl Into<Option<f64>>) -> Result<&mut Self, PlanError> {
        let checked = |value| not_negative(value).ok_or(PlanError::Setting("change cost"));
        self.change_cost = value.into().map(checked).transpose()?;
        Ok(self)
    }

    /// Has a replan leave alone the next so many seconds: what starts in them stays, and nothing
    /// else is moved into them. It is 0 by default.
    pub fn freeze(&mut self, seconds: f64) -> Result<&mut Self, PlanError> {
        self.freeze = not_negative(seconds).ok_or(PlanError::Setting("freeze time"))?;
        Ok(self)
    }

    /// Plans a scenario.
    pub fn plan(&self, scenario: impl Into<Arc<Scenario>>) -> Result<Plan, PlanError> {
        self.plan_with(scenario, |_| ControlFlow::Continue(()))
    }

    /// Plans a scenario, and calls `observe` on this thread after the greedy plan and after each
    /// round. If that breaks, the best plan so far is returned.
    pub fn plan_with(
        &self,
        scenario: impl Into<Arc<Scenario>>,
        mut observe: impl FnMut(&Progress) -> ControlFlow<()>,
    ) -> Result<Plan, PlanError> {
        let (scenario, began) = (scenario.into(), Instant::now());
        let foreign = |start: &Plan| {
            !Arc::ptr_eq(start.scenario(), &scenario) && *start.scenario() != scenario
        };
        if self.start.as_ref().is_some_and(foreign) {
            return Err(PlanError::ForeignStart);
        }
        let is_binding = |start: &&Plan| start.has_pins() || self.change_cost.is_some();
        if let Some(start) = self.start.as_ref().filter(is_binding) {
            return self.plan_from(&Draft::of(start), Purpose::Improvement, observe);
        }
        let instants = self.start.iter().flat_map(Plan::instants);
        let compiled = Compiled::new(
            &scenario,
            Surveys::of(&scenario).grids_refined_for(instants),
        );
        let start = self.start.as_ref().map(|plan| {
            // An executed plan, or one finer than the grid, need not be valid as it stands.
            repair::repaired(&compiled.problem, &plan.slots(&compiled))
        });
        let mut report =
            |effort, score| observe(&self.progress(&compiled, began, effort, score)).is_continue();
        let (problem, bounds) = (&compiled.problem, Bounds::of(&compiled.problem));
        let (mut schedule, effort) =
            self.search(problem, &bounds, start.as_deref(), began, &mut report)?;
        if schedule.tally().placed < problem.tasks.len() {
            schedule.index();
        }
        let history = match (effort, &start) {
            (0, None) => History::of_greedy(&schedule),
            _ => History::Unknown,
        };
        let reasons = Reasons::new(&scenario, &compiled, &schedule, 0, history);
        let outcomes = (0..problem.tasks.len()).map(|task| reasons.outcome(task, &bounds));
        let summary = Summary::of(&scenario, &compiled, &schedule, &bounds, Some(effort));
        let plan = Plan::from_outcomes(scenario.clone(), outcomes.collect()).summarised(summary);
        debug_assert_eq!(check::faults(&scenario, &plan.placements()), []);
        Ok(plan)
    }

    pub(super) fn progress(
        &self,
        compiled: &Compiled,
        began: Instant,
        effort: u64,
        score: Score,
    ) -> Progress {
        let of_effort = (self.rounds()).map_or(0.0, |all| effort as f64 / all.max(1) as f64);
        let cap = self.cap.map(|cap| cap.max(Duration::from_nanos(1)));
        let of_time = cap.map_or(0.0, |cap| began.elapsed().div_duration_f64(cap));
        Progress {
            effort,
            fraction: of_effort.max(of_time).min(1.0),
            mandatory_placed: score.tally.mandatory,
            value: compiled.scale.value(score.tally.worth),
            tasks_placed: score.tally.placed,
            makespan: compiled.grids.time.decimal(score.finish.0),
        }
    }

    /// What tasks may be changed for, if changes have a cost.
    pub(super) fn purpose(&self, compiled: &Compiled) -> Option<Purpose> {
        Some(Purpose::Gain(compiled.scale.change_cost(self.change_cost?)))
    }

    pub(super) fn workers(&self, began: Instant) -> Workers {
        let deadline = self.cap.and_then(|cap| began.checked_add(cap));
        Workers::new(self.threads.map_or(1, NonZeroUsize::get), deadline)
    }

    pub(super) fn is_told_how_long(&self) -> bool {
        self.effort.is_some() || self.cap.is_some()
    }

    /// `None` if only the time limits the search.
    pub(super) fn rounds(&self) -> Option<u64> {
        let default = self.cap.is_none().then_some(Self::DEFAULT_EFFORT);
        self.effort.or(default)
    }

    /// The best schedule found, and the rounds that it took. `report` says whether to go on.
    pub(super) fn search<'p>(
        &self,
        problem: &'p Problem,
        bounds: &'p Bounds,
        start: Option<&Slots>,
        began: Instant,
        report: &mut dyn FnMut(u64, Score) -> bool,
    ) -> Result<(Schedule<'p>, u64), PlanError> {
        let mut first = greedy::plan(problem);
        if let Some(start) = start.map(|slots| Schedule::with(problem, slots)) {
            // In a plan under way, a store may be in range only thanks to tasks that greedy omits.
            if start.score() >= first.score() || !first.is_feasible() {
                first = start;
            }
        }
        let mut workers = self.workers(began);
        let (mut search, mut effort) = (Search::new(first, bounds, self.seed), 0);
        while report(effort, search.score())
            && Some(effort) != self.rounds()
            && !bounds.are_met_by(search.score())
        {
            (workers.start()).map_err(|error| PlanError::Threads(error.to_string()))?;
            if search.round(&workers).is_none() {
                break;
            }
            effort += 1;
        }
        Ok((search.into_best(), effort))
    }
}

fn not_negative(number: f64) -> Option<Decimal> {
    // Even comparing a NaN can trap, so the conversion, which tests bits, comes first.
    Decimal::try_from(number)
        .ok()
        .filter(|it| !it.is_negative())
}
