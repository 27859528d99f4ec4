//! The second half of a move: fill the room that was freed, with the lifted tasks and with others.

use std::ops::Range;

use super::neighbourhood::{Neighbourhood, Turn};
use crate::plan::costs;
use crate::plan::room::{Extent, Opening};
use crate::plan::slot::{Limits, Slot};
use crate::plan::time::{FOREVER, Span};

/// A task weighs no more openings than this in each mode.
const MOST_OPENINGS: usize = 12;
/// No more unplaced tasks than this are tried in one move.
const MOST_NEWCOMERS: usize = 48;
/// What a typical length of unused room counts against an opening, as a share of the task's price.
const TIGHTNESS: f64 = 0.03;
/// The noise on that room, in typical lengths.
const FIT_NOISE: f64 = 0.3;
/// The chance that a cost is borne that nothing calls for yet, and is saved though something does.
const HOPEFUL: f64 = 0.2;
/// The share of a task's placements that are at its best, if it has preferences.
const PREFERRED: f64 = 0.7;

impl Neighbourhood<'_> {
    /// `None` as soon as the move cannot gain `least`.
    pub(super) fn recreate(&mut self, least: f64) -> Option<()> {
        // What was forced in since it got its turn has little more to add.
        for turn in &mut self.turns {
            turn.potential = self.candidate.potential(turn.task);
        }
        self.enqueue_nearby();
        let mut potential: f64 = self.turns.iter().map(|turn| turn.potential).sum();
        self.turns.sort_unstable_by_key(|turn| turn.rank);
        // Tasks that waited for a predecessor or a store get a second turn.
        for is_last_pass in [false, true] {
            let mut place = 0;
            while let Some(&turn) = self.turns.get(place) {
                (self.candidate.gain + potential >= least).then_some(())?;
                if self.take_turn(turn) || is_last_pass || !self.may_wait(turn.task) {
                    potential -= self.turns.remove(place).potential;
                } else {
                    place += 1;
                }
            }
        }
        if !self.exact {
            self.regrow();
        }
        Some(())
    }

    fn may_wait(&self, task: usize) -> bool {
        self.problem.uses_stores(task) || self.problem.needed_predecessors(task).next().is_some()
    }

    /// Gives a turn to each unplaced task that fits in the freed room, and notes who could grow.
    fn enqueue_nearby(&mut self) {
        let (claims, mut tries) = (self.claims, MOST_NEWCOMERS);
        while let Some((resource, freed)) = self.freed.pop() {
            let around = Span::new(freed.from - 1, freed.to + 1);
            for claim in claims.on(resource, around) {
                let (task, mode) = (claim.task, claim.mode);
                let shape = &self.problem.modes[mode];
                if let Some(slot) = self.slot(task) {
                    let short = slot.mode == mode && slot.run.length() < shape.longest;
                    if short && claim.hold(slot.run).overlaps(around) {
                        self.enqueue(task, None);
                    }
                } else if tries > 0 && self.last_turn[task] != self.count {
                    let near = Span::new(freed.from - claim.teardown, freed.to + claim.setup);
                    let schedule = &self.candidate.schedule;
                    let Some(limits) = schedule.after_predecessors(task) else {
                        continue;
                    };
                    (tries, self.work) = (tries - 1, self.work + 1);
                    if (schedule
                        .room()
                        .first_opening(task, mode, limits.touching(near)))
                    .is_some()
                    {
                        self.enqueue(task, Some((mode, near)));
                    }
                }
            }
        }
    }

    /// Whether the task is placed now.
    fn take_turn(&mut self, Turn { task, scope, .. }: Turn) -> bool {
        if self.slot(task).is_some() {
            self.growers.push(task);
            return true;
        }
        let Some(limits) = self.limits(task) else {
            return false;
        };
        let slot = match scope {
            Some((mode, near)) => self.best_fit(task, mode..mode + 1, limits.touching(near)),
            None => self.best_fit(task, self.problem.modes_of(task), limits),
        };
        let Some(slot) = slot else { return false };
        if self.problem.is_a_loss(task, slot) && !self.may_pay_for_itself(task) {
            return false;
        }
        self.candidate.set(task, Some(slot));
        self.growers.push(task);
        true
    }

    /// Whether to place a task that costs something, in the hope that a store or a successor needs it.
    fn may_pay_for_itself(&mut self, task: usize) -> bool {
        let is_wanted = self.problem.uses_stores(task) && !self.candidate.schedule.is_feasible();
        let may_help = self.problem.uses_stores(task) || !self.problem.successors(task).is_empty();
        self.rng.chance(if is_wanted {
            1.0 - HOPEFUL
        } else {
            HOPEFUL * f64::from(may_help)
        })
    }

    fn limits(&self, task: usize) -> Option<Limits> {
        (self.candidate.schedule).narrow(task, Limits::NONE, self.lookahead)
    }

    /// With some noise, the slot that earns most and leaves least of its opening unused.
    pub(super) fn best_fit(
        &mut self,
        task: usize,
        modes: Range<usize>,
        limits: Limits,
    ) -> Option<Slot> {
        let (candidate, rng) = (&self.candidate, &mut self.rng);
        let mut best: Option<(f64, Opening)> = None;
        let typical = self.typical_length as f64;
        let rate = TIGHTNESS * candidate.full_price(task).abs() / typical;
        let (problem, has_preferences) = (
            self.problem,
            self.problem.tasks[task].reward.has_preferences,
        );
        for mode in modes {
            let mut left = MOST_OPENINGS;
            self.work += self.problem.windows[mode].len().min(MOST_OPENINGS) as u64;
            candidate.schedule.room().openings(
                task,
                mode,
                limits,
                Extent::Whole,
                #[inline(always)]
                |opening| {
                    let unused = ((opening.span.length() - opening.longest) as f64).min(typical);
                    let slot = if has_preferences {
                        opening.best(problem, task)
                    } else {
                        opening.earliest(opening.longest)
                    };
                    let price = candidate.price(task, Some(slot));
                    let merit = price - rate * (unused + FIT_NOISE * typical * rng.unit());
                    if best.is_none_or(|(most, _)| merit > most) {
                        best = Some((merit, opening));
                    }
                    left -= 1;
                    left > 0
                },
            );
        }
        let (_, opening) = best?;
        if has_preferences && self.rng.chance(PREFERRED) {
            return Some(opening.best(problem, task));
        }
        let length = match self.begins_short {
            true => opening.shortest,
            false => opening.longest,
        };
        let late = opening.latest(length);
        let useful = late.run.to <= self.candidate.prices.due && late.run.from <= self.horizon;
        Some(match useful && self.rng.chance(0.5) {
            true => late,
            false => opening.earliest(length),
        })
    }

    /// Has an elastic task that is a cost run for just as long as its stores need.
    #[cold]
    fn fit_to_need(&mut self, task: usize, old: Slot) {
        let schedule = &mut self.candidate.schedule;
        let mut slot = old;
        if !schedule.is_feasible() {
            schedule.set(task, None);
            let limits = schedule.beside_placed(task).touching(old.run);
            slot = schedule
                .room()
                .longest(task, old.mode, limits, FOREVER)
                .unwrap_or(old);
            schedule.set(task, Some(slot));
        }
        let (is_enough, excursion) = (schedule.is_feasible(), schedule.excursion());
        schedule.set(task, None);
        let new = if is_enough {
            costs::trimmed(schedule, task, slot, excursion)
        } else {
            old
        };
        schedule.set(task, Some(old));
        self.candidate.set(task, Some(new));
        self.work += 2 + u64::from(is_enough) * 2 * u64::from(slot.run.length().max(1).ilog2());
    }

    /// Lets elastic tasks take the room beside them.
    fn regrow(&mut self) {
        while let Some(task) = self.growers.pop() {
            let Some(slot) = self.slot(task) else {
                continue;
            };
            if costs::costs_by_the_tick(&self.candidate.schedule, task, slot) {
                self.fit_to_need(task, slot);
                continue;
            }
            if slot.run.length() == self.problem.modes[slot.mode].longest {
                continue;
            }
            self.candidate.set(task, None);
            let schedule = &self.candidate.schedule;
            let limits = self.limits(task).map(|limits| limits.touching(slot.run));
            let longer =
                limits.and_then(|limits| schedule.room().longest(task, slot.mode, limits, FOREVER));
            let price = |slot| self.candidate.price(task, Some(slot));
            let longer = longer.filter(|&longer| price(longer) > price(slot));
            self.candidate.set(task, longer.or(Some(slot)));
            self.work += 2;
        }
    }
}
