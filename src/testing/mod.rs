//! What the property tests of the planner and of the timeline share: one generator of small
//! scenarios, and one oracle that judges runs by their rules. Neither uses any code of the planner.

mod generator;
mod levels;
mod oracle;
mod rules;
mod sequences;
pub(crate) mod toy;

pub(crate) use generator::Generator;
pub(crate) use oracle::{Broken, PARTS, Rank, Run, runs_of};
pub(crate) use rules::Rule;
pub(crate) use toy::{SECOND, Task, Toy, UNIT};

/// `PLAN_SEEDS=100` tries a hundred times as many.
pub(crate) fn seeds(count: u64) -> std::ops::Range<u64> {
    0..count * std::env::var("PLAN_SEEDS").map_or(1, |times| times.parse().unwrap())
}
