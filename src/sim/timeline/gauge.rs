//! The level of a store that flows, has a floor or a clamp, or is measured, as a run goes on.
//!
//! A measurement is only noted, as the host gave it. It becomes exact when something depends on it.

use std::{cell::Cell, collections::BTreeMap, sync::Arc};

use smallvec::SmallVec;

use super::{Phase, Timeline, outlook::Outlook};
use crate::{
    event::Time,
    plan::revise::{Dynamics, Measurement, Point, Quantity},
    scenario::{Decimal, Edge, Scenario, StoreId, TaskId},
};

/// The edges that a store has last been changed by, all at one time on the clock.
#[derive(Clone, Copy, Debug)]
pub(super) struct Instant {
    pub clock: Time,
    /// That of the first of them.
    pub time: Decimal,
    pub changes: Quantity,
}

/// All of a gauge that a checkpoint holds.
#[derive(Clone, Copy, Debug)]
pub(super) struct Reading {
    /// At the last edge or measurement.
    pub point: Point,
    pub instant: Option<Instant>,
    pub last: Option<Measurement>,
    /// The last measurement when the store's plan last changed, or had to be looked at again.
    pub basis: Option<Measurement>,
}

#[derive(Clone, Debug)]
pub(super) struct Gauge {
    /// That of its measurements in the trace.
    pub label: Arc<str>,
    epoch: Decimal,
    dynamics: Arc<Dynamics>,
    reading: Reading,
    /// A measurement that `reading` does not have yet.
    fresh: Option<(Time, f64)>,
    /// The point, taken on through the changes of the store's own rate, so that none is passed twice.
    ahead: Cell<Option<Point>>,
    /// It follows from the plan and the basis, and is made when it is first needed.
    pub outlook: Option<Outlook>,
}

impl Gauge {
    pub fn new(scenario: &Scenario, store: StoreId, reading: Reading) -> Self {
        Self {
            label: format!("{} measured", scenario.stores[store].name).into(),
            epoch: scenario.epoch,
            dynamics: Dynamics::of(scenario, store).into(),
            reading,
            fresh: None,
            ahead: Cell::new(None),
            outlook: None,
        }
    }

    /// With any fresh measurement.
    pub fn reading(&self) -> Reading {
        let mut reading = self.reading;
        if let Some((clock, level)) = self.fresh {
            let level = Decimal::try_from(level).expect("a measurement has been checked");
            let level = self.dynamics.clamped(Quantity::of(level));
            let instant = reading.instant.filter(|it| it.clock == clock);
            reading.point.time = self.exact(clock);
            reading.point.level = level;
            reading.last = Some(Measurement {
                time: instant.map_or(reading.point.time, |it| it.time),
                level: level.amount(),
                included: instant.map_or(Decimal::ZERO, |it| it.changes.amount()),
            });
        }
        reading
    }

    fn settle(&mut self) -> &mut Reading {
        (self.reading, self.fresh) = (self.reading(), None);
        self.ahead.set(None);
        &mut self.reading
    }

    /// The present, from the epoch. At an edge it is that very time.
    fn exact(&self, now: Time) -> Decimal {
        let Reading { point, instant, .. } = self.reading;
        match instant {
            Some(instant) if instant.clock == now => point.time,
            _ => super::revision::since(self.epoch, now).max(point.time),
        }
    }

    pub fn level(&self, now: Time) -> Decimal {
        let (from, time) = (self.ahead.get(), self.exact(now));
        let point = (self.dynamics).pass_bends(from.unwrap_or_else(|| self.reading().point), time);
        self.ahead.set(Some(point));
        let level = self.dynamics.advance(point, time).level;
        self.dynamics.clamped(level).amount()
    }

    pub fn clamped(&self, level: Decimal) -> Decimal {
        self.dynamics.clamped(Quantity::of(level)).amount()
    }

