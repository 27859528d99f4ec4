//! The queue of pending events, with lazy deletion.
//!
//! Cancelling frees an event's slot at once and leaves its entry in the radix heap. Such an entry
//! is skipped when it comes first, and all are swept out once they are twice as many as the live
//! ones.

use super::{Entry, Event, EventId, Payload, Time, Timed, radix_heap::RadixHeap, slots::Slots};
use crate::hint::cold_path;

/// Keeps a small queue from sweeping at every other cancellation.
const SWEEP_SLACK: usize = 256;
/// How many events ahead slots are fetched into the cache, and how many at once. The processor
/// then looks up their pages side by side.
const LOOKAHEAD: usize = 16;
/// How many events ahead a payload's box is fetched, and its bytes.
const PAYLOAD_LOOKAHEAD: (usize, usize) = (6, 3);
/// So many bytes of payloads stay in the cache.
const CACHED_BYTES: usize = 256 << 10;

#[derive(Debug, Default)]
pub(crate) struct Queue {
    pub(super) heap: RadixHeap,
    pub(super) slots: Slots,
    cancelled: usize,
}

impl Queue {
    #[inline(always)]
    pub fn len(&self) -> usize {
        self.heap.len() - self.cancelled
    }

    /// Makes room for one `push`. False if memory has run out.
    #[inline(always)]
    pub fn reserve(&mut self) -> bool {
        self.slots.reserve()
    }

    /// As `reserve`, and makes sure that all pending events can then be delivered too.
    #[inline(always)]
    pub fn reserve_with_headroom(&mut self) -> bool {
        self.heap.reserve_with_headroom() && self.reserve()
    }

    /// For when memory has run out: frees what was set aside for the delivery of pending events.
    pub fn release_headroom(&mut self) {
        self.heap.release_headroom();
    }

    #[inline(always)]
    pub fn push(&mut self, time: Time, event: Event) -> EventId {
        let id = self.slots.insert(event);
        self.heap.push(Entry { time, id });
        id
    }

    /// As `reserve` and `push`, if that takes no more than a few stores, and then calls `event`. It
    /// cannot panic.
    #[inline(always)]
    pub fn try_push_fast(&mut self, time: Time, event: impl FnOnce() -> Event) -> Option<EventId> {
        let slots = &mut self.slots;
        (self.heap).try_push_fast(
            time,
            #[inline(always)]
            || slots.try_insert_fast(event),
        )
    }

    /// Whether an event at `time` would lie beyond those that are sorted already.
    #[inline(always)]
    pub fn is_far(&self, time: Time) -> bool {
        self.heap.is_far(time)
    }

    /// Whether every event is known to be later than `time`.
    #[inline(always)]
    pub fn is_clear_until(&self, time: Time) -> bool {
        match self.heap.first() {
            Some(first) => time < first.time,
            None => self.heap.len() == 0,
        }
    }

    /// If an event at `time` is known to be first, uses up an id as `push` and `take_peeked` would,
    /// so that later ids are the same on either path. Says whether it did.
    #[inline(always)]
    pub fn skip_if_first(&mut self, time: Time) -> bool {
        self.is_clear_until(time) && self.slots.skip_id()
    }

    /// As `try_push_fast` and then `take_peeked`, or neither, for a `next` that is no later than
    /// `time` and has no payload.
    #[inline(always)]
    pub fn try_exchange(
        &mut self,
        next: EventId,
        time: Time,
        event: impl FnOnce() -> Event,
    ) -> Option<EventId> {
        self.prefetch_ahead();
        let slots = &mut self.slots;
        let id = (self.heap).try_replace_first(
            time,
            #[inline(always)]
            || slots.try_insert_fast(event),
        )?;
        std::mem::forget(self.slots.remove(next));
        Some(id)
    }

    /// The next event, if it takes no search to find it.
    #[inline(always)]
    pub fn try_peek_fast(&self) -> Option<Timed<&Payload>> {
        let Entry { time, id } = self.heap.first()?;
        let event = self.slots.get_issued(id)?;
        Some(Timed { time, id, event })
    }

    #[inline(always)]
    pub fn get(&self, id: EventId) -> Option<Event<&Payload>> {
        self.slots.get(id)
    }

    /// Takes an event out, if it is pending.
    #[inline(always)]
    pub fn cancel(&mut self, id: EventId) -> Option<Event> {
        self.slots.get(id)?;
        let event = self.slots.remove(id);
        self.cancelled += 1;
        if self.cancelled > 2 * self.len() + SWEEP_SLACK {
            self.sweep();
        }
        Some(event)
    }

    #[cold]
    fn sweep(&mut self) {
        self.heap.retain(|id| self.slots.holds(id));
        self.cancelled = 0;
    }

    /// The time and id of the event that is next.
    #[inline(always)]
    pub fn peek(&mut self) -> Option<(Time, EventId)> {
        loop {
            match self.heap.first() {
                Some(Entry { time, id }) if self.slots.holds(id) => return Some((time, id)),
                _ => self.seek()?,
            }
        }
    }

    /// Brings the next event to the front. `None` if there is none.
    #[cold]
    #[inline(never)]
    fn seek(&mut self) -> Option<()> {
        loop {
            match self.heap.first() {
                Some(entry) if self.slots.holds(entry.id) => return Some(()),
                Some(_) => {
                    self.heap.remove_first();
                    self.cancelled -= 1;
                }
                None => {
                    let run = self.heap.refill()?;
                    run.iter()
                        .take(LOOKAHEAD)
                        .for_each(|entry| self.slots.prefetch(entry.id));
                }
            }
        }
    }

    /// Takes out the event that `peek` has just shown.
    #[inline(always)]
    pub fn take_peeked(&mut self, id: EventId) -> Event {
        self.prefetch_ahead();
        self.heap.remove_first();
        self.slots.remove(id)
    }

    #[inline(always)]
    fn prefetch_ahead(&self) {
        if let Some(batch) = self.heap.next_batch(LOOKAHEAD) {
            cold_path();
            self.prefetch(batch);
        }
    }

    #[inline(always)]
    fn prefetch(&self, entries: &[Entry]) {
        entries.iter().for_each(|it| self.slots.prefetch(it.id));
    }

    /// Starts to fetch the payloads of the next events: first the box of each, and then its bytes.
    #[inline(always)]
    pub fn prefetch_payloads(&self, typical: &Payload) {
        if self.slots.len().saturating_mul(typical.extent().1) > CACHED_BYTES {
            (self.upcoming(PAYLOAD_LOOKAHEAD.0)).for_each(|it| it.payload.prefetch_box());
            (self.upcoming(PAYLOAD_LOOKAHEAD.1)).for_each(|it| it.payload.prefetch_bytes());
        }
    }

    /// For prefetching: the events that came `within` places of the head when the last one was
    /// taken, as far as they are sorted already.
    #[inline(always)]
    pub fn upcoming(&self, within: usize) -> impl Iterator<Item = Event<&Payload>> {
        let entries = self.heap.upcoming(within).iter();
        entries.filter_map(|entry| self.get(entry.id))
    }

    /// The pending events, in the order of their delivery.
    pub fn pending(&self) -> impl Iterator<Item = Timed<&Payload>> {
        let entries = self.heap.sorted().into_iter();
        entries.filter_map(|Entry { time, id }| {
            Some(Timed {
                time,
                id,
                event: self.get(id)?,
            })
        })
    }

    #[cfg(test)]
    pub(super) fn entries(&self) -> usize {
        self.heap.len()
    }
}
