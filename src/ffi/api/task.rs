//! What a handler can ask about tasks, resources and stores, given only its engine.

use std::sync::Arc;

use super::{
    plan_handle::{PLANS, cuesim_plan},
    scenario::{
        SCENARIOS, about, checked, cuesim_scenario, numbered,
        query::{attribute_number, attribute_text, find, item, write_requirements},
    },
};
use crate::ffi::boundary::{
    arguments::{Out, Text, TextBuffer, write_array, write_out},
    callback::cuesim_engine,
    entry::with_state,
    status::*,
};
use crate::{
    event::Time,
    scenario::TaskId,
    sim::{Phase, State},
};

/// The current plan has no room for the task.
pub const CUESIM_PHASE_UNPLACED: i32 = 1;
/// The task's start is queued.
pub const CUESIM_PHASE_WAITING: i32 = 2;
/// The task's start has been delivered, and its end has not.
pub const CUESIM_PHASE_RUNNING: i32 = 3;
/// The task ran to its end. This and the next two are also the `key` of a task's end.
pub const CUESIM_PHASE_FINISHED: i32 = 4;
/// The host ended the task before its time.
pub const CUESIM_PHASE_ENDED_EARLY: i32 = 5;
/// The host or an outage failed the task. Its successors do not run.
pub const CUESIM_PHASE_FAILED: i32 = 6;
/// The host took the task out before it started.
pub const CUESIM_PHASE_DROPPED: i32 = 7;
const _: () = assert!(
    CUESIM_PHASE_UNPLACED == Phase::Unplaced as i32
        && CUESIM_PHASE_WAITING == Phase::Waiting as i32
        && CUESIM_PHASE_RUNNING == Phase::Running as i32
        && CUESIM_PHASE_FINISHED == Phase::Finished as i32
        && CUESIM_PHASE_ENDED_EARLY == Phase::EndedEarly as i32
        && CUESIM_PHASE_FAILED == Phase::Failed as i32
        && CUESIM_PHASE_DROPPED == Phase::Dropped as i32
);

/// Where a task stands in a run. The times are absolute, and 0 if it is unplaced or dropped.
#[repr(C)]
pub struct cuesim_standing {
    /// When it started, or is planned to.
    pub start: f64,
    /// When it ended, or is planned to.
    pub end: f64,
    /// One of `CUESIM_PHASE_*`.
    pub phase: i32,
    /// The chosen option, or 0 if there is none.
    pub option: i32,
    pub reserved: [i64; 2],
}

/// Where a task stands now.
#[unsafe(no_mangle)]
pub extern "C" fn cuesim_task_standing(
    engine: *const cuesim_engine,
    task: i32,
    out: Out<cuesim_standing>,
) -> cuesim_status {
    with_task("cuesim_task_standing", engine, task, |state, task| {
        let timeline = &state.timeline;
        let [start, end] = timeline.times(task).unwrap_or_default().map(Time::seconds);
        write_out(out, || {
            Ok(cuesim_standing {
                start,
                end,
                phase: timeline.phase(task) as i32,
                option: timeline.option(task).map_or(0, numbered),
                reserved: [0; 2],
            })
        })
    })
}

/// The id of the task of that name.
#[unsafe(no_mangle)]
pub extern "C" fn cuesim_task_find(
    engine: *const cuesim_engine,
    name: Text,
    out: Out<i32>,
) -> cuesim_status {
    with_state("cuesim_task_find", engine, |state| {
        let tasks = &state.timeline.scenario().tasks;
        write_out(out, || find(tasks, &name).map(numbered))
    })
}

/// A task's name.
#[unsafe(no_mangle)]
pub extern "C" fn cuesim_task_name(
    engine: *const cuesim_engine,
    task: i32,
    buffer: TextBuffer,
    capacity: i64,
    length: Out<i64>,
) -> cuesim_status {
    with_task("cuesim_task_name", engine, task, |state, task| {
        buffer.write(capacity, length, state.timeline.scenario().task_name(task))
    })
}

