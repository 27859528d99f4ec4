//! A pool of units that processes hold for a while: who holds them, and who waits for them.

use super::{
    ids::ProcessSlot,
    usage::Statistics,
    wait::Waiter,
    wait_queue::{Rank, WaitQueue},
};

#[derive(Debug)]
pub(super) struct Pool {
    pub capacity: i64,
    pub in_use: i64,
    pub waiters: WaitQueue<Waiter>,
    /// Each grant under the rank of its request, so that the last is the first to be pre-empted.
    pub holders: WaitQueue<(ProcessSlot, i64)>,
    pub statistics: Statistics,
}

impl Pool {
    /// Others' grants of lower priority that make up `short` units: the lowest and latest first.
    pub fn victims(
        &mut self,
        claimant: ProcessSlot,
        priority: i32,
        mut short: i64,
    ) -> Option<Vec<(ProcessSlot, Rank)>> {
        let mut victims = Vec::new();
        let weaker = self
            .holders
            .backwards()
            .take_while(|(rank, _)| rank.priority() < priority);
        for (rank, &(slot, units)) in weaker.filter(|(_, (slot, _))| *slot != claimant) {
            victims.push((slot, rank));
            short -= units;
            if short <= 0 {
                return Some(victims);
            }
        }
        None
    }
}
