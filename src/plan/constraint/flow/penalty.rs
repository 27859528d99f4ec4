//! A level that is out of range costs its distance in typical effects, for as long as it lasts.
//!
//! Through a clamp that cost is no sum of ramps. So the level is worked out for some shifts, in
//! floating point, and the cost is taken to be linear between them.

use smallvec::SmallVec;

use super::{Flow, Flows};
use crate::plan::constraint::penalty::{Penalty, Scale, TimeWeights};
use crate::plan::constraint::shifts::{Shift, Suppliers};
use crate::plan::slot::{Slot, Slots};
use crate::plan::time::{Curve, DAWN, Effect, FOREVER, FlowLevel, Span, Stray, Ticks};
use crate::scenario::Clamp;

/// What a breach of a typical effect costs, against a typical overload that lasts as long.
const DEARNESS: f64 = 0.5;
/// Into so many pieces the shifts are cut.
const SAMPLES: Ticks = 16;
/// An effect may last for ever, but its cost is counted for only so many events past the last shift.
const EVENTS_AHEAD: usize = 256;
/// So many tasks are culprits on each side of a breach, and so many suppliers are.
const NEAREST: usize = 6;
const SUPPLIERS: usize = 3;

pub(in crate::plan) struct Weights {
    /// By store.
    stores: Vec<TimeWeights>,
    suppliers: Suppliers,
    scale: Scale,
}

impl Penalty for Flow {
    type Weights = Weights;
    type Violation = (usize, Stray);

    fn weights(&self, state: &Flows, windows: &[Span], scale: Scale) -> Weights {
        let tasks = 0..if self.stores.is_empty() {
            0
        } else {
            windows.len()
        };
        let shifts = tasks.flat_map(|task| {
            let run = Span::new(windows[task].from, windows[task].from);
            let mut own = Vec::from_iter(
                self.modes_of(task)
                    .flat_map(|mode| self.shifts(task, Slot { mode, run })),
            );
            own.sort_unstable();
            own.dedup();
            own
        });
        let count = state.levels.len();
        Weights {
            stores: vec![TimeWeights::new(); count],
            suppliers: Suppliers::new(count, shifts),
            scale,
        }
    }

    fn violations(&self, state: &Flows, _: &Slots, visit: &mut impl FnMut((usize, Stray), Ticks)) {
        let is_tolerated =
            state.tolerance.is_some_and(|cap| cap > 0.0) && self.above_cap(state) == 0.0;
        for &store in self
            .stores
            .iter()
            .filter(|&&it| !(is_tolerated && self.is_driven(it)))
        {
            state.levels[store]
                .strays(DAWN)
                .for_each(|it| visit((store, it), it.span.from));
        }
    }

    fn culprits(
        &self,
        state: &Flows,
        weights: &Weights,
        slots: &Slots,
        (store, old): (usize, Stray),
        culprits: &mut Vec<usize>,
    ) {
        let stray = state.levels[store].first_stray(old.span.from);
        let Some(Stray {
            span,
            overflows,
            worst_time,
            ..
        }) = stray.filter(|it| it.span.from <= old.span.to)
        else {
            return;
        };
        // A long breach is mended from its beginning.
        let (shifts, time) = (
            state.shifts(),
            worst_time.min(span.from + weights.scale.length),
        );
        let task = |shift: Shift| shift.task;
        culprits.extend(shifts.up_to(store, overflows, time).take(NEAREST).map(task));
        culprits.extend(
            shifts
                .after(store, !overflows, span.from)
                .take(NEAREST / 2)
                .map(task),
        );
        // What came before may be too short, or have been lost to a clamp.
        culprits.extend(
            shifts
                .up_to(store, !overflows, span.from)
                .take(NEAREST / 3)
                .map(task),
        );
        culprits.extend(
            weights
                .suppliers
                .unplaced(store, !overflows, time, slots)
                .take(SUPPLIERS),
        );
    }

    fn add_cost(
        &self,
        state: &Flows,
        weights: &Weights,
        _: &Slots,
        group: &[(usize, Slot)],
        curve: &mut Curve,
    ) {
        if self.stores.is_empty() {
            return;
        }
        let mut edges = SmallVec::<[Edge; 8]>::new();
        for &(_, Slot { mode, run }) in group {
            for &(
                store,
                Effect {
                    at_start,
                    at_end,
                    rate,
                },
            ) in self.effects(mode)
            {
                let edge = |time, jump: i128, bend: i64| Edge {
                    store,
                    time,
                    jump: jump as f64,
                    bend: bend as f64,
                };
                edges.extend([edge(run.from, at_start, rate), edge(run.to, at_end, -rate)]);
            }
        }
        edges.sort_by_key(|it| (it.store, it.time));
        for edges in edges.chunk_by(|a, b| a.store == b.store) {
            let (store, shifts) = (edges[0].store, curve.shifts());
            let times = Span::new(
                edges[0].time + shifts.from,
                edges[edges.len() - 1].time + shifts.to,
            );
            let sketch = Sketch::of(
                &state.levels[store],
                &weights.stores[store],
                times,
                curve.horizon(),
            );
            let price = DEARNESS / self.tanks[store].typical_effect();
            let mut work = sketch.points.len() as u64;
            let spacing = (shifts.length() / SAMPLES).max(1);
            curve.add_samples(spacing, |shift| {
                price * sketch.cost(edges, shift, &mut work)
            });
            curve.add_work(work);
        }
    }

