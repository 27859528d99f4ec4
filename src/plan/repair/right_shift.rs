//! Gives tasks their turns, and keeps the hard rules.
//!
//! The result is as if every movable task were lifted, and put back in its turn. But only those are
//! lifted that may be in the way of an earlier one, so the cost follows what has to move.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::links::Pushes;
use super::turns::{Turn, Turns};
use crate::plan::room::Room;
use crate::plan::schedule::Schedule;
use crate::plan::slot::{Limits, Slot, Slots};
use crate::plan::time::{FOREVER, Span, Ticks};

pub(in crate::plan) struct Repair<'a, 'p> {
    /// It is indexed.
    pub(super) schedule: &'a mut Schedule<'p>,
    /// Only the tasks that have an intended slot may move.
    pub(super) intended: &'a Slots,
    /// No run begins before this, and no setup that is not under way.
    pub(super) now: Ticks,
    pub(super) turns: Turns<'a>,
    pub(super) pushes: Pushes,
    /// The tasks that wait for their turns.
    lifted: BinaryHeap<Reverse<Turn>>,
    /// Those that have had one, some perhaps twice.
    pub visited: Vec<usize>,
}

impl<'a, 'p> Repair<'a, 'p> {
    pub fn new(schedule: &'a mut Schedule<'p>, intended: &'a Slots, now: Ticks) -> Self {
        Self {
            turns: Turns::new(schedule.problem(), intended),
            schedule,
            intended,
            now,
            pushes: Pushes::default(),
            lifted: BinaryHeap::new(),
            visited: Vec::new(),
        }
    }

    /// Repairs the `suspects`, which are distinct, and all that they push. Every other movable task
    /// must be in its intended slot, and valid there while the suspects are out.
    pub fn shift(&mut self, suspects: impl IntoIterator<Item = usize>) {
        let suspects = Vec::from_iter(suspects);
        self.look_for_reversals(&suspects);
        for task in suspects {
            if let Some(turn) = self.turns.of(task) {
                self.lift(turn);
            }
        }
        self.take_turns();
    }

    pub(super) fn take_turns(&mut self) {
        while let Some(Reverse(turn)) = self.lifted.pop() {
            let intended = self.begin_turn(turn);
            let slot = intended.and_then(|slot| self.make_room(turn, slot));
            if slot != intended {
                self.lift_conflicts(turn, slot);
            }
            self.schedule.set(turn.task, slot);
            self.visited.push(turn.task);
            self.end_turn(turn, intended);
            self.lift_too_close(turn);
        }
        self.end_turns();
    }

    pub(super) fn lift(&mut self, turn: Turn) {
        let slot = self.schedule.set(turn.task, None);
        self.note_lifted(turn, slot);
        self.lifted.push(Reverse(turn));
    }

    /// Lifts the tasks with later turns that may be in the way of a slot, or of having none.
    fn lift_conflicts(&mut self, turn: Turn, slot: Option<Slot>) {
        for task in self.schedule.conflicts(turn.task, slot) {
            if self.schedule.slot(task).is_some()
                && let Some(theirs) = self.turns.of(task).filter(|&theirs| theirs > turn)
            {
                self.lift(theirs);
            }
        }
    }

    /// The slot that a task gets if no task with a later turn counts. Those are lifted stretch by
    /// stretch, each twice as long as the last, until the whole run fits.
    fn make_room(&mut self, turn: Turn, slot: Slot) -> Option<Slot> {
        let (task, length) = (turn.task, slot.run.length());
        let mut limits = self.limits(task, slot, Limits::NONE)?;
        if self.schedule.room().admits(task, slot, limits) {
            return Some(slot);
        }
        let (empty, mut width) = (Room::empty(self.schedule.problem()), length / 4 + 1);
        while let Some(opening) = empty.first_opening(task, slot.mode, limits) {
            let last_start = (opening.span.from + width).min(FOREVER);
            let run = Span::new(opening.span.from, (last_start + length).min(FOREVER));
            self.lift_conflicts(turn, Some(Slot { run, ..slot }));
            let found = self.later(task, slot, Limits::NONE.ending_by(run.to));
            if found.is_some_and(|it| it.run.length() >= length) {
                return found;
            }
            (limits, width) = (limits.starting_from(last_start + 1), FOREVER.min(2 * width));
        }
        self.later(task, slot, Limits::NONE)
    }

    fn limits(&self, task: usize, slot: Slot, bounds: Limits) -> Option<Limits> {
        let mut limits = self.link_limits(task)?;
        (limits.ends, limits.soft) = (limits.ends.and(bounds.ends), bounds.soft);
        Some(limits.starting_from(bounds.starts.from.max(slot.run.from).max(self.now)))
    }

    /// The first room for an unplaced task from `slot` on, by the hard rules and any that `bounds` keep. Links to tasks that can
    /// make way are left for those to mend.
    pub(super) fn later(&self, task: usize, slot: Slot, bounds: Limits) -> Option<Slot> {
        let (room, mut limits) = (self.schedule.room(), self.limits(task, slot, bounds)?);
        if room.admits(task, slot, limits) {
            return Some(slot);
        }
        let ready = self.now + self.schedule.problem().setup(slot.mode);
        let length = slot.run.length();
        let moved = room.longest(task, slot.mode, limits.starting_from(ready), length);
        // A setup that is under way is good for the intended start only.
        limits.starts.to = limits.starts.to.min(slot.run.from);
        let cut_short = room.longest(task, slot.mode, limits, length);
        (moved.into_iter().chain(cut_short)).max_by_key(|slot| slot.run.length())
    }
}
