//! Times as people write them: seconds, a number with a unit, `01:30:00`, or a date.

use super::date::{Date, DateError};
use super::{Decimal, DecimalError, Scenario};

/// Each unit, with its seconds as digits and places.
const UNITS: [(&str, i64, i32); 5] = [
    ("ms", 1, 3),
    ("s", 1, 0),
    ("min", 60, 0),
    ("h", 3600, 0),
    ("d", 86_400, 0),
];

/// A host's times are doubles, and their dates are given to so many places.
const NANOSECONDS: i32 = 9;

/// Why a word is not a time. The text follows the word.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub(crate) enum TimeError {
    #[error(transparent)]
    Number(#[from] DecimalError),
    #[error(transparent)]
    Date(#[from] DateError),
    #[error("has an unknown unit: the units are `ms`, `s`, `min`, `h` and `d`")]
    Unit,
    #[error("must have hours, minutes and seconds, as in `01:30:00`, the last two below 60")]
    Parts,
    #[error("is a date, where a length of time is needed")]
    DateForDuration,
}

pub(super) fn is_unit(word: &str) -> bool {
    UNITS.iter().any(|unit| unit.0.eq_ignore_ascii_case(word))
}

/// In seconds. What reads as a plain number is one, so `1d3` is 1000.
pub(super) fn duration(text: &str) -> Result<Decimal, TimeError> {
    match text.parse() {
        Err(DecimalError::Malformed) if Date::is_meant_by(text) => Err(TimeError::DateForDuration),
        Err(DecimalError::Malformed) if text.contains(':') => {
            in_three_parts(text).ok_or(TimeError::Parts)
        }
        Err(DecimalError::Malformed) => with_unit(text),
        number => Ok(number?),
    }
}

fn with_unit(text: &str) -> Result<Decimal, TimeError> {
    let digits = text.trim_end_matches(char::is_alphabetic);
    let number: Decimal = digits.trim_end().parse()?;
    let unit = UNITS
        .iter()
        .find(|unit| unit.0.eq_ignore_ascii_case(&text[digits.len()..]));
    let &(_, seconds, places) = unit.ok_or(TimeError::Unit)?;
    Ok(number.times(Decimal::from_grid(seconds, places))?)
}

fn in_three_parts(text: &str) -> Option<Decimal> {
    let unsigned = text.strip_prefix(['+', '-']).unwrap_or(text);
    let mut parts = unsigned.splitn(3, ':');
    let is_plain = unsigned
        .bytes()
        .all(|it| it.is_ascii_digit() || b":.".contains(&it));
    let (hours, minutes) = (
        parts.next()?.parse::<u32>().ok()?,
        parts.next()?.parse::<u32>().ok()?,
    );
    let seconds: Decimal = parts.next()?.parse().ok()?;
    (is_plain && minutes < 60 && seconds < 60.into()).then_some(())?;
    let size = Decimal::from(3600 * i64::from(hours) + 60 * i64::from(minutes)).plus(seconds);
    Some(if text.starts_with('-') {
        Decimal::ZERO.minus(size)
    } else {
        size
    })
}

/// A time from the epoch, as it was given.
#[derive(Clone, Copy)]
pub(crate) struct Instant {
    pub seconds: Decimal,
    pub is_date: bool,
}

/// `epoch` is the date of the epoch, if it has one.
pub(crate) fn instant(text: &str, epoch: Option<Date>) -> Result<Instant, TimeError> {
    let (seconds, is_date) = match duration(text) {
        Err(TimeError::DateForDuration) => (
            Date::parse(text)?.since(epoch.ok_or(DateError::Undated)?),
            true,
        ),
        seconds => (seconds?, false),
    };
    Ok(Instant { seconds, is_date })
}

impl Scenario {
    /// The date at which the clock reads `time`, in ISO 8601 and UTC, to the nanosecond.
    ///
    /// ```
    /// let scenario = cuesim::scenario::Scenario::parse("epoch 100 2030-001T06:00")?;
    /// assert_eq!(scenario.to_date(3700.5)?, "2030-01-01T07:00:00.5Z");
    /// assert_eq!(scenario.to_clock("1 Jan 2030 07:00:00.5")?, 3700.5);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn to_date(&self, time: f64) -> Result<String, DateError> {
        let epoch = self.date.ok_or(DateError::Undated)?;
        let seconds = Decimal::try_from(time).ok().and_then(|time| {
            let steps = time.minus(self.epoch).to_wide_grid(NANOSECONDS)?;
            Some(Decimal::from_wide_grid(steps, NANOSECONDS))
        });
        let date = seconds.and_then(|seconds| epoch.plus(seconds));
        Ok(date.ok_or(DateError::OutOfRange)?.to_string())
    }

    /// What the clock reads at a date, which may be in any form that scenario text allows.
    pub fn to_clock(&self, date: &str) -> Result<f64, DateError> {
        let epoch = self.date.ok_or(DateError::Undated)?;
        Ok(self.epoch.sum_to_f64(Date::parse(date)?.since(epoch)))
    }

    /// A time from the epoch as people should read it: its exact date if it has one, else its seconds.
    pub(crate) fn instant_text(&self, time: Decimal) -> String {
        let date = self.date.and_then(|epoch| epoch.plus(time));
        date.map_or_else(|| time.to_string(), |date| date.to_string())
    }
}
