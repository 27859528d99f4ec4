//! The far part of the radix heap: entries later than a base time, in 11 levels of 64 buckets.
//!
//! An entry's level is the highest six-bit digit in which its time differs from the base, and its
//! bucket is its own value of that digit. So lower buckets hold earlier times, equal times share a
//! bucket, and each bucket keeps the order of arrival. There is no bucket width to tune.

use std::ops::Range;

use prefetch_index::prefetch_index;

use super::{Entry, EventId, Time};
use crate::hint::reserve_table;

const DIGIT_BITS: usize = 6;
const WAYS: usize = 1 << DIGIT_BITS;
const LEVELS: usize = 11;
/// Entries in a chunk. Buckets are lists of chunks from one pool, so none hoards memory.
const CHUNK: usize = 32;
/// Entries in a cache line.
const CACHE_LINE: usize = 4;

/// The level of each bit of a time.
const LEVEL_OF_BIT: [u8; 64] = {
    let (mut levels, mut bit) = ([0; 64], 0);
    while bit < 64 {
        levels[bit] = (bit / DIGIT_BITS) as u8;
        bit += 1;
    }
    levels
};

/// An unrolled linked list of entries. Once used, it always has a last chunk with room in it, so
/// that appending seldom branches.
#[derive(Clone, Copy, Debug, Default)]
struct Bucket {
    first_chunk: u32,
    /// The position in the pool of the next entry. Chunk 0 is left unused, so 0 is for none.
    end: u32,
    full_chunks: u32,
}

/// The chunks of a bucket that are still to be read.
#[derive(Clone, Copy, Debug)]
struct Cursor {
    chunk: usize,
    len: usize,
}

#[derive(Clone, Debug)]
pub(super) struct Buckets {
    buckets: Box<[[Bucket; WAYS]; LEVELS]>,
    /// For each level, a bit for each bucket that is not empty.
    used: [u64; LEVELS],
    len: usize,
    pool: Vec<Entry>,
    /// For each chunk, the next of its bucket.
    links: Vec<u32>,
    spare_chunks: Vec<u32>,
}

impl Default for Buckets {
    fn default() -> Self {
        Self {
            buckets: Box::new([[Bucket::default(); WAYS]; LEVELS]),
            used: [0; LEVELS],
            len: 0,
            pool: vec![Entry::default(); CHUNK],
            links: vec![0],
            spare_chunks: Vec::new(),
        }
    }
}

/// A level and a digit.
pub(super) type Place = (usize, usize);

#[inline(always)]
fn place(base: Time, time: Time) -> Place {
    let level = usize::from(LEVEL_OF_BIT[((time.bits() ^ base.bits()) | 1).ilog2() as usize]);
    (level, (time.bits() >> (level * DIGIT_BITS)) as usize % WAYS)
}

impl Buckets {
    pub fn len(&self) -> usize {
        self.len
    }

    /// Makes room for so many more entries, each in a bucket of its own if need be. False if memory
    /// has run out.
    pub fn reserve(&mut self, more: usize) -> bool {
        reserve_table(&mut self.pool, more * CHUNK) && self.links.try_reserve(more).is_ok()
    }

    /// Inserts entries that are later than `base`.
    #[inline]
    pub fn insert_all(&mut self, base: Time, entries: &[Entry]) {
        self.len += entries.len();
        for &entry in entries {
            self.append(place(base, entry.time), entry);
        }
    }

    #[inline(always)]
    fn append(&mut self, (level, digit): Place, entry: Entry) {
        self.used[level] |= 1 << digit;
        let end = self.buckets[level][digit].end as usize;
        self.pool[end] = entry;
        self.buckets[level][digit].end += 1;
        if end % CHUNK == CHUNK - 1 || end == 0 {
            self.add_chunk((level, digit));
        }
    }

    /// Follows a full chunk with another, or moves a bucket's first entry ever out of chunk 0.
    #[inline(never)]
    fn add_chunk(&mut self, (level, digit): Place) {
        let chunk = self.spare_chunks.pop().unwrap_or_else(|| {
            self.pool.extend([Entry::default(); CHUNK]);
            self.links.push(0);
            self.links.len() as u32 - 1
        });
        let bucket = &mut self.buckets[level][digit];
        let last = (bucket.end as usize - 1) / CHUNK;
        bucket.end = chunk * CHUNK as u32;
        if last == 0 {
            self.pool[bucket.end as usize] = self.pool[0];
            (bucket.first_chunk, bucket.end) = (chunk, bucket.end + 1);
        } else {
            self.links[last] = chunk;
            bucket.full_chunks += 1;
        }
    }

    /// The bucket with the earliest times.
    #[inline]
    pub fn first(&self) -> Option<Place> {
        let level = self.used.iter().position(|&bits| bits != 0)?;
        Some((level, self.used[level].trailing_zeros() as usize))
    }

    /// The next bucket of the same level.
    #[inline]
    pub fn first_of_level(&self, level: usize) -> Option<Place> {
        let bits = self.used[level];
        (bits != 0).then_some((level, bits.trailing_zeros() as usize))
    }

    #[inline]
    pub fn len_of(&self, (level, digit): Place) -> usize {
        let bucket = &self.buckets[level][digit];
        bucket.full_chunks as usize * CHUNK + bucket.end as usize % CHUNK
    }

