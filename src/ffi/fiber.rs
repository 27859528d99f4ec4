//! Switching between the engine's stack and a process's.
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

    /// Goes on with `to`. Whoever later goes on with us is then suspended, and is given back.
    #[inline(always)]
    unsafe fn jump(to: Fiber) -> Fiber {
        let from;
        // SAFETY: `to` was left by this code or is a `FirstFrame`. Every register is saved here or
        // declared lost.
        unsafe {
            asm!(
                "push rbp",
                "push rbx",
                "lea rax, [rip + 2f]",
                "push rax",
                "mov rsi, rsp",
                "mov rsp, rdi",
                "jmp [rsp]",
                "2:",
                "pop rax",
                "pop rbx",
                "pop rbp",
                in("rdi") to.0,
                lateout("rsi") from,
                lateout("r12") _, lateout("r13") _, lateout("r14") _, lateout("r15") _,
                clobber_abi("sysv64"),
            );
        }
        Fiber(from)
    }

    /// Calls `start` with what `jump` leaves in the first two arguments. Backtraces end here.
    #[unsafe(naked)]
    unsafe extern "C" fn entry() -> ! {
        naked_asm!(
            ".cfi_startproc",
            ".cfi_undefined rip",
            "xor ebp, ebp",
            "call {start}",
            ".cfi_endproc",
            start = sym start,
        )
    }

    unsafe extern "C" fn start(frame: &FirstFrame, engine: *const u8) -> ! {
        // SAFETY: the link outlasts its fibers.
        let link = unsafe { &*frame.link };
        link.engine.set(Fiber(engine));
        let code = (frame.body.function)(frame.engine, frame.body.user);
        // SAFETY: this is the link's running fiber.
        unsafe { link.suspend(Progress::Returned(code)) };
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
        /// This is the fiber as it last waited or was made, with its own link.
        #[inline(always)]
        pub unsafe fn resume(self, link: &Link) -> (Self, Progress) {
            // SAFETY: as the caller says.
            (unsafe { jump(self) }, link.progress.get())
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
        /// # Safety
        /// The caller is on the stack of this link's running fiber.
        #[inline(always)]
        pub unsafe fn suspend(&self, progress: Progress) {
            self.progress.set(progress);
            // SAFETY: the engine has been suspended there since it resumed this fiber.
            self.engine.set(unsafe { jump(self.engine.get()) });
        }
    }
}

/// The same interface, under the same conditions.
#[cfg(not(all(target_arch = "x86_64", not(debug_assertions))))]
mod switch {
    use std::cell::Cell;

    use corosensei::{Coroutine, CoroutineResult, Yielder};

    use super::{super::stack::Extent, *};

    #[derive(Clone, Copy)]
    pub struct Fiber(*mut Coroutine<(), Progress, i32, Extent>);

    #[derive(Default)]
    pub struct Link(Cell<*const Yielder<(), Progress>>);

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

        pub unsafe fn resume(self, _: &Link) -> (Self, Progress) {
            // SAFETY: the box lives until `forget`, and nothing else uses it while the fiber runs.
            match unsafe { &mut *self.0 }.resume(()) {
                CoroutineResult::Yield(progress) => (self, progress),
                CoroutineResult::Return(code) => (self, Progress::Returned(code)),
            }
        }

        pub unsafe fn forget(self) {
            // SAFETY: the box is from `new`. Our frames on an abandoned stack own nothing.
            unsafe { Box::from_raw(self.0).force_reset() };
        }

        pub fn prefetch(self) {}
    }

    impl Link {
        pub unsafe fn suspend(&self, progress: Progress) {
            let yielder = self.0.get();
            // SAFETY: the yielder is that of the stack we are on.
            unsafe { (*yielder).suspend(progress) };
            self.0.set(yielder);
        }
    }
}
