//! A scenario in integers, laid out flat for speed. Nothing here knows names or decimals.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::ops::Range;

use super::constraint::{Change, Constraint, Constraints, Link, Need, States};
use super::lists::Lists;
use super::objective::{Preference, Reward, Worth};
use super::slot::Slot;
use super::time::{Effect, FOREVER, Level, Profile, Span, Ticks};

#[derive(Clone, Debug)]
pub(super) struct Task {
    pub modes: Range<usize>,
    pub reward: Reward,
    /// Something outside the problem depends on it, so it may move but has to stay placed.
    pub is_needed: bool,
    /// It has only one start, and so goes before other mandatory tasks.
    pub is_pinned: bool,
}

/// One way to run a task: an option, or the task itself if it has none.
#[derive(Clone, Copy, Debug)]
pub(super) struct Mode {
    /// Which option; in a subproblem, which mode of the whole.
    pub origin: usize,
    pub shortest: Ticks,
    pub longest: Ticks,
    /// With `first_end`, the limits that windows cannot express.
    pub last_start: Ticks,
    pub first_end: Ticks,
}

#[derive(Clone, Debug)]
pub(super) struct Problem {
    pub tasks: Vec<Task>,
    pub modes: Vec<Mode>,
    /// By mode. Each list is in time order.
    pub windows: Lists<Span>,
    /// By mode, as far as the last task that has any.
    pub preferences: Vec<Preference>,
    pub constraints: Constraints,
    /// Their state while none of the tasks is placed.
    pub initial: States,
    /// No plan finishes earlier than this, because of work outside the problem.
    pub floor: Ticks,
    /// Every start and end is a multiple of this, and so is every mode's least and greatest length.
    pub step: Ticks,
}

impl Problem {
    pub fn modes_of(&self, task: usize) -> Range<usize> {
        self.tasks[task].modes.clone()
    }

    /// What is free of each resource while none of the tasks is placed.
    pub fn resources(&self) -> &[Profile] {
        &self.initial.cumulative.free
    }

    /// The level of each store while none of the tasks is placed.
    pub fn stores(&self) -> &[Level] {
        &self.initial.reservoir.levels
    }

    #[inline]
    pub fn needs(&self, mode: usize) -> &[Need] {
        &self.constraints.cumulative.needs[mode]
    }

    /// The longest setup of a mode.
    pub fn setup(&self, mode: usize) -> Ticks {
        self.constraints.cumulative.setup(mode)
    }

    #[inline]
    pub fn changes(&self, task: usize) -> &[Change] {
        &self.constraints.reservoir.changes[task]
    }

    #[inline]
    pub fn predecessors(&self, task: usize) -> &[Link] {
        &self.constraints.temporal.predecessors[task]
    }

    #[inline]
    pub fn successors(&self, task: usize) -> &[Link] {
        &self.constraints.temporal.successors[task]
    }

    /// To its predecessors, and then to its successors.
    pub fn links(&self, task: usize) -> impl Iterator<Item = &Link> {
        self.predecessors(task).iter().chain(self.successors(task))
    }

    /// The predecessors without which a task cannot be placed.
    #[inline]
    pub fn needed_predecessors(&self, task: usize) -> impl Iterator<Item = usize> {
        self.constraints.temporal.needed(task)
    }

    /// Marks, by task, all that the marked tasks need too.
    pub fn add_ancestors(&self, marked: &mut [bool]) {
        let mut open = Vec::from_iter((0..marked.len()).filter(|&task| marked[task]));
        while let Some(task) = open.pop() {
            let needed = self.needed_predecessors(task);
            open.extend(needed.filter(|&it| !std::mem::replace(&mut marked[it], true)));
        }
    }

    /// The least and the greatest length of a task, in any mode.
    pub fn lengths(&self, task: usize) -> Span {
        let of_mode = |mode: usize| Span::new(self.modes[mode].shortest, self.modes[mode].longest);
        let all = self.modes_of(task).map(of_mode).reduce(Span::hull);
        all.unwrap_or(Span::new(0, 0))
    }

    /// By task, the longest path from its start to the finish, through tasks that need it.
    pub fn tails(&self) -> Vec<Ticks> {
        let run = |task: usize| {
            let own = self.modes_of(task).map(|mode| self.modes[mode].longest);
            Span::new(0, own.min().unwrap_or(0))
        };
        let mut tails = vec![0; self.tasks.len()];
        for task in self.order().into_iter().rev() {
            let own = run(task);
            let after = self.successors(task).iter().filter(|link| link.is_required);
            let through = |link: &Link| link.offsets(own, run(link.task)).from + tails[link.task];
            tails[task] = after.map(through).fold(own.to, Ticks::max);
        }
        tails
    }

