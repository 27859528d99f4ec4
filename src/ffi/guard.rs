//! The boundary: no panic crosses it or is printed, and every failure leaves a message.

use std::{
    any::Any,
    cell::Cell,
    panic::{self, AssertUnwindSafe},
    sync::Once,
};

use super::{platform::without_traps, status::*};

thread_local! {
    /// How deep this thread is in calls of the C API, less those on an engine that it is already in.
    static DEPTH: Cell<u32> = const { Cell::new(0) };
}

/// Runs the body of an entry point that takes no engine, with floating-point traps off.
pub(super) fn guard(call: &str, body: impl FnOnce() -> Fallible) -> cuesim_status {
    guard_keeping_traps(call, || without_traps(body))
}

/// As [`guard`], for a body that runs the host's own physics.
pub(super) fn guard_keeping_traps(call: &str, body: impl FnOnce() -> Fallible) -> cuesim_status {
    static QUIET: Once = Once::new();
    QUIET.call_once(silence_our_panics);
    let _inside = Inside::enter();
    match catch(body, || ()) {
        Ok(()) => CUESIM_OK,
        Err(failure) => failure.report(call),
    }
}

/// Turns a panic into a failure that carries its text, after calling `poison`.
#[inline(always)]
pub(super) fn catch<T>(body: impl FnOnce() -> Fallible<T>, poison: impl FnOnce()) -> Fallible<T> {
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

/// Panics of any other Rust code in the host are reported as they were.
fn silence_our_panics() {
    let hosts = panic::take_hook();
    panic::set_hook(Box::new(move |panic| {
        if Inside::depth() == 0 {
            hosts(panic);
        }
    }));
}

/// Marks the thread as inside the library until it is dropped.
pub(super) struct Inside(u32);

impl Inside {
    pub fn enter() -> Self {
        Self(DEPTH.replace(Self::depth() + 1))
    }

    #[inline]
    pub fn depth() -> u32 {
        DEPTH.get()
    }
}

impl Drop for Inside {
    fn drop(&mut self) {
        DEPTH.set(self.0);
    }
}
