//! Finding the move that has a given text, so that equal texts stay one label.

use super::{History, Journal, MoveText, Task};
use crate::scenario::Decimal;

/// Rounding to a double and back changes a time by less than 2 to the minus this, of its size.
const TRUSTED_BITS: u32 = 50;

impl Journal {
    /// The number of the move with this text.
    pub fn find(&self, text: &MoveText) -> Option<usize> {
        let history = &*self.history;
        let query = Query::new(history, text)?;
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

impl History {
    pub(super) fn contains(&self, text: &MoveText) -> bool {
        Query::new(self, text).is_some_and(|query| query.scan().is_some())
    }
}

struct Query<'a> {
    history: &'a History,
    text: &'a MoveText<'a>,
    task: &'a Task,
    cause: usize,
    last_batch: usize,
}

impl<'a> Query<'a> {
    /// `None` if the text is plainly new, as it is after most repairs.
    fn new(history: &'a History, text: &'a MoveText) -> Option<Self> {
        let (cause, _, &last_batch) = history.causes.get_full(text.why)?;
        let task = history.tasks.get(text.name)?;
        let [earliest, latest] = task.starts;
        (earliest..=latest)
            .contains(&text.times[0])
            .then_some(Self {
                history,
                text,
                task,
                cause,
                last_batch,
            })
    }

    /// The task's track, if there is such a batch, and it moves the task for the same cause.
    fn track_moved_by(&self, index: usize) -> Option<usize> {
        let (history, tracks) = (self.history, &self.task.tracks);
        let batch = (history.batches.get(index)).filter(|batch| batch.cause == self.cause)?;
        let place = tracks.partition_point(|&track| history.tracks[track].batches.end <= index);
        let track = *tracks.get(place)?;
        history.shift(batch, track).map(|_| track)
    }

    /// Replays the task's moves, and gives the batch and the track of the one with the text.
    fn scan(&self) -> Option<(usize, usize)> {
        let (history, times) = (self.history, self.text.times);
        let start = Decimal::try_from(times[0].seconds()).ok()?;
        let start = history.grid.steps(start).unwrap_or(i128::MAX);
        let tolerance = (start.unsigned_abs() >> TRUSTED_BITS) + 1;
        self.task.tracks.iter().find_map(|&track| {
            let mut position = history.tracks[track].base;
            let batches = &history.tracks[track].batches;
            let found = (batches.start..batches.end.min(self.last_batch + 1)).find(|&index| {
                let batch = &history.batches[index];
                let Some(shift) = history.shift(batch, track) else {
                    return false;
                };
                position = position + shift;
                batch.cause == self.cause
                    && position.start.abs_diff(start) <= tolerance
                    && history.grid.times(position) == times
            });
            Some((found?, track))
        })
    }
}
