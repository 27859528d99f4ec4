//! Where pending events live. An id is a slot's number and its generation, so an old id never
//! names the slot's next tenant.

use std::{hint::black_box, mem};

use super::{Event, EventId};

/// Set in the generation of a slot that holds no event. No id has this bit, so none matches.
const VACANT: u32 = 1 << 31;
/// Leaves room for cancelled entries within the 32-bit positions of the buckets.
const MOST_SLOTS: usize = 1 << 30;

#[derive(Debug, Default)]
pub(super) struct Slots {
    /// Apart from the events, so that sweeping out cancelled entries reads little memory.
    generations: Vec<u32>,
    events: Vec<Event>,
    free: Vec<u32>,
}

impl Slots {
    /// Makes sure that the next `insert` has a slot. False if memory has run out.
    #[inline]
    pub fn reserve(&mut self) -> bool {
        !self.free.is_empty() || self.grow()
    }

    #[cold]
    fn grow(&mut self) -> bool {
        let index = self.events.len();
        if index == MOST_SLOTS || self.events.try_reserve(1).is_err() {
            return false;
        }
        self.events.push(Event::default());
        self.generations.push(VACANT);
        self.free.push(index as u32);
        true
    }

    #[inline]
    pub fn insert(&mut self, event: Event) -> EventId {
        let index = self.free.pop().expect("a slot is reserved first") as usize;
        let generation = &mut self.generations[index];
        *generation &= !VACANT;
        let id = EventId(i64::from(*generation) << 32 | (index as i64 + 1));
        // A vacant slot's payload is empty, so there is nothing to drop.
        mem::forget(mem::replace(&mut self.events[index], event));
        id
    }

    #[inline]
    pub fn holds(&self, id: EventId) -> bool {
        self.generations.get(index(id)) == Some(&((id.0 >> 32) as u32))
    }

    /// Looks up any number that a caller may pass as an id.
    pub fn get(&self, id: EventId) -> Option<&Event> {
        (id.0 > 0 && self.holds(id)).then(|| &self.events[index(id)])
    }

    /// Takes out an event that is known to be held.
    #[inline]
    pub fn remove(&mut self, id: EventId) -> Event {
        let index = index(id);
        let next = (id.0 >> 32) as u32 + 1;
        self.generations[index] = next | VACANT;
        // A slot that has used up its generations retires.
        if next != VACANT {
            self.free.push(index as u32);
        }
        let slot = &mut self.events[index];
        Event {
            payload: mem::take(&mut slot.payload),
            ..*slot
        }
    }

    /// Reads the slots of events that are about to be due, so that their cache misses overlap.
    #[inline]
    pub fn warm(&self, ids: impl Iterator<Item = EventId>) {
        let mut sum = 0;
        for id in ids {
            let event = &self.events[index(id)];
            sum ^= self.generations[index(id)] as i32 ^ event.task;
            sum ^= i32::from(matches!(event.payload, super::Payload::Empty));
        }
        black_box(sum);
    }

    /// Whether the slots have outgrown a core's own cache.
    pub fn are_many(&self) -> bool {
        self.events.len() > 1 << 15
    }

    /// What decides future ids: each slot's generation, and the free slots.
    pub fn ledger(&self) -> (Vec<u32>, Vec<u32>) {
        let generations = self.generations.iter().map(|it| it & !VACANT);
        (generations.collect(), self.free.clone())
    }

    /// Slots that are all vacant.
    pub fn from_ledger(generations: &[u32], free: &[u32]) -> Self {
        Self {
            generations: generations.iter().map(|it| it | VACANT).collect(),
            events: generations.iter().map(|_| Event::default()).collect(),
            free: free.to_vec(),
        }
    }

    /// Puts an event back under its id. `None` if its slot is of another generation.
    pub fn reinstate(&mut self, id: EventId, event: Event) -> Option<()> {
        *self.generations.get_mut(index(id))? &= !VACANT;
        self.events[index(id)] = event;
        self.get(id).map(drop)
    }

    #[cfg(test)]
    pub fn age_to_last_generation(&mut self) {
        self.generations.fill(u32::MAX);
    }
}

fn index(id: EventId) -> usize {
    (id.0 as u32).wrapping_sub(1) as usize
}
