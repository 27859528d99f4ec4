//! The event and its queue: order and cancellation, nothing else.
//!
//! Events leave the [`Queue`] by time, and within an instant in the order they entered it. The
//! queue keeps their bodies in a generational arena ([`slots`]), and sorts their times and ids in a
//! [`radix_heap`].

mod buckets;
mod front;
mod payload;
mod queue;
mod radix_heap;
mod slots;
mod snapshot;
#[cfg(test)]
mod tests;
mod time;

pub(crate) use payload::{Buffers, Contents, Handover, Payload};
pub(crate) use queue::Queue;
pub(crate) use time::Time;
pub use time::TimeError;

/// Names one event for the engine's whole life. It is never given to another.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct EventId(pub(crate) i64);

/// Names a component of one simulation.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ComponentId(pub(crate) i32);

impl ComponentId {
    pub(crate) const NONE: Self = Self(0);

    /// The place in a table of components. For an id below 1 it is past the end of any table.
    pub(crate) fn index(self) -> usize {
        (self.0 as usize).wrapping_sub(1)
    }
}

/// An event without its time and id. `Event<&Payload>` is a view of one that is still pending.
#[derive(Debug, Default)]
pub(crate) struct Event<P = Payload> {
    /// The event's type. Those below zero belong to the layers above the engine.
    pub kind: i32,
    pub source: ComponentId,
    pub target: ComponentId,
    /// The task that starts or ends, from 1, and then there is no source or target; else 0.
    pub task: i32,
    pub key: i64,
    pub payload: P,
}

impl Event {
    #[inline(always)]
    pub fn view(&self) -> Event<&Payload> {
        Event {
            kind: self.kind,
            source: self.source,
            target: self.target,
            task: self.task,
            key: self.key,
            payload: &self.payload,
        }
    }
}

impl Event<()> {
    #[inline(always)]
    pub fn carrying(self, payload: Payload) -> Event {
        let Self {
            kind,
            source,
            target,
            task,
            key,
            ..
        } = self;
        Event {
            kind,
            source,
            target,
            task,
            key,
            payload,
        }
    }
}

/// An event with its time and id.
#[derive(Debug, Default)]
pub(crate) struct Timed<P = Payload> {
    pub time: Time,
    pub id: EventId,
    pub event: Event<P>,
}

/// What the queue sorts: an event's time, and the id under which the rest of it is stored.
#[derive(Clone, Copy, Debug, Default)]
struct Entry {
    time: Time,
    id: EventId,
}
