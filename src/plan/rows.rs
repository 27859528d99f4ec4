//! Reads the rows of a plan file, as spreadsheets save them. No rule of the scenario is checked.

use std::path::Path;

use super::check::Fault;
use super::file::{COLUMNS, LoadError};
use super::outcome::{Placement, Status};
use crate::scenario::{self, Decimal, Scenario, TaskId, likely};
use crate::spreadsheet::{HeaderError, Notation, Table, grouping_hint, unguard};

const REQUIRED_COLUMNS: [&str; 4] = ["task", "status", "start", "end"];
const STATUSES: [Status; 3] = [Status::Placed, Status::Deferred, Status::Infeasible];

/// Reading stops after this many rows with a wrong name: the file is not meant for this scenario.
const MOST_FAULTS: usize = 1000;

/// Looking for a likely name reads every name, so it is done for this many wrong ones only.
const MOST_SUGGESTIONS: usize = 10;

/// What a plan file says of one task.
#[derive(Clone, Debug, Default)]
pub(super) struct Row {
    /// `None` if the file does not name the task.
    pub line: Option<u64>,
    pub placement: Option<Placement>,
    /// Why it is deferred.
    pub reason: Option<Box<str>>,
    pub is_pinned: bool,
    /// It is placed, but not under any option that the task has.
    pub lacks_option: bool,
    /// Whether its start and its end are written as dates.
    are_dates: [bool; 2],
}

/// What becomes of a row that is not pinned, and names a task or an option that the scenario lacks.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Strangers {
    Refused,
    /// The scenario may have changed since the plan was made.
    Tolerated,
}

#[derive(Clone, Debug)]
pub(super) struct Rows {
    pub by_task: Vec<Row>,
    pub faults: Vec<Fault>,
}

impl Rows {
    pub fn load(
        scenario: &Scenario,
        path: &Path,
        strangers: Strangers,
        warn: &mut dyn FnMut(&str),
    ) -> Result<Self, LoadError> {
        let text = scenario::read_text(path)?;
        let mut reader = Reader {
            scenario,
            strangers,
            rows: Self {
                by_task: vec![Row::default(); scenario.tasks.len()],
                faults: Vec::new(),
            },
            tolerated: Vec::new(),
            tolerated_count: 0,
        };
        let notation = reader.read(&text).map_err(|(line, cause)| {
            let path = path.into();
            LoadError::Malformed { path, line, cause }
        })?;
        let (mut rows, shown) = (reader.rows, path.display());
        if rows.faults.len() == MOST_FAULTS {
            return Err(LoadError::invalid(path, rows.faults));
        }
        notation.warning(path).inspect(|warning| warn(warning));
        if rows.by_task.iter().all(|row| row.line.is_none()) {
            // A file that names no task at all is meant for another scenario.
            rows.faults.append(&mut reader.tolerated);
            if rows.faults.is_empty() && !rows.by_task.is_empty() {
                warn(&format!(
                    "{shown} has no rows below its header, so no task is placed"
                ));
            }
            return Ok(rows);
        }
        for fault in &reader.tolerated {
            warn(&format!("{shown}: {fault}"));
        }
        if let more @ 1.. = reader.tolerated_count - reader.tolerated.len() {
            warn(&format!("{shown}: and {more} more rows like those"));
        }
        Ok(rows)
    }

    /// Gives the checker's faults their lines, and says how to put a wrong length right.
    pub fn located(&self, scenario: &Scenario, mut faults: Vec<Fault>) -> Vec<Fault> {
        for fault in &mut faults {
            let Some(task) = fault.task else { continue };
            let row = &self.by_task[task.index()];
            fault.line = row.line;
            if fault.is_of_length(scenario) {
                fault.message.extend(row.other_cell(scenario, task));
            }
        }
        faults
    }
}

impl Row {
    /// One that is in no file.
    pub fn new(placement: Option<Placement>, is_pinned: bool) -> Self {
        Self {
            placement,
            is_pinned,
            ..Self::default()
        }
    }