    /// Notes a measurement, and gives the changes of this instant that are in it.
    #[inline]
    pub fn measure(&mut self, now: Time, level: f64) -> Quantity {
        self.fresh = Some((now, level));
        self.ahead.set(None);
        let instant = self.reading.instant.filter(|it| it.clock == now);
        instant.map_or(Quantity::ZERO, |it| it.changes)
    }

    /// Takes the last measurement as the basis of the plan, which is about to change.
    pub fn rebase(&mut self) {
        let reading = self.settle();
        reading.basis = reading.last;
        self.outlook = None;
    }

    fn pass(&mut self, (now, time): (Time, Decimal), change: Quantity, bend: Quantity) {
        // The clock may have put a measurement after an edge that had yet to be delivered.
        if let Some(last) = self.settle().last.as_mut().filter(|it| it.time > time) {
            last.time = time;
            self.rebase();
        }
        let Reading { point, instant, .. } = &mut self.reading;
        *point = self.dynamics.advance(*point, time);
        point.level += change;
        point.rate += bend;
        instant.take_if(|it| it.clock != now);
        let first = Instant {
            clock: now,
            time,
            changes: Quantity::ZERO,
        };
        instant.get_or_insert(first).changes += change;
    }
}

/// The stores whose levels are more than sums of changes: among all, or those that the tasks from
/// `first` on use. Some may come twice.
pub(super) fn needing_gauges(scenario: &Scenario, first: usize) -> impl Iterator<Item = StoreId> {
    let of_itself = move |&id: &StoreId| {
        let store = &scenario.stores[id];
        first == 0 && (store.clamp.is_some() || !store.floor.is_zero() || !store.flows.is_empty())
    };
    let tasks = (*scenario.tasks)[first..].iter();
    let of_tasks = tasks.flat_map(|task| {
        let changes = task.options.iter().flat_map(|it| &it.changes);
        (changes.map(|it| it.store)).chain(task.all_flows().map(|it| it.store))
    });
    scenario.store_ids().filter(of_itself).chain(of_tasks)
}

impl Timeline {
    /// Gives a gauge to each store that needs one: among all, or for the tasks from `first` on.
    pub(super) fn fit_gauges(&mut self, first: usize, now: Time) {
        let scenario = Arc::clone(&self.scenario);
        if !scenario.stores.is_empty() {
            needing_gauges(&scenario, first).for_each(|store| _ = self.gauge(store, now));
        }
    }

    /// A store's gauge, which it is given if it has had none.
    #[inline]
    pub(super) fn gauge(&mut self, store: StoreId, now: Time) -> &mut Gauge {
        if self.existing_gauge(store).is_none() {
            self.add_gauge(store, now);
        }
        self.gauges[store.index()].as_mut().expect("it has one")
    }

    #[inline]
    pub(super) fn existing_gauge(&self, store: StoreId) -> Option<&Gauge> {
        self.gauges.get(store.index())?.as_deref()
    }

    #[cold]
    fn add_gauge(&mut self, store: StoreId, now: Time) {
        let instant = self.changes_made(store).remove(&now);
        let point = Point {
            time: instant.map_or(self.present(now).min(self.off_clock(now)), |it| it.time),
            level: Quantity::of(self.levels[store.index()]),
            rate: Quantity::ZERO,
        };
        let reading = Reading {
            point,
            instant,
            last: None,
            basis: None,
        };
        self.gauges.resize(self.levels.len(), None);
        self.gauges[store.index()] = Some(Gauge::new(&self.scenario, store, reading).into());
    }

