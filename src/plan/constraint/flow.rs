//! Stores that flow, or have a floor, a clamp, changes under options or a measured level. A soft rule.
//!
//! A *driven* store changes whatever the plan, so no plan may be able to keep it in range. It makes no
//! schedule infeasible: plans rank by its *excursion*, the integral of its distance from the range.

mod penalty;

use super::interface::{Attempt, Boundary, Constraint, Cut};
use super::reservoir::Reservoir;
use super::shifts::{Shift, Shifts};
use crate::plan::grid::FlowGrid;
use crate::plan::lists::{Lists, distinct};
use crate::plan::slot::{Limits, Slot, Slots, SoftRules};
use crate::plan::source::Source;
use crate::plan::time::{Effect, FOREVER, FlowLevel, Span, Stray, Stretch, Ticks};
use crate::scenario::{self, Edge, StoreFlow, Way};

/// Excursions that differ by less than this share are the same but for rounding.
const ROUNDING: f64 = 1e-9;

/// Whether one excursion is less than another, and not just by rounding.
pub(in crate::plan) fn is_below(area: f64, other: f64) -> bool {
    area < other * (1.0 - ROUNDING)
}

/// What the rule knows of one store.
#[derive(Clone, Copy, Debug, Default)]
struct Tank {
    is_driven: bool,
    capacity: f64,
    /// The sum of the sizes of the effects on it, the sum of the lengths of their runs, and their number.
    sizes: f64,
    lengths: f64,
    count: usize,
}

impl Tank {
    fn typical_effect(&self) -> f64 {
        if self.sizes > 0.0 {
            self.sizes / self.count as f64
        } else {
            self.capacity
        }
    }

    fn typical_length(&self) -> f64 {
        (self.lengths / self.count.max(1) as f64).max(1.0)
    }
}

#[derive(Clone, Debug, Default)]
pub(in crate::plan) struct Flow {
    /// By mode: stores, rising, and the effects on them.
    effects: Lists<(usize, Effect)>,
    /// By task, the mode after its last.
    mode_ends: Vec<usize>,
    /// By store, or none if no store is this rule's.
    tanks: Vec<Tank>,
    /// The stores that are this rule's.
    stores: Vec<usize>,
    /// The horizon, if there is one.
    horizon: Option<Ticks>,
    /// When the last flow that is no task's ends.
    last_flow: Ticks,
}

#[derive(Clone, Debug, Default)]
pub(in crate::plan) struct Flows {
    /// By store, as the tanks are.
    pub levels: Vec<FlowLevel>,
    /// An excursion above this counts as a violation. A search sets it, so as not to lose ground.
    tolerance: Option<f64>,
    /// Kept once that has been asked for.
    shifts: Option<Shifts>,
}

impl Flows {
    pub fn shifts(&self) -> &Shifts {
        self.shifts.as_ref().expect("the state has been indexed")
    }
}

impl Flow {
    #[inline]
    pub fn effects(&self, mode: usize) -> &[(usize, Effect)] {
        if self.stores.is_empty() {
            &[]
        } else {
            &self.effects[mode]
        }
    }

    /// The stores that are this rule's.
    pub fn stores(&self) -> &[usize] {
        &self.stores
    }

    fn modes_of(&self, task: usize) -> std::ops::Range<usize> {
        task.checked_sub(1).map_or(0, |it| self.mode_ends[it])..self.mode_ends[task]
    }

    pub fn is_driven(&self, store: usize) -> bool {
        self.tanks[store].is_driven
    }

    pub fn driven(&self) -> impl Iterator<Item = usize> {
        self.stores
            .iter()
            .copied()
            .filter(|&store| self.is_driven(store))
    }

    /// In shares of their capacities times ticks. Without a horizon it is counted up to the last flow,
    /// or to the `finish` if that is later.
    pub fn excursion(&self, state: &Flows, finish: impl Fn() -> Ticks) -> f64 {
        let until = || self.horizon.unwrap_or_else(|| self.last_flow.max(finish()));
        self.driven().fold(0.0, |sum, it| {
            sum + state.levels[it].area(until) / self.tanks[it].capacity
        })
    }

