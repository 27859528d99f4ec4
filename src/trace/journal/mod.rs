//! The labels of moves, kept as numbers, from which their text is made on demand.
//!
//! If each of N tasks in a chain overruns, there are N²/2 moves, each with a label of its own. The
//! journal holds them in memory in proportion to N, by delta and run-length encoding:
//!
//! - A task that moves has a *track*: a base position, to which each of its moves adds a shift.
//! - The moves of one repair are a *batch*. It lists *runs* of consecutive tracks with equal shifts.
//! - Tasks that move together get consecutive tracks, so a chain is one run whatever its ids.
//!
//! Moves are numbered from 0, batch by batch, and within a batch by task id. No two have the same
//! text, and a move never changes once it is in the journal.

mod append;
mod cache;
mod cursor;
mod grid;
mod search;
mod snapshot;

use std::{
    ops::Range,
    sync::{Arc, Mutex, MutexGuard},
};

use indexmap::IndexMap;
use smallvec::SmallVec;

use super::change::{MoveText, value_of};
use crate::{event::Time, scenario::TaskId};
use cache::Cache;
use cursor::Cursor;
use grid::{Grid, Span};
#[cfg(test)]
pub(super) use search::BATCHES_REPLAYED;
use search::Index;

/// Leaves room for other labels among the ids of the C API, which end at 2³¹.
const MOST_MOVES: usize = 2_000_000_000;

#[derive(Debug, Default)]
pub(super) struct Journal {
    /// Clones share it until one of them adds a batch.
    history: Arc<History>,
    cursor: Mutex<Cursor>,
    index: Index,
    cache: Cache,
}

#[derive(Clone, Debug, Default)]
struct History {
    grid: Grid,
    /// By name.
    tasks: IndexMap<Arc<str>, Task>,
    /// Each `why`, and the first batch that has it.
    causes: IndexMap<Arc<str>, usize>,
    tracks: Vec<Track>,
    batches: Vec<Batch>,
    runs: Vec<Run>,
    /// How many runs new tracks would have saved, less what has been spent on new tracks.
    excess_runs: u64,
}

#[derive(Clone, Debug)]
struct Task {
    /// Oldest first. Only the last gains moves.
    tracks: SmallVec<[usize; 1]>,
    /// The earliest and the latest start among its moves.
    starts: [Time; 2],
}

#[derive(Clone, Debug)]
struct Track {
    task: TaskId,
    /// An index into `History::tasks`.
    name: usize,
    /// Its position before its first move, and after its last.
    base: Span,
    latest: Span,
    /// From the batch of its first move to that of its last.
    batches: Range<usize>,
}

#[derive(Clone, Debug)]
struct Batch {
    time: f64,
    /// An index into `History::causes`.
    cause: usize,
    moves: Range<usize>,
    /// Indices into `History::runs`. They are in the order of their tracks, and do not overlap.
    runs: Range<usize>,
}

#[derive(Clone, Debug)]
struct Run {
    tracks: Range<usize>,
    shift: Span,
}

impl Clone for Journal {
    fn clone(&self) -> Self {
        Self {
            history: Arc::clone(&self.history),
            ..Self::default()
        }
    }
}

impl Journal {
    /// How many moves there are.
    pub fn len(&self) -> usize {
        self.history.len()
    }

    /// The time of the latest repair that has moves.
    pub fn latest_time(&self) -> Option<f64> {
        let times = self.history.batches.iter().map(|batch| batch.time);
        times.reduce(f64::max)
    }

    /// The label of a move. Reading moves in sequence is fastest.
    pub fn text(&self, number: usize) -> MoveText<'_> {
        let (history, mut cursor) = (&*self.history, self.cursor());
        let (batch, track) = cursor.seek_move(history, number);
        let name = history.tasks.get_index(history.tracks[track].name);
        let why = history.causes.get_index(batch.cause);
        MoveText {
            name: name.expect("a track has a name").0,
            times: history.grid.times(cursor.position(history, track)),
            why: why.expect("a batch has a cause").0,
        }
    }

    /// The same text, which is then kept for as long as this journal. A clone starts with none.
    pub fn cached_text(&self, number: usize) -> &str {
        (self.cache.slot(number)).get_or_init(|| self.text(number).to_string().into())
    }

    /// The time and the value with which a move was recorded.
    pub fn sample(&self, number: usize) -> (f64, f64) {
        let (batch, track) = self.cursor().seek_move(&self.history, number);
        (batch.time, value_of(self.history.tracks[track].task))
    }

    fn cursor(&self) -> MutexGuard<'_, Cursor> {
        self.cursor.lock().expect("seeking does not panic")
    }
}

impl History {
    fn len(&self) -> usize {
        self.batches.last().map_or(0, |batch| batch.moves.end)
    }

    /// The index of the next batch's cause, which is added if it is new.
    fn cause(&mut self, why: &str) -> usize {
        let known = self.causes.get_index_of(why);
        known.unwrap_or_else(|| self.causes.insert_full(why.into(), self.batches.len()).0)
    }

    fn runs_of(&self, batch: &Batch) -> &[Run] {
        &self.runs[batch.runs.clone()]
    }

    /// How far a batch moves a track, if it does.
    fn shift(&self, batch: &Batch, track: usize) -> Option<Span> {
        let runs = self.runs_of(batch);
        let run = runs.get(runs.partition_point(|run| run.tracks.end <= track))?;
        (run.tracks.start <= track).then_some(run.shift)
    }
}
