//! The operations on [`Processes`], one subject to a file.
//!
//! A public operation ends with `settle` if it may have unblocked a wait queue, so between
//! operations no request waits that could be served.

mod futures;
mod lifecycle;
mod pool;
mod queue;
mod report;
mod sleep;
mod snapshot;
mod wait;
mod wake;

pub(crate) use futures::Grant;
pub(crate) use sleep::napper;

use super::{Processes, ids::Site, wait_queue::Ticket};
use crate::engine::Engine;

impl Processes {
    #[inline(always)]
    fn ticket(&mut self, priority: i32) -> Ticket {
        self.arrivals += 1;
        Ticket::new(priority, self.arrivals)
    }

    /// Serves every line that can move.
    #[inline]
    fn settle(&mut self, engine: &mut Engine) {
        while let Some(site) = self.unsettled.pop() {
            match site {
                Site::Pool(pool) => self.serve_pool(engine, pool),
                Site::Queue(queue) => self.serve_queue(engine, queue),
            }
        }
    }
}
