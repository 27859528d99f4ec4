//! Where a task could go: into room that is free, or into the place of others.

use std::cmp::Reverse;

use super::walk::Walk;
use crate::plan::room::{Extent, Room};
use crate::plan::schedule::Schedule;
use crate::plan::slot::{Limits, Slot};
use crate::plan::time::{FOREVER, Span, Ticks};

/// Each search for the nearest room looks this many times as far as the last.
const WIDENING: Ticks = 8;
/// A forced task takes the least crowded of up to this many slots.
const MOST_AIMS: usize = 4;

/// Of the slots in the mode of `wish`, the longest up to its length, and of those the nearest.
/// The mode's windows lie within `all`. Counts its work.
fn nearest(
    room: Room,
    task: usize,
    wish: Slot,
    limits: Limits,
    all: Span,
    work: &mut u64,
) -> Option<Slot> {
    let (all, wanted) = (all.and(limits.starts), wish.run.length());
    let time = wish.run.from.min(all.to).max(all.from);
    let key = |slot: Slot| {
        (
            slot.run.length().min(wanted),
            Reverse((slot.run.from - time).abs()),
        )
    };
    let (mut best, mut radius) = (None::<Slot>, wanted + 1);
    (all.from <= all.to).then_some(())?;
    loop {
        let starts = all.and(Span::new(time - radius, time + radius));
        *work += 1;
        room.openings(
            task,
            wish.mode,
            Limits { starts, ..limits },
            Extent::Whole,
            |opening| {
                let slot = opening.nearest(wanted.clamp(opening.shortest, opening.longest), time);
                if best.is_none_or(|best| key(slot) > key(best)) {
                    best = Some(slot);
                }
                *work += 1;
                slot.run.from < time || slot.run.length() < wanted
            },
        );
        if starts == all || best.is_some_and(|it| it.run.length() >= wanted) {
            return best;
        }
        radius = radius.saturating_mul(WIDENING).min(FOREVER);
    }
}

/// What the hard rules leave an unplaced task and, with a `horizon`, the soft ones. Tasks that it
/// needs may have yet to be placed.
pub(super) fn limits(schedule: &Schedule, task: usize, horizon: Option<Ticks>) -> Option<Limits> {
    match schedule.after_predecessors(task) {
        Some(_) => schedule.narrow(task, Limits::NONE, horizon),
        None => Some(schedule.beside_placed(task)),
    }
}

/// Whether the hard rules allow an unplaced task a slot.
pub(super) fn admits(schedule: &Schedule, task: usize, slot: Slot) -> bool {
    limits(schedule, task, None).is_some_and(|limits| schedule.room().admits(task, slot, limits))
}

/// Whose room is searched.
#[derive(Clone, Copy)]
pub(super) enum Among {
    /// Every placed task is in the way.
    All,
    /// Only those that this move may not eject are.
    Firm,
}

