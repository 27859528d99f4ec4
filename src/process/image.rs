//! Pools and queues as a checkpoint holds them. There is one only while no process is alive, so
//! nobody holds a unit or stands in a line.

use serde::{Deserialize, Serialize};

use super::{Processes, Usage, line::Ticket, usage::Meter};
use crate::{
    engine::{Engine, MOST_COUNTED},
    event::{EventImage, Time},
};

#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct ProcessesImage<'a> {
    spawned: u64,
    arrivals: u64,
    #[serde(borrow)]
    pools: Vec<Site<'a>>,
    queues: Vec<(Site<'a>, Vec<Item<'a>>)>,
}

#[derive(Debug, Serialize, Deserialize)]
struct Site<'a> {
    name: &'a str,
    capacity: i64,
    since: Time,
    changed: Time,
    /// The highest level, and the number served.
    counts: [u64; 2],
    /// The scaled sums of the level, the line's length and the waits; then the longest wait. Like
    /// times, they are finite and not negative.
    sums: [Time; 4],
}

#[derive(Debug, Serialize, Deserialize)]
struct Item<'a> {
    priority: i32,
    arrival: u64,
    #[serde(borrow)]
    event: EventImage<'a>,
}

impl<'a> Site<'a> {
    fn of(name: &'a str, capacity: i64, meter: &Meter) -> Self {
        let it = meter.sums;
        let sums = [it.mean_level, it.mean_waiting, it.mean_wait, it.max_wait];
        Self {
            name,
            capacity,
            since: meter.since,
            changed: meter.changed,
            counts: [it.max_level as u64, it.served as u64],
            sums: sums.map(|sum| Time::new(sum).unwrap_or(Time::MAX)),
        }
    }

    fn meter(&self, level: usize, now: Time) -> Option<Meter> {
        let [mean_level, mean_waiting, mean_wait, max_wait] = self.sums.map(Time::seconds);
        let [max_level, served] = self.counts;
        let sound = self.since <= self.changed && self.changed <= now && served < MOST_COUNTED;
        sound.then_some(Meter {
            since: self.since,
            changed: self.changed,
            sums: Usage {
                level: level as i64,
                max_level: max_level.try_into().ok()?,
                waiting: 0,
                served: served as i64,
                mean_level,
                mean_waiting,
                mean_wait,
                max_wait,
            },
        })
    }
}

impl<'a> ProcessesImage<'a> {
    pub fn of(processes: &'a Processes) -> Self {
        let pools = processes.pools.iter();
        let queues = processes.queues.iter().map(|(name, queue)| {
            let items = queue.items.iter().map(|(ticket, item)| Item {
                priority: ticket.priority(),
                arrival: ticket.arrival,
                event: EventImage::of(item.time, item.id, item.event.view()),
            });
            let mut items: Vec<_> = items.collect();
            items.sort_by_key(|item| Ticket::new(item.priority, item.arrival));
            (Site::of(name, queue.capacity as i64, &queue.meter), items)
        });
        Self {
            spawned: processes.spawned as u64,
            arrivals: processes.arrivals,
            pools: (pools.map(|(name, pool)| Site::of(name, pool.capacity, &pool.meter))).collect(),
            queues: queues.collect(),
        }
    }

    /// The queue of each item whose payload is not the library's to copy.
    pub fn foreign_items(&self) -> impl Iterator<Item = &str> {
        self.queues.iter().flat_map(|(site, items)| {
            let foreign = items.iter().filter(|item| item.event.payload.is_none());
            foreign.map(|_| site.name)
        })
    }

    /// `None` if no pools and queues are like this.
    pub fn restore(&self, engine: &Engine) -> Option<Processes> {
        (self.spawned.max(self.arrivals) < MOST_COUNTED).then_some(())?;
        let mut processes = Processes {
            spawned: self.spawned as i64,
            arrivals: self.arrivals,
            ..Processes::default()
        };
        for site in &self.pools {
            let id = processes.add_pool(engine, site.name, site.capacity).ok()?;
            processes.pool(id).meter = site.meter(0, engine.now())?;
        }
        for (site, items) in &self.queues {
            let id = processes.add_queue(engine, site.name, site.capacity).ok()?;
            let queue = processes.queue(id);
            queue.meter = site.meter(items.len(), engine.now())?;
            for item in items {
                (item.arrival <= self.arrivals && item.event.time <= engine.now()).then_some(())?;
                let ticket = Ticket::new(item.priority, item.arrival);
                queue.items.join(ticket, item.event.restore()?);
            }
        }
        Some(processes)
    }
}
