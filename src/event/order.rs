//! A stable priority queue of entries: the sorted [`Front`] up to a base time, [`Buckets`] after it.
//!
//! Every move keeps equal times in order of arrival, so no sequence number has to be stored.

use super::{
    Entry, EventId, Time,
    buckets::Buckets,
    front::{Front, LONGEST_RUN, time_range},
};

/// Small buckets are gathered into a run of at least this many, to share the cost of sorting.
const SHORTEST_RUN: usize = 24;
/// What starting afresh costs, in the front's measure of effort: a fixed part, and one per entry.
const REBASE_EFFORT: (usize, usize) = (4096, 16);
/// A queue this small lives in the front alone, until it has grown to that.
const HANDFUL: (usize, usize) = (4, 16);

#[derive(Clone, Debug, Default)]
pub(super) struct Order {
    front: Front,
    base: Time,
    buckets: Buckets,
    len: usize,
    scratch: Vec<Entry>,
}

impl Order {
    #[inline(always)]
    pub fn len(&self) -> usize {
        self.len
    }

    #[inline(always)]
    pub fn push(&mut self, entry: Entry) {
        self.len += 1;
        if entry.time > self.base {
            self.buckets.push(self.base, entry);
        } else {
            self.push_near(entry);
        }
    }

    /// A peek at a far event moves the base out there, and all that follows lands in the front.
    /// Once that has cost as much as starting afresh would, it starts afresh.
    #[inline(never)]
    fn push_near(&mut self, entry: Entry) {
        self.front.insert(entry);
        let outgrown = self.base == Time::MAX && self.len > HANDFUL.1;
        if outgrown || self.front.effort() > REBASE_EFFORT.0 + REBASE_EFFORT.1 * self.len {
            self.rebase();
        }
    }

    #[cold]
    fn rebase(&mut self) {
        self.scratch.clear();
        while let Some(entry) = self.front.first() {
            self.front.remove_first();
            self.scratch.push(entry);
        }
        self.base = self.scratch[0].time;
        while let Some(bucket) = self.buckets.first() {
            self.buckets.drain_into(bucket, &mut self.scratch);
        }
        let run = self.front.restart();
        for &entry in &self.scratch {
            file(entry, self.base, run, &mut self.buckets);
        }
    }

    /// The earliest entry of the front. With `None`, it is time to `refill`.
    #[inline(always)]
    pub fn first(&self) -> Option<Entry> {
        self.front.first()
    }

    #[inline(always)]
    pub fn remove_first(&mut self) {
        self.len -= 1;
        self.front.remove_first();
    }

    /// Most of the earliest entries, in order.
    #[inline(always)]
    pub fn near(&self) -> &[Entry] {
        self.front.run()
    }

    /// Moves the earliest entries to the empty front, and shows them. `None` if there are none.
    pub fn refill(&mut self) -> Option<&[Entry]> {
        let bucket = self.buckets.first()?;
        if self.buckets.len_of(bucket) > LONGEST_RUN {
            self.split(bucket);
        } else {
            self.gather(bucket);
        }
        Some(self.front.run())
    }

    /// Moves the base to a large bucket's earliest time, which spreads the rest over lower levels.
    fn split(&mut self, bucket: usize) {
        let (earliest, latest) = time_range(self.buckets.chunks(bucket).flatten());
        self.base = earliest;
        let run = self.front.restart();
        if earliest == latest {
            self.buckets.drain_into(bucket, run);
        } else {
            self.buckets
                .drain(bucket, |buckets, entry| file(entry, earliest, run, buckets));
        }
    }

    fn gather(&mut self, bucket: usize) {
        self.scratch.clear();
        self.buckets.drain_into(bucket, &mut self.scratch);
        while self.scratch.len() < SHORTEST_RUN
            && let Some(next) = self.buckets.first()
            && Buckets::same_level(bucket, next)
            && self.scratch.len() + self.buckets.len_of(next) <= LONGEST_RUN
        {
            self.buckets.drain_into(next, &mut self.scratch);
        }
        let latest = self.front.load(&self.scratch);
        let is_all = self.len == self.scratch.len() && self.len <= HANDFUL.0;
        self.base = if is_all { Time::MAX } else { latest };
    }

    /// Keeps the `kept` entries whose ids pass the test.
    pub fn retain(&mut self, keep: impl Fn(EventId) -> bool, kept: usize) {
        self.front.retain(&keep);
        self.buckets.retain(keep);
        self.len = kept;
    }

    /// Every entry, in the order in which they would leave.
    pub fn sorted(&self) -> Vec<Entry> {
        let mut rest = self.clone();
        let mut entries = Vec::with_capacity(self.len);
        while let Some(entry) = rest.first() {
            rest.remove_first();
            entries.push(entry);
        }
        while let Some(run) = rest.refill() {
            entries.extend_from_slice(run);
        }
        entries
    }
}

#[inline(always)]
fn file(entry: Entry, base: Time, run: &mut Vec<Entry>, buckets: &mut Buckets) {
    if entry.time == base {
        run.push(entry)
    } else {
        buckets.push(base, entry)
    }
}
