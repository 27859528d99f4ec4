//! The history as a checkpoint holds it.
//!
//! Restoring checks every id, in time in proportion to the bytes. False times and shifts pass, and
//! can only make a false table.

use std::sync::Arc;

use super::{Cause, ChangeKind, Disturbance, Entry, History};
use crate::{
    scenario::{ResourceId, Scenario, StoreId, TaskId},
    sim::timeline::snapshot::{restored_outcome, stored_outcome},
    snapshot::HistoryEntry as Stored,
};

const KINDS: [ChangeKind; 9] = [
    ChangeKind::EndedEarly,
    ChangeKind::Failed,
    ChangeKind::Extended,
    ChangeKind::Dropped,
    ChangeKind::Added,
    ChangeKind::Moved,
    ChangeKind::Placed,
    ChangeKind::Unplaced,
    ChangeKind::Amended,
];

impl History {
    pub fn snapshot(&self) -> Vec<Stored<'_>> {
        self.entries.iter().map(Entry::snapshot).collect()
    }

    /// `None` if no run of this scenario could have made it.
    pub fn restore(stored: &[Stored], scenario: &Scenario) -> Option<Self> {
        let mut history = Self::default();
        for entry in stored {
            history.push(Entry::restore(entry, scenario)?);
        }
        Some(history)
    }
}

impl Entry {
    fn snapshot(&self) -> Stored<'_> {
        match self {
            Self::Disturbance(it) => {
                let (cause, subject) = match it.cause {
                    Cause::End(task) => (0, task.0),
                    Cause::Fail(task) => (1, task.0),
                    Cause::Extend(task) => (2, task.0),
                    Cause::Drop(task) => (3, task.0),
                    Cause::Add(task) => (4, task.0),
                    Cause::Outage(resource) => (5, resource.0),
                    Cause::Replan => (6, 0),
                    Cause::Measure(store) => (7, store.0),
                    Cause::Amend => (8, 0),
                };
                Stored::Disturbance(it.time.to_string(), cause, subject, &it.note)
            }
            Self::Outcome(task, kind, new) => {
                Stored::Outcome(task.0, *kind as u8, stored_outcome(new))
            }
            Self::Link { task, follower } => Stored::Link(task.0, follower.0),
            Self::Shift { first, count, by } => Stored::Shift(first.0, *count, by.to_string()),
        }
    }

    fn restore(stored: &Stored, scenario: &Scenario) -> Option<Self> {
        let tasks = scenario.tasks.len() as u32;
        let task = |id: u32| (id < tasks).then_some(TaskId(id));
        Some(match *stored {
            Stored::Disturbance(ref time, cause, subject, note) => {
                let is_resource = (subject as usize) < scenario.resources.len();
                let cause = match cause {
                    0 => Cause::End(task(subject)?),
                    1 => Cause::Fail(task(subject)?),
                    2 => Cause::Extend(task(subject)?),
                    3 => Cause::Drop(task(subject)?),
                    4 => Cause::Add(task(subject)?),
                    5 if is_resource => Cause::Outage(ResourceId(subject)),
                    6 => Cause::Replan,
                    7 if (subject as usize) < scenario.stores.len() => {
                        Cause::Measure(StoreId(subject))
                    }
                    8 => Cause::Amend,
                    _ => return None,
                };
                let (time, note) = (time.parse().ok()?, note.into());
                Self::Disturbance(Arc::new(Disturbance { time, cause, note }))
            }
            Stored::Outcome(id, kind, ref new) => {
                let (id, kind) = (task(id)?, KINDS.into_iter().find(|&it| it as u8 == kind)?);
                Self::Outcome(id, kind, restored_outcome(new, &scenario.tasks[id])?.into())
            }
            Stored::Link(id, follower) => Self::Link {
                task: task(id)?,
                follower: task(follower)?,
            },
            Stored::Shift(first, count, ref by) => Self::Shift {
                first: task(first)?,
                count: (count <= tasks).then_some(count)?,
                by: by.parse().ok()?,
            },
        })
    }
}
