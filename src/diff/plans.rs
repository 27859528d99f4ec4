//! What moved, came and went between two plans. Tasks are matched by name, and times are exact.

use super::{
    Error,
    plan_file::{PlanFile, Row, Run},
};
use crate::plan::When;
use crate::scenario::Decimal;

/// The tasks that two plans place differently. It displays as a list for people, whose wording may
/// change.
#[derive(Clone, Debug)]
pub struct PlanDifference {
    /// By kind, and then by start.
    pub(super) changes: Vec<Change>,
    /// How many tasks both place alike.
    pub(super) unchanged: usize,
}

#[derive(Clone, Debug)]
pub(super) struct Change {
    pub task: Box<str>,
    /// Its run in the second plan, or else in the first.
    pub run: Run,
    pub how: How,
}

#[derive(Clone, Debug)]
pub(super) enum How {
    /// Both plans place it. It starts so much `later` than in its `old` run, and is so much `longer`.
    Altered {
        old: Run,
        later: Decimal,
        longer: Decimal,
    },
    Came,
    Went {
        reason: Box<str>,
    },
}

/// What a change may be called, in the order of the list. A task that has `changed` keeps its start.
pub(super) const KINDS: [&str; 4] = ["moved", "changed", "came", "went"];

impl How {
    /// An index into `KINDS`.
    pub fn kind(&self) -> usize {
        match self {
            Self::Altered { later, .. } => usize::from(later.is_zero()),
            Self::Came => 2,
            Self::Went { .. } => 3,
        }
    }
}

impl PlanDifference {
    /// Whether both plans place the same tasks, at the same times and with the same options.
    pub fn is_empty(&self) -> bool {
        self.changes.is_empty()
    }

    pub(super) fn between(first: &PlanFile, second: &PlanFile) -> Result<Self, Error> {
        let (mut changes, mut unchanged) = (Vec::new(), 0);
        let only_in_second = second
            .rows
            .keys()
            .filter(|&it| !first.rows.contains_key(it));
        for task in first.rows.keys().chain(only_in_second) {
            let rows = [first, second].map(|file| file.rows.get(task));
            let (run, how) = match rows.map(|row| row?.run.as_ref()) {
                [None, None] => continue,
                [Some(old), Some(new)] if old == new => {
                    unchanged += 1;
                    continue;
                }
                [Some(old), Some(new)] => {
                    let shift = |edge: fn(&Run) -> When| {
                        let seconds = edge(new).since(edge(old));
                        seconds.ok_or_else(|| no_epoch(task, [first, second], edge(old)))
                    };
                    let later = shift(|run| run.start)?;
                    let (old, longer) = (old.clone(), shift(|run| run.end)?.minus(later));
                    (new, How::Altered { old, later, longer })
                }
                [None, Some(new)] => (new, How::Came),
                [Some(old), None] => {
                    let reason = rows[1].map_or("it has no row", |row| &row.reason).into();
                    (old, How::Went { reason })
                }
            };
            let (task, run) = (task.clone(), run.clone());
            changes.push(Change { task, run, how });
        }
        changes.sort_by_cached_key(|it| (it.how.kind(), it.run.start.sort_key()));
        Ok(Self { changes, unchanged })
    }
}

/// For a task that has the time `old` in the first of the files, and one of the other form in the second.
fn no_epoch(task: &str, files: [&PlanFile; 2], old: When) -> Error {
    let [first, second] = files.map(|file| {
        let Row { line, .. } = file.rows[task];
        format!("{}:{line}", file.path.display())
    });
    let (date, seconds) = match old {
        When::Date(_) => (first, second),
        When::Seconds(_) => (second, first),
    };
    Error::NoEpoch {
        task: task.into(),
        date,
        seconds,
    }
}
