//! The records of a plan file, as spreadsheets save them. Nothing here knows a scenario.

use std::io::Read;

use csv::StringRecord;

use super::file::COLUMNS;
use super::outcome::Status;
use super::when::When;
use crate::scenario::{Date, DateError, Decimal};
use crate::spreadsheet::{HeaderError, Notation, Table, grouping_hint};

const REQUIRED_COLUMNS: [&str; 4] = ["task", "status", "start", "end"];
const STATUSES: [Status; 3] = [Status::Placed, Status::Deferred, Status::Infeasible];

/// A line, and why it is not that of a plan file.
pub(crate) type Refusal = (u64, String);

/// Its texts are the cells as they stand.
pub(crate) struct Record<'r> {
    pub line: u64,
    pub task: &'r str,
    pub status: Status,
    pub option: &'r str,
    /// The start and the end of a task that is placed.
    pub times: Option<[When; 2]>,
    /// Whether it has some though it is not placed.
    pub has_stray_times: bool,
    pub reason: &'r str,
    pub is_pinned: bool,
}

pub(crate) struct Records<R> {
    table: Table<R>,
    /// Where each of `COLUMNS` is, and how many cells the header has.
    columns: [Option<usize>; COLUMNS.len()],
    width: usize,
}

impl<R: Read> Records<R> {
    /// Reads as far as the header. `is_task` tells a record that lies above it from a title.
    pub fn open(source: R, is_task: impl Fn(&str) -> bool) -> Result<Self, Refusal> {
        let refusal = |(line, error)| match error {
            HeaderError::Missing(_) => {
                let rule = "the header must name the columns task, status, start and end";
                (line, format!("{rule}, but {error}"))
            }
            _ => (line, error.to_string()),
        };
        let table = Table::open(source, &REQUIRED_COLUMNS).map_err(refusal)?;
        let columns = table.rows.columns(COLUMNS);
        let columns = columns.map_err(|error| (table.rows.line, error.to_string()))?;
        let is_record = |row: &StringRecord| {
            let [task, status, ..] = columns.map(|it| row.get(it?));
            task.is_some_and(&is_task) && status.and_then(status_named).is_some()
        };
        table.check_title(is_record).map_err(refusal)?;
        let width = table.rows.cells.len();
        Ok(Self {
            table,
            columns,
            width,
        })
    }

    /// While it is at the header, a heading that may have been meant for `pin`, if that is missing.
    pub fn misnamed_pin(&self) -> Option<&str> {
        let [.., pin] = self.columns;
        let is_like = |it: &&str| it.get(..3).is_some_and(|it| it.eq_ignore_ascii_case("pin"));
        let mut headings = self.table.rows.cells.iter().map(str::trim);
        headings.find(is_like).filter(|_| pin.is_none())
    }

    /// How the numbers so far were written.
    pub fn notation(&self) -> &Notation {
        &self.table.notation
    }

    pub fn read(&mut self) -> Result<Option<Record<'_>>, Refusal> {
        let rows = &mut self.table.rows;
        let has_row = (rows.advance()).map_err(|error| (rows.line, error.to_string()))?;
        let line = rows.line;
        (has_row.then(|| self.record()).transpose()).map_err(|cause| (line, cause))
    }

    fn record(&mut self) -> Result<Record<'_>, String> {
        let (line, row, notation) = (
            self.table.rows.line,
            &self.table.rows.cells,
            &mut self.table.notation,
        );
        let cell = |column: Option<usize>| column.and_then(|it| row.get(it)).unwrap_or_default();
        let [.., end, _, _] = self.columns;
        let has_fraction = cell(end.map(|end| end + 1)).parse::<u64>().is_ok();
        if has_fraction && row.len() > self.width && !notation.allows_decimal_comma() {
            return Err(
                "the row has more cells than the header: write decimals with a point".into(),
            );
        }
        let [task, status, option, start, end, reason, pin] = self.columns.map(cell);
        let (word, is_pinned) = (status.trim(), is_pinned(pin)?);
        let status = status_named(word).ok_or_else(|| {
            format!("the status is \"{word:.80}\", but must be placed, deferred or infeasible")
        })?;
        let has_times = !(start.trim().is_empty() && end.trim().is_empty());
        let mut time = |column, cell: &str| time(line, column, cell.trim(), notation);
        let times = match status {
            Status::Placed => Some([time("start", start)?, time("end", end)?]),
            _ if is_pinned && has_times => {
                return Err(format!(
                    "the row is pinned and has a time, but is {status}: make its status placed, \
                     or clear its times to keep the task out"
                ));
            }
            _ => None,
        };
        Ok(Record {
            line,
            task,
            status,
            option,
            has_stray_times: has_times && times.is_none(),
            times,
            reason,
            is_pinned,
        })
    }
}

/// A time of day alone is refused: it is what a spreadsheet leaves of a date whose day it does not
/// show.
fn time(line: u64, column: &str, cell: &str, notation: &mut Notation) -> Result<When, String> {
    if cell.is_empty() {
        return Err(format!("the task is placed, but its {column} is empty"));
    }
    let cause = match Date::is_meant_by(cell).then(|| Date::parse(cell)) {
        Some(Ok(date)) => return Ok(When::Date(date)),
        Some(Err(DateError::NoTimeOfDay)) => "has no time of day".into(),
        Some(Err(error)) => error.to_string(),
        None if cell.contains(':') => "is neither a number of seconds nor a whole date".into(),
        None => match notation.normalise(line, column, cell).parse::<Decimal>() {
            Ok(seconds) => return Ok(When::Seconds(seconds)),
            Err(error) => format!("{error}{}", grouping_hint(cell)),
        },
    };
    Err(format!("the {column} \"{cell:.80}\" {cause}"))
}

fn status_named(cell: &str) -> Option<Status> {
    let is_named = |status: &Status| status.word().eq_ignore_ascii_case(cell.trim());
    STATUSES.into_iter().find(is_named)
}

/// A mark that is not understood is refused, since the task would move with no word said.
fn is_pinned(cell: &str) -> Result<bool, String> {
    // A column of numbers with gaps may be saved with decimals.
    match &*cell.trim().to_ascii_lowercase() {
        "yes" | "true" | "x" | "1" | "1.0" | "1,0" => Ok(true),
        "" | "no" | "false" | "0" | "0.0" | "0,0" => Ok(false),
        _ => Err(format!(
            "the pin is \"{:.80}\", but must be yes, true, x or 1, or else no, false, 0 or empty",
            cell.trim()
        )),
    }
}
