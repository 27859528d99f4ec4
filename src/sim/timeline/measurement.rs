//! Levels that the host measures: taking one, and finding them all again in the trace.

use super::{
    Cause, DisturbanceError, Timeline,
    disturbance::{Result, because},
    outlook::Outlook,
};
use crate::{
    event::Time,
    plan::revise::{Measurement, Overflow, Quantity, Usage, trajectory},
    scenario::{Decimal, Edge, Store, StoreId, TaskId},
    sim::State,
    trace::{Kind, Number, Trace},
};

/// The largest size of a number in a scenario. Its inverse is as good as zero.
const LARGEST: f64 = 1e300;

impl State {
    /// Takes a store's level as a fact, and repairs the plan if it no longer holds.
    #[inline]
    pub fn set_level(&mut self, store: StoreId, level: f64, cause: &str) -> Result {
        // Even comparing a NaN can trap.
        if level.abs().to_bits() > LARGEST.to_bits() {
            return Err(DisturbanceError::Level(level));
        }
        let level = if level.abs() < 1.0 / LARGEST {
            0.0
        } else {
            level
        };
        let now = self.engine.now();
        if self.timeline.gauge(store, now).outlook.is_none() {
            self.timeline.look_ahead(store, now);
        }
        let gauge = self.timeline.gauge(store, now);
        let label = self.trace.label(&gauge.label);
        (self.trace).push(now.seconds(), Kind::Observation, label, level);
        let included = match gauge.measure(now, level) {
            Quantity::ZERO => 0.0,
            changes => changes.to_f64(),
        };
        let outlook = gauge.outlook.as_mut().expect("it has just been made");
        if outlook.holds(now, level, included) {
            self.timeline.dropped.clear();
            return Ok(());
        }
        self.repair_for_level(store, level, cause)
    }

    #[cold]
    fn repair_for_level(&mut self, store: StoreId, level: f64, cause: &str) -> Result {
        let gauge = self.timeline.gauge(store, self.engine.now());
        let foreseen = gauge.outlook.take().map(|it| it.breaches);
        gauge.rebase();
        let is_a_surprise = foreseen.as_ref().is_none_or(|it| it.is_empty());
        let mut known = self.overflows();
        known.retain(|it| it.store != store);
        let foreseen = foreseen.iter().flat_map(|it| it.iter());
        known.extend(foreseen.map(|&time| Overflow::at(store, time, Decimal::ZERO)));
        known.sort_by_key(|it| it.store);
        self.begin_disturbance(Cause::Measure(store), cause);
        let name = &self.timeline.scenario.stores[store].name;
        let why = because(&format!("{name} was measured at {}", Number(level)), cause);
        self.repair(Vec::new(), &why, &known)?;
        if is_a_surprise {
            self.warn_if_out_of_range(store, &why);
        }
        Ok(())
    }

    /// For a measured level that is out of range now. If it goes further out, a repair has said so.
    fn warn_if_out_of_range(&mut self, id: StoreId, why: &str) {
        let now = self.engine.now();
        self.timeline.look_ahead(id, now);
        let present = self.timeline.present_for_planning(now);
        let outlook = self.timeline.gauge(id, now).outlook.as_ref();
        let is_out = outlook
            .and_then(|it| it.breaches.first())
            .is_some_and(|&it| it <= present);
        if is_out && self.overflows().iter().all(|it| it.store != id) {
            let Store {
                name,
                floor,
                capacity,
                ..
            } = &self.timeline.scenario.stores[id];
            let label = format!("{name} is outside {floor} to {capacity}: {why}");
            self.record(Kind::Warning, &label, (id.index() + 1) as f64);
        }
    }
}

impl Timeline {
    #[cold]
    fn look_ahead(&mut self, store: StoreId, now: Time) {
        let basis = self.gauge(store, now).reading().basis;
        let (scenario, origin) = (&self.scenario, basis.map_or(Decimal::ZERO, |it| it.time));
        let corners = trajectory(scenario, &self.standings(), store, origin, basis.as_slice());
        let outlook = Outlook::new(&scenario.stores[store], scenario.epoch, basis, &corners);
        self.gauge(store, now).outlook = Some(outlook);
    }

    /// Loads and levels over the whole run. `trace` has all its records in memory.
    pub fn usage(&self, trace: &Trace) -> Usage {
        let all = |(store, last)| (store, self.measurements_in(trace, store, last));
        let measured = Vec::from_iter(self.measurements().into_iter().map(all));
        Usage::measured(&self.scenario, &self.standings(), &measured)
    }

    /// The label under which a store's measurements are observations, if it may have any.
    pub fn measurement_label(&self, store: StoreId) -> Option<&str> {
        Some(&self.existing_gauge(store)?.label)
    }

    pub fn is_measured(&self) -> bool {
        !self.measurements().is_empty()
    }

    /// The last measurement of each instant, of those that the trace has kept, and the very `last`.
    fn measurements_in(
        &self,
        trace: &Trace,
        store: StoreId,
        last: Measurement,
    ) -> Vec<Measurement> {
        let Some(gauge) = self.existing_gauge(store) else {
            return Vec::new();
        };
        let (instants, mut all) = (self.changes_made(store), Vec::<Measurement>::new());
        let mut measured_at = None;
        for record in trace.records() {
            let edge = match record.kind() {
                Kind::Observation if *record.label() == *gauge.label => {
                    // A host may have made a record of its own that looks like one.
                    let (Ok(clock), Ok(level)) =
                        (Time::new(record.time()), Decimal::try_from(record.value()))
                    else {
                        continue;
                    };
                    let instant = instants.get(&clock);
                    let time = instant.map_or_else(|| self.off_clock(clock), |it| it.time);
                    all.pop_if(|it| it.time == time);
                    if time < last.time && all.last().is_none_or(|it| it.time < time) {
                        measured_at = Some(record.time());
                        all.push(Measurement {
                            time,
                            level: gauge.clamped(level),
                            included: instant.map_or(Decimal::ZERO, |it| it.changes.amount()),
                        });
                    }
                    continue;
                }
                Kind::Start => Edge::Start,
                Kind::End => Edge::End,
                _ => continue,
            };
            // The changes that follow a measurement in its instant were not in it.
            let task = TaskId((record.value() as u32).wrapping_sub(1));
            if let Some(latest) = all
                .last_mut()
                .filter(|_| measured_at == Some(record.time()))
                && self
                    .outcomes
                    .get(task.index())
                    .is_some_and(|it| it.placement().is_some())
            {
                latest.included = latest
                    .included
                    .minus(self.effect(task, edge, store).1.amount());
            }
        }
        all.push(last);
        all
    }
}
