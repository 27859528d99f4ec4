//! An interval index: which of many spans overlap a given one.
//!
//! The spans are sorted by their beginnings, and each knows the latest end so far, so a search can
//! bisect to the first that might overlap. They are kept in chunks, so that an insertion moves
//! little, and a search passes over each chunk that ends too early.

use super::span::{DAWN, Span, Ticks};

const CHUNK_LIMIT: usize = 64;

#[derive(Clone, Copy, Debug)]
pub(in crate::plan) struct Interval<T> {
    pub span: Span,
    pub item: T,
    /// The latest end up to this one: in its chunk while it is kept, and of all when it is given out.
    pub latest: Ticks,
}

#[derive(Clone, Debug)]
struct Chunk<T> {
    /// Never empty.
    entries: Vec<Interval<T>>,
    /// Its first beginning and its latest end, kept here so that passing over it is quick.
    hull: Span,
    /// The latest end in this chunk and all before it.
    latest: Ticks,
}

impl<T> Chunk<T> {
    fn new(entries: Vec<Interval<T>>) -> Self {
        let (hull, latest) = (Span::ALWAYS, DAWN);
        let mut chunk = Self {
            entries,
            hull,
            latest,
        };
        chunk.update_from(0);
        chunk
    }

    fn update_from(&mut self, first: usize) {
        let (before, rest) = self.entries.split_at_mut(first);
        let mut latest = before.last().map_or(DAWN, |entry| entry.latest);
        for entry in rest {
            latest = latest.max(entry.span.to);
            entry.latest = latest;
        }
        self.hull = Span::new(self.entries[0].span.from, latest);
    }

    /// The entries from the first that ends after `time`.
    fn ending_after(&self, time: Ticks) -> &[Interval<T>] {
        &self.entries[self.entries.partition_point(|entry| entry.latest <= time)..]
    }
}

#[derive(Clone, Debug)]
pub(in crate::plan) struct Intervals<T>(Vec<Chunk<T>>);

impl<T> Intervals<T> {
    pub const EMPTY: Self = Self(Vec::new());

    /// An index that will not change, of items in the order of their beginnings.
    pub fn fixed(items: Vec<(Span, T)>) -> Self {
        Self::in_chunks(items, usize::MAX)
    }

    fn in_chunks(items: Vec<(Span, T)>, size: usize) -> Self {
        let latest = DAWN;
        let mut entries = (items.into_iter()).map(|(span, item)| Interval { span, item, latest });
        let mut index = Self(Vec::new());
        while entries.len() > 0 {
            index
                .0
                .push(Chunk::new(entries.by_ref().take(size).collect()));
            index.update_from(index.0.len() - 1);
        }
        index
    }

    /// Brings `latest` up to date after a change in this chunk, and perhaps in the next.
    fn update_from(&mut self, first: usize) {
        let mut latest = first.checked_sub(1).map_or(DAWN, |it| self.0[it].latest);
        for (place, chunk) in self.0[first..].iter_mut().enumerate() {
            latest = latest.max(chunk.hull.to);
            if std::mem::replace(&mut chunk.latest, latest) == latest && place > 0 {
                break;
            }
        }
    }

    /// Those that end after `span` begins and begin before it ends, in their order.
    #[inline]
    pub fn overlapping(&self, span: Span) -> impl Iterator<Item = (Span, &T)> {
        let first = self.0.partition_point(|chunk| chunk.latest <= span.from);
        let mut chunks = self.0[first..].iter();
        let mut entries = [].iter();
        std::iter::from_fn(move || {
            loop {
                let Some(entry): Option<&Interval<T>> = entries.next() else {
                    let is_next =
                        |it: &&Chunk<T>| it.hull.to > span.from || it.hull.from >= span.to;
                    let chunk = chunks.find(is_next).filter(|it| it.hull.from < span.to)?;
                    entries = chunk.ending_after(span.from).iter();
                    continue;
                };
                if entry.span.from >= span.to {
                    return None;
                }
                if entry.span.to > span.from {
                    return Some((entry.span, &entry.item));
                }
            }
        })
    }
}

impl<T: Copy + Ord> Intervals<T> {
    /// An index that can change. Its order is that of the spans, and then of the items.
    pub fn new(mut items: Vec<(Span, T)>) -> Self {
        items.sort_unstable();
        Self::in_chunks(items, CHUNK_LIMIT / 2)
    }

    /// The chunk and the place of the first entry that does not come before this one, or else the
    /// end of the last chunk. There must be one.
    fn locate(&self, span: Span, item: T) -> (usize, usize) {
        let is_before = |entry: &Interval<T>| (entry.span, entry.item) < (span, item);
        let but_last = &self.0[..self.0.len() - 1];
        let chunk = but_last.partition_point(|it| is_before(&it.entries[it.entries.len() - 1]));
        (chunk, self.0[chunk].entries.partition_point(is_before))
    }

    /// The last that comes before this entry, and all that do not. It need not be among them.
    #[inline]
    pub fn around(
        &self,
        span: Span,
        item: T,
    ) -> (Option<Interval<T>>, impl Iterator<Item = Interval<T>>) {
        let (mut chunk, mut place) = if self.0.is_empty() {
            (0, 0)
        } else {
            self.locate(span, item)
        };
        let get = |chunk: usize, place: usize| {
            let entry = *self.0.get(chunk)?.entries.get(place)?;
            let earlier = chunk.checked_sub(1).map_or(DAWN, |it| self.0[it].latest);
            Some(Interval {
                latest: entry.latest.max(earlier),
                ..entry
            })
        };
        let before = match (chunk, place) {
            (0, 0) => None,
            (_, 0) => get(chunk - 1, self.0[chunk - 1].entries.len() - 1),
            _ => get(chunk, place - 1),
        };
        let rest = std::iter::from_fn(move || {
            if place == self.0.get(chunk)?.entries.len() {
                (chunk, place) = (chunk + 1, 0);
            }
            place += 1;
            get(chunk, place - 1)
        });
        (before, rest)
    }

    pub fn insert(&mut self, span: Span, item: T) {
        if self.0.is_empty() {
            *self = Self::new(vec![(span, item)]);
            return;
        }
        let (index, place) = self.locate(span, item);
        let (chunk, latest) = (&mut self.0[index], DAWN);
        chunk.entries.insert(place, Interval { span, item, latest });
        chunk.update_from(place);
        if chunk.entries.len() > CHUNK_LIMIT {
            let tail = Chunk::new(chunk.entries.split_off(CHUNK_LIMIT / 2));
            chunk.update_from(CHUNK_LIMIT / 2);
            self.0.insert(index + 1, tail);
        }
        self.update_from(index);
    }

    /// Removes one such entry, which it must have.
    pub fn remove(&mut self, span: Span, item: T) {
        let (index, place) = self.locate(span, item);
        let chunk = &mut self.0[index];
        let removed = chunk.entries.remove(place);
        debug_assert!((removed.span, removed.item) == (span, item));
        match chunk.entries.is_empty() {
            true => drop(self.0.remove(index)),
            false => chunk.update_from(place),
        }
        self.update_from(index);
    }
}
