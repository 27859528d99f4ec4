//! What a plan file says, with no scenario to check it against.

use std::{io::Read, path::Path};

use csv::StringRecord;
use indexmap::IndexMap;

use super::when::When;
use crate::{
    plan::{LoadError, Status},
    scenario::{Date, DateError},
    spreadsheet::{HeaderError, Notation, Table, grouping_hint, unguard},
};

/// The last two may be absent.
const COLUMNS: [&str; 6] = ["task", "status", "start", "end", "option", "reason"];

pub(super) struct PlanFile<'a> {
    pub path: &'a Path,
    /// By task, in the file's order.
    pub rows: IndexMap<Box<str>, Row>,
    /// What may not have been read as it was meant.
    pub warning: Option<String>,
}

pub(super) struct Row {
    pub line: u64,
    pub run: Option<Run>,
    /// Why an unplaced task has no place.
    pub reason: Box<str>,
}

/// When a task runs, and under which option, if any.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Run {
    pub start: When,
    pub end: When,
    pub option: Box<str>,
}

/// A line, and why it is not that of a plan file.
type Refusal = (u64, String);

impl<'a> PlanFile<'a> {
    /// Given the date of the `epoch`, all its times become dates.
    pub fn read(path: &'a Path, text: impl Read, epoch: Option<Date>) -> Result<Self, LoadError> {
        Self::parse(path, text, epoch).map_err(|(line, cause)| LoadError::Malformed {
            path: path.into(),
            line,
            cause,
        })
    }

    fn parse(path: &'a Path, text: impl Read, epoch: Option<Date>) -> Result<Self, Refusal> {
        let refusal = |(line, error)| match error {
            HeaderError::Missing(_) => {
                let rule = "a plan's header must name the columns task, status, start and end";
                (line, format!("{rule}, but {error}"))
            }
            _ => (line, error.to_string()),
        };
        let table = Table::open(text, &COLUMNS[..4]).map_err(refusal)?;
        let places = table.rows.columns(COLUMNS);
        let places = places.map_err(|error| (table.rows.line, error.to_string()))?;
        let is_record = |row: &StringRecord| status_named(cells(row, places)[1]).is_some();
        table.check_title(is_record).map_err(refusal)?;

        let (mut source, mut notation) = (table.rows, table.notation);
        let (width, mut rows) = (source.cells.len(), IndexMap::<Box<str>, Row>::new());
        while (source.advance()).map_err(|error| (source.line, error.to_string()))? {
            let line = source.line;
            let [task, status, start, end, option, reason] = cells(&source.cells, places);
            let after_end = places[3].and_then(|end| source.cells.get(end + 1));
            let has_fraction = after_end.is_some_and(|cell| cell.parse::<u64>().is_ok());
            if has_fraction && source.cells.len() > width && !notation.allows_decimal_comma() {
                let cause = "the row has more cells than the header: write decimals with a point";
                return Err((line, cause.into()));
            }
            let mut time = |column, cell| time_in(cell, column, line, &mut notation, epoch);
            let run = match status_named(status) {
                Some(Status::Placed) => Some(Run {
                    start: time("start", start)?,
                    end: time("end", end)?,
                    option: option.into(),
                }),
                Some(_) => None,
                None => {
                    let rule = "must be placed, deferred or infeasible";
                    return Err((line, format!("the status is \"{status:.80}\", but {rule}")));
                }
            };
            if task.is_empty() {
                return Err((line, "the row names no task".into()));
            }
            let reason = reason.into();
            if let Some(Row { line: first, .. }) =
                rows.insert(task.into(), Row { line, run, reason })
            {
                let cause = format!("task {task:.1024} has a row already, on line {first}");
                return Err((line, cause));
            }
        }
        let warning = match rows.is_empty() {
            true => Some(format!("{} has no rows below its header", path.display())),
            false => notation.warning(path),
        };
        Ok(Self {
            path,
            rows,
            warning,
        })
    }
}

/// The text of a row in each of `COLUMNS`, without the spaces around it.
fn cells(row: &StringRecord, places: [Option<usize>; 6]) -> [&str; 6] {
    places.map(|place| unguard(place.and_then(|it| row.get(it)).unwrap_or_default().trim()))
}

fn status_named(cell: &str) -> Option<Status> {
    let all = [Status::Placed, Status::Deferred, Status::Infeasible];
    (all.into_iter()).find(|status| status.to_string().eq_ignore_ascii_case(cell))
}

fn time_in(
    cell: &str,
    column: &str,
    line: u64,
    notation: &mut Notation,
    epoch: Option<Date>,
) -> Result<When, Refusal> {
    if cell.is_empty() {
        return Err((
            line,
            format!("the task is placed, but its {column} is empty"),
        ));
    }
    let cause = match Date::parse(cell) {
        Ok(date) => return Ok(When::Date(date)),
        // A time of day alone is what a spreadsheet leaves of a date whose day it does not show.
        Err(DateError::Malformed) if cell.contains(':') => {
            "is neither a number of seconds nor a whole date".into()
        }
        Err(error) if cell.contains(':') => error.to_string(),
        Err(as_date) => match notation.normalise(line, column, cell).parse() {
            Ok(seconds) => {
                let date = epoch.and_then(|epoch| epoch.plus(seconds));
                return Ok(date.map_or(When::Seconds(seconds), When::Date));
            }
            Err(_) if as_date == DateError::NoTimeOfDay => "has no time of day".into(),
            Err(error) => format!("{error}{}", grouping_hint(cell)),
        },
    };
    Err((line, format!("the {column} \"{cell:.80}\" {cause}")))
}
