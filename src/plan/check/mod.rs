//! The checker: does a set of placements keep every rule of its scenario? Each rule has a file.
//!
//! So that it can catch the planner's mistakes, it shares no code with it but the choice of grids.
//! It reads the scenario itself, rounded to those, and sweeps over sorted instants. In debug builds
//! it checks every plan, repair and replan.

mod cumulative;
mod fault;
mod reservoir;
mod sheet;
mod sweep;
mod task;
mod temporal;

pub use fault::Fault;
pub(super) use sheet::Entry;

use super::grid::Grids;
use super::outcome::Placement;
use super::survey::Surveys;
use crate::scenario::Scenario;
use sheet::Sheet;

/// Every fault of `placements`, which has one or none for each task.
pub(crate) fn faults(scenario: &Scenario, placements: &[Option<Placement>]) -> Vec<Fault> {
    let planned = |placement| Entry {
        placement,
        has_started: false,
        has_failed: false,
    };
    let entries: Vec<_> = placements.iter().map(|it| it.map(planned)).collect();
    faults_in_run(scenario, &Surveys::of(scenario).grids(), &entries)
}

/// Those of them that no further placement could mend.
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
        stores,
        tasks: _,
        links,
        has_backward_precedence: _,
        inputs: _,
    } = scenario;
    let (sheet, mut faults) = (Sheet::new(scenario, grids, entries), Vec::new());
    task::check(&sheet, &mut faults);
    cumulative::check_availability(&sheet, &mut faults);
    temporal::check(&sheet, links, &mut faults);
    cumulative::check_loads(&sheet, resources, &mut faults);
    reservoir::check(&sheet, stores, &mut faults);
    faults
}
