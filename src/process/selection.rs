//! The takers at a queue who accept only some of its items: by key, by a filter, or by both.
//! A long queue that is taken from by key also has an index of its keys.

use std::{
    collections::{BTreeMap, BTreeSet},
    ops::Bound,
};

use super::{
    condition::Test,
    wait::Waiter,
    wait_queue::{Rank, WaitQueue},
};
use crate::event::Timed;

/// A queue of up to this many items is searched, and gets no index.
const SHORT: usize = 32;

/// Which items a taker accepts.
#[derive(Debug)]
pub(super) struct Selector {
    pub waiter: Waiter,
    pub key: Option<i64>,
    pub filter: Option<Test>,
}

impl Selector {
    /// For an item that has the right key.
    pub fn accepts(&self, item: &Timed) -> bool {
        (self.filter.as_ref()).is_none_or(|test| test.accepts(self.waiter.clause, item))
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

/// The key and the rank of every item of a queue, or else nothing. Taking an item leaves its entry,
/// so that a plain take costs no more, and the index is dropped once most entries are stale.
#[derive(Debug, Default)]
pub(super) struct KeyIndex(BTreeSet<(i64, Rank)>);

impl KeyIndex {
    #[inline(always)]
    pub fn is_kept(&self) -> bool {
        !self.0.is_empty()
    }

    /// Notes an item that has just joined `items`.
    pub fn add(&mut self, items: &WaitQueue<Timed>, rank: Rank) {
        if self.0.len() > 2 * items.len() {
            self.0.clear();
        } else if self.is_kept()
            && let Some(item) = items.get(rank)
        {
            self.0.insert((item.event.key, rank));
        }
    }

    /// The first item with this key that `accepts` does.
    pub fn find(
        &mut self,
        items: &WaitQueue<Timed>,
        key: i64,
        mut accepts: impl FnMut(&Timed) -> bool,
    ) -> Option<Rank> {
        if !self.is_kept() && items.len() <= SHORT {
            let mut keyed = items.in_turn().filter(|(_, item)| item.event.key == key);
            return keyed.find_map(|(rank, item)| accepts(item).then_some(rank));
        }
        if !self.is_kept() {
            self.0 = (items.iter().map(|(&rank, item)| (item.event.key, rank))).collect();
        }
        let mut from = Bound::Included((key, Rank::FIRST));
        while let Some(&entry) =
            (self.0.range((from, Bound::Unbounded)).next()).filter(|it| it.0 == key)
        {
            match items.get(entry.1) {
                Some(item) if accepts(item) => return Some(entry.1),
                Some(_) => {}
                None => _ = self.0.remove(&entry),
            }
            from = Bound::Excluded(entry);
        }
        None
    }
}
