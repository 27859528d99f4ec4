//! What all facilities have in common: statistics, their warm-up, and gauges for the trace.

use crate::{
    engine::Engine,
    event::Time,
    process::{
        Processes,
        error::ProcessError,
        ids::{ContainerId, Facility, PoolId, QueueId, index},
        usage::{Backlog, Statistics},
    },
    statistics::Sketch,
};

/// A facility's level, its number waiting and its capacity, if it has one.
pub(crate) type Gauges = [Option<f64>; 3];

impl Processes {
    pub fn facilities(&self) -> impl Iterator<Item = Facility> + use<> {
        let pools = (1..=self.pools.len() as i32).map(|id| Facility::Pool(PoolId(id)));
        let queues = (1..=self.queues.len() as i32).map(|id| Facility::Queue(QueueId(id)));
        let containers = (1..=self.containers.len() as i32).map(ContainerId);
        pools
            .chain(queues)
            .chain(containers.map(Facility::Container))
    }

    /// What kind of facility it is, in a word, and its name.
    pub fn facility_name(&self, facility: Facility) -> Result<(&'static str, &str), ProcessError> {
        Ok(match facility {
            Facility::Pool(id) => ("pool", self.named_pool(id)?.0),
            Facility::Queue(id) => ("queue", self.named_queue(id)?.0),
            Facility::Container(id) => ("container", self.named_container(id)?.0),
        })
    }

    /// The facility must exist, here and in the next two.
    pub fn gauges(&self, facility: Facility) -> Gauges {
        let (level, waiting, capacity) = match facility {
            Facility::Pool(id) => {
                let pool = &self.pools[index(id.0)];
                (
                    pool.in_use as f64,
                    pool.waiters.len(),
                    Some(pool.capacity as f64),
                )
            }
            Facility::Queue(id) => {
                let queue = &self.queues[index(id.0)];
                let bound = (queue.capacity < i64::MAX as usize).then_some(queue.capacity as f64);
                (queue.items.len() as f64, queue.waiting(), bound)
            }
            Facility::Container(id) => {
                let container = &self.containers[index(id.0)];
                (container.levels.last, container.waiting(), container.bound)
            }
        };
        [Some(level), Some(waiting as f64), capacity]
    }

    pub(super) fn statistics(&self, facility: Facility) -> &Statistics {
        match facility {
            Facility::Pool(id) => &self.pools[index(id.0)].statistics,
            Facility::Queue(id) => &self.queues[index(id.0)].statistics,
            Facility::Container(id) => &self.containers[index(id.0)].statistics,
        }
    }

    pub(super) fn statistics_mut(&mut self, facility: Facility) -> &mut Statistics {
        match facility {
            Facility::Pool(id) => &mut self.pool(id).statistics,
            Facility::Queue(id) => &mut self.queue(id).statistics,
            Facility::Container(id) => &mut self.container(id).statistics,
        }
    }

    pub fn backlog(&self, engine: &Engine, facility: Facility) -> Result<Backlog, ProcessError> {
        Ok(match facility {
            Facility::Pool(id) => {
                let waiters = self.named_pool(id)?.1.waiters.in_turn();
                Backlog::of(
                    waiters.map(|(_, it)| self.waits[it.wait.0].since),
                    engine.now(),
                )
            }
            Facility::Queue(id) => {
                let items = self.named_queue(id)?.1.items.in_turn();
                Backlog::of(items.map(|(_, item)| item.time), engine.now())
            }
            Facility::Container(id) => {
                let getters = self.named_container(id)?.1.getters.in_turn();
                let arrivals = getters.map(|(_, it)| self.waits[it.wait.0].since);
                Backlog::of(arrivals, engine.now())
            }
        })
    }

    /// Starts the statistics of every facility afresh.
    pub fn reset_usage(&mut self, engine: &Engine) {
        self.reset_usage_at(engine.now());
    }

    /// The same from `time` on. Nothing may happen between the present and then.
    pub fn reset_usage_at(&mut self, time: Time) {
        for facility in self.facilities() {
            self.statistics_mut(facility).reset(time);
        }
        let capacities = self
            .pools
            .values_mut()
            .flat_map(|pool| &mut pool.capacities);
        capacities.for_each(|statistics| statistics.reset(time));
        self.containers
            .values_mut()
            .for_each(|it| it.reset_levels());
    }

    /// From now on, keeps the distribution of the waits at a facility.
    pub fn track_waits(&mut self, facility: Facility) -> Result<(), ProcessError> {
        self.facility_name(facility)?;
        let statistics = self.statistics_mut(facility);
        if statistics.waits().is_none() {
            statistics.track_waits(Sketch::default());
        }
        Ok(())
    }

    pub fn wait_sketch(&self, facility: Facility) -> Result<&Sketch, ProcessError> {
        let (noun, name) = self.facility_name(facility)?;
        let not_tracked = || ProcessError::WaitsNotTracked {
            noun,
            name: name.into(),
        };
        self.statistics(facility).waits().ok_or_else(not_tracked)
    }
}
