//! Keeps costs down: drops the tasks that only cost, and runs those that are needed as briefly and as
//! cheaply as they can be.

use smallvec::SmallVec;

use super::objective::Excursion;
use super::room::Extent;
use super::schedule::Schedule;
use super::slot::Slot;
use super::time::{Span, first_true};

/// So many openings of each mode are tried for a cheaper slot.
const MOST_OPENINGS: usize = 8;

/// Takes out each task that is worth less than nothing, unless another task or a store needs it.
pub(super) fn drop_losses(schedule: &mut Schedule) {
    let problem = schedule.problem();
    let is_a_loss = |schedule: &Schedule, task| {
        schedule
            .slot(task)
            .is_some_and(|it| problem.is_a_loss(task, it))
    };
    if !problem.has_preferences() || !(0..problem.tasks.len()).any(|it| is_a_loss(schedule, it)) {
        return;
    }
    for task in problem.order().into_iter().rev() {
        let mut successors = problem.successors(task).iter();
        if is_a_loss(schedule, task)
            && !successors.any(|it| it.is_required && schedule.slot(it.task).is_some())
        {
            schedule.set_if_harmless(task, None);
        }
    }
}

/// Then gives each task that has preferences, in turn, the best slot that does no harm.
pub(super) fn economise(schedule: &mut Schedule) {
    let problem = schedule.problem();
    drop_losses(schedule);
    for task in (0..problem.tasks.len()).filter(|&it| problem.tasks[it].reward.has_preferences) {
        let Some(mut best) = schedule
            .slot(task)
            .filter(|&it| problem.loss(task, it) > 0.0)
        else {
            continue;
        };
        let (old, excursion) = (best, schedule.excursion());
        schedule.set(task, None);
        for slot in alternatives(schedule, task, old) {
            let may_gain = costs_by_the_tick(schedule, task, slot)
                || problem.worth(task, slot) > problem.worth(task, best);
            if may_gain && is_harmless(schedule, task, slot, excursion) {
                let slot = trimmed(schedule, task, slot, excursion);
                if problem.worth(task, slot) > problem.worth(task, best) {
                    best = slot;
                }
            }
        }
        schedule.set(task, Some(best));
    }
}

/// Its old slot, and in each opening: the best, the first, the last, and those nearest to its old start and
/// its old end.
fn alternatives(schedule: &Schedule, task: usize, old: Slot) -> Vec<Slot> {
    let (problem, limits, mut slots) =
        (schedule.problem(), schedule.beside_placed(task), vec![old]);
    for mode in problem.modes_of(task) {
        let (preference, shape, mut left) = (
            problem.preferences[mode],
            problem.modes[mode],
            MOST_OPENINGS,
        );
        let most =
            [0, shape.longest - shape.shortest].map(|it| preference.worth(it, preference.due));
        if most[0].max(most[1]) <= problem.worth(task, old) {
            continue;
        }
        schedule
            .room()
            .openings(task, mode, limits, Extent::Whole, |opening| {
                let mut own = SmallVec::<[Slot; 9]>::from_iter([opening.best(problem, task)]);
                for length in [
                    opening.longest,
                    old.run.length().clamp(opening.shortest, opening.longest),
                ] {
                    own.extend([opening.earliest(length), opening.latest(length)]);
                    own.extend(
                        [old.run.from, old.run.to - length].map(|it| opening.nearest(length, it)),
                    );
                }
                own.sort_unstable_by_key(|it| it.run);
                own.dedup();
                slots.extend(own);
                left -= 1;
                left > 0
            });
    }
    slots
}

/// Whether a task is elastic, and the worse for every tick that it runs.
pub(super) fn costs_by_the_tick(schedule: &Schedule, task: usize, slot: Slot) -> bool {
    let problem = schedule.problem();
    problem.tasks[task].reward.has_preferences && problem.preferences[slot.mode].rate < 0
}

/// Whether an unplaced task may have a slot, and the schedule is then feasible with no more of an excursion.
fn is_harmless(schedule: &mut Schedule, task: usize, slot: Slot, excursion: Excursion) -> bool {
    if !schedule
        .room()
        .admits(task, slot, schedule.beside_placed(task))
    {
        return false;
    }
    schedule.set(task, Some(slot));
    let is_within = schedule.is_within(excursion);
    schedule.set(task, None);
    is_within
}

/// The best part of a harmless slot of an unplaced task that is harmless too. It keeps the slot's start or
/// its end, and its length is found by bisection.
pub(super) fn trimmed(
    schedule: &mut Schedule,
    task: usize,
    slot: Slot,
    excursion: Excursion,
) -> Slot {
    let (problem, Span { from, to }) = (schedule.problem(), slot.run);
    if !costs_by_the_tick(schedule, task, slot) {
        return slot;
    }
    let steps = Span::new(
        problem.modes[slot.mode].shortest / problem.step,
        (to - from) / problem.step,
    );
    let parts = [true, false].map(|keeps_start| {
        let part = |steps| {
            let length = steps * problem.step;
            let run = if keeps_start {
                Span::new(from, from + length)
            } else {
                Span::new(to - length, to)
            };
            Slot { run, ..slot }
        };
        part(first_true(steps, |it| {
            is_harmless(schedule, task, part(it), excursion)
        }))
    });
    parts.into_iter().fold(slot, |best, it| {
        if problem.worth(task, it) > problem.worth(task, best) {
            it
        } else {
            best
        }
    })
}
