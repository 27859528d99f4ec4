//! A resource is held only while it is available, and never beyond its capacity at the time.

use super::capacity::capacities;
use super::fault::Fault;
use super::sheet::{Sheet, amount, shown};
use super::sweep::{Shift, breaches};
use crate::scenario::{Decimal, Requirement, Resource, ResourceId, TaskId};

/// A hold that takes something for some time.
#[derive(Clone, Copy)]
struct Hold {
    resource: ResourceId,
    task: TaskId,
    has_started: bool,
    demand: i128,
    from: i128,
    to: i128,
}

fn holds(sheet: &Sheet) -> impl Iterator<Item = Hold> {
    let all = sheet.runs().flat_map(move |(task, entry, run)| {
        (sheet.way(task, entry).requirements()).map(move |requirement| {
            let Requirement {
                resource,
                demand,
                setup: _,
                teardown: _,
            } = *requirement;
            let [from, to] = sheet.with_margins(run, requirement);
            Hold {
                resource,
                task,
                has_started: entry.has_started,
                demand: amount(demand, sheet.grids.resources[resource.index()]),
                from,
                to,
            }
        })
    });
    all.filter(|hold| hold.demand != 0 && hold.from < hold.to)
}

pub(super) fn check_availability(sheet: &Sheet, faults: &mut Vec<Fault>) {
    for hold in holds(sheet).filter(|hold| !hold.has_started) {
        // Every field is named, so that a new kind of rule cannot go unchecked.
        let Resource {
            name,
            capacity: _, // See `check_loads`.
            capacities: _,
            windows,
            outages,
            transitions: _, // See `state`.
            motion: _,      // See `motion`.
        } = &sheet.scenario.resources[hold.resource];
        let open = hold.from >= 0 && sheet.covers(windows, hold.from, hold.to);
        if !open || sheet.meets(outages, hold.from, hold.to) {
            let (from, to) = (sheet.shown(hold.from), sheet.shown(hold.to));
            let why = if open { "out" } else { "unavailable" };
            let message = format!("holds {name} from {from} to {to}, while it is {why}");
            faults.push(sheet.fault(hold.task, message));
        }
    }
}

pub(super) fn check_loads(sheet: &Sheet, resources: &[Resource], faults: &mut Vec<Fault>) {
    let mut by_resource = vec![Vec::new(); resources.len()];
    holds(sheet).for_each(|hold| by_resource[hold.resource.index()].push(hold));
    for holds in by_resource.into_iter().filter(|it| !it.is_empty()) {
        check_load(sheet, &holds, faults);
    }
}

/// `holds` are all those of one resource. Capacity that it lacks for a while counts as one more load.
fn check_load(sheet: &Sheet, holds: &[Hold], faults: &mut Vec<Fault>) {
    let id = holds[0].resource;
    let (resource, grid) = (
        &sheet.scenario.resources[id],
        sheet.grids.resources[id.index()],
    );
    let (steps, units) = (capacities(sheet, resource), |it: Decimal| amount(it, grid));
    let of_holds = holds.iter().flat_map(|hold| {
        [(hold.from, hold.demand), (hold.to, -hold.demand)].map(|(time, amount)| Shift {
            time,
            amount,
            task: Some(hold.task),
            has_started: hold.has_started,
        })
    });
    let of_steps = steps.windows(2).map(|pair| Shift {
        time: pair[1].0,
        amount: units(pair[0].1) - units(pair[1].1),
        task: None,
        has_started: true,
    });
    let greatest = units(resource.greatest_capacity());
    let shifts = of_holds.chain(of_steps).collect();
    for (time, sum, task) in breaches(shifts, greatest - units(resource.capacity), greatest) {
        let capacity = steps[steps.partition_point(|step| step.0 <= time) - 1].1;
        let load = shown(sum - greatest + units(capacity), grid.places);
        let (name, at) = (&resource.name, sheet.shown(time));
        faults.push(match task {
            Some(task) => sheet.fault(
                task,
                format!("takes the load on {name} to {load} at {at}; its capacity is {capacity}"),
            ),
            None => {
                let holders = holds.iter().filter(|it| (it.from..it.to).contains(&time));
                let last = holders.max_by_key(|it| (!it.has_started, it.from));
                sheet.fault(
                    last.expect("an overload has a holder").task,
                    format!(
                        "holds {name} at {at}, when its capacity falls to {capacity} under a load of {load}"
                    ),
                )
            }
        });
    }
}
