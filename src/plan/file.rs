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
use super::outcome::Outcome;
use super::reason::{History, Reasons};
use super::rows::{Row, Rows, Strangers};
use super::schedule::Schedule;
use super::summary::Summary;
use super::survey::Surveys;
use crate::replace::replacing;
use crate::scenario::{self, DateError, Decimal, Scenario};
use crate::spreadsheet::guard;

/// The last is written only if some row is pinned.
pub(super) const COLUMNS: [&str; 7] = ["task", "status", "option", "start", "end", "reason", "pin"];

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

impl LoadError {
    pub(super) fn invalid(path: &Path, mut faults: Vec<Fault>) -> Self {
        faults.sort_by_key(Fault::line);
        let path = path.into();
        Self::Invalid { path, faults }
    }
}

pub(super) fn first_of(faults: &[Fault]) -> String {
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

fn save(
    path: &Path,
    write: impl FnOnce(&mut dyn io::Write) -> io::Result<()>,
) -> Result<(), SaveError> {
    let saved = replacing(path).and_then(|mut file| {
        write(&mut file)?;
        file.commit()
    });
    saved.map_err(|cause| SaveError {
        path: path.into(),
        cause,
    })
}

impl Plan {
    /// Writes the plan as CSV.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<(), SaveError> {
        save(path.as_ref(), |file| self.write(file))
    }

    /// The same, with starts and ends as ISO 8601 dates in UTC. The epoch must have a date.
    pub fn save_with_dates(&self, path: impl AsRef<Path>) -> Result<(), SaveError> {
        let (scenario, path) = (self.scenario(), path.as_ref());
        if scenario.date.is_none() {
            let cause = format!("a plan with dates {}", DateError::Undated);
            let (path, cause) = (path.into(), io::Error::other(cause));
            return Err(SaveError { path, cause });
        }
        save(path, |file| {
            self.write_rows(file, |time| scenario.instant_text(time))
        })
    }

    /// Writes the text of the plan file to a stream.
    pub fn write(&self, sink: impl io::Write) -> io::Result<()> {
        self.write_rows(sink, |time| time.to_string())
    }

    fn write_rows(&self, sink: impl io::Write, cell: impl Fn(Decimal) -> String) -> io::Result<()> {
        let mut rows = csv::Writer::from_writer(sink);
        let width = COLUMNS.len() - usize::from(!self.has_pins());
        rows.write_record(&COLUMNS[..width])?;
        for id in self.scenario().task_ids() {
            let (task, placement) = (&self.scenario().tasks[id], self.placement(id));
            let option = placement.and_then(|placement| placement.option);
            let times = placement.map(|p| [p.start, p.end].map(&cell));
            let [start, end] = times.unwrap_or_default();
            let cells = [
                &*guard(&task.name),
                self.status(id).word(),
                &guard(option.map_or("", |option| &task.options[option].name)),
                &start,
                &end,
                &guard(self.reason(id).unwrap_or_default()),
                if self.is_pinned(id) { "yes" } else { "" },
            ];
            rows.write_record(&cells[..width])?;
        }
        rows.flush()
    }

    /// Reads a plan of `scenario` that was made or edited elsewhere, and checks it.
    ///
    /// Rows and columns may come in any order, below any title, and a task without a row is
    /// unplaced. Times are seconds from the epoch, or dates. Whether an unplaced task is deferred or
    /// infeasible is decided afresh. If the scenario has a `store_flow`, a plan whose stores are
    /// [out of range](Summary::out_of_range) is loaded all the same.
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
        let mut rows = Rows::load(&scenario, path, Strangers::Refused, &mut warn)?;
        let placement = |row: &Row| row.placement.filter(|_| !row.lacks_option);
        let placements = Vec::from_iter(rows.by_task.iter().map(placement));
        let broken = rows.located(&scenario, check::faults_of_file(&scenario, &placements));
        rows.faults.extend(broken);
        if !rows.faults.is_empty() {
            return Err(LoadError::invalid(path, rows.faults));
        }
        let pins = rows.by_task.iter().map(|row| row.is_pinned).collect();
        let (outcomes, summary) = explained(&scenario, rows.by_task);
        Ok(Self::with_pins(scenario, outcomes, pins).summarised(summary))
    }
}

/// The outcomes of valid rows. Their reasons are kept where their statuses are right.
fn explained(scenario: &Scenario, rows: Vec<Row>) -> (Vec<Outcome>, Summary) {
    let placements = rows.iter().filter_map(|row| row.placement);
    let grids = Surveys::of(scenario).grids_measuring(placements.flat_map(|p| [p.start, p.end]));
    let compiled = Compiled::new(scenario, grids);
    let mut schedule = Schedule::new(&compiled.problem);
    for (task, row) in rows.iter().enumerate() {
        schedule.set(task, row.placement.map(|it| compiled.slot(task, it)));
    }
    schedule.index();
    let bounds = Bounds::of(&compiled.problem);
    let reasons = Reasons::new(scenario, &compiled, &schedule, 0, History::Unknown);
    let outcome = |(task, row): (usize, Row)| match (row.placement, row.reason) {
        (Some(placement), _) => Outcome::Placed(placement),
        (_, Some(text)) if bounds.prospects[task].is_ok() => Outcome::Deferred(text),
        _ => reasons.outcome(task, &bounds),
    };
    let outcomes = rows.into_iter().enumerate().map(outcome).collect();
    let summary = Summary::of(scenario, &compiled, &schedule, &bounds, None);
    (outcomes, summary)
}
