//! A stable priority queue of entries: a 64-way radix heap on the bits of their times.
//!
//! Entries later than a base time lie unsorted in [`Buckets`]. Those up to it are in the sorted
//! [`Front`], which plays the part of a ladder queue's bottom list: when it is used up, the
//! earliest bucket is sorted into it if that is small, and otherwise redistributed over lower
//! levels. Unlike a ladder queue's rungs, the buckets have fixed widths. Unlike a plain radix heap,
//! this one takes times before its base too, into the front.
//!
//! Every move keeps equal times in order of arrival, so no sequence number has to be stored.

use super::{
    Entry, EventId, Time,
    buckets::{Buckets, Place},
    front::{Front, LONGEST_RUN, time_range},
};

/// Entries go to the buckets in batches of up to this many. One by one, each mispredicted branch of
/// the insertion would have to wait for the host's arithmetic on the delay.
const BATCH: usize = 128;
/// The cost of `rebase`, in the front's unit of entries shifted: a fixed part, and one per entry.
const REBASE_COST: (usize, usize) = (4096, 16);
/// A queue of up to the first size bypasses the buckets, until it outgrows the second.
const TINY_QUEUE: (usize, usize) = (4, 16);

/// Memory is reserved for this many more entries at a time.
const RESERVE_STEP: usize = 256;
/// The bytes that delivering all entries may take: a fixed part, and one per entry.
const HEADROOM: (usize, usize) = (256 << 10, 4 * size_of::<Entry>());

#[derive(Clone, Debug)]
pub(super) struct RadixHeap {
    front: Front,
    base: Time,
    buckets: Buckets,
    /// The first `batched` of these are later than the base, and have yet to go to the buckets.
    batch: Box<[Entry; BATCH]>,
    batched: usize,
    scratch: Vec<Entry>,
    /// Memory is reserved for up to this many entries.
    reserved: usize,
    /// Address space that is never touched. It is freed when memory runs out, so that the entries
    /// already accepted can still be sorted and delivered.
    headroom: Vec<u8>,
}

impl Default for RadixHeap {
    fn default() -> Self {
        Self {
            front: Front::default(),
            base: Time::ZERO,
            buckets: Buckets::default(),
            batch: Box::new([Entry::default(); BATCH]),
            batched: 0,
            scratch: Vec::new(),
            reserved: RESERVE_STEP,
            headroom: Vec::new(),
        }
    }
}

impl RadixHeap {
    #[inline(always)]
    pub fn len(&self) -> usize {
        self.front.len() + self.buckets.len() + self.batched
    }

    /// Reserves memory for another entry, and for the delivery of all. False if there is none.
    #[inline(always)]
    pub fn reserve_with_headroom(&mut self) -> bool {
        self.len() < self.reserved || self.reserve_more()
    }

    #[cold]
    fn reserve_more(&mut self) -> bool {
        // The fast path fills the batch, and places that events have left, without reserving.
        let more = RESERVE_STEP + 2 * BATCH;
        let needed = HEADROOM.0 + HEADROOM.1 * (self.len() + more);
        if self.headroom.capacity() < needed {
            self.headroom = Vec::new();
        }
        let has_headroom = self.headroom.capacity() >= needed
            || self.headroom.try_reserve_exact(needed + needed / 2).is_ok();
        let is_reserved = has_headroom && self.front.reserve(more) && self.buckets.reserve(more);
        if is_reserved {
            self.reserved = self.len() + RESERVE_STEP;
        }
        is_reserved
    }

    #[cold]
    pub fn release_headroom(&mut self) {
        (self.headroom, self.reserved) = (Vec::new(), 0);
    }

    /// Gives up the headroom unless so many entries can be moved to the front without it.
    fn reserve_front(&mut self, count: usize) {
        if self.headroom.capacity() > 0 && !self.front.reserve(count) {
            self.release_headroom();
        }
    }

    #[inline(always)]
    pub fn is_far(&self, time: Time) -> bool {
        time > self.base
    }

    /// The fast path of `push`: adds an entry if the batch or the front has a place ready for it, and
    /// `id` gives an id.
    #[inline(always)]
    pub fn try_push_fast(
        &mut self,
        time: Time,
        id: impl FnOnce() -> Option<EventId>,
    ) -> Option<EventId> {
        if !self.is_far(time) {
            return self.front.try_insert_fast(time, id);
        }
        let batched = self.batched;
        let place = self.batch.get_mut(batched)?;
        let id = id()?;
        (*place, self.batched) = (Entry { time, id }, batched + 1);
        Some(id)
    }

    /// As `remove_first` and `try_push_fast`, or neither.
    #[inline(always)]
    pub fn try_replace_first(
        &mut self,
        time: Time,
        id: impl FnOnce() -> Option<EventId>,
    ) -> Option<EventId> {
        self.front.remove_first();
        let id = self.try_push_fast(time, id);
        if id.is_none() {
            self.front.restore_first();
        }
        id
    }

    #[inline(always)]
    pub fn push(&mut self, entry: Entry) {
        if self.try_push_fast(entry.time, || Some(entry.id)).is_none() {
            self.push_slowly(entry);
        }
    }

