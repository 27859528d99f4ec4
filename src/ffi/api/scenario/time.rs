//! A scenario's calendar, and what else it says of when tasks may run: a time step, a horizon, pins,
//! and the need for a window.

use super::build::{bound, edit, edit_resource, edit_task, finite};
use super::{checked_option, cuesim_scenario, inspect};
use crate::ffi::api::wait::CUESIM_FOREVER;
use crate::ffi::boundary::{
    arguments::{Out, Text, TextBuffer, write_out},
    callback::cuesim_engine,
    entry::with_state,
    status::*,
};
use crate::scenario::{DateError, Decimal, Scenario};

/// Sets the date of the epoch, such as `2027-03-01T00:00:00Z`, in any form that scenario text allows.
#[unsafe(no_mangle)]
pub extern "C" fn cuesim_scenario_set_epoch_date(
    scenario: *mut cuesim_scenario,
    date: Text,
) -> cuesim_status {
    edit("cuesim_scenario_set_epoch_date", scenario, |scenario| {
        Ok(scenario.set_epoch_date(date.read("date")?)?)
    })
}

/// Makes every start and end a multiple of `step`, as every fixed duration and pin must be.
#[unsafe(no_mangle)]
pub extern "C" fn cuesim_scenario_set_time_step(
    scenario: *mut cuesim_scenario,
    step: f64,
) -> cuesim_status {
    edit("cuesim_scenario_set_time_step", scenario, |scenario| {
        Ok(scenario.set_time_step(finite(step, "step")?)?)
    })
}

/// Sets the time by which every task ends. The default is `CUESIM_FOREVER`.
#[unsafe(no_mangle)]
pub extern "C" fn cuesim_scenario_set_horizon(
    scenario: *mut cuesim_scenario,
    time: f64,
) -> cuesim_status {
    edit("cuesim_scenario_set_horizon", scenario, |scenario| {
        Ok(scenario.set_horizon(bound(time, "time")?)?)
    })
}

/// Makes a task mandatory, and run exactly from `start`. An `end` of `CUESIM_FOREVER` and an `option`
/// of 0 leave those to the planner.
#[unsafe(no_mangle)]
pub extern "C" fn cuesim_scenario_set_pin(
    scenario: *mut cuesim_scenario,
    task: i32,
    start: f64,
    end: f64,
    option: i32,
) -> cuesim_status {
    edit_task(
        "cuesim_scenario_set_pin",
        scenario,
        task,
        |scenario, task| {
            let option = checked_option(&scenario.tasks[task], option)?;
            Ok(scenario.set_pin(task, finite(start, "start")?, bound(end, "end")?, option)?)
        },
    )
}

/// Keeps a task out for as long as it has no option.
#[unsafe(no_mangle)]
pub extern "C" fn cuesim_scenario_set_task_needs_option(
    scenario: *mut cuesim_scenario,
    task: i32,
) -> cuesim_status {
    edit_task(
        "cuesim_scenario_set_task_needs_option",
        scenario,
        task,
        |scenario, task| Ok(scenario.set_task_needs_option(task)?),
    )
}

/// Keeps a task out for as long as it has no window of its own.
#[unsafe(no_mangle)]
pub extern "C" fn cuesim_scenario_set_task_needs_window(
    scenario: *mut cuesim_scenario,
    task: i32,
) -> cuesim_status {
    edit_task(
        "cuesim_scenario_set_task_needs_window",
        scenario,
        task,
        |scenario, task| Ok(scenario.set_task_needs_window(task)?),
    )
}

/// Makes a resource that has no window never available, instead of always.
#[unsafe(no_mangle)]
pub extern "C" fn cuesim_scenario_set_resource_needs_window(
    scenario: *mut cuesim_scenario,
    resource: i32,
) -> cuesim_status {
    edit_resource(
        "cuesim_scenario_set_resource_needs_window",
        scenario,
        resource,
        |scenario, resource| Ok(scenario.set_resource_needs_window(resource)?),
    )
}

