//! The context switch on processors other than x86-64, by corosensei.
//!
//! Each unsafe function has the safety conditions of its caller in [`super::Link`].

use std::{cell::Cell, ops::ControlFlow};

use corosensei::{Coroutine, CoroutineResult, Yielder};

use super::start::{Progress, Start};
use crate::ffi::boundary::{
    float::Control,
    stack::{Extent, Stack},
};

/// What a fiber leaves for: another fiber, or the engine.
type Departure = ControlFlow<Progress, Fiber>;

#[derive(Clone, Copy)]
pub struct Fiber(*mut Coroutine<(), Departure, i32, Extent>);

#[derive(Default)]
pub struct Link(Cell<*const Yielder<(), Departure>>);

impl Fiber {
    pub(super) unsafe fn new(stack: &Stack, start: Start, link: *const Link) -> Self {
        // SAFETY: this is the first frame of a fiber, whose link outlasts it.
        let coroutine = Coroutine::with_stack(stack.extent, move |yielder, ()| unsafe {
            (*link).0.set(yielder);
            start.run()
        });
        Self(Box::into_raw(Box::new(coroutine)))
    }

    pub(super) unsafe fn forget(self) {
        // SAFETY: the box is from `new`. Our frames on an abandoned stack own nothing.
        unsafe { Box::from_raw(self.0).force_reset() };
    }

    pub fn prefetch(self) {}
}

impl Link {
    pub unsafe fn resume(&self, mut fiber: Fiber) -> Progress {
        loop {
            // SAFETY: the box lives until `forget`, and nothing else uses it while it runs.
            match keeping_control(|| unsafe { &mut *fiber.0 }.resume(())) {
                CoroutineResult::Yield(ControlFlow::Continue(next)) => fiber = next,
                CoroutineResult::Yield(ControlFlow::Break(progress)) => return progress,
                CoroutineResult::Return(code) => return Progress::Returned(code),
            }
        }
    }

    pub unsafe fn suspend(&self, _: *mut Fiber, progress: Progress) {
        // SAFETY: as the caller says.
        unsafe { self.leave(ControlFlow::Break(progress)) };
    }

    pub unsafe fn hand_over(&self, _: *mut Fiber, next: *const Fiber) {
        // SAFETY: as the caller says.
        unsafe { self.leave(ControlFlow::Continue(*next)) };
    }

    unsafe fn leave(&self, departure: Departure) {
        let yielder = self.0.get();
        // SAFETY: the yielder is that of the stack we are on.
        keeping_control(|| unsafe { (*yielder).suspend(departure) });
        self.0.set(yielder);
    }
}

fn keeping_control<T>(switch: impl FnOnce() -> T) -> T {
    let own = Control::get();
    let result = switch();
    if Control::get() != own {
        own.set();
    }
    result
}
