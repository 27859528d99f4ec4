//! The trace as a checkpoint holds it.

use std::{io, path::Path};

use serde::{Deserialize, Deserializer, Serialize, Serializer, de, ser};

use super::{
    Authors, Entry, Kind, Trace, checked_time, is_finite, journal::Journal, labels::Labels,
    log::Log, stream::Stream, summary::Tallies,
};
use crate::snapshot;

/// What is in memory, the stream's file, the labels of moves, who made the states, and the labels
/// that are tracked.
type Stored<'a> = (
    snapshot::Trace<'a>,
    Option<snapshot::Stream>,
    Option<snapshot::Moves<'a>>,
    Option<snapshot::Authors>,
    Option<Vec<snapshot::Tracked>>,
);

impl Trace {
    /// `checkpoint` is the file that it goes to, if any. Fails if the stream cannot be synced.
    pub(crate) fn snapshot(&self, checkpoint: Option<&Path>) -> io::Result<Stored<'_>> {
        let mut records = Vec::with_capacity(self.log.len());
        records.extend(self.log.iter().map(|entry| snapshot::Record {
            time: entry.time,
            value: entry.value,
            label: self.labels.id(entry.label) as u32,
            kind: entry.kind as u8,
        }));
        let trace = snapshot::Trace {
            labels: self.labels.snapshot(),
            records,
            tallies: self.tallies.snapshot(),
            switched_off: self.switched_off,
            has_gaps: self.has_gaps,
        };
        let stream = self.stream.as_ref().map(|it| it.snapshot(checkpoint));
        let journal = self.labels.journal();
        let moves = (journal.len() > 0).then(|| snapshot::Moves {
            journal: journal.snapshot(),
            before_texts: self.labels.moves_before_texts(),
            tallies: self.tallies.snapshot_of_moves(),
        });
        Ok((
            trace,
            stream.transpose()?,
            moves,
            self.authors.snapshot(self.len()),
            self.tracked_snapshot(),
        ))
    }

    /// `None` if no run of so many tasks could have made it.
    pub(crate) fn restore(
        (trace, stream, moves, authors, tracked): Stored,
        tasks: usize,
        checkpoint: Option<&Path>,
    ) -> Option<Self> {
        let (journal, before_texts, move_tallies) = match moves {
            Some(it) => (
                Journal::restore(it.journal, tasks)?,
                it.before_texts,
                it.tallies,
            ),
            None => (
                Journal::default(),
                vec![0; trace.labels.texts.len()],
                Vec::new(),
            ),
        };
        let tallies = Tallies::restore(trace.tallies, move_tallies, &journal)?;
        let labels = Labels::restore(trace.labels, journal, &before_texts)?;
        let is_task = |id: f64| id.fract() == 0.0 && (1.0..=tasks as f64).contains(&id);
        let mut log = Log::default();
        for record in trace.records {
            let kind = *Kind::ALL.get(usize::from(record.kind))?;
            let is_edge = matches!(kind, Kind::Start | Kind::End);
            (is_finite(record.value) && (!is_edge || is_task(record.value))).then_some(())?;
            log.push(Entry {
                time: checked_time(record.time).ok()?,
                value: record.value,
                label: labels.with_id(record.label as usize)?,
                kind,
            });
        }
        let mut restored = Self {
            authors: Authors::default(),
            labels,
            log,
            stream: match stream {
                Some(stream) => Some(Stream::restore(stream, checkpoint)?),
                None => None,
            },
            rewind_failure: Default::default(),
            tallies,
            tracked: Default::default(),
            switched_off: trace.switched_off,
            has_gaps: trace.has_gaps,
            is_restored: true,
        };
        restored.authors = Authors::restore(authors, restored.len());
        restored.restore_tracked(tracked.unwrap_or_default())?;
        Some(restored)
    }
}

impl Serialize for Trace {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.check_past().map_err(ser::Error::custom)?;
        let stored = self.snapshot(None).map_err(ser::Error::custom)?;
        stored.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Trace {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let restored = Self::restore(Stored::deserialize(deserializer)?, usize::MAX, None);
        restored.ok_or_else(|| de::Error::custom("no run makes such a trace"))
    }
}
