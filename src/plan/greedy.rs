//! The greedy plan, which every version of the library makes alike: serial schedule generation
//! under a priority rule.
//!
//! Of the tasks whose predecessors have had their turn, pinned ones go first, then mandatory ones,
//! then the heavier,
//! then the one whose last window closes earlier, then the first defined. Each gets the longest
//! run that fits, then the earliest end, then the first option. Where options have priorities, or
//! there is a due time, what a run earns counts first. A store that flows gets its suppliers as it needs them.

use std::cmp::Reverse;

use super::costs;
use super::nogoods::Nogoods;
use super::objective::Worth;
use super::problem::Problem;
use super::schedule::Schedule;
use super::slot::Limits;
use super::supply::{self, Suppliers};
use super::time::{FOREVER, Ticks};

/// For so many typical runs, at most, a task waits for its suppliers.
const RUNS_TO_WAIT: Ticks = 2;

/// The order of the tasks from `first` on.
pub(super) fn order(problem: &Problem, first: usize) -> Vec<usize> {
    problem.order_from(first, rank(problem))
}

/// The same for any tasks, which rise.
pub(super) fn order_of(problem: &Problem, tasks: Vec<usize>) -> Vec<usize> {
    let place = |task| tasks.binary_search(&task).ok();
    problem.order_among(tasks.clone(), place, rank(problem))
}

fn rank(problem: &Problem) -> impl Fn(usize) -> (bool, bool, Reverse<Worth>, Ticks) {
    |task| {
        let reward = &problem.tasks[task].reward;
        let closes = problem.window_hull(task).to;
        (
            !reward.mandatory,
            !problem.tasks[task].is_pinned,
            Reverse(reward.weight),
            closes,
        )
    }
}

pub(super) fn plan(problem: &Problem) -> Schedule<'_> {
    let (mut schedule, mut filler) = (Schedule::new(problem), Filler::default());
    supply::keep_in_range(&mut schedule);
    let mut suppliers = Suppliers::of(&schedule);
    for task in order(problem, 0) {
        filler.place(&mut schedule, task, None);
        if schedule.slot(task).is_none() && problem.has_flows(task) {
            place_with_suppliers(&mut schedule, &mut suppliers, task);
        }
    }
    supply::keep_in_range(&mut schedule);
    costs::economise(&mut schedule);
    schedule
}

/// For a task that a store that flows may have kept out. It waits a little in its first opening,
/// which leaves time to supply it.
fn place_with_suppliers(schedule: &mut Schedule, suppliers: &mut Suppliers, task: usize) {
    let (problem, reward) = (schedule.problem(), &schedule.problem().tasks[task].reward);
    for mode in problem
        .modes_of(task)
        .filter(|_| reward.mandatory || reward.weight > 0)
    {
        let Some(limits) = schedule
            .slot(task)
            .map_or_else(|| schedule.narrow(task, Limits::NONE, None), |_| None)
        else {
            return;
        };
        if let Some(opening) = schedule.room().first_opening(task, mode, limits) {
            let wait = problem
                .typical_length()
                .saturating_mul(RUNS_TO_WAIT)
                .min(FOREVER / 4);
            suppliers.place_with(
                schedule,
                task,
                opening.nearest(opening.longest, opening.span.from + wait),
            );
        }
    }
}

/// Places tasks in a schedule from which none is taken.
#[derive(Debug, Default)]
pub(super) struct Filler(Nogoods);

impl Filler {
    /// Gives a task its turn, unless it is placed. In a run, not even its setup begins before `now`.
    pub fn place(&mut self, schedule: &mut Schedule, task: usize, now: Option<Ticks>) {
        let problem = schedule.problem();
        let unplaced = schedule.slot(task).is_none();
        let Some(limits) = unplaced.then(|| schedule.limits(task)).flatten() else {
            return;
        };
        let in_mode = |mode: usize| {
            let limits = now.map_or(limits, |now| {
                limits.starting_from(now + problem.setup(mode))
            });
            let limits = self.0.skip_full_times(schedule, mode, limits)?;
            (schedule.room()).best(task, mode, limits)
        };
        let slots = problem.modes_of(task).filter_map(in_mode);
        let has_preferences = problem.tasks[task].reward.has_preferences;
        let worth = |slot| has_preferences.then(|| problem.worth(task, slot));
        let best =
            slots.min_by_key(|&slot| (Reverse((worth(slot), slot.run.length())), slot.run.to));
        // A cost is borne only for a successor, and is dropped again if none comes.
        let may_be_needed = || problem.successors(task).iter().any(|it| it.is_required);
        schedule.set(
            task,
            best.filter(|&slot| !problem.is_a_loss(task, slot) || may_be_needed()),
        );
    }
}
