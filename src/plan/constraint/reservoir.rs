//! Stores: tasks fill and drain them at their starts and ends, and each level stays from 0 to its
//! capacity. A soft rule, since a task that fills a store is seldom worth moving without one that
//! drains it. A store that needs more than steps from 0 is left to `flow`.

mod penalty;

use super::interface::{Attempt, Boundary, Constraint, Cut, Zone};
use super::shifts::{Shift, Shifts};
use crate::plan::lists::{Lists, distinct};
use crate::plan::slot::{Limits, Slot, Slots, SoftRules};
use crate::plan::source::Source;
use crate::plan::time::{Amount, Band, DAWN, FOREVER, Level, Span, Step, Stretch, Ticks};
use crate::scenario::{self, Edge};

/// All that a task does to one store.
#[derive(Clone, Copy, Debug)]
pub(in crate::plan) struct Change {
    pub store: usize,
    pub at_start: Amount,
    pub at_end: Amount,
}

impl Change {
    /// When the level moves for a run, and by how much.
    pub fn edges(&self, run: Span) -> [(Ticks, Amount); 2] {
        [(run.from, self.at_start), (run.to, self.at_end)]
    }
}

/// A step at which a store is out of range.
#[derive(Clone, Copy, Debug)]
pub(in crate::plan) struct Breach {
    pub store: usize,
    pub time: Ticks,
    pub level: Amount,
}

impl Breach {
    /// Whether the store is too full, and not too empty.
    pub fn overflows(self) -> bool {
        self.level > 0
    }
}

#[derive(Clone, Debug)]
pub(in crate::plan) struct Reservoir {
    /// By task.
    pub changes: Lists<Change>,
    /// By store.
    traffic: Vec<Traffic>,
}

/// What all the tasks that change one store have in common.
#[derive(Clone, Copy, Debug, Default)]
struct Traffic {
    /// The sum of the sizes of their changes, and their number.
    sizes: f64,
    count: usize,
    /// Whether any drains it, and whether any fills it.
    directions: [bool; 2],
}

#[derive(Clone, Debug, Default)]
pub(in crate::plan) struct Stores {
    pub levels: Vec<Level>,
    /// Kept once that has been asked for.
    shifts: Option<Shifts>,
}

impl Stores {
    /// The earliest of those in force from `time` on.
    pub fn first_breach(&self, time: Ticks) -> Option<Breach> {
        let breaches = self.levels.iter().enumerate().filter_map(|(store, level)| {
            let Step { time, value: level } = level.first_breach(time)?;
            Some(Breach { store, time, level })
        });
        breaches.min_by_key(|breach| breach.time)
    }

    /// The shifts up to a breach that moved the level toward it, the latest first.
    pub fn shifts_toward(&self, breach: Breach) -> impl Iterator<Item = Shift> {
        self.shifts()
            .up_to(breach.store, breach.overflows(), breach.time)
    }

    fn shifts(&self) -> &Shifts {
        self.shifts.as_ref().expect("the state has been indexed")
    }
}

impl Reservoir {
    fn with_stores(levels: Vec<Level>) -> (Self, Stores) {
        let rule = Self {
            changes: Lists::default(),
            traffic: vec![Traffic::default(); levels.len()],
        };
        let shifts = None;
        (rule, Stores { levels, shifts })
    }

    fn push(&mut self, changes: impl Iterator<Item = Change>) {
        self.changes.push(changes.inspect(|change| {
            let traffic = &mut self.traffic[change.store];
            traffic.sizes += change.at_start.abs().max(change.at_end.abs()) as f64;
            traffic.count += 1;
            for amount in [change.at_start, change.at_end]
                .into_iter()
                .filter(|&it| it != 0)
            {
                traffic.directions[usize::from(amount > 0)] = true;
            }
        }));
    }

    /// The mean size of the changes to a store, and at least 1.
    fn typical_change(&self, store: usize) -> f64 {
        let Traffic { sizes, count, .. } = self.traffic[store];
        (sizes / count.max(1) as f64).max(1.0)
    }

    /// Whether a store is a budget: only ever drained, or only ever filled.
    pub fn is_budget(&self, store: usize) -> bool {
        self.traffic[store].directions != [true; 2]
    }

    pub fn shifts(&self, task: usize, run: Span) -> impl Iterator<Item = Shift> {
        self.changes[task].iter().flat_map(move |change| {
            let edges = change.edges(run).into_iter().filter(|edge| edge.1 != 0);
            edges.map(move |(time, amount)| Shift {
                store: change.store,
                fills: amount > 0,
                time,
                task,
            })
        })
    }

    /// For a task that has failed: takes back the changes at its end with `sign` 1, and makes them
    /// again with -1.
    pub fn cancel_end(&self, state: &mut Stores, task: usize, run: Span, sign: i64) {
        for change in &self.changes[task] {
            state.levels[change.store].add(run.to, -sign * change.at_end);
        }
    }

