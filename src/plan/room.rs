//! Where a task could run, given its windows and what the rules leave.
//!
//! Greedy placement, every search and repair all find room through [`Room::openings`].

use std::cmp::Reverse;

use super::constraint::{Constraint, States};
use super::objective::Worth;
use super::problem::Problem;
use super::slot::{Limits, Slot, SoftRules};
use super::time::{Span, Stretch, Ticks, first_true};

/// A stretch of time in which a mode can run.
#[derive(Clone, Copy, Debug)]
pub(super) struct Opening {
    pub mode: usize,
    /// From the first start to the last end.
    pub span: Span,
    pub last_start: Ticks,
    pub first_end: Ticks,
    /// Every length from this to `longest` fits, if it is a multiple of `step`. All the others here are.
    pub shortest: Ticks,
    pub longest: Ticks,
    step: Ticks,
}

impl Opening {
    /// The first and the last start for a run of `length`.
    pub fn starts(&self, length: Ticks) -> Span {
        Span::new(self.span.from, self.last_start)
            .and(Span::new(self.first_end - length, self.span.to - length))
    }

    /// `length` is rounded down to the time step.
    pub fn earliest(&self, length: Ticks) -> Slot {
        self.slot(length, |starts| starts.from)
    }

    pub fn latest(&self, length: Ticks) -> Slot {
        self.slot(length, |starts| starts.to)
    }

    /// The run that starts nearest to `time`.
    pub fn nearest(&self, length: Ticks, time: Ticks) -> Slot {
        let time = time - time.rem_euclid(self.step);
        self.slot(length, |starts| time.min(starts.to).max(starts.from))
    }

    /// The run that earns most, and of those the longest and then the earliest. The task has preferences.
    #[inline(never)]
    pub fn best(&self, problem: &Problem, task: usize) -> Slot {
        let Self {
            span,
            shortest,
            longest,
            step,
            ..
        } = *self;
        let ends = Span::new(
            self.first_end.max(span.from + shortest),
            span.to.min(self.last_start + longest),
        )
        .on_step(step);
        let due = problem.preferences[self.mode].due;
        let due = due - due.rem_euclid(step);
        // What it earns is linear between these ends, and between the least and the greatest length.
        let corners = [
            ends.from,
            span.from + longest,
            self.last_start + shortest,
            due,
            due + step,
        ];
        let slots = corners.into_iter().flat_map(|end| {
            let end = end.min(ends.to).max(ends.from);
            let lengths = [
                shortest.max(end - self.last_start),
                longest.min(end - span.from),
            ];
            lengths.map(|length| Slot {
                mode: self.mode,
                run: Span::new(end - length, end),
            })
        });
        slots
            .max_by_key(|&slot| merit(problem, task, slot))
            .expect("there are corners")
    }

    #[inline]
    fn slot(&self, length: Ticks, choose: impl FnOnce(Span) -> Ticks) -> Slot {
        let length = Span::new(0, length).on_step(self.step).to;
        let start = choose(self.starts(length).on_step(self.step));
        Slot {
            mode: self.mode,
            run: Span::new(start, start + length),
        }
    }
}

/// Of a task's slots, the one with the most is preferred.
fn merit(problem: &Problem, task: usize, slot: Slot) -> (Worth, Ticks, Reverse<Ticks>) {
    (
        problem.worth(task, slot),
        slot.run.length(),
        Reverse(slot.run.to),
    )
}

/// How much of each opening a caller needs to see.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Extent {
    /// All of it.
    Whole,
    /// Enough for a run of full length. The search ends with the first opening that has that.
    Enough,
}

/// What some placed tasks leave for the others.
#[derive(Clone, Copy)]
pub(super) struct Room<'a> {
    problem: &'a Problem,
    states: &'a States,
    step: Ticks,
}

impl<'a> Room<'a> {
    pub fn new(problem: &'a Problem, states: &'a States) -> Self {
        Self {
            problem,
            states,
            step: problem.step,
        }
    }

    /// With no task placed.
    pub fn empty(problem: &'a Problem) -> Self {
        Self::new(problem, &problem.initial)
    }

    /// As if there were no time step.
    pub fn off_step(self) -> Self {
        Self { step: 1, ..self }
    }

    /// Shows `visit` the openings of one mode of an unplaced task in time order, until it says
    /// `false`.
    #[inline]
    pub fn openings(
        self,
        task: usize,
        mode: usize,
        limits: Limits,
        extent: Extent,
        mut visit: impl FnMut(Opening) -> bool,
    ) {
        match self.problem.constraints.flow.effects(mode).is_empty()
            || limits.soft == SoftRules::Ignored
        {
            true => self.stretches(task, mode, limits, extent, visit),
            false => self.openings_within_flows(task, mode, limits, extent, &mut visit),
        }
    }