/// The name of a task's chosen option, which is empty if there is none.
#[unsafe(no_mangle)]
pub extern "C" fn cuesim_task_option_name(
    engine: *const cuesim_engine,
    task: i32,
    buffer: TextBuffer,
    capacity: i64,
    length: Out<i64>,
) -> cuesim_status {
    with_task("cuesim_task_option_name", engine, task, |state, task| {
        let options = &state.timeline.scenario().tasks[task].options;
        let name = state.timeline.option(task).map(|it| &*options[it].name);
        buffer.write(capacity, length, name.unwrap_or_default())
    })
}

/// As `cuesim_scenario_attribute_number`: without such an attribute, the status is
/// `CUESIM_ERROR_NOT_FOUND` and `out` keeps what it held, which can thus be a default.
#[unsafe(no_mangle)]
pub extern "C" fn cuesim_task_attribute_number(
    engine: *const cuesim_engine,
    task: i32,
    name: Text,
    out: Out<f64>,
) -> cuesim_status {
    let call = "cuesim_task_attribute_number";
    with_task(call, engine, task, |state, task| {
        let task = &state.timeline.scenario().tasks[task];
        write_out(out, || attribute_number(task, &name))
    })
}

/// A task's attribute as text. A number comes in its shortest exact form.
#[unsafe(no_mangle)]
pub extern "C" fn cuesim_task_attribute_text(
    engine: *const cuesim_engine,
    task: i32,
    name: Text,
    buffer: TextBuffer,
    capacity: i64,
    length: Out<i64>,
) -> cuesim_status {
    with_task("cuesim_task_attribute_text", engine, task, |state, task| {
        let task = &state.timeline.scenario().tasks[task];
        buffer.write(capacity, length, &attribute_text(task, &name)?)
    })
}

/// As `cuesim_scenario_requirements`, under the task's chosen option.
///
/// # Safety
/// A column that is not NULL must have room for `capacity` rows.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cuesim_task_requirements(
    engine: *const cuesim_engine,
    task: i32,
    resources: *mut i32,
    demands: *mut f64,
    capacity: i64,
    length: Out<i64>,
) -> cuesim_status {
    with_task("cuesim_task_requirements", engine, task, |state, task| {
        let holds = state.timeline.requirements(task);
        // SAFETY: the caller gives the room.
        unsafe { write_requirements(holds, resources, demands, capacity, length) }
    })
}

/// The ids of the running tasks, in rising order. A task runs from the delivery of its start until
/// that of its end, so it is listed in its start's handler and not in its end's.
///
/// # Safety
/// An array that is not NULL must have room for `capacity` ids.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cuesim_engine_running(
    engine: *const cuesim_engine,
    tasks: *mut i32,
    capacity: i64,
    length: Out<i64>,
) -> cuesim_status {
    with_state("cuesim_engine_running", engine, |state| {
        let running: Vec<_> = state.timeline.running().map(numbered).collect();
        // SAFETY: the caller gives the room.
        unsafe { write_array(tasks, capacity, length, &running) }
    })
}

/// The ids of the tasks that lost their places in the latest disturbance or replan, in rising order.
/// A task that the host dropped itself is not among them, and a refused call does not count.
///
/// # Safety
/// An array that is not NULL must have room for `capacity` ids.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cuesim_engine_dropped(
    engine: *const cuesim_engine,
    tasks: *mut i32,
    capacity: i64,
    length: Out<i64>,
) -> cuesim_status {
    with_state("cuesim_engine_dropped", engine, |state| {
        let dropped: Vec<_> = state
            .timeline
            .dropped()
            .iter()
            .copied()
            .map(numbered)
            .collect();
        // SAFETY: the caller gives the room.
        unsafe { write_array(tasks, capacity, length, &dropped) }
    })
}

