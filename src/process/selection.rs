//! The takers at a queue who accept only some of its items: by key, by a filter, or by both.

use std::collections::{BTreeMap, BTreeSet};

use super::{condition::Test, wait::Waiter, wait_queue::Rank};
use crate::event::Timed;

/// Which items a taker accepts.
#[derive(Debug)]
pub(super) struct Selector {
    pub waiter: Waiter,
    pub key: Option<i64>,
    pub filter: Option<Test>,
}

impl Selector {
    pub fn accepts(&self, item: &Timed) -> bool {
        self.key.is_none_or(|key| key == item.event.key)
            && (self.filter.as_ref()).is_none_or(|test| test.accepts(self.waiter.clause, item))
    }
}

/// Each selector has refused every item but the fresh ones, so only those need be offered.
#[derive(Debug, Default)]
pub(super) struct Selectors {
    /// By key, so that an item is offered to nobody who wants another.
    waiting: BTreeMap<(Option<i64>, Rank), Selector>,
    /// The ranks of the items that have yet to be offered. Some may have been taken since.
    pub fresh: BTreeSet<Rank>,
}

impl Selectors {
    #[inline(always)]
    pub fn len(&self) -> usize {
        self.waiting.len()
    }

    pub fn join(&mut self, rank: Rank, selector: Selector) {
        self.waiting.insert((selector.key, rank), selector);
    }

    pub fn leave(&mut self, key: Option<i64>, rank: Rank) -> Option<Waiter> {
        self.waiting.remove(&(key, rank)).map(|it| it.waiter)
    }

    /// Notes an item that has come within the takers' reach.
    #[inline(always)]
    pub fn notice(&mut self, item: Rank) {
        if !self.waiting.is_empty() {
            self.fresh.insert(item);
        }
    }

    /// The key and the rank of the first selector that accepts an item and is ahead of `rival`.
    pub fn first_for(&self, item: &Timed, mut rival: Option<Rank>) -> Option<(Option<i64>, Rank)> {
        let mut first = None;
        for key in [Some(item.event.key), None] {
            let mut ahead = (self.waiting.range((key, Rank::FIRST)..))
                .take_while(|((of, rank), _)| *of == key && rival.is_none_or(|it| *rank < it));
            if let Some((&found, _)) = ahead.find(|(_, selector)| selector.accepts(item)) {
                (first, rival) = (Some(found), Some(found.1));
            }
        }
        first
    }
}
