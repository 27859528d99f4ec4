//! Sheds tasks for the sake of stores that flow: each is put off, else cut, else dropped, and the least
//! valuable goes first.
//!
//! A store that only tasks change is brought into range whatever that costs. For a driven store, a
//! task is shed only if that lessens the excursion, so each is tried, and taken back if it does not.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use foldhash::HashSet;

use super::right_shift::Repair;
use super::stores::{Postponements, displace};
use super::{Precision, enforce};
use crate::plan::constraint::is_below;
use crate::plan::lists::distinct;
use crate::plan::objective::Worth;
use crate::plan::schedule::Schedule;
use crate::plan::slot::{Limits, Slot, SoftRules};
use crate::plan::time::{DAWN, Effect, FOREVER, FlowLevel, Span, Stray, Ticks, Volume};
use crate::scenario::Clamp;

/// For a measured level, a task is put off or cut by at least its length divided by this. A host that
/// is always a little worse than the plan then needs a repair only now and then.
const LEAST_SHARE: Ticks = 32;

/// An instant, and whether its changes have been made.
type Moment = (Ticks, bool);

/// What shedding a task costs. Losses compare field by field.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Loss {
    mandatory: usize,
    /// Whether another driven store is then further out of range.
    starves_another: bool,
    worth: Worth,
}

impl Loss {
    /// Of a placed task alone.
    fn of(schedule: &Schedule, task: usize, slot: Slot) -> Self {
        Self {
            mandatory: schedule.problem().tasks[task].reward.mandatory.into(),
            starves_another: false,
            worth: schedule.problem().worth(task, slot),
        }
    }
}

/// What is wrong with a schedule.
struct Harm {
    /// Each store that flows; whether it is driven; and the integral of its distance from its range, as a
    /// share of its capacity.
    areas: Vec<(usize, bool, f64)>,
    /// Of sequences, and of the other stores.
    faults: usize,
}

impl Harm {
    fn excursion(&self) -> f64 {
        self.areas.iter().filter(|it| it.1).map(|it| it.2).sum()
    }

    /// The stores that are further out of range than they were, each with whether it is driven.
    fn worsened(&self, old: &Self) -> impl Iterator<Item = (usize, bool)> {
        let pairs = self.areas.iter().zip(&old.areas);
        pairs
            .filter(|(new, old)| is_below(old.2, new.2))
            .map(|(it, _)| (it.0, it.1))
    }

    fn is_within(&self, old: &Self) -> bool {
        self.faults <= old.faults
            && self.worsened(old).all(|(_, is_driven)| is_driven)
            && !is_below(old.excursion(), self.excursion())
    }
}

fn level<'a>(schedule: &'a Schedule, store: usize) -> &'a FlowLevel {
    &schedule.states().flow.levels[store]
}

/// Whether any store that flows is out of range from the present on.
pub(super) fn has_strays(repair: &Repair, precision: Precision) -> bool {
    let mut stores = repair.schedule.problem().constraints.flow.stores().iter();
    stores.any(|&it| {
        precision
            .strays(level(repair.schedule, it), it, repair.now)
            .next()
            .is_some()
    })
}

/// The last moment up to `time` at which a level is at its clamp. Nothing earlier bears on what follows.
fn last_clamped(level: &FlowLevel, now: Ticks, time: Ticks) -> Moment {
    let Some(limit) = level
        .clamp()
        .map(|it| level.limits()[usize::from(it == Clamp::Top)])
    else {
        return (DAWN, false);
    };
    let corners = level.corners(now).take_while(|it| it.time <= time);
    let moments =
        corners.flat_map(|it| [((it.time, false), it.before), ((it.time, true), it.after)]);
    let past = moments.take_while(|it| it.0 <= (time, false));
    past.filter(|it| it.1 == limit)
        .last()
        .map_or((DAWN, false), |it| it.0)
}

/// What a run adds to a level from one moment to another.
fn added(effect: Effect, run: Span, from: Moment, to: Moment) -> Volume {
    let [at_start, flowed, at_end] = effect.parts(run.and(Span::new(from.0, to.0)).length().max(0));
    let counts = |time| Volume::from(from <= (time, false) && (time, true) <= to);
    at_start * counts(run.from) + flowed + at_end * counts(run.to)
}

/// The tasks that may move, and that push a level toward a stray after `from` and up to `until`.
fn pushers(
    repair: &Repair,
    store: usize,
    stray: Stray,
    from: Moment,
    until: Ticks,
) -> Vec<(usize, Slot)> {
    let shifts = repair.schedule.states().flow.shifts();
    let shifts =
        (shifts.up_to(store, stray.overflows, until)).take_while(|it| it.time >= repair.now);
    let tasks = distinct(shifts.map(|it| it.task)).into_iter();
    let movable = tasks.filter(|&it| repair.intended[it].is_some());
    let slots = movable.filter_map(|task| Some((task, repair.schedule.slot(task)?)));
    slots.filter(|it| (it.1.run.to, true) > from).collect()
}

