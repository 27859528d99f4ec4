//! Tasks that are placed for a store's sake and not for their own: brings in those that a driven store
//! needs, and drops those that cost something and that nothing needs.

use std::collections::BTreeSet;

use super::objective::Excursion;
use super::room::Extent;
use super::schedule::Schedule;
use super::slot::{Limits, Slot};
use super::time::{DAWN, FOREVER, Span, Stray, Ticks};

/// For each breach so many suppliers are compared, of the so many whose windows opened last.
const COMPARED: usize = 6;
const TRIED: usize = 40;

/// Goes through each driven store's breaches in the order of time. For each it places the supplier that
/// does most good for what it costs, as late as is in time, until none helps.
pub(super) fn keep_in_range(schedule: &mut Schedule) {
    let problem = schedule.problem();
    let flow = &problem.constraints.flow;
    if schedule.excursion() == Excursion::NONE {
        return;
    }
    // By store, and by whether they fill it: the unplaced tasks, by when their windows open.
    let mut suppliers = vec![[BTreeSet::new(), BTreeSet::new()]; problem.initial.flow.levels.len()];
    for task in (0..problem.tasks.len()).filter(|&it| schedule.slot(it).is_none()) {
        for &(store, effect) in problem.flow_effects(task) {
            for fills in [false, true].into_iter().filter(|&it| effect.moves(it)) {
                suppliers[store][usize::from(fills)].insert((problem.window_hull(task).from, task));
            }
        }
    }
    for store in flow.driven() {
        let mut time = DAWN;
        while let Some(stray) = schedule.states().flow.levels[store].first_stray(time) {
            let (suppliers, begins) = (
                &mut suppliers[store][usize::from(!stray.overflows)],
                stray.span.from,
            );
            let open = suppliers
                .range(..(begins + 1, 0))
                .rev()
                .take(TRIED)
                .copied();
            let coming = suppliers
                .range((begins + 1, 0)..)
                .next()
                .copied()
                .filter(|it| it.0 <= stray.span.to);
            let mut choices = Vec::new();
            for entry in open.chain(coming) {
                if choices.len() < COMPARED {
                    choices.extend(offer(schedule, store, entry.1, stray).map(|it| (it, entry)));
                }
            }
            match choices.into_iter().max_by(|a, b| a.0.0.total_cmp(&b.0.0)) {
                Some(((_, slot), entry)) => {
                    schedule.set(entry.1, Some(slot));
                    suppliers.remove(&entry);
                    time = time.max(begins);
                }
                None if coming.is_none() && stray.span.to == FOREVER => break,
                None => time = coming.map_or(stray.span.to + 1, |it| it.0.max(time + 1)),
            }
        }
    }
}

/// The best slot in which a task would lessen a stray, and the good that it does for its cost.
fn offer(schedule: &mut Schedule, store: usize, task: usize, stray: Stray) -> Option<(f64, Slot)> {
    let problem = schedule.problem();
    let limits = schedule
        .slot(task)
        .map_or_else(|| schedule.limits(task), |_| None)?;
    let until = stray.span.from + problem.typical_length();
    // A supplier counts for the time that it buys, or else for how much it lessens the excursion.
    let state = |schedule: &Schedule| {
        let next = schedule.states().flow.levels[store].first_stray(stray.span.from);
        (
            schedule.excursion(),
            next.map_or(FOREVER, |it| it.span.from)
                .min(until.max(stray.worst_time)),
        )
    };
    let (before, _) = state(schedule);
    let offers = problem.modes_of(task).filter_map(|mode| {
        let slot = in_time(schedule, task, mode, limits, stray.span.from)?;
        schedule.set(task, Some(slot));
        let (after, holds_until) = state(schedule);
        schedule.set(task, None);
        let good =
            (holds_until - stray.span.from).max(0) as f64 + 1.0 - after.area() / before.area();
        let cost = (-problem.worth(task, slot)).max(0) as f64;
        (after < before).then_some((good / (cost + 1e-3), slot))
    });
    offers.max_by(|a, b| a.0.total_cmp(&b.0))
}

/// The latest run that is done by `time`, or else that has begun by then, or else the first.
fn in_time(
    schedule: &Schedule,
    task: usize,
    mode: usize,
    limits: Limits,
    time: Ticks,
) -> Option<Slot> {
    let (room, length) = (schedule.room(), schedule.problem().modes[mode].longest);
    let latest = |limits: Limits| {
        let mut last = None;
        room.openings(task, mode, limits, Extent::Whole, |opening| {
            last = Some(opening.latest(opening.longest));
            true
        });
        last
    };
    let has_late_effect = schedule
        .problem()
        .constraints
        .flow
        .effects(mode)
        .iter()
        .any(|it| it.1.at_end != 0);
    let begun = Limits {
        starts: limits.starts.and(Span::new(0, time)),
        ..limits
    };
    let limits_in_time = if has_late_effect {
        limits.ending_by(time)
    } else {
        begun
    };
    let near = limits_in_time.starting_from(time - length.saturating_mul(8).min(time.max(0)));
    (latest(near).or_else(|| latest(limits_in_time)))
        .or_else(|| room.longest(task, mode, limits, length))
}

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
