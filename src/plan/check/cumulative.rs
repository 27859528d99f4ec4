//! A resource is held only while it is available, and never beyond its capacity.

use super::fault::Fault;
use super::sheet::{Sheet, amount, shown};
use super::sweep::{Shift, breaches};
use crate::scenario::{Requirement, Resource, ResourceId};

/// Each hold that takes something for some time: the resource, its taking and its giving back.
fn holds(sheet: &Sheet) -> impl Iterator<Item = (ResourceId, Shift, Shift)> {
    sheet.runs().flat_map(move |(id, entry, [start, end])| {
        let task = &sheet.scenario.tasks[id];
        let option = entry
            .placement
            .option
            .map(|it| &task.options[it].requirements);
        let requirements = task.requirements.iter().chain(option.into_iter().flatten());
        requirements.filter_map(
            move |&Requirement {
                      resource,
                      demand,
                      setup,
                      teardown,
                  }| {
                let demand = amount(demand, sheet.grids.resources[resource.index()]);
                let shift = |time, amount| Shift {
                    time,
                    amount,
                    task: id,
                    has_started: entry.has_started,
                };
                let take = shift(start - sheet.time(setup), demand);
                let give = shift(end + sheet.time(teardown), -demand);
                (demand != 0 && take.time < give.time).then_some((resource, take, give))
            },
        )
    })
}

pub(super) fn check_availability(sheet: &Sheet, faults: &mut Vec<Fault>) {
    for (resource, take, give) in holds(sheet).filter(|(_, take, _)| !take.has_started) {
        let Resource {
            name,
            capacity: _,
            windows,
            outages,
            ..
        } = &sheet.scenario.resources[resource];
        let open = take.time >= 0 && sheet.covers(windows, take.time, give.time);
        if !open || sheet.meets(outages, take.time, give.time) {
            let (from, to) = (sheet.shown(take.time), sheet.shown(give.time));
            let why = if open { "out" } else { "unavailable" };
            let message = format!("holds {name} from {from} to {to}, while it is {why}");
            faults.push(sheet.fault(take.task, message));
        }
    }
}

pub(super) fn check_loads(sheet: &Sheet, resources: &[Resource], faults: &mut Vec<Fault>) {
    let mut shifts = vec![Vec::new(); resources.len()];
    for (resource, take, give) in holds(sheet) {
        shifts[resource.index()].extend([take, give]);
    }
    for ((resource, &grid), shifts) in resources.iter().zip(&sheet.grids.resources).zip(shifts) {
        let Resource { name, capacity, .. } = resource;
        for (time, load, task) in breaches(shifts, 0, amount(*capacity, grid)) {
            let (time, load) = (sheet.shown(time), shown(load, grid.places));
            let message =
                format!("takes the load on {name} to {load} at {time}; its capacity is {capacity}");
            faults.push(sheet.fault(task, message));
        }
    }
}
