//! Time on the planner's grid, and the structures that hold things over it.

mod curve;
mod flow_level;
mod intervals;
mod level;
mod profile;
mod span;
mod steps;
#[cfg(test)]
mod tests;

pub(super) use curve::Curve;
pub(super) use flow_level::{Effect, FlowLevel, Stray, Volume, first_true};
pub(super) use intervals::{Interval, Intervals};
pub(super) use level::{Band, Level};
pub(super) use profile::Profile;
pub(super) use span::{Amount, DAWN, FOREVER, Span, Ticks};
pub(super) use steps::{Step, Stretch};
