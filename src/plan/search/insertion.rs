//! Serial schedule generation with unscheduling (Franck, Neumann and Schwindt, 2001).
//!
//! A task goes in as early as it fits, together with any predecessors that it lacks. If a maximum
//! lag or a spacing keeps it out, the tasks that hold it back are taken out and released later.

use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::ops::Range;

use crate::plan::constraint::Constraint;
use crate::plan::nogoods::Nogoods;
use crate::plan::problem::Problem;
use crate::plan::schedule::Schedule;
use crate::plan::slot::{Limits, Slot};
use crate::plan::time::{FOREVER, Ticks};

/// One insertion gives up after unscheduling so often.
const MOST_UNSCHEDULINGS: usize = 200;
/// A whole schedule may take so many placements for each task, however they fall.
const PLACEMENTS_PER_TASK: usize = 60;

/// Of the slots that fit within `limits`, the one that earns most, and then ends first.
pub(super) fn best_slot(
    schedule: &Schedule,
    nogoods: &mut Nogoods,
    task: usize,
    modes: Range<usize>,
    limits: Limits,
) -> Option<Slot> {
    let problem = schedule.problem();
    let in_mode = |mode: usize| {
        let limits = nogoods.skip_full_times(schedule, mode, limits)?;
        (schedule.room()).best(task, mode, limits)
    };
    (modes.filter_map(in_mode))
        .min_by_key(|&slot| (Reverse(problem.worth(task, slot)), slot.run.to))
}

pub(super) struct Inserter {
    /// By task: its place in a topological order, and its earliest start in this insertion.
    ranks: Vec<usize>,
    releases: Vec<Ticks>,
    /// By task, the modes that it may take.
    pub modes: Vec<Range<usize>>,
    /// By task, whether it has failed to go in, so that its successors need not try.
    has_failed: Vec<bool>,
    /// Where there was no room. Taking a task out makes that stale, which only hides some gaps.
    nogoods: Nogoods,
    /// The tasks that have yet to go in, by rank.
    pending: BTreeSet<(usize, usize)>,
    /// Each change of this insertion, as the task and the slot that it had.
    journal: Vec<(usize, Option<Slot>)>,
    placements_left: usize,
    /// A count of searches for room, which stands in for time.
    pub work: u64,
}

impl Inserter {
    pub fn new(problem: &Problem) -> Self {
        let count = problem.tasks.len();
        let mut ranks = vec![0; count];
        problem
            .order()
            .into_iter()
            .enumerate()
            .for_each(|(rank, task)| ranks[task] = rank);
        Self {
            ranks,
            releases: vec![0; count],
            modes: (0..count).map(|task| problem.modes_of(task)).collect(),
            has_failed: vec![false; count],
            nogoods: Nogoods::default(),
            pending: BTreeSet::new(),
            journal: Vec::new(),
            placements_left: PLACEMENTS_PER_TASK * count,
            work: 0,
        }
    }

    /// Makes it ready for another schedule, or another pass.
    pub fn reset(&mut self) {
        self.has_failed.fill(false);
        self.nogoods = Nogoods::default();
        self.placements_left = PLACEMENTS_PER_TASK * self.ranks.len();
    }

    /// Places a task with all that it needs, or else changes nothing.
    pub fn insert(&mut self, schedule: &mut Schedule, task: usize) {
        if schedule.slot(task).is_some() || self.has_failed[task] {
            return;
        }
        if let Some(limits) = schedule.limits(task)
            && let Some(slot) = self.fit(schedule, task, limits)
        {
            schedule.set(task, Some(slot));
            return;
        }
        let is_linked = schedule.problem().links(task).next().is_some();
        let is_done = is_linked
            && self
                .enqueue(schedule, task)
                .and_then(|()| self.place_pending(schedule))
                .is_some();
        self.has_failed[task] = !is_done;
        while let Some((_, task)) = self.pending.pop_first() {
            self.releases[task] = 0;
        }
        for (task, old) in self.journal.drain(..).rev() {
            self.releases[task] = 0;
            if !is_done {
                schedule.set(task, old);
            }
        }
    }

    fn fit(&mut self, schedule: &Schedule, task: usize, limits: Limits) -> Option<Slot> {
        let limits = limits.starting_from(self.releases[task]);
        self.work += 1 + self.modes[task].len() as u64;
        best_slot(
            schedule,
            &mut self.nogoods,
            task,
            self.modes[task].clone(),
            limits,
        )
    }

    /// Lists a task and the unplaced ones that it needs. `None` if one of them has failed before.
    fn enqueue(&mut self, schedule: &Schedule, task: usize) -> Option<()> {
        let mut open = vec![task];
        while let Some(task) = open.pop() {
            self.placements_left = self
                .placements_left
                .checked_sub(1)
                .filter(|_| !self.has_failed[task])?;
            if self.pending.insert((self.ranks[task], task)) {
                let needed = schedule.problem().needed_predecessors(task);
                open.extend(needed.filter(|&it| schedule.slot(it).is_none()));
            }
        }
        Some(())
    }

    fn place_pending(&mut self, schedule: &mut Schedule) -> Option<()> {
        let mut unschedulings = 0;
        while let Some(&(_, task)) = self.pending.first() {
            self.placements_left = self.placements_left.checked_sub(1)?;
            let mut limits = schedule.limits(task)?;
            if let Some(slot) = self.fit(schedule, task, limits) {
                self.journal.push((task, schedule.set(task, Some(slot))));
                self.pending.pop_first();
                continue;
            }
            unschedulings += 1;
            let is_held_back = limits.starts.to.min(limits.ends.to) < FOREVER;
            (is_held_back && unschedulings <= MOST_UNSCHEDULINGS).then_some(())?;
            (limits.starts.to, limits.ends.to) = (FOREVER, FOREVER);
            let slot = self.fit(schedule, task, limits)?;
            self.unschedule_for(schedule, task, slot);
        }
        // What was taken out may have held a store in range.
        let is_soft = unschedulings > 0 && schedule.problem().constraints.may_be_violated();
        (!is_soft || schedule.is_feasible()).then_some(())
    }

    /// Takes out the tasks whose links do not allow a task this slot, and those that they push in
    /// turn. Each is released as much later as it has to be.
    fn unschedule_for(&mut self, schedule: &mut Schedule, task: usize, slot: Slot) {
        let (problem, mut open) = (schedule.problem(), vec![(task, slot)]);
        while let Some((task, Slot { run, .. })) = open.pop() {
            self.releases[task] = run.from;
            let before = problem.predecessors(task).iter().map(|link| (link, true));
            for (link, is_before) in
                before.chain(problem.successors(task).iter().map(|link| (link, false)))
            {
                let Some(theirs) = schedule.slot(link.task) else {
                    continue;
                };
                let delay = match is_before {
                    true => link.error(theirs.run, run),
                    false => -link.error(run, theirs.run),
                };
                if delay > 0 {
                    self.journal
                        .push((link.task, schedule.set(link.task, None)));
                    self.pending.insert((self.ranks[link.task], link.task));
                    open.push((link.task, theirs.shifted(delay)));
                }
            }
        }
    }
}
