//! Scenarios: tasks, the resources and stores that they use, and the precedences between them.
//!
//! A [`Scenario`] is always well formed, however it was made, and its numbers are exact decimals.
//! Writing one and reading it back gives an equal scenario.

mod addition;
mod builder;
mod contents;
mod decimal;
mod error;
mod file;
mod graph;
mod import;
mod limits;
mod reader;
mod source;
mod table;
#[cfg(test)]
mod tests;
mod window;
mod words;
mod writer;

pub(crate) use contents::{Change, Precedence, Resource, Store, Task, TaskOption};
pub use contents::{Edge, Objective, Requirement, Scenario, Value};
pub use decimal::{Decimal, DecimalError};
pub(crate) use error::likely;
pub use error::{BuildError, Diagnostic, ReadError, SaveError};
pub(crate) use source::read_text;
pub(crate) use table::{Id, Named, Table};
pub use table::{OptionId, ResourceId, StoreId, TaskId};
pub(crate) use window::{Window, Windows};
