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
use crate::plan::objective::Tally;
use crate::plan::schedule::Schedule;
use crate::plan::slot::Limits;
use crate::plan::subproblem::Subproblem;
use crate::plan::time::Span;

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
    let (bounds, schedule) = (Bounds::of(problem), Schedule::with(problem, slots));
    let completion = Completion::new(problem, &bounds);
    let prices = Vec::from_iter(
        problem
            .tasks
            .iter()
            .map(|it| it.reward.price(parameters.prices.mandatory)),
    );
    let price_of =
        |tally: Tally| tally.worth as f64 + parameters.prices.mandatory * tally.mandatory as f64;
    let (mut record, scale) = (schedule.score(), scale_of(problem, schedule.finish()));
    let mut found = Walk {
        best: slots.clone(),
        last: slots.clone(),
    };
    let free = Terms {
        limits: Limits::NONE,
        absence: 0.0,
        shortness: 0.0,
    };
    let mut search = MinConflicts::new(schedule, vec![free; slots.len()], scale, rng);
    let mean = bounds.complete.worth.max(1) as f64 / bounds.complete.placed.max(1) as f64;
    while search.work < WORK_PER_TASK * slots.len() as u64 {
        workers.in_time()?;
        let is_out =
            |&task: &usize| search.schedule.slot(task).is_none() && bounds.prospects[task].is_ok();
        let out = Vec::from_iter((0..slots.len()).filter(is_out));
        let draws = (0..DRAWS).filter_map(|_| search.rng.pick(&out).copied());
        let Some(target) = draws.max_by(|&a, &b| prices[a].full.total_cmp(&prices[b].full)) else {
            break;
        };
        let least = price_of(search.schedule.tally())
            + HEAT * parameters.temperature * libm::log(search.rng.unit());

        // How dear it is to eject a task, against shifting the others once more, varies from move to move.
        let dearness = DEARNESS * libm::exp(DEARNESS_SPREAD * (search.rng.unit() - 0.5)) / mean;
        let mut forced = vec![false; slots.len()];
        forced[target] = true;
        problem.add_ancestors(&mut forced);
        for (task, terms) in search.terms.iter_mut().enumerate() {
            let stays = forced[task] || problem.tasks[task].is_needed;
            terms.absence = if stays {
                f64::INFINITY
            } else {
                dearness * prices[task].full
            };
            terms.shortness = dearness * prices[task].rate;
        }
        search.reset_weights();
        let (mut open, window) = (
            vec![target],
            problem
                .window_hull(target)
                .and(Span::new(0, record.finish.0)),
        );
        let mut time = search.rng.within(window);
        while let Some(task) = open.pop() {
            if search.schedule.slot(task).is_none() {
                search.relocate(task, time);
                time = search
                    .schedule
                    .slot(task)
                    .map_or(time, |slot| slot.run.from);
                let needed = problem
                    .predecessors(task)
                    .iter()
                    .filter(|link| link.is_required);
                open.extend(
                    needed
                        .map(|link| link.task)
                        .filter(|_| search.schedule.slot(task).is_some()),
                );
            }
        }
        let most_work = search.work + WORK_PER_MOVE;
        let hopeless = least - HOPE * prices[target].full;
        let is_valid = loop {
            if search.survey() == 0 {
                break true;
            }
            if search.work >= most_work || price_of(search.schedule.tally()) < hopeless {
                break false;
            }
            search.sweep(most_work);
        };
        if is_valid {
            completion.complete(&mut search.schedule, workers)?;
            search.work += (10 + scan_work(problem)) * out.len() as u64;
        }
        search.work += slots.len() as u64;
        if !is_valid || price_of(search.schedule.tally()) < least {
            search.schedule.adopt(&found.last);
            continue;
        }
        found.last.copy_from_slice(search.schedule.slots());
        if search.schedule.score() > record {
            record = search.schedule.score();
            found.best.clone_from(&found.last);
        }
    }
    Some(found)
}
