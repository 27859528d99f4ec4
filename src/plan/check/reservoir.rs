//! Each store's level stays from 0 to its capacity.

use super::fault::Fault;
use super::sheet::{Sheet, amount, shown};
use super::sweep::{Shift, breaches};
use crate::scenario::{Change, Edge, Store};

pub(super) fn check(sheet: &Sheet, stores: &[Store], faults: &mut Vec<Fault>) {
    let mut shifts = vec![Vec::new(); stores.len()];
    for (task, entry, run) in sheet.runs() {
        for &Change {
            store,
            amount: change,
            at,
        } in &sheet.scenario.tasks[task].changes
        {
            if at == Edge::Start || !entry.has_failed {
                shifts[store.index()].push(Shift {
                    time: run[at as usize],
                    amount: amount(change, sheet.grids.stores[store.index()]),
                    task,
                    has_started: entry.has_started,
                });
            }
        }
    }
    for ((store, &grid), shifts) in stores.iter().zip(&sheet.grids.stores).zip(shifts) {
        let Store {
            name,
            capacity,
            initial,
            ..
        } = store;
        for (time, level, task) in breaches(shifts, amount(*initial, grid), amount(*capacity, grid))
        {
            let (time, level) = (sheet.shown(time), shown(level, grid.places));
            let message = format!("takes {name} to {level} at {time}, outside 0 to {capacity}");
            faults.push(sheet.fault(task, message).for_lack_of_others());
        }
    }
}
