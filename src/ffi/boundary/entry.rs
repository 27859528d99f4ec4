//! The wrappers of every C function that takes an engine.
//!
//! Each checks the handle, takes the engine lock, catches panics and reports failures, so that the
//! function's own body is a few lines.

use super::{
    c_engine::CEngine, callback::cuesim_engine, float, guard::catch, handle::Token,
    lock::LockGuard, status::*,
};
use crate::sim::State;

/// Runs the body of an entry point that takes an engine. The host's floating-point control stays as
/// it is, for the sake of its handlers.
#[inline(always)]
pub(crate) fn with_lock(
    call: &str,
    engine: *const cuesim_engine,
    body: impl FnOnce(&LockGuard) -> Fallible,
) -> cuesim_status {
    let locked = match LockGuard::take(Token(engine.addr())) {
        Ok(locked) => locked,
        Err(failure) => return failure.report(call),
    };
    let c_engine = locked.engine();
    match catch(|| body(&locked), || c_engine.poison()) {
        Ok(()) => CUESIM_OK,
        Err(failure) => c_engine.locate(failure).report(call),
    }
}

/// As [`with_state`], for a body that changes the host's callbacks.
#[inline(always)]
pub(crate) fn with_engine(
    call: &str,
    engine: *const cuesim_engine,
    body: impl FnOnce(&CEngine) -> Fallible,
) -> cuesim_status {
    with_lock(call, engine, |locked| {
        let _isolation = locked.engine().isolate();
        drop(locked.engine().state()?);
        body(locked.engine())
    })
}

/// As [`with_lock`], for a body that needs only the state. The usual traps stay on: a body whose
/// arithmetic could spring one wraps that in `isolation::isolated`.
#[inline(always)]
pub(crate) fn with_state(
    call: &str,
    engine: *const cuesim_engine,
    body: impl FnOnce(&mut State) -> Fallible,
) -> cuesim_status {
    with_lock(call, engine, |locked| {
        let _isolation = locked.engine().isolate();
        body(&mut *locked.engine().state()?)
    })
}

/// The fast path of a call from a handler. No panic is caught, so `body` must not panic or call the
/// host. With `None` it has changed nothing, and the caller takes the slow path.
#[inline(always)]
pub(crate) fn try_fast_path<T>(
    engine: *const cuesim_engine,
    body: impl FnOnce(&mut State) -> Option<T>,
) -> Option<T> {
    let locked = LockGuard::held(Token(engine.addr())).filter(|_| float::rounds_to_nearest())?;
    body(&mut *locked.engine().state.try_borrow_mut().ok()?)
}
