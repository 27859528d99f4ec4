//! The queue as a checkpoint holds it, whatever its layout in memory: the events in the order of
//! their delivery, and what decides the ids of future ones.

use super::{
    Buffers, ComponentId, Contents, Entry, Event, EventId, Payload, Queue, Time, Timed,
    slots::Slots,
};
use crate::snapshot;

impl<'a> Event<&'a Payload> {
    pub fn snapshot(&self, time: Time, id: EventId) -> snapshot::Event<'a> {
        let bytes = |words: &'a [u64], size| &bytemuck::cast_slice(words)[..size];
        snapshot::Event {
            time: time.seconds(),
            id: id.0,
            kind: self.kind,
            source: self.source.0,
            target: self.target.0,
            task: self.task,
            key: self.key,
            payload: match self.payload.contents() {
                None => Some(&[]),
                Some(Contents::Inline { size, words }) => Some(bytes(words, *size as usize)),
                Some(Contents::Buffered { size, words }) => Some(bytes(words, *size)),
                Some(Contents::Handed(_) | Contents::Typed(_)) => None,
            },
        }
    }
}

impl Timed {
    pub fn restore(stored: &snapshot::Event) -> Option<Self> {
        Some(Self {
            time: Time::new(stored.time).ok()?,
            id: EventId(stored.id),
            event: Event {
                kind: stored.kind,
                source: ComponentId(stored.source),
                target: ComponentId(stored.target),
                task: stored.task,
                key: stored.key,
                payload: Buffers::default().copy(stored.payload?)?,
            },
        })
    }
}

impl Queue {
    pub fn snapshot(&self) -> snapshot::Queue<'_> {
        let (generations, free) = self.slots.id_state();
        let mut events = Vec::with_capacity(self.len());
        events.extend(self.pending().map(|it| it.event.snapshot(it.time, it.id)));
        snapshot::Queue {
            generations,
            free,
            events,
        }
    }

    /// `None` if no queue is like this.
    pub fn restore(stored: &snapshot::Queue) -> Option<Self> {
        stored.events.is_sorted_by_key(|it| it.time).then_some(())?;
        let mut queue = Self::default();
        let mut unclaimed = vec![true; stored.generations.len()];
        let mut claim = |slot: u32| std::mem::take(unclaimed.get_mut(slot as usize)?).then_some(());
        stored.free.iter().try_for_each(|&slot| claim(slot))?;
        queue.slots = Slots::from_id_state(&stored.generations, &stored.free);
        for event in &stored.events {
            let Timed { time, id, event } = Timed::restore(event)?;
            claim((id.0 as u32).wrapping_sub(1))?;
            queue.slots.reinstate(id, event)?;
            queue.heap.push(Entry { time, id });
        }
        Some(queue)
    }
}
