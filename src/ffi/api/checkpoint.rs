//! Saving, restoring, cloning and comparing engines.

use std::ffi::c_void;

use crate::ffi::boundary::{
    arguments::{Out, Text, array, count, write_array, write_out},
    callback::cuesim_engine,
    entry::{with_lock, with_state},
    guard::guard,
    handle::Token,
    isolation::isolated,
    lock::{LockGuard, install},
    status::*,
};
use crate::{
    event::ComponentId,
    sim::{CheckpointError, State},
};

/// Writes all that decides the engine's future, its trace so far and the host's data. The file is
/// replaced whole or not at all. From one of the engine's own callbacks this gives
/// `CUESIM_ERROR_BUSY`; with live processes or handed-over payloads, `CUESIM_ERROR_STATE`; and if
/// the file of a streamed trace has been deleted or truncated, `CUESIM_ERROR_IO`.
#[unsafe(no_mangle)]
pub extern "C" fn cuesim_checkpoint_save(
    engine: *const cuesim_engine,
    path: Text,
) -> cuesim_status {
    with_idle("cuesim_checkpoint_save", engine, |state| {
        Ok(state.save(path.path()?)?)
    })
}

/// Makes an engine that goes on exactly as the saved one would have. It has no handlers and no
/// logger: find each component by its name, and set its handler. A damaged, cut or newer file gives
/// `CUESIM_ERROR_FORMAT`. A streamed trace is sought from where the checkpoint now lies, and its
/// file is not touched until the engine writes to it.
#[unsafe(no_mangle)]
pub extern "C" fn cuesim_checkpoint_load(
    path: Text,
    out: Out<*mut cuesim_engine>,
) -> cuesim_status {
    guard("cuesim_checkpoint_load", || {
        write_out(out, || install(State::load(path.path()?)?))
    })
}

/// A checkpoint as bytes, for a restart file of the host's own. It knows a streamed trace by its
/// absolute path only: in a copy of the run's folder, call `cuesim_trace_stream` after unpacking.
///
/// # Safety
/// `bytes` is NULL, or has room for `capacity` bytes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cuesim_checkpoint_pack(
    engine: *const cuesim_engine,
    bytes: *mut c_void,
    capacity: i64,
    length: Out<i64>,
) -> cuesim_status {
    with_idle("cuesim_checkpoint_pack", engine, |state| {
        // SAFETY: the caller gives the room.
        unsafe { write_array(bytes.cast(), capacity, length, &state.pack()?) }
    })
}

/// As `cuesim_checkpoint_load`, from exactly the bytes of a checkpoint.
///
/// # Safety
/// There are `size` bytes at `bytes`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cuesim_checkpoint_unpack(
    bytes: *const c_void,
    size: i64,
    out: Out<*mut cuesim_engine>,
) -> cuesim_status {
    guard("cuesim_checkpoint_unpack", || {
        // SAFETY: as the caller says.
        let bytes = unsafe { array(bytes.cast(), count(size, "size")?, "bytes") }?;
        write_out(out, || install(State::unpack(bytes)?))
    })
}

/// Copies a block of the host's own, which the engine's checkpoints and clones then carry.
///
/// # Safety
/// There are `size` bytes at `bytes`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cuesim_checkpoint_set_data(
    engine: *mut cuesim_engine,
    bytes: *const c_void,
    size: i64,
) -> cuesim_status {
    with_state("cuesim_checkpoint_set_data", engine, |state| {
        // SAFETY: as the caller says.
        state.host_data = unsafe { array(bytes.cast(), count(size, "size")?, "bytes") }?.into();
        Ok(())
    })
}

/// The host's block, as it was last set. It is empty at first.
///
/// # Safety
/// `bytes` is NULL, or has room for `capacity` bytes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cuesim_checkpoint_data(
    engine: *const cuesim_engine,
    bytes: *mut c_void,
    capacity: i64,
    length: Out<i64>,
) -> cuesim_status {
    with_state("cuesim_checkpoint_data", engine, |state| {
        // SAFETY: the caller gives the room.
        unsafe { write_array(bytes.cast(), capacity, length, &state.host_data) }
    })
}

