//! Building a scenario from a host's own data, under the checks that the reader applies.

use std::sync::Arc;

use super::{SCENARIOS, about, checked, checked_option, cuesim_scenario, numbered};
use crate::ffi::api::wait::CUESIM_FOREVER;
use crate::ffi::boundary::{
    arguments::{Out, Text, count},
    guard::guard,
    status::*,
};
use crate::scenario::{
    Decimal, Edge, Id, Objective, Per, Rate, Requirement, ResourceId, Scenario, StoreId, TaskId,
    Value,
};

/// A task weighs its priority times its declared duration. This is the default.
pub const CUESIM_OBJECTIVE_TIME: i32 = 0;
/// A task weighs its priority.
pub const CUESIM_OBJECTIVE_TASKS: i32 = 1;

/// When a task starts.
pub const CUESIM_AT_START: i32 = 0;
/// When a task ends.
pub const CUESIM_AT_END: i32 = 1;

/// A rate is an amount for each of these units of time, so that it stays exact. Each is its seconds.
pub const CUESIM_PER_SECOND: i32 = 1;
/// For each minute.
pub const CUESIM_PER_MINUTE: i32 = 60;
/// For each hour: watts, for a store of watt-hours.
pub const CUESIM_PER_HOUR: i32 = 3600;
/// For each day.
pub const CUESIM_PER_DAY: i32 = 86400;

/// As an option's duration: the task's own.
pub const CUESIM_SAME_DURATION: i32 = -1;

/// Names the scenario.
#[unsafe(no_mangle)]
pub extern "C" fn cuesim_scenario_set_name(
    scenario: *mut cuesim_scenario,
    name: Text,
) -> cuesim_status {
    edit("cuesim_scenario_set_name", scenario, |scenario| {
        Ok(scenario.set_name(name.read("name")?)?)
    })
}

/// Sets where the clock starts; 0 by default.
///
/// Here and in the calls below, a double stands for the shortest decimal that gives it, so 0.1 is
/// exactly one tenth. Only a limit, the end of a span and a maximum lag may be `CUESIM_FOREVER`,
/// unless a call says otherwise.
#[unsafe(no_mangle)]
pub extern "C" fn cuesim_scenario_set_epoch(
    scenario: *mut cuesim_scenario,
    epoch: f64,
) -> cuesim_status {
    edit("cuesim_scenario_set_epoch", scenario, |scenario| {
        Ok(scenario.set_epoch(finite(epoch, "epoch")?)?)
    })
}

/// Sets the time limit that engines begin with. It is absolute. By default there is none.
#[unsafe(no_mangle)]
pub extern "C" fn cuesim_scenario_set_time_limit(
    scenario: *mut cuesim_scenario,
    time: f64,
) -> cuesim_status {
    edit("cuesim_scenario_set_time_limit", scenario, |scenario| {
        Ok(scenario.set_time_limit(bound(time, "time")?)?)
    })
}

/// Sets the event limit that engines begin with. The default, `INT64_MAX`, is no limit.
#[unsafe(no_mangle)]
pub extern "C" fn cuesim_scenario_set_event_limit(
    scenario: *mut cuesim_scenario,
    events: i64,
) -> cuesim_status {
    edit("cuesim_scenario_set_event_limit", scenario, |scenario| {
        let limit = count(events, "events")? as u64;
        Ok(scenario.set_event_limit((events < i64::MAX).then_some(limit))?)
    })
}

/// Sets what a plan tries to get the most of: one of `CUESIM_OBJECTIVE_*`.
#[unsafe(no_mangle)]
pub extern "C" fn cuesim_scenario_set_objective(
    scenario: *mut cuesim_scenario,
    objective: i32,
) -> cuesim_status {
    edit("cuesim_scenario_set_objective", scenario, |scenario| {
        scenario.set_objective(match objective {
            CUESIM_OBJECTIVE_TIME => Objective::Time,
            CUESIM_OBJECTIVE_TASKS => Objective::Tasks,
            _ => return Err(not_one_of(objective, "OBJECTIVE")),
        });
        Ok(())
    })
}

