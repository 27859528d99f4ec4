//! Completes a plan: places whatever still fits as it stands, until nothing does.

use std::collections::VecDeque;

use super::insertion::best_slot;
use super::retiming;
use super::workers::Workers;
use crate::plan::bound::Bounds;
use crate::plan::constraint::Constraint;
use crate::plan::costs;
use crate::plan::greedy;
use crate::plan::nogoods::Nogoods;
use crate::plan::problem::Problem;
use crate::plan::schedule::Schedule;
use crate::plan::supply;
use crate::plan::time::FOREVER;

/// After a task has changed a store, those that wait for that are tried until so many have failed.
const MOST_REFUSALS: usize = 4;

pub(super) struct Completion {
    /// The tasks that can fit at all, in the greedy order.
    order: Vec<usize>,
    has_elastic: bool,
}

impl Completion {
    pub fn new(problem: &Problem, bounds: &Bounds) -> Self {
        let mut order = greedy::order(problem, 0);
        order.retain(|&task| bounds.prospects[task].is_ok());
        let has_elastic = problem.modes.iter().any(|it| it.shortest < it.longest);
        Self { order, has_elastic }
    }

    /// `None` if time ran out.
    pub fn complete(&self, schedule: &mut Schedule, workers: &Workers) -> Option<()> {
        let problem = schedule.problem();
        supply::keep_in_range(schedule);
        retiming::lessen_excursion(schedule);
        costs::drop_losses(schedule);
        // Placed tasks grow first: the search left that room for them, and not for newcomers.
        if self.has_elastic {
            self.order.iter().for_each(|&task| grow(schedule, task));
        }
        let mut left = Vec::from_iter(
            self.order
                .iter()
                .copied()
                .filter(|&it| schedule.slot(it).is_none()),
        );
        let mut nogoods = Nogoods::default();
        let mut place = |schedule: &mut Schedule, task: usize| {
            let limits = schedule
                .limits(task)
                .filter(|_| schedule.slot(task).is_none())?;
            let slot = best_slot(schedule, &mut nogoods, task, problem.modes_of(task), limits)?;
            (!problem.is_a_loss(task, slot)).then_some(())?;
            schedule.set(task, Some(slot));
            Some(task)
        };
        // Only a soft rule can come to allow what it refused.
        loop {
            // By store, the refused tasks that drain it and those that fill it. Taking turns between
            // them saves a pass for each pair.
            let mut waiting = vec![[VecDeque::new(), VecDeque::new()]; problem.stores().len()];
            let sides = |task| {
                problem
                    .changes(task)
                    .iter()
                    .map(|it| (it.store, usize::from(it.at_start + it.at_end > 0)))
            };
            for (turn, &task) in left.iter().enumerate() {
                if turn.is_multiple_of(256) {
                    workers.in_time()?;
                }
                let mut placed = Vec::from_iter(place(schedule, task));
                if placed.is_empty() {
                    sides(task).for_each(|(store, side)| waiting[store][side].push_back(task));
                }
                while let Some(task) = placed.pop() {
                    for (store, side) in sides(task) {
                        let queue: &mut VecDeque<usize> = &mut waiting[store][1 - side];
                        let mut refusals = MOST_REFUSALS.min(queue.len());
                        while let Some(next) = queue.pop_front() {
                            if place(schedule, next).is_some() {
                                placed.push(next);
                            } else {
                                queue.push_back(next);
                                refusals -= 1;
                                if refusals == 0 {
                                    break;
                                }
                            }
                        }
                    }
                }
            }
            let before = left.len();
            left.retain(|&task| schedule.slot(task).is_none());
            if left.len() == before || !problem.constraints.may_be_violated() {
                return Some(());
            }
        }
    }
}

/// Lets an elastic task take the room beside it.
fn grow(schedule: &mut Schedule, task: usize) {
    let problem = schedule.problem();
    let Some(old) = schedule
        .slot(task)
        .filter(|&slot| problem.shortfall(slot) > 0)
    else {
        return;
    };
    schedule.set(task, None);
    let mut limits = schedule.beside_placed(task).touching(old.run);
    if problem.has_flows(task) {
        limits = schedule
            .narrow(task, limits, Some(FOREVER))
            .unwrap_or(limits);
    }
    let longer = schedule.room().best(task, old.mode, limits);
    let longer = longer.filter(|&it| problem.worth(task, it) > problem.worth(task, old));
    schedule.move_if_harmless(task, old, longer.unwrap_or(old));
}
