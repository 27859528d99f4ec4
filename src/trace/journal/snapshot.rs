//! The journal as a checkpoint holds it.
//!
//! Restoring takes time in proportion to the bytes, not to the moves that they stand for. It checks
//! every index and range. False times and shifts pass, and can only make false labels.

use std::sync::Arc;

use super::{Batch, Grid, History, Journal, MOST_MOVES, Run, Span, Task, Track};
use crate::{event::Time, scenario::TaskId, snapshot, trace::checked_time};

impl Journal {
    pub fn snapshot(&self) -> snapshot::Journal<'_> {
        let history = &*self.history;
        let track = |track: &Track| snapshot::Track {
            task: track.task.0,
            name: track.name as u32,
            base: track.base.snapshot(),
            batches: [track.batches.start as u32, track.batches.end as u32],
        };
        let run = |run: &Run| snapshot::Run {
            tracks: [run.tracks.start as u32, run.tracks.end as u32],
            shift: run.shift.snapshot(),
        };
        let batch = |batch: &Batch| snapshot::Batch {
            time: batch.time,
            cause: batch.cause as u32,
            runs: history.runs_of(batch).iter().map(run).collect(),
        };
        snapshot::Journal {
            places: history.grid.places,
            names: (history.tasks.iter())
                .map(|(name, task)| ((&**name).into(), task.starts.map(Time::seconds)))
                .collect(),
            causes: history.causes.keys().map(|it| (&**it).into()).collect(),
            tracks: history.tracks.iter().map(track).collect(),
            batches: history.batches.iter().map(batch).collect(),
            excess_runs: history.excess_runs,
        }
    }

    /// `None` if no run of so many tasks could have made it.
    pub fn restore(stored: snapshot::Journal, tasks: usize) -> Option<Self> {
        let places = stored.places;
        let mut history = History {
            grid: Grid { places },
            excess_runs: stored.excess_runs,
            ..History::default()
        };
        for (name, [earliest, latest]) in stored.names {
            let starts = [Time::new(earliest).ok()?, Time::new(latest).ok()?];
            let tracks = Default::default();
            let earlier = history.tasks.insert(name.into(), Task { tracks, starts });
            earlier.is_none().then_some(())?;
        }
        for track in &stored.tracks {
            ((track.task as usize) < tasks).then_some(())?;
            history.restore_track(track, stored.batches.len())?;
        }
        let mut causes = stored.causes.iter();
        for batch in &stored.batches {
            // Causes are listed in the order of first use.
            if batch.cause as usize == history.causes.len() {
                history.cause(causes.next()?);
            }
            history.restore_batch(batch)?;
        }
        history.restore_latest_positions();
        Some(Self {
            history: Arc::new(history),
            ..Self::default()
        })
    }
}

impl History {
    fn restore_track(&mut self, stored: &snapshot::Track, batches: usize) -> Option<()> {
        let (name, [first, end]) = (stored.name as usize, stored.batches.map(|it| it as usize));
        let (_, task) = self.tasks.get_index_mut(name)?;
        let previous_end = (task.tracks.last()).map_or(0, |&it| self.tracks[it].batches.end);
        (previous_end <= first && first < end && end <= batches).then_some(())?;
        task.tracks.push(self.tracks.len());
        let base = Span::restore(stored.base);
        self.tracks.push(Track {
            task: TaskId(stored.task),
            name,
            base,
            latest: base,
            batches: first..end,
        });
        Some(())
    }

    fn restore_batch(&mut self, stored: &snapshot::Batch) -> Option<()> {
        let (first_run, mut moves, mut previous_end) = (self.runs.len(), self.len()..self.len(), 0);
        for run in &stored.runs {
            let [first, end] = run.tracks.map(|it| it as usize);
            (previous_end <= first && first < end && end <= self.tracks.len()).then_some(())?;
            previous_end = end;
            moves.end += end - first;
            self.runs.push(Run {
                tracks: first..end,
                shift: Span::restore(run.shift),
            });
        }
        (!moves.is_empty() && moves.end <= MOST_MOVES).then_some(())?;
        let cause = stored.cause as usize;
        (cause < self.causes.len()).then_some(())?;
        self.batches.push(Batch {
            time: checked_time(stored.time).ok()?,
            cause,
            moves,
            runs: first_run..self.runs.len(),
        });
        Some(())
    }

    /// Adds every run to its tracks, as the prefix sums of an array of differences.
    fn restore_latest_positions(&mut self) {
        let mut differences = vec![Span::default(); self.tracks.len() + 1];
        for Run { tracks, shift } in &self.runs {
            differences[tracks.start] = differences[tracks.start] + *shift;
            differences[tracks.end] = differences[tracks.end] - *shift;
        }
        let mut shift = Span::default();
        for (track, difference) in self.tracks.iter_mut().zip(differences) {
            shift = shift + difference;
            track.latest = track.base + shift;
        }
    }
}

impl Span {
    fn snapshot(self) -> snapshot::Span {
        [self.start, self.end].map(|steps| ((steps >> 64) as i64, steps as u64))
    }

    fn restore(stored: snapshot::Span) -> Self {
        let [start, end] = stored.map(|(high, low)| i128::from(high) << 64 | i128::from(low));
        Self { start, end }
    }
}
