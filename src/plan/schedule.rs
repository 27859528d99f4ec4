//! A plan being worked on: slots for some tasks, and what those leave of each resource and store.
//!
//! Greedy placement, search and repair all find room through [`Schedule::openings`].

use std::cmp::Reverse;

use super::level::Level;
use super::problem::{DAWN, FOREVER, Problem, Score, Slot, Span, Tally, Ticks};
use super::profile::{Profile, Step, Stretch};

/// When a task may start and when it may end, both ends of each span included.
#[derive(Clone, Copy, Debug)]
pub(super) struct Limits {
    pub starts: Span,
    pub ends: Span,
    /// Whether to keep stores in range between a task's start and its end.
    pub heeds_stores: bool,
}

impl Limits {
    pub const NONE: Self = Self {
        starts: Span::ALWAYS,
        ends: Span::ALWAYS,
        heeds_stores: false,
    };

    pub fn starting_from(mut self, time: Ticks) -> Self {
        self.starts.from = self.starts.from.max(time);
        self
    }

    pub fn ending_by(mut self, time: Ticks) -> Self {
        self.ends.to = self.ends.to.min(time);
        self
    }

    pub fn within(self, span: Span) -> Self {
        self.starting_from(span.from).ending_by(span.to)
    }

    /// Only runs that have an instant in common with `span`.
    pub fn touching(mut self, span: Span) -> Self {
        self.starts.to = self.starts.to.min(span.to);
        self.ends.from = self.ends.from.max(span.from);
        self
    }
}

/// A stretch of time in which a mode can run.
#[derive(Clone, Copy, Debug)]
pub(super) struct Opening {
    pub mode: usize,
    /// From the first start to the last end.
    pub span: Span,
    pub last_start: Ticks,
    pub first_end: Ticks,
    /// Every length from this to `longest` fits.
    pub shortest: Ticks,
    pub longest: Ticks,
}

impl Opening {
    /// The first and the last start for a run of `length`.
    pub fn starts(&self, length: Ticks) -> Span {
        Span::new(self.span.from, self.last_start)
            .and(Span::new(self.first_end - length, self.span.to - length))
    }

    pub fn slot(&self, start: Ticks, length: Ticks) -> Slot {
        Slot {
            mode: self.mode,
            run: Span::new(start, start + length),
        }
    }

    pub fn earliest(&self, length: Ticks) -> Slot {
        self.slot(self.starts(length).from, length)
    }

    pub fn latest(&self, length: Ticks) -> Slot {
        self.slot(self.starts(length).to, length)
    }
}

/// How much of each opening a caller needs to see.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Extent {
    /// All of it.
    Whole,
    /// Enough for a run of full length. The search ends with the first opening that has that.
    Enough,
}

#[derive(Clone)]
pub(super) struct Schedule<'p> {
    pub problem: &'p Problem,
    pub slots: Vec<Option<Slot>>,
    pub resources: Vec<Profile>,
    pub stores: Vec<Level>,
    pub tally: Tally,
}

impl<'p> Schedule<'p> {
    pub fn new(problem: &'p Problem) -> Self {
        Self {
            problem,
            slots: vec![None; problem.tasks.len()],
            resources: problem.resources.clone(),
            stores: problem.stores.clone(),
            tally: Tally::default(),
        }
    }

    /// Takes `slots` as they are, unchecked.
    pub fn with(problem: &'p Problem, slots: &[Option<Slot>]) -> Self {
        let mut schedule = Self::new(problem);
        schedule.adopt(slots);
        schedule
    }

    /// Changes to `slots`, unchecked.
    pub fn adopt(&mut self, slots: &[Option<Slot>]) {
        for (task, &slot) in slots.iter().enumerate() {
            self.set(task, slot);
        }
    }

    pub fn finish(&self) -> Ticks {
        let ends = self.slots.iter().flatten().map(|slot| slot.run.to);
        ends.fold(self.problem.floor, Ticks::max)
    }

    pub fn score(&self) -> Score {
        Score {
            tally: self.tally,
            finish: Reverse(self.finish()),
        }
    }

