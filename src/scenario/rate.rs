//! Rates: an amount for each second, minute, hour or day, kept as given so that it stays exact.

use std::fmt;

use super::Decimal;
use super::time::TimeError;

/// The unit of time of a [`Rate`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Per {
    /// Each second.
    #[default]
    Second,
    /// Each minute.
    Minute,
    /// Each hour.
    Hour,
    /// Each day.
    Day,
}

const UNITS: [(&str, Per); 4] = [
    ("s", Per::Second),
    ("min", Per::Minute),
    ("h", Per::Hour),
    ("d", Per::Day),
];

impl Per {
    /// Each unit's seconds divide those of all longer ones.
    pub(crate) fn seconds(self) -> i64 {
        [1, 60, 3600, 86_400][self as usize]
    }

    /// As scenario text has it.
    pub(crate) fn symbol(self) -> &'static str {
        UNITS[self as usize].0
    }
}

/// An amount for each unit of time. `Display` gives it as scenario text does, as in `-420/h`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Rate {
    pub(crate) amount: Decimal,
    pub(crate) per: Per,
}

impl Rate {
    /// So much in each second, minute, hour or day.
    pub fn new(amount: Decimal, per: Per) -> Self {
        Self { amount, per }
    }

    /// The amount for each second, to the precision of a double.
    pub(crate) fn per_second(self) -> f64 {
        self.amount.to_f64() / self.per.seconds() as f64
    }

    pub(super) fn parse(text: &str) -> Result<Self, TimeError> {
        let (amount, unit) = text.split_once('/').unwrap_or((text, "s"));
        let (amount, unit): (Decimal, _) = (amount.trim_end().parse()?, unit.trim_start());
        if unit.eq_ignore_ascii_case("ms") {
            return Ok(Self::new(amount.times(1000.into())?, Per::Second));
        }
        let found = UNITS.iter().find(|it| it.0.eq_ignore_ascii_case(unit));
        Ok(Self::new(amount, found.ok_or(TimeError::Unit)?.1))
    }
}

impl fmt::Display for Rate {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.per {
            Per::Second => write!(f, "{}", self.amount),
            per => write!(f, "{}/{}", self.amount, per.symbol()),
        }
    }
}
