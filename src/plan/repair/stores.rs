//! Brings the stores that only jump back into range, once the hard rules are kept.

use std::collections::BTreeSet;

use foldhash::HashMap;

use super::right_shift::Repair;
use crate::plan::constraint::{Breach, Shift};
use crate::plan::schedule::Schedule;
use crate::plan::slot::{Limits, Slot};
use crate::plan::time::{Amount, FOREVER, Span, Stretch, Ticks};

/// A task that has been put off this often for the sake of soft rules is dropped.
const MOST_POSTPONEMENTS: u8 = 8;

/// How often each task has been put off.
#[derive(Default)]
pub(super) struct Postponements(HashMap<usize, u8>);

impl Postponements {
    pub fn would_allow(&self, task: usize) -> bool {
        self.0
            .get(&task)
            .is_none_or(|&count| count < MOST_POSTPONEMENTS)
    }

    /// Counts one more, if a task may have it.
    pub fn allow(&mut self, task: usize) -> bool {
        let is_allowed = self.would_allow(task);
        *self.0.entry(task).or_default() += u8::from(is_allowed);
        is_allowed
    }
}

/// What was added to a level to hide a breach for which nothing movable is to blame.
#[derive(Debug)]
pub(in crate::plan) struct Correction {
    store: usize,
    span: Span,
    amount: Amount,
}

impl Correction {
    /// Brings a level back in range for as long as one step lasts.
    fn make(schedule: &mut Schedule, breach: Breach) -> Self {
        let level = &schedule.states().reservoir.levels[breach.store];
        let next = level.steps_from(breach.time).nth(1);
        let correction = Self {
            store: breach.store,
            span: Span::new(breach.time, next.map_or(FOREVER, |step| step.time)),
            amount: breach.level.clamp(0, level.capacity) - breach.level,
        };
        schedule.offset_level(correction.store, correction.span, correction.amount);
        correction
    }

    pub fn undo(self, schedule: &mut Schedule) {
        schedule.offset_level(self.store, self.span, -self.amount);
    }
}

/// Mends breaches from the earliest on, each by putting off the last task that pushed the level
/// that way, to at least `step` after it. With the corrections, every level is then in range from
/// just before the present on.
pub(super) fn restock(repair: &mut Repair, step: Ticks) -> Vec<Correction> {
    let (mut postponements, mut corrections) = (Postponements::default(), Vec::new());
    while let Some(breach) = (repair.schedule.states().reservoir).first_breach(repair.now - 1) {
        let shifts = repair.schedule.states().reservoir.shifts_toward(breach);
        let culprit = (shifts.take_while(|shift| shift.time >= repair.now))
            .find(|shift| repair.intended[shift.task].is_some());
        let Some(culprit) = culprit else {
            corrections.push(Correction::make(repair.schedule, breach));
            continue;
        };
        let may_stay = postponements.allow(culprit.task);
        displace(repair, culprit.task, |repair, old| {
            let bounds = room_for(repair.schedule, culprit, old, breach.time + step);
            repair.later(culprit.task, old, bounds.filter(|_| may_stay)?)
        });
    }
    corrections
}

/// Lifts a task, and gives it what `choose` makes of its old slot. Successors follow.
pub(super) fn displace(
    repair: &mut Repair,
    first: usize,
    choose: impl Fn(&Repair, Slot) -> Option<Slot>,
) {
    let (mut queue, mut choose) = (BTreeSet::from_iter(repair.turns.of(first)), Some(choose));
    while let Some(task) = queue.pop_first().map(|turn| turn.task) {
        let Some(old) = repair.schedule.set(task, None) else {
            continue;
        };
        let new = match choose.take() {
            Some(choose) => choose(repair, old),
            None => repair.later(task, old, Limits::NONE),
        };
        repair.schedule.set(task, new);
        if new != Some(old) {
            repair.visited.push(task);
            repair.mend_links(task);
            let successors = repair.schedule.problem().successors(task).iter();
            queue.extend(successors.filter_map(|link| repair.turns.of(link.task)));
        }
    }
}

/// Limits that put the shift of a lifted task where its store next has room for it.
fn room_for(schedule: &Schedule, shift: Shift, old: Slot, earliest: Ticks) -> Option<Limits> {
    let mut changes = schedule.problem().changes(shift.task).iter();
    let change = changes.find(|change| change.store == shift.store)?;
    let at_start =
        shift.time == old.run.from && change.at_start != 0 && (change.at_start > 0) == shift.fills;
    let mut limits = Limits::NONE;
    let (amount, edge) = match at_start {
        true => (change.at_start, &mut limits.starts),
        false => (change.at_end, &mut limits.ends),
    };
    let wanted = Stretch {
        begins: Span::new(earliest, FOREVER),
        least: 1,
        ample: 1,
    };
    let level = &schedule.states().reservoir.levels[shift.store];
    edge.from = level.room(level.accepting(amount), wanted)?.from;
    Some(limits)
}
