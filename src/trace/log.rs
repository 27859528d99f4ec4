//! Records in memory, in chunks: growing never copies them, and clones share all but the last.

use std::sync::Arc;

use super::Entry;

const CHUNK: usize = 1024;

#[derive(Clone, Debug, Default)]
pub(super) struct Log {
    full: Vec<Arc<Vec<Entry>>>,
    tail: Vec<Entry>,
    latest: f64,
    out_of_order: bool,
}

impl Log {
    #[inline]
    pub(super) fn push(&mut self, entry: Entry) {
        if self.tail.len() == CHUNK {
            self.seal_tail();
        }
        self.out_of_order |= entry.time < self.latest;
        self.latest = entry.time;
        self.tail.push(entry);
    }

    #[cold]
    fn seal_tail(&mut self) {
        let mut chunk = std::mem::replace(&mut self.tail, Vec::with_capacity(CHUNK));
        chunk.shrink_to_fit();
        self.full.push(Arc::new(chunk));
    }

    #[inline]
    pub(super) fn len(&self) -> usize {
        self.full.len() * CHUNK + self.tail.len()
    }

    pub(super) fn iter(&self) -> impl Iterator<Item = &Entry> {
        let full = self.full.iter().flat_map(|chunk| chunk.iter());
        full.chain(&self.tail)
    }

    /// A stable sort, which costs nothing when the records are in order already.
    pub(super) fn by_time(&self) -> Box<dyn Iterator<Item = &Entry> + '_> {
        if !self.out_of_order {
            return Box::new(self.iter());
        }
        let mut entries: Vec<_> = self.iter().collect();
        entries.sort_by(|a, b| a.time.total_cmp(&b.time));
        Box::new(entries.into_iter())
    }
}
