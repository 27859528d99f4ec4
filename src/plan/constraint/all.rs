//! The list of rules, and all of them together as one. They are plain fields, so a rule that a
//! scenario does not use costs a test of an empty list.

use super::cumulative::Cumulative;
use super::flow::Flow;
use super::interface::{Attempt, Boundary, Constraint, Cut};
use super::penalty::{Penalty, Scale};
use super::reservoir::Reservoir;
use super::sequence::Sequence;
use super::temporal::Temporal;
use crate::plan::slot::{Limits, Slot, Slots, SoftRules};
use crate::plan::source::Source;
use crate::plan::time::{Curve, FOREVER, Span, Stretch, Ticks};

macro_rules! constraints {
    ($($rule:ident: $kind:ident),* $(,)?) => {
        #[derive(Clone, Debug)]
        pub(in crate::plan) struct Constraints {
            $(pub $rule: $kind),*
        }

        #[derive(Clone, Debug, Default)]
        pub(in crate::plan) struct States {
            $(pub $rule: <$kind as Constraint>::State),*
        }

        impl Constraint for Constraints {
            type State = States;

            fn new(source: Source) -> (Self, States) {
                $(let $rule = <$kind>::new(source);)*
                (Self { $($rule: $rule.0),* }, States { $($rule: $rule.1),* })
            }

            fn add_task(&mut self, source: Source, task: usize) {
                $(self.$rule.add_task(source, task);)*
            }

            #[inline(always)]
            fn apply(&self, states: &mut States, task: usize, slot: Slot, sign: i64) {
                $(self.$rule.apply(&mut states.$rule, task, slot, sign);)*
            }

            fn index(&self, states: &mut States, slots: &Slots) {
                $(self.$rule.index(&mut states.$rule, slots);)*
            }

            #[inline(always)]
            fn narrow(
                &self,
                states: &States,
                slots: &Slots,
                task: usize,
                mut limits: Limits,
                horizon: Option<Ticks>,
            ) -> Option<Limits> {
                $(limits = self.$rule.narrow(&states.$rule, slots, task, limits, horizon)?;)*
                Some(limits)
            }

            /// Each rule in turn moves the start to where it has room, until all agree.
            #[inline(always)]
            fn next_fit(
                &self,
                states: &States,
                task: usize,
                mode: usize,
                mut wanted: Stretch,
                soft: SoftRules,
            ) -> Option<Span> {
                'again: loop {
                    // Until a rule has answered, a later start contradicts none.
                    let mut end = None;
                    $(
                        let fit = self.$rule.next_fit(&states.$rule, task, mode, wanted, soft)?;
                        let is_later = fit.from > wanted.begins.from;
                        wanted.begins.from = fit.from;
                        if is_later && end.is_some() {
                            continue 'again;
                        }
                        end = Some(fit.to.min(end.unwrap_or(FOREVER)));
                    )*
                    return end.map(|end| Span::new(wanted.begins.from, end));
                }
            }

            fn conflicts(
                &self,
                states: &States,
                slots: &Slots,
                task: usize,
                slot: Option<Slot>,
                visit: &mut impl FnMut(usize),
            ) {
                $(self.$rule.conflicts(&states.$rule, slots, task, slot, visit);)*
            }

            fn may_be_violated(&self) -> bool {
                $(self.$rule.may_be_violated())||*
            }

            fn is_satisfied(&self, states: &States) -> bool {
                $(self.$rule.is_satisfied(&states.$rule))&&*
            }

            fn violation(&self, states: &States) -> f64 {
                0.0 $(+ self.$rule.violation(&states.$rule))*
            }

            fn bound_from_outside(
                &self,
                slots: &Slots,
                task: usize,
                free: &[usize],
                at: &mut Boundary,
            ) {
                $(self.$rule.bound_from_outside(slots, task, free, at);)*
            }

            fn restrict(&self, states: &States, cut: &Cut) -> (Self, States) {
                $(let $rule = self.$rule.restrict(&states.$rule, cut);)*
                (Self { $($rule: $rule.0),* }, States { $($rule: $rule.1),* })
            }

            /// What every rule has to say.
            fn explain(
                &self,
                states: &States,
                slots: &Slots,
                source: Source,
                task: usize,
                attempt: Option<&Attempt>,
            ) -> Option<String> {
                let all = [$(self.$rule.explain(&states.$rule, slots, source, task, attempt)),*];
                all.into_iter().flatten().reduce(|first, next| format!("{first}; and {next}"))
            }
        }

        pub(in crate::plan) struct Weights {
            $($rule: <$kind as Penalty>::Weights),*
        }

        #[derive(Clone, Copy, Debug)]
        pub(in crate::plan) enum AnyViolation {
            $($kind(<$kind as Penalty>::Violation)),*
        }

        impl Penalty for Constraints {
            type Weights = Weights;
            type Violation = AnyViolation;

            fn weights(&self, states: &States, windows: &[Span], scale: Scale) -> Weights {
                Weights { $($rule: self.$rule.weights(&states.$rule, windows, scale)),* }
            }

            fn violations(
                &self,
                states: &States,
                slots: &Slots,
                visit: &mut impl FnMut(AnyViolation, Ticks),
            ) {
                $(self.$rule.violations(&states.$rule, slots, &mut |it, time| {
                    visit(AnyViolation::$kind(it), time)
                });)*
            }

            fn culprits(
                &self,
                states: &States,
                weights: &Weights,
                slots: &Slots,
                violation: AnyViolation,
                culprits: &mut Vec<usize>,
            ) {
                match violation {
                    $(AnyViolation::$kind(it) => {
                        self.$rule.culprits(&states.$rule, &weights.$rule, slots, it, culprits)
                    })*
                }
            }

            fn add_cost(
                &self,
                states: &States,
                weights: &Weights,
                slots: &Slots,
                group: &[(usize, Slot)],
                curve: &mut Curve,
            ) {
                $(self.$rule.add_cost(&states.$rule, &weights.$rule, slots, group, curve);)*
            }

            fn raise(&self, weights: &mut Weights, violation: AnyViolation) {
                match violation {
                    $(AnyViolation::$kind(it) => self.$rule.raise(&mut weights.$rule, it),)*
                }
            }

            fn decay(&self, weights: &mut Weights, kept: f64) {
                $(self.$rule.decay(&mut weights.$rule, kept);)*
            }
        }
    };
}

// The rule that most often moves a start comes first.
constraints! {
    cumulative: Cumulative,
    reservoir: Reservoir,
    temporal: Temporal,
    sequence: Sequence,
    flow: Flow,
}
