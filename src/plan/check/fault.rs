//! What the checker finds.

use std::fmt;

use crate::scenario::TaskId;

/// One way in which a plan breaks its scenario's rules. `Display` says which.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fault {
    pub(in crate::plan) task: Option<TaskId>,
    pub(in crate::plan) line: Option<u64>,
    pub(in crate::plan) message: String,
}

impl Fault {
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
