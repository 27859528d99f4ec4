//! A piece cut out of a schedule, as a small problem of its own.
//!
//! Some tasks are free and all others stay where they are. Any valid plan of the part, put back,
//! makes a valid plan of the whole.

use super::level::{Band, Level};
use super::problem::{Change, FOREVER, Link, Mode, Need, Problem, Slot, Span, Task, Ticks};
use super::profile::{Profile, Step};
use super::schedule::{Limits, Schedule};

/// Where a part lies in time.
#[derive(Clone, Copy)]
pub(super) struct Zone {
    /// Free tasks run, and tear down, within this.
    pub span: Span,
    /// Whether their setups lie within it too, but for those of tasks that keep their start.
    pub holds_setups: bool,
    /// Whether the free tasks have to leave each store as they found it when the zone ends.
    pub balances_stores: bool,
}

impl Zone {
    pub const ALWAYS: Self = Self {
        span: Span::ALWAYS,
        holds_setups: false,
        balances_stores: false,
    };
}

pub(super) struct Part {
    pub problem: Problem,
    /// The free tasks' places in the whole, rising.
    pub tasks: Vec<usize>,
    /// Where they were when the part was cut.
    pub slots: Vec<Option<Slot>>,
}

impl Part {
    /// Those of `tasks` that are placed must lie within the zone. `floor` is when the others end.
    pub fn cut(whole: &Schedule, tasks: Vec<usize>, zone: Zone, floor: Ticks) -> Self {
        let mut part = Self {
            problem: Problem {
                floor,
                ..Problem::default()
            },
            slots: Vec::with_capacity(tasks.len()),
            tasks,
        };
        let source = whole.problem;
        let modes = part.tasks.iter().flat_map(|&task| source.modes_of(task));
        let needs = modes.flat_map(|mode| &source.needs[mode]);
        let resources = distinct(needs.clone().map(|need| need.resource));
        let changes = part.tasks.iter().flat_map(|&task| &source.changes[task]);
        let stores = distinct(changes.map(|change| change.store));
        let held = needs.fold(zone.span, |held, need| held.hull(need.hold(zone.span)));
        for index in 0..part.tasks.len() {
            part.add_task(whole, part.tasks[index], zone, &resources, &stores);
        }
        let problem = &mut part.problem;
        let profile = |&resource: &usize| {
            let steps = whole.resources[resource].steps_from(held.from);
            Profile::new(steps.take_while(|step| step.time <= held.to))
        };
        problem.resources = resources.iter().map(profile).collect();
        let level = |&store: &usize| cut_level(&whole.stores[store], zone);
        problem.stores = stores.iter().map(level).collect();
        // Those still carry the free tasks.
        let mut emptied = Schedule::new(problem);
        for (task, slot) in part.slots.iter().enumerate() {
            slot.inspect(|&slot| emptied.load(task, slot, -1));
        }
        (problem.resources, problem.stores) = (emptied.resources, emptied.stores);
        part
    }

