//! Ejection chains: a task takes a slot, those in its way are lifted, and each of them in turn goes
//! home, finds free room, ejects others, or is left out. Its *home* is its slot in the baseline.
//!
//! A task that was forced in is *firm* until the move ends, so every chain comes to an end.

use std::cmp::Reverse;

use super::places::{Among, admits, limits};
use super::walk::Walk;
use crate::plan::slot::Slot;

/// In what order lifted tasks get their turns.
#[derive(Clone, Copy)]
pub(super) enum Order {
    Forward,
    Backward,
    Random,
}

/// How one move makes its choices. The numbers are chances.
#[derive(Clone, Copy)]
pub(super) struct Style {
    pub order: Order,
    /// How many more tasks may be forced in.
    pub forces: usize,
    /// That a task with no free room is forced in, though it could be left out.
    pub insistence: f64,
    /// That a task is aimed at its usual start.
    pub nearness: f64,
    /// That a task passes over its best choice.
    pub noise: f64,
    /// Whether forced tasks take their slots from the guide.
    pub is_guided: bool,
}

impl Walk<'_> {
    /// Takes a task out, if it is placed, and gives it a turn to come back.
    pub(super) fn lift(&mut self, task: usize) {
        self.ledger.set(task, None);
        self.enqueue(task);
    }

    pub(super) fn enqueue(&mut self, task: usize) {
        let turn = match self.style.order {
            Order::Random => self.rng.below(1 << 30) as i64,
            // What a pin needs is placed from the pin backward.
            Order::Forward if !self.ledger.is_needed(task) => self.usual_start(task),
            _ => -self.usual_start(task),
        };
        self.queue.push(Reverse((turn, task)));
    }

    /// Gives every lifted task its turn, and then drops those that lack a task that they need.
    pub(super) fn settle_all(&mut self, mark: usize) {
        while let Some(Reverse((_, task))) = self.queue.pop() {
            let is_due = self.slot(task).is_none() && self.given_up[task] != self.chains;
            if is_due && (self.baseline.is_pinned[task] || self.settle(task).is_none()) {
                self.given_up[task] = self.chains;
            }
        }
        self.chains += 1;
        let mut open = Vec::from_iter(self.ledger.touched(mark));
        while let Some(task) = open.pop() {
            let schedule = &self.ledger.schedule;
            if self.slot(task).is_none() {
                open.extend(schedule.conflicts(task, None));
            } else if schedule.after_predecessors(task).is_none() && !self.baseline.is_pinned[task]
            {
                self.ledger.set(task, None);
                open.push(task);
            }
        }
    }

    /// `None` if the task stays out.
    fn settle(&mut self, task: usize) -> Option<()> {
        let (home, is_noisy) = (self.baseline.slots[task], self.rng.chance(self.style.noise));
        let schedule = &self.ledger.schedule;
        if let Some(home) = home.filter(|&it| !is_noisy && admits(schedule, task, it)) {
            return self.place(task, home);
        }
        if self.style.is_guided {
            return self.force_guided(task);
        }
        let matters = self.ledger.is_essential(task) || !schedule.conflicts(task, None).is_empty();
        let fit = match is_noisy {
            true => self.random_fit(task),
            false => self.usual_fit(task, false),
        };
        let wants_more = match fit {
            Some(fit) if self.problem.shortfall(fit) == 0 => is_noisy && self.rng.chance(0.5),
            Some(_) => self.rng.chance(self.style.insistence / 2.0),
            None => matters || self.rng.chance(self.style.insistence),
        };
        if wants_more
            && self.style.forces > 0
            && let Some(aim) = self.aim(task)
        {
            return self.force_near(task, aim);
        }
        self.place(task, fit?)
    }

    /// Gives turns too to the tasks that it needs, and to those that may have been waiting for it.
    pub(super) fn place(&mut self, task: usize, slot: Slot) -> Option<()> {
        let problem = self.problem;
        self.ledger.set(task, Some(slot));
        for needed in problem.needed_predecessors(task) {
            if self.slot(needed).is_none() {
                self.enqueue(needed);
            }
        }
        for next in problem.successors(task).iter().map(|link| link.task) {
            let is_ready = self.ledger.schedule.after_predecessors(next).is_some();
            if is_ready && self.slot(next).is_none() && self.is_missed(next) {
                self.enqueue(next);
            }
        }
        Some(())
    }

    /// Forces an unplaced task into its slot in the guide, or else into free room.
    pub(super) fn force_guided(&mut self, task: usize) -> Option<()> {
        let slot = self.guide.as_ref()?[task];
        match self.usual_fit(task, true) {
            Some(fit) if slot.is_none() || self.rng.chance(self.style.nearness) => {
                self.place(task, fit)
            }
            _ => self.force(task, slot?, false),
        }
    }

    /// Mostly it takes the first room that opens by the aim, which saves ejecting more.
    pub(super) fn force_near(&mut self, task: usize, aim: Slot) -> Option<()> {
        let slides = !self.rng.chance(self.style.noise);
        self.force(task, aim, slides)
    }

    /// Ejects the tasks in the way of an unplaced one, one by one. `None` if that makes no room.
    pub(super) fn force(&mut self, task: usize, aim: Slot, slides: bool) -> Option<()> {
        self.style.forces = self.style.forces.checked_sub(1)?;
        admits(&self.firm, task, aim).then_some(())?;
        let slot = loop {
            let schedule = &self.ledger.schedule;
            if admits(schedule, task, aim) {
                break aim;
            }
            let mut rivals = schedule.conflicts(task, Some(aim));
            rivals.retain(|&rival| self.firm.slot(rival).is_none());
            let draws = [(); 2].map(|()| self.rng.pick(&rivals).copied());
            let rival = draws
                .into_iter()
                .flatten()
                .max_by_key(|&it| self.ledger.is_changed(it))?;
            self.lift(rival);
            if slides
                && let Some(limits) = limits(&self.ledger.schedule, task, None)
                && let Some(near) = self.nearest(Among::All, task, aim, limits.touching(aim.run))
                && near.run.length() >= aim.run.length()
                && admits(&self.firm, task, near)
            {
                break near;
            }
        };
        self.firm.set(task, Some(slot));
        self.forced.push(task);
        self.place(task, slot)
    }

    /// Only the pinned tasks stay firm.
    pub(super) fn release(&mut self) {
        for task in self.forced.drain(..) {
            self.firm.set(task, None);
        }
    }
}
