//! Each store's level stays from its floor to its capacity.

use super::fault::Fault;
use super::level::{Cause, excursions};
use super::sheet::{Sheet, amount, shown};
use super::sweep::{Shift, breaches};
use crate::scenario::{Change, Edge, Store};

/// Checks the stores that only jump, and have no flow grid.
pub(super) fn check_jumps(sheet: &Sheet, stores: &[Store], faults: &mut Vec<Fault>) {
    let mut shifts = vec![Vec::new(); stores.len()];
    for (task, entry, run) in sheet.runs() {
        for &Change {
            store,
            amount: change,
            at,
        } in sheet.way(task, entry).changes()
        {
            let only_jumps = sheet.grids.flows[store.index()].is_none();
            if only_jumps && (at == Edge::Start || !entry.has_failed) {
                shifts[store.index()].push(Shift {
                    time: run[at as usize],
                    amount: amount(change, sheet.grids.stores[store.index()]),
                    task: Some(task),
                    has_started: entry.has_started,
                });
            }
        }
    }
    for ((store, &grid), shifts) in stores.iter().zip(&sheet.grids.stores).zip(shifts) {
        // Every field is named, so that a new kind of rule cannot go unchecked.
        let Store {
            name,
            capacity,
            initial,
            floor: _, // A store with any of these has a flow grid.
            clamp: _,
            flows: _,
        } = store;
        for (time, level, task) in breaches(shifts, amount(*initial, grid), amount(*capacity, grid))
        {
            let (time, level) = (sheet.shown(time), shown(level, grid.places));
            let message = format!("takes {name} to {level} at {time}, outside 0 to {capacity}");
            faults.extend(task.map(|task| sheet.fault(task, message).for_lack_of_others()));
        }
    }
}

/// Checks those that have one. A driven store may be out of range in every plan, so that is no fault.
pub(super) fn check_flows(sheet: &Sheet, faults: &mut Vec<Fault>) {
    let is_checked = |store: usize| sheet.grids.flows[store].is_some_and(|it| !it.is_driven);
    let by_themselves = excursions(sheet, is_checked, |entry| entry.has_started);
    let mut is_excused = vec![false; sheet.scenario.stores.len()];
    (by_themselves.iter()).for_each(|(it, _)| is_excused[it.store.index()] = true);
    for (excursion, cause) in excursions(sheet, |it| is_checked(it) && !is_excused[it], |_| true) {
        let Cause { task, worst_at } = cause;
        let (store, worst) = (&sheet.scenario.stores[excursion.store], excursion.worst);
        let at = |time| sheet.scenario.instant_text(time);
        let mut message = format!(
            "takes {} to {worst} at {}, outside {} to {}",
            store.name,
            at(worst_at),
            store.floor,
            store.capacity
        );
        if excursion.from != worst_at {
            message += &format!(" from {} on", at(excursion.from));
        }
        let task = task.expect("only tasks change a store that is not driven");
        faults.push(sheet.fault(task, message).for_lack_of_others());
    }
}
