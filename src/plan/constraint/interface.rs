//! What every rule has to be able to do. No method has a default, so a new rule cannot miss one.

use crate::plan::slot::{Limits, Slot, Slots, SoftRules};
use crate::plan::source::Source;
use crate::plan::time::{Span, Stretch, Ticks};

/// One kind of rule: what the scenario says of it, by task and by mode.
///
/// A rule is *hard* if every schedule keeps it, and *soft* if a search may break it for a while.
pub(in crate::plan) trait Constraint: Sized {
    /// What the placed tasks have done, such as what they leave of each resource.
    type State: Clone;

    /// The rule with no tasks yet, and its state while none is placed.
    fn new(source: Source) -> (Self, Self::State);

    /// Adds the scenario's next task. It has a mode for each option, or else one.
    fn add_task(&mut self, source: Source, task: usize);

    /// Applies a slot with `sign` 1, and retracts it with -1. Nothing is checked.
    fn apply(&self, state: &mut Self::State, task: usize, slot: Slot, sign: i64);

    /// Has `state` keep what `conflicts` and `explain` need to know of these slots and all that are
    /// applied later. A search does without, and is the faster for it.
    fn index(&self, state: &mut Self::State, slots: &Slots);

    /// Narrows the limits of an unplaced task, or gives `None` if it can run nowhere. With a
    /// `horizon`, soft rules are kept up to then.
    fn narrow(
        &self,
        state: &Self::State,
        slots: &Slots,
        task: usize,
        limits: Limits,
        horizon: Option<Ticks>,
    ) -> Option<Limits>;

    /// The first stretch as wanted in which a mode may run.
    fn next_fit(
        &self,
        state: &Self::State,
        task: usize,
        mode: usize,
        wanted: Stretch,
        soft: SoftRules,
    ) -> Option<Span>;

    /// Shows `visit` the placed tasks that a hard rule may not allow beside this slot of an
    /// unplaced task, or beside its having none.
    fn conflicts(
        &self,
        state: &Self::State,
        slots: &Slots,
        task: usize,
        slot: Option<Slot>,
        visit: &mut impl FnMut(usize),
    );

    /// Whether it is a soft rule, and some task is subject to it.
    fn may_be_violated(&self) -> bool;

    /// Whether a soft rule is kept.
    fn is_satisfied(&self, state: &Self::State) -> bool;

    /// How far it is from that, in about as many tasks as would have to change.
    fn violation(&self, state: &Self::State) -> f64;

    /// Notes what the tasks that are not among the `free` ones ask of one that is.
    fn bound_from_outside(&self, slots: &Slots, task: usize, free: &[usize], at: &mut Boundary);

    /// The rule for a subproblem, and its state with the free tasks still applied.
    fn restrict(&self, state: &Self::State, cut: &Cut) -> (Self, Self::State);

    /// Why the rule is against an attempt to place a task or, with none, against the task's
    /// running at all. `None` if it is not. It names all of its own that would have to give way.
    fn explain(
        &self,
        state: &Self::State,
        slots: &Slots,
        source: Source,
        task: usize,
        attempt: Option<&Attempt>,
    ) -> Option<String>;
}

/// The first run that was considered for an unplaced task.
pub(in crate::plan) struct Attempt {
    pub slot: Slot,
    /// The last start that was considered with it.
    pub last_start: Ticks,
}

/// What the tasks that stay where they are ask of a subproblem's task.
pub(in crate::plan) struct Boundary {
    pub limits: Limits,
    /// One of them depends on it, so it may move but has to stay placed.
    pub is_needed: bool,
}

/// Where a subproblem lies in time.
#[derive(Clone, Copy)]
pub(in crate::plan) struct Zone {
    /// Free tasks run, and tear down, within this.
    pub span: Span,
    /// Whether their setups lie within it too, but for those of tasks that keep their start.
    pub holds_setups: bool,
    /// Whether the free tasks have to leave each store as they found it when the zone ends, so that
    /// other zones can change at the same time. Of a budget they may spend less.
    pub balances_stores: bool,
}

impl Zone {
    pub const ALWAYS: Self = Self {
        span: Span::ALWAYS,
        holds_setups: false,
        balances_stores: false,
    };
}

/// The part of a problem that a subproblem has, by places in the whole.
pub(in crate::plan) struct Cut<'a> {
    pub zone: Zone,
    /// If it balances stores, the budgets of which it may spend all that is left.
    pub budgets: &'a [usize],
    /// The free tasks, rising.
    pub tasks: &'a [usize],
    /// All their modes.
    pub all_modes: &'a [usize],
    /// The mode that each of the subproblem's stands for.
    pub modes: &'a [usize],
}
