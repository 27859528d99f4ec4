//! A pool of units that processes hold for a while: who holds them, and who waits for them.

use super::{
    ids::Seat,
    usage::Meter,
    wait::Waiter,
    wait_queue::{Line, Ticket},
};

#[derive(Debug)]
pub(super) struct Pool {
    pub capacity: i64,
    pub in_use: i64,
    pub line: Line<Waiter>,
    /// Each grant under the ticket of its request, so that the last is the first to be pre-empted.
    pub holders: Line<(Seat, i64)>,
    pub meter: Meter,
}

impl Pool {
    /// Others' grants of lower priority that make up `short` units: the lowest and latest first.
    pub fn victims(
        &mut self,
        claimant: Seat,
        priority: i32,
        mut short: i64,
    ) -> Option<Vec<(Seat, Ticket)>> {
        let mut victims = Vec::new();
        let weaker = self
            .holders
            .backwards()
            .take_while(|(ticket, _)| ticket.priority() < priority);
        for (ticket, &(seat, units)) in weaker.filter(|(_, (seat, _))| *seat != claimant) {
            victims.push((seat, ticket));
            short -= units;
            if short <= 0 {
                return Some(victims);
            }
        }
        None
    }
}