    fn raise(&self, weights: &mut Weights, (store, stray): (usize, Stray)) {
        let span = Span::new(stray.span.from, stray.span.to.max(stray.span.from + 1));
        weights.stores[store].raise(span, weights.scale);
    }

    fn decay(&self, weights: &mut Weights, kept: f64) {
        weights.stores.iter_mut().for_each(|it| it.decay(kept));
    }
}

/// An edge of a run: what it adds to a store's level, and to its rate.
#[derive(Clone, Copy)]
struct Edge {
    store: usize,
    time: Ticks,
    jump: f64,
    bend: f64,
}

/// A time at which the level's course or the weight changes.
#[derive(Clone, Copy)]
struct Point {
    time: Ticks,
    jump: f64,
    /// These three hold from just after it.
    level: f64,
    rate: f64,
    weight: f64,
}

/// Part of a level, with its weights. The last point only says where it ends.
struct Sketch {
    points: Vec<Point>,
    /// Its range, and where it clamps.
    range: [f64; 2],
    clamps: [f64; 2],
}

impl Sketch {
    /// For `times` and some way on, but no farther than `end`.
    fn of(level: &FlowLevel, weights: &TimeWeights, times: Span, end: Ticks) -> Self {
        let range = level.limits().map(|it| it as f64);
        let clamps = match level.clamp() {
            Some(Clamp::Top) => [f64::MIN, range[1]],
            Some(Clamp::Bottom) => [range[0], f64::MAX],
            None => [f64::MIN, f64::MAX],
        };
        let mut sketch = Self {
            points: Vec::with_capacity(2 * EVENTS_AHEAD),
            range,
            clamps,
        };
        let (mut weights, mut weight, mut ahead) =
            (weights.steps_from(times.from).peekable(), 1.0, 0);
        for corner in level.corners(times.from).map(Some).chain([None]) {
            let time = corner.map_or(FOREVER, |it| it.time).min(end);
            while let Some((from, new)) = weights.next_if(|it| it.0 <= time) {
                weight = new;
                if from < time
                    && let Some(&last) = sketch.points.last()
                {
                    let level = sketch.clamped(last.level + last.rate * (from - last.time) as f64);
                    sketch.points.push(Point {
                        time: from,
                        jump: 0.0,
                        level,
                        weight,
                        ..last
                    });
                }
            }
            let (jump, level, rate) = corner.map_or((0.0, 0.0, 0.0), |it| {
                (it.jump as f64, it.after as f64, it.rate as f64)
            });
            sketch.points.push(Point {
                time,
                jump,
                level,
                rate,
                weight,
            });
            ahead += usize::from(time > times.to);
            if time == end || ahead == EVENTS_AHEAD {
                break;
            }
        }
        sketch
    }

    #[inline]
    fn clamped(&self, level: f64) -> f64 {
        level.max(self.clamps[0]).min(self.clamps[1])
    }

    /// The mean distance from the range of a level that goes straight from one value to another.
    #[inline]
    fn mean_excess(&self, first: f64, last: f64) -> f64 {
        let above_zero = |a: f64, b: f64| match (a.min(b), a.max(b)) {
            (_, ..=0.0) => 0.0,
            (low @ 0.0.., high) => 0.5 * (low + high),
            (low, high) => 0.5 * high * high / (high - low),
        };
        let [low, high] = self.range;
        above_zero(low - first, low - last) + above_zero(first - high, last - high)
    }

    /// How much more the level costs with these edges, shifted, than without.
    fn cost(&self, edges: &[Edge], shift: Ticks, work: &mut u64) -> f64 {
        let mut time = (edges[0].time + shift).max(self.points[0].time);
        let mut next = self.points.partition_point(|it| it.time <= time);
        let (mut point, mut edges) = (self.points[next - 1], edges.iter().peekable());
        let mut old = self.clamped(point.level + point.rate * (time - point.time) as f64);
        let (mut new, mut bend, mut cost) = (old, 0.0, 0.0);
        while let Some(&coming) = self.points.get(next) {
            while let Some(edge) = edges.next_if(|it| it.time + shift <= time) {
                (new, bend) = (new + edge.jump, bend + edge.bend);
            }
            new = self.clamped(new);
            let until = match edges.peek() {
                Some(edge) => coming.time.min(edge.time + shift),
                None if new == old => break,
                None => coming.time,
            };
            let length = (until - time) as f64;
            let ends = [
                old + point.rate * length,
                new + (point.rate + bend) * length,
            ]
            .map(|it| self.clamped(it));
            cost += point.weight
                * length
                * (self.mean_excess(new, ends[1]) - self.mean_excess(old, ends[0]));
            ([old, new], time) = (ends, until);
            if until == coming.time {
                (old, new) = (self.clamped(old + coming.jump), new + coming.jump);
                (point, next) = (coming, next + 1);
            }
            *work += 1;
        }
        cost
    }
}
