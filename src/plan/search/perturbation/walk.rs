//! The local search: its first plan, its moves, and the tasks that they are aimed at.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::chain::{Order, Style};
use super::ledger::{Ledger, Merit};
use super::places::admits;
use super::{Baseline, Purpose};
use crate::plan::constraint::{Constraint, Penalty, Scale, Weights};
use crate::plan::objective::{Excursion, Worth};
use crate::plan::problem::Problem;
use crate::plan::repair;
use crate::plan::schedule::Schedule;
use crate::plan::search::min_conflicts::scale_of;
use crate::plan::search::rng::Rng;
use crate::plan::slot::Slot;

/// A round's work: so much, and so much more for each target up to so many.
const WORK_PER_ROUND: u64 = 6000;
const WORK_PER_TARGET: u64 = 1000;
const MOST_TARGETS: usize = 400;
/// The chance that a move disturbs one more task, and that this is any task and no target.
const ONE_MORE: f64 = 0.35;
const BYSTANDER: f64 = 0.15;
/// So many targets near its own try the room that a move has freed.
const NEIGHBOURS: usize = 4;
/// A move forces in at most so many tasks, and as few are far likelier. It makes at most so many
/// changes for the soft rules.
const MOST_FORCES: f64 = 400.0;
const MOST_RELIEFS: usize = 6;
/// The first plan forces in so many for each wanted task, and makes at most so many such changes.
const FIRST_FORCES: usize = 8;
const MOST_FIRST_RELIEFS: usize = 1000;
/// The share of moves that follow the guide, if there is one.
const GUIDED_MOVES: f64 = 0.15;
/// Elastic tasks could go on gaining by turns for long.
const MOST_TIDYINGS: usize = 20;

pub(super) struct Walk<'p> {
    pub problem: &'p Problem,
    pub baseline: &'p Baseline,
    pub ledger: Ledger<'p>,
    /// The pinned tasks, and those that this move has `forced` in.
    pub firm: Schedule<'p>,
    pub forced: Vec<usize>,
    /// Another plan, which has the pinned tasks where they are.
    pub guide: Option<Vec<Option<Slot>>>,
    pub rng: Rng,
    pub style: Style,
    pub scale: Scale,
    pub weights: Weights,
    /// The lifted tasks, each with its turn.
    pub queue: BinaryHeap<Reverse<(i64, usize)>>,
    /// A count of ejection chains and, by task, the last in which it found no place.
    pub chains: u64,
    pub given_up: Vec<u64>,
    /// The tasks that could do better, by their usual starts.
    targets: Vec<usize>,
    /// By task, whether the pins leave it any room, once that has been asked.
    has_room: Vec<Option<bool>>,
}

impl<'p> Walk<'p> {
    pub fn new(problem: &'p Problem, baseline: &'p Baseline, rng: Rng) -> Self {
        let (ledger, count) = (Ledger::new(problem, baseline), problem.tasks.len());
        let firm = Schedule::with(problem, ledger.schedule.slots());
        let possible = |task: usize| baseline.slots[task].filter(|&it| admits(&firm, task, it));
        let ends = (0..count).filter_map(possible).map(|slot| slot.run.to);
        let scale = scale_of(problem, ends.fold(firm.finish(), i64::max));
        let windows = Vec::from_iter((0..count).map(|task| problem.window_hull(task)));
        let mut walk = Self {
            problem,
            baseline,
            ledger,
            firm,
            forced: Vec::new(),
            guide: None,
            rng,
            style: Style {
                order: Order::Forward,
                forces: 2 * count,
                insistence: 0.0,
                nearness: 1.0,
                noise: 0.0,
                is_guided: false,
            },
            scale,
            weights: (problem.constraints).weights(&problem.initial, &windows, scale),
            queue: BinaryHeap::new(),
            chains: 1,
            given_up: vec![0; count],
            targets: Vec::new(),
            has_room: vec![None; count],
        };
        walk.begin();
        walk
    }

    /// Keeps all of the baseline that can stay, and settles the rest.
    fn begin(&mut self) {
        let (problem, baseline) = (self.problem, self.baseline);
        let mut tasks =
            Vec::from_iter((0..problem.tasks.len()).filter(|&it| !baseline.is_pinned[it]));
        tasks.sort_by_cached_key(|&it| (!self.ledger.is_essential(it), self.usual_start(it)));
        for &task in &tasks {
            match baseline.slots[task] {
                Some(home) if admits(&self.ledger.schedule, task, home) => {
                    self.ledger.set(task, Some(home));
                }
                None if !self.ledger.is_needed(task) => {}
                _ => self.enqueue(task),
            }
        }
        self.settle_all(0);
        self.release();
        self.relieve(tasks.len().clamp(MOST_RELIEFS, MOST_FIRST_RELIEFS));
        self.ledger.keep();
        if !self.ledger.is_valid() {
            self.fall_back();
        }
        if !matches!(baseline.purpose, Purpose::Improvement) {
            tasks.retain(|&task| baseline.is_wanted[task]);
            tasks.into_iter().for_each(|task| self.bring_in(task));
        }
        self.list_targets();
    }

