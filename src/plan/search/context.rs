//! What the methods of a search have in common.

use super::completion::Completion;
use super::workers::Workers;
use crate::plan::bound::Bounds;
use crate::plan::constraint::Constraint;
use crate::plan::problem::Problem;

/// Up to this many windows and steps for each task are cheap to copy and to walk through.
pub(super) const BREAKPOINTS_PER_TASK: usize = 64;

pub(super) struct Context<'a> {
    pub bounds: &'a Bounds,
    pub workers: &'a Workers,
    pub completion: &'a Completion,
}

/// For how many tasks a round has work. It grows with the problem, but only so far.
pub(super) fn round_size(tasks: usize) -> u64 {
    tasks.min(1600) as u64
}

/// The work of one walk through all the windows and steps, where they far outnumber the tasks.
pub(super) fn scan_work(problem: &Problem) -> u64 {
    let cheap = BREAKPOINTS_PER_TASK * problem.tasks.len();
    problem.breakpoints().saturating_sub(cheap) as u64 / 4
}

/// How many times as much work it is to place a task, for its flows and changeovers.
pub(super) fn physics_work(problem: &Problem) -> u64 {
    let rules = &problem.constraints;
    1 + 2 * u64::from(rules.flow.may_be_violated()) + u64::from(rules.sequence.may_be_violated())
}
