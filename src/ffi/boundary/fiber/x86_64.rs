//! The context switch on x86-64, as a plain jump.
//!
//! Each unsafe function has the safety conditions of its caller in [`super::Link`].

use std::{
    arch::{asm, naked_asm},
    cell::Cell,
};

use super::start::{Progress, Start};
use crate::ffi::boundary::{float::Control, stack::Stack};

/// A suspended stack's pointer. The word there is the address at which it goes on.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct Fiber(*const u8);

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
    start: Start,
    link: *const Link,
}

/// Leaves this stack in `from`, then goes on with `to`, which may be the same.
///
/// The stack that is left passes on its floating-point control, so the one that goes on can tell
/// without a second look whether it has to restore its own.
#[inline(always)]
unsafe fn jump(from: *mut Fiber, to: *const Fiber) {
    let own = Control::get();
    let found: u64;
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
            inout("rdx") own.0 => found,
            lateout("r12") _, lateout("r13") _, lateout("r14") _, lateout("r15") _,
            clobber_abi("sysv64"),
        );
    }
    if Control(found) != own {
        own.set();
    }
}

/// Calls `begin` with the frame that `jump` has landed on. Backtraces end here.
#[unsafe(naked)]
unsafe extern "C" fn entry() -> ! {
    naked_asm!(
        ".cfi_startproc",
        ".cfi_undefined rip",
        "xor ebp, ebp",
        "mov rdi, rsp",
        "call {begin}",
        ".cfi_endproc",
        begin = sym begin,
    )
}

unsafe extern "C" fn begin(frame: *const FirstFrame) -> ! {
    let mut spent = Fiber(std::ptr::null());
    // SAFETY: this is the first frame of the running fiber, whose link outlasts it.
    unsafe {
        let (start, link) = ((*frame).start, (*frame).link);
        let code = start.run();
        (*link).suspend(&mut spent, Progress::Returned(code));
    }
    unreachable!("a fiber that has returned is not resumed")
}

impl Fiber {
    pub(super) unsafe fn new(stack: &Stack, start: Start, link: *const Link) -> Self {
        let top = std::ptr::with_exposed_provenance_mut::<FirstFrame>(stack.extent.top.get());
        let frame = top.wrapping_sub(1);
        // SAFETY: the top of a stack is aligned, and has room below it.
        unsafe { frame.write(FirstFrame { entry, start, link }) };
        Self(frame.cast())
    }

    pub(super) unsafe fn forget(self) {}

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
    #[inline(always)]
    pub unsafe fn resume(&self, fiber: Fiber) -> Progress {
        // SAFETY: as the caller says.
        unsafe { jump(self.engine.as_ptr(), &fiber) };
        self.progress.get()
    }

    #[inline(always)]
    pub unsafe fn suspend(&self, own: *mut Fiber, progress: Progress) {
        self.progress.set(progress);
        // SAFETY: the engine has been suspended there since it resumed a fiber.
        unsafe { jump(own, self.engine.as_ptr()) };
    }

    #[inline(always)]
    pub unsafe fn hand_over(&self, own: *mut Fiber, next: *const Fiber) {
        // SAFETY: as the caller says.
        unsafe { jump(own, next) };
    }
}