/// Adds a resource, always available until it is given a window or an outage. `id` may be NULL.
#[unsafe(no_mangle)]
pub extern "C" fn cuesim_scenario_add_resource(
    scenario: *mut cuesim_scenario,
    name: Text,
    capacity: f64,
    id: Out<i32>,
) -> cuesim_status {
    define(
        "cuesim_scenario_add_resource",
        scenario,
        "resource",
        name,
        id,
        |scenario, name| Ok(scenario.add_resource(name, finite(capacity, "capacity")?)?),
    )
}

/// Adds a span in which a resource is available. Spans that touch or overlap are joined.
#[unsafe(no_mangle)]
pub extern "C" fn cuesim_scenario_add_resource_window(
    scenario: *mut cuesim_scenario,
    resource: i32,
    start: f64,
    end: f64,
) -> cuesim_status {
    edit_resource(
        "cuesim_scenario_add_resource_window",
        scenario,
        resource,
        |scenario, resource| {
            let (start, end) = span(start, end)?;
            Ok(scenario.add_resource_window(resource, start, end)?)
        },
    )
}

/// Adds a span in which a resource is not available.
#[unsafe(no_mangle)]
pub extern "C" fn cuesim_scenario_add_outage(
    scenario: *mut cuesim_scenario,
    resource: i32,
    start: f64,
    end: f64,
) -> cuesim_status {
    edit_resource(
        "cuesim_scenario_add_outage",
        scenario,
        resource,
        |scenario, resource| {
            let (start, end) = span(start, end)?;
            Ok(scenario.add_outage(resource, start, end)?)
        },
    )
}

/// Adds a store, whose level must stay from 0 to its capacity. `id` may be NULL.
#[unsafe(no_mangle)]
pub extern "C" fn cuesim_scenario_add_store(
    scenario: *mut cuesim_scenario,
    name: Text,
    capacity: f64,
    initial: f64,
    id: Out<i32>,
) -> cuesim_status {
    define(
        "cuesim_scenario_add_store",
        scenario,
        "store",
        name,
        id,
        |scenario, name| {
            Ok(scenario.add_store(
                name,
                finite(capacity, "capacity")?,
                finite(initial, "initial")?,
            )?)
        },
    )
}

/// Adds an optional task of priority 1. With a `min_duration` above 0 it is elastic: it runs for as
/// long as it can, from that to `duration`. `id` may be NULL.
#[unsafe(no_mangle)]
pub extern "C" fn cuesim_scenario_add_task(
    scenario: *mut cuesim_scenario,
    name: Text,
    duration: f64,
    min_duration: f64,
    id: Out<i32>,
) -> cuesim_status {
    define(
        "cuesim_scenario_add_task",
        scenario,
        "task",
        name,
        id,
        |scenario, name| {
            let min = Some(finite(min_duration, "min_duration")?).filter(|min| !min.is_zero());
            Ok(scenario.add_task(name, finite(duration, "duration")?, min)?)
        },
    )
}

/// Sets a task's priority, by which its weight is multiplied. A negative one is a cost.
#[unsafe(no_mangle)]
pub extern "C" fn cuesim_scenario_set_priority(
    scenario: *mut cuesim_scenario,
    task: i32,
    priority: f64,
) -> cuesim_status {
    edit_task(
        "cuesim_scenario_set_priority",
        scenario,
        task,
        |scenario, task| Ok(scenario.set_priority(task, finite(priority, "priority")?)?),
    )
}

/// Sets whether a task must be placed (1) or is optional (0).
#[unsafe(no_mangle)]
pub extern "C" fn cuesim_scenario_set_mandatory(
    scenario: *mut cuesim_scenario,
    task: i32,
    mandatory: i32,
) -> cuesim_status {
    edit_task(
        "cuesim_scenario_set_mandatory",
        scenario,
        task,
        |scenario, task| Ok(scenario.set_mandatory(task, mandatory != 0)?),
    )
}