/// The id of the resource of that name.
#[unsafe(no_mangle)]
pub extern "C" fn cuesim_resource_find(
    engine: *const cuesim_engine,
    name: Text,
    out: Out<i32>,
) -> cuesim_status {
    with_state("cuesim_resource_find", engine, |state| {
        let resources = &state.timeline.scenario().resources;
        write_out(out, || find(resources, &name).map(numbered))
    })
}

/// A resource's name.
#[unsafe(no_mangle)]
pub extern "C" fn cuesim_resource_name(
    engine: *const cuesim_engine,
    resource: i32,
    buffer: TextBuffer,
    capacity: i64,
    length: Out<i64>,
) -> cuesim_status {
    with_state("cuesim_resource_name", engine, |state| {
        let resource = item(&state.timeline.scenario().resources, resource)?;
        buffer.write(capacity, length, &resource.name)
    })
}

/// How much of a resource is held now, by running tasks and by setups and teardowns under way.
/// Holds are half open: one that ends at this instant no longer counts.
#[unsafe(no_mangle)]
pub extern "C" fn cuesim_resource_load(
    engine: *const cuesim_engine,
    resource: i32,
    out: Out<f64>,
) -> cuesim_status {
    with_state("cuesim_resource_load", engine, |state| {
        let resource = checked(&state.timeline.scenario().resources, resource)?;
        let now = state.engine.now();
        write_out(out, || Ok(state.timeline.load(resource, now)))
    })
}

/// The id of the store of that name.
#[unsafe(no_mangle)]
pub extern "C" fn cuesim_store_find(
    engine: *const cuesim_engine,
    name: Text,
    out: Out<i32>,
) -> cuesim_status {
    with_state("cuesim_store_find", engine, |state| {
        let stores = &state.timeline.scenario().stores;
        write_out(out, || find(stores, &name).map(numbered))
    })
}

/// A store's level now: after the starts and ends delivered so far, and part of the way through flows.
/// It may be out of range part of the way through an instant.
#[unsafe(no_mangle)]
pub extern "C" fn cuesim_store_level(
    engine: *const cuesim_engine,
    store: i32,
    out: Out<f64>,
) -> cuesim_status {
    with_state("cuesim_store_level", engine, |state| {
        let store = checked(&state.timeline.scenario().stores, store)?;
        write_out(out, || {
            Ok(state.timeline.level(store, state.engine.now()).to_f64())
        })
    })
}

/// A new handle, which the caller frees, to the engine's scenario with all that has been added or amended.
#[unsafe(no_mangle)]
pub extern "C" fn cuesim_engine_scenario(
    engine: *const cuesim_engine,
    out: Out<*mut cuesim_scenario>,
) -> cuesim_status {
    with_state("cuesim_engine_scenario", engine, |state| {
        write_out(out, || SCENARIOS.add(Arc::clone(state.timeline.scenario())))
    })
}

/// A new plan, which the caller frees: what has been executed so far, and what is now planned for
/// the rest. A task that failed is in it with the time for which it ran.
#[unsafe(no_mangle)]
pub extern "C" fn cuesim_engine_plan(
    engine: *const cuesim_engine,
    out: Out<*mut cuesim_plan>,
) -> cuesim_status {
    with_state("cuesim_engine_plan", engine, |state| {
        write_out(out, || PLANS.add(state.timeline.current()))
    })
}

/// Runs the body of an entry point about one task, whose name a failure then carries.
pub(super) fn with_task(
    call: &str,
    engine: *const cuesim_engine,
    task: i32,
    body: impl FnOnce(&mut State, TaskId) -> Fallible,
) -> cuesim_status {
    with_state(call, engine, |state| {
        let task = checked(&state.timeline.scenario().tasks, task)?;
        let result = body(state, task);
        result.map_err(about("task", state.timeline.scenario().task_name(task)))
    })
}
