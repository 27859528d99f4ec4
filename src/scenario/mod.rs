//! Scenarios: tasks, the resources and stores that they use, and the precedences between them.
//!
//! A [`Scenario`] is always well formed, however it was made, and its numbers are exact decimals.
//! Writing one and reading it back gives an equal scenario.

mod addition;
mod amendment;
mod builder;
mod contents;
mod date;
mod decimal;
mod error;
mod expansion;
mod file;
mod graph;
mod import;
mod limits;
mod physics;
mod queries;
mod rate;
mod reader;
mod source;
mod table;
#[cfg(test)]
mod tests;
mod time;
mod way;
mod window;
mod words;
mod writer;

pub(crate) use amendment::{Amendment, Present, Refusal};
pub(crate) use contents::{Change, Due, Link, Pin, Resource, Store, Task, TaskOption};
pub use contents::{Edge, Objective, Requirement, Scenario, Timing, Value};
pub(crate) use date::Date;
pub use date::DateError;
pub use decimal::{Decimal, DecimalError};
pub(crate) use error::likely;
pub use error::{BuildError, Diagnostic, ReadError, SaveError};
pub(crate) use physics::{
    ANY_STATE, BoxedPhysics, Capacity, Flow, StoreFlow, Track, Transitions, Waypoint,
};
pub use physics::{Clamp, Metric, Motion};
pub use rate::{Per, Rate};
pub(crate) use source::{read_text, read_text_from};
pub(crate) use table::{Id, Named, Table};
pub use table::{OptionId, ResourceId, StoreId, TaskId};
pub(crate) use way::Way;
pub(crate) use window::{Window, Windows};