    /// The time up to which stores are judged, in a plan that has this finish.
    pub fn judged_until(&self, finish: Ticks) -> Ticks {
        self.horizon.unwrap_or(self.last_flow).max(finish)
    }

    /// A store that no plan of a run can keep in range is planned as a driven one.
    pub fn set_driven(&mut self, store: usize, is_driven: bool) {
        self.tanks[store].is_driven = is_driven;
    }

    /// From now on, more of an excursion than there is counts as a violation.
    pub fn cap_excursion(&self, state: &mut Flows) {
        state.tolerance = Some(self.excursion(state, || 0));
    }

    /// Whether the excursion is below its cap.
    pub fn is_below_cap(&self, state: &Flows) -> bool {
        state
            .tolerance
            .is_some_and(|cap| cap > 0.0 && is_below(self.excursion(state, || 0), cap))
    }

    /// By how much the excursion exceeds a cap that is above zero.
    fn above_cap(&self, state: &Flows) -> f64 {
        let cap = state.tolerance.filter(|&cap| cap > 0.0);
        cap.map_or(0.0, |cap| {
            (self.excursion(state, || 0) - cap * (1.0 + ROUNDING)).max(0.0)
        })
    }

    /// The stores that have to be in range.
    fn strict(&self, state: &Flows) -> impl Iterator<Item = usize> {
        let is_capped_at_zero = state.tolerance == Some(0.0);
        self.stores
            .iter()
            .copied()
            .filter(move |&it| is_capped_at_zero || !self.is_driven(it))
    }

    /// The earliest stretch from `time` on in which any store is out of range, with that store.
    pub fn first_stray(&self, state: &Flows, time: Ticks) -> Option<(usize, Stray)> {
        let strays = self
            .stores
            .iter()
            .filter_map(|&it| Some((it, state.levels[it].first_stray(time)?)));
        strays.min_by_key(|it| it.1.span.from)
    }

    /// The moves of levels by a slot. A flow counts where it begins.
    pub fn shifts(&self, task: usize, Slot { mode, run }: Slot) -> impl Iterator<Item = Shift> {
        self.effects(mode).iter().flat_map(move |&(store, effect)| {
            let parts = effect
                .parts(1)
                .into_iter()
                .zip([run.from, run.from, run.to]);
            parts
                .filter(|it| it.0 != 0)
                .map(move |(amount, time)| Shift {
                    store,
                    fills: amount > 0,
                    time,
                    task,
                })
        })
    }

    /// For a task that has failed: takes back the changes at its end with `sign` 1, and makes them
    /// again with -1.
    pub fn cancel_end(&self, state: &mut Flows, slot: Slot, sign: i64) {
        for &(store, Effect { at_end, .. }) in self.effects(slot.mode) {
            state.levels[store].add(
                slot.run,
                Effect {
                    at_end,
                    ..Effect::default()
                }
                .times(-sign),
            );
        }
    }

    /// The first stretch of `starts` at all of which a run of a mode takes no store farther out of range.
    /// Each store in turn moves the start to where it has room, until all agree.
    pub fn first_fit(
        &self,
        state: &Flows,
        mode: usize,
        length: Ticks,
        starts: Span,
        soft: SoftRules,
    ) -> Option<Span> {
        let effects = self.effects(mode);
        let (mut found, mut agreed) = (starts, 0);
        for &(store, effect) in effects.iter().cycle() {
            if agreed == effects.len() {
                break;
            }
            if soft.keep_store(store) {
                let fit = state.levels[store].first_fit(
                    effect,
                    length,
                    Span::new(found.from, starts.to),
                )?;
                (found, agreed) = if fit.from > found.from {
                    (fit, 0)
                } else {
                    (found.and(fit), agreed)
                };
            }
            agreed += 1;
        }
        Some(found).filter(|it| it.length() >= 0)
    }

    /// Whether a run of a mode that fits would also do so if it ended earlier.
    pub fn may_end_early(&self, mode: usize) -> bool {
        self.effects(mode)
            .iter()
            .all(|(_, it)| it.at_end == 0 && !(it.moves(true) && it.moves(false)))
    }