/// Sheds one task for the first stray of a store that is not driven, if any is to blame for one.
pub(super) fn shed_for_strict(
    repair: &mut Repair,
    precision: Precision,
    counts: &mut Postponements,
) -> bool {
    let (problem, schedule) = (repair.schedule.problem(), &*repair.schedule);
    let flow = &problem.constraints.flow;
    let culprit = |store: usize, stray: Stray| {
        let level = level(schedule, store);
        let from = last_clamped(level, repair.now, stray.worst_time);
        let to = (
            stray.worst_time,
            level.level_before(stray.worst_time) != stray.worst,
        );
        let mut tasks = pushers(repair, store, stray, from, stray.worst_time);
        tasks.retain(|(_, slot)| {
            let effects = flow.effects(slot.mode).iter().filter(|it| it.0 == store);
            let sum: Volume = effects.map(|it| added(it.1, slot.run, from, to)).sum();
            sum != 0 && (sum > 0) == stray.overflows
        });
        let rank = |&(task, slot): &(usize, Slot)| {
            let mut successors = problem.successors(task).iter();
            let is_needed = successors.any(|it| it.is_required && schedule.slot(it.task).is_some());
            let loss = Loss::of(schedule, task, slot);
            (
                loss.mandatory,
                is_needed,
                loss.worth,
                Reverse(slot.run.from),
            )
        };
        Some((stray.span.from, tasks.into_iter().min_by_key(rank)?.0))
    };
    let strict = flow.stores().iter().filter(|&&it| !flow.is_driven(it));
    let culprits = strict.filter_map(|&store| {
        (level(schedule, store).strays(repair.now)).find_map(|stray| culprit(store, stray))
    });
    let Some((_, task)) = culprits.min() else {
        return false;
    };
    let may_stay = counts.allow(task);
    displace(repair, task, |repair, old| {
        may_stay.then(|| refit(repair, task, old, precision.step, 0))?
    });
    true
}

/// The first room from `old` on in which a lifted task takes no store further out of range. If it can,
/// it moves or shortens by at least `least`, and to a multiple of `step`.
fn refit(repair: &Repair, task: usize, old: Slot, step: Ticks, least: Ticks) -> Option<Slot> {
    let (problem, kept) = (
        repair.schedule.problem(),
        Limits {
            soft: SoftRules::Kept,
            ..Limits::NONE
        },
    );
    let step = step.max(problem.step);
    let nearest = repair.later(task, old, kept)?;
    let rounded = |least: Ticks| {
        let start = match nearest.run.from > old.run.from {
            true => {
                Span::new(nearest.run.from.max(old.run.from + least), FOREVER)
                    .on_step(step)
                    .from
            }
            false => old.run.from,
        };
        let length = match nearest.run.length() < old.run.length() {
            true => {
                Span::new(0, nearest.run.length().min(old.run.length() - least))
                    .on_step(step)
                    .to
            }
            false => old.run.length(),
        };
        let length = length.max(problem.modes[old.mode].shortest);
        let slot = Slot {
            run: Span::new(start, start + length),
            ..old
        };
        (repair.later(task, slot, kept) == Some(slot)).then_some(slot)
    };
    Some(rounded(least).or_else(|| rounded(0)).unwrap_or(nearest))
}

/// Sheds tasks for driven stores, and then gives back all that turns out to have been needless.
pub(super) struct Relief<'r, 'a, 'p> {
    repair: &'r mut Repair<'a, 'p>,
    precision: Precision<'r>,
    /// The slots before any task was shed.
    first: Vec<Option<Slot>>,
    /// The slots before the trial that is under way.
    kept: Vec<Option<Slot>>,
    /// Areas are counted up to this, whatever becomes of the plan's last task.
    until: Ticks,
    counts: Postponements,
    /// Tasks whose shedding has been found to do no good, each with the store.
    futile: HashSet<(usize, usize)>,
}

impl<'r, 'a, 'p> Relief<'r, 'a, 'p> {
    /// Every rule but the ranges of driven stores is kept already.
    pub fn run(
        repair: &'r mut Repair<'a, 'p>,
        precision: Precision<'r>,
        first: Option<Vec<Option<Slot>>>,
    ) {
        let (schedule, problem) = (&*repair.schedule, repair.schedule.problem());
        let flow = &problem.constraints.flow;
        let mut relief = Self {
            first: first.unwrap_or_else(|| schedule.slots().to_vec()),
            kept: schedule.slots().to_vec(),
            until: flow.judged_until(schedule.finish()) + problem.typical_length(),
            counts: Postponements::default(),
            futile: HashSet::default(),
            repair,
            precision,
        };
        while flow.driven().filter(|&store| relief.relieve(store)).count() > 0 {
            relief.futile.clear();
        }
        relief.give_back();
    }

    fn harm(&self) -> Harm {
        let schedule = &*self.repair.schedule;
        let (flow, states) = (&schedule.problem().constraints.flow, schedule.states());
        let area = |&store: &usize| {
            let level = level(schedule, store);
            let area = level.area(|| self.until) / level.limits()[1].max(1) as f64;
            (store, flow.is_driven(store), area)
        };
        Harm {
            areas: flow.stores().iter().map(area).collect(),
            faults: states.sequence.broken().count()
                + usize::from(states.reservoir.first_breach(self.repair.now - 1).is_some()),
        }
    }

