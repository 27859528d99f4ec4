//! Changing a timeline under way.

use super::{
    planner::{Settings, cuesim_planner},
    scenario::{about, checked, numbered},
    task::with_task,
};
use crate::ffi::boundary::{
    arguments::{Out, Text},
    callback::cuesim_engine,
    entry::with_state,
    isolation::isolated,
    status::*,
};
use crate::{
    scenario::TaskId,
    sim::{DisturbanceError, State},
};

/// Ends a running task now. Its end is queued for this instant, with the key
/// `CUESIM_PHASE_ENDED_EARLY`, and counts for its successors and its stores.
///
/// This and the calls below work from a handler or between steps. Each repairs the rest of the
/// timeline before it returns: tasks keep their order and move later as needed, and those that no
/// longer fit are dropped. The trace records every change, with `cause` if that is not NULL. A task
/// that is in the wrong phase for the call gives `CUESIM_ERROR_STATE`.
#[unsafe(no_mangle)]
pub extern "C" fn cuesim_task_end_now(
    engine: *mut cuesim_engine,
    task: i32,
    cause: Text,
) -> cuesim_status {
    disturb("cuesim_task_end_now", engine, task, cause, State::end_task)
}

/// Fails a running task now. Its end has the key `CUESIM_PHASE_FAILED` and changes no store, and
/// its successors are dropped.
#[unsafe(no_mangle)]
pub extern "C" fn cuesim_task_fail(
    engine: *mut cuesim_engine,
    task: i32,
    cause: Text,
) -> cuesim_status {
    disturb("cuesim_task_fail", engine, task, cause, State::fail_task)
}

/// Puts off a running task's end by `seconds`, rounded up to a nanosecond. Overrunning a window is
/// a warning in the trace. Running into an outage, or a capacity that is too low, is refused with `CUESIM_ERROR_STATE`.
#[unsafe(no_mangle)]
pub extern "C" fn cuesim_task_extend(
    engine: *mut cuesim_engine,
    task: i32,
    seconds: f64,
    cause: Text,
) -> cuesim_status {
    let extend = |state: &mut State, task, cause: &str| state.extend_task(task, seconds, cause);
    disturb("cuesim_task_extend", engine, task, cause, extend)
}

/// Takes out a task that has not started. Replanning does not bring it back.
#[unsafe(no_mangle)]
pub extern "C" fn cuesim_task_drop(
    engine: *mut cuesim_engine,
    task: i32,
    cause: Text,
) -> cuesim_status {
    disturb("cuesim_task_drop", engine, task, cause, State::drop_task)
}

/// Adds the tasks that `text` defines, in the scenario format and so with times from the epoch. It
/// may name the engine's resources and stores, and its tasks as predecessors. Each new task takes
/// room that the others leave; if there is none, it stays unplaced until a replan finds some.
/// `first`, which may be NULL, gets the first new task's id; the others follow.
#[unsafe(no_mangle)]
pub extern "C" fn cuesim_task_add(
    engine: *mut cuesim_engine,
    text: Text,
    first: Out<i32>,
) -> cuesim_status {
    with_state("cuesim_task_add", engine, |state| {
        let text = text.read("text")?;
        first.write(numbered(isolated(|| state.add_tasks(text))?));
        Ok(())
    })
}

/// Takes a resource out from the absolute time `start`, now or later, until `end`, which may be
/// `CUESIM_FOREVER`. A task that is running on it now fails at `start`, unless it ends sooner.
#[unsafe(no_mangle)]
pub extern "C" fn cuesim_resource_outage(
    engine: *mut cuesim_engine,
    resource: i32,
    start: f64,
    end: f64,
    cause: Text,
) -> cuesim_status {
    with_state("cuesim_resource_outage", engine, |state| {
        let resource = checked(&state.timeline.scenario().resources, resource)?;
        let cause = cause.read_optional("cause")?.unwrap_or_default();
        let result = isolated(|| state.declare_outage(resource, [start, end], cause));
        let name = state.timeline.scenario().resource_name(resource);
        result.map_err(|error| about("resource", name)(error.into()))
    })
}