    /// The changes to a store by the edges that have been delivered, by their time on the clock.
    pub(super) fn changes_made(&self, store: StoreId) -> BTreeMap<Time, Instant> {
        let mut instants = BTreeMap::new();
        for task in self.scenario.task_ids() {
            let edges: &[Edge] = match self.phase(task) {
                Phase::Running => &[Edge::Start],
                Phase::Finished | Phase::EndedEarly | Phase::Failed => &[Edge::Start, Edge::End],
                _ => continue,
            };
            for &edge in edges {
                let (time, changes, bend) = self.effect(task, edge, store);
                if (changes, bend) != (Quantity::ZERO, Quantity::ZERO) {
                    let clock = self.cues[task.index()].times[edge as usize];
                    let sum = |it: &mut Instant| {
                        (it.time, it.changes) = (it.time.min(time), it.changes + changes)
                    };
                    let first = Instant {
                        clock,
                        time,
                        changes,
                    };
                    instants.entry(clock).and_modify(sum).or_insert(first);
                }
            }
        }
        instants
    }

    /// The exact time of a placed task's edge, and what it adds to a store's level and to its rate.
    pub(super) fn effect(
        &self,
        task: TaskId,
        edge: Edge,
        store: StoreId,
    ) -> (Decimal, Quantity, Quantity) {
        let run = self.placement(task).expect("it has an edge");
        let way = self.scenario.tasks[task].way(run.option);
        let change = Quantity::changed_by(way, store, edge);
        let rate = Quantity::flow_of(way, store);
        match edge {
            Edge::Start => (run.start, change, rate),
            // A failure makes no change at its end.
            Edge::End if self.phase(task) == Phase::Failed => (run.end, Quantity::ZERO, -rate),
            Edge::End => (run.end, change, -rate),
        }
    }

    /// The stores, rising, that have a gauge and that a task uses under any option.
    fn gauged_stores(&self, task: TaskId) -> SmallVec<[StoreId; 4]> {
        let task = &self.scenario.tasks[task];
        let changed = task.all_changes().map(|it| it.store);
        let stores = changed.chain(task.all_flows().map(|it| it.store));
        let mut stores: SmallVec<_> =
            (stores.filter(|&it| self.existing_gauge(it).is_some())).collect();
        stores.sort_unstable();
        stores.dedup();
        stores
    }

    /// Takes note that a task's edge has been delivered.
    #[inline(never)]
    pub(super) fn pass_gauges(&mut self, task: TaskId, edge: Edge, now: Time) {
        for store in self.gauged_stores(task) {
            let (time, change, bend) = self.effect(task, edge, store);
            if (change, bend) != (Quantity::ZERO, Quantity::ZERO) {
                self.gauge(store, now).pass((now, time), change, bend);
            }
        }
    }

    /// Takes note that a task's part in the plan is about to change.
    pub(super) fn rebase_gauges(&mut self, task: TaskId, now: Time) {
        if !self.gauges.is_empty() {
            for store in self.gauged_stores(task) {
                self.gauge(store, now).rebase();
            }
        }
    }

    /// The same for a scenario whose stores may flow otherwise from now on.
    pub(super) fn refit_gauges(&mut self, now: Time) {
        for (store, gauge) in self.scenario.store_ids().zip(&mut self.gauges) {
            if let Some(gauge) = gauge {
                gauge.rebase();
                **gauge = Gauge::new(&self.scenario, store, gauge.reading);
            }
        }
        self.fit_gauges(0, now);
    }

    /// The level now: after the starts and ends delivered so far, and part of the way through flows.
    pub fn level(&self, store: StoreId, now: Time) -> Decimal {
        let gauge = self.existing_gauge(store);
        gauge.map_or(self.levels[store.index()], |it| it.level(now))
    }

    /// The level that the last edge or measurement has left.
    pub fn last_level(&self, store: StoreId) -> Decimal {
        let gauge = self.existing_gauge(store);
        gauge.map_or(self.levels[store.index()], |it| {
            it.reading().point.level.amount()
        })
    }

    /// The last measurement of each store that has had one.
    pub(super) fn measurements(&self) -> Vec<(StoreId, Measurement)> {
        let gauges = self.scenario.store_ids().zip(&self.gauges);
        let last = |(store, gauge): (_, &Option<Box<Gauge>>)| {
            Some((store, gauge.as_ref()?.reading().last?))
        };
        gauges.filter_map(last).collect()
    }
}
