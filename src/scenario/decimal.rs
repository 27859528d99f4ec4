//! Exact decimal numbers, so that 0.1 and 0.2 add up to 0.3.
//!
//! Nothing here does floating-point arithmetic: a host's traps cannot fire, and no locale applies.

use std::cmp::Ordering;
use std::fmt;
use std::str::FromStr;

/// How many significant digits are kept; any 19 fit in a `u64`.
const PRECISION: usize = 19;
/// The largest size is 10 to this power.
const LARGEST_POWER: i64 = 300;
/// The smallest size but zero is 10 to this power, below every positive `f64`.
const SMALLEST_POWER: i64 = -324;

/// A decimal number of up to 19 significant digits, at most 1e300 in size.
///
/// Parsing accepts `+5`, `.5`, `1e3` and Fortran's `1.5D+03`, and rounds further digits to the
/// nearest. `Display` gives the shortest exact form that has no exponent.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
#[repr(Rust, packed(4))]
pub struct Decimal {
    // No trailing zeros, and zero is all zeros, so equal numbers have equal fields.
    digits: u64,
    exponent: i16,
    negative: bool,
}

/// Why a text or an `f64` is not a [`Decimal`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum DecimalError {
    /// It does not spell a number.
    #[error("is not a number")]
    Malformed,
    /// It is written like `1,5`.
    #[error("has a decimal comma: write a point, and do not group thousands")]
    Comma,
    /// It is infinite or NaN.
    #[error("is not a finite number")]
    NotFinite,
    /// It is too large or too small.
    #[error("is out of range: a number is 0, or from 1e-324 to 1e300 in size")]
    OutOfRange,
}

impl Decimal {
    /// Zero.
    pub const ZERO: Self = Self {
        digits: 0,
        exponent: 0,
        negative: false,
    };
    /// One.
    pub const ONE: Self = Self {
        digits: 1,
        exponent: 0,
        negative: false,
    };

    fn new(negative: bool, mut digits: u64, mut exponent: i32) -> Self {
        if digits == 0 {
            return Self::ZERO;
        }
        while digits.is_multiple_of(10) {
            digits /= 10;
            exponent += 1;
        }
        let exponent = i16::try_from(exponent).expect("exponents stay within a few hundred");
        Self {
            digits,
            exponent,
            negative,
        }
    }

    /// The nearest `f64`.
    pub fn to_f64(self) -> f64 {
        self.sum_to_f64(Self::ZERO)
    }

    /// The exact sum, rounded once to the nearest `f64`.
    pub(crate) fn sum_to_f64(self, other: Self) -> f64 {
        let (high, low) = if self.exponent >= other.exponent {
            (self, other)
        } else {
            (other, self)
        };
        let (shift, exponent) = ((high.exponent - low.exponent) as usize, low.exponent);
        let text = if shift < PRECISION || high.is_zero() {
            let scale = if high.is_zero() {
                0
            } else {
                10_i128.pow(shift as u32)
            };
            let sum = high.signed_digits() * scale + low.signed_digits();
            if exponent == 0 {
                return sum as f64;
            }
            format!("{sum}e{exponent}")
        } else {
            // The digits of the two do not overlap, so the sum is one written after the other.
            let sign = if high.negative { "-" } else { "" };
            let (head, tail) = (high.digits, low.digits);
            if high.negative == low.negative || tail == 0 {
                format!("{sign}{head}{tail:0>shift$}e{exponent}")
            } else {
                let (head, tail) = (head - 1, 10_u64.pow(PRECISION as u32) - tail);
                format!(
                    "{sign}{head}{:9>shift$}e{exponent}",
                    format!("{tail:0>PRECISION$}")
                )
            }
        };
        text.parse().expect("digits and an exponent spell an f64")
    }

    /// The sum, which is exact unless it needs more than 18 digits.
    pub(crate) fn plus(self, other: Self) -> Self {
        if self.is_zero() || other.is_zero() {
            return if self.is_zero() { other } else { self };
        }
        let finest = -i32::from(self.exponent.min(other.exponent));
        let places = finest.min(18 - self.magnitude().max(other.magnitude()));
        let steps = |number: Self| number.to_grid(places).expect("18 digits fit");
        Self::from_grid(steps(self) + steps(other), places)
    }

    pub(crate) fn minus(self, other: Self) -> Self {
        self.plus(Self::new(
            !other.negative,
            other.digits,
            other.exponent.into(),
        ))
    }

