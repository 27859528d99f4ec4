//! A schedule whose latest changes are priced, and can be taken back.

use crate::plan::objective::Price;
use crate::plan::problem::Problem;
use crate::plan::schedule::Schedule;
use crate::plan::slot::Slot;
use crate::plan::time::Ticks;

/// Turns a plan's rank into one number, of which annealing can give up a little.
#[derive(Clone, Copy)]
pub(super) struct Prices {
    /// For each mandatory task.
    pub mandatory: f64,
    /// Tasks that end after this cost `lateness` for each tick.
    pub due: Ticks,
    pub lateness: f64,
    /// For each tick of setup and teardown. A high temperature favours short tasks, which have
    /// more places to go; this charge makes up for the room that their margins waste.
    pub rent: f64,
}

pub(super) struct Candidate<'p> {
    pub schedule: Schedule<'p>,
    pub prices: Prices,
    /// By task.
    task_prices: Vec<Price>,
    /// By mode, the charge for its setup and teardown.
    rents: Vec<f64>,
    /// Each change since the last `keep` or `undo`, as the task and the slot that it had.
    pub journal: Vec<(usize, Option<Slot>)>,
    /// What those changes are worth.
    pub gain: f64,
}

impl<'p> Candidate<'p> {
    pub fn new(problem: &'p Problem, slots: &[Option<Slot>], prices: Prices) -> Self {
        let task_prices = problem
            .tasks
            .iter()
            .map(|it| it.reward.price(prices.mandatory));
        let rent = |mode: usize| {
            let held = problem.constraints.cumulative.holds(mode);
            prices.rent * held.map(|n| (n.setup + n.teardown) as f64).sum::<f64>()
        };
        Self {
            schedule: Schedule::with(problem, slots),
            prices,
            task_prices: task_prices.collect(),
            rents: (0..problem.modes.len()).map(rent).collect(),
            journal: Vec::new(),
            gain: 0.0,
        }
    }

    /// What a task earns at best.
    pub fn full_price(&self, task: usize) -> f64 {
        self.task_prices[task].full
    }

    /// The most that a task can add to what it earns now.
    pub fn potential(&self, task: usize) -> f64 {
        self.full_price(task).max(0.0) - self.price(task, self.schedule.slot(task))
    }

    #[inline(always)]
    pub fn price(&self, task: usize, slot: Option<Slot>) -> f64 {
        let Some(slot @ Slot { mode, run }) = slot else {
            return 0.0;
        };
        let (Price { full, rate }, problem) = (self.task_prices[task], self.schedule.problem());
        let loss = match problem.has_preferences() {
            true => problem.loss(task, slot),
            false => rate * (problem.modes[mode].longest - run.length()) as f64,
        };
        let late_by = (run.to - self.prices.due).max(0);
        full - self.rents[mode] - loss - self.prices.lateness * late_by as f64
    }

    /// Gives a task a slot or none, unchecked, and returns the one that it had.
    pub fn set(&mut self, task: usize, slot: Option<Slot>) -> Option<Slot> {
        let old = self.schedule.set(task, slot);
        if old != slot {
            self.gain += self.price(task, slot) - self.price(task, old);
            self.journal.push((task, old));
        }
        old
    }

    pub fn keep(&mut self) {
        self.journal.clear();
        self.gain = 0.0;
    }

    pub fn undo(&mut self) {
        // Only the first entry of each task matters.
        for (place, &(task, old)) in self.journal.iter().enumerate() {
            if self.journal[..place].iter().all(|entry| entry.0 != task) {
                self.schedule.set(task, old);
            }
        }
        self.keep();
    }
}
