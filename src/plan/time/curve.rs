//! A cost as a function of how far some tasks are shifted: continuous, and linear between
//! breakpoints. It is built as a sum of ramps, and its least value is found in one sweep.

use super::span::{Span, Ticks};

#[derive(Debug)]
pub(in crate::plan) struct Curve {
    /// The shifts that are of interest, both ends included.
    shifts: Span,
    /// Costs after this time are the same for all of them, and need not be counted.
    until: Ticks,
    /// Costs after this time are not to be counted, even where they differ.
    horizon: Ticks,
    /// At the first of them.
    value: f64,
    slope: f64,
    /// Where the slope changes after that, and by how much.
    breakpoints: Vec<(Ticks, f64)>,
    /// How many steps have been integrated.
    steps: u64,
}

impl Default for Curve {
    fn default() -> Self {
        Self {
            shifts: Span::new(0, 0),
            until: 0,
            horizon: super::FOREVER,
            value: 0.0,
            slope: 0.0,
            breakpoints: Vec::new(),
            steps: 0,
        }
    }
}

impl Curve {
    /// Makes it zero throughout these shifts.
    pub fn reset(&mut self, shifts: Span, until: Ticks) {
        (self.shifts, self.until, self.value, self.slope) = (shifts, until, 0.0, 0.0);
        self.steps = 0;
        self.breakpoints.clear();
    }

    pub fn shifts(&self) -> Span {
        self.shifts
    }

    pub fn until(&self) -> Ticks {
        self.until
    }

    pub fn horizon(&self) -> Ticks {
        self.horizon
    }

    /// It outlasts a reset.
    pub fn set_horizon(&mut self, horizon: Ticks) {
        self.horizon = horizon;
    }

    pub fn add_work(&mut self, steps: u64) {
        self.steps += steps;
    }

    /// Adds a cost that is known at the first shift, at the last and at each multiple of `spacing`, as
    /// if it were linear between those.
    pub fn add_samples(&mut self, spacing: Ticks, mut cost: impl FnMut(Ticks) -> f64) {
        let (mut shift, mut slope) = (self.shifts.from, 0.0);
        let mut value = cost(shift);
        self.add(value);
        while shift < self.shifts.to {
            let next = (shift - shift.rem_euclid(spacing) + spacing).min(self.shifts.to);
            let next_value = cost(next);
            let next_slope = (next_value - value) / (next - shift) as f64;
            if next_slope != slope {
                self.add_ramp(shift, next_slope - slope);
            }
            (shift, value, slope) = (next, next_value, next_slope);
        }
    }

    /// About how many steps it has taken to build, and will take to search.
    pub fn work(&self) -> u64 {
        self.steps + 2 * self.breakpoints.len() as u64
    }

    pub fn add(&mut self, cost: f64) {
        self.value += cost;
    }

    /// Adds `slope` for each tick by which the shift exceeds `from`.
    #[inline]
    pub fn add_ramp(&mut self, from: Ticks, slope: f64) {
        if from <= self.shifts.from {
            self.value += slope * (self.shifts.from - from) as f64;
            self.slope += slope;
        } else if from < self.shifts.to {
            self.breakpoints.push((from, slope));
        }
    }

    /// Adds `slope` for each tick by which the shift lies outside `span`.
    pub fn add_distance(&mut self, span: Span, slope: f64) {
        self.add_ramp(span.to, slope);
        if span.from > self.shifts.from {
            self.value += slope * (span.from - self.shifts.from) as f64;
            self.slope -= slope;
            self.add_ramp(span.from, slope);
        }
    }

    /// Adds the integral of a step function over `span`, shifted. Each of its `steps` is a time and
    /// the value from then on, and it is zero before the first. They need to cover only the times
    /// that a shifted span can have.
    #[inline]
    pub fn add_integral(&mut self, span: Span, steps: impl Iterator<Item = (Ticks, f64)>) {
        let mut before = 0.0;
        steps.for_each(|(time, value)| {
            self.steps += 1;
            if value != before {
                self.add_ramp(time - span.to, value - before);
                self.add_ramp(time - span.from, before - value);
                before = value;
            }
        });
    }

    /// The same from `from`, shifted, to the time `end`, which no shift passes.
    #[inline]
    pub fn add_integral_until(
        &mut self,
        from: Ticks,
        end: Ticks,
        steps: impl Iterator<Item = (Ticks, f64)>,
    ) {
        let mut before = 0.0;
        steps.for_each(|(time, value)| {
            self.steps += 1;
            if value != before {
                self.value += (value - before) * (end - time) as f64;
                self.add_ramp(time - from, before - value);
                before = value;
            }
        });
    }

    /// Moves the breakpoints onto multiples of `step`, and keeps the cost at all of those.
    pub fn round_to(&mut self, step: Ticks) {
        for place in 0..if step > 1 { self.breakpoints.len() } else { 0 } {
            let (shift, slope) = self.breakpoints[place];
            let past = shift.rem_euclid(step);
            let later = slope * past as f64 / step as f64;
            self.breakpoints[place] = (shift - past, slope - later);
            self.breakpoints.push((shift - past + step, later));
        }
    }

    /// Shows `visit` each shift at which the cost could be least, with the cost. `allowed` are spans
    /// of shifts, in order and with both ends included.
    pub fn for_each_corner(&mut self, allowed: &[Span], mut visit: impl FnMut(Ticks, f64)) {
        // The ramps come in rising runs, which a stable sort merges.
        self.breakpoints.sort_by_key(|&(shift, _)| shift);
        let mut breakpoints = self.breakpoints.iter().peekable();
        let (mut at, mut value, mut slope) = (self.shifts.from, self.value, self.slope);
        for span in allowed {
            for (stop, is_within) in [(span.from, false), (span.to, true)] {
                while let Some(&(shift, change)) = breakpoints.next_if(|it| it.0 < stop) {
                    if shift > at {
                        (value, at) = (value + slope * (shift - at) as f64, shift);
                        if is_within {
                            visit(at, value);
                        }
                    }
                    slope += change;
                }
                if stop > at || !is_within {
                    (value, at) = (value + slope * (stop - at) as f64, stop);
                    visit(at, value);
                }
            }
        }
    }
}
