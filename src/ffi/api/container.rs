//! Containers of a continuous quantity, which anyone may put and get.

use super::{
    queue::is_poll,
    usage::{backlog, cuesim_backlog, wait_histogram, wait_quantile},
    wait::{Blocking, Ending, with_wait},
};
use crate::ffi::boundary::{
    arguments::{Out, Text, write_out},
    callback::cuesim_engine,
    entry::with_state,
    isolation::isolated,
    status::*,
};
use crate::{
    process::{ContainerId, Facility, Transfer, WaitResult},
    sim::State,
};

/// Adds a container of a continuous quantity, such as fuel or money, and gives its id. It holds
/// `initial` at first, and up to `capacity`, which may be `CUESIM_FOREVER`.
#[unsafe(no_mangle)]
pub extern "C" fn cuesim_container_add(
    engine: *mut cuesim_engine,
    name: Text,
    capacity: f64,
    initial: f64,
    out: Out<i32>,
) -> cuesim_status {
    with_state(
        "cuesim_container_add",
        engine,
        |State {
             engine, processes, ..
         }| {
            let name = name.read("name")?;
            write_out(out, || {
                Ok(processes.add_container(engine, name, capacity, initial)?.0)
            })
        },
    )
}

/// The id of the container of that name.
#[unsafe(no_mangle)]
pub extern "C" fn cuesim_container_find(
    engine: *const cuesim_engine,
    name: Text,
    out: Out<i32>,
) -> cuesim_status {
    with_state("cuesim_container_find", engine, |state| {
        let name = name.read("name")?;
        match state.processes.find_container(name) {
            Some(id) => write_out(out, || Ok(id.0)),
            None => Err(Failure::not_found("container", name)),
        }
    })
}

/// Adds an amount to a container, waiting until all of it fits. Puts are served by higher priority,
/// then by arrival, and none passes one that does not fit yet. An amount above the capacity is
/// refused. Code outside a process may put and get as it may at a queue.
#[unsafe(no_mangle)]
pub extern "C" fn cuesim_container_put(
    engine: *mut cuesim_engine,
    container: i32,
    amount: f64,
    priority: i32,
    timeout: f64,
) -> cuesim_status {
    with_wait("cuesim_container_put", engine, |call| {
        transfer(
            call,
            (ContainerId(container), Transfer::Put),
            amount,
            priority,
            timeout,
        )
    })
}

/// Removes an amount from a container, waiting until all of it is there. Gets are served as puts
/// are. Amounts are added as decimals, so that 0.1 and 0.2 can be got out of 0.3.
#[unsafe(no_mangle)]
pub extern "C" fn cuesim_container_get(
    engine: *mut cuesim_engine,
    container: i32,
    amount: f64,
    priority: i32,
    timeout: f64,
) -> cuesim_status {
    with_wait("cuesim_container_get", engine, |call| {
        transfer(
            call,
            (ContainerId(container), Transfer::Get),
            amount,
            priority,
            timeout,
        )
    })
}

fn transfer(
    mut call: Blocking,
    of: (ContainerId, Transfer),
    amount: f64,
    priority: i32,
    timeout: f64,
) -> Fallible<Ending> {
    let (deadline, state) = (call.state.engine.deadline(timeout)?, &mut *call.state);
    if state.processes.current.is_none() {
        if (state.processes).try_transfer(&mut state.engine, of, amount, priority)? {
            return Ok(Some(WaitResult::Met(0)));
        }
        if is_poll(state, deadline) {
            return Ok(Some(WaitResult::TimedOut));
        }
    }
    let condition = state.processes.amount_condition(of, amount, priority)?;
    call.until(condition, timeout, Out::NONE)
}

/// What a container holds now.
#[unsafe(no_mangle)]
pub extern "C" fn cuesim_container_level(
    engine: *const cuesim_engine,
    container: i32,
    out: Out<f64>,
) -> cuesim_status {
    with_state("cuesim_container_level", engine, |state| {
        write_out(out, || {
            Ok(state.processes.container_level(ContainerId(container))?)
        })
    })
}

/// How a container has been used. A mean over nothing is 0.
#[repr(C)]
pub struct cuesim_level_usage {
    pub level: f64,
    pub min_level: f64,
    pub max_level: f64,
    /// Puts and gets that are waiting now.
    pub waiting: i64,
    /// Gets that were served.
    pub served: i64,
    /// The level, averaged over time.
    pub mean_level: f64,
    /// The number waiting, averaged over time.
    pub mean_waiting: f64,
    /// How long a get took to be served, on average.
    pub mean_wait: f64,
    pub max_wait: f64,
    pub reserved: [i64; 4],
}

/// A container's statistics, since it was added or they were reset.
#[unsafe(no_mangle)]
pub extern "C" fn cuesim_container_usage(
    engine: *const cuesim_engine,
    container: i32,
    out: Out<cuesim_level_usage>,
) -> cuesim_status {
    with_state("cuesim_container_usage", engine, |state| {
        let id = ContainerId(container);
        let it = isolated(|| state.processes.container_usage(&state.engine, id))?;
        write_out(out, || {
            Ok(cuesim_level_usage {
                level: it.level,
                min_level: it.min_level,
                max_level: it.max_level,
                waiting: it.waiting,
                served: it.served,
                mean_level: it.mean_level,
                mean_waiting: it.mean_waiting,
                mean_wait: it.mean_wait,
                max_wait: it.max_wait,
                reserved: [0; 4],
            })
        })
    })
}

fn facility(container: i32) -> Facility {
    Facility::Container(ContainerId(container))
}

/// The gets that still wait at a container, and for how long they have.
#[unsafe(no_mangle)]
pub extern "C" fn cuesim_container_backlog(
    engine: *const cuesim_engine,
    container: i32,
    out: Out<cuesim_backlog>,
) -> cuesim_status {
    backlog("cuesim_container_backlog", engine, facility(container), out)
}

/// From now on, keeps the distribution of the times that a container's gets wait.
#[unsafe(no_mangle)]
pub extern "C" fn cuesim_container_track_waits(
    engine: *mut cuesim_engine,
    container: i32,
) -> cuesim_status {
    with_state("cuesim_container_track_waits", engine, |state| {
        Ok(state.processes.track_waits(facility(container))?)
    })
}

/// As `cuesim_pool_wait_quantile`, for the waits that a container has tracked.
#[unsafe(no_mangle)]
pub extern "C" fn cuesim_container_wait_quantile(
    engine: *const cuesim_engine,
    container: i32,
    probability: f64,
    out: Out<f64>,
) -> cuesim_status {
    let call = "cuesim_container_wait_quantile";
    wait_quantile(call, engine, facility(container), probability, out)
}

/// As `cuesim_pool_wait_histogram`, for the waits that a container has tracked.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cuesim_container_wait_histogram(
    engine: *const cuesim_engine,
    container: i32,
    edges: *const f64,
    count: i64,
    counts: *mut f64,
    capacity: i64,
    length: Out<i64>,
) -> cuesim_status {
    let (call, output) = (
        "cuesim_container_wait_histogram",
        (counts, capacity, length),
    );
    // SAFETY: the host passes `count` edges, and room for `capacity` counts.
    unsafe { wait_histogram(call, engine, facility(container), (edges, count), output) }
}

/// As `cuesim_pool_trace`, under labels that begin `container NAME`.
#[unsafe(no_mangle)]
pub extern "C" fn cuesim_container_trace(
    engine: *mut cuesim_engine,
    container: i32,
) -> cuesim_status {
    with_state("cuesim_container_trace", engine, |state| {
        Ok(state.trace_facility(facility(container))?)
    })
}
