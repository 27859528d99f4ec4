//! Scenarios: tasks, the resources and stores that they use, and the precedences between them.
//!
//! A [`Scenario`] is always well formed, however it was made, and its numbers are exact decimals.

mod decimal;
mod graph;
mod model;
mod table;
mod window;

pub use decimal::{Decimal, DecimalError};
pub(crate) use model::{Change, Precedence, Resource, Store, Task, TaskOption};
pub use model::{Edge, Objective, Requirement, Scenario, Value};
pub use table::{OptionId, ResourceId, StoreId, TaskId};
pub(crate) use window::{Window, Windows};
