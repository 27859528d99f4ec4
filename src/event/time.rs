//! Simulated time. A number's bits are tested before any arithmetic, so no trap can fire.

use std::fmt;

/// Why a number is not a time or a delay.
#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum TimeError {
    /// It is NaN.
    #[error("is not a number")]
    NotANumber,
    /// It is below zero.
    #[error("is negative")]
    Negative,
    /// It is above 1e300.
    #[error("is above 1e300")]
    TooLarge,
}

/// Seconds from 0 to 1e300, held as the bits of a double, which sort as the number does.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
#[repr(transparent)]
pub(crate) struct Time(u64);

impl Time {
    pub const ZERO: Self = Self(0);
    pub const MAX: Self = Self(1e300_f64.to_bits());

    #[inline]
    pub fn new(seconds: f64) -> Result<Self, TimeError> {
        let bits = seconds.to_bits();
        if bits <= Self::MAX.0 {
            Ok(Self(bits))
        } else {
            Self::from_unusual(bits)
        }
    }

    /// For limits, where infinity and other huge numbers mean "never".
    #[inline]
    pub fn saturating(seconds: f64) -> Result<Self, TimeError> {
        match seconds.to_bits() {
            bits if bits <= f64::INFINITY.to_bits() => Ok(Self(bits).min(Self::MAX)),
            bits => Self::from_unusual(bits),
        }
    }

    #[cold]
    fn from_unusual(bits: u64) -> Result<Self, TimeError> {
        // Hidden from the optimiser, which would turn these tests into comparisons that can trap.
        let magnitude = std::hint::black_box(bits << 1) >> 1;
        if magnitude == 0 {
            Ok(Self::ZERO)
        } else if magnitude > f64::INFINITY.to_bits() {
            Err(TimeError::NotANumber)
        } else if magnitude != bits {
            Err(TimeError::Negative)
        } else {
            Err(TimeError::TooLarge)
        }
    }

    pub fn seconds(self) -> f64 {
        f64::from_bits(self.0)
    }

    pub fn bits(self) -> u64 {
        self.0
    }

    /// This time with so many of its lowest bits cleared.
    pub fn floor(self, bits: usize) -> Self {
        Self(self.0 >> bits << bits)
    }

    /// This time plus a delay, unless that passes [`Time::MAX`].
    #[inline]
    pub fn after(self, delay: Self) -> Option<Self> {
        self.after_plain(delay.seconds())
    }

    /// The same for a number not yet checked. `None` also for any that `new` does not take as it is.
    #[inline(always)]
    pub fn after_plain(self, delay: f64) -> Option<Self> {
        if delay.to_bits() > Self::MAX.0 {
            return None;
        }
        let sum = Self((self.seconds() + delay).to_bits());
        (sum <= Self::MAX).then_some(sum)
    }
}

impl fmt::Display for Time {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let text = format!("{:?}", self.seconds());
        f.write_str(text.strip_suffix(".0").unwrap_or(&text))
    }
}