    /// The stores that a slot of an unplaced task would take farther out of range: each, whether it
    /// would overflow, and when.
    pub fn breaches_by(
        &self,
        state: &Flows,
        slot: Slot,
    ) -> impl Iterator<Item = (usize, bool, Ticks)> {
        self.effects(slot.mode)
            .iter()
            .filter_map(move |&(store, effect)| {
                let breach = state.levels[store].breach_by(slot.run, effect)?;
                Some((store, breach.overflows, breach.time))
            })
    }

    #[inline(never)]
    fn apply_effects(&self, state: &mut Flows, task: usize, slot: Slot, sign: i64) {
        for &(store, effect) in &self.effects[slot.mode] {
            state.levels[store].add(slot.run, effect.times(sign));
        }
        if let Some(shifts) = &mut state.shifts {
            shifts.update(self.shifts(task, slot), sign);
        }
    }
}

impl Constraint for Flow {
    type State = Flows;

    fn new(source: Source) -> (Self, Flows) {
        let (grids, time) = (&source.grids.flows, source.grids.time);
        let stores = Vec::from_iter((0..grids.len()).filter(|&it| grids[it].is_some()));
        let count = if stores.is_empty() { 0 } else { grids.len() };
        let (mut tanks, mut levels) = (
            vec![Tank::default(); count],
            vec![FlowLevel::default(); count],
        );
        let (horizon, mut last_flow) = (source.scenario.horizon.map(|it| time.nearest(it)), 0);
        for (index, grid) in grids.iter().enumerate() {
            let Some(grid) = *grid else { continue };
            let scenario::Store {
                name: _,
                capacity,
                initial,
                floor,
                clamp,
                ref flows,
            } = *source.store(index);
            let flow = |&StoreFlow { rate, span }| {
                let span = Span::new(
                    time.nearest(span.start),
                    time.limit(span.end).min(horizon.unwrap_or(FOREVER)),
                );
                last_flow = last_flow.max(span.to);
                (span.length() > 0).then(|| (span, grid.rate(rate)))
            };
            let limits = [floor, capacity].map(|it| grid.level(it));
            levels[index] = FlowLevel::new(
                limits,
                clamp,
                grid.level(initial),
                flows.iter().filter_map(flow),
            );
            (tanks[index].is_driven, tanks[index].capacity) =
                (grid.is_driven, limits[1].max(1) as f64);
        }
        let rule = Self {
            effects: Lists::default(),
            mode_ends: Vec::new(),
            tanks,
            stores,
            horizon,
            last_flow,
        };
        (
            rule,
            Flows {
                levels,
                ..Flows::default()
            },
        )
    }

    fn add_task(&mut self, source: Source, task: usize) {
        if self.stores.is_empty() {
            return;
        }
        for way in source.task(task).ways() {
            let effects = effects_of(way, &source.grids.flows);
            let duration = way
                .option
                .and_then(|it| it.duration)
                .unwrap_or(way.task.duration);
            let length = source.grids.time.nearest(duration);
            for (store, effect) in &effects {
                let tank = &mut self.tanks[*store];
                tank.sizes += effect
                    .parts(length)
                    .iter()
                    .map(|it| it.abs() as f64)
                    .sum::<f64>();
                (tank.lengths, tank.count) = (tank.lengths + length as f64, tank.count + 1);
            }
            self.effects.push(effects);
        }
        self.mode_ends.push(self.effects.len());
    }

    #[inline(always)]
    fn apply(&self, state: &mut Flows, task: usize, slot: Slot, sign: i64) {
        if !self.stores.is_empty() {
            self.apply_effects(state, task, slot, sign);
        }
    }

    fn index(&self, state: &mut Flows, slots: &Slots) {
        let slots = if self.stores.is_empty() { &[] } else { slots };
        let placed = slots
            .iter()
            .enumerate()
            .filter_map(|(task, it)| Some((task, (*it)?)));
        state.shifts = Some(Shifts::new(
            placed.flat_map(|(task, slot)| self.shifts(task, slot)),
        ));
    }

    #[inline(always)]
    fn narrow(
        &self,
        _: &Flows,
        _: &Slots,
        _: usize,
        limits: Limits,
        _: Option<Ticks>,
    ) -> Option<Limits> {
        Some(limits)
    }

