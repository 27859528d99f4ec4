//! A pool of units that processes hold for a while: who holds them, and who waits for them.

use std::collections::BTreeMap;

use smallvec::SmallVec;

use super::{
    ids::{PoolId, ProcessId, ProcessSlot},
    usage::Statistics,
    wait::Waiter,
    wait_queue::{Rank, WaitQueue},
};
use crate::event::Time;

/// Units of a pool that a process holds, or waits for.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Claim {
    /// Whose it is.
    pub process: ProcessId,
    /// How many units.
    pub units: i64,
    /// The priority of the request.
    pub priority: i32,
    /// When the units were granted or, for one who waits, asked for.
    pub since: f64,
}

/// How a process lost a grant.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Preemption {
    /// The pool of the units.
    pub pool: PoolId,
    /// The process that took the units or shrank the pool. `None` for a handler or the host.
    pub by: Option<ProcessId>,
    /// How many units were lost.
    pub units: i64,
    /// When they had been granted.
    pub since: f64,
    /// When they were lost.
    pub time: f64,
}

/// How much of a pool's capacity has been used, since it was added or its statistics were reset.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Utilisation {
    /// The capacity now.
    pub capacity: i64,
    /// The capacity, averaged over time.
    pub mean_capacity: f64,
    /// The units held beyond the capacity, by those who finish after a cut, averaged over time.
    pub mean_overtime: f64,
    /// The mean of the units held over the mean capacity, or 0 if that is 0. Overtime counts as
    /// use, and may take it past 1.
    pub share: f64,
}

/// One grant of units.
#[derive(Clone, Copy, Debug)]
pub(super) struct Holding {
    pub slot: ProcessSlot,
    pub units: i64,
    pub since: Time,
}

/// What a joint request asks of each pool: the units, and below which priority it may pre-empt. For
/// any other request it is empty.
#[derive(Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Shape {
    pub requests: SmallVec<[(PoolId, i64, Option<i32>); 2]>,
    /// Its process, if that holds units already: it cannot pre-empt those, as others might.
    pub holder: Option<ProcessId>,
}

#[derive(Debug)]
pub(super) struct Pool {
    pub capacity: i64,
    /// The greatest capacity that it has had, and so the most that one request may ask for.
    pub peak_capacity: i64,
    /// After a cut in capacity this is above it, until enough holders have finished.
    pub in_use: i64,
    pub waiters: WaitQueue<Waiter>,
    /// Once it has been in a joint request: the same waiters, by shape.
    pub shapes: Option<BTreeMap<Shape, WaitQueue<Waiter>>>,
    /// The most units that any request has waited for.
    pub largest_request: i64,
    /// Each grant under the rank of its request, so that the last is the first to be pre-empted.
    pub holders: WaitQueue<Holding>,
    pub statistics: Statistics,
    /// Once the capacity has been set: its statistics, with the overtime as the number waiting.
    pub capacities: Option<Box<Statistics>>,
    /// Whether it has never had its capacity set or been in a joint request, so that serving it
    /// needs only the head of its own wait queue.
    pub is_plain: bool,
}

impl Pool {
    pub fn new(capacity: i64, now: Time) -> Self {
        Self {
            capacity,
            peak_capacity: capacity,
            in_use: 0,
            waiters: WaitQueue::default(),
            shapes: None,
            largest_request: 0,
            holders: WaitQueue::default(),
            statistics: Statistics::new(now),
            capacities: None,
            is_plain: true,
        }
    }

    /// How many units are lacking for a request, if the result is above 0.
    #[inline(always)]
    pub fn shortfall(&self, units: i64) -> i64 {
        units.saturating_sub(self.capacity - self.in_use)
    }

    /// How many units a request has to pre-empt. Overtime is none of its business: it takes no more
    /// than it asks for, if the capacity would allow it at all.
    pub fn to_preempt(&self, units: i64) -> i64 {
        let short = self.shortfall(units);
        if units <= self.capacity {
            short.min(units)
        } else {
            short
        }
    }

    /// The first waiter of each shape, in turn.
    pub fn leaders(&self) -> SmallVec<[(Rank, Waiter); 8]> {
        let first = |alike: &WaitQueue<Waiter>| alike.first().map(|(rank, it)| (rank, *it));
        let mut leaders: SmallVec<_> = match &self.shapes {
            Some(shapes) => shapes.values().filter_map(first).collect(),
            None => first(&self.waiters).into_iter().collect(),
        };
        leaders.sort_unstable_by_key(|&(rank, _): &(Rank, Waiter)| rank);
        leaders
    }

    /// Others' grants of lower priority that make up `short` units: the lowest and latest first.
    pub fn victims(
        &mut self,
        claimant: ProcessSlot,
        priority: i32,
        mut short: i64,
    ) -> Option<Vec<Rank>> {
        let mut victims = Vec::new();
        let weaker = self
            .holders
            .backwards()
            .take_while(|(rank, _)| rank.priority() < priority);
        for (rank, holding) in weaker.filter(|(_, holding)| holding.slot != claimant) {
            victims.push(rank);
            short -= holding.units;
            if short <= 0 {
                return Some(victims);
            }
        }
        None
    }

    /// The grants that a pre-empting request could take.
    pub fn weaker(&self, claimant: ProcessSlot, priority: i32) -> impl Iterator<Item = &Holding> {
        (self.holders.below(priority)).filter(move |it| it.slot != claimant)
    }

    pub fn set_capacity(&mut self, capacity: i64) {
        self.capacities.get_or_insert_with(|| {
            let mut so_far = Statistics::new(self.statistics.since);
            so_far.set(self.statistics.since, self.capacity, 0);
            Box::new(so_far)
        });
        (self.capacity, self.is_plain) = (capacity, false);
        self.peak_capacity = self.peak_capacity.max(capacity);
    }

    /// Notes the units held, the requests waiting and the capacity, from `now` on.
    pub fn measure(&mut self, now: Time) {
        self.statistics.set(now, self.in_use, self.waiters.len());
        if let Some(capacities) = &mut self.capacities {
            let overtime = (self.in_use - self.capacity).max(0);
            capacities.set(now, self.capacity, overtime as usize);
        }
    }

    pub fn utilisation(&self, now: Time) -> Utilisation {
        let (mean_capacity, mean_overtime) = match &self.capacities {
            Some(capacities) if now > capacities.since => {
                let usage = capacities.read(now);
                (usage.mean_level, usage.mean_waiting)
            }
            _ => (self.capacity as f64, 0.0),
        };
        let held = self.statistics.read(now).mean_level;
        Utilisation {
            capacity: self.capacity,
            mean_capacity,
            mean_overtime,
            share: if mean_capacity > 0.0 {
                held / mean_capacity
            } else {
                0.0
            },
        }
    }
}
