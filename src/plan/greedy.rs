//! The greedy plan, which every version of the library makes alike.
//!
//! Of the tasks whose predecessors have had their turn, mandatory ones go first, then the heavier,
//! then the one whose last window closes earlier, then the first defined. Each gets the longest
//! run that fits, then the earliest end, then the first option.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::problem::{FOREVER, Need, Problem, Span, Ticks};
use super::profile::Stretch;
use super::schedule::{Limits, Schedule};

/// With so few tasks, or a window of so few runs, looking again is quicker than remembering.
const FEW_TASKS: usize = 500;
const FEW_RUNS: Ticks = 100;

pub(super) fn order(problem: &Problem) -> Vec<usize> {
    problem.order_by(|index| {
        let task = &problem.tasks[index];
        let closes = problem.reach(index).to;
        (!task.mandatory, Reverse(task.weight), closes)
    })
}

pub(super) fn plan(problem: &Problem) -> Schedule<'_> {
    let (mut schedule, mut filler) = (Schedule::new(problem), Filler::default());
    for task in order(problem) {
        filler.place(&mut schedule, task);
    }
    schedule
}

/// Places tasks in a schedule from which none is taken.
///
/// Room then only shrinks, so a search need not look again where an earlier one found none. Without
/// that, many tasks with no deadline would take quadratic time.
#[derive(Default)]
pub(super) struct Filler<'p> {
    /// By a mode's needs, then by length: before when no such run can start. Longer means later.
    frontiers: BTreeMap<&'p [Need], BTreeMap<Ticks, Ticks>>,
}

impl<'p> Filler<'p> {
    /// Gives a task its turn, unless it is placed.
    pub fn place(&mut self, schedule: &mut Schedule<'p>, task: usize) {
        let problem = schedule.problem;
        let unplaced = schedule.slots[task].is_none();
        let Some(limits) = unplaced.then(|| schedule.limits(task)).flatten() else {
            return;
        };
        let in_mode = |mode: usize| {
            let limits = self.past_frontier(schedule, task, mode, limits)?;
            schedule.longest(task, mode, limits, problem.modes[mode].longest)
        };
        let slots = problem.modes_of(task).filter_map(in_mode);
        let best = slots.min_by_key(|slot| (Reverse(slot.run.length()), slot.run.to));
        schedule.set(task, best);
    }

    /// `None` if the mode's resources have no room for it at any time.
    fn past_frontier(
        &mut self,
        schedule: &Schedule<'p>,
        task: usize,
        mode: usize,
        limits: Limits,
    ) -> Option<Limits> {
        let problem = schedule.problem;
        let (window, least) = (problem.windows[mode].first()?, problem.modes[mode].shortest);
        if problem.tasks.len() <= FEW_TASKS || window.length() / FEW_RUNS <= least {
            return Some(limits);
        }
        let frontier = self.frontiers.entry(&problem.needs[mode]).or_default();
        let mut time = frontier.range(..=least).next_back().map_or(0, |(_, &t)| t);
        // Only a search that would begin at the frontier anyway moves it on.
        if time < FOREVER && limits.starts.from.max(window.from) <= time {
            let wanted = Stretch {
                begins: Span::new(time, FOREVER),
                least,
                ample: least,
            };
            time = (schedule.room(task, mode, wanted, false)).map_or(FOREVER, |room| room.from);
            while let Some((&longer, _)) = (frontier.range(least..).next()).filter(|e| *e.1 <= time)
            {
                frontier.remove(&longer);
            }
            frontier.insert(least, time);
        }
        (time < FOREVER).then(|| limits.starting_from(time))
    }
}
