//! Spawning, interrupting and ending processes.

use std::ffi::c_void;

use crate::ffi::boundary::{
    arguments::{Out, TextBuffer, count, required, write_out},
    c_engine::CEngine,
    callback::cuesim_engine,
    continuation::{Body, Continuation, ProcessMemory},
    entry::{with_engine, with_state},
    status::*,
};
use crate::{
    event::{ComponentId, Handover},
    process::ProcessId,
};

/// A process's code. Returning anything but 0 stops the run as a failing handler does, unless the
/// process had been cancelled. Neither an exception nor `longjmp` may leave it.
pub type cuesim_process_fn =
    Option<extern "C" fn(engine: *mut cuesim_engine, user: *mut c_void) -> i32>;

/// Queues the start of a process for now. It has a stack of its own, so it can wait at any call
/// depth. While such a process is suspended, only its thread may use the engine. It begins with
/// the floating-point control of the call that runs it, and keeps its own. `id` may be NULL.
#[unsafe(no_mangle)]
pub extern "C" fn cuesim_process_spawn(
    engine: *mut cuesim_engine,
    component: i32,
    body: cuesim_process_fn,
    user: *mut c_void,
    id: Out<i64>,
) -> cuesim_status {
    with_engine("cuesim_process_spawn", engine, |c_engine| {
        let function = required(body, "body")?;
        spawn(c_engine, component, id, || {
            c_engine.on_stack(Body { function, user })
        })
    })
}

/// As `cuesim_process_spawn` with no stack, for coroutines and state machines. A wait that has to
/// block gives `CUESIM_SUSPENDED` and no outputs. The body then returns 0, is called again when the
/// wait is over, and asks `cuesim_wait_result`. It has ended when it returns with no wait begun.
/// `release`, which may be NULL, is then called on `user`, even if the body never ran.
#[unsafe(no_mangle)]
pub extern "C" fn cuesim_process_spawn_stackless(
    engine: *mut cuesim_engine,
    component: i32,
    body: cuesim_process_fn,
    user: *mut c_void,
    release: Option<extern "C" fn(data: *mut c_void)>,
    id: Out<i64>,
) -> cuesim_status {
    with_engine("cuesim_process_spawn_stackless", engine, |c_engine| {
        let function = required(body, "body")?;
        spawn(c_engine, component, id, || {
            let state = release.map(|release| Handover {
                address: user,
                size: 0,
                release,
            });
            Ok((
                Continuation::Call(Body { function, user }),
                ProcessMemory::State(state),
            ))
        })
    })
}

fn spawn(
    c_engine: &CEngine,
    component: i32,
    id: Out<i64>,
    continuation: impl FnOnce() -> Fallible<(Continuation, ProcessMemory)>,
) -> Fallible {
    let state = &mut *c_engine.state()?;
    let component = state.engine.components.check(ComponentId(component))?;
    state.engine.make_room()?;
    let continuation = continuation()?;
    let (process, slot) = state.processes.spawn(&mut state.engine, component);
    c_engine.continuations.keep(slot, continuation);
    id.write(process.0);
    Ok(())
}

/// Sets the stack size of processes spawned from now on, which is 256 KiB at first. It is rounded
/// up to a multiple of 64 KiB, and may be up to 1 GiB. Only the pages that are touched take memory.
#[unsafe(no_mangle)]
pub extern "C" fn cuesim_engine_set_stack_size(
    engine: *mut cuesim_engine,
    bytes: i64,
) -> cuesim_status {
    with_engine("cuesim_engine_set_stack_size", engine, |c_engine| {
        c_engine
            .continuations
            .stacks
            .borrow_mut()
            .set_size(count(bytes, "bytes")?)
    })
}

/// The id of the running process, or 0. Ids rise from 1 in the order of spawning.
#[unsafe(no_mangle)]
pub extern "C" fn cuesim_process_current(
    engine: *const cuesim_engine,
    out: Out<i64>,
) -> cuesim_status {
    with_state("cuesim_process_current", engine, |state| {
        let processes = &state.processes;
        write_out(out, || {
            Ok(processes.current.map_or(0, |slot| processes.id(slot).0))
        })
    })
}

/// 1 until the process has ended, and then 0.
#[unsafe(no_mangle)]
pub extern "C" fn cuesim_process_alive(
    engine: *const cuesim_engine,
    process: i64,
    out: Out<i32>,
) -> cuesim_status {
    with_state("cuesim_process_alive", engine, |state| {
        write_out(out, || {
            Ok(state.processes.find(ProcessId(process))?.is_some().into())
        })
    })
}

/// Ends one wait of a live process with `CUESIM_INTERRUPTED`: the one it is in, or else its next
/// that would block. `cuesim_wait_result` gives it `code`.
#[unsafe(no_mangle)]
pub extern "C" fn cuesim_process_interrupt(
    engine: *mut cuesim_engine,
    process: i64,
    code: i64,
) -> cuesim_status {
    with_state("cuesim_process_interrupt", engine, |state| {
        Ok(state
            .processes
            .interrupt(&mut state.engine, ProcessId(process), code)?)
    })
}

/// Ends a process, as freeing its engine does. Its waits give `CUESIM_CANCELLED`, so that it cleans
/// up and returns; its units are then given back. One that has not started never runs, and one that
/// waits 100 more times is abandoned. Cancelling one that has ended does nothing.
#[unsafe(no_mangle)]
pub extern "C" fn cuesim_process_cancel(engine: *mut cuesim_engine, process: i64) -> cuesim_status {
    with_state("cuesim_process_cancel", engine, |state| {
        Ok(state
            .processes
            .cancel(&mut state.engine, ProcessId(process))?)
    })
}

/// A line for each live process, saying what it waits for and since when.
#[unsafe(no_mangle)]
pub extern "C" fn cuesim_process_report(
    engine: *const cuesim_engine,
    buffer: TextBuffer,
    capacity: i64,
    length: Out<i64>,
) -> cuesim_status {
    with_state("cuesim_process_report", engine, |state| {
        buffer.write(capacity, length, &state.process_report().join("\n"))
    })
}
