//! Which states the engine recorded. A host's may have the very same label and value.

use std::ops::Range;

use crate::snapshot;

/// By the places of records in their trace.
#[derive(Clone, Debug, Default)]
pub(crate) struct Authors {
    /// Who made the records before this one was not kept.
    known_from: usize,
    /// The engine's, rising. One disturbance makes one stretch of them.
    engines: Vec<Range<usize>>,
}

impl Authors {
    pub(super) fn unknown_before(known_from: usize) -> Self {
        Self {
            known_from,
            engines: Vec::new(),
        }
    }

    pub(super) fn add_engines(&mut self, places: Range<usize>) {
        match self.engines.last_mut() {
            _ if places.is_empty() => {}
            Some(last) if last.end == places.start => last.end = places.end,
            _ => self.engines.push(places),
        }
    }

    /// Whether a state is known to be the host's.
    pub fn is_hosts(&self, place: usize) -> bool {
        let next = self.engines.partition_point(|it| it.end <= place);
        place >= self.known_from && self.engines.get(next).is_none_or(|it| place < it.start)
    }

    /// `None` if nothing is known of any of so many `records`.
    pub fn snapshot(&self, records: usize) -> Option<snapshot::Authors> {
        let engines = self
            .engines
            .iter()
            .map(|it| [it.start as u64, it.end as u64]);
        let known_from = self.known_from as u64;
        (self.known_from < records).then(|| snapshot::Authors {
            known_from,
            engines: engines.collect(),
        })
    }

    /// Only the report asks, so even a forged list does no harm.
    pub fn restore(stored: Option<snapshot::Authors>, records: usize) -> Self {
        stored.map_or(Self::unknown_before(records), |stored| Self {
            known_from: stored.known_from as usize,
            engines: Vec::from_iter(
                stored
                    .engines
                    .iter()
                    .map(|it| it[0] as usize..it[1] as usize),
            ),
        })
    }
}
