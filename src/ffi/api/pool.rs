//! Pools of units, and the statistics that they share with queues.

use super::wait::{Blocking, with_wait};
use crate::ffi::boundary::{
    arguments::{Out, Text, write_out},
    callback::cuesim_engine,
    entry::with_state,
    isolation::isolated,
    status::*,
};
use crate::process::{Condition, PoolId, Usage, WaitResult};

/// Adds a pool of `capacity` units, such as servers or machines, and gives its id.
#[unsafe(no_mangle)]
pub extern "C" fn cuesim_pool_add(
    engine: *mut cuesim_engine,
    name: Text,
    capacity: i64,
    out: Out<i32>,
) -> cuesim_status {
    with_state("cuesim_pool_add", engine, |state| {
        write_out(out, || {
            Ok(state
                .processes
                .add_pool(&state.engine, name.read("name")?, capacity)?
                .0)
        })
    })
}

/// The id of the pool of that name.
#[unsafe(no_mangle)]
pub extern "C" fn cuesim_pool_find(
    engine: *const cuesim_engine,
    name: Text,
    out: Out<i32>,
) -> cuesim_status {
    with_state("cuesim_pool_find", engine, |state| {
        let name = name.read("name")?;
        let found = state.processes.find_pool(name);
        write_out(out, || {
            Ok(found.ok_or_else(|| Failure::not_found("pool", name))?.0)
        })
    })
}

/// Waits for `units`, which the process then holds until it releases them or ends. Requests are
/// served by higher priority, then by arrival, and none passes one that does not fit yet. With
/// `preempt` 1, the request may take the grants of lower priorities, lowest and latest first. Each
/// grant lost ends one wait of its holder with `CUESIM_PREEMPTED`.
#[unsafe(no_mangle)]
pub extern "C" fn cuesim_pool_acquire(
    engine: *mut cuesim_engine,
    pool: i32,
    units: i64,
    priority: i32,
    preempt: i32,
    timeout: f64,
) -> cuesim_status {
    with_wait("cuesim_pool_acquire", engine, |call| {
        let (pool, preempt) = (PoolId(pool), preempt != 0);
        call.until(
            Condition::Units {
                pool,
                units,
                priority,
                preempt,
            },
            timeout,
            Out::NONE,
        )
    })
}

/// Gives back units that the running process holds. If they have been pre-empted and no wait has
/// told it so yet, this does, with `CUESIM_PREEMPTED`.
#[unsafe(no_mangle)]
pub extern "C" fn cuesim_pool_release(
    engine: *mut cuesim_engine,
    pool: i32,
    units: i64,
) -> cuesim_status {
    with_wait(
        "cuesim_pool_release",
        engine,
        |Blocking { mut state, .. }| {
            let (state, pool) = (&mut *state, PoolId(pool));
            let held = state.processes.release(&mut state.engine, pool, units)?;
            Ok(Some(if held {
                WaitResult::Met(0)
            } else {
                WaitResult::Preempted(pool)
            }))
        },
    )
}

/// How a pool or a queue has been used. A mean over nothing is 0.
#[repr(C)]
pub struct cuesim_usage {
    /// Units held, or items queued, now.
    pub level: i64,
    pub max_level: i64,
    /// Waits in its wait queue now.
    pub waiting: i64,
    /// Requests granted, or items taken.
    pub served: i64,
    /// The level, averaged over time.
    pub mean_level: f64,
    /// The number waiting, averaged over time.
    pub mean_waiting: f64,
    /// How long a request took to be granted, or an item to be taken, on average.
    pub mean_wait: f64,
    pub max_wait: f64,
    pub reserved: [i64; 4],
}

impl From<Usage> for cuesim_usage {
    fn from(usage: Usage) -> Self {
        Self {
            level: usage.level,
            max_level: usage.max_level,
            waiting: usage.waiting,
            served: usage.served,
            mean_level: usage.mean_level,
            mean_waiting: usage.mean_waiting,
            mean_wait: usage.mean_wait,
            max_wait: usage.max_wait,
            reserved: [0; 4],
        }
    }
}

/// A pool's statistics, since it was added or they were reset.
#[unsafe(no_mangle)]
pub extern "C" fn cuesim_pool_usage(
    engine: *const cuesim_engine,
    pool: i32,
    out: Out<cuesim_usage>,
) -> cuesim_status {
    with_state("cuesim_pool_usage", engine, |state| {
        let usage = isolated(|| state.processes.pool_usage(&state.engine, PoolId(pool)))?;
        write_out(out, || Ok(usage.into()))
    })
}

/// Starts the statistics of every pool and queue afresh, as after a warm-up.
#[unsafe(no_mangle)]
pub extern "C" fn cuesim_engine_reset_usage(engine: *mut cuesim_engine) -> cuesim_status {
    with_state("cuesim_engine_reset_usage", engine, |state| {
        state.processes.reset_usage(&state.engine);
        Ok(())
    })
}
