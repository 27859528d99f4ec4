//! What can be measured at pools and queues beyond `cuesim_usage`: utilisation, backlogs, the
//! distribution of waits, and their course in the trace.

use crate::ffi::boundary::{
    arguments::{Out, array, count, write_array, write_out},
    callback::cuesim_engine,
    entry::with_state,
    isolation::isolated,
    status::*,
};
use crate::process::{Facility, PoolId, QueueId};

/// Leaves what comes before `time` out of the statistics of all labels, pools, queues and
/// containers. The time may not be past. It queues no event.
#[unsafe(no_mangle)]
pub extern "C" fn cuesim_engine_warm_up_until(
    engine: *mut cuesim_engine,
    time: f64,
) -> cuesim_status {
    with_state("cuesim_engine_warm_up_until", engine, |state| {
        isolated(|| Ok(state.set_warm_up(state.engine.at(time)?)?))
    })
}

/// How much of a pool's capacity has been used.
#[repr(C)]
pub struct cuesim_utilisation {
    /// The capacity now.
    pub capacity: i64,
    /// The capacity, averaged over time.
    pub mean_capacity: f64,
    /// The units held beyond the capacity, by those who finish after a cut, averaged over time.
    pub mean_overtime: f64,
    /// The mean of the units held over the mean capacity, or 0 if that is 0. Overtime counts as
    /// use, and may take it past 1.
    pub share: f64,
    pub reserved: [i64; 2],
}

/// A pool's capacity, and its use of that since it was added or its statistics were reset.
#[unsafe(no_mangle)]
pub extern "C" fn cuesim_pool_utilisation(
    engine: *const cuesim_engine,
    pool: i32,
    out: Out<cuesim_utilisation>,
) -> cuesim_status {
    with_state("cuesim_pool_utilisation", engine, |state| {
        let found = isolated(|| state.processes.utilisation(&state.engine, PoolId(pool)))?;
        write_out(out, || {
            Ok(cuesim_utilisation {
                capacity: found.capacity,
                mean_capacity: found.mean_capacity,
                mean_overtime: found.mean_overtime,
                share: found.share,
                reserved: [0; 2],
            })
        })
    })
}

/// What has yet to be served, and so is missing from the waits of `cuesim_usage`.
#[repr(C)]
pub struct cuesim_backlog {
    /// Requests that wait at a pool, or items in a queue.
    pub count: i64,
    /// How long they have waited so far, on average.
    pub mean_age: f64,
    pub max_age: f64,
    pub reserved: [i64; 2],
}

pub(super) fn backlog(
    call: &str,
    engine: *const cuesim_engine,
    facility: Facility,
    out: Out<cuesim_backlog>,
) -> cuesim_status {
    with_state(call, engine, |state| {
        let found = isolated(|| state.processes.backlog(&state.engine, facility))?;
        write_out(out, || {
            Ok(cuesim_backlog {
                count: found.count,
                mean_age: found.mean_age,
                max_age: found.max_age,
                reserved: [0; 2],
            })
        })
    })
}

pub(super) fn wait_quantile(
    call: &str,
    engine: *const cuesim_engine,
    facility: Facility,
    probability: f64,
    out: Out<f64>,
) -> cuesim_status {
    with_state(call, engine, |state| {
        let sketch = state.processes.wait_sketch(facility)?;
        write_out(out, || {
            isolated(|| sketch.quantile(probability)).map_err(Failure::argument)
        })
    })
}

/// # Safety
/// `edges` and `counts` are NULL, or point to as many numbers as is said beside them.
pub(super) unsafe fn wait_histogram(
    call: &str,
    engine: *const cuesim_engine,
    facility: Facility,
    (edges, edge_count): (*const f64, i64),
    (counts, capacity, length): (*mut f64, i64, Out<i64>),
) -> cuesim_status {
    with_state(call, engine, |state| {
        let sketch = state.processes.wait_sketch(facility)?;
        // SAFETY: as the caller says.
        let edges = unsafe { array(edges, count(edge_count, "count")?, "edges") }?;
        let found = isolated(|| sketch.histogram(edges)).map_err(Failure::argument)?;
        // SAFETY: as the caller says.
        unsafe { write_array(counts, capacity, length, &found) }
    })
}

/// The requests that still wait at a pool, and for how long they have.
#[unsafe(no_mangle)]
pub extern "C" fn cuesim_pool_backlog(
    engine: *const cuesim_engine,
    pool: i32,
    out: Out<cuesim_backlog>,
) -> cuesim_status {
    backlog(
        "cuesim_pool_backlog",
        engine,
        Facility::Pool(PoolId(pool)),
        out,
    )
}

