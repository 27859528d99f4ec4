//! Switching between the stacks of the engine and of its processes.
//!
//! A switch that uses `call` and `ret` leaves the processor mispredicting the next returns on both
//! sides, so on x86-64 it is a plain jump. Elsewhere corosensei does it, and in debug builds too,
//! which keeps that way tested and gives whole backtraces.

pub(super) use switch::{Fiber, Link};

use super::{continuation::Body, engine::cuesim_engine, stack::Stack};

/// Why a fiber gave control back.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Progress {
    Waiting,
    Abandoned,
    Returned(i32),
}

#[cfg(all(target_arch = "x86_64", not(debug_assertions)))]
mod switch {
    use std::{
        arch::{asm, naked_asm},
        cell::Cell,
    };

    use super::*;

    /// A suspended stack's pointer. The word there is the address at which it goes on.
    #[derive(Clone, Copy)]
    #[repr(transparent)]
    pub struct Fiber(*const u8);

    /// The way back from the running fiber to its engine.
    pub struct Link {
        engine: Cell<Fiber>,
        progress: Cell<Progress>,
    }

    impl Default for Link {
        fn default() -> Self {
            Self {
                engine: Cell::new(Fiber(std::ptr::null())),
                progress: Cell::new(Progress::Waiting),
            }
        }
    }

    /// What a new stack holds.
    #[repr(C, align(16))]
    struct FirstFrame {
        entry: unsafe extern "C" fn() -> !,
        body: Body,
        engine: *mut cuesim_engine,
        link: *const Link,
    }

    /// Leaves this stack in `from`, then goes on with `to`, which may be the same.
    #[inline(always)]
    unsafe fn jump(from: *mut Fiber, to: *const Fiber) {
        // SAFETY: `to` was left by this code or is a `FirstFrame`. Every register is saved here or
        // declared lost.
        unsafe {
            asm!(
                "push rbp",
                "push rbx",
                "lea rax, [rip + 2f]",
                "push rax",
                "mov [rsi], rsp",
                "mov rsp, [rdi]",
                "jmp [rsp]",
                "2:",
                "pop rax",
                "pop rbx",
                "pop rbp",
                in("rsi") from,
                in("rdi") to,
                lateout("r12") _, lateout("r13") _, lateout("r14") _, lateout("r15") _,
                clobber_abi("sysv64"),
            );
        }
    }

    /// Calls `start` with the frame that `jump` has landed on. Backtraces end here.
    #[unsafe(naked)]
    unsafe extern "C" fn entry() -> ! {
        naked_asm!(
            ".cfi_startproc",
            ".cfi_undefined rip",
            "xor ebp, ebp",
            "mov rdi, rsp",
            "call {start}",
            ".cfi_endproc",
            start = sym start,
        )
    }

    unsafe extern "C" fn start(frame: &FirstFrame) -> ! {
        let code = (frame.body.function)(frame.engine, frame.body.user);
        let mut spent = Fiber(std::ptr::null());
        // SAFETY: the link outlasts its fibers, and this is the running one.
        unsafe { (*frame.link).suspend(&mut spent, Progress::Returned(code)) };
        unreachable!("a fiber that has returned is not resumed")
    }

    impl Fiber {
        /// # Safety
        /// Nothing else uses the stack, and it and the link stay where they are, until `forget`.
        pub unsafe fn new(
            stack: &Stack,
            link: &Link,
            body: Body,
            engine: *mut cuesim_engine,
        ) -> Self {
            let top = std::ptr::with_exposed_provenance_mut::<FirstFrame>(stack.extent.top.get());
            let frame = top.wrapping_sub(1);
            // SAFETY: the top of a stack is aligned, and has room below it.
            unsafe {
                frame.write(FirstFrame {
                    entry,
                    body,
                    engine,
                    link,
                })
            };
            Self(frame.cast())
        }

        /// # Safety
        /// The fiber is not running, and is not used again.
        pub unsafe fn forget(self) {}

        /// Starts to fetch the innermost frames.
        #[inline(always)]
        pub fn prefetch(self) {
            use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
            for line in -1..5 {
                // SAFETY: a prefetch of any address is harmless.
                unsafe { _mm_prefetch::<_MM_HINT_T0>(self.0.wrapping_offset(64 * line).cast()) };
            }
        }
    }

    impl Link {
        /// Runs a fiber, and those that it hands over to, until one gives control back.
        ///
        /// # Safety
        /// This is a fiber of this link, as it last waited or was made.
        #[inline(always)]
        pub unsafe fn resume(&self, fiber: Fiber) -> Progress {
            // SAFETY: as the caller says.
            unsafe { jump(self.engine.as_ptr(), &fiber) };
            self.progress.get()
        }

        /// # Safety
        /// The caller is on the stack of this link's running fiber, which is kept in `own`.
        #[inline(always)]
        pub unsafe fn suspend(&self, own: *mut Fiber, progress: Progress) {
            self.progress.set(progress);
            // SAFETY: the engine has been suspended there since it resumed a fiber.
            unsafe { jump(own, self.engine.as_ptr()) };
        }

        /// # Safety
        /// As `suspend`. `next` is `own`, or holds a fiber that `resume` would accept.
        #[inline(always)]
        pub unsafe fn hand_over(&self, own: *mut Fiber, next: *const Fiber) {
            // SAFETY: as the caller says.
            unsafe { jump(own, next) };
        }
    }
}

/// The same interface, under the same conditions.
#[cfg(not(all(target_arch = "x86_64", not(debug_assertions))))]
mod switch {
    use std::{cell::Cell, ops::ControlFlow};

    use corosensei::{Coroutine, CoroutineResult, Yielder};

    use super::{super::stack::Extent, *};

    /// What a fiber leaves for: another fiber, or the engine.
    type Departure = ControlFlow<Progress, Fiber>;

    #[derive(Clone, Copy)]
    pub struct Fiber(*mut Coroutine<(), Departure, i32, Extent>);

    #[derive(Default)]
    pub struct Link(Cell<*const Yielder<(), Departure>>);

    impl Fiber {
        pub unsafe fn new(
            stack: &Stack,
            link: &Link,
            body: Body,
            engine: *mut cuesim_engine,
        ) -> Self {
            let link: *const Link = link;
            let coroutine = Coroutine::with_stack(stack.extent, move |yielder, ()| {
                // SAFETY: the link outlasts its fibers.
                unsafe { &*link }.0.set(yielder);
                (body.function)(engine, body.user)
            });
            Self(Box::into_raw(Box::new(coroutine)))
        }

        pub unsafe fn forget(self) {
            // SAFETY: the box is from `new`. Our frames on an abandoned stack own nothing.
            unsafe { Box::from_raw(self.0).force_reset() };
        }

        pub fn prefetch(self) {}
    }

    impl Link {
        pub unsafe fn resume(&self, mut fiber: Fiber) -> Progress {
            loop {
                // SAFETY: the box lives until `forget`, and nothing else uses it while it runs.
                match unsafe { &mut *fiber.0 }.resume(()) {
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
            unsafe { (*yielder).suspend(departure) };
            self.0.set(yielder);
        }
    }
}
