//! Joint requests: units of several pools, granted in one step or not at all.
//!
//! A joint request stands in the wait queue of each of its pools, under one rank, and holds nothing
//! while it waits. Where it does not fit, it holds up those behind it, as any request does. Where it
//! fits, they may pass it, so that no pool stands idle for the sake of another.
//!
//! Requests for the same units wait for the same things, so only the first of each [`Shape`] is
//! looked at, and a long wait queue costs no more than a short one.

use std::collections::BTreeMap;

use smallvec::SmallVec;

use super::pool::Request;
use crate::{
    engine::Engine,
    process::{
        Processes,
        condition::{Condition, WaitResult},
        error::ProcessError,
        ids::{Facility, PoolId, WaitId, index},
        pool::{Holding, Shape},
        wait::Waiter,
        wait_queue::Rank,
    },
};

impl Processes {
    /// Checks that the conditions of a joint request, which `check` has passed, name no pool twice.
    pub fn check_joint(&self, conditions: &[Condition]) -> Result<(), ProcessError> {
        let mut pools: SmallVec<[_; 8]> = conditions.iter().map(Condition::facility).collect();
        pools.sort_unstable();
        match pools.windows(2).find(|pair| pair[0] == pair[1]) {
            Some(&[Some(Facility::Pool(id)), _]) => {
                Err(ProcessError::PoolTwice(self.named_pool(id)?.0.into()))
            }
            _ => Ok(()),
        }
    }

    /// Puts a joint request in all its wait queues. Its first condition gives its priority.
    #[inline(never)]
    pub(super) fn register_jointly(&mut self, engine: &mut Engine, wait: WaitId) {
        let first = Waiter { wait, clause: 0 };
        let priority = self.clause(first).condition.priority();
        let (rank, request) = (self.next_rank(priority), self.request(first));
        let is_holding = !self.slots[request.slot.0].holds.is_empty();
        self.waits[wait.0].preempts_while_holding = request.preempt && is_holding;
        for waiter in self.granted_with(first) {
            self.clause(waiter).rank = rank;
        }
        for waiter in self.granted_with(first) {
            let id = self.request(waiter).pool;
            self.group_by_shape(id);
            self.join_pool(waiter);
            self.unsettled.push(Facility::Pool(id));
        }
        self.settle(engine);
    }

    /// From now on, keeps a pool's requests by their shapes too.
    fn group_by_shape(&mut self, id: PoolId) {
        let pool = self.pool(id);
        if pool.shapes.is_none() {
            pool.shapes = Some(BTreeMap::from([(Shape::default(), pool.waiters.clone())]));
            pool.is_plain = false;
        }
    }

    pub(super) fn shape(&self, waiter: Waiter) -> Shape {
        let mut shape = Shape::default();
        let wait = &self.waits[waiter.wait.0];
        if wait.is_joint {
            shape.holder = wait.preempts_while_holding.then(|| self.id(wait.slot));
            let requests = self.granted_with(waiter).map(|it| self.request(it));
            shape.requests.extend(requests.map(|it| {
                let preempts_below = it.preempt.then_some(it.rank.priority());
                (it.pool, it.units, preempts_below)
            }));
        }
        shape
    }

    /// The clauses that are granted together with this one, itself included.
    fn granted_with(&self, waiter: Waiter) -> impl Iterator<Item = Waiter> + Clone + use<> {
        let wait = &self.waits[waiter.wait.0];
        let clauses = match wait.is_joint {
            true => 0..wait.clauses.len() as u32,
            false => waiter.clause..waiter.clause + 1,
        };
        clauses.map(move |clause| Waiter { clause, ..waiter })
    }

    /// As `serve_pool`, for a pool that is not plain.
    #[inline(never)]
    pub(super) fn serve_pool_with_others(&mut self, engine: &mut Engine, id: PoolId) {
        while let Some(next) = self.next_to_grant(id) {
            let mut losers = Vec::new();
            for waiter in self.granted_with(next) {
                let request = self.request(waiter);
                if self.pool(request.pool).shortfall(request.units) > 0 {
                    self.preempt_for(engine, request, &mut losers);
                }
                self.leave_pool(waiter);
                self.give_units(engine, request);
                if request.pool != id {
                    self.unsettled.push(Facility::Pool(request.pool));
                }
            }
            for (loser, pool) in losers {
                self.end_one_wait(engine, loser, WaitResult::Preempted(pool));
            }
            for waiter in self.granted_with(next) {
                self.meet(engine, waiter);
            }
        }
        self.pool(id).measure(engine.now());
    }

    /// The request of the best rank that can be granted now, at this pool or at one that a joint
    /// request links to it.
    fn next_to_grant(&self, id: PoolId) -> Option<Waiter> {
        let mut pools = SmallVec::<[PoolId; 8]>::from_slice(&[id]);
        // For each request: at how many of its pools nothing holds it up.
        let mut clear = BTreeMap::<Rank, usize>::new();
        let mut best: Option<(Rank, Waiter)> = None;
        let mut scanned = 0;
        while let Some(&pool) = pools.get(scanned) {
            scanned += 1;
            for (rank, waiter) in self.pools[index(pool.0)].leaders() {
                if best.is_some_and(|(best, _)| best < rank) || !self.fits(self.request(waiter)) {
                    break;
                }
                let requests = self.granted_with(waiter).map(|it| self.request(it));
                if !requests.clone().all(|request| self.fits(request)) {
                    continue;
                }
                let count = clear.entry(rank).or_default();
                *count += 1;
                if *count == requests.clone().count() {
                    best = Some((rank, waiter));
                }
                for request in requests {
                    if !pools.contains(&request.pool) {
                        pools.push(request.pool);
                    }
                }
            }
        }
        best.map(|(_, waiter)| waiter)
    }

    /// Whether its pool has room for a request, or could make room.
    fn fits(&self, request: Request) -> bool {
        let pool = &self.pools[index(request.pool.0)];
        let mut lacking = pool.to_preempt(request.units);
        let makes_up = |holding: &Holding| {
            lacking -= holding.units;
            lacking <= 0
        };
        pool.shortfall(request.units) <= 0
            || request.preempt && (pool.weaker(request.slot, request.rank.priority())).any(makes_up)
    }
}
