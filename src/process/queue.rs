//! A queue of items, with those who wait to take one or to put one.
//!
//! An item is an event whose time is when it was put.

use super::{
    selection::{KeyIndex, Selectors},
    usage::Statistics,
    wait::Waiter,
    wait_queue::{Rank, WaitQueue},
};
use crate::event::{Time, Timed};

#[derive(Debug)]
pub(super) struct Queue {
    /// An item that a withdrawn wait gives back may take the queue past this for a while.
    pub capacity: usize,
    pub items: WaitQueue<Timed>,
    pub keys: KeyIndex,
    pub takers: WaitQueue<Waiter>,
    pub selectors: Selectors,
    pub putters: WaitQueue<Waiter>,
    pub statistics: Statistics,
}

impl Queue {
    /// With a capacity of 0, an item passes only when a taker is there for it.
    pub fn has_room(&self) -> bool {
        self.items.len() < self.capacity || self.items.is_empty() && !self.takers.is_empty()
    }

    /// Tells the selectors and the index of an item that has just joined.
    #[inline(never)]
    pub fn notice(&mut self, item: Rank) {
        self.selectors.notice(item);
        self.keys.add(&self.items, item);
    }

    #[inline(always)]
    pub fn waiting(&self) -> usize {
        self.takers.len() + self.selectors.len() + self.putters.len()
    }

    /// Whether it has no items, and nobody waits at it but those who take any item.
    #[inline(always)]
    pub fn has_only_takers(&self) -> bool {
        self.items.len() + self.putters.len() + self.selectors.len() == 0
    }

    /// Whether nobody waits. Between operations, the statistics know.
    #[inline(always)]
    pub fn is_quiet(&self) -> bool {
        debug_assert_eq!(self.statistics.sums.waiting, self.waiting() as i64);
        self.statistics.sums.waiting == 0
    }

    #[inline(always)]
    pub fn pop(&mut self, now: Time) -> Option<(Rank, Timed)> {
        let (rank, item) = self.items.pop()?;
        self.statistics.serve(item.time, now);
        Some((rank, item))
    }

    #[inline(always)]
    pub fn measure(&mut self, now: Time) {
        self.statistics
            .set(now, self.items.len() as i64, self.waiting());
    }
}