    /// The product, rounded as a number that is read would be.
    pub(crate) fn times(self, other: Self) -> Result<Self, DecimalError> {
        let sign = if self.negative == other.negative {
            ""
        } else {
            "-"
        };
        let digits = u128::from(self.digits) * u128::from(other.digits);
        format!("{sign}{digits}e{}", self.exponent + other.exponent).parse()
    }

    /// The product to 18 digits. It is quicker than `times`, and has no limit on its size.
    pub(crate) fn product(self, other: Self) -> Self {
        let places = -i32::from(self.exponent) - i32::from(other.exponent);
        Self::from_wide_grid(self.signed_digits() * other.signed_digits(), places)
    }

    /// The greatest whole number that is not above it, if that fits, and what is left.
    pub(crate) fn whole_and_fraction(self) -> Option<(i64, Self)> {
        let nearest = self.to_grid(0)?;
        let whole = nearest - i64::from(Self::from(nearest) > self);
        // What is left of a tiny negative number is rounded up to 1.
        Some(
            Some(self.minus(whole.into()))
                .filter(|&it| it < Self::ONE)
                .map_or((nearest, Self::ZERO), |it| (whole, it)),
        )
    }

    /// `step` is above zero.
    pub(crate) fn is_multiple_of(self, step: Self) -> bool {
        // Past this, more powers of ten bring no factor that a step could need.
        let powers = (self.exponent - step.exponent).min(64);
        let rest = (0..powers).fold(u128::from(self.digits), |rest, _| {
            rest * 10 % u128::from(step.digits)
        });
        self.is_zero() || (powers >= 0 && rest.is_multiple_of(step.digits.into()))
    }

    pub(crate) fn is_zero(self) -> bool {
        self.digits == 0
    }

    pub(crate) fn is_negative(self) -> bool {
        self.negative
    }

    /// How many digits follow the point in the shortest form: 2 for 1.25, and 0 for 1200.
    pub(crate) fn places(self) -> i32 {
        (-i32::from(self.exponent)).max(0)
    }

    /// The least `m` for which the size is below 10^m: 4 for 1200, -1 for 0.05, and 0 for 0.
    pub(crate) fn magnitude(self) -> i32 {
        let count = self.digits.checked_ilog10().map_or(0, |log| log as i32 + 1);
        count + i32::from(self.exponent)
    }

    /// The nearest whole number of steps of 10^-`places`, halves away from zero, if it fits.
    /// `places` is negative for a grid coarser than 1.
    #[inline]
    pub(crate) fn to_grid(self, places: i32) -> Option<i64> {
        // Most numbers are small, and lie on the grid.
        if let (Ok(digits), shift @ 0..=9) = (
            u32::try_from(self.digits),
            i32::from(self.exponent) + places,
        ) {
            let steps = i64::from(digits) * 10_i64.pow(shift as u32);
            return Some(if self.negative { -steps } else { steps });
        }
        self.to_wide_grid(places)?.try_into().ok()
    }

    /// The same in 128 bits.
    pub(crate) fn to_wide_grid(self, places: i32) -> Option<i128> {
        let shift = i32::from(self.exponent) + places;
        let digits = i128::from(self.digits);
        let steps = match 10_i128.checked_pow(shift.unsigned_abs()) {
            _ if digits == 0 => 0,
            scale if shift >= 0 => digits.checked_mul(scale?)?,
            Some(scale) => (digits + scale / 2) / scale,
            None => 0,
        };
        Some(if self.negative { -steps } else { steps })
    }

    /// Exactly `steps` × 10^-`places`.
    pub(crate) fn from_grid(steps: i64, places: i32) -> Self {
        Self::new(steps < 0, steps.unsigned_abs(), -places)
    }

    /// The same in 128 bits, rounded to 18 digits if there are more.
    pub(crate) fn from_wide_grid(steps: i128, places: i32) -> Self {
        let excess = steps
            .unsigned_abs()
            .checked_ilog10()
            .map_or(0, |log| log.saturating_sub(17));
        let scale = 10_u128.pow(excess);
        let digits = (steps.unsigned_abs() + scale / 2) / scale;
        Self::new(steps < 0, digits as u64, excess as i32 - places)
    }

    /// The number, if it is whole and from 0 to `i64::MAX`.
    pub(super) fn to_count(self) -> Option<u64> {
        self.to_grid(0)
            .filter(|_| self.places() == 0)?
            .try_into()
            .ok()
    }

    fn signed_digits(self) -> i128 {
        let digits = i128::from(self.digits);
        if self.negative { -digits } else { digits }
    }
}

