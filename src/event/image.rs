//! The queue as a checkpoint holds it, whatever its layout in memory: the events in the order of
//! their delivery, and what decides the ids of future ones.

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use super::{
    Buffers, ComponentId, Contents, Entry, Event, EventId, Payload, Queue, Time, Timed,
    slots::Slots,
};

impl Serialize for Time {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_f64(self.seconds())
    }
}

impl<'de> Deserialize<'de> for Time {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Self::new(f64::deserialize(deserializer)?).map_err(de::Error::custom)
    }
}

#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct EventImage<'a> {
    pub time: Time,
    pub id: i64,
    pub kind: i32,
    pub source: i32,
    pub target: i32,
    pub task: i32,
    pub key: i64,
    /// `None` for a payload that is not the library's to copy.
    pub payload: Option<&'a [u8]>,
}

impl<'a> EventImage<'a> {
    pub fn of(time: Time, id: EventId, event: Event<&'a Payload>) -> Self {
        let bytes = |words: &'a [u64], size| &bytemuck::cast_slice(words)[..size];
        Self {
            time,
            id: id.0,
            kind: event.kind,
            source: event.source.0,
            target: event.target.0,
            task: event.task,
            key: event.key,
            payload: match event.payload.contents() {
                None => Some(&[]),
                Some(Contents::Inline { size, words }) => Some(bytes(words, *size as usize)),
                Some(Contents::Buffered { size, words }) => Some(bytes(words, *size)),
                Some(Contents::Handed(_) | Contents::Typed(_)) => None,
            },
        }
    }

    pub fn restore(&self) -> Option<Timed> {
        Some(Timed {
            time: self.time,
            id: EventId(self.id),
            event: Event {
                kind: self.kind,
                source: ComponentId(self.source),
                target: ComponentId(self.target),
                task: self.task,
                key: self.key,
                payload: Buffers::default().copy(self.payload?)?,
            },
        })
    }
}

#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct QueueImage<'a> {
    /// By slot.
    generations: Vec<u32>,
    /// The last is used first.
    free: Vec<u32>,
    #[serde(borrow)]
    pub events: Vec<EventImage<'a>>,
}

impl<'a> QueueImage<'a> {
    pub fn of(queue: &'a Queue) -> Self {
        let (generations, free) = queue.slots.ledger();
        let mut events = Vec::with_capacity(queue.len());
        events.extend((queue.pending()).map(|it| EventImage::of(it.time, it.id, it.event)));
        Self {
            generations,
            free,
            events,
        }
    }

    /// `None` if no queue is like this.
    pub fn restore(&self) -> Option<Queue> {
        self.events.is_sorted_by_key(|it| it.time).then_some(())?;
        let mut queue = Queue::default();
        let mut unclaimed = vec![true; self.generations.len()];
        let mut claim = |slot: u32| std::mem::take(unclaimed.get_mut(slot as usize)?).then_some(());
        self.free.iter().try_for_each(|&slot| claim(slot))?;
        queue.slots = Slots::from_ledger(&self.generations, &self.free);
        for image in &self.events {
            let Timed { time, id, event } = image.restore()?;
            claim((id.0 as u32).wrapping_sub(1))?;
            queue.slots.reinstate(id, event)?;
            queue.order.push(Entry { time, id });
        }
        Some(queue)
    }
}
