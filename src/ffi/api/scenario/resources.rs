//! Resources that change, and that take time to change: capacities, states and motion.

use super::build::{
    bound, edit_resource, edit_task, exact_rate, finite, not_one_of, requirement, span,
};
use super::query::inspect_way;
use super::{checked, checked_option, cuesim_scenario};
use crate::ffi::boundary::{
    arguments::{Out, Text, TextBuffer, array, count, write_array},
    status::*,
};
use crate::scenario::{Metric, Motion};

/// A resource travels along straight lines.
pub const CUESIM_BY_DISTANCE: i32 = 0;
/// A resource turns between directions, which have three coordinates. It is measured in degrees.
pub const CUESIM_BY_ANGLE: i32 = 1;

/// Replaces a resource's capacity in a span. Where spans overlap, the least holds.
#[unsafe(no_mangle)]
pub extern "C" fn cuesim_scenario_add_resource_capacity(
    scenario: *mut cuesim_scenario,
    resource: i32,
    capacity: f64,
    start: f64,
    end: f64,
) -> cuesim_status {
    edit_resource(
        "cuesim_scenario_add_resource_capacity",
        scenario,
        resource,
        |scenario, resource| {
            let (capacity, (start, end)) = (finite(capacity, "capacity")?, span(start, end)?);
            Ok(scenario.add_resource_capacity(resource, capacity, start, end)?)
        },
    )
}

/// As `cuesim_scenario_add_requirement`, for a hold that needs the resource in a state. Holds in
/// different states never overlap.
#[unsafe(no_mangle)]
pub extern "C" fn cuesim_scenario_add_requirement_in(
    scenario: *mut cuesim_scenario,
    task: i32,
    option: i32,
    resource: i32,
    demand: f64,
    setup: f64,
    teardown: f64,
    state: Text,
) -> cuesim_status {
    edit_task(
        "cuesim_scenario_add_requirement_in",
        scenario,
        task,
        |scenario, task| {
            let option = checked_option(&scenario.tasks[task], option)?;
            let hold = requirement(
                checked(&scenario.resources, resource)?,
                demand,
                setup,
                teardown,
            )?;
            Ok(scenario.add_requirement_in(task, option, hold, state.read("state")?)?)
        },
    )
}

/// Sets the state of a resource at time 0. Without one, its first state costs nothing.
#[unsafe(no_mangle)]
pub extern "C" fn cuesim_scenario_set_initial_state(
    scenario: *mut cuesim_scenario,
    resource: i32,
    state: Text,
) -> cuesim_status {
    edit_resource(
        "cuesim_scenario_set_initial_state",
        scenario,
        resource,
        |scenario, resource| Ok(scenario.set_initial_state(resource, state.read("state")?)?),
    )
}

/// Sets how long a resource takes to change its state, where `*` stands for any state. By default it
/// takes no time.
#[unsafe(no_mangle)]
pub extern "C" fn cuesim_scenario_set_transition(
    scenario: *mut cuesim_scenario,
    resource: i32,
    from_state: Text,
    to_state: Text,
    duration: f64,
) -> cuesim_status {
    edit_resource(
        "cuesim_scenario_set_transition",
        scenario,
        resource,
        |scenario, resource| {
            let (from, to) = (from_state.read("from_state")?, to_state.read("to_state")?);
            Ok(scenario.set_transition(resource, from, to, finite(duration, "duration")?)?)
        },
    )
}

/// Makes a resource travel between its tasks' positions, and then settle for so many seconds. The
/// `per` of its top speed is one of `CUESIM_PER_*`, and `metric` one of `CUESIM_BY_*`. `acceleration` is
/// for each second squared; with `CUESIM_FOREVER` the speed changes at once.
#[unsafe(no_mangle)]
pub extern "C" fn cuesim_scenario_set_motion(
    scenario: *mut cuesim_scenario,
    resource: i32,
    speed: f64,
    per: i32,
    acceleration: f64,
    settle: f64,
    metric: i32,
) -> cuesim_status {
    edit_resource(
        "cuesim_scenario_set_motion",
        scenario,
        resource,
        |scenario, resource| {
            let metric = match metric {
                CUESIM_BY_DISTANCE => Metric::Distance,
                CUESIM_BY_ANGLE => Metric::Angle,
                _ => return Err(not_one_of(metric, "BY")),
            };
            let motion = Motion {
                acceleration: bound(acceleration, "acceleration")?,
                ..Motion::new(exact_rate(speed, "speed", per)?, metric)
            };
            Ok(scenario.set_motion(resource, motion.with_settle(finite(settle, "settle")?))?)
        },
    )
}

/// Says where a resource must be for a task, in one to three coordinates: always or, unless it is
/// `CUESIM_FOREVER`, at `time`. Positions at several times are joined by straight lines. An option's
/// positions replace those of the task, which is option 0. Set the resource's motion and add the task's
/// requirement first.
///
/// # Safety
/// `coordinates` must lead to `dimensions` numbers.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cuesim_scenario_add_position(
    scenario: *mut cuesim_scenario,
    task: i32,
    option: i32,
    resource: i32,
    coordinates: *const f64,
    dimensions: i64,
    time: f64,
) -> cuesim_status {
    edit_task(
        "cuesim_scenario_add_position",
        scenario,
        task,
        |scenario, task| {
            let option = checked_option(&scenario.tasks[task], option)?;
            let resource = checked(&scenario.resources, resource)?;
            // Four are as wrong as any more, so no more are read.
            let dimensions = count(dimensions, "dimensions")?.min(4);
            // SAFETY: the caller gives at least so many.
            let given = unsafe { array(coordinates, dimensions, "coordinates") }?;
            let exact: Fallible<Vec<_>> =
                given.iter().map(|&it| finite(it, "coordinates")).collect();
            Ok(scenario.add_position(task, option, resource, &exact?, bound(time, "time")?)?)
        },
    )
}

/// The state that a task needs a resource to be in, which is empty if any will do. An `option` of 0
/// looks only at the task's own requirements.
#[unsafe(no_mangle)]
pub extern "C" fn cuesim_scenario_task_state(
    scenario: *const cuesim_scenario,
    task: i32,
    option: i32,
    resource: i32,
    buffer: TextBuffer,
    capacity: i64,
    length: Out<i64>,
) -> cuesim_status {
    inspect_way(
        "cuesim_scenario_task_state",
        scenario,
        task,
        option,
        |scenario, task, option| {
            let state = scenario.task_state(task, option, checked(&scenario.resources, resource)?);
            buffer.write(capacity, length, state.unwrap_or_default())
        },
    )
}

/// Where a resource must be for a task at a time from the epoch: three coordinates, or none if it may be
/// anywhere. An `option` of 0 looks only at the task's own positions.
///
/// # Safety
/// `coordinates` is NULL, or has room for `capacity` numbers.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cuesim_scenario_task_position(
    scenario: *const cuesim_scenario,
    task: i32,
    option: i32,
    resource: i32,
    time: f64,
    coordinates: *mut f64,
    capacity: i64,
    length: Out<i64>,
) -> cuesim_status {
    inspect_way(
        "cuesim_scenario_task_position",
        scenario,
        task,
        option,
        |scenario, task, option| {
            let resource = checked(&scenario.resources, resource)?;
            finite(time, "time")?;
            let position = scenario.task_position(task, option, resource, time);
            // SAFETY: the caller gives the room.
            unsafe {
                write_array(
                    coordinates,
                    capacity,
                    length,
                    position.as_slice().as_flattened(),
                )
            }
        },
    )
}
