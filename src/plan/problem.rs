//! A scenario in integers, laid out flat for speed. Nothing here knows names or decimals.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::ops::{Index, Range};

use super::grid::UNLIMITED;
use super::level::Level;
use super::profile::Profile;

/// Time, in steps of the time grid.
pub(super) type Ticks = i64;
/// A quantity, in steps of its resource's or store's grid.
pub(super) type Amount = i64;
/// Value, on a scale that keeps sums of it exact.
pub(super) type Worth = i128;

/// Later than anything that happens.
pub(super) const FOREVER: Ticks = UNLIMITED;
/// Earlier than anything that happens.
pub(super) const DAWN: Ticks = -UNLIMITED;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Span {
    pub from: Ticks,
    pub to: Ticks,
}

impl Span {
    pub const ALWAYS: Self = Self::new(0, FOREVER);

    pub const fn new(from: Ticks, to: Ticks) -> Self {
        Self { from, to }
    }

    pub fn length(self) -> Ticks {
        self.to - self.from
    }

    /// What both cover. It runs backward if they do not meet.
    pub fn and(self, other: Self) -> Self {
        Self::new(self.from.max(other.from), self.to.min(other.to))
    }

    /// The least span that covers both.
    pub fn hull(self, other: Self) -> Self {
        Self::new(self.from.min(other.from), self.to.max(other.to))
    }

    /// Whether they share more than an instant.
    pub fn overlaps(self, other: Self) -> bool {
        self.and(other).length() > 0
    }
}

/// Many short lists in one allocation.
#[derive(Clone, Debug)]
pub(super) struct Lists<T> {
    items: Vec<T>,
    bounds: Vec<u32>,
}

impl<T> Default for Lists<T> {
    fn default() -> Self {
        Self {
            items: Vec::new(),
            bounds: vec![0],
        }
    }
}

impl<T> Lists<T> {
    pub fn push(&mut self, list: impl IntoIterator<Item = T>) {
        self.items.extend(list);
        self.bounds.push(self.items.len() as u32);
    }

    /// The items of every list.
    pub fn all(&self) -> &[T] {
        &self.items
    }
}

impl<T> Index<usize> for Lists<T> {
    type Output = [T];

    #[inline]
    fn index(&self, list: usize) -> &[T] {
        &self.items[self.bounds[list] as usize..self.bounds[list + 1] as usize]
    }
}

#[derive(Clone, Debug)]
pub(super) struct Task {
    pub modes: Range<usize>,
    /// What it earns at full length.
    pub weight: Worth,
    /// What each tick short of that costs.
    pub rate: Worth,
    pub mandatory: bool,
    /// Something outside the problem depends on it, so it may move but has to stay placed.
    pub pinned: bool,
}

/// One way to run a task: an option, or the task itself if it has none.
#[derive(Clone, Copy, Debug)]
pub(super) struct Mode {
    /// Which option; in a part of a problem, which mode of the whole.
    pub origin: usize,
    pub shortest: Ticks,
    pub longest: Ticks,
    /// With `first_end`, the limits that windows cannot express.
    pub last_start: Ticks,
    pub first_end: Ticks,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Need {
    pub resource: usize,
    pub amount: Amount,
    /// What has to be free: more than `amount` where one mode's holds on a resource overlap.
    pub level: Amount,
    pub setup: Ticks,
    pub teardown: Ticks,
}

impl Need {
    /// When the resource is held for a run.
    pub fn hold(&self, run: Span) -> Span {
        Span::new(run.from - self.setup, run.to + self.teardown)
    }
}

/// All that a task does to one store.
#[derive(Clone, Copy, Debug)]
pub(super) struct Change {
    pub store: usize,
    pub at_start: Amount,
    pub at_end: Amount,
}

impl Change {
    /// When the level moves for a run, and by how much.
    pub fn edges(&self, run: Span) -> [(Ticks, Amount); 2] {
        [(run.from, self.at_start), (run.to, self.at_end)]
    }
}

/// A precedence, seen from one end.
#[derive(Clone, Copy, Debug)]
pub(super) struct Link {
    /// The task at the other end.
    pub task: usize,
    pub lag: Ticks,
    pub max_lag: Ticks,
}

impl Link {
    /// When the second task may start, given the run of the first.
    pub fn starts_after(&self, first: Span) -> Span {
        Span::new(first.to + self.lag, first.to + self.max_lag)
    }

    /// When the first task may end, given the run of the second.
    pub fn ends_before(&self, second: Span) -> Span {
        Span::new(second.from - self.max_lag, second.from - self.lag)
    }

    pub fn allows(&self, first: Span, second: Span) -> bool {
        (self.lag..=self.max_lag).contains(&(second.from - first.to))
    }
}

/// How and when a task runs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Slot {
    pub mode: usize,
    pub run: Span,
}

