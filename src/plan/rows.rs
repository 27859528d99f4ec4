//! Matches the records of a plan file with the tasks of a scenario. No rule is checked.

use std::path::Path;

use super::check::Fault;
use super::file::LoadError;
use super::outcome::{Placement, Status};
use super::records::{Record, Records, Refusal};
use super::when::When;
use crate::scenario::{self, DateError, Decimal, Scenario, Task, TaskId, likely};
use crate::spreadsheet::unguard;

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
        let warnings = reader.read(&text, path).map_err(|(line, cause)| {
            let path = path.into();
            LoadError::Malformed { path, line, cause }
        })?;
        let (mut rows, shown) = (reader.rows, path.display());
        if rows.faults.len() == MOST_FAULTS {
            return Err(LoadError::invalid(path, rows.faults));
        }
        warnings.iter().for_each(|warning| warn(warning));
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

struct Reader<'a> {
    scenario: &'a Scenario,
    strangers: Strangers,
    rows: Rows,
    /// The first few wrong names that were tolerated, and the number of all.
    tolerated: Vec<Fault>,
    tolerated_count: usize,
}

impl<'a> Reader<'a> {
    /// Gives warnings of what may not have been read as it was meant.
    fn read(&mut self, text: &str, path: &Path) -> Result<Vec<String>, Refusal> {
        let is_task = |name: &str| find(name, |name| self.scenario.find_task(name)).is_some();
        let (mut records, shown) = (Records::open(text.as_bytes(), is_task)?, path.display());
        let ignored =
            |it| format!("{shown}: the column \"{it:.80}\" is ignored; to pin rows, name it pin");
        let (heading, mut stray) = (records.misnamed_pin().map(ignored), None);
        while self.rows.faults.len() < MOST_FAULTS
            && let Some(record) = records.read()?
        {
            // Only a draft's rows are sure to have been edited by hand.
            if record.has_stray_times && self.strangers == Strangers::Tolerated && stray.is_none() {
                let Record { line, status, .. } = record;
                stray = Some(format!(
                    "{shown}:{line}: this row is {status}, so its times are ignored, as are those of any like it"
                ));
            }
            self.row(record)?;
        }
        Ok([heading, stray, records.notation().warning(path)]
            .into_iter()
            .flatten()
            .collect())
    }

    /// Refuses a run that is only that short, or only that long, because a spreadsheet has turned its
    /// dates into counts of days. Mending would move it with no word said.
    fn check_for_serial_days(
        &self,
        task: &Task,
        times: [(Decimal, bool); 2],
    ) -> Result<(), String> {
        let [(start, starts_dated), (end, ends_dated)] = times;
        let is_serial = |it: &(Decimal, bool)| {
            !it.1
                && self
                    .scenario
                    .date
                    .is_some_and(|epoch| epoch.is_near_serial_day(it.0))
        };
        let Some((day, _)) = times.into_iter().find(is_serial) else {
            return Ok(());
        };
        let of_options = task.options.iter().filter_map(|it| it.duration);
        let lengths = of_options.chain(task.min_duration).chain([task.duration]);
        let (least, most) = lengths.fold((task.duration, task.duration), |all, it| {
            (all.0.min(it), all.1.max(it))
        });
        let length = end.minus(start);
        let is_absurd = match starts_dated || ends_dated {
            true => !(least..=most).contains(&length),
            false => !length.is_negative() && length.times(1000.into()).is_ok_and(|it| it < least),
        };
        match is_absurd {
            true => Err(format!(
                "the time {day} looks like a spreadsheet's count of days: format its column as dates"
            )),
            false => Ok(()),
        }
    }

    fn row(&mut self, record: Record) -> Result<(), Refusal> {
        let Record {
            line,
            task: name,
            status,
            option,
            times,
            has_stray_times: _,
            reason,
            is_pinned,
        } = record;
        let seconds = |column: &str, time| match (time, self.scenario.date) {
            (When::Seconds(seconds), _) => Ok((seconds, false)),
            (When::Date(date), Some(epoch)) => Ok((date.since(epoch), true)),
            (When::Date(date), None) => Err((
                line,
                format!("the {column} \"{date}\" {}", DateError::Undated),
            )),
        };
        let times = match times {
            Some([start, end]) => Some([seconds("start", start)?, seconds("end", end)?]),
            None => None,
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
        if let Some(times) = times {
            (self.check_for_serial_days(task, times)).map_err(|cause| (line, cause))?;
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
}

/// Looks a cell up as it stands, and then without the spaces around it.
fn find<T>(cell: &str, lookup: impl Fn(&str) -> Option<T>) -> Option<T> {
    lookup(unguard(cell)).or_else(|| lookup(unguard(cell.trim())))
}
