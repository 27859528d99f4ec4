//! Reading what a scenario holds.

use std::borrow::Cow;

use super::{about, checked, checked_option, cuesim_scenario, inspect, numbered};
use crate::ffi::boundary::{
    arguments::{Out, Text, TextBuffer, write_array, write_out},
    status::*,
};
use crate::scenario::{Named, OptionId, Requirement, Scenario, Table, Task, TaskId, Value};

/// The scenario's name, which is empty if it has none.
#[unsafe(no_mangle)]
pub extern "C" fn cuesim_scenario_name(
    scenario: *const cuesim_scenario,
    buffer: TextBuffer,
    capacity: i64,
    length: Out<i64>,
) -> cuesim_status {
    inspect("cuesim_scenario_name", scenario, |scenario| {
        buffer.write(capacity, length, scenario.name())
    })
}

/// Where the clock starts.
#[unsafe(no_mangle)]
pub extern "C" fn cuesim_scenario_epoch(
    scenario: *const cuesim_scenario,
    out: Out<f64>,
) -> cuesim_status {
    inspect("cuesim_scenario_epoch", scenario, |scenario| {
        write_out(out, || Ok(scenario.epoch().to_f64()))
    })
}

/// How many tasks there are.
#[unsafe(no_mangle)]
pub extern "C" fn cuesim_scenario_task_count(
    scenario: *const cuesim_scenario,
    out: Out<i32>,
) -> cuesim_status {
    inspect("cuesim_scenario_task_count", scenario, |scenario| {
        write_out(out, || Ok(scenario.tasks.len() as i32))
    })
}

/// The id of the task of that name.
#[unsafe(no_mangle)]
pub extern "C" fn cuesim_scenario_find_task(
    scenario: *const cuesim_scenario,
    name: Text,
    out: Out<i32>,
) -> cuesim_status {
    inspect("cuesim_scenario_find_task", scenario, |scenario| {
        write_out(out, || find(&scenario.tasks, &name).map(numbered))
    })
}

/// A task's name.
#[unsafe(no_mangle)]
pub extern "C" fn cuesim_scenario_task_name(
    scenario: *const cuesim_scenario,
    task: i32,
    buffer: TextBuffer,
    capacity: i64,
    length: Out<i64>,
) -> cuesim_status {
    inspect("cuesim_scenario_task_name", scenario, |scenario| {
        buffer.write(capacity, length, &item(&scenario.tasks, task)?.name)
    })
}

/// How many resources there are.
#[unsafe(no_mangle)]
pub extern "C" fn cuesim_scenario_resource_count(
    scenario: *const cuesim_scenario,
    out: Out<i32>,
) -> cuesim_status {
    inspect("cuesim_scenario_resource_count", scenario, |scenario| {
        write_out(out, || Ok(scenario.resources.len() as i32))
    })
}

/// The id of the resource of that name.
#[unsafe(no_mangle)]
pub extern "C" fn cuesim_scenario_find_resource(
    scenario: *const cuesim_scenario,
    name: Text,
    out: Out<i32>,
) -> cuesim_status {
    inspect("cuesim_scenario_find_resource", scenario, |scenario| {
        write_out(out, || find(&scenario.resources, &name).map(numbered))
    })
}

/// A resource's name.
#[unsafe(no_mangle)]
pub extern "C" fn cuesim_scenario_resource_name(
    scenario: *const cuesim_scenario,
    resource: i32,
    buffer: TextBuffer,
    capacity: i64,
    length: Out<i64>,
) -> cuesim_status {
    inspect("cuesim_scenario_resource_name", scenario, |scenario| {
        buffer.write(capacity, length, &item(&scenario.resources, resource)?.name)
    })
}

/// How many stores there are.
#[unsafe(no_mangle)]
pub extern "C" fn cuesim_scenario_store_count(
    scenario: *const cuesim_scenario,
    out: Out<i32>,
) -> cuesim_status {
    inspect("cuesim_scenario_store_count", scenario, |scenario| {
        write_out(out, || Ok(scenario.stores.len() as i32))
    })
}

/// The id of the store of that name.
#[unsafe(no_mangle)]
pub extern "C" fn cuesim_scenario_find_store(
    scenario: *const cuesim_scenario,
    name: Text,
    out: Out<i32>,
) -> cuesim_status {
    inspect("cuesim_scenario_find_store", scenario, |scenario| {
        write_out(out, || find(&scenario.stores, &name).map(numbered))
    })
}

