//! Mends the soft rules: each names the tasks that could lessen a violation, and the change of one
//! of those that does most good is made.

use super::ledger::Merit;
use super::places::{admits, limits};
use super::walk::Walk;
use crate::plan::constraint::Penalty;
use crate::plan::objective::Excursion;
use crate::plan::slot::{Limits, Slot};
use crate::plan::time::{FOREVER, Span, Ticks};

/// Listing the violations among this many tasks is as much work as one change.
const TASKS_PER_WORK: u64 = 16;

impl Walk<'_> {
    /// Makes up to so many changes, for the earliest violations first.
    pub(super) fn relieve(&mut self, mut turns: usize) {
        let constraints = &self.problem.constraints;
        while turns > 0 && !self.ledger.schedule.is_within(Excursion::NONE) {
            let (schedule, mut violations) = (&self.ledger.schedule, Vec::new());
            let mut list = |violation, time| violations.push((violation, time));
            constraints.violations(schedule.states(), schedule.slots(), &mut list);
            if violations.is_empty() {
                return;
            }
            self.ledger.work += self.problem.tasks.len() as u64 / TASKS_PER_WORK;
            violations.sort_by_key(|it| it.1);
            if self.rng.chance(self.style.noise) {
                violations.drain(..self.rng.below(violations.len()));
            }
            let turns_before = turns;
            for (violation, time) in violations {
                let (schedule, mut culprits) = (&self.ledger.schedule, Vec::new());
                let (states, slots) = (schedule.states(), schedule.slots());
                constraints.culprits(states, &self.weights, slots, violation, &mut culprits);
                culprits.retain(|&it| !self.baseline.is_pinned[it] && self.firm.slot(it).is_none());
                if turns > 0 && !culprits.is_empty() {
                    turns -= 1;
                    self.change_one_of(&culprits, time);
                }
            }
            if turns == turns_before {
                return;
            }
        }
    }

    /// `time` is when the violation begins.
    fn change_one_of(&mut self, culprits: &[usize], time: Ticks) {
        let mark = self.ledger.mark();
        if self.rng.chance(self.style.noise) || self.style.is_guided {
            let task = culprits[self.rng.below(culprits.len())];
            self.ledger.set(task, None);
            match self.style.is_guided {
                true => self.force_guided(task),
                false => self.aim(task).and_then(|aim| self.force_near(task, aim)),
            };
            return self.settle_all(mark);
        }
        // A trial ejects nothing, so that the ledger alone can take it back.
        let forces = std::mem::take(&mut self.style.forces);
        let mut best: Option<(Merit, Vec<_>)> = None;
        for &task in culprits {
            if self.rng.chance(self.style.noise) {
                continue;
            }
            let old = self.ledger.set(task, None);
            let alternatives = self.alternatives(task, time);
            for slot in alternatives.into_iter().filter(|&slot| slot != old) {
                self.ledger.set(task, None);
                slot.and_then(|slot| self.place(task, slot));
                self.settle_all(mark);
                let merit = self.ledger.merit();
                if best.as_ref().is_none_or(|(most, _)| merit > *most) {
                    let changes = self.ledger.touched(mark).map(|it| (it, self.slot(it)));
                    best = Some((merit, changes.collect()));
                }
                self.ledger.undo(mark);
            }
            self.ledger.undo(mark);
        }
        self.style.forces = forces;
        for (task, slot) in best.into_iter().flat_map(|it| it.1) {
            self.ledger.set(task, slot);
        }
    }

    /// Free slots for an unplaced task: at home, where it adds to no violation, on either side of
    /// `time`, and anywhere. The first is none.
    fn alternatives(&mut self, task: usize, time: Ticks) -> Vec<Option<Slot>> {
        let (schedule, usual) = (&self.ledger.schedule, self.usual_start(task));
        let home = self.baseline.slots[task].filter(|&home| admits(schedule, task, home));
        let sides = limits(schedule, task, None)
            .into_iter()
            .flat_map(|it: Limits| {
                let starts = it.starts.and(Span::new(0, time));
                let ends = it.ends.and(Span::new(time + 1, FOREVER));
                [
                    it.ending_by(time),
                    Limits { starts, ..it },
                    Limits { ends, ..it },
                    it.starting_from(time + 1),
                ]
            });
        let mut slots = vec![home, self.usual_fit(task, true), self.random_fit(task)];
        slots.extend(sides.map(|limits| self.best_fit(task, usual, limits)));
        let mut distinct = vec![None];
        for slot in slots {
            if !distinct.contains(&slot) {
                distinct.push(slot);
            }
        }
        distinct
    }
}
