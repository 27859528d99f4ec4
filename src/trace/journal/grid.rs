//! Clock times in fixed point, so that shifts add up and cancel exactly.

use std::ops::{Add, Sub};

use crate::{event::Time, scenario::Decimal};

/// How many of an `i128`'s 38 digits the first time takes. The rest are for later, larger times.
const DIGITS: i32 = 27;
/// Any number of so many digits fits in an `i64`.
const I64_DIGITS: i32 = 18;

/// A start and an end, or a shift of both, in steps of a grid. Arithmetic wraps, so a sum is right
/// whenever the result fits.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Span {
    pub start: i128,
    pub end: i128,
}

impl Add for Span {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self {
            start: self.start.wrapping_add(other.start),
            end: self.end.wrapping_add(other.end),
        }
    }
}

impl Sub for Span {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self {
            start: self.start.wrapping_sub(other.start),
            end: self.end.wrapping_sub(other.end),
        }
    }
}

/// Steps of 10^-`places` seconds.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Grid {
    pub places: i16,
}

impl Grid {
    /// A grid for times of about this size.
    pub fn around(time: Decimal) -> Self {
        let places = (DIGITS - time.magnitude()) as i16;
        Self { places }
    }

    /// Rounds to the grid and to 18 digits. `None` if it does not fit.
    pub fn steps(self, time: Decimal) -> Option<i128> {
        let grid = i32::from(self.places);
        let places = time.places().min(I64_DIGITS - time.magnitude()).min(grid);
        match time.to_grid(places)? {
            0 => Some(0),
            steps => i128::from(steps).checked_mul(10_i128.checked_pow(grid.abs_diff(places))?),
        }
    }

    /// The position of a start and an end that count from `epoch`.
    pub fn span(self, epoch: Decimal, [start, end]: [Decimal; 2]) -> Option<Span> {
        let epoch = self.steps(epoch)?;
        Some(Span {
            start: self.steps(start)?.checked_add(epoch)?,
            end: self.steps(end)?.checked_add(epoch)?,
        })
    }

    /// The nearest times that a clock can show.
    pub fn times(self, span: Span) -> [Time; 2] {
        [span.start, span.end].map(|steps| {
            // Parsing rounds once, where dividing would round twice.
            let text = format!("{steps}e{}", -i32::from(self.places));
            let seconds = text.parse().expect("digits and an exponent spell an f64");
            Time::saturating(seconds).unwrap_or(Time::ZERO)
        })
    }
}
