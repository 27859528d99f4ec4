//! The plan file: CSV with one row for each task.
//!
//! Writing replaces the file whole or not at all. Reading takes the file as spreadsheets save it,
//! and gives a plan only if the checker accepts it.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::bound::Bounds;
use super::check::{self, Fault};
use super::compile::Compiled;
use super::finished::Plan;
use super::outcome::{Outcome, Placement, Status};
use super::reason::{History, Reasons};
use super::schedule::Schedule;
use super::summary::Summary;
use super::survey::Surveys;
use crate::replace::replacing;
use crate::scenario::{self, Decimal, Scenario, TaskId, likely};
use crate::spreadsheet::{HeaderError, Notation, Table, grouping_hint, guard, unguard};

const COLUMNS: [&str; 6] = ["task", "status", "option", "start", "end", "reason"];
const REQUIRED_COLUMNS: [&str; 4] = ["task", "status", "start", "end"];
const STATUSES: [Status; 3] = [Status::Placed, Status::Deferred, Status::Infeasible];

/// Reading stops after this many rows with a wrong name: the file is not meant for this scenario.
const MOST_FAULTS: usize = 1000;

/// Looking for a likely name reads every name, so it is done for this many faults only.
const MOST_SUGGESTIONS: usize = 10;

/// Why a plan file gave no plan.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum LoadError {
    /// The file cannot be read as text.
    #[error(transparent)]
    Unreadable(#[from] scenario::ReadError),
    /// The text is not a plan file.
    #[error("{}:{line}: {cause}", path.display())]
    #[non_exhaustive]
    Malformed {
        /// The file.
        path: PathBuf,
        /// The line, from 1.
        line: u64,
        /// What is wrong there.
        cause: String,
    },
    /// It is a plan file, but not a valid plan of this scenario.
    #[error("{} is not a valid plan: {}", path.display(), first_of(faults))]
    #[non_exhaustive]
    Invalid {
        /// The file.
        path: PathBuf,
        /// The faults, in the order of the file's lines. Reading stops at 1,000 wrong names.
        faults: Vec<Fault>,
    },
}

fn first_of(faults: &[Fault]) -> String {
    let first = faults.first().map(Fault::to_string).unwrap_or_default();
    match faults.len() {
        0 | 1 => first,
        count => format!("{first} (the first of {count} faults)"),
    }
}

/// Why a plan was not saved. Any earlier file at that path is untouched.
#[derive(Debug, thiserror::Error)]
#[error("cannot write {}: {cause}", path.display())]
pub struct SaveError {
    path: PathBuf,
    cause: io::Error,
}

