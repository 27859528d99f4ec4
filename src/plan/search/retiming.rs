//! Moves placed tasks, one at a time, to where a driven store is less out of range.

use crate::plan::objective::Excursion;
use crate::plan::room::Extent;
use crate::plan::schedule::Schedule;
use crate::plan::slot::Slot;
use crate::plan::time::Stray;

/// One move may open the way for another.
const MOST_PASSES: usize = 3;
/// So many slots are compared for a task.
const MOST_SLOTS: usize = 12;

/// The schedule is feasible, and stays so.
pub(super) fn lessen_excursion(schedule: &mut Schedule) {
    for _ in 0..MOST_PASSES {
        let before = schedule.excursion();
        if before == Excursion::NONE {
            return;
        }
        for task in 0..schedule.slots().len() {
            if let Some(old) = schedule.slot(task)
                && let Some(stray) = stray_within_reach(schedule, task, old)
            {
                retime(schedule, task, old, stray);
            }
        }
        if schedule.excursion() == before {
            return;
        }
    }
}

/// Where a store that a task changes is out of range during its windows.
fn stray_within_reach(schedule: &Schedule, task: usize, slot: Slot) -> Option<Stray> {
    let (problem, levels) = (schedule.problem(), &schedule.states().flow.levels);
    problem
        .constraints
        .flow
        .effects(slot.mode)
        .iter()
        .find_map(|&(store, _)| {
            let reach = problem.window_hull(task);
            levels[store]
                .first_stray(reach.from)
                .filter(|it| it.span.from <= reach.to)
        })
}

/// Tries the runs that start or end as the stray begins, and those at either end of their openings.
fn retime(schedule: &mut Schedule, task: usize, old: Slot, stray: Stray) {
    let (mut best, mut slots) = ((schedule.excursion(), old), Vec::new());
    schedule.set(task, None);
    let limits = schedule.beside_placed(task);
    (schedule.room()).openings(task, old.mode, limits, Extent::Whole, |opening| {
        let length = old.run.length().clamp(opening.shortest, opening.longest);
        let near = [0, length].map(|lead| opening.nearest(length, stray.span.from - lead));
        slots.extend(
            [opening.earliest(length), opening.latest(length)]
                .into_iter()
                .chain(near),
        );
        slots.len() < MOST_SLOTS
    });
    for slot in slots {
        schedule.set(task, Some(slot));
        let excursion = schedule.excursion();
        if excursion < best.0 && schedule.is_feasible() {
            best = (excursion, slot);
        }
    }
    schedule.set(task, Some(best.1));
}
