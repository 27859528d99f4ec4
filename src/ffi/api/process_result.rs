//! The names of processes, the results and failures that they end with, and their deadlocks.

use crate::ffi::boundary::{
    arguments::{Out, Text, TextBuffer, count, write_out},
    callback::cuesim_engine,
    entry::with_state,
    status::*,
};
use crate::process::ProcessId;

/// Names a live process, for reports and errors. Names need not be unique.
#[unsafe(no_mangle)]
pub extern "C" fn cuesim_process_set_name(
    engine: *mut cuesim_engine,
    process: i64,
    name: Text,
) -> cuesim_status {
    with_state("cuesim_process_set_name", engine, |state| {
        Ok(state
            .processes
            .set_name(ProcessId(process), name.read("name")?)?)
    })
}

/// A process's name, which is empty if it has none. Once the process has ended, its name lasts as
/// long as its result or failure.
#[unsafe(no_mangle)]
pub extern "C" fn cuesim_process_name(
    engine: *const cuesim_engine,
    process: i64,
    buffer: TextBuffer,
    capacity: i64,
    length: Out<i64>,
) -> cuesim_status {
    with_state("cuesim_process_name", engine, |state| {
        state.processes.find(ProcessId(process))?;
        buffer.write(capacity, length, state.processes.name(ProcessId(process)))
    })
}

/// Sets the number that the running process will end with, for `cuesim_process_result`.
#[unsafe(no_mangle)]
pub extern "C" fn cuesim_process_set_result(
    engine: *mut cuesim_engine,
    result: f64,
) -> cuesim_status {
    with_state("cuesim_process_set_result", engine, |state| {
        Ok(state.processes.set_result(Ok(result))?)
    })
}

/// Makes the running process end as a failure, once it returns. That is a warning in the trace,
/// and ends each wait for the process, then or later, with `CUESIM_PROCESS_FAILED`. If none is
/// waiting then, the run stops with `CUESIM_ERROR_HANDLER`. A cancelled process cannot fail.
#[unsafe(no_mangle)]
pub extern "C" fn cuesim_process_fail(engine: *mut cuesim_engine, text: Text) -> cuesim_status {
    with_state("cuesim_process_fail", engine, |state| {
        Ok(state.processes.set_result(Err(text.read("text")?))?)
    })
}

/// The number that a process has ended with. If it has failed, this gives `CUESIM_PROCESS_FAILED`,
/// with the cause as the last error. If it set none, or that is no longer kept, this gives
/// `CUESIM_ERROR_NOT_FOUND`.
#[unsafe(no_mangle)]
pub extern "C" fn cuesim_process_result(
    engine: *const cuesim_engine,
    process: i64,
    out: Out<f64>,
) -> cuesim_status {
    with_state("cuesim_process_result", engine, |state| {
        let (processes, id) = (&state.processes, ProcessId(process));
        write_out(out, || {
            processes.result(id)?.map_err(|text| {
                let cause = format!("{} failed: {text}", processes.describe(id));
                Failure::new(CUESIM_PROCESS_FAILED, cause)
            })
        })
    })
}

/// The text of the failure that a process has ended with, which is empty if there is none.
#[unsafe(no_mangle)]
pub extern "C" fn cuesim_process_failure(
    engine: *const cuesim_engine,
    process: i64,
    buffer: TextBuffer,
    capacity: i64,
    length: Out<i64>,
) -> cuesim_status {
    with_state("cuesim_process_failure", engine, |state| {
        state.processes.find(ProcessId(process))?;
        let text = state.processes.failure(ProcessId(process));
        buffer.write(capacity, length, text.unwrap_or_default())
    })
}

/// Sets how many results and failures are kept: those of the latest processes to end with one. It
/// is 65,536 at first, and at least 1.
#[unsafe(no_mangle)]
pub extern "C" fn cuesim_engine_set_results_kept(
    engine: *mut cuesim_engine,
    count: i64,
) -> cuesim_status {
    with_state("cuesim_engine_set_results_kept", engine, |state| {
        Ok(state
            .processes
            .set_results_kept(self::count(count, "count")?)?)
    })
}

/// A line for each cycle of processes that wait for each other's units or ends and can never go on,
/// then one that counts all who are stuck; empty if there is no deadlock. It may be asked at any
/// time, whatever else is still running.
#[unsafe(no_mangle)]
pub extern "C" fn cuesim_engine_deadlock_report(
    engine: *const cuesim_engine,
    buffer: TextBuffer,
    capacity: i64,
    length: Out<i64>,
) -> cuesim_status {
    with_state("cuesim_engine_deadlock_report", engine, |state| {
        buffer.write(capacity, length, &state.deadlock_report().join("\n"))
    })
}

/// Says whether a run stops with `CUESIM_ERROR_DEADLOCK` at the event that closes a deadlock. The
/// last error then describes it, and a later call goes on with the rest of the model.
#[unsafe(no_mangle)]
pub extern "C" fn cuesim_engine_set_fail_on_deadlock(
    engine: *mut cuesim_engine,
    on: i32,
) -> cuesim_status {
    with_state("cuesim_engine_set_fail_on_deadlock", engine, |state| {
        state.set_fail_on_deadlock(on != 0);
        Ok(())
    })
}