impl Plan {
    /// Writes the plan as CSV.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<(), SaveError> {
        let path = path.as_ref();
        let saved = replacing(path).and_then(|mut file| {
            self.write(&mut file)?;
            file.commit()
        });
        saved.map_err(|cause| SaveError {
            path: path.into(),
            cause,
        })
    }

    /// Writes the text of the plan file to a stream.
    pub fn write(&self, sink: impl io::Write) -> io::Result<()> {
        let mut rows = csv::Writer::from_writer(sink);
        rows.write_record(COLUMNS)?;
        for id in self.scenario().task_ids() {
            let (task, placement) = (&self.scenario().tasks[id], self.placement(id));
            let option = placement.and_then(|placement| placement.option);
            let times = placement.map(|p| [p.start, p.end].map(|time| time.to_string()));
            let [start, end] = times.unwrap_or_default();
            rows.write_record([
                &*guard(&task.name),
                self.status(id).word(),
                &guard(option.map_or("", |option| &task.options[option].name)),
                &start,
                &end,
                &guard(self.reason(id).unwrap_or_default()),
            ])?;
        }
        rows.flush()
    }

    /// Reads a plan of `scenario` that was made or edited elsewhere, and checks it.
    ///
    /// Rows and columns may come in any order, below any title, and a task without a row is
    /// unplaced. Whether an unplaced task is deferred or infeasible is decided afresh.
    pub fn load(
        scenario: impl Into<Arc<Scenario>>,
        path: impl AsRef<Path>,
    ) -> Result<Self, LoadError> {
        Self::load_with(scenario, path, |_| {})
    }

    /// As [`load`](Self::load), and tells `warn` what may not have been read as it was meant, such
    /// as `1.100` among semicolons. It does so for an invalid plan too, as that may be the cause.
    /// Warnings are for people, and their wording may change.
    pub fn load_with(
        scenario: impl Into<Arc<Scenario>>,
        path: impl AsRef<Path>,
        mut warn: impl FnMut(&str),
    ) -> Result<Self, LoadError> {
        let (scenario, path) = (scenario.into(), path.as_ref());
        let text = scenario::read_text(path)?;
        let (mut sheet, notation) = Sheet::read(&scenario, &text).map_err(|(line, cause)| {
            let path = path.into();
            LoadError::Malformed { path, line, cause }
        })?;
        let read_whole = sheet.faults.len() < MOST_FAULTS;
        if read_whole && let Some(warning) = notation.warning(path) {
            warn(&warning);
        }
        if sheet.lacks_rows() {
            let path = path.display();
            warn(&format!(
                "{path} has no rows below its header, so no task is placed"
            ));
        }
        let broken = read_whole.then(|| check::faults(&scenario, &sheet.placements));
        for mut fault in broken.into_iter().flatten() {
            fault.line = fault.task.and_then(|task| sheet.lines[task.index()]);
            sheet.faults.push(fault);
        }
        if !sheet.faults.is_empty() {
            sheet.faults.sort_by_key(Fault::line);
            let (path, faults) = (path.into(), sheet.faults);
            return Err(LoadError::Invalid { path, faults });
        }
        let (outcomes, summary) = sheet.explained();
        Ok(Self::from_outcomes(scenario, outcomes).summarised(summary))
    }
}

/// A line, and why it is not that of a plan file.
type Refusal = (u64, String);

/// What a plan file says, by task.
struct Sheet<'a> {
    scenario: &'a Scenario,
    lines: Vec<Option<u64>>,
    placements: Vec<Option<Placement>>,
    excuses: Vec<Option<(Status, Box<str>)>>,
    faults: Vec<Fault>,
}

impl<'a> Sheet<'a> {
    fn read(scenario: &'a Scenario, text: &str) -> Result<(Self, Notation), Refusal> {
        let count = scenario.tasks.len();
        let mut sheet = Self {
            scenario,
            lines: vec![None; count],
            placements: vec![None; count],
            excuses: vec![None; count],
            faults: Vec::new(),
        };
        let (table, columns) = header(scenario, text)?;
        let (mut rows, mut notation) = (table.rows, table.notation);
        let width = rows.cells.len();
        while (rows.advance()).map_err(|error| (rows.line, error.to_string()))? {
            let (line, row) = (rows.line, &rows.cells);
            let cell = |column: Option<usize>| column.and_then(|c| row.get(c)).unwrap_or_default();
            let [.., end, _] = columns;
            let fraction = cell(end.map(|end| end + 1)).parse::<u64>().is_ok();
            if fraction && row.len() > width && !notation.allows_decimal_comma() {
                let cause = "the row has more cells than the header: write decimals with a point";
                return Err((line, cause.into()));
            }
            (sheet.row(line, columns.map(cell), &mut notation)).map_err(|cause| (line, cause))?;
            if sheet.faults.len() == MOST_FAULTS {
                break;
            }
        }
        Ok((sheet, notation))
    }

    /// Whether the scenario has tasks, and the file no rows. Each row leaves a line or a fault.
    fn lacks_rows(&self) -> bool {
        !self.lines.is_empty() && self.lines.iter().all(Option::is_none) && self.faults.is_empty()
    }

