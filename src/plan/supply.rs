//! Tasks that are placed for a store's sake and not for their own: brings in those that a store that
//! flows needs.

use std::collections::BTreeSet;

use super::objective::Excursion;
use super::room::Extent;
use super::schedule::Schedule;
use super::slot::{Limits, Slot};
use super::time::{DAWN, FOREVER, Span, Stray, Ticks};

/// For each breach so many suppliers are compared, of the so many whose windows opened last.
const COMPARED: usize = 4;
const TRIED: usize = 24;
/// No more are brought in for the sake of one task.
const MOST_FOR_A_TASK: usize = 8;

/// By store, and by whether they fill it: tasks that were unplaced, by when their windows open.
pub(super) struct Suppliers(Vec<[BTreeSet<(Ticks, usize)>; 2]>);

impl Suppliers {
    pub fn of(schedule: &Schedule) -> Self {
        let problem = schedule.problem();
        let mut all = vec![[BTreeSet::new(), BTreeSet::new()]; problem.initial.flow.levels.len()];
        for task in (0..problem.tasks.len())
            .filter(|&it| problem.has_flows(it) && schedule.slot(it).is_none())
        {
            for &(store, effect) in problem.flow_effects(task) {
                for fills in [false, true].into_iter().filter(|&it| effect.moves(it)) {
                    all[store][usize::from(fills)].insert((problem.window_hull(task).from, task));
                }
            }
        }
        Self(all)
    }

    /// The first that could lessen a stray, of those whose windows open after it has begun.
    fn coming(&self, store: usize, stray: Stray) -> Option<(Ticks, usize)> {
        let later = self.0[store][usize::from(!stray.overflows)].range((stray.span.from + 1, 0)..);
        later.copied().next().filter(|it| it.0 <= stray.span.to)
    }

    /// Places the supplier that does most against a stray for what it costs, if any helps.
    fn lessen(&mut self, schedule: &mut Schedule, store: usize, stray: Stray) -> Option<usize> {
        let coming = self.coming(store, stray);
        let suppliers = &mut self.0[store][usize::from(!stray.overflows)];
        let (mut offers, mut placed) = (Vec::new(), Vec::new());
        for &entry in suppliers
            .range(..(stray.span.from + 1, 0))
            .rev()
            .take(TRIED)
            .chain(&coming)
        {
            if schedule.slot(entry.1).is_some() {
                placed.push(entry);
            } else if offers.len() < COMPARED {
                offers.extend(offer(schedule, store, entry.1, stray).map(|it| (it, entry.1)));
            }
        }
        placed.iter().for_each(|it| _ = suppliers.remove(it));
        // Of equals, the latest.
        let Some(((_, slot), task)) = offers.into_iter().min_by(|a, b| b.0.0.total_cmp(&a.0.0))
        else {
            return (!placed.is_empty()).then(|| self.lessen(schedule, store, stray))?;
        };
        schedule.set(task, Some(slot));
        Some(task)
    }

    /// Places a task that only stores keep out of a slot, if some suppliers can make up for it.
    pub fn place_with(&mut self, schedule: &mut Schedule, task: usize, slot: Slot) {
        let (problem, excursion) = (schedule.problem(), schedule.excursion());
        let (effects, mut brought) = (problem.constraints.flow.effects(slot.mode), vec![task]);
        schedule.set(task, Some(slot));
        while !schedule.is_within(excursion) && brought.len() <= MOST_FOR_A_TASK {
            let levels = &schedule.states().flow.levels;
            let stray = effects
                .iter()
                .find_map(|it| Some((it.0, levels[it.0].first_stray(slot.run.from)?)));
            match stray.and_then(|(store, stray)| self.lessen(schedule, store, stray)) {
                Some(supplier) => brought.push(supplier),
                None => break,
            }
        }
        let worth = |&it: &usize| schedule.slot(it).map_or(0, |slot| problem.worth(it, slot));
        let pays =
            problem.tasks[task].reward.mandatory || brought.iter().map(worth).sum::<i128>() >= 0;
        if !(pays && schedule.is_within(excursion)) {
            brought
                .into_iter()
                .for_each(|it| _ = schedule.set(it, None));
        }
    }
}

/// Goes through each driven store's strays in the order of time, and lessens each until nothing helps.
pub(super) fn keep_in_range(schedule: &mut Schedule) {
    if schedule.excursion() == Excursion::NONE {
        return;
    }
    let mut suppliers = Suppliers::of(schedule);
    for store in schedule.problem().constraints.flow.driven() {
        let mut time = DAWN;
        while let Some(stray) = schedule.states().flow.levels[store].first_stray(time) {
            time = match (
                suppliers.lessen(schedule, store, stray),
                suppliers.coming(store, stray),
            ) {
                (Some(_), _) => time.max(stray.span.from),
                (None, Some((opens, _))) => opens.max(time + 1),
                (None, None) if stray.span.to == FOREVER => break,
                (None, None) => stray.span.to + 1,
            };
        }
    }
}

/// The best slot in which an unplaced task would lessen a stray, and the good that it does for its cost.
fn offer(schedule: &mut Schedule, store: usize, task: usize, stray: Stray) -> Option<(f64, Slot)> {
    let (problem, limits) = (schedule.problem(), schedule.limits(task)?);
    let until = stray
        .worst_time
        .max(stray.span.from + problem.typical_length());
    // A supplier counts for the time that it buys, and else for how much less the level is out of range.
    let state = |schedule: &Schedule| {
        let level = &schedule.states().flow.levels[store];
        let next = level
            .first_stray(stray.span.from)
            .map_or(FOREVER, |it| it.span.from);
        (level.area(|| until), next.min(until))
    };
    let (before, _) = state(schedule);
    let offers = problem.modes_of(task).filter_map(|mode| {
        let slot = in_time(schedule, task, mode, limits, stray.span.from)?;
        schedule.set(task, Some(slot));
        let (after, holds_until) = state(schedule);
        schedule.set(task, None);
        let good = (holds_until - stray.span.from).max(0) as f64 + 1.0 - after / before;
        let cost = (-problem.worth(task, slot)).max(0) as f64;
        (Excursion::new(after) < Excursion::new(before)).then_some((good / (cost + 0.5), slot))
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
