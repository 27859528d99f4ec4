//! Dates in UTC, with no leap seconds, read as planning tools write them.

use jiff::civil;
use jiff::tz::Offset;
use smallvec::SmallVec;

use super::Decimal;

/// Why a date could not be read or written. The text follows the word at fault.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum DateError {
    /// It is in none of the forms that are read.
    #[error("is not a date such as `2027-03-01T06:00:00` or `\"1 Mar 2027 06:00:00\"`")]
    Malformed,
    /// It is written like `03/01/2027`.
    #[error("is ambiguous: write the year first and in full, as in `2027-03-01T06:00:00`")]
    Ambiguous,
    /// It is a day alone.
    #[error("has no time of day; a date with a space in it needs quotes")]
    NoTimeOfDay,
    /// It is written like `23:59:60`.
    #[error("is a leap second, and leap seconds are not counted")]
    LeapSecond,
    /// The calendar has no such day, or the day no such time.
    #[error("names a day or a time of day that does not exist")]
    Nonexistent,
    /// It is not from the year 0 to 9999.
    #[error("lies outside the years 0 to 9999")]
    OutOfRange,
    /// Nothing ties the scenario's clock to the calendar.
    #[error("needs an epoch with a date, as in `epoch 2027-03-01T00:00:00Z`")]
    Undated,
}

/// An instant on the calendar.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Date {
    /// Since 1970 began.
    seconds: i64,
    /// From 0 up to 1.
    fraction: Decimal,
}

const UNIX_EPOCH: civil::DateTime = civil::datetime(1970, 1, 1, 0, 0, 0, 0);

impl Date {
    /// For an epoch whose date is faulty: so early that no other date is before it.
    pub(super) const STAND_IN: Self = Self {
        seconds: -62_000_000_000,
        fraction: Decimal::ZERO,
    };

    /// Whether a word that is no number or duration was meant to be a date.
    pub(crate) fn is_meant_by(text: &str) -> bool {
        let rest = text.trim_start_matches(|it: char| it.is_ascii_digit());
        let is_parted = rest.len() < text.len() && rest.starts_with(['-', '/', ' ', '.']);
        is_parted
            && (text.contains(':')
                || (!rest.starts_with('.') && day(text) != Err(DateError::Malformed)))
    }

    pub(crate) fn parse(text: &str) -> Result<Self, DateError> {
        let text = text.trim();
        let Some(colon) = text.find(':') else {
            return day(text).and(Err(DateError::NoTimeOfDay));
        };
        let (head, _) = (text[..colon].rsplit_once(['T', 't', ' '])).ok_or(DateError::Malformed)?;
        let (day, rest) = (day(head.trim_end())?, &text[head.len() + 1..]);
        let is_time = |it: char| it.is_ascii_digit() || matches!(it, ':' | '.' | ',');
        let (time, zone) = rest.split_at(rest.find(|it| !is_time(it)).unwrap_or(rest.len()));
        let (seconds, fraction) = time_of_day(time)?;
        let midnight = day.to_datetime(civil::Time::MIN).duration_since(UNIX_EPOCH);
        let seconds = midnight.as_secs() + seconds - offset(zone.trim_start())?;
        // Twenty nines are rounded up to a whole second.
        let whole = Self {
            seconds,
            fraction: Decimal::ZERO,
        };
        whole.plus(fraction).ok_or(DateError::OutOfRange)
    }

    /// The seconds from `origin` to this date.
    pub(crate) fn since(self, origin: Self) -> Decimal {
        Decimal::from(self.seconds - origin.seconds).plus(self.fraction.minus(origin.fraction))
    }

    /// `None` outside the years 0 to 9999.
    pub(crate) fn plus(self, seconds: Decimal) -> Option<Self> {
        let (whole, fraction) = seconds.whole_and_fraction()?;
        let (carry, fraction) = self.fraction.plus(fraction).whole_and_fraction()?;
        let seconds = self.seconds.checked_add(whole)?.checked_add(carry)?;
        let date = Self { seconds, fraction };
        date.civil().map(|_| date)
    }

    /// The seconds since 1970 began.
    pub(crate) fn unix_seconds(self) -> Decimal {
        Decimal::from(self.seconds).plus(self.fraction)
    }