    fn row(&mut self, line: u64, cells: [&str; 6], notation: &mut Notation) -> Result<(), String> {
        let [name, status, option, start, end, reason] = cells;
        let word = status.trim();
        let status = status_named(word).ok_or_else(|| {
            format!("the status is \"{word:.80}\", but must be placed, deferred or infeasible")
        })?;
        let times = match status {
            Status::Placed => Some((
                time(line, "start", start, notation)?,
                time(line, "end", end, notation)?,
            )),
            _ => None,
        };
        let tasks = &self.scenario.tasks;
        let Some(id) = find(name, |name| tasks.find(name)) else {
            let hint = self.hint(name, tasks.iter().map(|task| &*task.name));
            let message = format!("the scenario has no task \"{name:.1024}\"{hint}");
            self.fault(None, line, message);
            return Ok(());
        };
        let (task, name) = (&tasks[id], &tasks[id].name);
        if let Some(first) = self.lines[id.index()] {
            let message = format!("task {name} has a row already, on line {first}");
            self.fault(Some(id), line, message);
            return Ok(());
        }
        self.lines[id.index()] = Some(line);
        let Some((start, end)) = times else {
            let reason = unguard(reason.trim());
            self.excuses[id.index()] = (!reason.is_empty()).then(|| (status, reason.into()));
            return Ok(());
        };
        match find(option, |option| task.options.find(option)) {
            None if !option.trim().is_empty() => {
                let hint = self.hint(option, task.options.iter().map(|option| &*option.name));
                let message = format!("task {name} has no option \"{option:.1024}\"{hint}");
                self.fault(Some(id), line, message);
            }
            None if !task.options.is_empty() => {
                let message = format!("task {name} is placed, but none of its options is named");
                self.fault(Some(id), line, message);
            }
            option => self.placements[id.index()] = Some(Placement { option, start, end }),
        }
        Ok(())
    }

    fn fault(&mut self, task: Option<TaskId>, line: u64, message: String) {
        let line = Some(line);
        self.faults.push(Fault {
            task,
            line,
            message,
        });
    }

    fn hint(&self, word: &str, names: impl Iterator<Item = &'a str>) -> String {
        let near = (self.faults.len() < MOST_SUGGESTIONS).then(|| likely(word.trim(), names));
        (near.flatten()).map_or(String::new(), |name| format!("; did you mean \"{name}\"?"))
    }

    /// The outcomes of a valid sheet. Its reasons are kept where its statuses are right.
    fn explained(self) -> (Vec<Outcome>, Summary) {
        let instants = self
            .placements
            .iter()
            .flatten()
            .flat_map(|p| [p.start, p.end]);
        let compiled = Compiled::new(
            self.scenario,
            Surveys::of(self.scenario).grids_measuring(instants),
        );
        let mut schedule = Schedule::new(&compiled.problem);
        for (task, placement) in self.placements.iter().enumerate() {
            schedule.set(task, placement.map(|it| compiled.slot(task, it)));
        }
        schedule.index();
        let bounds = Bounds::of(&compiled.problem);
        let reasons = Reasons::new(self.scenario, &compiled, &schedule, 0, History::Unknown);
        let outcome = |(task, excuse): (usize, _)| match (self.placements[task], excuse) {
            (Some(placement), _) => Outcome::Placed(placement),
            (_, Some((Status::Deferred, text))) if bounds.prospects[task].is_ok() => {
                Outcome::Deferred(text)
            }
            _ => reasons.outcome(task, &bounds),
        };
        let outcomes = self.excuses.into_iter().enumerate().map(outcome).collect();
        (
            outcomes,
            Summary::of(self.scenario, &compiled, &schedule, &bounds, None),
        )
    }
}

/// Where each of `COLUMNS` is. Only the option and the reason may be absent.
type Columns = [Option<usize>; 6];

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

/// Looks a cell up as it stands, and then without the spaces around it.
fn find<T>(cell: &str, lookup: impl Fn(&str) -> Option<T>) -> Option<T> {
    lookup(unguard(cell)).or_else(|| lookup(unguard(cell.trim())))
}

fn time(line: u64, column: &str, cell: &str, notation: &mut Notation) -> Result<Decimal, String> {
    let cell = cell.trim();
    if cell.is_empty() {
        return Err(format!("the task is placed, but its {column} is empty"));
    }
    let number = notation.normalise(line, column, cell).parse();
    number.map_err(|error| {
        let hint = grouping_hint(cell);
        format!("the {column} \"{cell:.80}\" {error}{hint}")
    })
}
