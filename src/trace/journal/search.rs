//! Finding the move that has a given text, so that equal texts stay one label.
//!
//! Most texts are plainly new: the cause is, or the task has never started so early or so late. For
//! the rest, the task's moves are replayed, and an [`Index`] saves doing that again and again.

use std::{collections::HashSet, hash::BuildHasher};

use super::{History, Journal, MoveText, Span, Task};
use crate::{event::Time, scenario::Decimal};

/// Rounding to a double and back changes a time by less than 2 to the minus this, of its size.
const TRUSTED_BITS: u32 = 50;
/// Replaying up to this many batches is not worth an index.
const SHORT_REPLAY: usize = 16;
/// An index of this size takes on no further tasks, as a small journal can stand for 10⁹ moves.
const MOST_INDEXED: usize = 1 << 22;

#[cfg(test)]
thread_local! {
    /// Lets tests measure work without a clock.
    pub(in crate::trace) static BATCHES_REPLAYED: std::cell::Cell<usize> = const { std::cell::Cell::new(0) };
}

impl Journal {
    /// The number of the move with this text.
    pub fn find(&self, text: &MoveText) -> Option<usize> {
        let history = &*self.history;
        let query = Query::new(history, text).filter(Query::is_in_range)?;
        let mut cursor = self.cursor();
        // A trace that is read back asks for its moves in order.
        let next = cursor.next_batch();
        for batch in next.saturating_sub(1)..=next {
            if let Some(track) = query.track_moved_by(batch) {
                cursor.seek(history, batch);
                if history.grid.times(cursor.position(history, track)) == text.times {
                    return cursor.move_on(history, track);
                }
            }
        }
        let (batch, track) = query.scan()?;
        cursor.seek(history, batch);
        cursor.move_on(history, track)
    }
}

/// A task's name and a cause, as indices into `History::tasks` and `History::causes`.
type Key = (usize, usize);

/// Hashes of the moves of tasks that go back and forth for one cause, as under many replans.
#[derive(Debug, Default)]
pub(super) struct Index {
    /// Every move with one of these keys is in `hashes`.
    covered: HashSet<Key>,
    hashes: HashSet<u64>,
}

impl Index {
    /// Whether no move has this text yet. Every move must pass through here on its way in.
    pub fn insert(&mut self, history: &History, text: &MoveText) -> bool {
        let Some(query) = Query::new(history, text) else {
            return true;
        };
        let is_costly = query.is_in_range() && query.replay_length() > SHORT_REPLAY;
        if is_costly && self.hashes.len() < MOST_INDEXED && self.covered.insert(query.key) {
            for (.., position) in query.replay() {
                self.insert_hash(query.key, history.grid.times(position));
            }
        }
        let is_unseen =
            self.covered.contains(&query.key) && self.insert_hash(query.key, text.times);
        is_unseen || !query.is_in_range() || query.scan().is_none()
    }

    fn insert_hash(&mut self, key: Key, times: [Time; 2]) -> bool {
        let bits = times.map(|time| time.seconds().to_bits());
        let hash = self.covered.hasher().hash_one((key, bits));
        self.hashes.insert(hash)
    }
}

struct Query<'a> {
    history: &'a History,
    times: [Time; 2],
    key: Key,
    task: &'a Task,
    /// The first that has the cause.
    first_batch: usize,
}

impl<'a> Query<'a> {
    /// `None` if the journal does not know the name or the cause.
    fn new(history: &'a History, text: &MoveText) -> Option<Self> {
        let (cause, _, &first_batch) = history.causes.get_full(text.why)?;
        let (name, _, task) = history.tasks.get_full(text.name)?;
        Some(Self {
            history,
            times: text.times,
            key: (name, cause),
            task,
            first_batch,
        })
    }

    /// Whether the start lies among those that the task has been moved to.
    fn is_in_range(&self) -> bool {
        let [earliest, latest] = self.task.starts;
        (earliest..=latest).contains(&self.times[0])
    }

    /// The task's track, if there is such a batch, and it moves the task for the same cause.
    fn track_moved_by(&self, index: usize) -> Option<usize> {
        let (history, tracks) = (self.history, &self.task.tracks);
        let batch = (history.batches.get(index)).filter(|batch| batch.cause == self.key.1)?;
        let place = tracks.partition_point(|&track| history.tracks[track].batches.end <= index);
        let track = *tracks.get(place)?;
        history.shift(batch, track).map(|_| track)
    }

    /// The most batches that `replay` visits.
    fn replay_length(&self) -> usize {
        self.history.batches.len() - self.first_batch
    }

    /// The batch, track and position of each of the task's moves for the cause, the latest first.
    fn replay(&self) -> impl Iterator<Item = (usize, usize, Span)> {
        let (history, first) = (self.history, self.first_batch);
        let tracks = self.task.tracks.iter().rev();
        let tracks = tracks.take_while(move |&&track| history.tracks[track].batches.end > first);
        tracks.flat_map(move |&track| {
            let (mut position, batches) =
                (history.tracks[track].latest, &history.tracks[track].batches);
            (batches.start.max(first)..batches.end)
                .rev()
                .filter_map(move |index| {
                    #[cfg(test)]
                    BATCHES_REPLAYED.set(BATCHES_REPLAYED.get() + 1);
                    let (batch, after) = (&history.batches[index], position);
                    position = after - history.shift(batch, track)?;
                    (batch.cause == self.key.1).then_some((index, track, after))
                })
        })
    }

    /// The batch and the track of the move with the text.
    fn scan(&self) -> Option<(usize, usize)> {
        let grid = self.history.grid;
        let start = Decimal::try_from(self.times[0].seconds()).ok()?;
        let start = grid.steps(start).unwrap_or(i128::MAX);
        // Comparing integers first saves converting most positions.
        let tolerance = (start.unsigned_abs() >> TRUSTED_BITS) + 1;
        let (batch, track, _) = self.replay().find(|&(.., position)| {
            position.start.abs_diff(start) <= tolerance && grid.times(position) == self.times
        })?;
        Some((batch, track))
    }
}