/// Ends the outage of a resource that is under way, such as one of unknown length. Outages of the
/// scenario that the engine was made from still apply. Each task that a repair has dropped tries
/// again from the start that it last had. With no outage under way, this does nothing.
#[unsafe(no_mangle)]
pub extern "C" fn cuesim_resource_end_outage(
    engine: *mut cuesim_engine,
    resource: i32,
    cause: Text,
) -> cuesim_status {
    with_state("cuesim_resource_end_outage", engine, |state| {
        let resource = checked(&state.timeline.scenario().resources, resource)?;
        let cause = cause.read_optional("cause")?.unwrap_or_default();
        let result = isolated(|| state.end_outage(resource, cause));
        let name = state.timeline.scenario().resource_name(resource);
        result.map_err(|error| about("resource", name)(error.into()))
    })
}

/// Amends the scenario by `text` about the future, which is taken whole or refused whole. It is in the
/// scenario format, and so has times from the epoch. It may give new tasks, precedences and spacings;
/// windows, outages, capacities and flows; and a priority, a due time, a pin or positions for a task
/// that has not started. Windows replace their owner's future ones, and a `store_flow` its store's.
/// Text about the past, or about a task that has started, gives `CUESIM_ERROR_STATE`.
#[unsafe(no_mangle)]
pub extern "C" fn cuesim_engine_amend(
    engine: *mut cuesim_engine,
    text: Text,
    cause: Text,
) -> cuesim_status {
    with_state("cuesim_engine_amend", engine, |state| {
        let (text, cause) = (text.read("text")?, cause.read_optional("cause")?);
        Ok(isolated(|| state.amend(text, cause.unwrap_or_default()))?)
    })
}

/// Tells the engine a store's measured level, which is a fact even if it is out of range. A clamp still
/// applies. Where the plan no longer holds, tasks that have not started are put off, cut or dropped,
/// the least valuable first, and a warning says when the store will be out of range all the same.
/// While the plan holds, the call takes constant time, and adds one observation to the trace.
#[unsafe(no_mangle)]
pub extern "C" fn cuesim_store_set_level(
    engine: *mut cuesim_engine,
    store: i32,
    level: f64,
    cause: Text,
) -> cuesim_status {
    with_state("cuesim_store_set_level", engine, |state| {
        let store = checked(&state.timeline.scenario().stores, store)?;
        let cause = cause.read_optional("cause")?.unwrap_or_default();
        isolated(|| state.set_level(store, level, cause)).map_err(|error| {
            about("store", &state.timeline.scenario().stores[store].name)(error.into())
        })
    })
}

/// Searches afresh over all that has not started, unplaced tasks included, with finished and
/// running work fixed. The result is never worse than the timeline as it stands. The planner's
/// starting plan and progress callback are not used.
#[unsafe(no_mangle)]
pub extern "C" fn cuesim_engine_replan(
    engine: *mut cuesim_engine,
    planner: *const cuesim_planner,
) -> cuesim_status {
    with_state("cuesim_engine_replan", engine, |state| {
        let planner = Settings::of(planner)?.planner;
        Ok(isolated(|| state.replan(&planner))?)
    })
}

fn disturb(
    call: &str,
    engine: *mut cuesim_engine,
    task: i32,
    cause: Text,
    change: impl FnOnce(&mut State, TaskId, &str) -> Result<(), DisturbanceError>,
) -> cuesim_status {
    with_task(call, engine, task, |state, task| {
        let cause = cause.read_optional("cause")?.unwrap_or_default();
        Ok(isolated(|| change(state, task, cause))?)
    })
}

impl From<DisturbanceError> for Failure {
    fn from(error: DisturbanceError) -> Self {
        use DisturbanceError::*;
        match error {
            Text(error) => error.into(),
            Engine(error) => error.into(),
            Plan(error) => error.into(),
            EmptyOutage { .. } | TooFar | NotNewTasks | NotAnAmendment(_) | Level(_) => {
                Self::argument(error)
            }
            Phase { .. } | Ending | Outage { .. } | Crowded(_) | Capacity { .. } | TooLate(_) => {
                Self::new(CUESIM_ERROR_STATE, error)
            }
        }
    }
}