    /// The stores that a run of an unplaced task would take out of range: each, whether it would
    /// overflow, and when.
    pub fn breaches_by(
        &self,
        state: &Stores,
        task: usize,
        run: Span,
    ) -> impl Iterator<Item = (usize, bool, Ticks)> {
        self.changes[task].iter().filter_map(move |change| {
            let (level, net) = (&state.levels[change.store], change.at_start + change.at_end);
            let stretches = [(run, change.at_start), (Span::new(run.to, FOREVER), net)];
            stretches.into_iter().find_map(|(span, amount)| {
                let time = level
                    .first_outside(level.accepting(amount), span.from)?
                    .time
                    .max(span.from);
                (time < span.to).then_some((change.store, amount > 0, time))
            })
        })
    }

    /// The words for a store above its capacity, or else below its floor.
    pub fn limit_passed(source: Source, store: usize, overflows: bool) -> String {
        let scenario::Store {
            name,
            capacity,
            floor,
            ..
        } = source.store(store);
        match overflows {
            true => format!("{name} above {capacity}"),
            false => format!("{name} below {floor}"),
        }
    }

    /// Puts into words the stores that a run would take out of range, if there are any.
    pub(super) fn explain_breaches(
        source: Source,
        run: Span,
        breaches: impl Iterator<Item = (usize, bool, Ticks)>,
    ) -> Option<String> {
        let words = |(store, overflows, time)| {
            format!(
                "{} at {}",
                Self::limit_passed(source, store, overflows),
                source.time(time)
            )
        };
        let breaches = breaches
            .map(words)
            .reduce(|first, next| format!("{first} and {next}"))?;
        Some(format!(
            "started at {}, it would take {breaches}",
            source.time(run.from)
        ))
    }
}

impl Constraint for Reservoir {
    type State = Stores;

    fn new(source: Source) -> (Self, Stores) {
        let stores = source.scenario.stores.iter().zip(&source.grids.stores);
        let levels = stores
            .zip(&source.grids.flows)
            .map(|((store, grid), flow_grid)| {
                // One that has any of the last three has a flow grid, and is not this rule's.
                let scenario::Store {
                    name: _,
                    capacity,
                    initial,
                    floor: _,
                    clamp: _,
                    flows: _,
                } = *store;
                let initial = flow_grid.map_or(grid.nearest(initial), |_| 0);
                Level::new(grid.nearest(capacity), initial, [].into_iter())
            });
        Self::with_stores(levels.collect())
    }

    fn add_task(&mut self, source: Source, task: usize) {
        let change = |&scenario::Change { store, amount, at }| {
            let amount = source.grids.stores[store.index()].nearest(amount);
            let (at_start, at_end) = match at {
                Edge::Start => (amount, 0),
                Edge::End => (0, amount),
            };
            Change {
                store: store.index(),
                at_start,
                at_end,
            }
        };
        let is_own = |it: &&scenario::Change| source.grids.flows[it.store.index()].is_none();
        let mut changes =
            Vec::from_iter(source.task(task).changes.iter().filter(is_own).map(change));
        changes.sort_unstable_by_key(|change| change.store);
        changes.dedup_by(|next, sum| {
            let same = next.store == sum.store;
            if same {
                sum.at_start += next.at_start;
                sum.at_end += next.at_end;
            }
            same
        });
        self.push(
            changes
                .into_iter()
                .filter(|it| (it.at_start, it.at_end) != (0, 0)),
        );
    }

    #[inline(always)]
    fn apply(&self, state: &mut Stores, task: usize, slot: Slot, sign: i64) {
        for change in &self.changes[task] {
            for (time, amount) in change.edges(slot.run) {
                state.levels[change.store].add(time, sign * amount);
            }
        }
        if let Some(shifts) = &mut state.shifts {
            shifts.update(self.shifts(task, slot.run), sign);
        }
    }

    fn index(&self, state: &mut Stores, slots: &Slots) {
        let runs = (slots.iter().enumerate()).filter_map(|(task, it)| Some((task, (*it)?.run)));
        state.shifts = Some(Shifts::new(
            runs.flat_map(|(task, run)| self.shifts(task, run)),
        ));
    }

    /// A task's net change lasts, so it has to come after the last time at which it would not fit.
    #[inline(always)]
    fn narrow(
        &self,
        state: &Stores,
        _: &Slots,
        task: usize,
        mut limits: Limits,
        horizon: Option<Ticks>,
    ) -> Option<Limits> {
        let Some(horizon) = horizon else {
            return Some(limits);
        };
        for change in &self.changes[task] {
            let (level, net) = (&state.levels[change.store], change.at_start + change.at_end);
            let settled = match net {
                0 => DAWN,
                _ if !limits.soft.keep_store(change.store) => DAWN,
                _ => level.settles(level.accepting(net), horizon),
            };
            if settled == FOREVER {
                return None;
            }
            let edge = limits.edge_mut(if change.at_end == 0 {
                Edge::Start
            } else {
                Edge::End
            });
            edge.from = edge.from.max(settled);
        }
        Some(limits)
    }