    /// For a task of fixed length, what either cell should be if the other is the one that was meant.
    fn other_cell(&self, scenario: &Scenario, task: TaskId) -> Option<String> {
        let (task, Placement { option, start, end }) = (&scenario.tasks[task], self.placement?);
        let length = (option.and_then(|it| task.options[it].duration)).unwrap_or(task.duration);
        task.min_duration.is_none().then_some(())?;
        let cell = |time: Decimal, is_date| match is_date {
            true => scenario.instant_text(time),
            false => time.to_string(),
        };
        let (right_start, right_end) = (end.minus(length), start.plus(length));
        let mut advice = format!(
            ": for that start, its end should be {}",
            cell(right_end, self.are_dates[1])
        );
        if !right_start.is_negative() {
            let right_start = cell(right_start, self.are_dates[0]);
            advice += &format!("; for that end, its start should be {right_start}");
        }
        Some(advice)
    }
}

/// A line, and why it is not that of a plan file.
type Refusal = (u64, String);

struct Reader<'a> {
    scenario: &'a Scenario,
    strangers: Strangers,
    rows: Rows,
    /// The first few wrong names that were tolerated, and the number of all.
    tolerated: Vec<Fault>,
    tolerated_count: usize,
}

impl<'a> Reader<'a> {
    fn read(&mut self, text: &str) -> Result<Notation, Refusal> {
        let (table, columns) = header(self.scenario, text)?;
        let (mut rows, mut notation) = (table.rows, table.notation);
        let width = rows.cells.len();
        while (rows.advance()).map_err(|error| (rows.line, error.to_string()))? {
            let (line, row) = (rows.line, &rows.cells);
            let cell = |column: Option<usize>| column.and_then(|c| row.get(c)).unwrap_or_default();
            let [.., end, _, _] = columns;
            let fraction = cell(end.map(|end| end + 1)).parse::<u64>().is_ok();
            if fraction && row.len() > width && !notation.allows_decimal_comma() {
                let cause = "the row has more cells than the header: write decimals with a point";
                return Err((line, cause.into()));
            }
            (self.row(line, columns.map(cell), &mut notation)).map_err(|cause| (line, cause))?;
            if self.rows.faults.len() == MOST_FAULTS {
                break;
            }
        }
        Ok(notation)
    }

    fn row(&mut self, line: u64, cells: [&str; 7], notation: &mut Notation) -> Result<(), String> {
        let [name, status, option, start, end, reason, pin] = cells;
        let (word, is_pinned) = (status.trim(), is_pinned(pin)?);
        let status = status_named(word).ok_or_else(|| {
            format!("the status is \"{word:.80}\", but must be placed, deferred or infeasible")
        })?;
        let mut time = |column, cell| self.time(line, column, cell, notation);
        let times = match status {
            Status::Placed => Some([time("start", start)?, time("end", end)?]),
            _ if is_pinned && !(start.trim().is_empty() && end.trim().is_empty()) => {
                return Err(format!(
                    "the row is pinned and has a time, but is {status}: make its status placed, \
                     or clear its times to keep the task out"
                ));
            }
            _ => None,
        };
        let tasks = &self.scenario.tasks;
        let Some(id) = find(name, |name| tasks.find(name)) else {
            let hint = self.hint(name, tasks.iter().map(|task| &*task.name));
            let message = format!("the scenario has no task \"{name:.1024}\"{hint}");
            self.stranger(Fault::in_file(None, line, message), is_pinned);
            return Ok(());
        };
        let (task, name) = (&tasks[id], &tasks[id].name);
        if let Some(first) = self.rows.by_task[id.index()].line {
            let message = format!("task {name} has a row already, on line {first}");
            self.rows
                .faults
                .push(Fault::in_file(Some(id), line, message));
            return Ok(());
        }
        let mut row = Row {
            line: Some(line),
            is_pinned,
            ..Row::default()
        };
        if let Some([(start, starts_dated), (end, ends_dated)]) = times {
            let named = find(option, |option| task.options.find(option));
            let complaint = match named {
                None if !option.trim().is_empty() => {
                    let hint = self.hint(option, task.options.iter().map(|option| &*option.name));
                    Some(format!("has no option \"{option:.1024}\"{hint}"))
                }
                None if !task.options.is_empty() => {
                    Some("is placed, but none of its options is named".into())
                }
                _ => None,
            };
            (row.lacks_option, row.are_dates) = (complaint.is_some(), [starts_dated, ends_dated]);
            row.placement = Some(Placement {
                option: named,
                start,
                end,
            });
            if let Some(complaint) = complaint {
                let message = format!("task {name} {complaint}");
                self.stranger(Fault::in_file(Some(id), line, message), is_pinned);
            }
        } else if status == Status::Deferred {
            let reason = unguard(reason.trim());
            row.reason = (!reason.is_empty()).then(|| reason.into());
        }
        self.rows.by_task[id.index()] = row;
        Ok(())
    }

