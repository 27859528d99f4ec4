//! The tables of loads and of levels: for each resource or store, a row at the epoch and one at each
//! change. No two of its rows have the same time, so that a table can be pivoted.

use std::io::{self, Write};

use super::writer::{Cell, write_table};
use crate::{
    plan::revise::{Curve, Usage},
    scenario::{Decimal, Scenario},
    sim::Timeline,
};

const LOAD_COLUMNS: [&str; 5] = ["time", "resource", "load", "capacity", "time_utc"];
const LEVEL_COLUMNS: [&str; 5] = ["time", "store", "level", "capacity", "time_utc"];

pub(super) fn write_loads(timeline: &Timeline, out: &mut dyn Write) -> io::Result<()> {
    let scenario = timeline.scenario();
    let owners = Vec::from_iter(scenario.resources.iter().map(|it| (&*it.name, it.capacity)));
    let curves = Usage::of(scenario, &timeline.standings()).loads;
    write_curves(out, scenario, LOAD_COLUMNS, &owners, &curves)
}

pub(super) fn write_levels(timeline: &Timeline, out: &mut dyn Write) -> io::Result<()> {
    let scenario = timeline.scenario();
    let owners = Vec::from_iter(scenario.stores.iter().map(|it| (&*it.name, it.capacity)));
    let curves = Usage::of(scenario, &timeline.standings()).levels;
    write_curves(out, scenario, LEVEL_COLUMNS, &owners, &curves)
}

/// `owners` has the name and the capacity that go with each curve.
fn write_curves(
    out: &mut dyn Write,
    scenario: &Scenario,
    columns: [&str; 5],
    owners: &[(&str, Decimal)],
    curves: &[Curve],
) -> io::Result<()> {
    write_table(out, scenario, columns, |sink| {
        for (&(name, capacity), curve) in owners.iter().zip(curves) {
            let steps = curve.steps.iter();
            let steps = steps.map(|&(time, value)| (time.max(Decimal::ZERO), value));
            let mut points = std::iter::once((Decimal::ZERO, curve.initial))
                .chain(steps)
                .map(|(time, value)| (scenario.epoch.sum_to_f64(time), time, value))
                .peekable();
            while let Some((clock, time, value)) = points.next() {
                // Of the times that the clock cannot tell apart, the last has the value that stays.
                if points.peek().is_some_and(|next| next.0 == clock) {
                    continue;
                }
                sink(&[
                    Cell::Clock(Some(time)),
                    Cell::Text(name),
                    Cell::Number(value),
                    Cell::Number(capacity),
                    Cell::Date(Some(time)),
                ])?;
            }
        }
        Ok(())
    })
}
