//! Pools of units, and the statistics that they share with queues.

use smallvec::SmallVec;

use super::wait::{Blocking, with_wait};
use crate::ffi::boundary::{
    arguments::{Out, Text, array, count, write_array, write_out},
    callback::cuesim_engine,
    entry::with_state,
    isolation::isolated,
    status::*,
};
use crate::process::{Claim, Condition, PoolId, Usage, WaitMode, WaitResult};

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
    with_wait("cuesim_pool_acquire", engine, |mut call| {
        let (pool, preempt) = (PoolId(pool), preempt != 0);
        let wanted = [Condition::Units {
            pool,
            units,
            priority,
            preempt,
        }];
        let (deadline, slot) = (call.state.engine.deadline(timeout)?, call.check(&wanted)?);
        let state = &mut *call.state;
        if (state.processes).try_acquire_fast(&mut state.engine, slot, (pool, units), priority) {
            return Ok(Some(WaitResult::Met(0)));
        }
        call.wait(slot, (wanted, WaitMode::Any), deadline, None)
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

/// Waits for `units[i]` of each of the different `pools[i]`, and takes them in one step, so that it
/// holds none while it waits. At a pool that has room for it, later requests may pass it meanwhile.
/// With `preempt` 1 it takes grants of lower priorities, once that gives it all that it asks for.
/// Each pool's units are released on their own. With a `unit_count` of 0, it asks for 1 of each.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cuesim_pool_acquire_all(
    engine: *mut cuesim_engine,
    pools: *const i32,
    count: i64,
    units: *const i64,
    unit_count: i64,
    priority: i32,
    preempt: i32,
    timeout: f64,
) -> cuesim_status {
    with_wait("cuesim_pool_acquire_all", engine, |call| {
        let (length, preempt) = (self::count(count, "count")?, preempt != 0);
        if length == 0 {
            return Err(Failure::argument("`count` is 0: a request needs a pool"));
        }
        let given = self::count(unit_count, "unit_count")?;
        if given != 0 && given != length {
            return Err(Failure::argument(format!(
                "there are {length} pools, and units for {given}"
            )));
        }
        // SAFETY: the host passes as many of each as it says.
        let (pools, units) = unsafe {
            (
                array(pools, length, "pools")?,
                array(units, given, "units")?,
            )
        };
        let requests = pools
            .iter()
            .enumerate()
            .map(|(place, &pool)| Condition::Units {
                pool: PoolId(pool),
                units: units.get(place).copied().unwrap_or(1),
                priority,
                preempt,
            });
        let requests: SmallVec<[_; 4]> = requests.collect();
        let (deadline, slot) = (call.state.engine.deadline(timeout)?, call.check(&requests)?);
        call.state.processes.check_joint(&requests)?;
        call.wait(slot, (requests, WaitMode::Joint), deadline, None)
    })
}

/// Sets a pool's capacity, to 0 or more. With `preempt` 0, holders beyond it finish, and nobody is
/// served until there is room again. With 1, whole grants are pre-empted until the rest fit, lowest
/// and latest first, the caller's own too. A request may be as large as the greatest capacity that
/// the pool has had.
#[unsafe(no_mangle)]
pub extern "C" fn cuesim_pool_set_capacity(
    engine: *mut cuesim_engine,
    pool: i32,
    capacity: i64,
    preempt: i32,
) -> cuesim_status {
    with_state("cuesim_pool_set_capacity", engine, |state| {
        (state.processes).set_capacity(&mut state.engine, PoolId(pool), capacity, preempt != 0)?;
        state.record_gauges();
        Ok(())
    })
}

/// Units of a pool that a process holds, or waits for.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct cuesim_claim {
    pub process: i64,
    pub units: i64,
    /// When the units were granted or, for one who waits, asked for.
    pub since: f64,
    pub priority: i32,
    pub reserved: i32,
}

fn claims(claims: &[Claim]) -> Vec<cuesim_claim> {
    Vec::from_iter(claims.iter().map(|claim| cuesim_claim {
        process: claim.process.0,
        units: claim.units,
        since: claim.since,
        priority: claim.priority,
        reserved: 0,
    }))
}

/// The grants of a pool, the last to be pre-empted first.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cuesim_pool_holders(
    engine: *const cuesim_engine,
    pool: i32,
    holders: *mut cuesim_claim,
    capacity: i64,
    length: Out<i64>,
) -> cuesim_status {
    with_state("cuesim_pool_holders", engine, |state| {
        let found = claims(&state.processes.holders(PoolId(pool))?);
        // SAFETY: the host passes room for `capacity` of them.
        unsafe { write_array(holders, capacity, length, &found) }
    })
}

/// The requests that wait at a pool, the next to be served first.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cuesim_pool_waiters(
    engine: *const cuesim_engine,
    pool: i32,
    waiters: *mut cuesim_claim,
    capacity: i64,
    length: Out<i64>,
) -> cuesim_status {
    with_state("cuesim_pool_waiters", engine, |state| {
        let found = claims(&state.processes.waiters(PoolId(pool))?);
        // SAFETY: the host passes room for `capacity` of them.
        unsafe { write_array(waiters, capacity, length, &found) }
    })
}

/// How a process lost a grant.
#[repr(C)]
pub struct cuesim_preemption {
    /// The process that took the units or shrank the pool. 0 for a handler or the host.
    pub by: i64,
    pub units: i64,
    /// When the units had been granted.
    pub since: f64,
    /// When they were lost.
    pub time: f64,
    pub reserved: [i64; 2],
}

/// The latest loss of units of this pool that the running process has been told of. If there is
/// none, this gives `CUESIM_ERROR_NOT_FOUND`.
#[unsafe(no_mangle)]
pub extern "C" fn cuesim_pool_preemption(
    engine: *const cuesim_engine,
    pool: i32,
    out: Out<cuesim_preemption>,
) -> cuesim_status {
    with_state("cuesim_pool_preemption", engine, |state| {
        write_out(out, || {
            let none = || {
                Failure::new(
                    CUESIM_ERROR_NOT_FOUND,
                    "the process has been told of no loss",
                )
            };
            let loss = state.processes.preemption(PoolId(pool))?.ok_or_else(none)?;
            Ok(cuesim_preemption {
                by: loss.by.map_or(0, |process| process.0),
                units: loss.units,
                since: loss.since,
                time: loss.time,
                reserved: [0; 2],
            })
        })
    })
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

/// Starts the statistics of every pool, queue and container afresh, as after a warm-up.
#[unsafe(no_mangle)]
pub extern "C" fn cuesim_engine_reset_usage(engine: *mut cuesim_engine) -> cuesim_status {
    with_state("cuesim_engine_reset_usage", engine, |state| {
        state.processes.reset_usage(&state.engine);
        Ok(())
    })
}
