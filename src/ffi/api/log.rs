//! The log, and the names of event types that it shows.

use std::ffi::{CString, c_char, c_void};

use crate::ffi::boundary::{
    arguments::{Out, Text, TextBuffer, write_out},
    callback::cuesim_engine,
    depth::CallScope,
    entry::with_state,
    status::*,
};
use crate::sim::{Level, Log};

/// The model has gone wrong.
pub const CUESIM_LOG_ERROR: i32 = 1;
/// Something is amiss. The library writes its own warnings here, and names stalled processes.
pub const CUESIM_LOG_WARNING: i32 = 2;
/// The model's own story.
pub const CUESIM_LOG_INFO: i32 = 3;
/// Its details.
pub const CUESIM_LOG_DEBUG: i32 = 4;
/// The library writes a line for every event delivered.
pub const CUESIM_LOG_DELIVERY: i32 = 5;

/// Takes one line, such as "[12.5 info server] ready", with no newline. It may not call into the
/// engine.
pub type cuesim_logger = Option<extern "C" fn(level: i32, line: *const c_char, user: *mut c_void)>;

/// Sends the lines of `level`, and of the levels numbered below it, to `logger`. NULL turns the log
/// off, as it is at first, in a clone, and after a checkpoint is loaded.
#[unsafe(no_mangle)]
pub extern "C" fn cuesim_engine_set_logger(
    engine: *mut cuesim_engine,
    level: i32,
    logger: cuesim_logger,
    user: *mut c_void,
) -> cuesim_status {
    with_state("cuesim_engine_set_logger", engine, |state| {
        let level = checked(level)?;
        state.log = logger.map_or_else(Log::default, |logger| {
            Log::new(level, move |level, line| {
                let line = CString::new(line.replace('\0', "\\0")).unwrap_or_default();
                let _scope = CallScope::enter();
                logger(level as i32, line.as_ptr(), user);
            })
        });
        state.log_restart_warning();
        Ok(())
    })
}

/// Writes a line to the log, after the time and the running component.
#[unsafe(no_mangle)]
pub extern "C" fn cuesim_log(engine: *mut cuesim_engine, level: i32, text: Text) -> cuesim_status {
    with_state("cuesim_log", engine, |state| {
        state.log(checked(level)?, text.read("text")?);
        Ok(())
    })
}

fn checked(level: i32) -> Fallible<Level> {
    Ok(match level {
        CUESIM_LOG_ERROR => Level::Error,
        CUESIM_LOG_WARNING => Level::Warning,
        CUESIM_LOG_INFO => Level::Info,
        CUESIM_LOG_DEBUG => Level::Debug,
        CUESIM_LOG_DELIVERY => Level::Delivery,
        _ => {
            return Err(Failure::argument(format_args!(
                "{level} is not one of CUESIM_LOG_*"
            )));
        }
    })
}

/// Gives an event type a name of its own, for the log and for reports of waits.
#[unsafe(no_mangle)]
pub extern "C" fn cuesim_type_set_name(
    engine: *mut cuesim_engine,
    r#type: i32,
    name: Text,
) -> cuesim_status {
    with_state("cuesim_type_set_name", engine, |state| {
        Ok(state.engine.types.set_name(r#type, name.read("name")?)?)
    })
}

/// The event type of that name.
#[unsafe(no_mangle)]
pub extern "C" fn cuesim_type_find(
    engine: *const cuesim_engine,
    name: Text,
    out: Out<i32>,
) -> cuesim_status {
    with_state("cuesim_type_find", engine, |state| {
        let name = name.read("name")?;
        let found = state.engine.types.find(name);
        write_out(out, || {
            found.ok_or_else(|| Failure::not_found("event type", name))
        })
    })
}

/// An event type's name or, if it has none, its number.
#[unsafe(no_mangle)]
pub extern "C" fn cuesim_type_name(
    engine: *const cuesim_engine,
    r#type: i32,
    buffer: TextBuffer,
    capacity: i64,
    length: Out<i64>,
) -> cuesim_status {
    with_state("cuesim_type_name", engine, |state| {
        buffer.write(capacity, length, &state.engine.types.describe(r#type))
    })
}