/// A store's name.
#[unsafe(no_mangle)]
pub extern "C" fn cuesim_scenario_store_name(
    scenario: *const cuesim_scenario,
    store: i32,
    buffer: TextBuffer,
    capacity: i64,
    length: Out<i64>,
) -> cuesim_status {
    inspect("cuesim_scenario_store_name", scenario, |scenario| {
        buffer.write(capacity, length, &item(&scenario.stores, store)?.name)
    })
}

/// How many options a task has.
#[unsafe(no_mangle)]
pub extern "C" fn cuesim_scenario_option_count(
    scenario: *const cuesim_scenario,
    task: i32,
    out: Out<i32>,
) -> cuesim_status {
    inspect_task("cuesim_scenario_option_count", scenario, task, |task| {
        write_out(out, || Ok(task.options.len() as i32))
    })
}

/// The id of a task's option of that name.
#[unsafe(no_mangle)]
pub extern "C" fn cuesim_scenario_find_option(
    scenario: *const cuesim_scenario,
    task: i32,
    name: Text,
    out: Out<i32>,
) -> cuesim_status {
    inspect_task("cuesim_scenario_find_option", scenario, task, |task| {
        write_out(out, || find(&task.options, &name).map(numbered))
    })
}

/// The name of one of a task's options. That of option 0, which is none, is empty.
#[unsafe(no_mangle)]
pub extern "C" fn cuesim_scenario_option_name(
    scenario: *const cuesim_scenario,
    task: i32,
    option: i32,
    buffer: TextBuffer,
    capacity: i64,
    length: Out<i64>,
) -> cuesim_status {
    inspect_task("cuesim_scenario_option_name", scenario, task, |task| {
        let option = checked_option(task, option)?;
        buffer.write(
            capacity,
            length,
            option.map_or("", |option| &task.options[option].name),
        )
    })
}

/// A resource's capacity.
#[unsafe(no_mangle)]
pub extern "C" fn cuesim_scenario_resource_capacity(
    scenario: *const cuesim_scenario,
    resource: i32,
    out: Out<f64>,
) -> cuesim_status {
    inspect("cuesim_scenario_resource_capacity", scenario, |scenario| {
        write_out(out, || {
            Ok(item(&scenario.resources, resource)?.capacity.to_f64())
        })
    })
}

/// A store's capacity.
#[unsafe(no_mangle)]
pub extern "C" fn cuesim_scenario_store_capacity(
    scenario: *const cuesim_scenario,
    store: i32,
    out: Out<f64>,
) -> cuesim_status {
    inspect("cuesim_scenario_store_capacity", scenario, |scenario| {
        write_out(out, || Ok(item(&scenario.stores, store)?.capacity.to_f64()))
    })
}

/// The least and the most time that a task runs for: under one of its options or, with 0, as it is
/// declared. They differ only if it is elastic. Either output may be NULL.
#[unsafe(no_mangle)]
pub extern "C" fn cuesim_scenario_task_duration(
    scenario: *const cuesim_scenario,
    task: i32,
    option: i32,
    shortest: Out<f64>,
    longest: Out<f64>,
) -> cuesim_status {
    inspect_task("cuesim_scenario_task_duration", scenario, task, |task| {
        let replaced =
            checked_option(task, option)?.and_then(|option| task.options[option].duration);
        let duration = replaced.unwrap_or(task.duration);
        shortest.write(task.min_duration.unwrap_or(duration).to_f64());
        longest.write(duration.to_f64());
        Ok(())
    })
}

/// A task's priority.
#[unsafe(no_mangle)]
pub extern "C" fn cuesim_scenario_task_priority(
    scenario: *const cuesim_scenario,
    task: i32,
    out: Out<f64>,
) -> cuesim_status {
    inspect_task("cuesim_scenario_task_priority", scenario, task, |task| {
        write_out(out, || Ok(task.priority.to_f64()))
    })
}

/// Whether a task must be placed (1) or is optional (0).
#[unsafe(no_mangle)]
pub extern "C" fn cuesim_scenario_task_mandatory(
    scenario: *const cuesim_scenario,
    task: i32,
    out: Out<i32>,
) -> cuesim_status {
    inspect_task("cuesim_scenario_task_mandatory", scenario, task, |task| {
        write_out(out, || Ok(task.mandatory.into()))
    })
}

