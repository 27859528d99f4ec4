//! Adding the moves of one repair to the journal, in as few runs as is worth while.

use std::sync::Arc;

use super::{Batch, Grid, History, Journal, MOST_MOVES, MoveText, Run, Span, Task, Track};
use crate::{
    event::Time,
    scenario::Decimal,
    trace::{Change, Effect},
};

/// A track takes about as much memory as this many runs.
const RUNS_PER_TRACK: u64 = 2;

/// A move on its way into the journal.
struct Move<'a> {
    change: &'a Change<'a>,
    old: Span,
    new: Span,
    start: Time,
    /// `None` if it needs a new one.
    track: Option<usize>,
}

impl Move<'_> {
    fn shift(&self) -> Span {
        self.new - self.old
    }
}

impl Journal {
    /// Takes the moves whose text it can make again and is new: neither in the journal nor
    /// `is_taken`. Says for each change whether it took it. Task ids must be rising.
    pub fn append(
        &mut self,
        (time, epoch): (f64, Decimal),
        why: &str,
        changes: &[Change],
        is_taken: impl Fn(&MoveText) -> bool,
    ) -> Vec<bool> {
        let (history, index) = (&*self.history, &mut self.index);
        let mut grid = (history.len() > 0).then_some(history.grid);
        let mut accept = |change| {
            let &Change { task, name, effect } = change;
            let Effect::Moved { old, new, times } = effect else {
                return None;
            };
            let grid = *grid.get_or_insert_with(|| Grid::around(epoch.max(new[1])));
            let (old, new) = (grid.span(epoch, old)?, grid.span(epoch, new)?);
            let text = MoveText { name, times, why };
            (grid.times(new) == times && !is_taken(&text) && index.insert(history, &text)).then(
                || {
                    let track = history.tasks.get(name).and_then(|it| it.tracks.last());
                    Move {
                        change,
                        old,
                        new,
                        start: times[0],
                        track: track.copied().filter(|&it| history.tracks[it].task == task),
                    }
                },
            )
        };
        let (mut moves, mut taken) = (Vec::new(), Vec::with_capacity(changes.len()));
        for change in changes {
            let accepted = accept(change).filter(|_| history.len() + moves.len() < MOST_MOVES);
            taken.push(accepted.is_some());
            moves.extend(accepted);
        }
        if let Some(grid) = grid.filter(|_| !moves.is_empty()) {
            let history = Arc::make_mut(&mut self.history);
            history.grid = grid;
            history.add_batch(time, why, moves);
        }
        taken
    }
}

impl History {
    fn add_batch(&mut self, time: f64, why: &str, mut moves: Vec<Move>) {
        // The order of any new tracks: a run for each shift, and along each chain within that.
        moves.sort_by_key(|it| (it.shift(), it.old));
        self.defragment(&mut moves);
        let (index, first_run) = (self.batches.len(), self.runs.len());
        let mut shifts = Vec::with_capacity(moves.len());
        for moved in &moves {
            let number = moved.track.unwrap_or_else(|| self.add_track(moved));
            let track = &mut self.tracks[number];
            shifts.push((number, moved.new - track.latest));
            (track.latest, track.batches.end) = (moved.new, index + 1);
            let [earliest, latest] = &mut self.tasks[track.name].starts;
            (*earliest, *latest) = (moved.start.min(*earliest), moved.start.max(*latest));
        }
        self.runs.extend(runs(&mut shifts));
        let cause = self.cause(why);
        self.batches.push(Batch {
            time,
            cause,
            moves: self.len()..self.len() + moves.len(),
            runs: first_run..self.runs.len(),
        });
    }

    /// Tasks that move together now may have scattered tracks. They all get new ones once the runs
    /// wasted would have paid for that, as in the ski rental problem. `moves` are sorted by shift.
    fn defragment(&mut self, moves: &mut [Move]) {
        let on_track = |it: &Move| Some((it.track?, it.new - self.tracks[it.track?].latest));
        let mut shifts: Vec<_> = moves.iter().filter_map(on_track).collect();
        let fewest = moves.chunk_by(|a, b| a.shift() == b.shift()).count();
        let excess = runs(&mut shifts).count().saturating_sub(fewest);
        self.excess_runs = self.excess_runs.saturating_add(excess as u64);
        let cost = RUNS_PER_TRACK * shifts.len() as u64;
        if excess > 0 && self.excess_runs >= cost {
            self.excess_runs -= cost;
            moves.iter_mut().for_each(|it| it.track = None);
        }
    }

    fn add_track(&mut self, moved: &Move) -> usize {
        let (number, batch) = (self.tracks.len(), self.batches.len());
        let entry = self.tasks.entry(moved.change.name.into());
        self.tracks.push(Track {
            task: moved.change.task,
            name: entry.index(),
            base: moved.old,
            latest: moved.old,
            batches: batch..batch,
        });
        let task = entry.or_insert(Task {
            tracks: Default::default(),
            starts: [moved.start; 2],
        });
        task.tracks.push(number);
        number
    }
}

/// The run-length encoding of a shift for each of some tracks.
fn runs(shifts: &mut [(usize, Span)]) -> impl Iterator<Item = Run> {
    shifts.sort_unstable_by_key(|&(track, _)| track);
    let runs = shifts.chunk_by(|a, b| a.0 + 1 == b.0 && a.1 == b.1);
    runs.map(|run| Run {
        tracks: run[0].0..run[0].0 + run.len(),
        shift: run[0].1,
    })
}