    fn add_task(
        &mut self,
        whole: &Schedule,
        task: usize,
        zone: Zone,
        resources: &[usize],
        stores: &[usize],
    ) {
        let (source, current) = (whole.problem, whole.slots[task]);
        let inside = |link: &Link| {
            let task = self.tasks.binary_search(&link.task).ok()?;
            Some(Link { task, ..*link })
        };
        let outside = |link: &&Link| inside(link).is_none();
        let (mut limits, mut pinned) = (Limits::NONE, source.tasks[task].pinned);
        for link in source.predecessors[task].iter().filter(outside) {
            limits.starts = limits.starts.and(match whole.slots[link.task] {
                Some(Slot { run, .. }) => link.starts_after(run),
                None => Span::new(FOREVER, 0),
            });
        }
        for link in source.successors[task].iter().filter(outside) {
            if let Some(Slot { run, .. }) = whole.slots[link.task] {
                (limits.ends, pinned) = (limits.ends.and(link.ends_before(run)), true);
            }
        }
        let problem = &mut self.problem;
        (problem.predecessors).push(source.predecessors[task].iter().filter_map(inside));
        (problem.successors).push(source.successors[task].iter().filter_map(inside));
        let renumbered = |change: &Change| Change {
            store: stores.partition_point(|&store| store < change.store),
            ..*change
        };
        (problem.changes).push(source.changes[task].iter().map(renumbered));
        let (first, mut slot) = (problem.modes.len(), None);
        for mode in source.modes_of(task) {
            let trail = source.trail(mode) * Ticks::from(zone.span.to < FOREVER);
            let limits = limits.within(Span::new(zone.span.from, zone.span.to - trail));
            let lead = source.lead(mode) * Ticks::from(zone.holds_setups);
            let ready = zone.span.from + lead;
            let mut added = add_mode(
                problem,
                source,
                mode,
                limits.starting_from(ready),
                resources,
            );
            if let Some(Slot { run, .. }) = current.filter(|slot| slot.mode == mode) {
                if run.from < ready {
                    let starts = Span::new(run.from, run.from).and(limits.starts);
                    added = add_mode(
                        problem,
                        source,
                        mode,
                        Limits { starts, ..limits },
                        resources,
                    );
                }
                slot = added.map(|mode| Slot { mode, run });
            }
        }
        debug_assert_eq!(slot.is_some(), current.is_some());
        self.slots.push(slot);
        problem.tasks.push(Task {
            modes: first..problem.modes.len(),
            pinned,
            ..source.tasks[task]
        });
    }

    /// A plan of the part, as slots of tasks of the whole.
    pub fn in_whole(&self, slots: &[Option<Slot>]) -> impl Iterator<Item = (usize, Option<Slot>)> {
        let restored = |slot: Slot| Slot {
            mode: self.problem.modes[slot.mode].origin,
            ..slot
        };
        let slots = slots.iter().map(move |slot| slot.map(restored));
        self.tasks.iter().copied().zip(slots)
    }
}

/// Copies a mode with `limits` folded into it, unless they leave it no window.
fn add_mode(
    problem: &mut Problem,
    source: &Problem,
    origin: usize,
    limits: Limits,
    resources: &[usize],
) -> Option<usize> {
    let shape = source.modes[origin];
    let last_start = shape.last_start.min(limits.starts.to);
    let first_end = shape.first_end.max(limits.ends.from);
    let first_start = limits.starts.from.max(first_end - shape.longest);
    let bounds = Span::new(first_start, limits.ends.to.min(last_start + shape.longest));
    let windows = &source.windows[origin];
    let mut windows = windows[windows.partition_point(|window| window.to < bounds.from)..]
        .iter()
        .take_while(|window| window.from <= bounds.to)
        .map(|window| window.and(bounds))
        .filter(|w| w.length() >= shape.shortest && w.from <= last_start && w.to >= first_end)
        .peekable();
    windows.peek()?;
    problem.windows.push(windows);
    let renumbered = |need: &Need| Need {
        resource: resources.partition_point(|&resource| resource < need.resource),
        ..*need
    };
    (problem.needs).push(source.needs[origin].iter().map(renumbered));
    problem.modes.push(Mode {
        origin,
        last_start,
        first_end,
        ..shape
    });
    Some(problem.modes.len() - 1)
}

/// A store's level within a zone. All that follows is summed up in two steps, at its extremes.
fn cut_level(store: &Level, zone: Zone) -> Level {
    let Span { from, to } = zone.span;
    let within = store.steps_from(from).filter(|step| step.time >= from);
    let Band { low, high } = match zone.balances_stores {
        true => Band {
            low: 0,
            high: store.capacity,
        },
        false => store.extremes_from(to + 1),
    };
    let after = [(to + 1, low), (to + 2, high)].map(|(time, value)| Step { time, value });
    let after = after.into_iter().filter(|_| to < FOREVER);
    let steps = within.take_while(|step| step.time <= to).chain(after);
    Level::new(store.capacity, store.at(from - 1), steps)
}

fn distinct(indices: impl Iterator<Item = usize>) -> Vec<usize> {
    let mut indices: Vec<usize> = indices.collect();
    indices.sort_unstable();
    indices.dedup();
    indices
}