/// What a task holds while it runs: its own requirements and then, unless `option` is 0, that
/// option's. Each column has room for `capacity` rows; two NULLs and 0 ask for the length only.
///
/// # Safety
/// A column that is not NULL must have that room.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cuesim_scenario_requirements(
    scenario: *const cuesim_scenario,
    task: i32,
    option: i32,
    resources: *mut i32,
    demands: *mut f64,
    capacity: i64,
    length: Out<i64>,
) -> cuesim_status {
    inspect_task("cuesim_scenario_requirements", scenario, task, |task| {
        let added = checked_option(task, option)?.map(|option| &task.options[option].requirements);
        let holds = task.requirements.iter().chain(added.into_iter().flatten());
        // SAFETY: the caller gives the room.
        unsafe { write_requirements(holds, resources, demands, capacity, length) }
    })
}

/// A task's attribute that is a number. If it has none of that name, the status is
/// `CUESIM_ERROR_NOT_FOUND` and `out` keeps what it held, which can thus be a default.
#[unsafe(no_mangle)]
pub extern "C" fn cuesim_scenario_attribute_number(
    scenario: *const cuesim_scenario,
    task: i32,
    name: Text,
    out: Out<f64>,
) -> cuesim_status {
    inspect_task("cuesim_scenario_attribute_number", scenario, task, |task| {
        write_out(out, || attribute_number(task, &name))
    })
}

/// A task's attribute as text. A number comes in its shortest exact form.
#[unsafe(no_mangle)]
pub extern "C" fn cuesim_scenario_attribute_text(
    scenario: *const cuesim_scenario,
    task: i32,
    name: Text,
    buffer: TextBuffer,
    capacity: i64,
    length: Out<i64>,
) -> cuesim_status {
    inspect_task("cuesim_scenario_attribute_text", scenario, task, |task| {
        buffer.write(capacity, length, &attribute_text(task, &name)?)
    })
}

/// Looks at a task under one of its options or, with 0, as it is declared.
pub(super) fn inspect_way(
    call: &str,
    scenario: *const cuesim_scenario,
    task: i32,
    option: i32,
    look: impl FnOnce(&Scenario, TaskId, Option<OptionId>) -> Fallible,
) -> cuesim_status {
    inspect(call, scenario, |scenario| {
        let task = checked(&scenario.tasks, task)?;
        checked_option(&scenario.tasks[task], option)
            .and_then(|option| look(scenario, task, option))
            .map_err(about("task", scenario.task_name(task)))
    })
}

fn inspect_task(
    call: &str,
    scenario: *const cuesim_scenario,
    task: i32,
    look: impl FnOnce(&Task) -> Fallible,
) -> cuesim_status {
    inspect(call, scenario, |scenario| {
        let task = item(&scenario.tasks, task)?;
        look(task).map_err(about("task", &task.name))
    })
}

pub(in crate::ffi::api) fn item<T: Named>(table: &Table<T>, number: i32) -> Fallible<&T> {
    Ok(&table[checked(table, number)?])
}

pub(in crate::ffi::api) fn find<T: Named>(table: &Table<T>, name: &Text) -> Fallible<T::Id> {
    let name = name.read("name")?;
    table
        .find(name)
        .ok_or_else(|| Failure::not_found(T::NOUN, name))
}

pub(in crate::ffi::api) fn attribute_number(task: &Task, name: &Text) -> Fallible<f64> {
    let attribute = &task.attributes[find(&task.attributes, name)?];
    match &attribute.value {
        Value::Number(number) => Ok(number.to_f64()),
        Value::Text(text) => Err(Failure::argument(format_args!(
            "attribute {:?} is the text {text:?}, not a number",
            attribute.name
        ))),
    }
}

pub(in crate::ffi::api) fn attribute_text<'a>(
    task: &'a Task,
    name: &Text,
) -> Fallible<Cow<'a, str>> {
    Ok(
        match &task.attributes[find(&task.attributes, name)?].value {
            Value::Number(number) => number.to_string().into(),
            Value::Text(text) => Cow::Borrowed(text),
        },
    )
}

/// # Safety
/// A column that is not NULL has room for `capacity` rows.
pub(in crate::ffi::api) unsafe fn write_requirements<'a>(
    holds: impl Iterator<Item = &'a Requirement>,
    resources: *mut i32,
    demands: *mut f64,
    capacity: i64,
    length: Out<i64>,
) -> Fallible {
    let (ids, amounts): (Vec<_>, Vec<_>) = holds
        .map(|hold| (numbered(hold.resource), hold.demand.to_f64()))
        .unzip();
    if resources.is_null() != demands.is_null() {
        return Err(Failure::argument(
            "only one of `resources` and `demands` is null",
        ));
    }
    // SAFETY: the caller gives the room. The second cannot fail once the first has not.
    unsafe {
        write_array(resources, capacity, length, &ids)?;
        write_array(demands, capacity, length, &amounts)
    }
}