impl Walk<'_> {
    pub(super) fn nearest(
        &mut self,
        among: Among,
        task: usize,
        wish: Slot,
        limits: Limits,
    ) -> Option<Slot> {
        let room = match among {
            Among::All => self.ledger.schedule.room(),
            Among::Firm => self.firm.room(),
        };
        let windows = &self.problem.windows[wish.mode];
        let all = windows.first()?.hull(*windows.last()?);
        nearest(room, task, wish, limits, all, &mut self.ledger.work)
    }

    /// When a task would rather start: where the baseline has it, or else as soon as it may.
    pub(super) fn usual_start(&self, task: usize) -> Ticks {
        let home = self.baseline.slots[task];
        let start = home.map_or_else(|| self.problem.window_hull(task).from, |it| it.run.from);
        start.clamp(0, self.scale.horizon)
    }

    /// The free slot within `limits` that earns most, then keeps the task's option, and then starts
    /// nearest to `time`.
    pub(super) fn best_fit(&mut self, task: usize, time: Ticks, limits: Limits) -> Option<Slot> {
        let (problem, home) = (self.problem, self.baseline.slots[task]);
        let in_mode = |mode: usize| {
            let run = Span::new(time, time + problem.modes[mode].longest);
            self.nearest(Among::All, task, Slot { mode, run }, limits)
        };
        problem
            .modes_of(task)
            .filter_map(in_mode)
            .min_by_key(|&slot| {
                let has_other_mode = home.is_some_and(|home| home.mode != slot.mode);
                let distance = (slot.run.from - time).abs();
                (Reverse(problem.worth(task, slot)), has_other_mode, distance)
            })
    }

    /// The same near its usual start. If `keeps_soft`, it adds to no violation.
    pub(super) fn usual_fit(&mut self, task: usize, keeps_soft: bool) -> Option<Slot> {
        let limits = limits(&self.ledger.schedule, task, keeps_soft.then_some(FOREVER))?;
        self.best_fit(task, self.usual_start(task), limits)
    }

    /// A free slot of any mode, time and length.
    pub(super) fn random_fit(&mut self, task: usize) -> Option<Slot> {
        let (wish, limits) = (self.wish(task)?, limits(&self.ledger.schedule, task, None)?);
        self.nearest(Among::All, task, wish, limits)
    }

    /// A random slot, which need not be possible.
    fn wish(&mut self, task: usize) -> Option<Slot> {
        let (problem, is_usual) = (self.problem, self.rng.chance(self.style.nearness));
        let mode = match self.baseline.slots[task] {
            Some(home) if is_usual && self.rng.chance(0.7) => home.mode,
            _ => self.rng.choose(problem.modes_of(task))?,
        };
        let shape = problem.modes[mode];
        let length = match self.rng.below(4) {
            0 => shape.shortest,
            1 => self.rng.within(Span::new(shape.shortest, shape.longest)),
            _ => shape.longest,
        };
        let length = length - length % problem.step;
        let usual = self.usual_start(task);
        let start = if is_usual {
            usual
        } else {
            let window = *self.rng.pick(&problem.windows[mode])?;
            // In a long window it mostly stays near, but may go anywhere.
            let radius = (self.scale.length as f64 / self.rng.unit().powi(2)) as Ticks;
            let radius = radius.min(self.scale.horizon);
            let middle = usual.clamp(window.from, window.to);
            let starts = Span::new(window.from, window.to - length);
            self.rng
                .within(starts.and(Span::new(middle - length - radius, middle + radius)))
        };
        let run = Span::new(start, start + length);
        Some(Slot { mode, run })
    }

    /// A slot that an unplaced task can have once tasks that are not firm have made way.
    pub(super) fn aim(&mut self, task: usize) -> Option<Slot> {
        let mut best: Option<(usize, Slot)> = None;
        for _ in 0..=self.rng.below(MOST_AIMS) {
            let Some(slot) = self.random_aim(task) else {
                continue;
            };
            let mut rivals = self.ledger.schedule.conflicts(task, Some(slot));
            rivals.sort_unstable();
            rivals.dedup();
            // To move a task that has changed already costs no further change.
            let weight = |&rival: &usize| if self.ledger.is_changed(rival) { 1 } else { 3 };
            let crowding = rivals.iter().map(weight).sum();
            if best.is_none_or(|(least, _)| crowding < least) {
                best = Some((crowding, slot));
            }
        }
        best.map(|it| it.1).or_else(|| self.firm_fit(task))
    }

    fn random_aim(&mut self, task: usize) -> Option<Slot> {
        let (wish, schedule) = (self.wish(task)?, &self.ledger.schedule);
        let mut limits = limits(&self.firm, task, None)?;
        // It keeps to the links with no other tasks, with its predecessors, or with all.
        let linked = match self.rng.below(3) {
            0 => None,
            1 => schedule.after_predecessors(task),
            _ => Some(schedule.beside_placed(task)),
        };
        if let Some(linked) = linked {
            limits = limits.and(linked);
        }
        let is_linked = self.problem.links(task).next().is_some();
        let among = match is_linked && self.rng.chance(0.5) {
            true => Among::All,
            false => Among::Firm,
        };
        self.nearest(among, task, wish, limits)
    }

    /// Any slot that the firm tasks leave, if there is one.
    pub(super) fn firm_fit(&mut self, task: usize) -> Option<Slot> {
        let (problem, time) = (self.problem, self.usual_start(task));
        let limits = limits(&self.firm, task, None)?;
        problem.modes_of(task).find_map(|mode| {
            let run = Span::new(time, time + problem.modes[mode].longest);
            self.nearest(Among::Firm, task, Slot { mode, run }, limits)
        })
    }
}
