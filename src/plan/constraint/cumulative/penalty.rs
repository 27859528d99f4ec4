//! An overload costs its size in typical demands, for as long as it lasts.

use super::{Cumulative, Resources};
use crate::plan::constraint::penalty::{Penalty, Scale, TimeWeights, Violation};
use crate::plan::slot::{Slot, Slots};
use crate::plan::time::{Curve, DAWN, Span, Ticks};

pub(in crate::plan) struct Weights {
    /// By resource, with the size of a typical demand.
    resources: Vec<(TimeWeights, f64)>,
    scale: Scale,
}

impl Penalty for Cumulative {
    type Weights = Weights;
    type Violation = Violation;

    fn weights(&self, state: &Resources, _: &[Span], scale: Scale) -> Weights {
        let mut demands = vec![(0.0, 0.0); state.free.len()];
        for need in self.needs.all().filter(|need| need.amount > 0) {
            let (sum, count) = &mut demands[need.resource];
            (*sum, *count) = (*sum + need.amount as f64, *count + 1.0);
        }
        let of_resource =
            |(sum, count): (f64, f64)| (TimeWeights::new(), sum.max(1.0) / count.max(1.0));
        let resources = demands.into_iter().map(of_resource).collect();
        Weights { resources, scale }
    }

    fn violations(&self, state: &Resources, _: &Slots, visit: &mut impl FnMut(Violation, Ticks)) {
        for (subject, free) in state.free.iter().enumerate() {
            let mut since = None;
            free.steps_from(DAWN).for_each(|step| {
                if let Some(from) = since {
                    let span = Span::new(from, step.time);
                    visit(Violation { subject, span }, from);
                }
                since = (step.value < 0).then_some(step.time);
            });
        }
    }

    fn culprits(
        &self,
        state: &Resources,
        _: &Weights,
        _: &Slots,
        Violation { subject, span }: Violation,
        culprits: &mut Vec<usize>,
    ) {
        if state.free[subject].shortage(0, span) > 0 {
            culprits.extend(state.holders(subject, span));
        }
    }

    fn add_cost(
        &self,
        state: &Resources,
        weights: &Weights,
        _: &Slots,
        group: &[(usize, Slot)],
        curve: &mut Curve,
    ) {
        let shifts = curve.shifts();
        for &(_, slot) in group {
            for need in self.holds(slot.mode) {
                let (hold, (weights, typical)) =
                    (need.hold(slot.run), &weights.resources[need.resource]);
                let times = Span::new(hold.from + shifts.from, hold.to + shifts.to);
                let steps = weights.beside(state.free[need.resource].steps_from(times.from), times);
                let excess =
                    |free: i64| (need.amount - free).clamp(0, need.amount) as f64 / typical;
                curve.add_integral(
                    hold,
                    steps.map(|(time, free, weight)| (time, weight * excess(free))),
                );
            }
        }
    }

    fn raise(&self, weights: &mut Weights, Violation { subject, span }: Violation) {
        weights.resources[subject].0.raise(span, weights.scale);
    }

    fn decay(&self, weights: &mut Weights, kept: f64) {
        (weights.resources.iter_mut()).for_each(|(it, _)| it.decay(kept));
    }
}
