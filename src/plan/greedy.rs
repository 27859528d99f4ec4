//! The greedy plan, which every version of the library makes alike.
//!
//! Of the tasks whose predecessors have had their turn, mandatory ones go first, then the heavier,
//! then the one whose last window closes earlier, then the first defined. Each gets the longest
//! run that fits, then the earliest end, then the first option.

use std::cmp::Reverse;

use super::problem::{Problem, Slot};
use super::schedule::Schedule;

pub(super) fn order(problem: &Problem) -> Vec<usize> {
    problem.order_by(|index| {
        let task = &problem.tasks[index];
        let closes = problem.reach(index).to;
        (!task.mandatory, Reverse(task.weight), closes)
    })
}

/// Gives each unplaced task its turn.
pub(super) fn fill(schedule: &mut Schedule, order: impl IntoIterator<Item = usize>) {
    for task in order {
        if schedule.slots[task].is_none() {
            let slot = best_slot(schedule, task);
            schedule.set(task, slot);
        }
    }
}

pub(super) fn plan(problem: &Problem) -> Schedule<'_> {
    let mut schedule = Schedule::new(problem);
    fill(&mut schedule, order(problem));
    schedule
}

pub(super) fn best_slot(schedule: &Schedule, task: usize) -> Option<Slot> {
    let (problem, limits) = (schedule.problem, schedule.limits(task)?);
    (problem.modes_of(task))
        .filter_map(|mode| schedule.longest(task, mode, limits, problem.modes[mode].longest))
        .min_by_key(|slot| (Reverse(slot.run.length()), slot.run.to))
}
