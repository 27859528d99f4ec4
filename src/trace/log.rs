//! Records in memory, in chunks: growing never copies them, and clones share all but the last.
//!
//! Fresh memory is much of what a record costs, so records are packed. Each has a tag of two bytes
//! and its value, then its time if that has changed, then its label if the tag has no room for it.

use std::{ops::Range, sync::Arc};

use super::{Entry, Kind, Label};
use crate::hint::reserve_table;

/// Records in a chunk.
const CHUNK: usize = 1024;
/// Full chunks lie in blocks, which double in size up to so many bytes.
const LARGEST_BLOCK: usize = 16 << 20;

/// A tag has the kind in its lowest bits, then a flag for a new time, then the label.
const NEW_TIME: u16 = 1 << 3;
const LABEL_SHIFT: u32 = 4;
/// In a tag, this stands for itself and for every higher label.
const LONG_LABEL: u32 = u16::MAX as u32 >> LABEL_SHIFT;

#[derive(Clone, Debug, Default)]
pub(super) struct Log {
    blocks: Vec<Arc<Vec<u8>>>,
    /// The block of each full chunk, and its place there.
    full: Vec<(usize, Range<usize>)>,
    tail: Vec<u8>,
    len: usize,
    latest: f64,
    out_of_order: bool,
}

impl Log {
    #[inline(always)]
    pub(super) fn push(&mut self, entry: Entry) {
        let is_first = self.len.is_multiple_of(CHUNK);
        if is_first && self.len > 0 {
            self.seal_tail();
        }
        let has_time = is_first || entry.time.to_bits() != self.latest.to_bits();
        let label = entry.label.number();
        let tag = (label.min(LONG_LABEL) << LABEL_SHIFT) as u16 | entry.kind as u16;
        let mut head = [0; 10];
        head[..2].copy_from_slice(&(if has_time { tag | NEW_TIME } else { tag }).to_ne_bytes());
        head[2..].copy_from_slice(&entry.value.to_ne_bytes());
        self.tail.extend_from_slice(&head);
        if has_time {
            self.tail.extend_from_slice(&entry.time.to_ne_bytes());
            self.out_of_order |= entry.time < self.latest;
            self.latest = entry.time;
        }
        if label >= LONG_LABEL {
            self.tail.extend_from_slice(&label.to_ne_bytes());
        }
        self.len += 1;
    }

    #[cold]
    fn seal_tail(&mut self) {
        let (size, last) = (
            self.tail.len(),
            self.blocks.last_mut().and_then(Arc::get_mut),
        );
        if last
            .as_ref()
            .is_none_or(|it| it.capacity() - it.len() < size)
        {
            // After a block that a clone shares, they start small again.
            let grown = last.map_or(0, |it| 2 * it.capacity());
            let mut block = Vec::new();
            reserve_table(&mut block, grown.clamp(size, LARGEST_BLOCK));
            self.blocks.push(Arc::new(block));
        }
        let index = self.blocks.len() - 1;
        let block = Arc::make_mut(&mut self.blocks[index]);
        self.full.push((index, block.len()..block.len() + size));
        block.extend_from_slice(&self.tail);
        self.tail.clear();
    }

    #[inline]
    pub(super) fn len(&self) -> usize {
        self.len
    }

    pub(super) fn iter(&self) -> impl Iterator<Item = Entry> {
        self.iter_from(0)
    }

    /// All but the first so many.
    pub(super) fn iter_from(&self, first: usize) -> impl Iterator<Item = Entry> {
        let chunks = self
            .full
            .iter()
            .map(|(block, place)| &self.blocks[*block][place.clone()])
            .chain([&*self.tail]);
        let entries = chunks.skip(first / CHUNK).flat_map(unpack);
        entries.skip(first % CHUNK)
    }

    pub(super) fn by_time(&self) -> impl Iterator<Item = Entry> {
        self.by_time_from(0)
    }

    /// A stable sort, which costs nothing when the records are in order already.
    pub(super) fn by_time_from(&self, first: usize) -> Box<dyn Iterator<Item = Entry> + '_> {
        if !self.out_of_order {
            return Box::new(self.iter_from(first));
        }
        let mut entries: Vec<_> = self.iter().collect();
        entries.sort_by(|a, b| a.time.total_cmp(&b.time));
        Box::new(entries.into_iter().skip(first))
    }
}

fn unpack(mut chunk: &[u8]) -> impl Iterator<Item = Entry> {
    fn take<const N: usize>(bytes: &mut &[u8]) -> Option<[u8; N]> {
        let taken;
        (taken, *bytes) = bytes.split_first_chunk()?;
        Some(*taken)
    }
    let mut time = 0.0;
    std::iter::from_fn(move || {
        let tag = u16::from_ne_bytes(take(&mut chunk)?);
        let value = f64::from_ne_bytes(take(&mut chunk)?);
        if tag & NEW_TIME != 0 {
            time = f64::from_ne_bytes(take(&mut chunk)?);
        }
        let label = match u32::from(tag) >> LABEL_SHIFT {
            LONG_LABEL => u32::from_ne_bytes(take(&mut chunk)?),
            short => short,
        };
        Some(Entry {
            time,
            value,
            label: Label::with_number(label),
            kind: Kind::ALL[usize::from(tag % NEW_TIME)],
        })
    })
}

#[test]
fn packed_records_read_back_from_any_place() {
    let labels = [0, 1, LONG_LABEL - 1, LONG_LABEL, LONG_LABEL + 1, u32::MAX];
    let entries = (0..6 * CHUNK).map(|place| Entry {
        time: (place / 7 % 300) as f64,
        value: -(place as f64),
        label: Label::with_number(labels[place % labels.len()]),
        kind: Kind::ALL[place % Kind::ALL.len()],
    });
    let (mut log, mut clone, mut plain) = (Log::default(), Log::default(), Vec::new());
    let fields = |it: Entry| (it.time, it.value.to_bits(), it.label, it.kind);
    for entry in entries {
        log.push(entry);
        if plain.len() == 5 * CHUNK / 2 {
            clone = log.clone();
        }
        plain.push(fields(entry));
        if plain.len() % 512 > 0 {
            continue;
        }
        let mut sorted = plain.clone();
        sorted.sort_by(|a, b| a.0.total_cmp(&b.0));
        for first in [0, 1, plain.len() / 2, plain.len() - 1, plain.len()] {
            let read =
                |entries: &mut dyn Iterator<Item = Entry>| Vec::from_iter(entries.map(fields));
            assert_eq!(read(&mut log.iter_from(first)), plain[first..]);
            assert_eq!(read(&mut log.by_time_from(first)), sorted[first..]);
        }
    }
    assert!(clone.iter().map(fields).eq(plain.drain(..=5 * CHUNK / 2)));
}
