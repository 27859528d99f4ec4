//! Mends states and motion. Taking a task out, or moving it, may leave its neighbours too close.

use super::right_shift::Repair;
use super::stores::{Postponements, displace};
use super::turns::Turn;
use crate::plan::constraint::Constraint;
use crate::plan::room::Room;
use crate::plan::slot::{Limits, Slot, SoftRules};
use crate::plan::time::{Span, Stretch};

impl Repair<'_, '_> {
    /// For each hold that comes too soon, the task that has to give way, if any can: its own, unless
    /// that is pinned or has started.
    pub(super) fn too_close(&self) -> impl Iterator<Item = usize> {
        let tasks = &self.schedule.problem().tasks;
        self.schedule.states().sequence.broken().filter_map(|pair| {
            let movable = pair
                .into_iter()
                .flatten()
                .filter(|&it| self.intended[it].is_some());
            movable.min_by_key(|&it| tasks[it].is_pinned)
        })
    }

    /// Lifts those of them that have a later turn.
    #[inline]
    pub(super) fn lift_too_close(&mut self, turn: Turn) {
        loop {
            let turns = self.too_close().filter_map(|it| self.turns.of(it));
            let Some(theirs) = turns.filter(|&it| it > turn).min() else {
                return;
            };
            self.lift(theirs);
        }
    }

    /// Those of the `suspects` that have to have a turn, and any that are too close to a neighbour.
    ///
    /// A task may fit only because of another that has a later turn, and shortens a change. So where
    /// there are sequences, none is lifted without need.
    pub fn narrow_down(&mut self, mut suspects: Vec<usize>) -> Vec<usize> {
        if self
            .schedule
            .problem()
            .constraints
            .sequence
            .may_be_violated()
        {
            suspects.retain(|&task| self.intended[task].is_some_and(|it| !self.fits(task, it)));
            suspects.extend(self.too_close());
        }
        suspects
    }

    /// Whether a placed task keeps its windows, its links and the capacities.
    fn fits(&mut self, task: usize, slot: Slot) -> bool {
        let (problem, Slot { mode, run }) = (self.schedule.problem(), slot);
        self.schedule.set(task, None);
        let limits = self
            .schedule
            .narrow(task, Limits::NONE.starting_from(self.now), None);
        let wanted = Stretch {
            begins: Span::new(run.from, run.from),
            least: run.length(),
            ample: run.length(),
        };
        let (rule, free) = (
            &problem.constraints.cumulative,
            &self.schedule.states().cumulative,
        );
        let room = rule.next_fit(free, task, mode, wanted, SoftRules::Ignored);
        self.schedule.set(task, Some(slot));
        room.is_some() && limits.is_some_and(|it| Room::empty(problem).admits(task, slot, it))
    }
}

/// Puts off one task that is too close to its neighbour, if there is any.
pub(super) fn separate(repair: &mut Repair, counts: &mut Postponements) -> bool {
    let Some(task) = repair.too_close().next() else {
        return false;
    };
    let may_stay = counts.allow(task);
    displace(repair, task, |repair, old| {
        may_stay.then(|| repair.later(task, old, Limits::NONE))?
    });
    true
}
