//! The far part of the queue: entries later than a base time, in a 64-way radix on the time's bits.
//!
//! An entry's level is the highest six-bit digit in which it differs from the base, and its bucket
//! is its own value of that digit. So lower buckets hold earlier times, equal times share a bucket,
//! and each bucket keeps the order of arrival. There is no bucket width to tune.

use super::{Entry, EventId, Time};

const DIGIT_BITS: u32 = 6;
const WAYS: usize = 1 << DIGIT_BITS;
const LEVELS: usize = 11;
/// Entries in a chunk. Buckets are lists of chunks from one pool, so none hoards memory.
const CHUNK: usize = 32;

#[derive(Clone, Copy, Debug, Default)]
struct Bucket {
    first_chunk: u32,
    /// The position in the pool after the last entry.
    end: u32,
    len: u32,
}

/// The chunks of a bucket that are still to be read.
#[derive(Clone, Copy, Debug)]
struct Batch {
    chunk: u32,
    len: u32,
}

#[derive(Clone, Debug)]
pub(super) struct Buckets {
    buckets: Box<[Bucket; LEVELS * WAYS]>,
    /// For each level, a bit for each bucket in use.
    used: [u64; LEVELS],
    /// A bit for each level in use.
    used_levels: u32,
    pool: Vec<Entry>,
    /// For each chunk, the next of its bucket.
    links: Vec<u32>,
    spare_chunks: Vec<u32>,
}

impl Default for Buckets {
    fn default() -> Self {
        Self {
            buckets: Box::new([Bucket::default(); LEVELS * WAYS]),
            used: [0; LEVELS],
            used_levels: 0,
            pool: Vec::new(),
            links: Vec::new(),
            spare_chunks: Vec::new(),
        }
    }
}

impl Buckets {
    /// Files an entry that is later than `base`.
    #[inline(always)]
    pub fn push(&mut self, base: Time, entry: Entry) {
        let level = ((entry.time.bits() ^ base.bits()) | 1).ilog2() / DIGIT_BITS;
        let digit = (entry.time.bits() >> (level * DIGIT_BITS)) as usize % WAYS;
        self.append(level as usize * WAYS + digit, entry);
    }

    #[inline(always)]
    fn append(&mut self, index: usize, entry: Entry) {
        if (self.buckets[index].len as usize).is_multiple_of(CHUNK) {
            self.add_chunk(index);
        }
        let bucket = &mut self.buckets[index];
        self.pool[bucket.end as usize] = entry;
        bucket.end += 1;
        bucket.len += 1;
    }

    #[inline(never)]
    fn add_chunk(&mut self, index: usize) {
        let chunk = self.spare_chunks.pop().unwrap_or_else(|| {
            self.pool.extend([Entry::default(); CHUNK]);
            self.links.push(0);
            self.links.len() as u32 - 1
        });
        let bucket = &mut self.buckets[index];
        if bucket.len == 0 {
            bucket.first_chunk = chunk;
            self.used[index / WAYS] |= 1 << (index % WAYS);
            self.used_levels |= 1 << (index / WAYS);
        } else {
            self.links[(bucket.end as usize - 1) / CHUNK] = chunk;
        }
        bucket.end = chunk * CHUNK as u32;
    }

    /// The bucket with the earliest times.
    #[inline]
    pub fn first(&self) -> Option<usize> {
        let level = self.used_levels.trailing_zeros() as usize;
        Some(level * WAYS + self.used.get(level)?.trailing_zeros() as usize)
    }

    /// Keeps the entries whose ids pass the test, with no branch on it: it is hard to predict.
    pub fn retain(&mut self, keep: impl Fn(EventId) -> bool) {
        let mut kept = [Entry::default(); CHUNK];
        for index in self.in_use() {
            let mut rest = self.take(index);
            while let Some(span) = self.advance(&mut rest) {
                self.spare_chunks.push((span.start / CHUNK) as u32);
                let mut count = 0;
                for &entry in &self.pool[span] {
                    kept[count % CHUNK] = entry;
                    count += usize::from(keep(entry.id));
                }
                kept[..count]
                    .iter()
                    .for_each(|&entry| self.append(index, entry));
            }
        }
    }

    /// Every bucket that is in use now, earliest first.
    fn in_use(&self) -> impl Iterator<Item = usize> + use<> {
        self.used
            .into_iter()
            .enumerate()
            .flat_map(|(level, mut bits)| {
                std::iter::from_fn(move || {
                    let digit = (bits != 0).then_some(bits.trailing_zeros() as usize)?;
                    bits &= bits - 1;
                    Some(level * WAYS + digit)
                })
            })
    }

    pub fn len_of(&self, index: usize) -> usize {
        self.buckets[index].len as usize
    }

    pub fn same_level(a: usize, b: usize) -> bool {
        a / WAYS == b / WAYS
    }

    /// A bucket's entries in order of arrival, a chunk at a time.
    pub fn chunks(&self, index: usize) -> impl Iterator<Item = &[Entry]> {
        let mut rest = self.batch(index);
        std::iter::from_fn(move || self.advance(&mut rest).map(|span| &self.pool[span]))
    }

    /// Empties a bucket into `visit`, in order of arrival. `visit` may file entries anew.
    #[inline]
    pub fn drain(&mut self, index: usize, mut visit: impl FnMut(&mut Self, Entry)) {
        let mut rest = self.take(index);
        while let Some(span) = self.advance(&mut rest) {
            for position in span.clone() {
                visit(self, self.pool[position]);
            }
            self.spare_chunks.push((span.start / CHUNK) as u32);
        }
    }

    /// Empties a bucket onto the end of `entries`, in order of arrival.
    #[inline]
    pub fn drain_into(&mut self, index: usize, entries: &mut Vec<Entry>) {
        let mut rest = self.take(index);
        while let Some(span) = self.advance(&mut rest) {
            self.spare_chunks.push((span.start / CHUNK) as u32);
            entries.extend_from_slice(&self.pool[span]);
        }
    }

    fn batch(&self, index: usize) -> Batch {
        let Bucket {
            first_chunk, len, ..
        } = self.buckets[index];
        Batch {
            chunk: first_chunk,
            len,
        }
    }

    fn take(&mut self, index: usize) -> Batch {
        let batch = self.batch(index);
        self.buckets[index].len = 0;
        let used = &mut self.used[index / WAYS];
        *used &= !(1 << (index % WAYS));
        self.used_levels &= !(u32::from(*used == 0) << (index / WAYS));
        batch
    }

    /// The positions in the pool of the batch's next chunk.
    fn advance(&self, rest: &mut Batch) -> Option<std::ops::Range<usize>> {
        let count = rest.len.min(CHUNK as u32);
        if count == 0 {
            return None;
        }
        let start = rest.chunk as usize * CHUNK;
        *rest = Batch {
            chunk: self.links[rest.chunk as usize],
            len: rest.len - count,
        };
        Some(start..start + count as usize)
    }
}