    /// How much shorter a slot is than its mode's full length.
    #[inline]
    pub fn shortfall(&self, slot: Slot) -> Ticks {
        (self.modes[slot.mode].longest - slot.run.length()).max(0)
    }

    /// What a task earns in a slot.
    #[inline(always)]
    pub fn worth(&self, task: usize, slot: Slot) -> Worth {
        match &self.tasks[task].reward {
            reward if reward.has_preferences => self.preferred_worth(slot),
            // Most tasks earn the same in any slot.
            reward if reward.rate == 0 => reward.weight,
            reward => reward.worth(self.shortfall(slot)),
        }
    }

    #[inline(never)]
    fn preferred_worth(&self, slot: Slot) -> Worth {
        self.preferences[slot.mode].worth(self.shortfall(slot), slot.run.to)
    }

    /// How much less a task earns in a slot than at its best, for a search that prices moves.
    #[inline(never)]
    pub fn loss(&self, task: usize, slot: Slot) -> f64 {
        (self.tasks[task].reward.weight - self.worth(task, slot)) as f64
    }

    /// Whether any task has option priorities or a due time, or is a cost.
    pub fn has_preferences(&self) -> bool {
        !self.preferences.is_empty()
    }

    /// Whether placing a task in a slot, and nothing else, takes something off a plan's rank.
    #[inline]
    pub fn is_a_loss(&self, task: usize, slot: Slot) -> bool {
        let Task {
            reward, is_needed, ..
        } = &self.tasks[task];
        reward.has_preferences && !reward.mandatory && !is_needed && self.worth(task, slot) < 0
    }

    /// Whether a task changes any store, in any mode.
    #[inline]
    pub fn uses_stores(&self, task: usize) -> bool {
        !self.changes(task).is_empty() || self.has_flows(task)
    }

    /// Whether it changes one that flows.
    #[inline(always)]
    pub fn has_flows(&self, task: usize) -> bool {
        self.constraints.flow.may_be_violated() && self.flow_effects(task).next().is_some()
    }

    /// What each of a task's modes does to each store that flows.
    #[inline]
    pub fn flow_effects(&self, task: usize) -> impl Iterator<Item = &(usize, Effect)> {
        let flow = &self.constraints.flow;
        let modes = if flow.may_be_violated() {
            self.modes_of(task)
        } else {
            0..0
        };
        modes.flat_map(|mode| flow.effects(mode))
    }

    /// The last due time, or the last change to a store that flows while no task is placed.
    pub fn last_event(&self) -> Ticks {
        let flows = self
            .constraints
            .flow
            .stores()
            .iter()
            .map(|&it| self.initial.flow.levels[it].last_change());
        flows
            .chain(self.preferences.iter().map(|it| it.due))
            .fold(0, Ticks::max)
    }

    /// Whether some task changes some store.
    pub fn has_stores(&self) -> bool {
        self.constraints.reservoir.may_be_violated() || self.constraints.flow.may_be_violated()
    }

    /// Marks, by task, those that are `wanted` and those that could supply them: by filling a store
    /// that a marked task drains, or the other way round. A driven store wants its own.
    pub fn with_suppliers(&self, wanted: &[bool]) -> Vec<bool> {
        let (
            Constraints {
                reservoir, flow, ..
            },
            stepped,
        ) = (&self.constraints, self.stores().len());
        // Stores that flow are numbered after the others.
        let sides = |task| {
            let steps = reservoir
                .shifts(task, Span::ALWAYS)
                .map(|it| (it.store, it.fills));
            let flows = self.flow_effects(task).flat_map(|&(store, effect)| {
                [false, true]
                    .into_iter()
                    .filter(move |&it| effect.moves(it))
                    .map(move |it| (stepped + store, it))
            });
            steps
                .chain(flows)
                .map(|(store, fills)| (store, usize::from(fills)))
        };
        let mut tasks = vec![[Vec::new(), Vec::new()]; stepped + self.initial.flow.levels.len()];
        for task in 0..wanted.len() {
            sides(task).for_each(|(store, side)| tasks[store][side].push(task));
        }
        let mut marked = wanted.to_vec();
        for store in flow.driven() {
            let level = &self.initial.flow.levels[store];
            for stray in level.strays(0) {
                let suppliers =
                    std::mem::take(&mut tasks[stepped + store][usize::from(!stray.overflows)]);
                suppliers.into_iter().for_each(|it| marked[it] = true);
            }
        }
        let mut open = Vec::from_iter((0..marked.len()).filter(|&it| marked[it]));
        while let Some(task) = open.pop() {
            for (store, side) in sides(task) {
                let suppliers = std::mem::take(&mut tasks[store][1 - side]).into_iter();
                open.extend(suppliers.filter(|&it| !std::mem::replace(&mut marked[it], true)));
            }
        }
        marked
    }

