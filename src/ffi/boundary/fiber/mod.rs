//! Switching between the stacks of the engine and of its processes.
//!
//! To the code on a stack, a switch is a call like any other: its floating-point control, and the
//! C++ exceptions that it is handling, are as they were when it goes on.
//!
//! A switch that uses `call` and `ret` leaves the processor mispredicting the next returns on both
//! sides, so on x86-64 it is a plain jump. Elsewhere corosensei does it. The crate's unit tests use
//! that too, so `cargo test` runs both: the C tests have the one that ships.

#[cfg(not(all(target_arch = "x86_64", not(test))))]
mod portable;
mod runtimes;
mod start;
#[cfg(all(target_arch = "x86_64", not(test)))]
mod x86_64;

use std::ffi::c_void;

pub(crate) use start::Progress;
pub(crate) use switch::Fiber;

use super::stack::{Extent, Stack};
#[cfg(not(all(target_arch = "x86_64", not(test))))]
use portable as switch;
use runtimes::Runtimes;
use start::Start;
#[cfg(all(target_arch = "x86_64", not(test)))]
use x86_64 as switch;

/// What an engine and its fibers need to switch to one another.
#[derive(Default)]
pub(crate) struct Link {
    switch: switch::Link,
    runtimes: Runtimes,
}

impl Link {
    /// A fiber that will call `function`, with the floating-point control of whoever resumes it.
    ///
    /// # Safety
    /// Nothing else uses the stack, and it and the link stay where they are, until `forget`.
    pub unsafe fn fiber<A, B>(
        &self,
        stack: &Stack,
        function: extern "C" fn(*mut A, *mut B) -> i32,
        (first, second): (*mut A, *mut B),
    ) -> Fiber {
        type Erased = extern "C" fn(*mut c_void, *mut c_void) -> i32;
        let start = Start {
            // SAFETY: all thin pointers are passed alike.
            function: unsafe { std::mem::transmute::<*const (), Erased>(function as *const ()) },
            arguments: [first.cast(), second.cast()],
            runtimes: &self.runtimes,
        };
        // SAFETY: as the caller says.
        unsafe { Fiber::new(stack, start, &self.switch) }
    }

    /// Makes a fiber's stack fit for another.
    ///
    /// # Safety
    /// The fiber is not running, and is not used again.
    pub unsafe fn forget(&self, fiber: Fiber, stack: &Stack) {
        // SAFETY: as the caller says.
        unsafe { fiber.forget() };
        runtimes::clean(stack.extent);
    }

    /// To be called before a fiber first runs, on the thread that runs it.
    pub fn adopt_thread(&self) {
        self.runtimes.adopt_thread();
    }

    /// Runs a fiber, and those that it hands over to, until one gives control back.
    ///
    /// # Safety
    /// This is a fiber of this link, as it last waited or was made, and that is its stack.
    #[inline(always)]
    pub unsafe fn resume(&self, fiber: Fiber, stack: impl FnOnce() -> Extent) -> Progress {
        // SAFETY: as the caller says.
        (self.runtimes).leave_engine(
            stack,
            #[inline(always)]
            || unsafe { self.switch.resume(fiber) },
        )
    }

    /// # Safety
    /// The caller is on the stack of this link's running fiber, which is kept in `own`.
    #[inline(always)]
    pub unsafe fn suspend(&self, own: *mut Fiber, progress: Progress) {
        let is_last = progress != Progress::Waiting;
        // SAFETY: as the caller says.
        (self.runtimes).leave_fiber(
            is_last,
            #[inline(always)]
            || unsafe { self.switch.suspend(own, progress) },
        );
    }

    /// Whether one fiber may go straight to another.
    #[inline(always)]
    pub fn can_hand_over(&self) -> bool {
        !runtimes::is_sanitized()
    }

    /// # Safety
    /// As `suspend`. `next` is `own`, or holds a fiber that `resume` would accept.
    #[inline(always)]
    pub unsafe fn hand_over(&self, own: *mut Fiber, next: *const Fiber) {
        // SAFETY: as the caller says.
        (self.runtimes).leave_fiber(
            false,
            #[inline(always)]
            || unsafe { self.switch.hand_over(own, next) },
        );
    }
}