    /// Between its two changes to a store, a task needs room for the first alone.
    #[inline(always)]
    fn next_fit(
        &self,
        state: &Stores,
        task: usize,
        _: usize,
        mut wanted: Stretch,
        soft: SoftRules,
    ) -> Option<Span> {
        let changes = match soft != SoftRules::Ignored && wanted.least > 0 {
            true => &self.changes[task],
            false => &[],
        };
        let (mut end, mut agreed, mut turn) = (FOREVER, 0, 0);
        while agreed < changes.len() {
            let change = changes[turn];
            if change.at_start != 0 && change.at_end != 0 && soft.keep_store(change.store) {
                let level = &state.levels[change.store];
                let room = level.room(level.accepting(change.at_start), wanted)?;
                if room.from > wanted.begins.from {
                    (wanted.begins.from, end, agreed) = (room.from, FOREVER, 0);
                }
                end = end.min(room.to);
            }
            (agreed, turn) = (agreed + 1, (turn + 1) % changes.len());
        }
        Some(Span::new(wanted.begins.from, end))
    }

    fn conflicts(
        &self,
        _: &Stores,
        _: &Slots,
        _: usize,
        _: Option<Slot>,
        _: &mut impl FnMut(usize),
    ) {
    }

    fn may_be_violated(&self) -> bool {
        self.changes.total() > 0
    }

    fn is_satisfied(&self, state: &Stores) -> bool {
        state.first_breach(DAWN).is_none()
    }

    /// What would spill over or be lacking, in typical changes.
    fn violation(&self, state: &Stores) -> f64 {
        let stores = state.levels.iter().enumerate();
        (stores.map(|(store, level)| level.spill() as f64 / self.typical_change(store))).sum()
    }

    /// The others' changes are in the levels that `restrict` cuts out.
    fn bound_from_outside(&self, _: &Slots, _: usize, _: &[usize], _: &mut Boundary) {}

    fn restrict(&self, state: &Stores, cut: &Cut) -> (Self, Stores) {
        let all = cut.tasks.iter().flat_map(|&task| &self.changes[task]);
        let stores = distinct(all.map(|change| change.store));
        let levels = stores.iter().map(|&store| {
            let level = &state.levels[store];
            match cut.zone.balances_stores && self.is_budget(store) {
                true => {
                    let (fills, is_owner) = (
                        self.traffic[store].directions[1],
                        cut.budgets.contains(&store),
                    );
                    cut_budget(level, cut.zone.span, fills, is_owner)
                }
                false => cut_level(level, cut.zone),
            }
        });
        let (mut rule, state) = Self::with_stores(levels.collect());
        for &task in cut.tasks {
            rule.push(self.changes[task].iter().map(|change| Change {
                store: stores.partition_point(|&store| store < change.store),
                ..*change
            }));
        }
        (rule, state)
    }

    fn explain(
        &self,
        state: &Stores,
        _: &Slots,
        source: Source,
        task: usize,
        attempt: Option<&Attempt>,
    ) -> Option<String> {
        let run = attempt?.slot.run;
        Self::explain_breaches(source, run, self.breaches_by(state, task, run))
    }
}

/// A store's level within a zone. All that follows is summed up in two steps, at its extremes.
fn cut_level(store: &Level, zone: Zone) -> Level {
    let Span { from, to } = zone.span;
    let within = store.steps_from(from).filter(|step| step.time >= from);
    let Band { low, high } = match zone.balances_stores {
        true => Band {
            low: 0,
            high: store.capacity,
        },
        false => store.extremes_from(to + 1),
    };
    let after = [(to + 1, low), (to + 2, high)].map(|(time, value)| Step { time, value });
    let after = after.into_iter().filter(|_| to < FOREVER);
    let steps = within.take_while(|step| step.time <= to).chain(after);
    Level::new(store.capacity, store.at(from - 1), steps)
}

/// What the tasks within `span` may spend of a budget: what they do now, and if they own it, all
/// that is left.
fn cut_budget(store: &Level, span: Span, fills: bool, is_owner: bool) -> Level {
    let (first, last, end) = (
        store.at(span.from - 1),
        store.at(span.to),
        store.at(FOREVER),
    );
    let left = if fills { store.capacity - end } else { end };
    let allowance = (last - first).abs() + left * Amount::from(is_owner);
    let initial = if fills { 0 } else { allowance };
    let within = store
        .steps_from(span.from)
        .filter(|step| step.time >= span.from);
    let steps = within
        .take_while(|step| step.time <= span.to)
        .map(|step| Step {
            time: step.time,
            value: step.value - first + initial,
        });
    Level::new(allowance, initial, steps)
}
