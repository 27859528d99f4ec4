//! Pools and queues as a checkpoint holds them. There is one only while no process is alive, so
//! nobody holds a unit or waits for one.

use crate::{
    engine::{Engine, MOST_COUNTED},
    event::{Time, Timed},
    process::{
        Processes,
        usage::{Statistics, Usage},
        wait_queue::Rank,
    },
    snapshot,
};

impl Statistics {
    pub(super) fn snapshot<'a>(&self, name: &'a str, capacity: i64) -> snapshot::Site<'a> {
        let it = self.sums;
        let sums = [it.mean_level, it.mean_waiting, it.mean_wait, it.max_wait];
        snapshot::Site {
            name,
            capacity,
            since: self.since.seconds(),
            changed: self.changed.seconds(),
            counts: [it.max_level as u64, it.served as u64],
            sums: sums.map(|sum| sum.min(Time::MAX.seconds())),
        }
    }

    pub(super) fn restore(stored: &snapshot::Site, level: usize, now: Time) -> Option<Self> {
        let [since, changed] = [stored.since, stored.changed].map(|it| Time::new(it).ok());
        let (since, changed) = (since?, changed?);
        let [mean_level, mean_waiting, mean_wait, max_wait] = stored.sums;
        let [max_level, served] = stored.counts;
        // Like times, the sums are finite and not negative.
        let are_sums = stored.sums.iter().all(|&sum| Time::new(sum).is_ok());
        (are_sums && since <= changed && changed <= now && served < MOST_COUNTED).then_some(
            Self::with_sums(
                since,
                changed,
                Usage {
                    level: level as i64,
                    max_level: max_level.try_into().ok()?,
                    waiting: 0,
                    served: served as i64,
                    mean_level,
                    mean_waiting,
                    mean_wait,
                    max_wait,
                },
            ),
        )
    }
}

impl Processes {
    pub fn snapshot(&self) -> snapshot::Processes<'_> {
        let pools = self.pools.iter();
        let queues = self.queues.iter().map(|(name, queue)| {
            let items = queue.items.iter().map(|(rank, item)| snapshot::Item {
                priority: rank.priority(),
                arrival: rank.arrival,
                event: item.event.view().snapshot(item.time, item.id),
            });
            let mut items: Vec<_> = items.collect();
            items.sort_by_key(|item| Rank::new(item.priority, item.arrival));
            (
                queue.statistics.snapshot(name, queue.capacity as i64),
                items,
            )
        });
        snapshot::Processes {
            spawned: self.spawned as u64,
            arrivals: self.arrivals,
            pools: (pools.map(|(name, pool)| pool.statistics.snapshot(name, pool.peak_capacity)))
                .collect(),
            queues: queues.collect(),
        }
    }

    /// `None` if no pools and queues are like this.
    pub fn restore(stored: &snapshot::Processes, engine: &Engine) -> Option<Self> {
        (stored.spawned.max(stored.arrivals) < MOST_COUNTED).then_some(())?;
        let mut processes = Self {
            spawned: stored.spawned as i64,
            arrivals: stored.arrivals,
            ..Self::default()
        };
        for facility in &stored.pools {
            let id = processes
                .add_pool(engine, facility.name, facility.capacity)
                .ok()?;
            processes.pool(id).statistics = Statistics::restore(facility, 0, engine.now())?;
        }
        for (facility, items) in &stored.queues {
            let id = processes
                .add_queue(engine, facility.name, facility.capacity)
                .ok()?;
            let queue = processes.queue(id);
            queue.statistics = Statistics::restore(facility, items.len(), engine.now())?;
            for item in items {
                let event = Timed::restore(&item.event)?;
                (item.arrival <= stored.arrivals && event.time <= engine.now()).then_some(())?;
                queue
                    .items
                    .join(Rank::new(item.priority, item.arrival), event);
            }
        }
        Some(processes)
    }
}