    /// Whether a run fits depends on its length, which a stretch cannot say. So `Room` narrows each
    /// opening that the other rules leave, by `first_fit`.
    #[inline(always)]
    fn next_fit(
        &self,
        _: &Flows,
        _: usize,
        _: usize,
        wanted: Stretch,
        _: SoftRules,
    ) -> Option<Span> {
        Some(Span::new(wanted.begins.from, FOREVER))
    }

    fn conflicts(
        &self,
        _: &Flows,
        _: &Slots,
        _: usize,
        _: Option<Slot>,
        _: &mut impl FnMut(usize),
    ) {
    }

    fn may_be_violated(&self) -> bool {
        self.effects.total() > 0
    }

    #[inline]
    fn is_satisfied(&self, state: &Flows) -> bool {
        self.stores.is_empty()
            || (self.strict(state).all(|it| state.levels[it].is_in_range())
                && self.above_cap(state) == 0.0)
    }

    /// How far out of range the levels go, in typical effects.
    #[inline]
    fn violation(&self, state: &Flows) -> f64 {
        let depths = self
            .strict(state)
            .map(|it| state.levels[it].depth() / self.tanks[it].typical_effect());
        let typical_area = |it: &Tank| it.typical_effect() / it.capacity * it.typical_length();
        let above_cap = match self.above_cap(state) {
            0.0 => 0.0,
            excess => {
                excess
                    / self
                        .driven()
                        .map(|it| typical_area(&self.tanks[it]))
                        .fold(f64::MAX, f64::min)
            }
        };
        depths.fold(above_cap, |sum, depth| sum + depth)
    }

    /// The others' effects are in the levels that `restrict` cuts out.
    fn bound_from_outside(&self, _: &Slots, _: usize, _: &[usize], _: &mut Boundary) {}

    fn restrict(&self, state: &Flows, cut: &Cut) -> (Self, Flows) {
        let (mut rule, mut levels) = (Self::default(), Vec::new());
        if !self.stores.is_empty() {
            let stores = distinct(
                cut.modes
                    .iter()
                    .flat_map(|&it| &self.effects[it])
                    .map(|it| it.0),
            );
            for &mode in cut.modes {
                let renumbered =
                    |&(store, effect)| (stores.partition_point(|&it| it < store), effect);
                rule.effects.push(self.effects[mode].iter().map(renumbered));
            }
            let mut modes = cut.modes.iter().peekable();
            for &task in cut.tasks {
                while modes
                    .next_if(|it| self.modes_of(task).contains(it))
                    .is_some()
                {}
                rule.mode_ends.push(cut.modes.len() - modes.len());
            }
            rule.tanks = stores.iter().map(|&it| self.tanks[it]).collect();
            (rule.stores, rule.horizon, rule.last_flow) =
                ((0..stores.len()).collect(), self.horizon, self.last_flow);
            levels = stores
                .iter()
                .map(|&it| state.levels[it].cut(cut.zone.span))
                .collect();
        }
        (
            rule,
            Flows {
                levels,
                ..Flows::default()
            },
        )
    }

    fn explain(
        &self,
        state: &Flows,
        _: &Slots,
        source: Source,
        _: usize,
        attempt: Option<&Attempt>,
    ) -> Option<String> {
        let slot = attempt?.slot;
        Reservoir::explain_breaches(source, slot.run, self.breaches_by(state, slot))
    }
}

/// All that one way to run a task does to each store that has a flow grid.
fn effects_of(way: Way, grids: &[Option<FlowGrid>]) -> Vec<(usize, Effect)> {
    let mut effects = std::collections::BTreeMap::<usize, Effect>::new();
    for &scenario::Change { store, amount, at } in way.changes() {
        if let Some(grid) = grids[store.index()] {
            let effect = effects.entry(store.index()).or_default();
            *(if at == Edge::Start {
                &mut effect.at_start
            } else {
                &mut effect.at_end
            }) += grid.level(amount);
        }
    }
    for &scenario::Flow { store, rate } in way.flows() {
        let grid = grids[store.index()].expect("a store that has a flow has a flow grid");
        effects.entry(store.index()).or_default().rate += grid.rate(rate);
    }
    effects
        .into_iter()
        .filter(|it| it.1 != Effect::default())
        .collect()
}
