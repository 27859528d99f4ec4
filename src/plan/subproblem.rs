//! A piece cut out of a schedule, as a small problem of its own.
//!
//! Some tasks are free and all others stay where they are. Any valid plan of the subproblem, put
//! back, makes a valid plan of the whole.

use super::constraint::{Boundary, Constraint, Cut, Zone};
use super::lists::Lists;
use super::problem::{Mode, Problem, Task};
use super::schedule::Schedule;
use super::slot::{Limits, Slot, Slots};
use super::time::{FOREVER, Span, Ticks};

pub(super) struct Subproblem {
    pub problem: Problem,
    /// The free tasks' places in the whole, rising.
    pub tasks: Vec<usize>,
    /// Where they were when it was cut out.
    pub slots: Vec<Option<Slot>>,
}

impl Subproblem {
    /// Those of `free` that are placed must lie within the zone. `floor` is when the others end.
    pub fn cut(
        whole: &Schedule,
        free: Vec<usize>,
        zone: Zone,
        budgets: &[usize],
        floor: Ticks,
    ) -> Self {
        let source = whole.problem();
        let (mut tasks, mut modes, mut windows) = (Vec::new(), Vec::new(), Lists::default());
        let mut slots = Vec::with_capacity(free.len());
        for &task in &free {
            let mut boundary = Boundary {
                limits: Limits::NONE,
                is_needed: source.tasks[task].is_needed,
            };
            (source.constraints).bound_from_outside(whole.slots(), task, &free, &mut boundary);
            let first = modes.len();
            let add = |mode, limits| add_mode((&mut modes, &mut windows), source, mode, limits);
            slots.push(add_modes(whole, task, zone, boundary.limits, add));
            tasks.push(Task {
                modes: first..modes.len(),
                reward: source.tasks[task].reward,
                is_needed: boundary.is_needed,
                is_pinned: source.tasks[task].is_pinned,
            });
        }
        let cut = Cut {
            zone,
            budgets,
            tasks: &free,
            all_modes: &Vec::from_iter(free.iter().flat_map(|&task| source.modes_of(task))),
            modes: &Vec::from_iter(modes.iter().map(|mode| mode.origin)),
        };
        let (constraints, mut initial) = source.constraints.restrict(whole.states(), &cut);
        for (task, slot) in slots.iter().enumerate() {
            slot.inspect(|&slot| constraints.apply(&mut initial, task, slot, -1));
        }
        let preference = |mode: &Mode| {
            source
                .preferences
                .get(mode.origin)
                .copied()
                .unwrap_or_default()
        };
        let preferred = if source.has_preferences() {
            &modes[..]
        } else {
            &[]
        };
        let problem = Problem {
            preferences: preferred.iter().map(preference).collect(),
            tasks,
            modes,
            windows,
            constraints,
            initial,
            floor,
            step: source.step,
        };
        Self {
            problem,
            tasks: free,
            slots,
        }
    }

    /// A plan of the subproblem, as slots of tasks of the whole.
    pub fn in_whole(&self, slots: &Slots) -> impl Iterator<Item = (usize, Option<Slot>)> {
        let restored = |slot: Slot| Slot {
            mode: self.problem.modes[slot.mode].origin,
            ..slot
        };
        let slots = slots.iter().map(move |slot| slot.map(restored));
        self.tasks.iter().copied().zip(slots)
    }
}

/// Gives `add` each mode of a task with its limits in the zone, and returns the task's slot under
/// the number that `add` gives its mode.
fn add_modes(
    whole: &Schedule,
    task: usize,
    zone: Zone,
    limits: Limits,
    mut add: impl FnMut(usize, Limits) -> Option<usize>,
) -> Option<Slot> {
    let (source, current, mut slot) = (whole.problem(), whole.slot(task), None);
    for mode in source.modes_of(task) {
        let teardown = source.constraints.cumulative.teardown(mode);
        let end = zone.span.to - teardown * Ticks::from(zone.span.to < FOREVER);
        let limits = limits.within(Span::new(zone.span.from, end));
        let ready = zone.span.from + source.setup(mode) * Ticks::from(zone.holds_setups);
        let mut added = add(mode, limits.starting_from(ready));
        if let Some(Slot { run, .. }) = current.filter(|slot| slot.mode == mode) {
            // A setup that began before the zone is good for this very start only.
            if run.from < ready {
                let starts = Span::new(run.from, run.from).and(limits.starts);
                added = add(mode, Limits { starts, ..limits });
            }
            slot = added.map(|mode| Slot { mode, run });
        }
    }
    debug_assert_eq!(slot.is_some(), current.is_some());
    slot
}

/// Copies a mode with `limits` folded into it, unless they leave it no window.
fn add_mode(
    (modes, all_windows): (&mut Vec<Mode>, &mut Lists<Span>),
    source: &Problem,
    origin: usize,
    limits: Limits,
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
    all_windows.push(windows);
    modes.push(Mode {
        origin,
        last_start,
        first_end,
        ..shape
    });
    Some(modes.len() - 1)
}
