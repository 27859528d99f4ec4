//! Keeps links that run against the order of turns: spacings, and precedences other than plain ones.
//!
//! A task that has been put off may break a link to one that has had its turn. That one is then pushed
//! too, and takes its turn again, and so on until all links hold. If some task of such a *cascade*
//! finds no room, the cascade is taken back. The task that began it then has to fit as the others lie,
//! or else the less important of the two is given up.
//!
//! The first task of a plain precedence is never put off for the sake of the second. What a task gets
//! depends on no task with a later turn, so it does not matter which of those have been lifted.

use std::collections::{BTreeMap, BTreeSet};

use foldhash::HashMap;

use super::right_shift::Repair;
use super::turns::Turn;
use crate::plan::constraint::Constraint;
use crate::plan::objective::Tally;
use crate::plan::slot::{Limits, Slot};
use crate::plan::time::FOREVER;

/// A cascade has failed once it has pushed one task so often.
const MOST_PUSHES: u8 = 32;

#[derive(Default)]
pub(super) struct Pushes {
    /// Whether a plain precedence that is new to the plan runs against the order of turns.
    has_reversal: bool,
    /// The lifted tasks, each with the slot from which it goes on. One with none is given up.
    waiting: HashMap<usize, Option<Slot>>,
    cascade: Option<Cascade>,
    /// The tasks whose cascades have failed, each with the task that could not make way.
    rivals: HashMap<usize, usize>,
}

struct Cascade {
    /// Of the task that began it. It is over when a later turn comes.
    turn: Turn,
    /// The latest other task to be pushed.
    latest: usize,
    /// The slots that tasks had before it.
    journal: BTreeMap<Turn, Option<Slot>>,
    /// How far each task has been pushed, and how often.
    floors: HashMap<usize, (Limits, u8)>,
}

impl Repair<'_, '_> {
    /// Without such links, turns follow the links, and no task has a second turn.
    fn may_push(&self) -> bool {
        let temporal = &self.schedule.problem().constraints.temporal;
        temporal.has_general_links || self.pushes.has_reversal
    }

    /// Takes note of any suspect that the schedule has before a task that it needs, or the other way
    /// round. None may have been lifted yet.
    pub(super) fn look_for_reversals(&mut self, suspects: &[usize]) {
        let start = |task: usize| {
            self.intended[task]
                .and(self.schedule.slot(task))
                .map(|it| it.run.from)
        };
        let is_reversed =
            |first, second| start(first).zip(start(second)).is_some_and(|(a, b)| a > b);
        let problem = self.schedule.problem();
        self.pushes.has_reversal |= suspects.iter().any(|&task| {
            (problem.predecessors(task).iter()).any(|it| is_reversed(it.task, task))
                || (problem.successors(task).iter()).any(|it| is_reversed(task, it.task))
        });
    }

    /// Takes note of a task that is being lifted from `slot`.
    pub(super) fn note_lifted(&mut self, turn: Turn, slot: Option<Slot>) {
        if self.may_push() {
            let slot = slot.or(self.intended[turn.task]);
            self.pushes.waiting.insert(turn.task, slot);
            if let Some(cascade) = self.pushes.cascade.as_mut().filter(|it| turn <= it.turn) {
                cascade.journal.entry(turn).or_insert(slot);
            }
        }
    }

    /// Gives the slot from which a task goes on.
    pub(super) fn begin_turn(&mut self, turn: Turn) -> Option<Slot> {
        self.pushes.cascade.take_if(|it| turn > it.turn);
        (self.pushes.waiting.remove(&turn.task)).unwrap_or(self.intended[turn.task])
    }

    pub(super) fn end_turns(&mut self) {
        self.pushes.cascade = None;
    }

    /// What the links leave an unplaced task, where it cannot have others make way. `None` if it
    /// lacks a task that it needs.
    pub(super) fn link_limits(&self, task: usize) -> Option<Limits> {
        if !self.may_push() {
            return self.schedule.after_predecessors(task);
        }
        let (problem, turn) = (self.schedule.problem(), self.turns.of(task));
        let mut needed = problem.needed_predecessors(task);
        needed
            .all(|it| self.prospective(it).is_some())
            .then_some(())?;
        let floor = (self.pushes.cascade.as_ref()).and_then(|it| it.floors.get(&task));
        let mut limits = floor.map_or(Limits::NONE, |it| it.0);
        let is_free_to_push = !self.pushes.rivals.contains_key(&task);
        for demand in (problem.constraints.temporal).demands(task, self.schedule.edges()) {
            let is_plain = demand.is_second && demand.link.is_precedence();
            limits = match self.turns.of(demand.link.task) {
                theirs if theirs > turn => limits,
                Some(_) if is_free_to_push && !is_plain => limits.and(lower(demand.limits)),
                _ => limits.and(demand.limits),
            };
        }
        Some(limits)
    }

