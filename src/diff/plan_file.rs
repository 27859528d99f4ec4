//! What a plan file says, with no scenario to check it against.

use std::{io::Read, path::Path};

use indexmap::IndexMap;

use crate::{
    plan::records::{Records, Refusal},
    plan::{LoadError, When},
    scenario::Date,
    spreadsheet::unguard,
};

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
        let (mut records, mut rows) = (
            Records::open(text, |_| true)?,
            IndexMap::<Box<str>, Row>::new(),
        );
        let dated = |time: When| match time {
            When::Seconds(seconds) => epoch
                .and_then(|it| it.plus(seconds))
                .map_or(time, When::Date),
            When::Date(_) => time,
        };
        while let Some(record) = records.read()? {
            let texts = [record.task, record.option, record.reason];
            let (line, [task, option, reason]) = (record.line, texts.map(|it| unguard(it.trim())));
            let run = record.times.map(|[start, end]| Run {
                start: dated(start),
                end: dated(end),
                option: option.into(),
            });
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
            false => records.notation().warning(path),
        };
        Ok(Self {
            path,
            rows,
            warning,
        })
    }
}
