//! Adding pools, and granting, releasing and pre-empting their units.
//!
//! No request overtakes another: while the first does not fit, none behind it is served.

use crate::{
    engine::Engine,
    process::{
        Processes,
        condition::{Condition, WaitResult},
        error::ProcessError,
        ids::{Facility, PoolId, ProcessSlot, index},
        pool::Pool,
        usage::{Statistics, Usage},
        wait_queue::{Rank, WaitQueue},
    },
};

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
        let (waiters, holders, statistics) = (
            WaitQueue::default(),
            WaitQueue::default(),
            Statistics::new(engine.now()),
        );
        self.pools.insert(
            name.into(),
            Pool {
                capacity,
                in_use: 0,
                waiters,
                holders,
                statistics,
            },
        );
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
        found.ok_or(ProcessError::NoSuch {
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

    /// Starts the statistics of every pool and queue afresh.
    pub fn reset_usage(&mut self, engine: &Engine) {
        let pools = self.pools.values_mut().map(|pool| &mut pool.statistics);
        let queues = self.queues.values_mut().map(|queue| &mut queue.statistics);
        pools
            .chain(queues)
            .for_each(|statistics| statistics.reset(engine.now()));
    }

    pub(super) fn check_units(&self, id: PoolId, units: i64) -> Result<(), ProcessError> {
        let (name, &Pool { capacity, .. }) = self.named_pool(id)?;
        if !(1..=capacity).contains(&units) {
            return Err(ProcessError::Units {
                units,
                pool: name.into(),
                capacity,
            });
        }
        Ok(())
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
        let ranks = process.holds.iter().filter(|(from, _)| *from == id);
        let held = ranks
            .filter_map(|(_, rank)| pool.holders.get(*rank))
            .map(|it| it.1)
            .sum();
        if held < units {
            if process.signals.take_preemption(id) {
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
            owed -= pool.holders.leave(rank).expect("a hold is in its pool").1;
            if owed < 0 {
                pool.holders.join(rank, (slot, -owed));
            } else {
                process.holds.remove(place);
            }
        }
        pool.in_use -= units;
        self.unsettled.push(Facility::Pool(id));
        self.settle(engine);
        Ok(true)
    }

    /// Takes back one grant, if the process still has it.
    pub(super) fn revoke(&mut self, slot: ProcessSlot, id: PoolId, rank: Rank) {
        let pool = self.pool(id);
        pool.in_use -= pool.holders.leave(rank).map_or(0, |(_, units)| units);
        self.slots[slot.0].holds.retain(|hold| *hold != (id, rank));
        self.unsettled.push(Facility::Pool(id));
    }

    pub(super) fn serve_pool(&mut self, engine: &mut Engine, id: PoolId) {
        while let Some((rank, &waiter)) = self.pool(id).waiters.first() {
            let Condition::Units { units, preempt, .. } = self.clause(waiter).condition else {
                unreachable!("only requests for units stand at a pool");
            };
            let wait = &self.waits[waiter.wait.0];
            let (slot, since) = (wait.slot, wait.since);
            let pool = self.pool(id);
            let short = units - (pool.capacity - pool.in_use);
            let victims = match short {
                ..=0 => Some(Vec::new()),
                _ if preempt => pool.victims(slot, rank.priority(), short),
                _ => None,
            };
            let Some(victims) = victims else { break };
            for &(victim, grant) in &victims {
                self.revoke(victim, id, grant);
            }
            let pool = self.pool(id);
            pool.waiters.pop();
            pool.in_use += units;
            pool.holders.join(rank, (slot, units));
            pool.statistics.serve(since, engine.now());
            self.slots[slot.0].holds.push((id, rank));
            for (victim, _) in victims {
                self.signal(engine, victim, WaitResult::Preempted(id));
            }
            self.meet(engine, waiter);
        }
        let pool = self.pool(id);
        pool.statistics
            .set(engine.now(), pool.in_use, pool.waiters.len());
    }
}