    /// Gives an unplaced task a turn, and keeps the result unless it loses merit.
    fn bring_in(&mut self, task: usize) {
        if self.slot(task).is_none() {
            let before = self.ledger.merit();
            self.style.forces = FIRST_FORCES;
            self.enqueue(task);
            self.settle_all(0);
            self.relieve(MOST_RELIEFS);
            self.release();
            self.keep_unless_below(before);
        }
    }

    fn keep_unless_below(&mut self, merit: Merit) {
        if self.ledger.merit() < merit {
            self.ledger.undo(0);
        }
        self.ledger.keep();
    }

    /// Two plans that may be valid when this one is not: its right-shift repair, which always is if
    /// no pin moves, and the pins with no more than what they need.
    fn fall_back(&mut self) {
        let (baseline, slots) = (self.baseline, self.ledger.schedule.slots());
        let repaired = repair::repaired(self.problem, slots);
        let needed = |task: usize| slots[task].filter(|_| self.ledger.is_needed(task));
        let bare = Vec::from_iter((0..slots.len()).map(needed));
        let plans = [
            baseline.is_kept_by(&repaired).then_some(&repaired),
            Some(&bare),
        ];
        for plan in plans.into_iter().flatten() {
            self.ledger.consider(plan);
            if !self.ledger.is_valid() {
                self.ledger.undo(0);
            }
            self.ledger.keep();
        }
    }

    pub fn slot(&self, task: usize) -> Option<Slot> {
        self.ledger.schedule.slot(task)
    }

    /// What a task could add to what it earns.
    fn potential(&self, task: usize) -> Worth {
        let earned = self.slot(task).map_or(0, |it| self.problem.worth(task, it));
        self.problem.tasks[task].reward.weight.max(0) - earned
    }

    /// Whether a task is unplaced or short, and it may be worth changing that.
    pub fn is_missed(&self, task: usize) -> bool {
        let is_out = self.slot(task).is_none();
        match self.baseline.purpose {
            _ if is_out && (self.ledger.is_essential(task) || self.ledger.is_changed(task)) => true,
            Purpose::Gain(cost) => cost.is_below(self.potential(task)),
            _ => false,
        }
    }

    /// A task that the pins leave no room, or that is at its best away from a home that they take,
    /// can do no better.
    fn is_target(&mut self, task: usize) -> bool {
        if self.baseline.is_pinned[task] || !(self.ledger.is_changed(task) || self.is_missed(task))
        {
            return false;
        }
        let is_homeless = self.baseline.slots[task].is_some_and(|it| !admits(&self.firm, task, it));
        if self.slot(task).is_some() {
            return !is_homeless || self.potential(task) > 0;
        }
        if self.has_room[task].is_none() {
            self.has_room[task] = Some(self.firm_fit(task).is_some());
        }
        self.has_room[task] == Some(true)
    }

    fn list_targets(&mut self) {
        let mut targets =
            Vec::from_iter((0..self.problem.tasks.len()).filter(|&it| self.is_target(it)));
        targets.sort_by_cached_key(|&task| self.usual_start(task));
        self.targets = targets;
    }

    pub fn is_optimal(&self) -> bool {
        self.targets.is_empty() && self.ledger.schedule.is_within(Excursion::NONE)
    }

    /// Whether a wanted task is out, for which the pins leave room, or a driven store is out of range.
    pub fn lacks_wanted(&self) -> bool {
        let is_lacking = |&task: &usize| self.baseline.is_wanted[task] && self.slot(task).is_none();
        self.targets.iter().any(is_lacking) || self.ledger.schedule.excursion() > Excursion::NONE
    }

    pub fn round(&mut self) {
        let targets = self.targets.len().min(MOST_TARGETS) as u64;
        let end = self.ledger.work + WORK_PER_ROUND + WORK_PER_TARGET * targets;
        while self.ledger.work < end {
            self.step();
        }
        self.list_targets();
    }

    pub fn consider_guide(&mut self) {
        if let Some(guide) = &self.guide {
            self.ledger.consider(guide);
            let is_taken = self.ledger.mark() > 0;
            self.ledger.keep();
            if is_taken {
                self.list_targets();
            }
        }
    }