    /// The slow path of `push`. A peek at a far event moves the base out there, and every earlier
    /// entry then has to be sorted into the front. Once that has cost as much as a `rebase`, it
    /// does one.
    #[cold]
    #[inline(never)]
    fn push_slowly(&mut self, entry: Entry) {
        if entry.time > self.base {
            self.flush_batch();
            (self.batch[0], self.batched) = (entry, 1);
            return;
        }
        self.front.insert(entry);
        let outgrown =
            self.front.len() > TINY_QUEUE.1 && self.base == Time::MAX && entry.time < Time::MAX;
        let cost = self.front.cost();
        if outgrown || cost > REBASE_COST.0 && cost > REBASE_COST.1 * self.len() {
            self.rebase();
        }
    }

    #[inline(never)]
    fn flush_batch(&mut self) {
        let batched = std::mem::take(&mut self.batched);
        self.buckets.insert_all(self.base, &self.batch[..batched]);
    }

    /// Rebuilds the heap with the earliest time as its base.
    #[cold]
    fn rebase(&mut self) {
        self.flush_batch();
        self.scratch.clear();
        if self.scratch.try_reserve(self.len()).is_err() {
            self.release_headroom();
            self.scratch.reserve(self.len());
        }
        while let Some(entry) = self.front.pop() {
            self.scratch.push(entry);
        }
        self.base = self.scratch[0].time;
        while let Some(bucket) = self.buckets.first() {
            self.buckets.drain_into(bucket, &mut self.scratch);
        }
        let due = self
            .scratch
            .iter()
            .take_while(|entry| entry.time == self.base)
            .count();
        self.reserve_front(due);
        self.front.restart().extend_from_slice(&self.scratch[..due]);
        self.buckets.insert_all(self.base, &self.scratch[due..]);
    }

    /// The earliest entry, if it heads the front's run. With `None`, call `refill`.
    #[inline(always)]
    pub fn first(&self) -> Option<Entry> {
        self.front.first()
    }

    #[inline(always)]
    pub fn remove_first(&mut self) {
        self.front.remove_first();
    }

    #[inline(always)]
    pub fn next_batch(&self, count: usize) -> Option<&[Entry]> {
        self.front.next_batch(count)
    }

    #[inline(always)]
    pub fn upcoming(&self, within: usize) -> &[Entry] {
        self.front.upcoming(within)
    }

    /// Moves the earliest entries into the front's run, or one level nearer to it, and gives those
    /// that are new to the front. `None` if there are no entries.
    pub fn refill(&mut self) -> Option<&[Entry]> {
        if self.front.promote() {
            return Some(&[]);
        }
        self.flush_batch();
        let bucket = self.buckets.first()?;
        // An arrival within the run costs more than one beyond it, so a small queue has short runs.
        let longest = (self.buckets.len() / 4).clamp(TINY_QUEUE.1, LONGEST_RUN);
        if self.buckets.len_of(bucket) > longest {
            self.split(bucket);
        } else {
            self.gather(bucket, longest);
        }
        Some(self.front.run())
    }

    /// Moves the base up to a large bucket, which spreads its entries over lower levels.
    fn split(&mut self, bucket: Place) {
        // If a sample is spread over the bucket, its lower bound will do as the base. Only if the
        // sample is clustered is it worth a pass to find the true minimum.
        let (earliest, latest) = match self.buckets.floor_if_spread(bucket) {
            Some(floor) => (floor, Time::MAX),
            None => time_range(self.buckets.chunks(bucket).flatten()),
        };
        self.base = earliest;
        if earliest == latest {
            self.reserve_front(self.buckets.len_of(bucket));
            self.buckets.drain_into(bucket, self.front.restart());
        } else {
            self.buckets.split(bucket, earliest, self.front.restart());
        }
    }

    /// Sorts a bucket, with the next few if they are small, to share the cost of sorting.
    fn gather(&mut self, bucket: Place, longest: usize) {
        self.scratch.clear();
        self.buckets.drain_into(bucket, &mut self.scratch);
        while self.scratch.len() < (longest / 2).min(LONGEST_RUN / 4)
            && let Some(next) = self.buckets.first_of_level(bucket.0)
            && self.scratch.len() + self.buckets.len_of(next) <= longest
        {
            self.buckets.drain_into(next, &mut self.scratch);
        }
        let latest = self.front.load(&self.scratch);
        let is_all = self.buckets.len() == 0 && self.scratch.len() <= TINY_QUEUE.0;
        self.base = if is_all { Time::MAX } else { latest };
    }

    /// Keeps the entries whose ids pass the test.
    pub fn retain(&mut self, keep: impl Fn(EventId) -> bool) {
        self.flush_batch();
        self.front.retain(&keep);
        self.buckets.retain(keep);
    }

    /// Every entry, in the order in which they would leave.
    pub fn sorted(&self) -> Vec<Entry> {
        let mut rest = self.clone();
        let mut entries = Vec::with_capacity(self.len());
        entries.extend(std::iter::from_fn(|| rest.front.pop()));
        while let Some(run) = rest.refill() {
            entries.extend_from_slice(run);
        }
        entries
    }
}
