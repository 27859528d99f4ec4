//! Adding pools, and granting, releasing and pre-empting their units.
//!
//! No request overtakes another: while the first does not fit, none behind it is served.

use crate::{
    engine::Engine,
    event::Time,
    process::{
        Processes,
        condition::{Condition, WaitResult},
        error::ProcessError,
        ids::{Facility, PoolId, ProcessId, ProcessSlot, index},
        pool::{Claim, Holding, Pool, Preemption},
        usage::Usage,
        wait::Waiter,
        wait_queue::Rank,
    },
};

/// What one clause asks of a pool.
#[derive(Clone, Copy)]
pub(super) struct Request {
    pub pool: PoolId,
    pub units: i64,
    pub preempt: bool,
    pub rank: Rank,
    pub slot: ProcessSlot,
    pub since: Time,
}

impl Processes {
    pub fn add_pool(
        &mut self,
        engine: &Engine,
        name: &str,
        capacity: i64,
    ) -> Result<PoolId, ProcessError> {
        if capacity < 1 {
            return Err(ProcessError::Capacity(capacity));
        }
        if self.pools.contains_key(name) {
            return Err(ProcessError::NameTaken {
                noun: "pool",
                name: name.into(),
            });
        }
        self.pools
            .insert(name.into(), Pool::new(capacity, engine.now()));
        Ok(PoolId(self.pools.len() as i32))
    }

    pub fn find_pool(&self, name: &str) -> Option<PoolId> {
        self.pools
            .get_index_of(name)
            .map(|place| PoolId(place as i32 + 1))
    }

    pub(super) fn named_pool(&self, id: PoolId) -> Result<(&str, &Pool), ProcessError> {
        let found = self
            .pools
            .get_index(index(id.0))
            .map(|(name, pool)| (&**name, pool));
        found.ok_or_else(|| ProcessError::NoSuch {
            noun: "pool",
            id: id.0.into(),
        })
    }

    pub(super) fn pool(&mut self, id: PoolId) -> &mut Pool {
        &mut self.pools[index(id.0)]
    }

    pub fn pool_usage(&self, engine: &Engine, id: PoolId) -> Result<Usage, ProcessError> {
        Ok(self.named_pool(id)?.1.statistics.read(engine.now()))
    }

    /// The grants of a pool, the last to be pre-empted first.
    pub fn holders(&self, id: PoolId) -> Result<Vec<Claim>, ProcessError> {
        let holders = self.named_pool(id)?.1.holders.in_turn();
        Ok(Vec::from_iter(holders.map(|(rank, holding)| Claim {
            process: self.id(holding.slot),
            units: holding.units,
            priority: rank.priority(),
            since: holding.since.seconds(),
        })))
    }

    /// The requests that wait at a pool, the next to be served first.
    pub fn waiters(&self, id: PoolId) -> Result<Vec<Claim>, ProcessError> {
        let waiters = self.named_pool(id)?.1.waiters.in_turn();
        Ok(Vec::from_iter(waiters.map(|(rank, &waiter)| {
            let request = self.request(waiter);
            Claim {
                process: self.id(request.slot),
                units: request.units,
                priority: rank.priority(),
                since: request.since.seconds(),
            }
        })))
    }

    /// The request of a clause that is for units.
    #[inline(always)]
    pub(super) fn request(&self, waiter: Waiter) -> Request {
        let wait = &self.waits[waiter.wait.0];
        let clause = &wait.clauses[waiter.clause as usize];
        let Condition::Units {
            pool,
            units,
            preempt,
            ..
        } = clause.condition
        else {
            unreachable!("only requests for units stand at a pool");
        };
        Request {
            pool,
            units,
            preempt,
            rank: clause.rank,
            slot: wait.slot,
            since: wait.since,
        }
    }

    /// Puts a request in its pool's wait queue.
    #[inline(always)]
    pub(super) fn join_pool(&mut self, waiter: Waiter) {
        let Request {
            pool, units, rank, ..
        } = self.request(waiter);
        let shape = (self.pool(pool).shapes.is_some()).then(|| self.shape(waiter));
        let pool = self.pool(pool);
        pool.waiters.join(rank, waiter);
        pool.largest_request = pool.largest_request.max(units);
        if let Some((shapes, shape)) = pool.shapes.as_mut().zip(shape) {
            shapes.entry(shape).or_default().join(rank, waiter);
        }
    }

