//! Stores that flow: their floors and clamps, and the rates at which they fill and drain.

use super::build::{
    define, edge, edit_store, edit_task, exact_rate, finite, not_one_of, span, unit_of_time,
};
use super::query::inspect_way;
use super::{checked, checked_option, cuesim_scenario, inspect};
use crate::ffi::boundary::{
    arguments::{Out, Text, write_out},
    status::*,
};
use crate::scenario::Clamp;

/// The level may pass neither limit of its store. This is the default.
pub const CUESIM_CLAMP_NONE: i32 = 0;
/// What would go above the capacity is lost, as in a full battery.
pub const CUESIM_CLAMP_TOP: i32 = 1;
/// Draining stops at the floor, as in an empty recorder.
pub const CUESIM_CLAMP_BOTTOM: i32 = 2;

/// Adds a store, whose level must stay from `floor` to its capacity. `id` may be NULL.
#[unsafe(no_mangle)]
pub extern "C" fn cuesim_scenario_add_store_with_floor(
    scenario: *mut cuesim_scenario,
    name: Text,
    capacity: f64,
    initial: f64,
    floor: f64,
    id: Out<i32>,
) -> cuesim_status {
    define(
        "cuesim_scenario_add_store_with_floor",
        scenario,
        "store",
        name,
        id,
        |scenario, name| {
            let (capacity, initial) = (finite(capacity, "capacity")?, finite(initial, "initial")?);
            Ok(scenario.add_store_with_floor(name, capacity, initial, finite(floor, "floor")?)?)
        },
    )
}

/// Sets at which limit a store's level stops: one of `CUESIM_CLAMP_*`. The other limit still binds.
#[unsafe(no_mangle)]
pub extern "C" fn cuesim_scenario_set_clamp(
    scenario: *mut cuesim_scenario,
    store: i32,
    clamp: i32,
) -> cuesim_status {
    edit_store(
        "cuesim_scenario_set_clamp",
        scenario,
        store,
        |scenario, store| {
            let clamp = match clamp {
                CUESIM_CLAMP_NONE => None,
                CUESIM_CLAMP_TOP => Some(Clamp::Top),
                CUESIM_CLAMP_BOTTOM => Some(Clamp::Bottom),
                _ => return Err(not_one_of(clamp, "CLAMP")),
            };
            Ok(scenario.set_clamp(store, clamp)?)
        },
    )
}

/// Makes a store change at a rate while a task runs: under one of its options or, with 0, under any.
/// `per` is one of `CUESIM_PER_*`. Flows add up, and a negative one drains.
#[unsafe(no_mangle)]
pub extern "C" fn cuesim_scenario_add_flow(
    scenario: *mut cuesim_scenario,
    task: i32,
    option: i32,
    store: i32,
    rate: f64,
    per: i32,
) -> cuesim_status {
    edit_task(
        "cuesim_scenario_add_flow",
        scenario,
        task,
        |scenario, task| {
            let option = checked_option(&scenario.tasks[task], option)?;
            let store = checked(&scenario.stores, store)?;
            Ok(scenario.add_flow(task, option, store, exact_rate(rate, "rate", per)?)?)
        },
    )
}

/// Makes a store change at a rate in a span, whatever the plan. `per` is one of `CUESIM_PER_*`. For a
/// span that never ends, set the horizon first.
#[unsafe(no_mangle)]
pub extern "C" fn cuesim_scenario_add_store_flow(
    scenario: *mut cuesim_scenario,
    store: i32,
    rate: f64,
    per: i32,
    start: f64,
    end: f64,
) -> cuesim_status {
    edit_store(
        "cuesim_scenario_add_store_flow",
        scenario,
        store,
        |scenario, store| {
            let (start, end) = span(start, end)?;
            Ok(scenario.add_store_flow(store, exact_rate(rate, "rate", per)?, start, end)?)
        },
    )
}

/// Makes a task add to a store, or take from it, under just one of its options. `at` is one of
/// `CUESIM_AT_*`.
#[unsafe(no_mangle)]
pub extern "C" fn cuesim_scenario_add_option_change(
    scenario: *mut cuesim_scenario,
    task: i32,
    option: i32,
    store: i32,
    amount: f64,
    at: i32,
) -> cuesim_status {
    edit_task(
        "cuesim_scenario_add_option_change",
        scenario,
        task,
        |scenario, task| {
            let option = checked(&scenario.tasks[task].options, option)?;
            let (store, amount) = (checked(&scenario.stores, store)?, finite(amount, "amount")?);
            Ok(scenario.add_option_change(task, option, store, amount, edge(at)?)?)
        },
    )
}

/// The least level that a store may have.
#[unsafe(no_mangle)]
pub extern "C" fn cuesim_scenario_store_floor(
    scenario: *const cuesim_scenario,
    store: i32,
    out: Out<f64>,
) -> cuesim_status {
    inspect("cuesim_scenario_store_floor", scenario, |scenario| {
        let store = checked(&scenario.stores, store)?;
        write_out(out, || Ok(scenario.store_floor(store).to_f64()))
    })
}

/// The rate at which a task changes a store while it runs: the sum of its own flows and, unless
/// `option` is 0, that option's. `per` is one of `CUESIM_PER_*`.
#[unsafe(no_mangle)]
pub extern "C" fn cuesim_scenario_task_flow(
    scenario: *const cuesim_scenario,
    task: i32,
    option: i32,
    store: i32,
    per: i32,
    out: Out<f64>,
) -> cuesim_status {
    inspect_way(
        "cuesim_scenario_task_flow",
        scenario,
        task,
        option,
        |scenario, task, option| {
            let (store, per) = (checked(&scenario.stores, store)?, unit_of_time(per)?);
            write_out(out, || Ok(scenario.task_flow(task, option, store, per)))
        },
    )
}
