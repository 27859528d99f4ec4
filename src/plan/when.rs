//! A time in a plan file whose epoch may be unknown.

use std::fmt;

use crate::scenario::{Date, Decimal};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum When {
    /// From the epoch.
    Seconds(Decimal),
    Date(Date),
}

impl When {
    /// The seconds from `origin` to this, unless just one of the two is a date.
    pub fn since(self, origin: Self) -> Option<Decimal> {
        match (self, origin) {
            (Self::Seconds(time), Self::Seconds(origin)) => Some(time.minus(origin)),
            (Self::Date(date), Self::Date(origin)) => Some(date.since(origin)),
            _ => None,
        }
    }

    /// Puts seconds in order, and dates in order after them.
    pub fn sort_key(self) -> (bool, Decimal) {
        match self {
            Self::Seconds(seconds) => (false, seconds),
            Self::Date(date) => (true, date.unix_seconds()),
        }
    }
}

impl fmt::Display for When {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Seconds(seconds) => seconds.fmt(f),
            Self::Date(date) => date.fmt(f),
        }
    }
}
