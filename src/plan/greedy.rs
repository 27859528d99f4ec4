//! The greedy plan, which every version of the library makes alike: serial schedule generation
//! under a priority rule.
//!
//! Of the tasks whose predecessors have had their turn, pinned ones go first, then mandatory ones,
//! then the heavier,
//! then the one whose last window closes earlier, then the first defined. Each gets the longest
//! run that fits, then the earliest end, then the first option.

use std::cmp::Reverse;

use super::nogoods::Nogoods;
use super::objective::Worth;
use super::problem::Problem;
use super::schedule::Schedule;
use super::time::Ticks;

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
    for task in order(problem, 0) {
        filler.place(&mut schedule, task, None);
    }
    schedule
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
            (schedule.room()).longest(task, mode, limits, problem.modes[mode].longest)
        };
        let slots = problem.modes_of(task).filter_map(in_mode);
        let best = slots.min_by_key(|slot| (Reverse(slot.run.length()), slot.run.to));
        schedule.set(task, best);
    }
}
