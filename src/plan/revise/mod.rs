//! Revises a plan that is being run: what has happened stays, and the rest fits around it.
//!
//! All times are relative to the epoch. Nothing is moved to start before `now`, and no setup either
//! unless it is under way already. Times that are finer than any usable grid are rounded up.

mod changeover;
mod live;
mod replan;
mod rounding;
mod run;
mod standing;
mod trajectory;
mod usage;

pub(crate) use changeover::{Changeover, Ends};
pub(crate) use live::{LivePlan, Overflow};
pub(crate) use replan::replan;
pub(crate) use standing::{Revision, Standing};
pub(crate) use trajectory::{Corner, Dynamics, Measurement, Point, Quantity, trajectory};
pub(crate) use usage::{Curve, Usage};
