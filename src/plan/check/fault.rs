//! What the checker finds.

use std::fmt;

use crate::scenario::{Scenario, TaskId};

/// One way in which a plan breaks its scenario's rules. `Display` says which.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fault {
    pub(in crate::plan) task: Option<TaskId>,
    pub(in crate::plan) line: Option<u64>,
    pub(in crate::plan) message: String,
    /// Whether placing more tasks might put it right.
    pub(super) others_may_mend: bool,
}

impl Fault {
    pub(in crate::plan) fn new(task: Option<TaskId>, message: String) -> Self {
        Self {
            task,
            line: None,
            message,
            others_may_mend: false,
        }
    }

    pub(in crate::plan) fn in_file(task: Option<TaskId>, line: u64, message: String) -> Self {
        let line = Some(line);
        Self {
            line,
            ..Self::new(task, message)
        }
    }

    /// Marks one that placing more tasks might put right.
    pub(super) fn for_lack_of_others(mut self) -> Self {
        self.others_may_mend = true;
        self
    }

    /// Whether it says that its task runs for too long or too short a time.
    pub(in crate::plan) fn is_of_length(&self, scenario: &Scenario) -> bool {
        let beginning = |task| format!("task {} lasts ", scenario.task_name(task));
        (self.task).is_some_and(|task| self.message.starts_with(&beginning(task)))
    }

    /// The task at fault, or one of them.
    pub fn task(&self) -> Option<TaskId> {
        self.task
    }

    /// The line of the plan file that is at fault, from 1.
    pub fn line(&self) -> Option<u64> {
        self.line
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(line) = self.line {
            write!(f, "line {line}: ")?;
        }
        f.write_str(&self.message)
    }
}