/// Gives a task a number for handlers to read, in place of any attribute of that name.
#[unsafe(no_mangle)]
pub extern "C" fn cuesim_scenario_set_attribute_number(
    scenario: *mut cuesim_scenario,
    task: i32,
    name: Text,
    number: f64,
) -> cuesim_status {
    edit_task(
        "cuesim_scenario_set_attribute_number",
        scenario,
        task,
        |scenario, task| {
            let value = Value::Number(finite(number, "number")?);
            Ok(scenario.set_attribute(task, name.read("name")?, value)?)
        },
    )
}

/// Gives a task a line of text for handlers to read, in place of any attribute of that name.
#[unsafe(no_mangle)]
pub extern "C" fn cuesim_scenario_set_attribute_text(
    scenario: *mut cuesim_scenario,
    task: i32,
    name: Text,
    text: Text,
) -> cuesim_status {
    edit_task(
        "cuesim_scenario_set_attribute_text",
        scenario,
        task,
        |scenario, task| {
            let value = Value::Text(text.read("text")?.into());
            Ok(scenario.set_attribute(task, name.read("name")?, value)?)
        },
    )
}

/// Adds one of the ways to run a task, of which a plan chooses one. `duration` replaces the task's,
/// unless it is `CUESIM_SAME_DURATION`, as it must be for an elastic task. `id` may be NULL.
#[unsafe(no_mangle)]
pub extern "C" fn cuesim_scenario_add_option(
    scenario: *mut cuesim_scenario,
    task: i32,
    name: Text,
    duration: f64,
    id: Out<i32>,
) -> cuesim_status {
    edit_task(
        "cuesim_scenario_add_option",
        scenario,
        task,
        |scenario, task| {
            let same = Decimal::from(i64::from(CUESIM_SAME_DURATION));
            let duration = Some(finite(duration, "duration")?).filter(|&given| given != same);
            id.write(numbered(scenario.add_option(
                task,
                name.read("name")?,
                duration,
            )?));
            Ok(())
        },
    )
}

/// Adds a span within which a task may lie: under one of its options or, with 0, under any. A task
/// with none may run at any time.
#[unsafe(no_mangle)]
pub extern "C" fn cuesim_scenario_add_task_window(
    scenario: *mut cuesim_scenario,
    task: i32,
    option: i32,
    start: f64,
    end: f64,
) -> cuesim_status {
    edit_task(
        "cuesim_scenario_add_task_window",
        scenario,
        task,
        |scenario, task| {
            let option = checked_option(&scenario.tasks[task], option)?;
            let (start, end) = span(start, end)?;
            Ok(scenario.add_task_window(task, option, start, end)?)
        },
    )
}

/// Makes a task hold `demand` units of a resource, from `setup` before its start to `teardown` after
/// its end: under one of its options or, with 0, under any. Demands on one resource add up.
#[unsafe(no_mangle)]
pub extern "C" fn cuesim_scenario_add_requirement(
    scenario: *mut cuesim_scenario,
    task: i32,
    option: i32,
    resource: i32,
    demand: f64,
    setup: f64,
    teardown: f64,
) -> cuesim_status {
    edit_task(
        "cuesim_scenario_add_requirement",
        scenario,
        task,
        |scenario, task| {
            let option = checked_option(&scenario.tasks[task], option)?;
            let requirement = requirement(
                checked(&scenario.resources, resource)?,
                demand,
                setup,
                teardown,
            )?;
            Ok(scenario.add_requirement(task, option, requirement)?)
        },
    )
}

/// Makes a task add to a store or, with a negative amount, take from it. `at` is one of
/// `CUESIM_AT_*`.
#[unsafe(no_mangle)]
pub extern "C" fn cuesim_scenario_add_change(
    scenario: *mut cuesim_scenario,
    task: i32,
    store: i32,
    amount: f64,
    at: i32,
) -> cuesim_status {
    edit_task(
        "cuesim_scenario_add_change",
        scenario,
        task,
        |scenario, task| {
            let store = checked(&scenario.stores, store)?;
            Ok(scenario.add_change(task, store, finite(amount, "amount")?, edge(at)?)?)
        },
    )
}

