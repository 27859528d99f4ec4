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

/// What some placed tasks leave for the others.
#[derive(Clone, Copy)]
pub(super) struct Room<'a> {
    problem: &'a Problem,
    states: &'a States,
}

impl<'a> Room<'a> {
    pub fn new(problem: &'a Problem, states: &'a States) -> Self {
        Self { problem, states }
    }

    /// With no task placed.
    pub fn empty(problem: &'a Problem) -> Self {
        Self::new(problem, &problem.initial)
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
                let fit = constraints.next_fit(self.states, task, mode, wanted, limits.soft);
                let Some(room) = fit else {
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
