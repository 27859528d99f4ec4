//! All that the library asks of the operating system and the C runtime.

use std::ffi::c_int;

#[cfg(not(all(unix, target_pointer_width = "64")))]
compile_error!("cuesim needs a 64-bit Unix");

/// Tells live threads apart, and is never 0. It is cheaper than a shared library's thread-locals.
#[inline(always)]
pub(super) fn thread() -> usize {
    // SAFETY: pthread_self has no preconditions.
    unsafe { libc::pthread_self() as usize }
}

/// Room for any platform's `fenv_t`.
#[repr(C, align(16))]
struct FloatEnvironment([u8; 64]);

const FE_TONEAREST: c_int = 0;

unsafe extern "C" {
    fn feholdexcept(saved: &mut FloatEnvironment) -> c_int;
    fn fesetenv(saved: &FloatEnvironment) -> c_int;
    fn fesetround(mode: c_int) -> c_int;
}

impl Drop for FloatEnvironment {
    fn drop(&mut self) {
        // SAFETY: this is the environment that `without_traps` saved.
        unsafe { fesetenv(self) };
    }
}

/// Runs `work` with floating-point traps off and rounding to nearest, then gives the host back its
/// own modes and flags. It costs about as much as a few events, so their path does without.
pub(super) fn without_traps<T>(work: impl FnOnce() -> T) -> T {
    let mut saved = FloatEnvironment([0; 64]);
    // SAFETY: `saved` is large enough, and these are the modes that Rust code assumes.
    unsafe {
        feholdexcept(&mut saved);
        fesetround(FE_TONEAREST);
    }
    // The barriers keep the work's arithmetic between the two changes of mode.
    std::hint::black_box(std::hint::black_box(work)())
}
