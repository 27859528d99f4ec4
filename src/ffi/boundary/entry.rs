//! The wrappers of every C function that takes an engine.
//!
//! Each checks the handle, takes the engine lock, catches panics and reports failures, so that the
//! function's own body is a few lines.

use super::{
    c_engine::Hosted, callback::cuesim_engine, float, guard::catch, handle::Token, lock::Pass,
    status::*,
};
use crate::sim::State;

/// Runs the body of an entry point that takes an engine. The host's floating-point control stays as
/// it is, for the sake of its handlers.
#[inline(always)]
pub(crate) fn with_pass(
    call: &str,
    engine: *const cuesim_engine,
    body: impl FnOnce(&Pass) -> Fallible,
) -> cuesim_status {
    let pass = match Pass::take(Token(engine.addr())) {
        Ok(pass) => pass,
        Err(failure) => return failure.report(call),
    };
    let hosted = pass.engine();
    match catch(|| body(&pass), || hosted.poison()) {
        Ok(()) => CUESIM_OK,
        Err(failure) => hosted.locate(failure).report(call),
    }
}

/// As [`with_state`], for a body that changes the host's callbacks.
#[inline(always)]
pub(crate) fn with_engine(
    call: &str,
    engine: *const cuesim_engine,
    body: impl FnOnce(&Hosted) -> Fallible,
) -> cuesim_status {
    with_pass(call, engine, |pass| {
        let _guest = pass.engine().guest();
        drop(pass.engine().state()?);
        body(pass.engine())
    })
}

/// As [`with_pass`], for a body that needs only the state. The usual traps stay on: a body whose
/// arithmetic could spring one wraps that in `isolation::isolated`.
#[inline(always)]
pub(crate) fn with_state(
    call: &str,
    engine: *const cuesim_engine,
    body: impl FnOnce(&mut State) -> Fallible,
) -> cuesim_status {
    with_pass(call, engine, |pass| {
        let _guest = pass.engine().guest();
        body(&mut *pass.engine().state()?)
    })
}

/// Tries the usual case of a call from a handler, with no guard: `body` must not panic or call the
/// host. With `None` it has changed nothing, and the call is to be made in full.
#[inline(always)]
pub(crate) fn at_once<T>(
    engine: *const cuesim_engine,
    body: impl FnOnce(&mut State) -> Option<T>,
) -> Option<T> {
    let pass = Pass::held(Token(engine.addr())).filter(|_| float::rounds_to_nearest())?;
    body(&mut *pass.engine().state.try_borrow_mut().ok()?)
}
