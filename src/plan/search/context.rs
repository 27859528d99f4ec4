//! What the methods of a search have in common.

use super::completion::Completion;
use super::workers::Workers;
use crate::plan::bound::Bounds;

pub(super) struct Context<'a> {
    pub bounds: &'a Bounds,
    pub workers: &'a Workers,
    pub completion: &'a Completion,
}

/// For how many tasks a round has work. It grows with the problem, but only so far.
pub(super) fn round_size(tasks: usize) -> u64 {
    tasks.min(1600) as u64
}
