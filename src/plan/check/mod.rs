//! The checker: does a set of placements keep every rule of its scenario? Each rule has a file.
//!
//! So that it can catch the planner's mistakes, it shares no code with it but the choice of grids.
//! It reads the scenario itself, rounded to those, and sweeps over sorted instants. In debug builds
//! it checks every plan, repair and replan.

mod capacity;
mod cumulative;
mod fault;
mod level;
mod motion;
mod reservoir;
mod sheet;
mod state;
mod sweep;
mod task;
mod temporal;

pub use fault::Fault;
pub(super) use sheet::Entry;

use super::grid::Grids;
use super::outcome::Placement;
use super::summary::Excursion;
use super::survey::Surveys;
use crate::scenario::Scenario;
use sheet::Sheet;

/// Every fault of `placements`, which has one or none for each task. It is none that a driven store
/// is out of range, as it may be in every plan.
pub(crate) fn faults(scenario: &Scenario, placements: &[Option<Placement>]) -> Vec<Fault> {
    faults_in_run(
        scenario,
        &Surveys::of(scenario).grids(),
        &planned(placements),
    )
}

/// Those for which a plan file is refused. Where a store flows by itself, no level is among them.
pub(super) fn faults_of_file(scenario: &Scenario, placements: &[Option<Placement>]) -> Vec<Fault> {
    let (grids, entries) = (Surveys::of(scenario).grids(), planned(placements));
    match scenario.has_store_flows() {
        true => faults_but_of_levels(&Sheet::new(scenario, &grids, &entries)),
        false => faults_in_run(scenario, &grids, &entries),
    }
}

/// Where any store is out of range, in the order of time.
pub(super) fn excursions(
    scenario: &Scenario,
    grids: &Grids,
    placements: &[Option<Placement>],
) -> Vec<Excursion> {
    let entries = planned(placements);
    let found = level::excursions(&Sheet::new(scenario, grids, &entries), |_| true, |_| true);
    let mut found = Vec::from_iter(found.into_iter().map(|(excursion, _)| excursion));
    found.sort_by_key(|excursion| excursion.from);
    found
}

fn planned(placements: &[Option<Placement>]) -> Vec<Option<Entry>> {
    let entry = |placement| Entry {
        placement,
        has_started: false,
        has_failed: false,
    };
    placements.iter().map(|it| it.map(entry)).collect()
}

/// The faults that no further placement could mend.
pub(super) fn faults_among(scenario: &Scenario, placements: &[Option<Placement>]) -> Vec<Fault> {
    let mut faults = faults(scenario, placements);
    faults.retain(|fault| !fault.others_may_mend);
    faults
}

/// The faults where some tasks have started. What those break by themselves is no fault.
pub(super) fn faults_in_run(
    scenario: &Scenario,
    grids: &Grids,
    entries: &[Option<Entry>],
) -> Vec<Fault> {
    let sheet = Sheet::new(scenario, grids, entries);
    let mut faults = faults_but_of_levels(&sheet);
    reservoir::check_jumps(&sheet, &scenario.stores, &mut faults);
    reservoir::check_flows(&sheet, &mut faults);
    faults
}

fn faults_but_of_levels(sheet: &Sheet) -> Vec<Fault> {
    // Every field is named, so that a new kind of rule cannot go unchecked.
    let Scenario {
        name: _,
        epoch: _,
        date: _,
        time_step: _, // See `task`.
        horizon: _,
        time_limit: _,
        event_limit: _,
        objective: _,
        resources,
        stores: _, // See `reservoir`.
        tasks: _,
        links,
        has_backward_precedence: _,
        inputs: _,
    } = sheet.scenario;
    let mut faults = Vec::new();
    task::check(sheet, &mut faults);
    cumulative::check_availability(sheet, &mut faults);
    temporal::check(sheet, links, &mut faults);
    cumulative::check_loads(sheet, resources, &mut faults);
    state::check(sheet, resources, &mut faults);
    motion::check(sheet, resources, &mut faults);
    faults
}
