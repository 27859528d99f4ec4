//! The rules of a plan, other than a task's own windows and length: one file for each.
//!
//! Each implements [`Constraint`] and [`Penalty`], and is listed once in `all.rs`. Greedy placement, the searches,
//! subproblems, repair and the reasons reach the rules through that list.

mod all;
mod cumulative;
mod flow;
mod interface;
mod penalty;
mod reservoir;
mod sequence;
mod shifts;
mod temporal;

pub(super) use all::{AnyViolation, Constraints, States, Weights};
pub(super) use cumulative::Need;
pub(super) use flow::is_below;
pub(super) use interface::{Attempt, Boundary, Constraint, Cut, Zone};
pub(super) use penalty::{Penalty, Scale};
pub(super) use reservoir::{Breach, Change, Reservoir};
pub(super) use sequence::{Kind as LaneKind, Lane, Occupant, Position, Travel};
pub(super) use shifts::Shift;
pub(super) use temporal::{Demand, Link, Temporal};
