//! Keeps the library's work from changing its host's `errno` or floating-point state, and from
//! depending on them.

use std::{ffi::c_int, ptr::NonNull};

use super::{
    float::{self, Control},
    platform,
};

/// Puts `errno` back when it is dropped.
pub(crate) struct KeptErrno {
    place: NonNull<c_int>,
    value: c_int,
}

impl KeptErrno {
    pub fn new() -> Self {
        // SAFETY: it is this thread's.
        unsafe { Self::at(platform::errno()) }
    }

    /// # Safety
    /// `place` is this thread's `errno`.
    #[inline(always)]
    pub unsafe fn at(place: NonNull<c_int>) -> Self {
        // SAFETY: as the caller says.
        let value = unsafe { place.read() };
        Self { place, value }
    }
}

impl Drop for KeptErrno {
    #[inline(always)]
    fn drop(&mut self) {
        // SAFETY: this cannot have left its thread.
        unsafe { self.place.write(self.value) };
    }
}

/// While this lasts, arithmetic rounds to nearest, and afterwards `errno` is as it was. Traps stay
/// on, which makes it cheap enough for every event: work that could trap needs [`isolated`].
pub(crate) struct Isolation {
    _errno: KeptErrno,
    /// The host's floating-point control, if that had to be changed.
    control: Option<Control>,
}

impl Isolation {
    #[inline(always)]
    pub fn enter(errno: KeptErrno) -> Self {
        Self {
            _errno: errno,
            control: (!float::rounds_to_nearest()).then(standardise),
        }
    }

    /// For work whose results may be too small for a host that flushes or traps on underflow.
    pub fn with_gradual_underflow() -> Self {
        Self {
            _errno: KeptErrno::new(),
            control: (!float::underflows_gradually()).then(standardise),
        }
    }
}

#[cold]
fn standardise() -> Control {
    let hosts = Control::get();
    Control::STANDARD.set();
    hosts
}

impl Drop for Isolation {
    #[inline(always)]
    fn drop(&mut self) {
        if let Some(hosts) = self.control {
            hosts.set();
        }
    }
}

/// Runs `work` with standard arithmetic and no traps, and leaves no trace in flags or `errno`.
pub(crate) fn isolated<T>(work: impl FnOnce() -> T) -> T {
    let _errno = KeptErrno::new();
    float::without_traps(work)
}