    /// The slot that a task has, or from which it will go on.
    fn prospective(&self, task: usize) -> Option<Slot> {
        (self.schedule.slot(task)).or_else(|| *self.pushes.waiting.get(&task)?)
    }

    /// Mends the links of a task that has been moved, or dropped, outside its turn.
    pub(super) fn mend_links(&mut self, task: usize) {
        if let Some(turn) = self.turns.of(task) {
            self.end_turn(turn, self.schedule.slot(task));
            self.take_turns();
        }
    }

    /// Lifts the tasks whose links do not allow what a task has got in place of its `wish`.
    pub(super) fn end_turn(&mut self, turn: Turn, wish: Option<Slot>) {
        if !self.may_push() {
            return;
        }
        let (task, slot) = (turn.task, self.schedule.slot(turn.task));
        let rival = self.pushes.rivals.remove(&task);
        if slot.is_none() && self.pushes.cascade.is_some() {
            return self.take_back(task);
        }
        if slot.is_none()
            && let Some(rival) = rival.and_then(|it| self.turns.of(it))
            && self.schedule.slot(rival.task).is_some()
            && self.importance(rival.task, self.schedule.slot(rival.task))
                < self.importance(task, wish)
        {
            self.lift_to(rival, None);
            return self.lift_to(turn, wish);
        }
        for theirs in self.broken_links(task, slot) {
            if slot.is_some() && theirs < turn && self.push(turn, wish, theirs.task).is_none() {
                return self.take_back(theirs.task);
            }
            self.lift(theirs);
        }
    }

    /// The turns of the placed tasks that may move, and whose links do not allow a task this slot.
    fn broken_links(&self, task: usize, slot: Option<Slot>) -> BTreeSet<Turn> {
        let (temporal, mut turns) = (
            &self.schedule.problem().constraints.temporal,
            BTreeSet::new(),
        );
        let note = &mut |other| turns.extend(self.turns.of(other));
        temporal.conflicts(&(), self.schedule.slots(), task, slot, note);
        turns
    }

    /// Has a task go on from where its links to the placed tasks allow. `None` if that keeps failing.
    fn push(&mut self, by: Turn, wish: Option<Slot>, task: usize) -> Option<()> {
        let cascade = self.pushes.cascade.get_or_insert_with(|| Cascade {
            turn: by,
            latest: task,
            journal: BTreeMap::from([(by, wish)]),
            floors: HashMap::default(),
        });
        let (floor, count) = cascade.floors.entry(task).or_insert((Limits::NONE, 0));
        let temporal = &self.schedule.problem().constraints.temporal;
        let edges = self.schedule.edges();
        for demand in temporal.demands(task, |other, edge| {
            edges(other, edge).filter(|_| other == by.task)
        }) {
            *floor = floor.and(lower(demand.limits));
        }
        (cascade.latest, *count) = (task, *count + 1);
        (*count <= MOST_PUSHES).then_some(())
    }

    /// Ends a cascade in which a task has found no room, and has all go back to their old slots.
    fn take_back(&mut self, failed: usize) {
        let cascade = self.pushes.cascade.take().expect("one is under way");
        let first = cascade.turn.task;
        let rival = if failed == first {
            cascade.latest
        } else {
            failed
        };
        self.pushes.rivals.insert(first, rival);
        for (turn, slot) in cascade.journal {
            self.lift_to(turn, slot);
        }
    }

    /// Gives a task another turn, from `wish`.
    fn lift_to(&mut self, turn: Turn, wish: Option<Slot>) {
        if !self.pushes.waiting.contains_key(&turn.task) {
            self.lift(turn);
        }
        self.pushes.waiting.insert(turn.task, wish);
    }

    /// What is lost with a task in a slot, and with all that need it: how many have started, how many
    /// are pinned, and their tally.
    fn importance(&self, task: usize, slot: Option<Slot>) -> (usize, usize, Tally) {
        let (problem, mut lost) = (self.schedule.problem(), (0, 0, Tally::default()));
        let (mut seen, mut open) = (BTreeSet::new(), Vec::from_iter(slot.map(|it| (task, it))));
        while let Some((task, slot)) = open.pop() {
            lost.0 += usize::from(self.intended[task].is_none());
            lost.1 += usize::from(problem.tasks[task].is_pinned);
            lost.2
                .count(&problem.tasks[task].reward, problem.worth(task, slot));
            let dependants = problem.successors(task).iter().filter(|it| it.is_required);
            let new = dependants.map(|it| it.task).filter(|&it| seen.insert(it));
            open.extend(new.filter_map(|it| Some((it, self.prospective(it)?))));
        }
        lost
    }
}

/// Without the upper limits.
fn lower(mut limits: Limits) -> Limits {
    (limits.starts.to, limits.ends.to) = (FOREVER, FOREVER);
    limits
}
