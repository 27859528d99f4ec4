//! What every rule has to be able to do for iterative repair, under which even a hard rule may be
//! broken at a price. The price is a weight times the size of the violation times how long it lasts,
//! and weights rise where violations persist.

use super::interface::Constraint;
use crate::plan::slot::{Slot, Slots};
use crate::plan::time::{Curve, DAWN, Profile, Span, Step, Ticks};

/// A violation is brief if it lasts less than this share of a typical run.
const BRIEF: f64 = 0.25;

/// A stretch of time in which a rule is broken.
#[derive(Clone, Copy, Debug)]
pub(in crate::plan) struct Violation {
    /// The resource, store or task, as the rule has it.
    pub subject: usize,
    pub span: Span,
}

/// What costs are measured against.
#[derive(Clone, Copy, Debug)]
pub(in crate::plan) struct Scale {
    /// The length of a typical run.
    pub length: Ticks,
    /// Nothing happens after this.
    pub horizon: Ticks,
}

impl Scale {
    /// By how much the weight of a violation of this length rises. A brief one costs little, so its
    /// weight has to rise the faster.
    pub(super) fn rise(self, length: Ticks) -> f64 {
        (self.length as f64 * BRIEF / length.max(1) as f64).clamp(1.0, 1e9)
    }
}

pub(in crate::plan) trait Penalty: Constraint {
    type Weights;
    type Violation: Copy;

    /// Every weight is 1 at first. `windows` has the hull of each task's.
    fn weights(&self, state: &Self::State, windows: &[Span], scale: Scale) -> Self::Weights;

    /// Shows `visit` each violation, with when it begins.
    fn violations(
        &self,
        state: &Self::State,
        slots: &Slots,
        visit: &mut impl FnMut(Self::Violation, Ticks),
    );

    /// Adds tasks that could lessen a violation by moving, leaving or coming in; or none, if it has
    /// gone. The state is indexed.
    fn culprits(
        &self,
        state: &Self::State,
        weights: &Self::Weights,
        slots: &Slots,
        violation: Self::Violation,
        culprits: &mut Vec<usize>,
    );

    /// Adds to `curve` how much more it would cost if these unplaced tasks had their slots, all
    /// shifted alike, than if they stayed out.
    fn add_cost(
        &self,
        state: &Self::State,
        weights: &Self::Weights,
        slots: &Slots,
        group: &[(usize, Slot)],
        curve: &mut Curve,
    );

    /// Raises the weight of a violation by about 1.
    fn raise(&self, weights: &mut Self::Weights, violation: Self::Violation);

    /// Keeps this share of what each weight has above 1.
    fn decay(&self, weights: &mut Self::Weights, kept: f64);
}

/// The weights of one resource or store, by time.
#[derive(Clone, Debug)]
pub(in crate::plan) struct TimeWeights(Profile);

impl TimeWeights {
    /// A weight of 1 is kept as so many steps.
    const ONE: i64 = 16;

    pub fn new() -> Self {
        Self(Profile::new([].into_iter()))
    }

    /// Merges the weights with `steps`, which are in time order from the one that holds when `span`
    /// begins. Gives each time in the span at which either changes, with the value and the weight.
    #[inline]
    pub fn beside(
        &self,
        steps: impl Iterator<Item = Step>,
        span: Span,
    ) -> impl Iterator<Item = (Ticks, i64, f64)> {
        let (mut steps, mut weights) = (steps, self.0.steps_from(span.from));
        let never = Step {
            time: Ticks::MAX,
            value: 0,
        };
        let (mut next_step, mut next_weight) = (
            steps.next().unwrap_or(never),
            weights.next().unwrap_or(never),
        );
        next_step.time = next_step.time.max(span.from);
        let (mut value, mut weight) = (0, 0);
        std::iter::from_fn(move || {
            let time = Some(next_step.time.min(next_weight.time)).filter(|&it| it < span.to)?;
            if next_step.time == time {
                (value, next_step) = (next_step.value, steps.next().unwrap_or(never));
            }
            if next_weight.time == time {
                (weight, next_weight) = (next_weight.value, weights.next().unwrap_or(never));
            }
            Some((time, value, 1.0 + weight as f64 / Self::ONE as f64))
        })
    }

    /// Each time from `time` on at which the weight changes, the first of them exactly that.
    pub fn steps_from(&self, time: Ticks) -> impl Iterator<Item = (Ticks, f64)> {
        (self.0.steps_from(time)).map(|it| (it.time, 1.0 + it.value as f64 / Self::ONE as f64))
    }

    pub fn raise(&mut self, span: Span, scale: Scale) {
        self.0
            .add(span, (Self::ONE as f64 * scale.rise(span.length())) as i64);
    }

    pub fn decay(&mut self, kept: f64) {
        if self.0.steps() > 1 {
            let mut steps: Vec<Step> = self.0.steps_from(DAWN).collect();
            steps
                .iter_mut()
                .for_each(|it| it.value = (it.value as f64 * kept) as i64);
            steps.dedup_by_key(|step| step.value);
            self.0 = Profile::new(steps.into_iter().skip(1));
        }
    }
}
