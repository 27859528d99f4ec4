//! What both implementations of the switch share: how a fiber begins, and why it gives way.

use std::ffi::c_void;

use super::runtimes::Runtimes;

/// Why a fiber gave control back.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Progress {
    Waiting,
    Abandoned,
    Returned(i32),
}

/// What a new fiber is to call.
#[derive(Clone, Copy)]
pub(super) struct Start {
    pub function: extern "C" fn(*mut c_void, *mut c_void) -> i32,
    pub arguments: [*mut c_void; 2],
    pub runtimes: *const Runtimes,
}

impl Start {
    /// # Safety
    /// The caller is the first frame on a stack of the link that owns `runtimes`.
    pub unsafe fn run(self) -> i32 {
        // SAFETY: a link outlasts its fibers.
        let runtimes = unsafe { &*self.runtimes };
        runtimes.begin_fiber();
        let code = (self.function)(self.arguments[0], self.arguments[1]);
        runtimes.end_fiber();
        code
    }
}
