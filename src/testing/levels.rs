//! The oracle's levels of stores, and how far they are out of range.

use super::oracle::{Runs, placed};
use super::toy::{Level, SECOND, Span, Time, Toy, UNIT};
use crate::scenario::Clamp;

/// A stretch in which a level is pushed at one rate, or else a jump.
struct Piece {
    span: Span,
    before: Level,
    /// Where it would get to, were there no clamp.
    unclamped: Level,
    after: Level,
}

impl Toy {
    /// Each with its time, its amount, its task, and 0 for a start or 1 for an end.
    fn changes(&self, store: usize, runs: &Runs) -> Vec<(Time, i64, usize, usize)> {
        let mut all = Vec::new();
        for (task, run) in placed(runs) {
            for it in self.terms(task, run.option).flat_map(|it| &it.changes) {
                if it.store == store && !(it.at_end && run.has_failed) {
                    let edge = usize::from(it.at_end);
                    all.push(([run.start, run.end][edge], it.amount, task, edge));
                }
            }
        }
        all
    }

    fn flows(&self, store: usize, runs: &Runs) -> Vec<(i64, Span)> {
        let cut = |span: &Span| span.start..span.end.min(self.deadline.unwrap_or(span.end));
        let own = self.stores[store].flows.iter();
        let mut all = Vec::from_iter(own.map(|(rate, span)| (*rate, cut(span))));
        for (task, run) in placed(runs) {
            let flows = self.terms(task, run.option).flat_map(|it| &it.flows);
            all.extend((flows.filter(|it| it.0 == store)).map(|it| (it.1, run.start..run.end)));
        }
        all.retain(|it| !it.1.is_empty());
        all
    }

    /// A store's history from 0, and through all that happens at `until`.
    fn pieces(&self, index: usize, runs: &Runs, until: Time) -> Vec<Piece> {
        let (changes, flows) = (self.changes(index, runs), self.flows(index, runs));
        let store = &self.stores[index];
        let mut times = Vec::from_iter(changes.iter().map(|it| it.0).chain([until]));
        times.extend(flows.iter().flat_map(|it| [it.1.start, it.1.end]));
        times.extend(store.measurements.iter().map(|it| it.time));
        times.retain(|&it| it <= until);
        times.sort_unstable();
        times.dedup();
        let (mut pieces, mut level) = (Vec::new(), Level::from(store.initial) * UNIT);
        let mut go_on = |span, before: Level, unclamped: Level| {
            let after = match store.clamp {
                Some(Clamp::Top) => unclamped.min(Level::from(store.capacity) * UNIT),
                Some(Clamp::Bottom) => unclamped.max(Level::from(store.floor) * UNIT),
                None => unclamped,
            };
            pieces.push(Piece {
                span,
                before,
                unclamped,
                after,
            });
            after
        };
        let mut last = times[0].min(0);
        for time in times {
            let rate: i64 = (flows.iter().filter(|it| it.1.contains(&last)))
                .map(|it| it.0)
                .sum();
            level = go_on(last..time, level, level + Level::from(rate) * (time - last));
            let mut due = Vec::from_iter(changes.iter().filter(|it| it.0 == time));
            for measured in store.measurements.iter().filter(|it| it.time == time) {
                due.retain(|it| it.3 >= *measured.edges_passed.get(it.2).unwrap_or(&0));
                level = go_on(time..time, level, measured.level);
            }
            let jump: i64 = due.iter().map(|it| it.1).sum();
            level = go_on(time..time, level, level + Level::from(jump) * UNIT);
            last = time;
        }
        pieces
    }

    /// A store's level after the flows, the changes and the measurements up to `time`.
    pub fn level(&self, store: usize, runs: &Runs, time: Time) -> Level {
        self.pieces(store, runs, time).last().unwrap().after
    }

    /// Its least level and its greatest, ever.
    pub fn extremes(&self, store: usize, runs: &Runs) -> [Level; 2] {
        let pieces = self.pieces(store, runs, Time::MAX / 2);
        let levels = pieces.iter().map(|it| it.after);
        [levels.clone().min().unwrap(), levels.max().unwrap()]
    }

    pub fn is_in_range(&self, index: usize, runs: &Runs) -> bool {
        let ([least, most], store) = (self.extremes(index, runs), &self.stores[index]);
        Level::from(store.floor) * UNIT <= least && most <= Level::from(store.capacity) * UNIT
    }

    /// Up to when stores are judged: the horizon, or else the end of the last flow or task.
    fn end(&self, runs: &Runs) -> Time {
        let flows = self.stores.iter().flat_map(|it| &it.flows);
        let ends = (flows.map(|it| it.1.end)).chain(placed(runs).map(|it| it.1.end));
        self.deadline.or(ends.max()).unwrap_or(0)
    }

    /// Whether a store jumps further out of range at that very time, which adds nothing to the excess.
    pub fn strays_at_the_last(&self, runs: &Runs) -> bool {
        self.stores.iter().enumerate().any(|(index, store)| {
            let Piece { before, after, .. } =
                self.pieces(index, runs, self.end(runs)).pop().unwrap();
            let [floor, capacity] = [store.floor, store.capacity].map(|it| Level::from(it) * UNIT);
            after < floor.min(before) || after > capacity.max(before)
        })
    }

    /// How much the driven stores are out of range: distance as a share of the capacity, times seconds.
    pub fn excess(&self, runs: &Runs) -> f64 {
        let (end, mut total) = (self.end(runs), 0.0);
        for (index, store) in self.stores.iter().enumerate().filter(|it| it.1.is_driven()) {
            for piece in self.pieces(index, runs, end) {
                let seconds = (piece.span.end - piece.span.start) as f64 / SECOND as f64;
                let levels = [piece.before, piece.unclamped].map(|it| it as f64 / UNIT as f64);
                let below = mean_above_zero(levels.map(|it| store.floor as f64 - it));
                let above = mean_above_zero(levels.map(|it| it - store.capacity as f64));
                let mean = match store.clamp {
                    Some(Clamp::Top) => below,
                    Some(Clamp::Bottom) => above,
                    None => below + above,
                };
                total += mean * seconds / store.capacity as f64;
            }
        }
        total
    }
}

/// The mean of a line between two heights, where all below zero counts as zero.
fn mean_above_zero([a, b]: [f64; 2]) -> f64 {
    match (a.min(b), a.max(b)) {
        (low, high) if low >= 0.0 => (low + high) / 2.0,
        (low, high) if high > 0.0 => high / 2.0 * high / (high - low),
        _ => 0.0,
    }
}
