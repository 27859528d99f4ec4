//! The operations on [`Processes`], one subject to a file.
//!
//! A public operation ends with `settle` if it may have unblocked a wait queue, so between
//! operations no request waits that could be served.

mod capacity;
mod container;
mod deadlock;
mod facility;
mod futures;
mod joint;
mod lifecycle;
mod pool;
mod queue;
mod report;
mod results;
mod selection;
mod signal;
mod sleep;
mod snapshot;
mod snapshot_shared;
mod snapshot_usage;
mod wait;
mod wake;

pub(crate) use facility::Gauges;
pub(crate) use futures::Grant;
pub(crate) use signal::{Retest, is_retest};
pub(crate) use sleep::sleeper;

use super::{Processes, ids::Facility, wait_queue::Rank};
use crate::engine::Engine;

impl Processes {
    #[inline(always)]
    fn next_rank(&mut self, priority: i32) -> Rank {
        self.arrivals += 1;
        Rank::new(priority, self.arrivals)
    }

    /// Serves every facility on the work list, until no more requests can be met.
    #[inline]
    fn settle(&mut self, engine: &mut Engine) {
        while let Some(facility) = self.unsettled.pop() {
            match facility {
                Facility::Pool(pool) => self.serve_pool(engine, pool),
                Facility::Queue(queue) => self.serve_queue(engine, queue),
                Facility::Container(container) => self.serve_container(engine, container),
            }
        }
    }
}
