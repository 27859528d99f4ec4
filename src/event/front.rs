//! The near part of the queue: a sorted run, and a heap for late arrivals that fall deep inside it.

use std::{cmp::Reverse, collections::BinaryHeap};

use super::{Entry, EventId, Time};

/// The most entries of unequal times that are sorted at once.
pub(super) const LONGEST_RUN: usize = 256;
/// What a trip through the heap costs, in entries shifted.
const HEAP_EFFORT: usize = 64;
/// Up to this many entries, insertion alone is the fastest sort.
const FEW: usize = 6;

#[derive(Clone, Debug, Default)]
pub(super) struct Front {
    /// Sorted from `head` on. Among equal times, these came before any in the heap.
    run: Vec<Entry>,
    head: usize,
    /// Time, order of arrival, id.
    heap: BinaryHeap<Reverse<(Time, usize, EventId)>>,
    /// Work spent on arrivals since the run was loaded, in entries shifted.
    effort: usize,
}

impl Front {
    #[inline(always)]
    pub fn first(&self) -> Option<Entry> {
        match self.heap.peek() {
            Some(&Reverse((time, _, id))) if self.heap_leads(time) => Some(Entry { time, id }),
            _ => self.run.get(self.head).copied(),
        }
    }

    #[inline(always)]
    pub fn remove_first(&mut self) {
        match self.heap.peek() {
            Some(&Reverse((time, ..))) if self.heap_leads(time) => self.pop_heap(),
            _ => self.head += 1,
        }
    }

    #[cold]
    fn pop_heap(&mut self) {
        self.heap.pop();
    }

    #[inline(always)]
    fn heap_leads(&self, time: Time) -> bool {
        self.run
            .get(self.head)
            .is_none_or(|entry| time < entry.time)
    }

    pub fn effort(&self) -> usize {
        self.effort
    }

    /// Puts an entry behind all that are not later.
    #[inline]
    pub fn insert(&mut self, entry: Entry) {
        let waiting = &self.run[self.head..];
        if !self.heap.is_empty() {
            self.insert_in_heap(entry);
        } else if waiting.last().is_none_or(|last| last.time <= entry.time) {
            self.append(entry);
        } else if waiting.len() > LONGEST_RUN {
            self.insert_in_heap(entry);
        } else {
            self.shift_in(entry);
        }
    }

    fn append(&mut self, entry: Entry) {
        if self.run.len() == self.run.capacity() && self.head >= self.run.len() / 2 {
            self.run.drain(..self.head);
            self.head = 0;
        }
        self.run.push(entry);
    }

    /// Moves the earlier entries into the room that delivered ones have left.
    fn shift_in(&mut self, entry: Entry) {
        if self.head == 0 {
            self.head = 16;
            self.run.splice(..0, [Entry::default(); 16]);
        }
        self.head -= 1;
        let run = &mut self.run[self.head..];
        let mut place = 0;
        while let Some(&next) = run.get(place + 1)
            && next.time <= entry.time
        {
            run[place] = next;
            place += 1;
        }
        run[place] = entry;
        self.effort += place;
    }

    #[cold]
    fn insert_in_heap(&mut self, entry: Entry) {
        self.effort += HEAP_EFFORT;
        self.heap.push(Reverse((entry.time, self.effort, entry.id)));
    }

    /// Starts a new run, once the front is empty. The caller fills it in order.
    pub fn restart(&mut self) -> &mut Vec<Entry> {
        self.run.clear();
        (self.head, self.effort) = (0, 0);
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
        self.run.drain(..self.head);
        self.head = 0;
        self.run.retain(|entry| keep(entry.id));
        self.heap.retain(|&Reverse((.., id))| keep(id));
    }
}

pub(super) fn time_range<'a>(entries: impl IntoIterator<Item = &'a Entry>) -> (Time, Time) {
    entries
        .into_iter()
        .fold((Time::MAX, Time::ZERO), |(earliest, latest), entry| {
            (earliest.min(entry.time), latest.max(entry.time))
        })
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
