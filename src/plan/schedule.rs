//! A plan being worked on: slots for some tasks, the state of each rule, and the score so far.
//!
//! The fields are private, so that the three always agree.

use std::cmp::Reverse;

use super::constraint::{Constraint, States};
use super::objective::{Excursion, Score, Tally};
use super::problem::Problem;
use super::room::Room;
use super::slot::{Limits, Slot, Slots, SoftRules};
use super::time::{Amount, FOREVER, FlowLevel, Span, Ticks};
use crate::scenario::Edge;

/// A schedule apart from its problem, for an owner that keeps both.
#[derive(Clone, Debug, Default)]
pub(super) struct Contents {
    slots: Vec<Option<Slot>>,
    states: States,
    tally: Tally,
}

#[derive(Clone)]
pub(super) struct Schedule<'p> {
    problem: &'p Problem,
    own: Contents,
}

impl<'p> Schedule<'p> {
    pub fn new(problem: &'p Problem) -> Self {
        let mut own = Contents {
            slots: Vec::new(),
            states: problem.initial.clone(),
            tally: Tally::default(),
        };
        own.states.sequence.is_actual = true;
        Self::attach(problem, own)
    }

    /// Takes `slots` as they are, unchecked.
    pub fn with(problem: &'p Problem, slots: &Slots) -> Self {
        let mut schedule = Self::new(problem);
        schedule.adopt(slots);
        schedule
    }

    /// Any tasks that the problem has gained since are unplaced.
    pub fn attach(problem: &'p Problem, mut own: Contents) -> Self {
        own.slots.resize(problem.tasks.len(), None);
        Self { problem, own }
    }

    pub fn detach(self) -> Contents {
        self.own
    }