    /// Lessens each of a store's strays in turn, as far as it can. Gives whether it shed any task.
    fn relieve(&mut self, store: usize) -> bool {
        let (mut from, mut has_shed) = (self.repair.now, false);
        while from <= FOREVER {
            let level = level(self.repair.schedule, store);
            let Some(stray) = self.precision.strays(level, store, from).next() else {
                break;
            };
            match self.lessen(store, stray) {
                true => has_shed = true,
                false => from = stray.span.to + 1,
            }
        }
        has_shed
    }

    /// Sheds the task that costs least, of those whose shedding lessens the excursion. What else is lost
    /// with a task is known only once it has been tried.
    fn lessen(&mut self, store: usize, stray: Stray) -> bool {
        let schedule = &*self.repair.schedule;
        let from = last_clamped(level(schedule, store), self.repair.now, stray.span.from);
        let tasks = pushers(self.repair, store, stray, from, stray.span.to - 1).into_iter();
        let entry = |(task, slot)| (Reverse(Loss::of(schedule, task, slot)), slot.run.from, task);
        let mut queue: BinaryHeap<_> = (tasks.filter(|it| !self.futile.contains(&(it.0, store))))
            .map(entry)
            .collect();
        let harm = self.harm();
        while let Some((_, start, task)) = queue.pop() {
            let mark = self.repair.visited.len();
            match self.try_shedding(task, store, &harm) {
                Some(loss) if queue.peek().is_none_or(|next| loss <= next.0.0) => {
                    self.counts.allow(task);
                    self.keep(mark);
                    return true;
                }
                Some(loss) => queue.push((Reverse(loss), start, task)),
                None => _ = self.futile.insert((task, store)),
            }
            self.take_back(mark);
        }
        false
    }

    /// Sheds a task, and mends what that breaks. `None` unless the excursion is then less, and
    /// nothing else is worse than `before`.
    fn try_shedding(&mut self, task: usize, store: usize, before: &Harm) -> Option<Loss> {
        let (old, problem) = (self.repair.schedule.tally(), self.repair.schedule.problem());
        let (precision, may_stay) = (self.precision, self.counts.would_allow(task));
        displace(self.repair, task, |repair, old| {
            let least = match old.run.length() {
                _ if !precision.is_measured(store) => 0,
                0 => problem.typical_length() / LEAST_SHARE,
                length => length / LEAST_SHARE,
            };
            may_stay.then(|| refit(repair, task, old, precision.step, least))?
        });
        for correction in enforce(self.repair, precision) {
            correction.undo(self.repair.schedule);
        }
        let (new, harm) = (self.repair.schedule.tally(), self.harm());
        (harm.is_within(before) && is_below(harm.excursion(), before.excursion())).then(|| Loss {
            mandatory: old.mandatory - new.mandatory,
            starves_another: harm.worsened(before).any(|it| it.0 != store),
            worth: old.worth - new.worth,
        })
    }

    fn keep(&mut self, mark: usize) {
        for &task in &self.repair.visited[mark..] {
            self.kept[task] = self.repair.schedule.slot(task);
        }
    }

    /// Undoes all that has been done since `visited` had so many tasks.
    fn take_back(&mut self, mark: usize) {
        for task in self.repair.visited.split_off(mark) {
            self.repair.schedule.set(task, self.kept[task]);
        }
    }

    /// A task that was shed first may fit again, now that a larger one has had to go too. The most
    /// valuable is the first to have another try.
    fn give_back(&mut self) {
        let (problem, first) = (
            self.repair.schedule.problem(),
            std::mem::take(&mut self.first),
        );
        let visited = distinct(self.repair.visited.clone()).into_iter();
        let shed =
            Vec::from_iter(visited.filter(|&it| first[it].is_some() && first[it] != self.kept[it]));
        if shed.len() < 2 {
            return;
        }
        let place = |task| shed.binary_search(&task).ok();
        let rank =
            |task: usize| Reverse(first[task].map(|it| Loss::of(self.repair.schedule, task, it)));
        for task in problem.order_among(shed.clone(), place, rank) {
            let (wish, before) = (first[task].expect("it had a slot"), self.harm());
            let old = self.repair.schedule.set(task, None);
            let merit = |it: Option<Slot>| it.map(|it| (it.run.length(), Reverse(it.run.from)));
            let fits = |slot: &Slot| {
                let limits = self.repair.schedule.limits(task);
                limits.is_some_and(|it| self.repair.schedule.room().admits(task, *slot, it))
            };
            // One that has only been cut or put off keeps what it has to spare.
            let new = match old {
                Some(_) => self
                    .repair
                    .later(task, wish, Limits::NONE)
                    .filter(|&it| it == wish),
                None => refit(self.repair, task, wish, self.precision.step, 0),
            };
            let new = new.filter(fits).filter(|&it| merit(Some(it)) > merit(old));
            self.repair.schedule.set(task, new.or(old));
            if new.is_some() && !self.harm().is_within(&before) {
                self.repair.schedule.set(task, old);
            }
        }
    }
}