pub(super) fn edit(
    call: &str,
    scenario: *mut cuesim_scenario,
    change: impl FnOnce(&mut Scenario) -> Fallible,
) -> cuesim_status {
    guard(call, || {
        SCENARIOS.write(scenario, |shared| change(Arc::make_mut(shared)))
    })
}

pub(super) fn edit_task(
    call: &str,
    scenario: *mut cuesim_scenario,
    task: i32,
    change: impl FnOnce(&mut Scenario, TaskId) -> Fallible,
) -> cuesim_status {
    edit(call, scenario, |scenario| {
        let task = checked(&scenario.tasks, task)?;
        change(scenario, task).map_err(about("task", scenario.task_name(task)))
    })
}

pub(super) fn edit_resource(
    call: &str,
    scenario: *mut cuesim_scenario,
    resource: i32,
    change: impl FnOnce(&mut Scenario, ResourceId) -> Fallible,
) -> cuesim_status {
    edit(call, scenario, |scenario| {
        let resource = checked(&scenario.resources, resource)?;
        change(scenario, resource).map_err(about("resource", scenario.resource_name(resource)))
    })
}

pub(super) fn edit_store(
    call: &str,
    scenario: *mut cuesim_scenario,
    store: i32,
    change: impl FnOnce(&mut Scenario, StoreId) -> Fallible,
) -> cuesim_status {
    edit(call, scenario, |scenario| {
        let store = checked(&scenario.stores, store)?;
        change(scenario, store).map_err(about("store", &scenario.stores[store].name))
    })
}

pub(super) fn define<I: Id>(
    call: &str,
    scenario: *mut cuesim_scenario,
    noun: &str,
    name: Text,
    id: Out<i32>,
    add: impl FnOnce(&mut Scenario, &str) -> Fallible<I>,
) -> cuesim_status {
    edit(call, scenario, |scenario| {
        let name = name.read("name")?;
        id.write(numbered(add(scenario, name).map_err(about(noun, name))?));
        Ok(())
    })
}

pub(super) fn finite(number: f64, name: &str) -> Fallible<Decimal> {
    number
        .try_into()
        .map_err(|cause| Failure::argument(format_args!("`{name}` {cause}")))
}

/// `None` from `CUESIM_FOREVER` to infinity. Only bits are compared, since a NaN may trap.
pub(super) fn bound(number: f64, name: &str) -> Fallible<Option<Decimal>> {
    let open = (CUESIM_FOREVER.to_bits()..=f64::INFINITY.to_bits()).contains(&number.to_bits());
    (!open).then(|| finite(number, name)).transpose()
}

pub(super) fn requirement(
    resource: ResourceId,
    demand: f64,
    setup: f64,
    teardown: f64,
) -> Fallible<Requirement> {
    let hold = Requirement::new(resource, finite(demand, "demand")?);
    Ok(hold.with_margins(finite(setup, "setup")?, finite(teardown, "teardown")?))
}

pub(super) fn edge(at: i32) -> Fallible<Edge> {
    match at {
        CUESIM_AT_START => Ok(Edge::Start),
        CUESIM_AT_END => Ok(Edge::End),
        _ => Err(not_one_of(at, "AT")),
    }
}

pub(super) fn unit_of_time(per: i32) -> Fallible<Per> {
    match per {
        CUESIM_PER_SECOND => Ok(Per::Second),
        CUESIM_PER_MINUTE => Ok(Per::Minute),
        CUESIM_PER_HOUR => Ok(Per::Hour),
        CUESIM_PER_DAY => Ok(Per::Day),
        _ => Err(not_one_of(per, "PER")),
    }
}

pub(super) fn exact_rate(amount: f64, name: &str, per: i32) -> Fallible<Rate> {
    Ok(Rate::new(finite(amount, name)?, unit_of_time(per)?))
}

pub(super) fn span(start: f64, end: f64) -> Fallible<(Decimal, Option<Decimal>)> {
    Ok((finite(start, "start")?, bound(end, "end")?))
}

pub(super) fn not_one_of(value: i32, family: &str) -> Failure {
    Failure::argument(format_args!("{value} is not one of CUESIM_{family}_*"))
}
