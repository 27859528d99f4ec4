//! Signals, which wake every waiter, and waits for the model's own state.

use std::ffi::c_void;

use super::wait::{cuesim_test, predicate, with_wait};
use crate::ffi::boundary::{
    arguments::{Out, Text, write_out},
    callback::cuesim_engine,
    entry::with_state,
    status::*,
};
use crate::{
    process::{Condition, SignalId},
    sim::State,
};

/// Adds a signal, which is not set, and gives its id.
#[unsafe(no_mangle)]
pub extern "C" fn cuesim_signal_add(
    engine: *mut cuesim_engine,
    name: Text,
    out: Out<i32>,
) -> cuesim_status {
    with_state("cuesim_signal_add", engine, |state| {
        write_out(out, || {
            Ok(state.processes.add_signal(name.read("name")?)?.0)
        })
    })
}

/// The id of the signal of that name.
#[unsafe(no_mangle)]
pub extern "C" fn cuesim_signal_find(
    engine: *const cuesim_engine,
    name: Text,
    out: Out<i32>,
) -> cuesim_status {
    with_state("cuesim_signal_find", engine, |state| {
        let name = name.read("name")?;
        let missing = || Failure::not_found("signal", name);
        write_out(out, || {
            Ok(state.processes.find_signal(name).ok_or_else(missing)?.0)
        })
    })
}

/// Gives `value` to all who are waiting for a signal, and has the predicates on it tested. They go
/// on in this instant, the longest-waiting first. Nothing is kept for later waits.
#[unsafe(no_mangle)]
pub extern "C" fn cuesim_signal_broadcast(
    engine: *mut cuesim_engine,
    signal: i32,
    value: i64,
) -> cuesim_status {
    with_state(
        "cuesim_signal_broadcast",
        engine,
        |State {
             engine, processes, ..
         }| { Ok(processes.broadcast(engine, SignalId(signal), value)?) },
    )
}

/// Broadcasts a value and latches it: until the signal is reset, waits for it are met at once.
#[unsafe(no_mangle)]
pub extern "C" fn cuesim_signal_set(
    engine: *mut cuesim_engine,
    signal: i32,
    value: i64,
) -> cuesim_status {
    with_state("cuesim_signal_set", engine, |state| {
        Ok((state.processes).set_signal(&mut state.engine, SignalId(signal), value)?)
    })
}

/// Makes later waits for a signal wait again.
#[unsafe(no_mangle)]
pub extern "C" fn cuesim_signal_reset(engine: *mut cuesim_engine, signal: i32) -> cuesim_status {
    with_state("cuesim_signal_reset", engine, |state| {
        Ok(state.processes.reset_signal(SignalId(signal))?)
    })
}

/// Whether a signal is set (1) or not (0).
#[unsafe(no_mangle)]
pub extern "C" fn cuesim_signal_is_set(
    engine: *const cuesim_engine,
    signal: i32,
    out: Out<i32>,
) -> cuesim_status {
    with_state("cuesim_signal_is_set", engine, |state| {
        write_out(out, || {
            Ok(state
                .processes
                .signal_value(SignalId(signal))?
                .is_some()
                .into())
        })
    })
}

/// The value of a signal, if it is set. If not, this gives `CUESIM_ERROR_NOT_FOUND`.
#[unsafe(no_mangle)]
pub extern "C" fn cuesim_signal_value(
    engine: *const cuesim_engine,
    signal: i32,
    out: Out<i64>,
) -> cuesim_status {
    with_state("cuesim_signal_value", engine, |state| {
        let value = state.processes.signal_value(SignalId(signal))?;
        let unset = || Failure::new(CUESIM_ERROR_NOT_FOUND, "the signal is not set");
        write_out(out, || value.ok_or_else(unset))
    })
}

/// Waits until a signal is broadcast or set, and gives its value. `value` may be NULL.
#[unsafe(no_mangle)]
pub extern "C" fn cuesim_signal_wait(
    engine: *mut cuesim_engine,
    signal: i32,
    timeout: f64,
    value: Out<i64>,
) -> cuesim_status {
    with_wait("cuesim_signal_wait", engine, |call| {
        let wanted = (Condition::Signal(SignalId(signal)), None);
        call.until_with(wanted, timeout, |heard| value.write(heard.event.key))
    })
}

/// Waits until `test` is true. That is asked now, and after each broadcast of `signal`, which is
/// how the model says that its state has changed. Nothing runs between the answer that is true and
/// the process. `user` must last until the wait ends.
#[unsafe(no_mangle)]
pub extern "C" fn cuesim_wait_until(
    engine: *mut cuesim_engine,
    signal: i32,
    test: cuesim_test,
    user: *mut c_void,
    timeout: f64,
) -> cuesim_status {
    with_wait("cuesim_wait_until", engine, |call| {
        let wanted = (predicate(signal), Some(call.test(test, user)?));
        call.until_with(wanted, timeout, |_| {})
    })
}