    pub(super) fn leave_pool(&mut self, waiter: Waiter) {
        let (Request { pool, rank, .. }, shape) = (self.request(waiter), self.shape(waiter));
        let pool = self.pool(pool);
        pool.waiters.leave(rank);
        if let Some(shapes) = &mut pool.shapes
            && let Some(alike) = shapes.get_mut(&shape)
        {
            alike.leave(rank);
            if alike.is_empty() {
                shapes.remove(&shape);
            }
        }
    }

    pub(super) fn check_units(&self, id: PoolId, units: i64) -> Result<(), ProcessError> {
        let (name, pool) = self.named_pool(id)?;
        let (capacity, peak) = (pool.capacity, pool.peak_capacity);
        if (1..=peak).contains(&units) {
            return Ok(());
        }
        let pool = name.into();
        Err(match units > peak && peak > capacity {
            true => ProcessError::AbovePeak { units, pool, peak },
            false => ProcessError::Units {
                units,
                pool,
                capacity,
            },
        })
    }

    /// Grants a checked request with no wait record, if it fits and nobody waits. Says whether it did.
    #[inline(always)]
    pub fn try_acquire_fast(
        &mut self,
        engine: &mut Engine,
        slot: ProcessSlot,
        (pool, units): (PoolId, i64),
        priority: i32,
    ) -> bool {
        let is_free = self.pool(pool).waiters.is_empty() && self.pool(pool).shortfall(units) <= 0;
        if !is_free || self.slots[slot.0].is_cancelled() {
            return false;
        }
        let (rank, since) = (self.next_rank(priority), engine.now());
        self.give_units(
            engine,
            Request {
                pool,
                units,
                preempt: false,
                rank,
                slot,
                since,
            },
        );
        self.pool(pool).measure(since);
        (self.slots[slot.0].inbox).reset(&mut engine.buffers, Some(WaitResult::Met(0)));
        true
    }

    /// Gives back units that the running process holds, its latest first. False if they were
    /// pre-empted and it had not been told: this tells it.
    pub fn release(
        &mut self,
        engine: &mut Engine,
        id: PoolId,
        units: i64,
    ) -> Result<bool, ProcessError> {
        let slot = self.current.ok_or(ProcessError::Outside)?;
        self.check_units(id, units)?;
        let (process, pool) = (&mut self.slots[slot.0], &mut self.pools[index(id.0)]);
        if let [(from, rank)] = process.holds[..]
            && from == id
            && pool
                .holders
                .leave_if(rank, |it| it.units == units)
                .is_some()
        {
            process.holds.clear();
            self.free_units(engine, id, units);
            return Ok(true);
        }
        let ranks = process.holds.iter().filter(|(from, _)| *from == id);
        let held = ranks
            .filter_map(|(_, rank)| pool.holders.get(*rank))
            .map(|holding| holding.units)
            .sum();
        if held < units {
            if process.interruptions.take_preemption(id) {
                return Ok(false);
            }
            return Err(ProcessError::NotHeld {
                units,
                pool: self.named_pool(id)?.0.into(),
                held,
            });
        }
        let mut owed = units;
        while owed > 0 {
            let place = process
                .holds
                .iter()
                .rposition(|(from, _)| *from == id)
                .expect("it holds enough");
            let rank = process.holds[place].1;
            let holding = pool.holders.leave(rank).expect("a hold is in its pool");
            owed -= holding.units;
            if owed < 0 {
                pool.holders.join(
                    rank,
                    Holding {
                        units: -owed,
                        ..holding
                    },
                );
            } else {
                process.holds.remove(place);
            }
        }
        self.free_units(engine, id, units);
        Ok(true)
    }

    #[inline(always)]
    fn free_units(&mut self, engine: &mut Engine, id: PoolId, units: i64) {
        let pool = self.pool(id);
        pool.in_use -= units;
        if pool.waiters.is_empty() {
            return pool.measure(engine.now());
        }
        self.unsettled.push(Facility::Pool(id));
        self.settle(engine);
    }

    /// Takes back one grant, if the process still has it.
    pub(super) fn revoke(&mut self, slot: ProcessSlot, id: PoolId, rank: Rank) {
        let pool = self.pool(id);
        pool.in_use -= pool.holders.leave(rank).map_or(0, |holding| holding.units);
        self.slots[slot.0].holds.retain(|hold| *hold != (id, rank));
        self.unsettled.push(Facility::Pool(id));
    }

