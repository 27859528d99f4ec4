//! How tasks keep time with each other, and what a plan should prefer: precedences, spacings, due
//! times and the priorities of options.

use super::build::{CUESIM_AT_END, CUESIM_AT_START, bound, edge, edit_task, exact_rate, finite};
use super::{checked, cuesim_scenario};
use crate::ffi::boundary::status::*;
use crate::scenario::{BuildError, Rate, Scenario, TaskId, Timing};

/// Lets `after` be placed only if `before` is, and start from `lag` to `max_lag` after it ends. Lags
/// may be negative, and a `lag` of `-CUESIM_FOREVER` sets no bound. One that would close a cycle is
/// refused, and the message names the cycle.
#[unsafe(no_mangle)]
pub extern "C" fn cuesim_scenario_add_precedence(
    scenario: *mut cuesim_scenario,
    before: i32,
    after: i32,
    lag: f64,
    max_lag: f64,
) -> cuesim_status {
    let ends = [(before, CUESIM_AT_END), (after, CUESIM_AT_START)];
    link(
        "cuesim_scenario_add_precedence",
        scenario,
        ends,
        (lag, max_lag),
        Scenario::add_precedence_with,
    )
}

/// As `cuesim_scenario_add_precedence`, from either edge of `before` to either edge of `after`. Each
/// edge is one of `CUESIM_AT_*`.
#[unsafe(no_mangle)]
pub extern "C" fn cuesim_scenario_add_precedence_between(
    scenario: *mut cuesim_scenario,
    before: i32,
    from_edge: i32,
    after: i32,
    to_edge: i32,
    lag: f64,
    max_lag: f64,
) -> cuesim_status {
    let ends = [(before, from_edge), (after, to_edge)];
    link(
        "cuesim_scenario_add_precedence_between",
        scenario,
        ends,
        (lag, max_lag),
        Scenario::add_precedence_with,
    )
}

/// If both tasks are placed, puts an edge of `after` from `lag` to `max_lag` after an edge of `before`.
/// Each edge is one of `CUESIM_AT_*`. The lags are as a precedence's, but neither task needs the other,
/// and spacings may form cycles.
#[unsafe(no_mangle)]
pub extern "C" fn cuesim_scenario_add_spacing(
    scenario: *mut cuesim_scenario,
    before: i32,
    from_edge: i32,
    after: i32,
    to_edge: i32,
    lag: f64,
    max_lag: f64,
) -> cuesim_status {
    let ends = [(before, from_edge), (after, to_edge)];
    link(
        "cuesim_scenario_add_spacing",
        scenario,
        ends,
        (lag, max_lag),
        Scenario::add_spacing,
    )
}

/// Makes a task lose value at the rate `late` for ending after `time`, and at `early` for ending before
/// it. `per` is one of `CUESIM_PER_*`.
#[unsafe(no_mangle)]
pub extern "C" fn cuesim_scenario_set_due(
    scenario: *mut cuesim_scenario,
    task: i32,
    time: f64,
    late: f64,
    early: f64,
    per: i32,
) -> cuesim_status {
    edit_task(
        "cuesim_scenario_set_due",
        scenario,
        task,
        |scenario, task| {
            // A rate of 0 needs no unit, and is then not written.
            let loss = |amount, name| {
                exact_rate(amount, name, per).map(|it| {
                    if it.amount.is_zero() {
                        Rate::default()
                    } else {
                        it
                    }
                })
            };
            let (late, early) = (loss(late, "late")?, loss(early, "early")?);
            Ok(scenario.set_due(task, finite(time, "time")?, late, early)?)
        },
    )
}

/// Sets what a task's weight is multiplied by under one of its options. It is 1 by default, and may
/// not be negative.
#[unsafe(no_mangle)]
pub extern "C" fn cuesim_scenario_set_option_priority(
    scenario: *mut cuesim_scenario,
    task: i32,
    option: i32,
    priority: f64,
) -> cuesim_status {
    edit_task(
        "cuesim_scenario_set_option_priority",
        scenario,
        task,
        |scenario, task| {
            let option = checked(&scenario.tasks[task].options, option)?;
            Ok(scenario.set_option_priority(task, option, finite(priority, "priority")?)?)
        },
    )
}

/// Each end of a link is a task and one of its edges.
fn link(
    call: &str,
    scenario: *mut cuesim_scenario,
    [(before, from), (after, to)]: [(i32, i32); 2],
    (lag, max_lag): (f64, f64),
    add: fn(&mut Scenario, TaskId, TaskId, Timing) -> Result<(), BuildError>,
) -> cuesim_status {
    edit_task(call, scenario, after, |scenario, after| {
        let before = checked(&scenario.tasks, before)?;
        let least = bound(-lag, "lag")?
            .map(|_| finite(lag, "lag"))
            .transpose()?;
        let timing =
            Timing::between(edge(from)?, edge(to)?).with_lags(least, bound(max_lag, "max_lag")?);
        Ok(add(scenario, before, after, timing)?)
    })
}