    #[inline]
    pub fn problem(&self) -> &'p Problem {
        self.problem
    }

    #[inline]
    pub fn slots(&self) -> &Slots {
        &self.own.slots
    }

    #[inline]
    pub fn slot(&self, task: usize) -> Option<Slot> {
        self.own.slots[task]
    }

    #[inline]
    pub fn states(&self) -> &States {
        &self.own.states
    }

    #[inline]
    pub fn room(&self) -> Room<'_> {
        Room::new(self.problem, &self.own.states)
    }

    pub fn tally(&self) -> Tally {
        self.own.tally
    }

    pub fn finish(&self) -> Ticks {
        // With `flatten`, the optimiser compares the unset bytes of an empty slot and drops the answer,
        // which valgrind reports in a host.
        let ends = (self.slots().iter()).map(|slot| slot.map_or(0, |it| it.run.to));
        ends.fold(self.problem.floor, Ticks::max)
    }

    /// How far its driven stores are out of range.
    pub fn excursion(&self) -> Excursion {
        Excursion::new(
            (self.problem.constraints.flow).excursion(&self.own.states.flow, || self.finish()),
        )
    }

    /// From now on, more of an excursion than there is counts as a violation.
    pub fn cap_excursion(&mut self) {
        (self.problem.constraints.flow).cap_excursion(&mut self.own.states.flow);
    }

    /// Whether it is feasible, and its excursion is no more than this.
    pub fn is_within(&self, excursion: Excursion) -> bool {
        self.is_feasible() && self.excursion() <= excursion
    }

    /// Gives a task a slot or none, unless that breaks a soft rule or adds to the excursion.
    pub fn set_if_harmless(&mut self, task: usize, slot: Option<Slot>) -> bool {
        let excursion = self.excursion();
        let old = self.set(task, slot);
        let is_harmless = self.is_within(excursion);
        if !is_harmless {
            self.set(task, old);
        }
        is_harmless
    }

    /// Puts a task that was lifted from `old` into a slot that the hard rules allow, or else back.
    pub fn move_if_harmless(&mut self, task: usize, old: Slot, new: Slot) {
        let is_in_sequence = !self
            .problem
            .constraints
            .sequence
            .visits(old.mode)
            .is_empty();
        let may_harm = new != old && (is_in_sequence || self.problem.uses_stores(task));
        let mut excursion = Excursion::NONE;
        if may_harm && self.problem.constraints.flow.driven().next().is_some() {
            self.set(task, Some(old));
            excursion = self.excursion();
        }
        self.set(task, Some(new));
        if may_harm && !self.is_within(excursion) {
            self.set(task, Some(old));
        }
    }

    pub fn score(&self) -> Score {
        Score {
            excursion: Reverse(self.excursion()),
            tally: self.own.tally,
            finish: Reverse(self.finish()),
        }
    }

    /// Gives a task a slot or none, unchecked, and returns the one that it had.
    pub fn set(&mut self, task: usize, slot: Option<Slot>) -> Option<Slot> {
        let (problem, own) = (self.problem, &mut self.own);
        let old = std::mem::replace(&mut own.slots[task], slot);
        if old == slot {
            return old;
        }
        let reward = &problem.tasks[task].reward;
        let worth = |slot| problem.worth(task, slot);
        if let Some(old) = old {
            own.tally.discount(reward, worth(old));
            problem.constraints.apply(&mut own.states, task, old, -1);
        }
        if let Some(slot) = slot {
            own.tally.count(reward, worth(slot));
            problem.constraints.apply(&mut own.states, task, slot, 1);
        }
        old
    }

    /// Changes to `slots`, unchecked.
    pub fn adopt(&mut self, slots: &Slots) {
        for (task, &slot) in slots.iter().enumerate() {
            self.set(task, slot);
        }
    }

    /// Unplaces every task.
    pub fn clear(&mut self) {
        self.own.slots.fill(None);
        self.own.states.clone_from(&self.problem.initial);
        self.own.states.sequence.is_actual = true;
        self.own.tally = Tally::default();
    }

    /// Lets `conflicts` and reasons be asked for from now on, at some cost to each change.
    pub fn index(&mut self) {
        (self.problem.constraints).index(&mut self.own.states, &self.own.slots);
    }

    /// Applies the run of a task that failed with `sign` 1, and retracts it with -1. It holds its
    /// resources, but makes no change at its end, and counts as unplaced.
    pub fn apply_failed(&mut self, task: usize, slot: Slot, sign: i64) {
        let (constraints, states) = (&self.problem.constraints, &mut self.own.states);
        constraints.apply(states, task, slot, sign);
        (constraints.reservoir).cancel_end(&mut states.reservoir, task, slot.run, sign);
        constraints.flow.cancel_end(&mut states.flow, slot, sign);
    }

    /// Adds to a store's level for a span, as no task does.
    pub fn offset_level(&mut self, store: usize, span: Span, amount: Amount) {
        let level = &mut self.own.states.reservoir.levels[store];
        level.add(span.from, amount);
        if span.to < FOREVER {
            level.add(span.to, -amount);
        }
    }

    /// Whether it keeps the soft rules too. A driven store may still be out of range.
    pub fn is_feasible(&self) -> bool {
        self.problem.constraints.is_satisfied(&self.own.states)
    }

    /// How far it is from that.
    pub fn violation(&self) -> f64 {
        self.problem.constraints.violation(&self.own.states)
    }

    /// The placed tasks that may be in the way of this slot of an unplaced task, or of its having
    /// none. Some may come twice.
    pub fn conflicts(&self, task: usize, slot: Option<Slot>) -> Vec<usize> {
        let mut found = Vec::new();
        let constraints = &self.problem.constraints;
        constraints.conflicts(self.states(), self.slots(), task, slot, &mut |it| {
            found.push(it)
        });
        found
    }

    /// What a task's predecessors leave it, or `None` while one that it needs is unplaced.
    #[inline]
    pub fn after_predecessors(&self, task: usize) -> Option<Limits> {
        (self.problem.constraints.temporal).after_predecessors(self.slots(), task)
    }

    /// What those of its predecessors and successors that are placed leave it.
    #[inline]
    pub fn beside_placed(&self, task: usize) -> Limits {
        (self.problem.constraints.temporal).beside_placed(self.slots(), task, Limits::NONE)
    }

    /// Tells the one instant at which a task starts, or ends, if it is placed.
    pub fn edges(&self) -> impl Fn(usize, Edge) -> Option<Span> + Copy {
        |task, edge| {
            let time = self.slot(task)?.run.edge(edge);
            Some(Span::new(time, time))
        }
    }

    /// Narrows the limits of an unplaced task by every hard rule, and with a `horizon` by the soft
    /// ones up to then. `None` if it can run nowhere.
    #[inline]
    pub fn narrow(&self, task: usize, limits: Limits, horizon: Option<Ticks>) -> Option<Limits> {
        let soft = match (horizon, limits.soft) {
            (Some(_), SoftRules::Ignored) => SoftRules::Kept,
            (_, soft) => soft,
        };
        let (constraints, limits) = (&self.problem.constraints, Limits { soft, ..limits });
        constraints.narrow(self.states(), self.slots(), task, limits, horizon)
    }

    /// The limits within which an unplaced task keeps the plan feasible.
    pub fn limits(&self, task: usize) -> Option<Limits> {
        self.narrow(task, Limits::NONE, Some(FOREVER))
    }
}

impl Contents {
    /// Takes a resource out for a span, here and in the problem that these are the contents of.
    pub fn take_out(&mut self, problem: &mut Problem, resource: usize, span: Span) {
        let capacity = &mut problem.initial.cumulative.free[resource];
        for (mut piece, amount) in capacity.pieces(span).collect::<Vec<_>>() {
            // Not even at `FOREVER` does it come back.
            if piece.to == FOREVER {
                piece.to = Ticks::MAX;
            }
            capacity.add(piece, -amount);
            self.states.cumulative.free[resource].add(piece, -amount);
        }
    }

    /// The level of a store that flows, here and in the problem that these are the contents of.
    pub fn flow_levels<'a>(
        &'a mut self,
        problem: &'a mut Problem,
        store: usize,
    ) -> [&'a mut FlowLevel; 2] {
        [&mut self.states, &mut problem.initial].map(|it| &mut it.flow.levels[store])
    }

    pub fn states(&self) -> &States {
        &self.states
    }

    pub fn slot(&self, task: usize) -> Option<Slot> {
        self.slots[task]
    }
}
