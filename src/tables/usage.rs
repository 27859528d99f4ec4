//! The tables of loads and of levels: for each resource or store, a row at the epoch and one at each
//! change. No two of its rows have the same time, so that a table can be pivoted.

use std::io::{self, Write};

use super::writer::{Cell, write_table};
use crate::{
    plan::revise::Usage,
    scenario::{Decimal, Scenario},
};

const LOAD_COLUMNS: [&str; 5] = ["time", "resource", "load", "capacity", "time_utc"];
const LEVEL_COLUMNS: [&str; 8] = [
    "time",
    "store",
    "level",
    "capacity",
    "level_before",
    "floor",
    "measured",
    "time_utc",
];

pub(super) fn write_loads(
    scenario: &Scenario,
    usage: &Usage,
    out: &mut dyn Write,
) -> io::Result<()> {
    write_table(out, scenario, LOAD_COLUMNS, |sink| {
        let curves = usage.loads.iter().zip(&usage.capacities);
        for (resource, (load, capacity)) in scenario.resources.iter().zip(curves) {
            let steps = load.steps.iter().chain(&capacity.steps);
            let mut times = Vec::from_iter(steps.map(|it| it.0.max(Decimal::ZERO)));
            times.push(Decimal::ZERO);
            times.sort_unstable();
            for instant in instants(scenario, &times, |&it| it) {
                let time = instant[instant.len() - 1];
                sink(&[
                    Cell::Clock(Some(time)),
                    Cell::Text(&resource.name),
                    Cell::Number(load.at(time)),
                    Cell::Number(capacity.at(time)),
                    Cell::Date(Some(time)),
                ])?;
            }
        }
        Ok(())
    })
}

pub(super) fn write_levels(
    scenario: &Scenario,
    usage: &Usage,
    out: &mut dyn Write,
) -> io::Result<()> {
    write_table(out, scenario, LEVEL_COLUMNS, |sink| {
        for (store, corners) in scenario.stores.iter().zip(&usage.levels) {
            for instant in instants(scenario, corners, |it| it.time) {
                let (first, last) = (instant[0], instant[instant.len() - 1]);
                let measured = instant.iter().rev().find_map(|it| it.measured);
                sink(&[
                    Cell::Clock(Some(last.time)),
                    Cell::Text(&store.name),
                    Cell::Number(last.after),
                    Cell::Number(store.capacity),
                    Cell::Number(first.before),
                    Cell::Number(store.floor),
                    measured.map_or(Cell::Text(""), Cell::Number),
                    Cell::Date(Some(last.time)),
                ])?;
            }
        }
        Ok(())
    })
}

/// Groups what happens at times that the clock cannot tell apart.
fn instants<'a, T>(
    scenario: &Scenario,
    items: &'a [T],
    time: impl Fn(&T) -> Decimal,
) -> impl Iterator<Item = &'a [T]> {
    let clock = move |item: &T| scenario.epoch.sum_to_f64(time(item));
    items.chunk_by(move |a, b| clock(a) == clock(b))
}
