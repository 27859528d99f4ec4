//! The second half of a move: fill the room that was freed, with the lifted tasks and with others.

use std::ops::Range;

use super::mover::{Mover, Turn};
use crate::plan::problem::{FOREVER, Slot, Span};
use crate::plan::schedule::{Extent, Limits, Opening};

/// A task weighs no more openings than this in each mode.
const MOST_OPENINGS: usize = 12;
/// No more unplaced tasks than this are tried in one move.
const MOST_NEWCOMERS: usize = 48;
/// What a typical length of unused room counts against an opening, as a share of the task's price.
const TIGHTNESS: f64 = 0.03;
/// The noise on that room, in typical lengths.
const FIT_NOISE: f64 = 0.3;

impl Mover<'_> {
    /// `None` as soon as the move cannot gain `least`.
    pub(super) fn recreate(&mut self, least: f64) -> Option<()> {
        // What was forced in since it got its turn has little more to add.
        for turn in &mut self.turns {
            turn.hope = self.draft.hope(turn.task);
        }
        self.invite();
        let mut hope: f64 = self.turns.iter().map(|turn| turn.hope).sum();
        self.turns.sort_unstable_by_key(|turn| turn.rank);
        // Tasks that waited for a predecessor or a store get a second turn.
        for last_call in [false, true] {
            let mut place = 0;
            while let Some(&turn) = self.turns.get(place) {
                (self.draft.gain + hope >= least).then_some(())?;
                if self.take_turn(turn) || last_call || !self.may_wait(turn.task) {
                    hope -= self.turns.remove(place).hope;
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
        !self.problem.changes[task].is_empty() || !self.problem.predecessors[task].is_empty()
    }

    /// Gives a turn to each unplaced task that fits in the freed room, and notes who could grow.
    fn invite(&mut self) {
        let (claims, mut tries) = (self.claims, MOST_NEWCOMERS);
        while let Some((resource, freed)) = self.freed.pop() {
            let around = Span::new(freed.from - 1, freed.to + 1);
            for claim in claims.on(resource, around) {
                let (task, mode) = (claim.task, claim.mode);
                let shape = &self.problem.modes[mode];
                if let Some(slot) = self.slot(task) {
                    let short = slot.mode == mode && slot.run.length() < shape.longest;
                    if short && claim.hold(slot.run).overlaps(around) {
                        self.enlist(task, None);
                    }
                } else if tries > 0 && self.enlisted[task] != self.moves {
                    let near = Span::new(freed.from - claim.teardown, freed.to + claim.setup);
                    let schedule = &self.draft.schedule;
                    let Some(limits) = schedule.after_predecessors(task) else {
                        continue;
                    };
                    (tries, self.work) = (tries - 1, self.work + 1);
                    if (schedule.first_opening(task, mode, limits.touching(near))).is_some() {
                        self.enlist(task, Some((mode, near)));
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
        self.draft.set(task, Some(slot));
        self.growers.push(task);
        true
    }

    fn limits(&self, task: usize) -> Option<Limits> {
        let schedule = &self.draft.schedule;
        let limits = schedule.between_neighbours(task)?;
        match self.foresight {
            Some(horizon) => schedule.within_stores(task, limits, horizon),
            None => Some(limits),
        }
    }

    /// With some noise, the slot that earns most and leaves least of its opening unused.
    pub(super) fn best_fit(
        &mut self,
        task: usize,
        modes: Range<usize>,
        limits: Limits,
    ) -> Option<Slot> {
        let (draft, dice) = (&self.draft, &mut self.dice);
        let mut best: Option<(f64, Opening)> = None;
        let typical = self.typical_length as f64;
        let rate = TIGHTNESS * draft.full_price(task) / typical;
        for mode in modes {
            let mut left = MOST_OPENINGS;
            self.work += self.problem.windows[mode].len().min(MOST_OPENINGS) as u64;
            (draft.schedule).openings(task, mode, limits, Extent::Whole, |opening| {
                let unused = ((opening.span.length() - opening.longest) as f64).min(typical);
                let price = draft.price(task, Some(opening.earliest(opening.longest)));
                let merit = price - rate * (unused + FIT_NOISE * typical * dice.unit());
                if best.is_none_or(|(most, _)| merit > most) {
                    best = Some((merit, opening));
                }
                left -= 1;
                left > 0
            });
        }
        let (_, opening) = best?;
        let length = match self.sparing {
            true => opening.shortest,
            false => opening.longest,
        };
        let late = opening.latest(length);
        let useful = late.run.to <= self.draft.prices.due && late.run.from <= self.horizon;
        Some(match useful && self.dice.chance(0.5) {
            true => late,
            false => opening.earliest(length),
        })
    }

    /// Lets elastic tasks take the room beside them.
    fn regrow(&mut self) {
        while let Some(task) = self.growers.pop() {
            let Some(slot) = self.slot(task) else {
                continue;
            };
            if slot.run.length() == self.problem.modes[slot.mode].longest {
                continue;
            }
            self.draft.set(task, None);
            let schedule = &self.draft.schedule;
            let limits = self.limits(task).map(|limits| limits.touching(slot.run));
            let longer =
                limits.and_then(|limits| schedule.longest(task, slot.mode, limits, FOREVER));
            let price = |slot| self.draft.price(task, Some(slot));
            let longer = longer.filter(|&longer| price(longer) > price(slot));
            self.draft.set(task, longer.or(Some(slot)));
            self.work += 2;
        }
    }
}