    /// Whether a number could be a day from a year before this date to ten years after, as a
    /// spreadsheet saves a date that has lost its format.
    pub(crate) fn is_near_serial_day(self, number: Decimal) -> bool {
        const SERIAL_DAY_OF_1970: i64 = 25_569;
        let day = SERIAL_DAY_OF_1970 + self.seconds / 86_400;
        // Small numbers are too common to be doubted.
        self.seconds > 0 && (Decimal::from(day - 366)..Decimal::from(day + 3660)).contains(&number)
    }

    fn civil(self) -> Option<civil::DateTime> {
        let since = jiff::SignedDuration::from_secs(self.seconds);
        UNIX_EPOCH
            .checked_add(since)
            .ok()
            .filter(|it| it.year() >= 0)
    }
}

/// ISO 8601 in UTC, with as many digits of a second as it has.
impl std::fmt::Display for Date {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let civil = self.civil().expect("a date is within the calendar");
        write!(f, "{civil}{}Z", &self.fraction.to_string()[1..])
    }
}

/// `2027-03-01`, `2027/03/01`, `2027-060`, `1 Mar 2027` or `1-Mar-2027`.
fn day(text: &str) -> Result<civil::Date, DateError> {
    let parts = text
        .split(['-', '/', ' ', '.'])
        .filter(|part| !part.is_empty());
    let parts: SmallVec<[&str; 4]> = parts.take(4).collect();
    let day = match parts[..] {
        [year, ordinal] if (year.len(), ordinal.len()) == (4, 3) => {
            let (first, ordinal) = (civil::date(number(year)?, 1, 1), number(ordinal)?);
            first.with().day_of_year(ordinal).build()
        }
        [year, month, day] if year.len() == 4 => {
            civil::Date::new(number(year)?, number(month)?, number(day)?)
        }
        // Three digits in the middle are a number's thousands.
        [first, middle, last] if middle.len() < 3 || month_named(middle).is_some() => {
            let (day, year) = (number(first)?, number(last)?);
            let month = month_named(middle)
                .ok_or_else(|| number::<i8>(middle).err().unwrap_or(DateError::Ambiguous))?;
            if last.len() < 4 {
                return Err(DateError::Ambiguous);
            }
            civil::Date::new(year, month, day)
        }
        _ => return Err(DateError::Malformed),
    };
    day.map_err(|_| DateError::Nonexistent)
}

/// From 1, for an English month's first three letters in any case.
pub(super) fn month_named(name: &str) -> Option<i8> {
    let parsed = jiff::fmt::strtime::parse("%b", name);
    parsed.ok()?.month()
}

/// The whole seconds since midnight, and the fraction, of `06:30`, `6:30:15` or `06:30:15.25`.
fn time_of_day(text: &str) -> Result<(i64, Decimal), DateError> {
    let (whole, digits) = text.split_once(['.', ',']).unwrap_or((text, ""));
    let [hour, minute, second]: [i64; 3] = match whole.split(':').collect::<SmallVec<[_; 3]>>()[..]
    {
        [hour, minute] if digits.is_empty() => [number(hour)?, number(minute)?, 0],
        [hour, minute, second] => [number(hour)?, number(minute)?, number(second)?],
        _ => return Err(DateError::Malformed),
    };
    let fraction: Decimal = (format!("0.{digits}").parse()).map_err(|_| DateError::Malformed)?;
    match (hour, minute, second) {
        (..24, ..60, 60) => Err(DateError::LeapSecond),
        (..24, ..60, ..60) => Ok((3600 * hour + 60 * minute + second, fraction)),
        (24, 0, 0) if fraction.is_zero() => Ok((86_400, fraction)),
        _ => Err(DateError::Nonexistent),
    }
}

/// The seconds by which a zone is ahead of UTC.
fn offset(zone: &str) -> Result<i64, DateError> {
    if ["", "Z", "UTC"]
        .iter()
        .any(|it| it.eq_ignore_ascii_case(zone))
    {
        return Ok(0);
    }
    let parsed = ["%:::z", "%z"]
        .into_iter()
        .find_map(|format| jiff::fmt::strtime::parse(format, zone).ok());
    let offset: Option<Offset> = parsed.and_then(|it| it.offset());
    offset
        .map(|it| it.seconds().into())
        .ok_or(DateError::Malformed)
}

/// Up to four digits, and nothing else.
fn number<T: std::str::FromStr>(text: &str) -> Result<T, DateError> {
    let is_plain = text.len() <= 4 && text.bytes().all(|it| it.is_ascii_digit());
    let number = text.parse().ok().filter(|_| is_plain);
    number.ok_or(DateError::Malformed)
}