/// A plan's rank: greater is better.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Score {
    pub tally: Tally,
    pub finish: Reverse<Ticks>,
}

impl Score {
    /// Below that of any plan.
    pub const WORST: Self = Self {
        tally: Tally {
            mandatory: 0,
            worth: -1,
            placed: 0,
        },
        finish: Reverse(FOREVER),
    };
}

/// The part of a plan's rank that is a sum over its tasks.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Tally {
    pub mandatory: usize,
    pub worth: Worth,
    pub placed: usize,
}

impl Tally {
    pub fn count(&mut self, task: &Task, worth: Worth) {
        self.mandatory += usize::from(task.mandatory);
        self.worth += worth;
        self.placed += 1;
    }

    pub fn discount(&mut self, task: &Task, worth: Worth) {
        self.mandatory -= usize::from(task.mandatory);
        self.worth -= worth;
        self.placed -= 1;
    }
}

#[derive(Clone, Debug, Default)]
pub(super) struct Problem {
    pub tasks: Vec<Task>,
    /// By task, as are `predecessors` and `successors`.
    pub changes: Lists<Change>,
    pub predecessors: Lists<Link>,
    pub successors: Lists<Link>,
    pub modes: Vec<Mode>,
    /// By mode, as are `needs`. Each list is in time order.
    pub windows: Lists<Span>,
    pub needs: Lists<Need>,
    /// What is free while none of the tasks is placed.
    pub resources: Vec<Profile>,
    pub stores: Vec<Level>,
    /// No plan finishes earlier than this, because of work outside the problem.
    pub floor: Ticks,
}

impl Problem {
    pub fn modes_of(&self, task: usize) -> Range<usize> {
        self.tasks[task].modes.clone()
    }

    /// What a task earns in a slot.
    pub fn worth(&self, task: usize, slot: Slot) -> Worth {
        let short_by = (self.modes[slot.mode].longest - slot.run.length()).max(0);
        self.tasks[task].weight - self.tasks[task].rate * Worth::from(short_by)
    }

    /// From the opening of a task's first window to the close of its last.
    pub fn reach(&self, task: usize) -> Span {
        let of_mode = |mode: usize| {
            let windows = &self.windows[mode];
            Some(windows.first()?.hull(*windows.last()?))
        };
        let reach = self.modes_of(task).filter_map(of_mode).reduce(Span::hull);
        reach.unwrap_or(Span::new(0, 0))
    }

    /// How many windows the modes have, and how many steps the resources.
    pub fn breakpoints(&self) -> usize {
        self.windows.all().len() + self.resources.iter().map(Profile::steps).sum::<usize>()
    }

    /// The mean length of a run, and at least 1.
    pub fn typical_length(&self) -> Ticks {
        let total: i128 = self.modes.iter().map(|m| i128::from(m.longest)).sum();
        (total / self.modes.len().max(1) as i128).max(1) as Ticks
    }

    /// The longest teardown of a mode.
    pub fn trail(&self, mode: usize) -> Ticks {
        let teardowns = self.needs[mode].iter().map(|need| need.teardown);
        teardowns.max().unwrap_or(0)
    }

    /// The longest setup of a mode.
    pub fn lead(&self, mode: usize) -> Ticks {
        let setups = self.needs[mode].iter().map(|need| need.setup);
        setups.max().unwrap_or(0)
    }

    /// Every task after its predecessors. Of those that could come next, the one with the least
    /// key does, and of those the first.
    pub fn order_by<K: Ord>(&self, mut key: impl FnMut(usize) -> K) -> Vec<usize> {
        let count = self.tasks.len();
        let mut sorted: Vec<usize> = (0..count).collect();
        sorted.sort_by_cached_key(|&task| key(task));
        let mut rank = vec![0; count];
        for (place, &task) in sorted.iter().enumerate() {
            rank[task] = place;
        }
        // Only a task that was passed over while it waited needs the heap.
        let mut waiting: Vec<usize> = (0..count).map(|t| self.predecessors[t].len()).collect();
        let (mut order, mut overdue) = (Vec::with_capacity(count), BinaryHeap::new());
        for (place, &task) in sorted.iter().enumerate() {
            let mut next = (waiting[task] == 0).then_some(task);
            while let Some(task) = next {
                order.push(task);
                for link in &self.successors[task] {
                    waiting[link.task] -= 1;
                    if waiting[link.task] == 0 && rank[link.task] < place {
                        overdue.push(Reverse(rank[link.task]));
                    }
                }
                next = overdue.pop().map(|Reverse(place)| sorted[place]);
            }
        }
        order
    }

    /// Every task after its predecessors.
    pub fn order(&self) -> Vec<usize> {
        self.order_by(|task| task)
    }
}