impl From<i64> for Decimal {
    fn from(whole: i64) -> Self {
        Self::from_grid(whole, 0)
    }
}

/// The shortest decimal that reads back as the same `f64`, so that `0.1` means one tenth.
impl TryFrom<f64> for Decimal {
    type Error = DecimalError;

    fn try_from(number: f64) -> Result<Self, DecimalError> {
        // Even comparing a NaN can trap.
        if number.to_bits() << 1 >= f64::INFINITY.to_bits() << 1 {
            return Err(DecimalError::NotFinite);
        }
        format!("{number:e}").parse()
    }
}

impl FromStr for Decimal {
    type Err = DecimalError;

    fn from_str(text: &str) -> Result<Self, DecimalError> {
        // Most numbers are small and whole.
        if let Ok(whole) = text.parse::<i64>() {
            return Ok(whole.into());
        }
        let Some(spelling) = Spelling::of(text) else {
            let word = split_sign(text).1.to_ascii_lowercase();
            return Err(if matches!(word.as_str(), "inf" | "infinity" | "nan") {
                DecimalError::NotFinite
            } else if text.contains(',') && Spelling::of(&text.replace([',', '.'], "")).is_some() {
                DecimalError::Comma
            } else {
                DecimalError::Malformed
            });
        };
        spelling.value().ok_or(DecimalError::OutOfRange)
    }
}

/// The parts of a well-formed number.
struct Spelling<'a> {
    negative: bool,
    whole: &'a str,
    fraction: &'a str,
    exponent: i64,
}

impl<'a> Spelling<'a> {
    fn of(text: &'a str) -> Option<Self> {
        let all_digits = |part: &str| part.bytes().all(|byte| byte.is_ascii_digit());
        let (negative, text) = split_sign(text);
        let (mantissa, power) = text.split_once(['e', 'E', 'd', 'D']).unwrap_or((text, "0"));
        let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
        let (inverse, power) = split_sign(power);
        if whole.len() + fraction.len() == 0
            || power.is_empty()
            || ![whole, fraction, power].into_iter().all(all_digits)
        {
            return None;
        }
        let power = i64::from(power.parse().unwrap_or(u32::MAX));
        Some(Self {
            negative,
            whole,
            fraction,
            exponent: if inverse { -power } else { power },
        })
    }

    fn value(&self) -> Option<Decimal> {
        let all = self.whole.bytes().chain(self.fraction.bytes());
        let mut significant = all
            .map(|byte| u64::from(byte - b'0'))
            .skip_while(|&digit| digit == 0);
        let kept = significant.by_ref().take(PRECISION);
        let mut digits = kept.fold(0, |sum, digit| sum * 10 + digit);
        let mut exponent = self.exponent - self.fraction.len() as i64;
        if let Some(first_dropped) = significant.next() {
            digits += u64::from(first_dropped >= 5);
            exponent += 1 + significant.count() as i64;
        }
        let Some(log) = digits.checked_ilog10() else {
            return Some(Decimal::ZERO);
        };
        let power = exponent + i64::from(log);
        let in_range = (SMALLEST_POWER..LARGEST_POWER).contains(&power)
            || (power == LARGEST_POWER && digits == 10_u64.pow(log));
        in_range.then(|| Decimal::new(self.negative, digits, exponent as i32))
    }
}

fn split_sign(text: &str) -> (bool, &str) {
    match text.strip_prefix('-') {
        Some(rest) => (true, rest),
        None => (false, text.strip_prefix('+').unwrap_or(text)),
    }
}

impl Ord for Decimal {
    fn cmp(&self, other: &Self) -> Ordering {
        let (ours, theirs) = (self.signed_digits(), other.signed_digits());
        if self.exponent == other.exponent {
            return ours.cmp(&theirs);
        }
        // Past this shift the larger exponent decides, unless its number is zero.
        let shift = (self.exponent - other.exponent).clamp(-(PRECISION as i16), PRECISION as i16);
        let scale = 10_i128.pow(shift.unsigned_abs().into());
        if shift >= 0 {
            (ours * scale).cmp(&theirs)
        } else {
            ours.cmp(&(theirs * scale))
        }
    }
}

impl PartialOrd for Decimal {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl fmt::Display for Decimal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (digits, places) = (self.digits, self.places() as usize);
        let mut text = format!("{digits:0>width$}", width = places + 1);
        if places > 0 {
            text.insert(text.len() - places, '.');
        }
        text.extend((0..self.exponent).map(|_| '0'));
        f.pad_integral(!self.negative, "", &text)
    }
}

impl fmt::Debug for Decimal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