    /// Makes a move, and keeps it unless it loses merit.
    fn step(&mut self) {
        let before = self.ledger.merit();
        self.style = self.random_style();
        self.ledger.work += 1;
        let place = self.rng.below(self.targets.len());
        let mut next = self.targets.get(place).copied();
        loop {
            if let Some(task) = next {
                self.disturb(task);
            }
            if !self.rng.chance(ONE_MORE) {
                break;
            }
            next = match self.rng.chance(BYSTANDER) {
                true => Some(self.rng.below(self.problem.tasks.len())),
                false => self.target_near(place),
            };
        }
        self.settle_all(0);
        self.relieve(MOST_RELIEFS);
        self.release();
        let mut tasks = Vec::from_iter(self.ledger.touched(0));
        tasks.sort_unstable();
        tasks.dedup();
        tasks.extend((0..NEIGHBOURS).filter_map(|_| self.target_near(place)));
        for &task in &tasks {
            self.improve(task, false);
        }
        self.keep_unless_below(before);
    }

    fn random_style(&mut self) -> Style {
        let rng = &mut self.rng;
        let is_guided = self.guide.is_some() && rng.chance(GUIDED_MOVES);
        let forces = (2.0 / rng.unit()).min(MOST_FORCES);
        Style {
            order: [Order::Forward, Order::Backward, Order::Random][rng.below(3)],
            forces: if is_guided { MOST_FORCES } else { forces } as usize,
            insistence: rng.unit(),
            nearness: rng.unit(),
            noise: [0.02, 0.15, 0.5][rng.below(3)],
            is_guided,
        }
    }

    /// Mostly one of the next few.
    fn target_near(&mut self, place: usize) -> Option<usize> {
        let count = self.targets.len().max(1);
        let distance = (1.0 / self.rng.unit().powi(2)) as usize % count;
        let onward = if self.rng.chance(0.5) {
            distance
        } else {
            count - distance
        };
        self.targets.get((place + onward) % count).copied()
    }

    /// Lifts a task, and forces it home or elsewhere, or has it take its turn with the others.
    fn disturb(&mut self, task: usize) {
        if self.baseline.is_pinned[task] || self.firm.slot(task).is_some() {
            return;
        }
        let (home, is_changed) = (self.baseline.slots[task], self.ledger.is_changed(task));
        self.ledger.set(task, None);
        let forced = match (home, self.rng.below(5)) {
            _ if self.style.is_guided => self.force_guided(task),
            (None, 0 | 1) if is_changed => Some(()),
            (Some(home), 0 | 1) if is_changed && admits(&self.firm, task, home) => {
                self.force(task, home, false)
            }
            (_, 2) => None,
            _ => self.aim(task).and_then(|aim| self.force_near(task, aim)),
        };
        if forced.is_none() {
            self.enqueue(task);
        }
    }

    /// Moves one task home or to its best free slot, if that gains, or if it loses nothing and
    /// `is_tidying`. Gives whether it gained.
    fn improve(&mut self, task: usize, is_tidying: bool) -> bool {
        let is_due = self.ledger.is_changed(task) || self.is_missed(task);
        let is_ready = self.ledger.schedule.after_predecessors(task).is_some();
        if self.baseline.is_pinned[task] || !is_due || !is_ready {
            return false;
        }
        let (before, mark) = (self.ledger.merit(), self.ledger.mark());
        let old = self.ledger.set(task, None);
        let (schedule, home) = (&self.ledger.schedule, self.baseline.slots[task]);
        let can_go_home = match home {
            Some(home) => admits(schedule, task, home),
            None => schedule.conflicts(task, None).is_empty(),
        };
        let mut choices = Vec::from_iter(can_go_home.then_some(home));
        if is_tidying
            || old.is_none_or(|it| self.problem.shortfall(it) > 0 || self.problem.has_preferences())
        {
            choices.extend(self.usual_fit(task, false).map(Some));
            if self.problem.constraints.may_be_violated() {
                choices.extend(self.usual_fit(task, true).map(Some));
            }
        }
        let mut best = (before, old);
        for slot in choices.into_iter().filter(|&slot| slot != old) {
            self.ledger.set(task, slot);
            let merit = self.ledger.merit();
            if merit > best.0 || (is_tidying && best == (merit, old)) {
                best = (merit, slot);
            }
        }
        self.ledger.undo(mark);
        self.ledger.set(task, best.1);
        best.0 > before
    }

    /// Takes back each change that does not pay, and brings the others as near home as they can be.
    pub fn tidy(&mut self) {
        for _ in 0..MOST_TIDYINGS {
            let mut tasks = Vec::from_iter(
                (0..self.problem.tasks.len()).filter(|&it| self.ledger.is_changed(it)),
            );
            tasks.sort_by_cached_key(|&task| self.usual_start(task));
            let gains = tasks
                .into_iter()
                .filter(|&task| self.improve(task, true))
                .count();
            self.ledger.keep();
            if gains == 0 {
                return;
            }
        }
    }
}
