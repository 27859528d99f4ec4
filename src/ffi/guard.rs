//! The boundary: no panic crosses it or is printed, and every failure leaves a message.

use std::{
    any::Any,
    cell::Cell,
    panic::{self, AssertUnwindSafe},
    sync::Once,
};

use super::{float::without_traps, gate, guest::KeptErrno, status::*};

thread_local! {
    /// How deep this thread is in calls of the C API, of those that may call the host back.
    static DEPTH: Cell<u32> = const { Cell::new(0) };
}

/// Runs the body of an entry point that takes no engine, with floating-point traps off.
pub(super) fn guard(call: &str, body: impl FnOnce() -> Fallible) -> cuesim_status {
    guard_keeping_traps(call, || without_traps(body))
}

/// As [`guard`], for a body that runs the host's own physics.
pub(super) fn guard_keeping_traps(call: &str, body: impl FnOnce() -> Fallible) -> cuesim_status {
    let _errno = KeptErrno::new();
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
        if DEPTH.get() == 0 && !gate::is_any_held() {
            hosts(panic);
        }
    }));
}

/// Marks the thread as one call deeper inside the library, until it is dropped.
pub(super) struct Inside(Depth);

/// One depth of one thread. It can be tested without a shared library's slow way to thread-locals.
#[derive(Clone, Copy)]
pub(super) struct Depth {
    counter: *const Cell<u32>,
    value: u32,
}

impl Inside {
    #[inline]
    pub fn enter() -> Self {
        DEPTH.with(|counter| {
            counter.set(counter.get() + 1);
            Self(Depth {
                counter,
                value: counter.get(),
            })
        })
    }

    pub fn depth(&self) -> Depth {
        self.0
    }
}

impl Drop for Inside {
    #[inline]
    fn drop(&mut self) {
        // SAFETY: this is still the counter's thread.
        unsafe { &*self.0.counter }.set(self.0.value - 1);
    }
}

impl Depth {
    /// # Safety
    /// The caller is on the thread that this came from.
    #[inline(always)]
    pub unsafe fn is_current(self) -> bool {
        // SAFETY: a thread's counter lasts as long as the thread.
        unsafe { &*self.counter }.get() == self.value
    }
}