/// Makes the engine that saving and loading would, without copying the scenario or past records.
/// It has no handlers, and never writes to the file to which the original streams its trace.
#[unsafe(no_mangle)]
pub extern "C" fn cuesim_engine_clone(
    engine: *const cuesim_engine,
    out: Out<*mut cuesim_engine>,
) -> cuesim_status {
    with_idle("cuesim_engine_clone", engine, |state| {
        write_out(out, || install(state.try_clone()?))
    })
}

/// Puts an engine in the state of `snapshot`, an earlier clone of it, so as to redo a step. The
/// engine keeps its handlers and its logger, and a streamed trace is cut back. The snapshot is
/// unchanged, and may be used again. After `CUESIM_ERROR_IO`, all but that file has been rewound.
#[unsafe(no_mangle)]
pub extern "C" fn cuesim_engine_rewind(
    engine: *mut cuesim_engine,
    snapshot: *const cuesim_engine,
) -> cuesim_status {
    with_lock("cuesim_engine_rewind", engine, |locked| {
        locked.require_outermost()?;
        if snapshot == engine {
            return Err(Failure::argument("the engine is its own snapshot"));
        }
        let _isolation = locked.engine().isolate();
        let snapshot = LockGuard::take(Token(snapshot.addr()))?;
        snapshot.require_outermost()?;
        let past = snapshot.engine().state()?.try_clone()?;
        let mut state = locked.engine().state()?;
        let before = state.engine.components.len();
        let rewound = isolated(|| state.rewind(past));
        let mut handlers = locked.engine().handlers.borrow_mut();
        for gone in state.engine.components.len()..before {
            handlers.replace(ComponentId(gone as i32 + 1), None);
        }
        if handlers.want_margins() {
            state.announce_margins(true)?;
        }
        Ok(rewound?)
    })
}

/// A hash of all that decides the engine's future, and of its number of records, by which MPI ranks
/// can confirm that their copies agree. The host's data and the size of its steps are left out.
#[unsafe(no_mangle)]
pub extern "C" fn cuesim_engine_digest(
    engine: *const cuesim_engine,
    out: Out<i64>,
) -> cuesim_status {
    with_state("cuesim_engine_digest", engine, |state| {
        write_out(out, || Ok(state.digest().cast_signed()))
    })
}

/// A hash of the schedule alone: the scenario as it now stands, each task's phase, option and
/// times, and the stores' levels. MPI ranks that share a schedule agree on it, whatever each has
/// recorded, drawn or emitted, and whatever causes it gave.
#[unsafe(no_mangle)]
pub extern "C" fn cuesim_engine_schedule_digest(
    engine: *const cuesim_engine,
    out: Out<i64>,
) -> cuesim_status {
    with_state("cuesim_engine_schedule_digest", engine, |state| {
        write_out(out, || Ok(state.schedule_digest().cast_signed()))
    })
}

/// Runs the body of a call that needs the engine between running calls, with no handler half done.
pub(super) fn with_idle(
    call: &str,
    engine: *const cuesim_engine,
    body: impl FnOnce(&State) -> Fallible,
) -> cuesim_status {
    with_lock(call, engine, |locked| {
        locked.require_outermost()?;
        isolated(|| body(&*locked.engine().state()?))
    })
}

impl From<CheckpointError> for Failure {
    fn from(error: CheckpointError) -> Self {
        let status = match error {
            CheckpointError::Live(_) => CUESIM_ERROR_STATE,
            CheckpointError::Stream | CheckpointError::Io(_) => CUESIM_ERROR_IO,
            _ => CUESIM_ERROR_FORMAT,
        };
        Self::new(status, error)
    }
}
