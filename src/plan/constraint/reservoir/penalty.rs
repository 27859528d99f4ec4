//! A level that is out of range costs its distance in typical changes, for as long as it lasts.

use smallvec::SmallVec;

use super::{Breach, Reservoir, Stores};
use crate::plan::constraint::penalty::{Penalty, Scale, TimeWeights, Violation};
use crate::plan::constraint::shifts::{Shift, Suppliers};
use crate::plan::slot::{Slot, Slots};
use crate::plan::time::{Amount, Curve, DAWN, FOREVER, Level, Span, Ticks};

/// What a breach of a typical change costs, against a typical overload that lasts as long.
const DEARNESS: f64 = 0.5;
/// A change lasts for ever, but its cost is counted for only about so many steps.
const STEPS_AHEAD: usize = 4096;
/// So many tasks are culprits on each side of a breach, and so many suppliers are.
const NEAREST: usize = 3;

pub(in crate::plan) struct Weights {
    /// By store.
    stores: Vec<TimeWeights>,
    suppliers: Suppliers,
    scale: Scale,
}

impl Penalty for Reservoir {
    type Weights = Weights;
    type Violation = Violation;

    fn weights(&self, state: &Stores, windows: &[Span], scale: Scale) -> Weights {
        let shifts = windows.iter().enumerate().flat_map(|(task, &window)| {
            self.shifts(task, window).map(move |it| Shift {
                time: window.from,
                ..it
            })
        });
        let suppliers = Suppliers::new(state.levels.len(), shifts);
        Weights {
            stores: vec![TimeWeights::new(); state.levels.len()],
            suppliers,
            scale,
        }
    }

    fn violations(&self, state: &Stores, _: &Slots, visit: &mut impl FnMut(Violation, Ticks)) {
        for (subject, level) in state.levels.iter().enumerate() {
            let mut time = DAWN;
            while let Some(first) = level.first_breach(time).filter(|_| time < FOREVER) {
                time = level
                    .steps_from(first.time)
                    .nth(1)
                    .map_or(FOREVER, |it| it.time);
                let span = Span::new(first.time, time);
                visit(Violation { subject, span }, first.time);
            }
        }
    }

    fn culprits(
        &self,
        state: &Stores,
        weights: &Weights,
        slots: &Slots,
        Violation {
            subject: store,
            span,
        }: Violation,
        culprits: &mut Vec<usize>,
    ) {
        let (time, levels) = (span.from, &state.levels[store]);
        let level = levels.at(time);
        if (0..=levels.capacity).contains(&level) {
            return;
        }
        let breach = Breach { store, time, level };
        let before = state.shifts_toward(breach).take(NEAREST);
        culprits.extend(
            before
                .chain(
                    state
                        .shifts()
                        .after(store, !breach.overflows(), time)
                        .take(NEAREST),
                )
                .map(|it| it.task),
        );
        culprits.extend(
            weights
                .suppliers
                .unplaced(store, !breach.overflows(), time, slots)
                .take(NEAREST),
        );
    }

    fn add_cost(
        &self,
        state: &Stores,
        weights: &Weights,
        _: &Slots,
        group: &[(usize, Slot)],
        curve: &mut Curve,
    ) {
        let mut edges = SmallVec::<[(usize, Ticks, Amount); 16]>::new();
        for &(task, slot) in group {
            for change in &self.changes[task] {
                let own = change
                    .edges(slot.run)
                    .into_iter()
                    .filter(|edge| edge.1 != 0);
                edges.extend(own.map(|(time, amount)| (change.store, time, amount)));
            }
        }
        edges.sort_unstable();
        let shifts = curve.shifts();
        for edges in edges.chunk_by(|a, b| a.0 == b.0) {
            let (store, mut sum) = (edges[0].0, 0);
            let (level, unit) = (&state.levels[store], self.typical_change(store) / DEARNESS);
            // From each edge to the next, the group adds the sum of its changes so far.
            for (place, &(_, from, amount)) in edges.iter().enumerate() {
                sum += amount;
                let costs = |times: Span| {
                    let steps = weights.stores[store].beside(level.steps_from(times.from), times);
                    let cost =
                        move |it| (excess(level, it + sum) - excess(level, it)) as f64 / unit;
                    steps.map(move |(time, value, weight)| (time, weight * cost(value)))
                };
                match edges.get(place + 1) {
                    _ if sum == 0 => {}
                    Some(&(_, to, _)) => {
                        let times = Span::new(from + shifts.from, to + shifts.to);
                        curve.add_integral(Span::new(from, to), costs(times));
                    }
                    None => {
                        let ahead = level.time_after(from, STEPS_AHEAD);
                        let end = curve.until().min(ahead).max(from + shifts.to + 1);
                        let times = Span::new(from + shifts.from, end);
                        curve.add_integral_until(from, end, costs(times));
                    }
                }
            }
        }
    }

    fn raise(&self, weights: &mut Weights, Violation { subject, span }: Violation) {
        weights.stores[subject].raise(span, weights.scale);
    }

    fn decay(&self, weights: &mut Weights, kept: f64) {
        weights.stores.iter_mut().for_each(|it| it.decay(kept));
    }
}

fn excess(store: &Level, level: Amount) -> Amount {
    (level - level.clamp(0, store.capacity)).abs()
}
