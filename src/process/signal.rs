//! A signal, which wakes all who wait for it. While it is set it is a latch, and nobody has to wait.

use std::collections::BTreeMap;

use super::{condition::Test, wait::Waiter, wait_queue::Rank};
use crate::event::{Event, Time, Timed};

#[derive(Debug, Default)]
pub(super) struct Signal {
    pub latched: Option<Broadcast>,
    /// Each wait, with the test of its predicate if it has one.
    pub waiters: BTreeMap<Rank, (Waiter, Option<Test>)>,
}

/// A value, and when a signal gave it.
#[derive(Clone, Copy, Debug)]
pub(super) struct Broadcast {
    pub value: i64,
    pub time: Time,
}

impl Broadcast {
    /// As a wait receives it: an event whose key is the value.
    pub fn message(self) -> Timed {
        Timed {
            time: self.time,
            event: Event {
                key: self.value,
                ..Event::default()
            },
            ..Timed::default()
        }
    }
}
