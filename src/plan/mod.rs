//! Plans: which tasks run, how and when, and why the others do not.
//!
//! A [`Planner`] makes a [`Plan`] that keeps every rule of its scenario, in exact arithmetic. A
//! plan from elsewhere is accepted by [`Plan::load`] once an independent checker agrees.

mod bound;
mod check;
mod compile;
mod constraint;
mod costs;
mod draft;
mod file;
mod finished;
mod greedy;
mod grid;
mod lists;
mod mend;
mod network;
mod nogoods;
mod objective;
mod outcome;
mod planner;
mod problem;
mod propagation;
mod reason;
pub(crate) mod records;
mod repair;
pub(crate) mod revise;
mod room;
mod rows;
mod schedule;
mod search;
mod slot;
mod source;
mod subproblem;
mod summary;
mod supply;
mod survey;
#[cfg(test)]
mod tests;
mod time;
mod when;

pub use check::Fault;
pub use draft::Draft;
pub use file::{LoadError, SaveError};
pub use finished::Plan;
pub(crate) use outcome::Outcome;
pub use outcome::{Placement, Status};
pub use planner::{PlanError, Planner, Progress};
pub use summary::{Excursion, ResourceUse, Summary};
pub(crate) use when::When;