/// The time step, or 0 if there is none.
#[unsafe(no_mangle)]
pub extern "C" fn cuesim_scenario_time_step(
    scenario: *const cuesim_scenario,
    out: Out<f64>,
) -> cuesim_status {
    inspect("cuesim_scenario_time_step", scenario, |scenario| {
        write_out(out, || {
            Ok(scenario.time_step().unwrap_or_default().to_f64())
        })
    })
}

/// The time from the epoch by which every task ends, or `CUESIM_FOREVER`.
#[unsafe(no_mangle)]
pub extern "C" fn cuesim_scenario_horizon(
    scenario: *const cuesim_scenario,
    out: Out<f64>,
) -> cuesim_status {
    inspect("cuesim_scenario_horizon", scenario, |scenario| {
        write_out(out, || {
            Ok(scenario.horizon().map_or(CUESIM_FOREVER, Decimal::to_f64))
        })
    })
}

/// The date at which the clock reads `time`, in ISO 8601 and UTC. It is at most 30 bytes long, and
/// given to the nanosecond. It is `CUESIM_ERROR_STATE` if the epoch has no date.
#[unsafe(no_mangle)]
pub extern "C" fn cuesim_scenario_to_date(
    scenario: *const cuesim_scenario,
    time: f64,
    buffer: TextBuffer,
    capacity: i64,
    length: Out<i64>,
) -> cuesim_status {
    inspect("cuesim_scenario_to_date", scenario, |scenario| {
        buffer.write(capacity, length, &to_date(scenario, time)?)
    })
}

/// What the clock reads at a date, which may be in any form that scenario text allows. Less the
/// epoch, that is the time to give to the calls that build a scenario.
#[unsafe(no_mangle)]
pub extern "C" fn cuesim_scenario_to_clock(
    scenario: *const cuesim_scenario,
    date: Text,
    out: Out<f64>,
) -> cuesim_status {
    inspect("cuesim_scenario_to_clock", scenario, |scenario| {
        write_out(out, || to_clock(scenario, &date))
    })
}

/// The date at which the clock reads `time`, as `cuesim_scenario_to_date` gives it.
#[unsafe(no_mangle)]
pub extern "C" fn cuesim_engine_to_date(
    engine: *const cuesim_engine,
    time: f64,
    buffer: TextBuffer,
    capacity: i64,
    length: Out<i64>,
) -> cuesim_status {
    with_state("cuesim_engine_to_date", engine, |state| {
        buffer.write(capacity, length, &to_date(state.timeline.scenario(), time)?)
    })
}

/// What the clock reads at a date, as `cuesim_scenario_to_clock` gives it.
#[unsafe(no_mangle)]
pub extern "C" fn cuesim_engine_to_clock(
    engine: *const cuesim_engine,
    date: Text,
    out: Out<f64>,
) -> cuesim_status {
    with_state("cuesim_engine_to_clock", engine, |state| {
        write_out(out, || to_clock(state.timeline.scenario(), &date))
    })
}

fn to_date(scenario: &Scenario, time: f64) -> Fallible<String> {
    let shown = finite(time, "time")?;
    scenario
        .to_date(time)
        .map_err(|cause| refusal(format_args!("the date at {shown}"), cause))
}

fn to_clock(scenario: &Scenario, date: &Text) -> Fallible<f64> {
    let date = date.read("date")?;
    scenario
        .to_clock(date)
        .map_err(|cause| refusal(format_args!("`{date:.80}`"), cause))
}

fn refusal(subject: std::fmt::Arguments, cause: DateError) -> Failure {
    let status = match cause {
        DateError::Undated => CUESIM_ERROR_STATE,
        _ => CUESIM_ERROR_ARGUMENT,
    };
    Failure::new(status, format_args!("{subject} {cause}"))
}
