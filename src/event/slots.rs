//! A generational arena of pending events. An id is a slot's number and its generation, so an old
//! id never names a later event in the same slot.

use std::{iter, mem};

use prefetch_index::prefetch_index;

use super::{ComponentId, Event, EventId, Payload};
use crate::hint::reserve_table;

/// Set in the generation of a slot that holds no event. No id has this bit, so none matches.
const VACANT: u32 = 1 << 31;
/// Leaves room for cancelled entries within the 32-bit positions of the buckets.
const MOST_SLOTS: usize = 1 << 30;

/// An event in half a cache line.
#[derive(Debug, Default)]
#[repr(align(32))]
struct Slot {
    generation: u32,
    kind: i32,
    target: ComponentId,
    /// The source or, for an event with no target, the task.
    origin: i32,
    /// In a free slot, the number of the next.
    key: i64,
    payload: Payload,
}

impl Slot {
    #[inline(always)]
    fn event<P>(&self, payload: P) -> Event<P> {
        let (source, task) = match self.target {
            ComponentId::NONE => (0, self.origin),
            _ => (self.origin, 0),
        };
        Event {
            kind: self.kind,
            source: ComponentId(source),
            target: self.target,
            task,
            key: self.key,
            payload,
        }
    }

    #[inline(always)]
    fn fill(&mut self, event: Event) {
        self.generation &= !VACANT;
        (self.kind, self.target) = (event.kind, event.target);
        (self.origin, self.key) = (event.source.0 | event.task, event.key);
        // A vacant slot's payload is empty, so there is nothing to drop.
        mem::forget(mem::replace(&mut self.payload, event.payload));
    }
}

#[derive(Debug, Default)]
pub(super) struct Slots {
    slots: Vec<Slot>,
    /// The number, from 1, of the free slot that is used next; or 0.
    free: u32,
}

impl Slots {
    /// Makes sure that the next `insert` has a slot. False if memory has run out.
    #[inline(always)]
    pub fn reserve(&mut self) -> bool {
        self.free != 0 || self.grow()
    }

    #[cold]
    fn grow(&mut self) -> bool {
        if self.slots.len() == MOST_SLOTS || !reserve_table(&mut self.slots, 1) {
            return false;
        }
        self.slots.push(vacant(0));
        self.free = self.slots.len() as u32;
        true
    }

    #[inline(always)]
    pub fn insert(&mut self, event: Event) -> EventId {
        self.try_insert_fast(|| event)
            .expect("a slot is reserved first")
    }

    /// `None` if no slot is free.
    #[inline(always)]
    pub fn try_insert_fast(&mut self, event: impl FnOnce() -> Event) -> Option<EventId> {
        let number = self.free;
        let slot = self.slots.get_mut(number.wrapping_sub(1) as usize)?;
        self.free = slot.key as u32;
        slot.fill(event());
        Some(EventId(
            i64::from(slot.generation) << 32 | i64::from(number),
        ))
    }

    /// As `try_insert_fast` and `remove`. Says whether it did.
    #[inline(always)]
    pub fn skip_id(&mut self) -> bool {
        match self.slots.get_mut(self.free.wrapping_sub(1) as usize) {
            Some(slot) if slot.generation != u32::MAX => slot.generation += 1,
            _ => return false,
        }
        true
    }

    /// How many slots there are, vacant or not.
    pub fn len(&self) -> usize {
        self.slots.len()
    }

    #[inline(always)]
    pub fn holds(&self, id: EventId) -> bool {
        let slot = self.slots.get(index(id));
        slot.is_some_and(|slot| slot.generation == (id.0 >> 32) as u32)
    }

    /// Looks up any number that a caller may pass as an id.
    #[inline(always)]
    pub fn get(&self, id: EventId) -> Option<Event<&Payload>> {
        self.get_issued(id).filter(|_| id.0 > 0)
    }

    /// Looks up an id that `insert` has given.
    #[inline(always)]
    pub fn get_issued(&self, id: EventId) -> Option<Event<&Payload>> {
        let slot = self.slots.get(index(id))?;
        self.holds(id).then_some(slot.event(&slot.payload))
    }

    /// Takes out an event that is known to be held.
    #[inline(always)]
    pub fn remove(&mut self, id: EventId) -> Event {
        let slot = &mut self.slots[index(id)];
        let payload = mem::take(&mut slot.payload);
        let event = slot.event(payload);
        let next = (id.0 >> 32) as u32 + 1;
        slot.generation = next | VACANT;
        // A slot that has used up its generations retires.
        if next != VACANT {
            slot.key = mem::replace(&mut self.free, id.0 as u32).into();
        }
        event
    }

    /// Starts to fetch the slot of an event that is about to be due.
    #[inline(always)]
    pub fn prefetch(&self, id: EventId) {
        prefetch_index(&self.slots, index(id));
    }

    /// What decides future ids: each slot's generation, and the free slots, the next last.
    pub fn id_state(&self) -> (Vec<u32>, Vec<u32>) {
        let generations = self.slots.iter().map(|slot| slot.generation & !VACANT);
        let after = |&index: &u32| (self.slots[index as usize].key as u32).checked_sub(1);
        let mut free: Vec<_> = iter::successors(self.free.checked_sub(1), after).collect();
        free.reverse();
        (generations.collect(), free)
    }

    /// Slots that are all vacant. The free ones must exist, and be listed once each.
    pub fn from_id_state(generations: &[u32], free: &[u32]) -> Self {
        let mut slots: Vec<_> = generations.iter().copied().map(vacant).collect();
        let free = free.iter().fold(0, |next: u32, &index| {
            slots[index as usize].key = next.into();
            index + 1
        });
        Self { slots, free }
    }

    /// Puts an event back under its id. `None` if its slot is of another generation, or no event
    /// is addressed like this.
    pub fn reinstate(&mut self, id: EventId, event: Event) -> Option<()> {
        let origin = (event.source, event.task);
        self.slots.get_mut(index(id))?.fill(event);
        self.get(id)
            .filter(|it| (it.source, it.task) == origin)
            .map(drop)
    }

    #[cfg(test)]
    pub fn age_to_last_generation(&mut self) {
        self.slots
            .iter_mut()
            .for_each(|slot| slot.generation = u32::MAX);
    }
}

fn vacant(generation: u32) -> Slot {
    Slot {
        generation: generation | VACANT,
        ..Slot::default()
    }
}

#[inline(always)]
fn index(id: EventId) -> usize {
    (id.0 as u32).wrapping_sub(1) as usize
}
