//! A hold that comes too near another costs by how much it would have to move to be clear of it.

use smallvec::SmallVec;

use super::{Lane, Occupant, Sequence, Sequences};
use crate::plan::constraint::penalty::{Penalty, Scale};
use crate::plan::slot::{Slot, Slots};
use crate::plan::time::{Curve, DAWN, FOREVER, Span, Ticks};

/// What a tick of that costs, against a tick of a typical overload.
const DEARNESS: f64 = 1.0;

/// A hold that comes too soon, with its lane.
type TooSoon = (Span, usize, Occupant);

pub(in crate::plan) struct Weights {
    /// By task, what it adds to the weight of each pair that it is in.
    tasks: Vec<f64>,
    scale: Scale,
}

impl Weights {
    fn of(&self, pair: [Occupant; 2]) -> f64 {
        DEARNESS
            * (1.0
                + pair
                    .iter()
                    .filter_map(|it| it.task())
                    .map(|it| self.tasks[it])
                    .sum::<f64>())
    }
}

impl Penalty for Sequence {
    type Weights = Weights;
    /// With the task before it, and by how much.
    type Violation = (TooSoon, Option<usize>, Ticks);

    fn weights(&self, _: &Sequences, windows: &[Span], scale: Scale) -> Weights {
        let count = if self.visits.total() == 0 {
            0
        } else {
            windows.len()
        };
        Weights {
            tasks: vec![0.0; count],
            scale,
        }
    }

    fn violations(
        &self,
        state: &Sequences,
        _: &Slots,
        visit: &mut impl FnMut(Self::Violation, Ticks),
    ) {
        for &(span, place, own) in &state.too_soon {
            let (lane, (before, _)) = (&self.lanes[place], state.holds(place).around(span, own));
            let ready = before.map_or(lane.first_start(own), |it| {
                lane.end_of(it) + lane.change((it.item, lane.end_of(it)), (own, span.from))
            });
            visit(
                (
                    (span, place, own),
                    before.and_then(|it| it.item.task()),
                    ready - span.from,
                ),
                span.from,
            );
        }
    }

    fn culprits(
        &self,
        state: &Sequences,
        _: &Weights,
        _: &Slots,
        ((span, lane, own), ..): Self::Violation,
        culprits: &mut Vec<usize>,
    ) {
        if state.too_soon.contains(&(span, lane, own)) {
            let rivals = self.lanes[lane].rivals(state.holds(lane), span, own);
            let earlier = rivals
                .into_iter()
                .filter(|&it| it != own)
                .filter_map(Occupant::task);
            culprits.extend(own.task().into_iter().chain(earlier));
        }
    }

    fn add_cost(
        &self,
        state: &Sequences,
        weights: &Weights,
        _: &Slots,
        group: &[(usize, Slot)],
        curve: &mut Curve,
    ) {
        for &(_, Slot { mode, run }) in group {
            for visit in self.visits(mode) {
                let (lane, hold, own) = (&self.lanes[visit.lane], visit.hold(run), visit.occupant);
                let (shifts, reach) = (curve.shifts(), lane.longest() + 1);
                let times = Span::new(hold.from + shifts.from - reach, hold.to + shifts.to + reach);
                let near = state
                    .holds(visit.lane)
                    .overlapping(times)
                    .map(|(span, &it)| (span, it));
                let near = SmallVec::<[(Span, Occupant); 64]>::from_iter(near);
                curve.add_work(2 * near.len() as u64);
                for (place, &other) in near
                    .iter()
                    .enumerate()
                    .filter(|it| !lane.are_alike(it.1.1, own))
                {
                    // Beyond its neighbours, a hold is no longer the one to change from or to.
                    let before = place.checked_sub(1).map_or(DAWN, |it| near[it].0.from);
                    let after = near.get(place + 1).map_or(FOREVER, |it| it.0.to);
                    let taken =
                        taken_by(lane, other, own).and(Span::new(before, after.max(other.0.to)));
                    add_tent(
                        curve,
                        Span::new(taken.from - hold.to, taken.to - hold.from),
                        weights.of([own, other.1]),
                    );
                }
                let (first, (_, mut all)) = (
                    lane.first_start(own),
                    state.holds(visit.lane).around(Span::new(DAWN, DAWN), own),
                );
                let first = first.min(all.next().map_or(FOREVER, |it| it.span.to));
                if first > hold.from + shifts.from {
                    curve.add_distance(Span::new(first - hold.from, FOREVER), weights.of([own; 2]));
                }
            }
        }
    }

    fn raise(&self, weights: &mut Weights, ((.., own), before, error): Self::Violation) {
        for task in own.task().into_iter().chain(before) {
            weights.tasks[task] += 0.5 * weights.scale.rise(error);
        }
    }

    fn decay(&self, weights: &mut Weights, kept: f64) {
        weights.tasks.iter_mut().for_each(|it| *it *= kept);
    }
}

/// Another's hold with the changes to it and from it. Where a target moves, they are a first estimate
/// made better once.
fn taken_by(lane: &Lane, (span, other): (Span, Occupant), own: Occupant) -> Span {
    let to_it = |end| lane.change((own, end), (other, span.from));
    let from_it = |start| lane.change((other, span.to), (own, start));
    let first = Span::new(span.from - to_it(span.from), span.to + from_it(span.to));
    match &lane.kind {
        super::Kind::Motion(travel) if !travel.is_still(own.what) => {
            Span::new(span.from - to_it(first.from), span.to + from_it(first.to))
        }
        _ => first,
    }
}

/// Adds `slope` for each tick by which the shift lies inside `span`, from its nearer end.
fn add_tent(curve: &mut Curve, span: Span, slope: f64) {
    let half = span.length() / 2;
    if half > 0 {
        curve.add_ramp(span.from, slope);
        curve.add_ramp(span.from + half, -slope);
        curve.add_ramp(span.to - half, -slope);
        curve.add_ramp(span.to, slope);
    }
}
