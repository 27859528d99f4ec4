//! The wrappers of every C function that takes an engine.
//!
//! Each checks the handle, takes the engine lock, catches panics and reports failures, so that the
//! function's own body is a few lines. Those of the fast paths do only the first two.

use super::{
    c_engine::CEngine, callback::cuesim_engine, guard::catch, handle::Token, lock::LockGuard,
    status::*,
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
    match catch(
        #[inline(always)]
        || body(&locked),
        || c_engine.poison(),
    ) {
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
    with_lock(
        call,
        engine,
        #[inline(always)]
        |locked| {
            let _isolation = locked.engine().isolate();
            body(&mut *locked.engine().state()?)
        },
    )
}

/// The fast path of a call from a handler or a process. No panic is caught and nothing is isolated,
/// so `body` must not panic, allocate or call the host, and computes only if the processor rounds to
/// nearest. With `None` it has changed nothing, and the caller takes the slow path.
///
/// The slow path is a cold function, and the closures are marked for inlining. Otherwise the optimiser
/// takes each test for an even chance, and the code behind them all for too rare to inline.
#[inline(always)]
pub(crate) fn try_fast_path<T>(
    engine: *const cuesim_engine,
    body: impl FnOnce(&mut State) -> Option<T>,
) -> Option<T> {
    try_with(LockGuard::held(Token(engine.addr()))?.engine(), body)
}

/// As [`try_fast_path`], for a body that also looks at the host's stacks.
#[inline(always)]
pub(crate) fn try_fast_path_with_engine<T>(
    engine: *const cuesim_engine,
    body: impl FnOnce(&CEngine, &mut State) -> Option<T>,
) -> Option<T> {
    let locked = LockGuard::held(Token(engine.addr()))?;
    let c_engine = locked.engine();
    try_with(
        c_engine,
        #[inline(always)]
        |state| body(c_engine, state),
    )
}

/// As [`try_fast_path`], for a call from the host's own loop too.
#[inline(always)]
pub(crate) fn try_fast_path_locking<T>(
    engine: *const cuesim_engine,
    body: impl FnOnce(&mut State) -> Option<T>,
) -> Option<T> {
    try_with(
        LockGuard::try_take_fast(Token(engine.addr()))?.engine(),
        body,
    )
}

#[inline(always)]
fn try_with<T>(c_engine: &CEngine, body: impl FnOnce(&mut State) -> Option<T>) -> Option<T> {
    let state = &c_engine.state;
    drop(state.try_borrow_mut().ok()?);
    // SAFETY: nothing has borrowed the state, and nothing else runs until `body` returns.
    body(unsafe { &mut *state.as_ptr() })
}
