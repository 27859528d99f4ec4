//! The near part of the radix heap: a sorted run, and a binary heap for late arrivals that would
//! shift too much of it.
//!
//! Entries leave by time, and equal times in order of arrival.

use std::{cmp::Reverse, collections::BinaryHeap, hint::select_unpredictable};

use super::{Entry, EventId, Time};
use crate::hint::cold_path;

/// The most entries of unequal times that are sorted at once.
pub(super) const LONGEST_RUN: usize = 256;
/// The cost of an insertion in the binary heap and its removal, in entries shifted.
const HEAP_COST: usize = 64;
/// Up to this many entries, insertion alone is the fastest sort.
const FEW: usize = 6;
/// An entry that passes fewer than this many costs too little to be counted.
const NEAR: usize = 32;

#[derive(Clone, Debug, Default)]
pub(super) struct Front {
    /// Sorted from `head` on. Among equal times, these came before any in the heap.
    run: Vec<Entry>,
    head: usize,
    /// The binary heap of late arrivals: time, order of arrival, id.
    late: BinaryHeap<Reverse<(Time, usize, EventId)>>,
    /// Work spent on arrivals since the run was loaded, in entries shifted.
    cost: usize,
}

impl Front {
    #[inline(always)]
    pub fn len(&self) -> usize {
        self.run.len() - self.head + self.late.len()
    }

    /// The earliest entry, unless that is in the heap.
    #[inline(always)]
    pub fn first(&self) -> Option<Entry> {
        let entry = *self.run.get(self.head)?;
        if let Some(&Reverse((time, ..))) = self.late.peek() {
            cold_path();
            return (entry.time <= time).then_some(entry);
        }
        Some(entry)
    }

    /// For prefetching: once in `count` removals, the `count` entries that lie as far ahead.
    #[inline(always)]
    pub fn next_batch(&self, count: usize) -> Option<&[Entry]> {
        if !self.head.is_multiple_of(count) {
            return None;
        }
        let ahead = self.run.get(self.head + count..)?;
        Some(&ahead[..ahead.len().min(count)])
    }

    /// For prefetching: the entry that has just come `within` places of the head or, at the start
    /// of a run, all up to that one.
    #[inline(always)]
    pub fn upcoming(&self, within: usize) -> &[Entry] {
        let first = if self.head == 1 {
            1
        } else {
            self.head + within
        };
        let end = self.run.len().min(self.head + within + 1);
        self.run.get(first..end).unwrap_or_default()
    }

    #[inline(always)]
    pub fn remove_first(&mut self) {
        self.head += 1;
    }

    /// Once `first` has failed, moves the earliest entry from the heap to the run, if there is one.
    #[inline]
    pub fn promote(&mut self) -> bool {
        let Some(Reverse((time, _, id))) = self.late.pop() else {
            return false;
        };
        self.make_room();
        self.run[self.head] = Entry { time, id };
        true
    }

    pub fn pop(&mut self) -> Option<Entry> {
        let entry = self
            .first()
            .or_else(|| self.promote().then(|| self.run[self.head]))?;
        self.remove_first();
        Some(entry)
    }

    /// Makes room for so many more entries. False if memory has run out.
    pub fn reserve(&mut self, more: usize) -> bool {
        let widening = self.len() / 2;
        self.run.try_reserve(more + widening).is_ok()
            && (self.late.is_empty() || self.late.try_reserve(more).is_ok())
    }

    /// Opens a place before the head, where delivered entries have left room.
    #[inline(always)]
    fn make_room(&mut self) {
        if self.head == 0 {
            self.widen();
        }
        self.head -= 1;
    }

    #[cold]
    fn widen(&mut self) {
        self.head = 16.max(self.run.len() / 2);
        self.run
            .splice(..0, std::iter::repeat_n(Entry::default(), self.head));
    }

    #[inline(always)]
    pub fn cost(&self) -> usize {
        self.cost
    }

    /// As `insert`, if there is room before the head, the entry belongs near there, and `id` gives
    /// an id. While entries leave as fast as they come, a small queue needs nothing else.
    #[inline(always)]
    pub fn try_insert_fast(
        &mut self,
        time: Time,
        id: impl FnOnce() -> Option<EventId>,
    ) -> Option<EventId> {
        let vacant = self.head.wrapping_sub(1);
        let run = self.run.get_mut(vacant..)?;
        let is_near = run.get(NEAR).is_none_or(|far| time < far.time);
        if run.is_empty() || !is_near || !self.late.is_empty() {
            return None;
        }
        let entry = Entry { time, id: id()? };
        if run.len() <= FEW {
            sift_among_few(run, entry);
        } else {
            sift(run, entry);
        }
        self.head = vacant;
        Some(entry.id)
    }

    /// Undoes `remove_first`.
    #[inline(always)]
    pub fn restore_first(&mut self) {
        self.head -= 1;
    }

