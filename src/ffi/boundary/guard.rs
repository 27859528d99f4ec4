//! The panic guard: no panic crosses the boundary or is printed, and every failure leaves a
//! message.

use std::{
    any::Any,
    panic::{self, AssertUnwindSafe},
    sync::Once,
};

use super::{
    depth::{self, CallScope},
    float::without_traps,
    isolation::KeptErrno,
    lock,
    status::*,
};

/// Runs the body of an entry point that takes no engine, with floating-point traps off.
pub(crate) fn guard(call: &str, body: impl FnOnce() -> Fallible) -> cuesim_status {
    guard_keeping_traps(call, || without_traps(body))
}

/// As [`guard`], for a body that calls the host's code, which expects its own traps.
pub(crate) fn guard_keeping_traps(call: &str, body: impl FnOnce() -> Fallible) -> cuesim_status {
    let _errno = KeptErrno::new();
    static QUIET: Once = Once::new();
    QUIET.call_once(silence_our_panics);
    let _scope = CallScope::enter();
    match catch(body, || ()) {
        Ok(()) => CUESIM_OK,
        Err(failure) => failure.report(call),
    }
}

/// Turns a panic into a failure that carries its text, after calling `poison`.
#[inline(always)]
pub(crate) fn catch<T>(body: impl FnOnce() -> Fallible<T>, poison: impl FnOnce()) -> Fallible<T> {
    panic::catch_unwind(AssertUnwindSafe(body)).unwrap_or_else(|panic| {
        poison();
        Err(internal(panic))
    })
}

#[cold]
fn internal(panic: Box<dyn Any + Send>) -> Failure {
    let formatted = panic.downcast_ref::<String>().map(String::as_str);
    let text = formatted
        .or(panic.downcast_ref::<&str>().copied())
        .unwrap_or("no message");
    Failure::new(
        CUESIM_ERROR_INTERNAL,
        format_args!("internal error: {text}"),
    )
}

/// Installs a panic hook that is silent within the library's calls. Panics of any other Rust code
/// in the host are reported as before.
fn silence_our_panics() {
    let hosts = panic::take_hook();
    panic::set_hook(Box::new(move |panic| {
        if !depth::is_in_call() && !lock::is_any_held() {
            hosts(panic);
        }
    }));
}