    /// The earliest time that a bucket can hold, if its first few entries are spread widely in it.
    pub fn floor_if_spread(&self, bucket: Place) -> Option<Time> {
        let sample = self.chunks(bucket).next()?;
        let (first, width) = (sample[0].time, bucket.0 * DIGIT_BITS);
        let differences = sample
            .iter()
            .fold(0, |bits, it| bits | it.time.bits() ^ first.bits());
        (differences >> width.saturating_sub(DIGIT_BITS) != 0).then(|| first.floor(width))
    }

    /// A bucket's entries in order of arrival, a chunk at a time.
    pub fn chunks(&self, bucket: Place) -> impl Iterator<Item = &[Entry]> {
        let mut cursor = self.cursor(bucket);
        std::iter::from_fn(move || self.advance(&mut cursor).map(|span| &self.pool[span]))
    }

    /// Empties a bucket onto the end of `entries`, in order of arrival.
    #[inline(always)]
    pub fn drain_into(&mut self, bucket: Place, entries: &mut Vec<Entry>) {
        self.drain(bucket, |buckets, span| {
            if span.len() <= CACHE_LINE {
                // A copy of fixed length has no branch to mispredict.
                let len = entries.len() + span.len();
                entries.extend_from_slice(&buckets.pool[span.start..][..CACHE_LINE]);
                entries.truncate(len);
            } else {
                entries.extend_from_slice(&buckets.pool[span]);
            }
        });
    }

    /// Redistributes a bucket's entries under a new base within it. Those at the base go to `due`.
    pub fn split(&mut self, bucket: Place, base: Time, due: &mut Vec<Entry>) {
        self.drain(bucket, |buckets, span| {
            buckets.len += span.len();
            for position in span {
                let entry = buckets.pool[position];
                if entry.time == base {
                    due.push(entry);
                    buckets.len -= 1;
                } else {
                    buckets.append(place(base, entry.time), entry);
                }
            }
        });
    }

    /// Keeps the entries whose ids pass the test, with no branch on it: it is hard to predict.
    pub fn retain(&mut self, keep: impl Fn(EventId) -> bool) {
        for level in 0..LEVELS {
            let used = self.used[level];
            for digit in (0..WAYS).filter(|digit| used >> digit & 1 != 0) {
                self.compact((level, digit), &keep);
            }
        }
    }

    fn compact(&mut self, (level, digit): Place, keep: impl Fn(EventId) -> bool) {
        let mut cursor = self.cursor((level, digit));
        let (last, before) = (self.buckets[level][digit].end as usize / CHUNK, cursor.len);
        let (mut end, mut full_chunks) = (cursor.chunk * CHUNK, 0);
        while let Some(span) = self.advance(&mut cursor) {
            for position in span {
                let entry = self.pool[position];
                self.pool[end] = entry;
                let next = end + usize::from(keep(entry.id));
                if next / CHUNK == end / CHUNK {
                    end = next;
                } else {
                    (end, full_chunks) =
                        (self.links[end / CHUNK] as usize * CHUNK, full_chunks + 1);
                }
            }
        }
        let mut chunk = end / CHUNK;
        while chunk != last {
            chunk = self.links[chunk] as usize;
            self.spare_chunks.push(chunk as u32);
        }
        let bucket = &mut self.buckets[level][digit];
        (bucket.end, bucket.full_chunks) = (end as u32, full_chunks);
        let after = self.len_of((level, digit));
        self.len -= before - after;
        self.used[level] &= !(u64::from(after == 0) << digit);
    }

    /// Empties a bucket, then shows `visit` each chunk that it had. `visit` must not add to that
    /// bucket.
    #[inline(always)]
    fn drain(&mut self, (level, digit): Place, mut visit: impl FnMut(&mut Self, Range<usize>)) {
        let mut cursor = self.cursor((level, digit));
        let bucket = &mut self.buckets[level][digit];
        let last = bucket.end / CHUNK as u32;
        *bucket = Bucket {
            first_chunk: last,
            end: last * CHUNK as u32,
            full_chunks: 0,
        };
        self.used[level] &= !(1 << digit);
        self.len -= cursor.len;
        while let Some(span) = self.advance(&mut cursor) {
            visit(self, span.clone());
            if span.len() == CHUNK {
                self.spare_chunks.push((span.start / CHUNK) as u32);
            }
        }
    }

    #[inline(always)]
    fn cursor(&self, (level, digit): Place) -> Cursor {
        Cursor {
            chunk: self.buckets[level][digit].first_chunk as usize,
            len: self.len_of((level, digit)),
        }
    }

    /// The positions in the pool of the next chunk's entries.
    #[inline(always)]
    fn advance(&self, cursor: &mut Cursor) -> Option<Range<usize>> {
        let (start, count) = (cursor.chunk * CHUNK, cursor.len.min(CHUNK));
        cursor.len = cursor.len.checked_sub(count.max(1))?;
        if cursor.len > 0 {
            cursor.chunk = self.links[cursor.chunk] as usize;
            for position in (0..CHUNK).step_by(CACHE_LINE) {
                prefetch_index(&self.pool, cursor.chunk * CHUNK + position);
            }
        }
        Some(start..start + count)
    }
}
