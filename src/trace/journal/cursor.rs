//! Where every track stood after one batch.
//!
//! The sums of the shifts are in a Fenwick tree of differences, so stepping over a batch, in either
//! direction, costs a logarithm for each of its runs, however many tasks they move.

use super::{Batch, History, Span};

#[derive(Debug, Default)]
pub(super) struct Cursor {
    /// How many batches `shifts` includes. The cursor is at the last of them.
    applied: usize,
    shifts: FenwickTree,
    /// The tracks that its batch moves, in the order of their moves.
    order: Vec<usize>,
}

impl Cursor {
    /// The index of the batch after its own.
    pub fn next_batch(&self) -> usize {
        self.applied
    }

    pub fn seek(&mut self, history: &History, batch: usize) {
        if self.shifts.0.len() < history.tracks.len() {
            let room = history.tracks.len().next_power_of_two();
            (self.applied, self.shifts) = (0, FenwickTree(vec![Span::default(); room]));
        }
        let wanted = batch + 1;
        if wanted == self.applied {
            return;
        }
        let between = &history.batches[self.applied.min(wanted)..self.applied.max(wanted)];
        for run in between.iter().flat_map(|batch| history.runs_of(batch)) {
            let shift = match wanted > self.applied {
                true => run.shift,
                false => Span::default() - run.shift,
            };
            self.shifts.add_from(run.tracks.start, shift);
            self.shifts
                .add_from(run.tracks.end, Span::default() - shift);
        }
        self.applied = wanted;
        let runs = history.runs_of(&history.batches[batch]).iter();
        self.order.clear();
        self.order.extend(runs.flat_map(|run| run.tracks.clone()));
        (self.order).sort_unstable_by_key(|&track| history.tracks[track].task);
    }

    /// Goes to the batch of a move, and gives that and the move's track.
    pub fn seek_move<'a>(&mut self, history: &'a History, number: usize) -> (&'a Batch, usize) {
        let index = (history.batches).partition_point(|batch| batch.moves.end <= number);
        self.seek(history, index);
        let batch = &history.batches[index];
        (batch, self.order[number - batch.moves.start])
    }

    /// The number of the move that its batch makes on a track, if there is one.
    pub fn move_on(&self, history: &History, track: usize) -> Option<usize> {
        let task = |&track: &usize| history.tracks[track].task;
        let rank = self.order.binary_search_by_key(&task(&track), task).ok()?;
        Some(history.batches[self.applied - 1].moves.start + rank)
    }

    pub fn position(&self, history: &History, track: usize) -> Span {
        history.tracks[track].base + self.shifts.at(track)
    }
}

/// Node `i` holds the sum of the differences from `i & (i + 1)` to `i`.
#[derive(Debug, Default)]
struct FenwickTree(Vec<Span>);

impl FenwickTree {
    /// Adds to the value at `index` and to all after it.
    fn add_from(&mut self, mut index: usize, shift: Span) {
        while let Some(node) = self.0.get_mut(index) {
            *node = *node + shift;
            index |= index + 1;
        }
    }

    fn at(&self, index: usize) -> Span {
        let nodes = std::iter::successors(Some(index), |&it| (it & (it + 1)).checked_sub(1));
        nodes.fold(Span::default(), |sum, node| sum + self.0[node])
    }
}