    /// From the opening of a task's first window to the close of its last.
    pub fn window_hull(&self, task: usize) -> Span {
        let of_mode = |mode: usize| {
            let windows = &self.windows[mode];
            Some(windows.first()?.hull(*windows.last()?))
        };
        let hull = self.modes_of(task).filter_map(of_mode).reduce(Span::hull);
        hull.unwrap_or(Span::new(0, 0))
    }

    /// How many windows the modes have, and how many steps the resources.
    pub fn breakpoints(&self) -> usize {
        let profiles = self.resources().iter();
        self.windows.total() + profiles.map(Profile::steps).sum::<usize>()
    }

    /// Whether tasks that are packed as tightly as their lags and margins allow are on the time step.
    pub fn packs_on_step(&self) -> bool {
        let Constraints {
            cumulative,
            temporal,
            ..
        } = &self.constraints;
        let margins = cumulative
            .needs
            .all()
            .flat_map(|it| [it.setup, it.teardown]);
        let mut times = margins.chain(temporal.predecessors.all().map(|link| link.lag));
        self.step == 1 || times.all(|time| time % self.step == 0)
    }

    /// Whether anything but resources and plain precedences can keep a task out.
    pub fn is_tight(&self) -> bool {
        self.constraints.may_be_violated()
            || self.constraints.temporal.can_hold_back()
            || (0..self.tasks.len()).any(|task| self.window_hull(task).to < FOREVER)
    }

    /// The mean length of a run, and at least 1.
    pub fn typical_length(&self) -> Ticks {
        let total: i128 = self.modes.iter().map(|m| i128::from(m.longest)).sum();
        (total / self.modes.len().max(1) as i128).max(1) as Ticks
    }

    /// A gain in the finish that is worth a search of its own, whatever the unit of time.
    pub fn small_gain(&self) -> Ticks {
        (self.typical_length() / 16).max(self.step)
    }

    /// A topological order: every task after the predecessors that it needs. Of those that could
    /// come next, the one with the least key does, and of those the first.
    pub fn order_by<K: Ord>(&self, key: impl FnMut(usize) -> K) -> Vec<usize> {
        self.order_from(0, key)
    }

    /// The same for the tasks from `first` on, as if there were no others.
    pub fn order_from<K: Ord>(&self, first: usize, key: impl FnMut(usize) -> K) -> Vec<usize> {
        let tasks = (first..self.tasks.len()).collect();
        self.order_among(tasks, |task| task.checked_sub(first), key)
    }

    /// The same for any `tasks`, which rise. `place` tells where a task is among them.
    pub fn order_among<K: Ord>(
        &self,
        tasks: Vec<usize>,
        place: impl Fn(usize) -> Option<usize>,
        mut key: impl FnMut(usize) -> K,
    ) -> Vec<usize> {
        let mut sorted: Vec<usize> = (0..tasks.len()).collect();
        sorted.sort_by_cached_key(|&it| key(tasks[it]));
        let mut ranks = vec![0; tasks.len()];
        for (rank, &it) in sorted.iter().enumerate() {
            ranks[it] = rank;
        }
        let linked = |link: &Link| place(link.task).filter(|_| link.is_required);
        let blockers = |&task| self.predecessors(task).iter().filter_map(linked).count();
        let mut waiting: Vec<usize> = tasks.iter().map(blockers).collect();
        // Only a task that was passed over while it waited needs the heap.
        let (mut order, mut overdue) = (Vec::with_capacity(tasks.len()), BinaryHeap::new());
        for (rank, &first) in sorted.iter().enumerate() {
            let mut next = (waiting[first] == 0).then_some(first);
            while let Some(it) = next {
                order.push(tasks[it]);
                for after in self.successors(tasks[it]).iter().filter_map(linked) {
                    waiting[after] -= 1;
                    if waiting[after] == 0 && ranks[after] < rank {
                        overdue.push(Reverse(ranks[after]));
                    }
                }
                next = overdue.pop().map(|Reverse(rank)| sorted[rank]);
            }
        }
        order
    }

    /// Every task after the predecessors that it needs.
    pub fn order(&self) -> Vec<usize> {
        self.order_by(|task| task)
    }
}
