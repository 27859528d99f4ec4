//! What the host's other runtimes have to be told of a switch of stacks, if it has them.
//!
//! The C++ runtime keeps one list of caught exceptions for each thread, so each stack takes its own
//! away with it. AddressSanitizer has to know the bounds of the stack that is running.

use std::{
    cell::Cell,
    ffi::{c_uint, c_void},
    ptr::{self, NonNull},
};

use crate::ffi::boundary::stack::Extent;

/// `__cxa_eh_globals`, as the Itanium C++ ABI lays it out.
#[repr(C)]
struct Exceptions {
    caught: *mut c_void,
    uncaught: c_uint,
}

/// Where AddressSanitizer keeps the variables of a suspended stack's frames.
type FakeStack = *mut c_void;
/// A stack's lowest address, and its size.
type Bounds = (usize, usize);

/// Each is `None` in a host that lacks it.
#[repr(C)]
struct Functions {
    exceptions: Option<unsafe extern "C" fn() -> *mut Exceptions>,
    start_switch: Option<unsafe extern "C" fn(*mut FakeStack, usize, usize)>,
    finish_switch: Option<unsafe extern "C" fn(FakeStack, *mut usize, *mut usize)>,
    unpoison: Option<unsafe extern "C" fn(usize, usize)>,
}

// Stable Rust has no weak references, and unlike `dlsym` they work in a static program too.
#[cfg(target_os = "linux")]
std::arch::global_asm!(
    ".pushsection .data.rel.ro.weak_functions, \"aw\"",
    ".balign 8",
    ".globl {table}",
    ".hidden {table}",
    "{table}:",
    ".irp name, __cxa_get_globals, __sanitizer_start_switch_fiber, __sanitizer_finish_switch_fiber, __asan_unpoison_memory_region",
    ".weak \\name",
    ".quad \\name",
    ".endr",
    ".popsection",
    table = sym FUNCTIONS,
);

#[cfg(target_os = "linux")]
unsafe extern "C" {
    #[link_name = "weak_functions_of_cuesim"]
    safe static FUNCTIONS: Functions;
}

#[cfg(not(target_os = "linux"))]
static FUNCTIONS: Functions = Functions {
    exceptions: None,
    start_switch: None,
    finish_switch: None,
    unpoison: None,
};

#[inline(always)]
pub(super) fn is_sanitized() -> bool {
    FUNCTIONS.start_switch.is_some()
}

/// Clears the marks that frames which never returned have left on a stack.
pub(super) fn clean(stack: Extent) {
    if let Some(unpoison) = FUNCTIONS.unpoison {
        let (bottom, size) = stack.bounds();
        // SAFETY: the stack is ours, and idle.
        unsafe { unpoison(bottom, size) };
    }
}

#[derive(Default)]
pub(super) struct Runtimes {
    /// Whether the host has a C++ runtime or AddressSanitizer.
    any: Cell<bool>,
    /// The C++ exceptions of the thread that the fibers are on.
    exceptions: Cell<Option<NonNull<Exceptions>>>,
    engine_stack: Cell<Bounds>,
}

impl Runtimes {
    pub fn adopt_thread(&self) {
        // SAFETY: it has no preconditions.
        let exceptions = FUNCTIONS.exceptions.map(|get| unsafe { get() });
        self.exceptions.set(exceptions.and_then(NonNull::new));
        self.any.set(exceptions.is_some() || is_sanitized());
    }

    pub fn begin_fiber(&self) {
        self.engine_stack.set(finish_switch(ptr::null_mut()));
    }

    pub fn end_fiber(&self) {
        start_switch(ptr::null_mut(), self.engine_stack.get());
    }

    /// Makes a switch from the engine to the fiber on `stack`, which returns when one comes back.
    #[inline(always)]
    pub fn leave_engine<T>(&self, stack: impl FnOnce() -> Extent, switch: impl FnOnce() -> T) -> T {
        if !self.any.get() {
            return switch();
        }
        let bounds = is_sanitized().then(|| stack().bounds());
        self.leave(bounds.unwrap_or_default(), false, switch).0
    }

    /// Makes a switch from a fiber, which returns when it goes on, unless this `is_last`.
    #[inline(always)]
    pub fn leave_fiber(&self, is_last: bool, switch: impl FnOnce()) {
        if !self.any.get() {
            return switch();
        }
        let ((), engine_stack) = self.leave(self.engine_stack.get(), is_last, switch);
        self.engine_stack.set(engine_stack);
    }

    /// Also gives the bounds of the stack that control has come back from.
    #[cold]
    #[inline(never)]
    fn leave<T>(&self, to: Bounds, is_last: bool, switch: impl FnOnce() -> T) -> (T, Bounds) {
        let none = Exceptions {
            caught: ptr::null_mut(),
            uncaught: 0,
        };
        // SAFETY: they are this thread's, which a suspended fiber cannot leave.
        let own = (self.exceptions.get()).map(|place| (place, unsafe { place.replace(none) }));
        let mut fake_stack = ptr::null_mut();
        start_switch(
            if is_last {
                ptr::null_mut()
            } else {
                &mut fake_stack
            },
            to,
        );
        let result = switch();
        let from = finish_switch(fake_stack);
        if let Some((place, own)) = own {
            // SAFETY: as above.
            unsafe { place.write(own) };
        }
        (result, from)
    }
}

/// Tells AddressSanitizer that a switch begins. A null `fake_stack` says that the stack being left
/// is finished with.
fn start_switch(fake_stack: *mut FakeStack, (bottom, size): Bounds) {
    if let Some(start) = FUNCTIONS.start_switch {
        // SAFETY: the switch to that stack follows.
        unsafe { start(fake_stack, bottom, size) };
    }
}

fn finish_switch(fake_stack: FakeStack) -> Bounds {
    let (mut bottom, mut size) = (0, 0);
    if let Some(finish) = FUNCTIONS.finish_switch {
        // SAFETY: a switch has just arrived, and the fake stack is this one's, if it has one yet.
        unsafe { finish(fake_stack, &mut bottom, &mut size) };
    }
    (bottom, size)
}
