//! Each resource's load and each store's level over a whole run.

use std::collections::BTreeMap;

use super::changeover::Changeover;
use super::rounding::RunSurvey;
use super::run::Run;
use super::standing::Standing;
use super::trajectory::{Corner, Measurement, trajectory};
use crate::plan::grid::Grid;
use crate::plan::time::{DAWN, Profile, Step};
use crate::scenario::{Decimal, Resource, Scenario, StoreId};

/// A step function of time.
#[derive(Debug, PartialEq)]
pub(crate) struct Curve {
    pub initial: Decimal,
    /// Each time at which it changes, and its value from then on.
    pub steps: Vec<(Decimal, Decimal)>,
}

#[derive(Debug, PartialEq)]
pub(crate) struct Usage {
    /// By resource, setups and teardowns included.
    pub loads: Vec<Curve>,
    /// By resource. Windows and outages do not count.
    pub capacities: Vec<Curve>,
    /// By store. The first corner is at the epoch, and the level stays as the last leaves it.
    pub levels: Vec<Vec<Corner>>,
    /// The slews and transitions between the holds.
    pub changeovers: Vec<Changeover>,
}

impl Usage {
    /// Under all that is executed or planned. `standings` has an entry for each task.
    pub fn of(scenario: &Scenario, standings: &[Standing]) -> Self {
        Self::measured(scenario, standings, &[])
    }

    /// The same, with the measurements of some stores, each in time order.
    pub fn measured(
        scenario: &Scenario,
        standings: &[Standing],
        measured: &[(StoreId, Vec<Measurement>)],
    ) -> Self {
        let survey = RunSurvey::of(scenario, standings);
        let [time, _] = survey.time_grids(Decimal::ZERO);
        let run = Run::new(scenario, survey.surveys.grids_with(time), standings, &[]);
        let (grids, states) = (&run.compiled.grids, run.contents.states());
        let curve = |steps: Vec<Step>, grid: &Grid| {
            let changes = steps.windows(2).filter(|two| two[0].value != two[1].value);
            let exact = |two: &[Step]| (time.decimal(two[1].time), grid.decimal(two[1].value));
            Curve {
                initial: grid.decimal(steps[0].value),
                steps: changes.map(exact).collect(),
            }
        };
        let profiles = (run.compiled.problem.resources().iter()).zip(&states.cumulative.free);
        let loads = profiles.map(|(capacity, free)| difference(capacity, free));
        let level = |store: StoreId| {
            let (index, measured) = (store.index(), measured.iter().find(|it| it.0 == store));
            if grids.flows[index].is_none() && measured.is_none() {
                let steps = states.reservoir.levels[index].steps_from(DAWN).collect();
                return curve(steps, &grids.stores[index]).corners();
            }
            let measurements = measured.map_or(&[][..], |it| &it.1);
            trajectory(scenario, standings, store, Decimal::ZERO, measurements)
        };
        Self {
            loads: loads
                .zip(&grids.resources)
                .map(|(it, grid)| curve(it, grid))
                .collect(),
            capacities: scenario.resources.iter().map(capacity).collect(),
            levels: scenario.store_ids().map(level).collect(),
            changeovers: run.changeovers(scenario),
        }
    }
}

impl Curve {
    /// Its value from a time on.
    pub fn at(&self, time: Decimal) -> Decimal {
        let past = &self.steps[..self.steps.partition_point(|it| it.0 <= time)];
        past.last().map_or(self.initial, |it| it.1)
    }

    fn corners(&self) -> Vec<Corner> {
        let later = self.steps.iter().filter(|it| it.0 > Decimal::ZERO).copied();
        let steps = [(Decimal::ZERO, self.at(Decimal::ZERO))]
            .into_iter()
            .chain(later);
        let corner = |level: &mut Decimal, (time, after): (Decimal, Decimal)| {
            let before = std::mem::replace(level, after);
            Some(Corner {
                time,
                before,
                after,
                change: after.minus(before),
                rate: Decimal::ZERO,
                measured: None,
            })
        };
        steps.scan(self.initial, corner).collect()
    }
}

/// The least of the capacities whose spans hold at each time, or else the declared one.
fn capacity(resource: &Resource) -> Curve {
    let mut edges = Vec::new();
    for capacity in &resource.capacities {
        edges.push((capacity.span.start, capacity.amount, 1));
        edges.extend(capacity.span.end.map(|end| (end, capacity.amount, -1)));
    }
    edges.sort_unstable();
    let (mut in_force, mut steps) = (BTreeMap::<Decimal, i64>::new(), Vec::new());
    for instant in edges.chunk_by(|a, b| a.0 == b.0) {
        for &(_, amount, sign) in instant {
            *in_force.entry(amount).or_default() += sign;
            if in_force[&amount] == 0 {
                in_force.remove(&amount);
            }
        }
        let least = *in_force.keys().next().unwrap_or(&resource.capacity);
        if least != steps.last().map_or(resource.capacity, |&(_, it)| it) {
            steps.push((instant[0].0, least));
        }
    }
    Curve {
        initial: resource.capacity,
        steps,
    }
}

fn difference(first: &Profile, second: &Profile) -> Vec<Step> {
    let steps = first.steps_from(DAWN).chain(second.steps_from(DAWN));
    let mut times: Vec<_> = steps.map(|step| step.time).collect();
    times.sort_unstable();
    times.dedup();
    let step = |time| Step {
        time,
        value: first.at(time) - second.at(time),
    };
    times.into_iter().map(step).collect()
}