    /// Narrows each of the stretches to the greatest length that the flowing stores allow in it, and to
    /// the starts at which they do.
    #[inline(never)]
    fn openings_within_flows(
        self,
        task: usize,
        mode: usize,
        limits: Limits,
        extent: Extent,
        visit: &mut dyn FnMut(Opening) -> bool,
    ) {
        let (flow, step, full) = (
            &self.problem.constraints.flow,
            self.step,
            self.problem.modes[mode].longest,
        );
        self.stretches(task, mode, limits, Extent::Whole, |whole| {
            let first_fit = |length: Ticks, mut from: Ticks| loop {
                let starts = whole
                    .starts(length)
                    .and(Span::new(from, Ticks::MAX))
                    .on_step(step);
                let fit = flow.first_fit(&self.states.flow, mode, length, starts, limits.soft)?;
                match fit.on_step(step) {
                    on_step if on_step.length() >= 0 => return Some(on_step),
                    _ => from = fit.to + 1,
                }
            };
            let (mut length, mut fit) = (whole.longest, first_fit(whole.longest, 0));
            if fit.is_none() && whole.shortest < length && first_fit(whole.shortest, 0).is_some() {
                let steps = Span::new(whole.shortest / step + 1, length / step);
                length = step * (first_true(steps, |it| first_fit(it * step, 0).is_none()) - 1);
                fit = first_fit(length, 0);
            }
            while let Some(starts) = fit {
                let opening = Opening {
                    span: Span::new(starts.from, (starts.to + length).min(whole.span.to)),
                    last_start: starts.to,
                    shortest: if flow.may_end_early(mode) {
                        whole.shortest.max(whole.first_end - starts.to)
                    } else {
                        length
                    },
                    longest: length,
                    ..whole
                };
                if !visit(opening) || (extent == Extent::Enough && length == full) {
                    return false;
                }
                fit = first_fit(length, starts.to + 1);
            }
            true
        });
    }

    /// The openings that all rules but that of flowing stores leave.
    #[inline]
    fn stretches(
        self,
        task: usize,
        mode: usize,
        limits: Limits,
        extent: Extent,
        mut visit: impl FnMut(Opening) -> bool,
    ) {
        let (shape, constraints) = (&self.problem.modes[mode], &self.problem.constraints);
        let step = self.step;
        let Span {
            from: first_end,
            to: last_start,
        } = Span::new(
            limits.ends.from.max(shape.first_end),
            limits.starts.to.min(shape.last_start),
        )
        .on_step(step);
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
            let bounds = window.and(Span::new(first_start, last_end)).on_step(step);
            let mut begins = Span::new(bounds.from, last_start.min(bounds.to - shortest));
            while begins.from <= begins.to {
                let wanted = Stretch {
                    begins,
                    least: shortest,
                    ample: match extent {
                        Extent::Whole => bounds.to - begins.from,
                        Extent::Enough => shape.longest + step - 1,
                    },
                };
                let fit = constraints.next_fit(self.states, task, mode, wanted, limits.soft);
                let Some(room) = fit else {
                    break;
                };
                let span = room.and(bounds).on_step(step);
                let opening = Opening {
                    mode,
                    span,
                    last_start,
                    first_end,
                    shortest,
                    longest: shape.longest.min(span.length()),
                    step,
                };
                let done = extent == Extent::Enough && opening.longest == shape.longest;
                let fits =
                    span.to >= first_end && span.from <= begins.to && span.length() >= shortest;
                if fits && (!visit(opening) || done) {
                    return;
                }
                begins.from = room.to.min(bounds.to) - shortest + 1;
            }
        }
    }

    /// The longest run of a mode that fits, up to `length`, and of those the earliest.
    pub fn longest(self, task: usize, mode: usize, limits: Limits, length: Ticks) -> Option<Slot> {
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

    /// The run of a mode that earns most, and of those the longest and then the earliest.
    #[inline(always)]
    pub fn best(self, task: usize, mode: usize, limits: Limits) -> Option<Slot> {
        match self.problem.tasks[task].reward.has_preferences {
            true => self.preferred(task, mode, limits),
            false => self.longest(task, mode, limits, self.problem.modes[mode].longest),
        }
    }

    #[inline(never)]
    fn preferred(self, task: usize, mode: usize, limits: Limits) -> Option<Slot> {
        let (problem, mut best) = (self.problem, None::<Slot>);
        let (preference, shape) = (&problem.preferences[mode], &problem.modes[mode]);
        self.openings(task, mode, limits, Extent::Whole, |opening| {
            let slots = [Some(opening.best(problem, task)), best]
                .into_iter()
                .flatten();
            best = slots.max_by_key(|&slot| merit(problem, task, slot));
            // The most that a later opening could give.
            let end = preference.due.max(opening.span.from + shape.shortest);
            let [most, short] =
                [0, shape.longest - shape.shortest].map(|it| preference.worth(it, end));
            best.is_some_and(|it| {
                (problem.worth(task, it), it.run.length())
                    < (most, shape.longest).max((short, shape.shortest))
            })
        });
        best
    }

    /// The first opening of a mode, seen as far as a run of full length reaches.
    pub fn first_opening(self, task: usize, mode: usize, limits: Limits) -> Option<Opening> {
        let mut first = None;
        self.openings(task, mode, limits, Extent::Enough, |opening| {
            first = Some(opening);
            false
        });
        first
    }

    /// Whether an unplaced task has room in a slot, within `limits`.
    pub fn admits(self, task: usize, slot: Slot, limits: Limits) -> bool {
        let Span { from, to } = slot.run;
        let exactly = Limits {
            starts: limits.starts.and(Span::new(from, from)),
            ends: limits.ends.and(Span::new(to, to)),
            ..limits
        };
        self.first_opening(task, slot.mode, exactly).is_some()
    }
}