    pub(super) fn serve_pool(&mut self, engine: &mut Engine, id: PoolId) {
        if !self.pool(id).is_plain {
            return self.serve_pool_with_others(engine, id);
        }
        while let Some((_, &waiter)) = self.pool(id).waiters.first() {
            let request = self.request(waiter);
            let mut losers = Vec::new();
            if self.pool(id).shortfall(request.units) > 0
                && !(request.preempt && self.preempt_for(engine, request, &mut losers))
            {
                break;
            }
            self.pool(id).waiters.pop();
            self.give_units(engine, request);
            for (loser, pool) in losers {
                self.end_one_wait(engine, loser, WaitResult::Preempted(pool));
            }
            self.meet(engine, waiter);
        }
        let pool = self.pool(id);
        pool.statistics
            .set(engine.now(), pool.in_use, pool.waiters.len());
    }

    /// Grants a request that fits, and has left its wait queue.
    #[inline(always)]
    pub(super) fn give_units(&mut self, engine: &Engine, request: Request) {
        let Request {
            slot, units, rank, ..
        } = request;
        let (pool, since) = (self.pool(request.pool), engine.now());
        pool.in_use += units;
        pool.holders.join(rank, Holding { slot, units, since });
        pool.statistics.serve(request.since, since);
        self.slots[slot.0].holds.push((request.pool, rank));
    }

    /// Makes room for a request by taking weaker grants, if they suffice. It adds who lost what to
    /// `losers`, for the caller to tell once the request has its units.
    #[inline(never)]
    pub(super) fn preempt_for(
        &mut self,
        engine: &Engine,
        request: Request,
        losers: &mut Vec<(ProcessSlot, PoolId)>,
    ) -> bool {
        let (by, pool) = (self.id(request.slot), self.pool(request.pool));
        let short = pool.to_preempt(request.units);
        let Some(victims) = pool.victims(request.slot, request.rank.priority(), short) else {
            return false;
        };
        for rank in victims {
            losers.push((
                self.take_away(engine, request.pool, rank, Some(by)),
                request.pool,
            ));
        }
        true
    }

    /// Pre-empts one grant, and gives its holder, who has yet to be told.
    pub(super) fn take_away(
        &mut self,
        engine: &Engine,
        pool: PoolId,
        rank: Rank,
        by: Option<ProcessId>,
    ) -> ProcessSlot {
        let holding = self.pool(pool).holders.get(rank);
        let Holding { slot, units, since } = *holding.expect("a victim holds its grant");
        self.revoke(slot, pool, rank);
        let (since, time) = (since.seconds(), engine.now().seconds());
        // A loss of this instant may not be among the untold yet, so none of those is forgotten.
        let is_recent = |loss: &Preemption| loss.pool != pool || loss.time == time;
        let needed = self.untold_losses(slot, pool) + 1;
        let losses = &mut self.register.of(slot).losses;
        while losses.iter().filter(|loss| loss.pool == pool).count() > needed
            && let Some(oldest) = losses.iter().position(|loss| !is_recent(loss))
        {
            losses.remove(oldest);
        }
        losses.push(Preemption {
            pool,
            by,
            units,
            since,
            time,
        });
        slot
    }

    /// How many grants of a pool a process has lost, and has yet to hear of.
    fn untold_losses(&self, slot: ProcessSlot, pool: PoolId) -> usize {
        let (process, loss) = (&self.slots[slot.0], WaitResult::Preempted(pool));
        let waits = process.waits.iter();
        process.interruptions.count(loss)
            + waits
                .filter(|id| self.waits[id.0].result == Some(loss))
                .count()
    }

    /// The latest loss of units of this pool that the running process has been told of.
    pub fn preemption(&self, pool: PoolId) -> Result<Option<Preemption>, ProcessError> {
        let slot = self.current.ok_or(ProcessError::Outside)?;
        self.named_pool(pool)?;
        let details = self.register.live.get(slot.index());
        let losses = details.into_iter().flat_map(|it| it.losses.iter().rev());
        let mut losses = losses.filter(|loss| loss.pool == pool);
        Ok(losses.nth(self.untold_losses(slot, pool)).copied())
    }
}