    /// Puts an entry behind all that are not later.
    #[inline(always)]
    pub fn insert(&mut self, entry: Entry) {
        let waiting = &self.run[self.head..];
        if !self.late.is_empty() {
            self.insert_in_heap(entry);
        } else if waiting.last().is_none_or(|last| last.time <= entry.time) {
            self.append(entry);
        } else if waiting.len() > LONGEST_RUN {
            self.insert_in_heap(entry);
        } else {
            self.shift_in(entry);
        }
    }

    #[inline(always)]
    fn append(&mut self, entry: Entry) {
        if self.run.len() == self.run.capacity() && self.head >= self.run.len() / 2 {
            self.compact();
        }
        self.run.push(entry);
    }

    /// Drops the delivered entries, and leaves room enough that this is seldom needed.
    #[cold]
    fn compact(&mut self) {
        self.run.drain(..self.head);
        self.head = 0;
        self.run.reserve(LONGEST_RUN);
    }

    /// Moves the earlier entries back by one.
    #[inline(always)]
    fn shift_in(&mut self, entry: Entry) {
        self.make_room();
        self.cost += sift(&mut self.run[self.head..], entry);
    }

    #[cold]
    fn insert_in_heap(&mut self, entry: Entry) {
        self.cost += HEAP_COST;
        self.late.push(Reverse((entry.time, self.cost, entry.id)));
    }

    /// Starts a new run, once the front is empty. The caller fills it in order.
    pub fn restart(&mut self) -> &mut Vec<Entry> {
        self.run.clear();
        (self.head, self.cost) = (0, 0);
        &mut self.run
    }

    /// Starts a new run from entries in order of arrival, and gives the latest of their times.
    ///
    /// A counting sort on the leading bits leaves little for the insertion sort. Both are stable.
    pub fn load(&mut self, entries: &[Entry]) -> Time {
        let run = self.restart();
        run.extend_from_slice(entries);
        if entries.len() > FEW {
            let (earliest, latest) = time_range(entries);
            let bins = (2 * entries.len()).next_power_of_two().min(2 * LONGEST_RUN);
            let spread = (latest.bits() - earliest.bits()) | 1;
            let shift = (spread.ilog2() + 1).saturating_sub(bins.ilog2());
            let bin = |entry: &Entry| {
                ((entry.time.bits() - earliest.bits()) >> shift) as usize % (2 * LONGEST_RUN)
            };
            let mut places = [0_u16; 2 * LONGEST_RUN];
            entries.iter().for_each(|entry| places[bin(entry)] += 1);
            let mut total = 0;
            for place in &mut places[..=(spread >> shift) as usize] {
                total += std::mem::replace(place, total);
            }
            for entry in entries {
                let place = &mut places[bin(entry)];
                run[usize::from(*place)] = *entry;
                *place += 1;
            }
        }
        insertion_sort(run);
        run[run.len() - 1].time
    }

    #[inline(always)]
    pub fn run(&self) -> &[Entry] {
        &self.run[self.head..]
    }

    pub fn retain(&mut self, keep: impl Fn(EventId) -> bool) {
        self.compact();
        self.run.retain(|entry| keep(entry.id));
        self.late.retain(|&Reverse((.., id))| keep(id));
    }
}

#[inline]
pub(super) fn time_range<'a>(entries: impl IntoIterator<Item = &'a Entry>) -> (Time, Time) {
    entries
        .into_iter()
        .fold((Time::MAX, Time::ZERO), |(earliest, latest), entry| {
            (earliest.min(entry.time), latest.max(entry.time))
        })
}

/// Puts an entry into a sorted run whose first place is vacant, and says how many it has passed.
#[inline(always)]
fn sift(run: &mut [Entry], entry: Entry) -> usize {
    let mut place = 0;
    while let Some(&next) = run.get(place + 1)
        && next.time <= entry.time
    {
        run[place] = next;
        place += 1;
    }
    run[place] = entry;
    place
}

/// As `sift`, with no branch on the times, which would be mispredicted half the time.
#[inline(always)]
fn sift_among_few(run: &mut [Entry], entry: Entry) {
    run[0] = entry;
    for place in 1..run.len() {
        let (before, after) = (run[place - 1], run[place]);
        let passes = after.time <= entry.time;
        let pick = |a: Entry, b: Entry| Entry {
            time: select_unpredictable(passes, b.time, a.time),
            id: select_unpredictable(passes, b.id, a.id),
        };
        (run[place - 1], run[place]) = (pick(before, after), pick(after, before));
    }
}

fn insertion_sort(run: &mut [Entry]) {
    for sorted in 1..run.len() {
        let entry = run[sorted];
        let mut place = sorted;
        while place > 0 && entry.time < run[place - 1].time {
            run[place] = run[place - 1];
            place -= 1;
        }
        run[place] = entry;
    }
}