    /// Gives a task a slot or none, unchecked, and returns the one that it had.
    pub fn set(&mut self, task: usize, slot: Option<Slot>) -> Option<Slot> {
        let (problem, old) = (self.problem, std::mem::replace(&mut self.slots[task], slot));
        if old == slot {
            return old;
        }
        if let Some(old) = old {
            (self.tally).discount(&problem.tasks[task], problem.worth(task, old));
            self.load(task, old, -1);
        }
        if let Some(slot) = slot {
            (self.tally).count(&problem.tasks[task], problem.worth(task, slot));
            self.load(task, slot, 1);
        }
        old
    }

    /// Applies a run's holds and changes with `sign` 1, and takes them back with -1.
    pub fn load(&mut self, task: usize, slot: Slot, sign: i64) {
        for need in &self.problem.needs[slot.mode] {
            self.resources[need.resource].add(need.hold(slot.run), -sign * need.amount);
        }
        for change in &self.problem.changes[task] {
            for (time, amount) in change.edges(slot.run) {
                self.stores[change.store].add(time, sign * amount);
            }
        }
    }

    /// Unplaces every task.
    pub fn clear(&mut self) {
        self.slots.fill(None);
        self.resources.clone_from(&self.problem.resources);
        self.stores.clone_from(&self.problem.stores);
        self.tally = Tally::default();
    }

    /// The earliest step at which a store is out of range, and that store.
    pub fn first_breach(&self) -> Option<(usize, Step)> {
        let stores = self.stores.iter().enumerate();
        let breaches = stores.filter_map(|(index, store)| Some((index, store.first_breach()?)));
        breaches.min_by_key(|(_, step)| step.time)
    }

    pub fn stores_are_in_range(&self) -> bool {
        self.first_breach().is_none()
    }

    /// What a task's predecessors leave it, or `None` while one of them is unplaced.
    pub fn after_predecessors(&self, task: usize) -> Option<Limits> {
        let mut limits = Limits::NONE;
        for link in &self.problem.predecessors[task] {
            limits.starts = limits
                .starts
                .and(link.starts_after(self.slots[link.task]?.run));
        }
        Some(limits)
    }

    /// What its predecessors and its placed successors leave it.
    pub fn between_neighbours(&self, task: usize) -> Option<Limits> {
        let mut links = self.problem.predecessors[task].iter();
        (links.all(|link| self.slots[link.task].is_some())).then(|| self.beside_placed(task))
    }

    /// What those of its predecessors and successors that are placed leave it.
    pub fn beside_placed(&self, task: usize) -> Limits {
        let mut limits = Limits::NONE;
        for link in &self.problem.predecessors[task] {
            if let Some(Slot { run, .. }) = self.slots[link.task] {
                limits.starts = limits.starts.and(link.starts_after(run));
            }
        }
        for link in &self.problem.successors[task] {
            if let Some(Slot { run, .. }) = self.slots[link.task] {
                limits.ends = limits.ends.and(link.ends_before(run));
            }
        }
        limits
    }

    /// Narrows `limits` so that the task drives no store out of range up to `horizon`.
    pub fn within_stores(&self, task: usize, mut limits: Limits, horizon: Ticks) -> Option<Limits> {
        limits.heeds_stores = true;
        for change in &self.problem.changes[task] {
            let (store, net) = (&self.stores[change.store], change.at_start + change.at_end);
            let settled = match net {
                0 => DAWN,
                _ => store.settles(store.accepting(net), horizon),
            };
            if settled == FOREVER {
                return None;
            }
            let edge = match change.at_end {
                0 => &mut limits.starts,
                _ => &mut limits.ends,
            };
            edge.from = edge.from.max(settled);
        }
        Some(limits)
    }

    /// All that the rest of the plan leaves an unplaced task, resources and windows aside.
    pub fn limits(&self, task: usize) -> Option<Limits> {
        self.within_stores(task, self.between_neighbours(task)?, FOREVER)
    }

