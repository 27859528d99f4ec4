//! A schedule that is measured against a baseline, and whose latest changes can be taken back.

use std::cmp::Reverse;

use super::{Baseline, Purpose};
use crate::plan::constraint::Constraint;
use crate::plan::objective::{ChangeCost, Excursion, RevisedScore, Score, Tally};
use crate::plan::problem::Problem;
use crate::plan::schedule::Schedule;
use crate::plan::slot::{Slot, Slots};

/// Measuring the soft rules for this many tasks is as much work as one change.
const TASKS_PER_WORK: u64 = 64;

/// Greater is better. What keeps a plan from being valid counts before its rank.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub(super) struct Merit {
    missing: Reverse<usize>,
    violation: Reverse<f64>,
    excursion: Reverse<Excursion>,
    rank: Rank,
}

/// One search uses only one of these.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
enum Rank {
    Revised(RevisedScore),
    Plain(Score),
}

pub(super) struct Ledger<'p> {
    /// It is indexed. It keeps the hard rules, but that a task may lack one that it needs.
    pub schedule: Schedule<'p>,
    /// A count of changes and of searches for room, which stands in for time.
    pub work: u64,
    baseline: &'p Baseline,
    /// By task, whether a pinned task or one outside the problem depends on it.
    is_needed: Vec<bool>,
    /// How many needed tasks are unplaced, and how many wanted ones are placed.
    missing: usize,
    wanted: usize,
    changes: usize,
    /// Each change since the last `keep`, as the task and the slot that it had.
    journal: Vec<(usize, Option<Slot>)>,
}

impl<'p> Ledger<'p> {
    /// Only the pinned tasks are placed.
    pub fn new(problem: &'p Problem, baseline: &'p Baseline) -> Self {
        let tasks = 0..problem.tasks.len();
        let stays = |task: usize| baseline.is_pinned[task] && baseline.slots[task].is_some();
        let mut is_needed =
            Vec::from_iter((tasks.clone()).map(|it| stays(it) || problem.tasks[it].is_needed));
        problem.add_ancestors(&mut is_needed);
        let mut ledger = Self {
            schedule: Schedule::new(problem),
            work: 0,
            baseline,
            missing: is_needed.iter().filter(|&&it| it).count(),
            is_needed,
            wanted: 0,
            changes: baseline.slots.iter().flatten().count(),
            journal: Vec::new(),
        };
        ledger.schedule.index();
        for task in tasks.filter(|&task| stays(task)) {
            ledger.set(task, baseline.slots[task]);
        }
        ledger.keep();
        ledger
    }

    pub fn is_needed(&self, task: usize) -> bool {
        self.is_needed[task]
    }

    /// Whether any number of changes is better than leaving it out.
    pub fn is_essential(&self, task: usize) -> bool {
        self.is_needed[task] || self.baseline.is_wanted[task]
    }

    pub fn is_changed(&self, task: usize) -> bool {
        self.schedule.slot(task) != self.baseline.slots[task]
    }

    pub fn is_valid(&self) -> bool {
        self.missing == 0 && self.schedule.is_feasible()
    }

    pub fn merit(&mut self) -> Merit {
        let (schedule, problem) = (&self.schedule, self.schedule.problem());
        let tally = Tally {
            mandatory: self.wanted,
            ..schedule.tally()
        };
        if problem.constraints.may_be_violated() {
            self.work += problem.tasks.len() as u64 / TASKS_PER_WORK;
        }
        Merit {
            missing: Reverse(self.missing),
            violation: Reverse(schedule.violation()),
            excursion: Reverse(schedule.excursion()),
            rank: match self.baseline.purpose {
                Purpose::Validity => {
                    Rank::Revised(ChangeCost::PROHIBITIVE.score(tally, self.changes))
                }
                Purpose::Gain(cost) => Rank::Revised(cost.score(tally, self.changes)),
                Purpose::Improvement => Rank::Plain(schedule.score()),
            },
        }
    }

    /// Gives a task a slot or none, unchecked, and returns the one that it had.
    pub fn set(&mut self, task: usize, slot: Option<Slot>) -> Option<Slot> {
        let old = self.write(task, slot);
        if old != slot {
            self.journal.push((task, old));
        }
        old
    }

    fn write(&mut self, task: usize, slot: Option<Slot>) -> Option<Slot> {
        let (old, home) = (self.schedule.set(task, slot), self.baseline.slots[task]);
        let recount = |count: &mut usize, counts: &dyn Fn(Option<Slot>) -> bool| {
            *count = *count + usize::from(counts(slot)) - usize::from(counts(old));
        };
        recount(&mut self.changes, &|it| it != home);
        recount(&mut self.missing, &|it| {
            it.is_none() && self.is_needed[task]
        });
        recount(&mut self.wanted, &|it| {
            it.is_some() && self.baseline.is_wanted[task]
        });
        self.work += 1;
        old
    }

    /// Changes to `slots`, unchecked, if they have more merit.
    pub fn consider(&mut self, slots: &Slots) {
        let (mark, before) = (self.mark(), self.merit());
        for (task, &slot) in slots.iter().enumerate() {
            self.set(task, slot);
        }
        if self.merit() <= before {
            self.undo(mark);
        }
    }

    /// The present, for `undo` and `touched`. It is 0 just after `keep`.
    pub fn mark(&self) -> usize {
        self.journal.len()
    }

    /// The tasks that were changed since a mark. Some may come twice.
    pub fn touched(&self, mark: usize) -> impl Iterator<Item = usize> {
        self.journal[mark..].iter().map(|entry| entry.0)
    }

    pub fn undo(&mut self, mark: usize) {
        // Only the first entry of each task matters, and the sort is stable.
        let mut entries = self.journal.split_off(mark);
        entries.sort_by_key(|entry| entry.0);
        entries.dedup_by_key(|entry| entry.0);
        for (task, old) in entries {
            self.write(task, old);
        }
    }

    pub fn keep(&mut self) {
        self.journal.clear();
    }
}
