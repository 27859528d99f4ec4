//! One job of annealing by ejection: a slower move than ruin and recreate, and a deeper one.
//!
//! A move forces in an unplaced task with all that it needs. Min-conflicts then shifts the others,
//! changes their options, brings in suppliers, or ejects the least valuable, until the plan is valid.

use super::completion::Completion;
use super::context::scan_work;
use super::metropolis::{Parameters, Walk};
use super::min_conflicts::{MinConflicts, Terms, scale_of};
use super::rng::Rng;
use super::workers::Workers;
use crate::plan::bound::Bounds;
use crate::plan::objective::{Price, Tally, Worth};
use crate::plan::schedule::Schedule;
use crate::plan::slot::Limits;
use crate::plan::subproblem::Subproblem;
use crate::plan::time::{Span, Ticks};

/// A walk's length for each task, and the most that one move may take.
const WORK_PER_TASK: u64 = 4000;
const WORK_PER_MOVE: u64 = 40_000;
/// The task that is forced in is the most valuable of so many.
const DRAWS: usize = 3;
/// Moves are few and large, so the walk is this much hotter than one by ruin and recreate.
const HEAT: f64 = 8.0;
/// What it costs to eject a task of mean weight, in typical runs of overload, and the width of the
/// range over which its logarithm varies.
const DEARNESS: f64 = 0.4;
const DEARNESS_SPREAD: f64 = 3.0;
/// A move is given up once it is short of being accepted by this share of the forced task's price.
const HOPE: f64 = 0.3;

/// `None` if time ran out.
pub(super) fn walk(
    subproblem: &Subproblem,
    parameters: Parameters,
    rng: Rng,
    workers: &Workers,
) -> Option<Walk> {
    let Subproblem { problem, slots, .. } = subproblem;
    let (bounds, mut schedule) = (Bounds::of(problem), Schedule::with(problem, slots));
    schedule.cap_excursion();
    let (completion, mut record) = (Completion::new(problem, &bounds), schedule.score());
    let mut found = Walk {
        best: slots.clone(),
        last: slots.clone(),
    };
    let mut walker = Walker::new(schedule, &bounds, parameters.prices.mandatory, rng);
    while walker.search.work < WORK_PER_TASK * slots.len() as u64 {
        workers.in_time()?;
        let is_out = |&task: &usize| found.last[task].is_none() && bounds.prospects[task].is_ok();
        let out = Vec::from_iter((0..slots.len()).filter(is_out));
        let Some(target) = walker.draw_target(&out) else {
            break;
        };
        let least =
            walker.price() + HEAT * parameters.temperature * libm::log(walker.search.rng.unit());
        walker.set_terms(target);
        walker.force_in(target, record.finish.0);
        let is_valid = walker.resolve(least - HOPE * walker.prices[target].full);
        if is_valid {
            completion.complete(&mut walker.search.schedule, workers)?;
            walker.search.work += (10 + scan_work(problem)) * out.len() as u64;
        }
        walker.search.work += slots.len() as u64;
        let is_accepted = is_valid && walker.price() >= least;
        let schedule = &mut walker.search.schedule;
        if !is_accepted {
            schedule.adopt(&found.last);
            continue;
        }
        found.last.copy_from_slice(schedule.slots());
        if schedule.score() > record {
            record = schedule.score();
            found.best.clone_from(&found.last);
        }
    }
    Some(found)
}

/// The steps of a move.
struct Walker<'p> {
    search: MinConflicts<'p>,
    /// By task.
    prices: Vec<Price>,
    /// What a mandatory task counts for, and the mean size of a task's worth.
    mandatory: f64,
    mean: f64,
}

impl<'p> Walker<'p> {
    fn new(schedule: Schedule<'p>, bounds: &Bounds, mandatory: f64, rng: Rng) -> Self {
        let problem = schedule.problem();
        let scale = scale_of(problem, schedule.finish());
        let free = Terms {
            limits: Limits::NONE,
            absence: 0.0,
            dearness: 0.0,
        };
        let sizes = bounds.prospects.iter().flatten().map(|it| it.worth.abs());
        Self {
            search: MinConflicts::new(schedule, vec![free; problem.tasks.len()], scale, rng),
            prices: Vec::from_iter(problem.tasks.iter().map(|it| it.reward.price(mandatory))),
            mandatory,
            mean: sizes.clone().sum::<Worth>().max(1) as f64 / sizes.count().max(1) as f64,
        }
    }

    /// Of the schedule as it stands.
    fn price(&self) -> f64 {
        let tally: Tally = self.search.schedule.tally();
        tally.worth as f64 + self.mandatory * tally.mandatory as f64
    }

    fn draw_target(&mut self, out: &[usize]) -> Option<usize> {
        let draws = (0..DRAWS).filter_map(|_| self.search.rng.pick(out).copied());
        draws.max_by(|&a, &b| self.prices[a].full.total_cmp(&self.prices[b].full))
    }

    /// The target and all that it needs have to stay. How dear it is to eject another task, against
    /// shifting the others once more, varies from move to move.
    fn set_terms(&mut self, target: usize) {
        let (problem, spread) = (self.search.schedule.problem(), self.search.rng.unit() - 0.5);
        let dearness = DEARNESS * libm::exp(DEARNESS_SPREAD * spread) / self.mean;
        let mut forced = vec![false; problem.tasks.len()];
        forced[target] = true;
        problem.add_ancestors(&mut forced);
        for (task, terms) in self.search.terms.iter_mut().enumerate() {
            terms.absence = match forced[task] || problem.tasks[task].is_needed {
                true => f64::INFINITY,
                false => dearness * self.prices[task].full,
            };
            terms.dearness = dearness;
        }
        self.search.reset_weights();
    }

    /// Puts the target in near a random time up to `finish`, and the tasks that it needs near it.
    fn force_in(&mut self, target: usize, finish: Ticks) {
        let (problem, search) = (self.search.schedule.problem(), &mut self.search);
        let window = problem.window_hull(target).and(Span::new(0, finish));
        let (mut open, mut time) = (vec![target], search.rng.within(window));
        while let Some(task) = open.pop() {
            if search.schedule.slot(task).is_none() {
                search.relocate(task, time);
                if let Some(slot) = search.schedule.slot(task) {
                    time = slot.run.from;
                    open.extend(problem.needed_predecessors(task));
                }
            }
        }
    }

    /// Whether min-conflicts makes the schedule valid before its price falls below `hopeless`.
    fn resolve(&mut self, hopeless: f64) -> bool {
        let most_work = self.search.work + WORK_PER_MOVE;
        while self.search.survey() > 0 {
            if self.search.work >= most_work || self.price() < hopeless {
                return false;
            }
            self.search.sweep(most_work);
        }
        true
    }
}