    fn stranger(&mut self, fault: Fault, is_pinned: bool) {
        if is_pinned || self.strangers == Strangers::Refused {
            return self.rows.faults.push(fault);
        }
        self.tolerated_count += 1;
        if self.tolerated.len() < MOST_SUGGESTIONS {
            self.tolerated.push(fault);
        }
    }

    fn hint(&self, word: &str, names: impl Iterator<Item = &'a str>) -> String {
        let is_early = self.rows.faults.len() + self.tolerated_count < MOST_SUGGESTIONS;
        let near = is_early.then(|| likely(word.trim(), names));
        (near.flatten()).map_or(String::new(), |name| format!("; did you mean \"{name}\"?"))
    }

    /// Seconds from the epoch, and whether they were written as a date. A time of day alone is
    /// refused: it is what a spreadsheet leaves of a date whose day it does not show.
    fn time(
        &self,
        line: u64,
        column: &str,
        cell: &str,
        notation: &mut Notation,
    ) -> Result<(Decimal, bool), String> {
        let cell = cell.trim();
        if cell.is_empty() {
            return Err(format!("the task is placed, but its {column} is empty"));
        }
        let cause = match self.scenario.seconds_at_date(cell) {
            Some(Ok(seconds)) => return Ok((seconds, true)),
            Some(Err(scenario::DateError::NoTimeOfDay)) => "has no time of day".into(),
            Some(Err(error)) => error.to_string(),
            None if cell.contains(':') => "is neither a number of seconds nor a whole date".into(),
            None => match notation.normalise(line, column, cell).parse::<Decimal>() {
                Ok(seconds) => return Ok((seconds, false)),
                Err(error) => format!("{error}{}", grouping_hint(cell)),
            },
        };
        Err(format!("the {column} \"{cell:.80}\" {cause}"))
    }
}

/// Where each of `COLUMNS` is. Only the option, the reason and the pin may be absent.
type Columns = [Option<usize>; 7];

/// The table at its header, and its columns.
fn header<'t>(scenario: &Scenario, text: &'t str) -> Result<(Table<&'t [u8]>, Columns), Refusal> {
    let refusal = |(line, error)| match error {
        HeaderError::Missing(_) => {
            let rule = "the header must name the columns task, status, start and end";
            (line, format!("{rule}, but {error}"))
        }
        _ => (line, error.to_string()),
    };
    let table = Table::open(text.as_bytes(), &REQUIRED_COLUMNS).map_err(refusal)?;
    let columns = table.rows.columns(COLUMNS);
    let columns = columns.map_err(|error| (table.rows.line, error.to_string()))?;
    let is_record = |row: &csv::StringRecord| {
        let [task, status, ..] = columns.map(|it| row.get(it?));
        let task = task.and_then(|name| find(name, |name| scenario.find_task(name)));
        task.is_some() && status.and_then(status_named).is_some()
    };
    table.check_title(is_record).map_err(refusal)?;
    Ok((table, columns))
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

/// Looks a cell up as it stands, and then without the spaces around it.
fn find<T>(cell: &str, lookup: impl Fn(&str) -> Option<T>) -> Option<T> {
    lookup(unguard(cell)).or_else(|| lookup(unguard(cell.trim())))
}
