//! What a checkpoint holds of changed capacities, of the distributions of waits, and of results.

use crate::{
    engine::Engine,
    process::{
        Processes,
        details::{Ending, RESULTS_KEPT},
        ids::{Facility, ProcessId},
        usage::Statistics,
    },
    snapshot,
    statistics::Sketch,
};

impl Processes {
    /// A facility as a checkpoint names it: by the word for its kind, and its name.
    pub fn stored_name(&self, facility: Facility) -> snapshot::FacilityName<'_> {
        self.facility_name(facility).expect("the facility exists")
    }

    pub fn find_stored(&self, (noun, name): snapshot::FacilityName) -> Option<Facility> {
        let named = [
            self.find_pool(name).map(Facility::Pool),
            self.find_queue(name).map(Facility::Queue),
            self.find_container(name).map(Facility::Container),
        ];
        (named.into_iter().flatten()).find(|&facility| self.stored_name(facility).0 == noun)
    }

    /// All of the section but the monitors, which are the simulation's.
    pub fn usage_snapshot(&self) -> snapshot::Usage<'_> {
        let capacities = self.pools.iter().filter_map(|(name, pool)| {
            Some(pool.capacities.as_ref()?.snapshot(name, pool.capacity))
        });
        let waits = self.facilities().filter_map(|facility| {
            Some((
                self.stored_name(facility),
                self.statistics(facility).waits()?.snapshot(),
            ))
        });
        let results = self.register.endings().map(|(id, ending)| {
            let result = ending.result.as_ref().copied().map_err(|text| &**text);
            (id.0, &*ending.name, result)
        });
        snapshot::Usage {
            capacities: capacities.collect(),
            waits: waits.collect(),
            results: results.collect(),
            results_kept: Some(self.register.limit as u64).filter(|&it| it != RESULTS_KEPT as u64),
            ..snapshot::Usage::default()
        }
    }

    /// `None` if these pools, queues and processes could not have led to it.
    pub fn restore_usage(&mut self, stored: &snapshot::Usage, engine: &Engine) -> Option<()> {
        for site in &stored.capacities {
            let id = self.find_pool(site.name)?;
            let pool = self.pool(id);
            (0..=pool.peak_capacity)
                .contains(&site.capacity)
                .then_some(())?;
            pool.set_capacity(site.capacity);
            let statistics = Statistics::restore(site, site.capacity as usize, engine.now())?;
            pool.capacities = Some(Box::new(statistics));
        }
        for (name, sketch) in &stored.waits {
            let facility = self.find_stored(*name)?;
            self.statistics_mut(facility)
                .track_waits(Sketch::restore(sketch)?);
        }
        if let Some(count) = stored.results_kept {
            self.set_results_kept(count.try_into().ok()?).ok()?;
        }
        for &(id, name, result) in &stored.results {
            let id = ProcessId(id);
            (self.find(id).is_ok() && self.register.ending(id).is_none()).then_some(())?;
            let (name, result) = (name.into(), result.map_err(Box::from));
            self.register.keep(id, Ending { name, result });
        }
        Some(())
    }
}
