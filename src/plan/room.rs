//! Where a task could run, given its windows and what the rules leave.
//!
//! Greedy placement, every search and repair all find room through [`Room::openings`].

use super::constraint::{Constraint, States};
use super::problem::Problem;
use super::slot::{Limits, Slot};
use super::time::{Span, Stretch, Ticks};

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
