//! Makes intended slots valid again, changing as little as it can.
//!
//! Tasks take their turns in the order of their intended starts. Each keeps its mode, never starts
//! earlier than intended, and is shortened only if no room for its whole run is left.

use std::collections::{BTreeMap, BTreeSet};

use super::problem::{Amount, FOREVER, Slot, Span, Ticks};
use super::profile::{Step, Stretch};
use super::schedule::{Limits, Schedule};

/// A task that has been put off this often for the sake of stores is dropped.
const MOST_POSTPONEMENTS: u8 = 8;

/// A task's change to a store: the store, whether it fills, the time and the task.
type Shift = (usize, bool, Ticks, usize);

/// Places tasks at or after their `intended` slots, around what `schedule` has already, with no
/// new setup before `now`. Where nothing movable is to blame for a store's being out of range, the
/// schedule's level is corrected for that stretch, so that the result is always in range.
pub(super) fn repair(schedule: &mut Schedule, intended: &[Option<Slot>], now: Ticks) {
    let problem = schedule.problem;
    let order = problem.order_by(|task| intended[task].map(|slot| slot.run.from));
    let mut repair = Repair {
        schedule,
        intended,
        now,
    };
    for &task in &order {
        let slot = intended[task].and_then(|slot| repair.later(task, slot, Limits::NONE));
        if slot.is_some() {
            repair.schedule.set(task, slot);
        }
    }
    if !repair.schedule.stores_are_in_range() {
        repair.restock(&order);
    }
}

struct Repair<'a, 'p> {
    schedule: &'a mut Schedule<'p>,
    intended: &'a [Option<Slot>],
    now: Ticks,
}

impl Repair<'_, '_> {
    /// The first room for an unplaced task from `slot` on, stores aside.
    fn later(&self, task: usize, slot: Slot, bounds: Limits) -> Option<Slot> {
        let schedule = &*self.schedule;
        let mut limits = schedule.after_predecessors(task)?;
        limits = limits.starting_from(bounds.starts.from.max(slot.run.from).max(self.now));
        limits.ends = bounds.ends;
        if schedule.admits(task, slot, limits) {
            return Some(slot);
        }
        let ready = self.now + schedule.problem.lead(slot.mode);
        let length = slot.run.length();
        let moved = schedule.longest(task, slot.mode, limits.starting_from(ready), length);
        // A setup that is under way is good for the intended start only.
        limits.starts.to = limits.starts.to.min(slot.run.from);
        let cut_short = schedule.longest(task, slot.mode, limits, length);
        (moved.into_iter().chain(cut_short)).max_by_key(|slot| slot.run.length())
    }

    fn shifts(&self, task: usize) -> impl Iterator<Item = Shift> {
        let slot = self.intended[task].and(self.schedule.slots[task]);
        let changes = self.schedule.problem.changes[task].iter();
        changes.flat_map(move |change| {
            (slot.into_iter().flat_map(|slot| change.edges(slot.run)))
                .filter(|&(_, amount)| amount != 0)
                .map(move |(time, amount)| (change.store, amount > 0, time, task))
        })
    }

    /// Mends breaches of stores from the earliest on, each by putting off the last task that
    /// pushed the level that way.
    fn restock(&mut self, order: &[usize]) {
        let mut shifts: BTreeSet<Shift> = order.iter().flat_map(|&t| self.shifts(t)).collect();
        let mut postponements = vec![0; order.len()];
        let mut rank = vec![0; order.len()];
        for (place, &task) in order.iter().enumerate() {
            rank[task] = place;
        }
        while let Some((store, breach)) = self.schedule.first_breach() {
            let fills = breach.value > 0;
            let pushes = (store, fills, 0, 0)..=(store, fills, breach.time.max(0), usize::MAX);
            let last = shifts.range(pushes).next_back();
            let Some(&(_, _, time, culprit)) = last.filter(|shift| shift.2 <= breach.time) else {
                self.forgive(store, breach);
                continue;
            };
            postponements[culprit] += 1;
            let mut queue = BTreeMap::from([(rank[culprit], culprit)]);
            while let Some((_, task)) = queue.pop_first() {
                self.shifts(task).for_each(|s| _ = shifts.remove(&s));
                let Some(old) = self.schedule.set(task, None) else {
                    continue;
                };
                let bounds = match task == culprit {
                    true if postponements[task] > MOST_POSTPONEMENTS => None,
                    true => self.past_breach(task, old, (store, fills, time, task), breach.time),
                    false => Some(Limits::NONE),
                };
                let new = bounds.and_then(|bounds| self.later(task, old, bounds));
                self.schedule.set(task, new);
                shifts.extend(self.shifts(task));
                if new != Some(old) {
                    let after = self.schedule.problem.successors[task].iter();
                    let movable = after.filter(|link| self.intended[link.task].is_some());
                    queue.extend(movable.map(|link| (rank[link.task], link.task)));
                }
            }
        }
    }

    /// Limits that put a lifted task's offending change where the store next has room for it.
    fn past_breach(&self, task: usize, old: Slot, shift: Shift, breach: Ticks) -> Option<Limits> {
        let (index, fills, time, _) = shift;
        let changes = &self.schedule.problem.changes[task];
        let change = changes.iter().find(|change| change.store == index)?;
        let at_start =
            time == old.run.from && change.at_start != 0 && (change.at_start > 0) == fills;
        let amount: Amount = if at_start {
            change.at_start
        } else {
            change.at_end
        };
        let wanted = Stretch {
            begins: Span::new(breach + 1, FOREVER),
            least: 1,
            ample: 1,
        };
        let store = &self.schedule.stores[index];
        let room = store.room(store.accepting(amount), wanted)?;
        let mut limits = Limits::NONE;
        match at_start {
            true => limits.starts.from = room.from,
            false => limits.ends.from = room.from,
        }
        Some(limits)
    }

    /// Brings a level back in range for as long as one step lasts.
    fn forgive(&mut self, store: usize, breach: Step) {
        let store = &mut self.schedule.stores[store];
        let excess = breach.value - breach.value.clamp(0, store.capacity);
        let next = store.steps_from(breach.time).nth(1);
        store.add(breach.time, -excess);
        if let Some(next) = next {
            store.add(next.time, excess);
        }
    }
}