    /// Shows `visit` the openings of one mode of an unplaced task in time order, until it says
    /// `false`.
    #[inline]
    pub fn openings(
        &self,
        task: usize,
        mode: usize,
        limits: Limits,
        extent: Extent,
        mut visit: impl FnMut(Opening) -> bool,
    ) {
        let shape = &self.problem.modes[mode];
        let last_start = limits.starts.to.min(shape.last_start);
        let first_end = limits.ends.from.max(shape.first_end);
        let shortest = shape.shortest.max(first_end - last_start);
        let first_start = limits.starts.from.max(first_end - shape.longest);
        let last_end = limits.ends.to.min(last_start + shape.longest);
        if shortest > shape.longest || first_end > last_end {
            return;
        }
        let windows = &self.problem.windows[mode];
        let least_end = first_end.max(first_start + shortest);
        for window in &windows[windows.partition_point(|window| window.to < least_end)..] {
            if window.from > last_start || window.from + shortest > last_end {
                return;
            }
            let bounds = window.and(Span::new(first_start, last_end));
            let mut begins = Span::new(bounds.from, last_start.min(bounds.to - shortest));
            while begins.from <= begins.to {
                let wanted = Stretch {
                    begins,
                    least: shortest,
                    ample: match extent {
                        Extent::Whole => bounds.to - begins.from,
                        Extent::Enough => shape.longest,
                    },
                };
                let Some(room) = self.room(task, mode, wanted, limits.heeds_stores) else {
                    break;
                };
                let span = room.and(bounds);
                let opening = Opening {
                    mode,
                    span,
                    last_start,
                    first_end,
                    shortest,
                    longest: shape.longest.min(span.length()),
                };
                let done = extent == Extent::Enough && opening.longest == shape.longest;
                if span.to >= first_end && (!visit(opening) || done) {
                    return;
                }
                begins.from = span.to - shortest + 1;
            }
        }
    }

    /// The first stretch as wanted in which a mode has all that it needs. Each need in turn moves
    /// the start to where it has room, until all agree.
    #[inline]
    pub fn room(&self, task: usize, mode: usize, wanted: Stretch, stores: bool) -> Option<Span> {
        let needs = &self.problem.needs[mode];
        let changes = match stores && wanted.least > 0 {
            true => &self.problem.changes[task],
            false => &[],
        };
        let count = needs.len() + changes.len();
        let (mut found, mut agreed, mut turn) = (Span::new(wanted.begins.from, FOREVER), 0, 0);
        while agreed < count {
            let begins = Span::new(found.from, wanted.begins.to);
            let mut room = Span::new(found.from, FOREVER);
            if let Some(need) = needs.get(turn) {
                let margins = need.setup + need.teardown;
                let hold = Stretch {
                    begins: Span::new(begins.from - need.setup, begins.to - need.setup),
                    least: wanted.least + margins,
                    ample: wanted.ample + margins,
                };
                if hold.least > 0 {
                    let free = self.resources[need.resource].room(need.level, hold)?;
                    room = Span::new(free.from + need.setup, free.to - need.teardown);
                }
            } else {
                let change = changes[turn - needs.len()];
                if change.at_start != 0 && change.at_end != 0 {
                    let store = &self.stores[change.store];
                    let band = store.accepting(change.at_start);
                    room = store.room(band, Stretch { begins, ..wanted })?;
                }
            }
            if room.from > found.from {
                (found, agreed) = (room, 1);
            } else {
                (found.to, agreed) = (found.to.min(room.to), agreed + 1);
            }
            turn = if turn + 1 == count { 0 } else { turn + 1 };
        }
        (found.length() >= wanted.least).then_some(found)
    }

    /// The longest run of a mode that fits, up to `length`, and of those the earliest.
    pub fn longest(&self, task: usize, mode: usize, limits: Limits, length: Ticks) -> Option<Slot> {
        let mut best: Option<Slot> = None;
        self.openings(task, mode, limits, Extent::Enough, |opening| {
            let fits = length.clamp(opening.shortest, opening.longest);
            if best.is_none_or(|best| fits > best.run.length()) {
                best = Some(opening.earliest(fits));
            }
            fits < length
        });
        best
    }

    /// The first opening of a mode, seen as far as a run of full length reaches.
    pub fn first_opening(&self, task: usize, mode: usize, limits: Limits) -> Option<Opening> {
        let mut first = None;
        self.openings(task, mode, limits, Extent::Enough, |opening| {
            first = Some(opening);
            false
        });
        first
    }

    /// Whether an unplaced task has room in a slot, as far as `limits` and resources go.
    pub fn admits(&self, task: usize, slot: Slot, limits: Limits) -> bool {
        let Span { from, to } = slot.run;
        let exactly = Limits {
            starts: limits.starts.and(Span::new(from, from)),
            ends: limits.ends.and(Span::new(to, to)),
            ..limits
        };
        self.first_opening(task, slot.mode, exactly).is_some()
    }
}