/// From now on, keeps the distribution of a pool's times from request to grant, in bounded memory.
#[unsafe(no_mangle)]
pub extern "C" fn cuesim_pool_track_waits(engine: *mut cuesim_engine, pool: i32) -> cuesim_status {
    with_state("cuesim_pool_track_waits", engine, |state| {
        Ok(state.processes.track_waits(Facility::Pool(PoolId(pool)))?)
    })
}

/// A quantile of the waits that a pool has tracked, to within 0.1%: 0.5 gives the median.
#[unsafe(no_mangle)]
pub extern "C" fn cuesim_pool_wait_quantile(
    engine: *const cuesim_engine,
    pool: i32,
    probability: f64,
    out: Out<f64>,
) -> cuesim_status {
    wait_quantile(
        "cuesim_pool_wait_quantile",
        engine,
        Facility::Pool(PoolId(pool)),
        probability,
        out,
    )
}

/// How many of the waits that a pool has tracked are below the first of `count` rising edges, from
/// each edge up to the next, and from the last on.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cuesim_pool_wait_histogram(
    engine: *const cuesim_engine,
    pool: i32,
    edges: *const f64,
    count: i64,
    counts: *mut f64,
    capacity: i64,
    length: Out<i64>,
) -> cuesim_status {
    let (call, facility) = ("cuesim_pool_wait_histogram", Facility::Pool(PoolId(pool)));
    // SAFETY: the host passes `count` edges, and room for `capacity` counts.
    unsafe {
        wait_histogram(
            call,
            engine,
            facility,
            (edges, count),
            (counts, capacity, length),
        )
    }
}

/// From now on, records the states `pool NAME level`, `pool NAME waiting` and `pool NAME capacity`
/// after each event that changes them, for the trace and the report.
#[unsafe(no_mangle)]
pub extern "C" fn cuesim_pool_trace(engine: *mut cuesim_engine, pool: i32) -> cuesim_status {
    with_state("cuesim_pool_trace", engine, |state| {
        Ok(state.trace_facility(Facility::Pool(PoolId(pool)))?)
    })
}

/// The items that are still in a queue, and for how long they have been.
#[unsafe(no_mangle)]
pub extern "C" fn cuesim_queue_backlog(
    engine: *const cuesim_engine,
    queue: i32,
    out: Out<cuesim_backlog>,
) -> cuesim_status {
    backlog(
        "cuesim_queue_backlog",
        engine,
        Facility::Queue(QueueId(queue)),
        out,
    )
}

/// From now on, keeps the distribution of a queue's times from put to take, in bounded memory.
#[unsafe(no_mangle)]
pub extern "C" fn cuesim_queue_track_waits(
    engine: *mut cuesim_engine,
    queue: i32,
) -> cuesim_status {
    with_state("cuesim_queue_track_waits", engine, |state| {
        Ok(state
            .processes
            .track_waits(Facility::Queue(QueueId(queue)))?)
    })
}

/// A quantile of the waits that a queue has tracked, to within 0.1%: 0.5 gives the median.
#[unsafe(no_mangle)]
pub extern "C" fn cuesim_queue_wait_quantile(
    engine: *const cuesim_engine,
    queue: i32,
    probability: f64,
    out: Out<f64>,
) -> cuesim_status {
    wait_quantile(
        "cuesim_queue_wait_quantile",
        engine,
        Facility::Queue(QueueId(queue)),
        probability,
        out,
    )
}

/// How many of the waits that a queue has tracked are below the first of `count` rising edges, from
/// each edge up to the next, and from the last on.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cuesim_queue_wait_histogram(
    engine: *const cuesim_engine,
    queue: i32,
    edges: *const f64,
    count: i64,
    counts: *mut f64,
    capacity: i64,
    length: Out<i64>,
) -> cuesim_status {
    let (call, facility) = (
        "cuesim_queue_wait_histogram",
        Facility::Queue(QueueId(queue)),
    );
    // SAFETY: the host passes `count` edges, and room for `capacity` counts.
    unsafe {
        wait_histogram(
            call,
            engine,
            facility,
            (edges, count),
            (counts, capacity, length),
        )
    }
}

/// From now on, records the states `queue NAME level`, `queue NAME waiting` and `queue NAME capacity`
/// after each event that changes them, for the trace and the report.
#[unsafe(no_mangle)]
pub extern "C" fn cuesim_queue_trace(engine: *mut cuesim_engine, queue: i32) -> cuesim_status {
    with_state("cuesim_queue_trace", engine, |state| {
        Ok(state.trace_facility(Facility::Queue(QueueId(queue)))?)
    })
}
