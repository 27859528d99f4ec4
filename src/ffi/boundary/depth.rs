//! How deeply a thread's calls into the library are nested.
//!
//! The depth tells the library's panics from the host's, and tells a process from a callback that
//! runs on its stack, which may not wait.

use std::cell::Cell;

thread_local! {
    /// How deep this thread is in calls of the C API, of those that may call the host back.
    static DEPTH: Cell<u32> = const { Cell::new(0) };
}

/// Whether this thread is inside any call that counts its depth.
pub(crate) fn is_in_call() -> bool {
    DEPTH.get() != 0
}

/// Marks the thread as one call deeper inside the library, until it is dropped.
pub(crate) struct CallScope(Depth);

/// A nesting depth on one thread. It points at the thread's counter, because looking up a
/// thread-local is slow in a shared library.
#[derive(Clone, Copy)]
pub(crate) struct Depth {
    counter: *const Cell<u32>,
    value: u32,
}

impl CallScope {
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

impl Drop for CallScope {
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
