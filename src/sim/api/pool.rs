//! Pools, whose units are held by a value and go back when it is dropped.

use super::{Context, Error, Wait, wait::Awaited};
use crate::process::{Claim, Condition, Grant, PoolId, Preemption, Usage, Utilisation};

/// Units of a pool. They go back when this is dropped, or when the process that got them ends.
#[derive(Debug)]
#[must_use = "the units go back at once unless this is kept"]
pub struct Held {
    context: Context,
    grant: Option<Grant>,
}

impl Held {
    pub(super) fn new(context: &Context, grant: Option<Grant>) -> Self {
        let context = context.clone();
        Self { context, grant }
    }

    /// Gives the units back, or says that they had been pre-empted.
    pub fn release(mut self) -> Result<(), Error> {
        self.lost().map(Error::Preempted).map_or(Ok(()), Err)
    }

    /// Gives the units back, and names their pool if they were already gone.
    fn lost(&mut self) -> Option<PoolId> {
        let (grant, state) = (self.grant.take()?, &mut *self.context.state());
        (!state.processes.release_grant(&mut state.engine, grant)).then_some(grant.pool)
    }
}

impl Drop for Held {
    fn drop(&mut self) {
        self.lost();
    }
}

impl Wait<'_, Held> {
    /// Lets the request take units from holders of lower priority, the lowest and latest first.
    /// Each [`Held`] that is lost ends one wait of its process with [`Error::Preempted`].
    pub fn preempting(mut self) -> Self {
        if let Awaited::Plain(Condition::Units { preempt, .. }) = &mut self.awaited {
            *preempt = true;
        }
        self
    }
}

impl Context {
    /// Adds a pool of `capacity` units, such as servers or machines.
    pub fn add_pool(&self, name: &str, capacity: i64) -> Result<PoolId, Error> {
        let state = &mut *self.state();
        Ok(state.processes.add_pool(&state.engine, name, capacity)?)
    }

    /// The pool of that name.
    pub fn find_pool(&self, name: &str) -> Option<PoolId> {
        self.state().processes.find_pool(name)
    }

    /// Waits for units. Requests are served by priority, then by arrival, and none passes one that
    /// does not fit yet.
    pub fn acquire(&self, pool: PoolId, units: i64) -> Wait<'_, Held> {
        let request = Condition::Units {
            pool,
            units,
            priority: 0,
            preempt: false,
        };
        Wait::new(self, request, |context, acquired| {
            Ok(Held::new(context, acquired.grant))
        })
    }

    /// Sets a pool's capacity, to 0 or more. Holders beyond it finish, and nobody is served until
    /// there is room again. A request may be as large as the greatest capacity so far.
    pub fn set_pool_capacity(&self, pool: PoolId, capacity: i64) -> Result<(), Error> {
        self.resize_pool(pool, capacity, false)
    }

    /// As [`set_pool_capacity`](Self::set_pool_capacity), but whole grants are pre-empted until the
    /// rest fit: those of the lowest priority first, and of equals the latest.
    pub fn set_pool_capacity_preempting(&self, pool: PoolId, capacity: i64) -> Result<(), Error> {
        self.resize_pool(pool, capacity, true)
    }

    fn resize_pool(&self, pool: PoolId, capacity: i64, preempt: bool) -> Result<(), Error> {
        let state = &mut *self.state();
        (state.processes).set_capacity(&mut state.engine, pool, capacity, preempt)?;
        state.record_gauges();
        Ok(())
    }

    /// The grants of a pool, the last to be pre-empted first.
    pub fn pool_holders(&self, pool: PoolId) -> Result<Vec<Claim>, Error> {
        Ok(self.state().processes.holders(pool)?)
    }

    /// The requests that wait at a pool, the next to be served first.
    pub fn pool_waiters(&self, pool: PoolId) -> Result<Vec<Claim>, Error> {
        Ok(self.state().processes.waiters(pool)?)
    }

    /// The latest loss of units of this pool that the running process has been told of.
    pub fn preemption(&self, pool: PoolId) -> Result<Option<Preemption>, Error> {
        Ok(self.state().processes.preemption(pool)?)
    }

    /// A pool's capacity, and how much of it has been used over time.
    pub fn pool_utilisation(&self, pool: PoolId) -> Result<Utilisation, Error> {
        let state = self.state();
        Ok(state.processes.utilisation(&state.engine, pool)?)
    }

    /// A pool's statistics, since it was added or they were reset.
    pub fn pool_usage(&self, pool: PoolId) -> Result<Usage, Error> {
        let state = self.state();
        Ok(state.processes.pool_usage(&state.engine, pool)?)
    }

    /// Starts the statistics of every pool and queue afresh, as after a warm-up.
    pub fn reset_usage(&self) {
        let state = &mut *self.state();
        state.processes.reset_usage(&state.engine);
    }
}
