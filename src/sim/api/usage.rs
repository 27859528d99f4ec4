//! What can be measured at any facility: its backlog, its waits, and its course in the trace.

use super::{Context, Error, Failure, Queue};
use crate::{
    process::{Backlog, Facility, PoolId},
    statistics::Sketch,
};

impl Context {
    /// Leaves what comes before `time`, which may not be past, out of the statistics of every
    /// label, pool, queue and container.
    pub fn warm_up_until(&self, time: f64) -> Result<(), Failure> {
        let end = self.state().engine.at(time).map_err(Error::from)?;
        Ok(self.state().set_warm_up(end)?)
    }

    /// The requests that still wait at a pool, and for how long they have.
    pub fn pool_backlog(&self, pool: PoolId) -> Result<Backlog, Error> {
        self.backlog(Facility::Pool(pool))
    }

    pub(super) fn backlog(&self, facility: Facility) -> Result<Backlog, Error> {
        let state = self.state();
        Ok(state.processes.backlog(&state.engine, facility)?)
    }

    /// From now on, keeps the distribution of the times from request to grant.
    pub fn track_pool_waits(&self, pool: PoolId) -> Result<(), Error> {
        Ok(self.state().processes.track_waits(Facility::Pool(pool))?)
    }

    /// That distribution, for its quantiles and histograms.
    pub fn pool_waits(&self, pool: PoolId) -> Result<Sketch, Error> {
        Ok(self
            .state()
            .processes
            .wait_sketch(Facility::Pool(pool))?
            .clone())
    }

    /// From now on, records the states `pool NAME level`, `pool NAME waiting` and
    /// `pool NAME capacity` after each event that changes them.
    pub fn trace_pool(&self, pool: PoolId) -> Result<(), Error> {
        Ok(self.state().trace_facility(Facility::Pool(pool))?)
    }

    /// The items that are still in a queue, and for how long they have been.
    pub fn queue_backlog<T>(&self, queue: Queue<T>) -> Result<Backlog, Error> {
        self.backlog(Facility::Queue(queue.0))
    }

    /// From now on, keeps the distribution of the times from put to take.
    pub fn track_queue_waits<T>(&self, queue: Queue<T>) -> Result<(), Error> {
        Ok(self
            .state()
            .processes
            .track_waits(Facility::Queue(queue.0))?)
    }

    /// That distribution, for its quantiles and histograms.
    pub fn queue_waits<T>(&self, queue: Queue<T>) -> Result<Sketch, Error> {
        Ok(self
            .state()
            .processes
            .wait_sketch(Facility::Queue(queue.0))?
            .clone())
    }

    /// As [`trace_pool`](Self::trace_pool), under labels that begin `queue NAME`.
    pub fn trace_queue<T>(&self, queue: Queue<T>) -> Result<(), Error> {
        Ok(self.state().trace_facility(Facility::Queue(queue.0))?)
    }
}
