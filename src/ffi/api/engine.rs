//! Making and freeing an engine, and its clock and limits.

use std::ffi::c_void;

use super::plan_handle::{PLANS, cuesim_plan};
use crate::ffi::boundary::{
    arguments::{Out, count, write_out},
    c_engine::CEngine,
    callback::{Handler, cuesim_engine, cuesim_handler},
    entry::{with_engine, with_state},
    guard::{guard, guard_keeping_traps},
    handle::Token,
    lock::{LockGuard, install},
    status::*,
};
use crate::sim::State;

/// Makes an engine with the plan's starts and ends queued, its clock at the scenario's epoch, and
/// the scenario's limits. The engine does not need the plan afterwards. With a NULL plan it has no
/// timeline, and its clock is at 0.
#[unsafe(no_mangle)]
pub extern "C" fn cuesim_engine_create(
    plan: *const cuesim_plan,
    seed: i64,
    out: Out<*mut cuesim_engine>,
) -> cuesim_status {
    guard("cuesim_engine_create", || {
        write_out(out, || {
            let plan = PLANS.cloned_or_none(plan)?;
            install(State::new(plan.as_ref(), seed)?)
        })
    })
}

/// Frees an engine, and releases the payloads that it still holds.
#[unsafe(no_mangle)]
pub extern "C" fn cuesim_engine_free(engine: *mut cuesim_engine) -> cuesim_status {
    guard_keeping_traps("cuesim_engine_free", || {
        if engine.is_null() {
            return Ok(());
        }
        LockGuard::take(Token(engine.addr()))?.remove()
    })
}

/// Sets the handler of every task's start, or with NULL removes it.
#[unsafe(no_mangle)]
pub extern "C" fn cuesim_engine_on_task_start(
    engine: *mut cuesim_engine,
    handler: cuesim_handler,
    user: *mut c_void,
) -> cuesim_status {
    with_engine("cuesim_engine_on_task_start", engine, |c_engine| {
        c_engine.handlers.borrow_mut().task_start = Handler::new(handler, user);
        Ok(())
    })
}

/// Sets the handler of every task's end, or with NULL removes it.
#[unsafe(no_mangle)]
pub extern "C" fn cuesim_engine_on_task_end(
    engine: *mut cuesim_engine,
    handler: cuesim_handler,
    user: *mut c_void,
) -> cuesim_status {
    with_engine("cuesim_engine_on_task_end", engine, |c_engine| {
        c_engine.handlers.borrow_mut().task_end = Handler::new(handler, user);
        Ok(())
    })
}

/// Sets the handler of `CUESIM_SETUP_START`, or with NULL removes it. The setup is followed by the
/// task's start, or else by `CUESIM_SETUP_CANCELLED`.
///
/// Setups and teardowns are events only while this handler or the next is set, and in a checkpoint
/// or a clone made then. They are counted like any other, and are not recorded in the trace. A
/// setup that is under way when they begin is announced at once.
#[unsafe(no_mangle)]
pub extern "C" fn cuesim_engine_on_task_setup(
    engine: *mut cuesim_engine,
    handler: cuesim_handler,
    user: *mut c_void,
) -> cuesim_status {
    with_engine("cuesim_engine_on_task_setup", engine, |c_engine| {
        c_engine.handlers.borrow_mut().task_setup = Handler::new(handler, user);
        announce_margins(c_engine)
    })
}

/// Sets the handler of `CUESIM_TEARDOWN_END` and `CUESIM_SETUP_CANCELLED`, or with NULL removes it.
#[unsafe(no_mangle)]
pub extern "C" fn cuesim_engine_on_task_teardown(
    engine: *mut cuesim_engine,
    handler: cuesim_handler,
    user: *mut c_void,
) -> cuesim_status {
    with_engine("cuesim_engine_on_task_teardown", engine, |c_engine| {
        c_engine.handlers.borrow_mut().task_teardown = Handler::new(handler, user);
        announce_margins(c_engine)
    })
}

fn announce_margins(c_engine: &CEngine) -> Fallible {
    let wanted = c_engine.handlers.borrow().want_margins();
    Ok(c_engine.state()?.announce_margins(wanted)?)
}

/// Sets the absolute time after which nothing runs. An event at the limit runs; a later one stays
/// queued. `CUESIM_FOREVER` lifts the limit.
#[unsafe(no_mangle)]
pub extern "C" fn cuesim_engine_set_time_limit(
    engine: *mut cuesim_engine,
    time: f64,
) -> cuesim_status {
    with_state("cuesim_engine_set_time_limit", engine, |state| {
        Ok(state.engine.set_time_limit(time)?)
    })
}

/// Sets how many events may run over the engine's whole life. `INT64_MAX` lifts the limit.
#[unsafe(no_mangle)]
pub extern "C" fn cuesim_engine_set_event_limit(
    engine: *mut cuesim_engine,
    count: i64,
) -> cuesim_status {
    with_state("cuesim_engine_set_event_limit", engine, |state| {
        state
            .engine
            .set_event_limit(self::count(count, "count")? as u64);
        Ok(())
    })
}

/// The time on the clock, in seconds.
#[unsafe(no_mangle)]
pub extern "C" fn cuesim_engine_now(engine: *const cuesim_engine, out: Out<f64>) -> cuesim_status {
    with_state("cuesim_engine_now", engine, |state| {
        write_out(out, || Ok(state.engine.now().seconds()))
    })
}

/// An engine's totals so far.
#[repr(C)]
pub struct cuesim_counts {
    /// Events delivered.
    pub executed: i64,
    /// Events queued.
    pub pending: i64,
    /// Events that no handler or process took. Each is a warning in the trace.
    pub unhandled: i64,
    /// Components, whose ids run from 1 to this.
    pub components: i32,
    /// Tasks, placed or not, whose ids run from 1 to this.
    pub tasks: i32,
    pub reserved: [i64; 4],
}

/// The engine's totals so far.
#[unsafe(no_mangle)]
pub extern "C" fn cuesim_engine_counts(
    engine: *const cuesim_engine,
    out: Out<cuesim_counts>,
) -> cuesim_status {
    with_state("cuesim_engine_counts", engine, |state| {
        write_out(out, || {
            Ok(cuesim_counts {
                executed: state.engine.executed() as i64,
                pending: state.engine.queue.len() as i64,
                unhandled: state.unhandled as i64,
                components: state.engine.components.len() as i32,
                tasks: state.timeline.scenario().tasks.len() as i32,
                reserved: [0; 4],
            })
        })
    })
}
