//! The processor's floating-point control: rounding, traps, and the flushing of tiny numbers.
//!
//! It belongs to the host, and to each of the host's stacks. The library rounds to nearest
//! whatever the host does, and gives the host its own control back.

use std::ffi::c_int;

pub(crate) use control::{Control, rounds_to_nearest, underflows_gradually};

/// Makes `rounds_to_nearest` as quick as this processor allows.
pub(crate) fn detect_features() {
    #[cfg(target_arch = "x86_64")]
    control::detect_features();
}

/// Room for any platform's `fenv_t`.
#[repr(C, align(16))]
struct Environment([u8; 64]);

unsafe extern "C" {
    fn feholdexcept(saved: &mut Environment) -> c_int;
    fn fesetenv(saved: &Environment) -> c_int;
}

impl Drop for Environment {
    fn drop(&mut self) {
        // SAFETY: this is the environment that `without_traps` saved.
        unsafe { fesetenv(self) };
    }
}

/// Runs `work` in the standard mode with every trap off, then restores the host's control and
/// flags. It costs about as much as a few events, so the hot path does not use it.
pub(crate) fn without_traps<T>(work: impl FnOnce() -> T) -> T {
    let mut saved = Environment([0; 64]);
    // SAFETY: `saved` is large enough.
    unsafe { feholdexcept(&mut saved) };
    Control::STANDARD.set();
    // The barriers keep the work's arithmetic between the two changes of mode.
    std::hint::black_box(std::hint::black_box(work)())
}

#[cfg(target_arch = "x86_64")]
mod control {
    use std::{
        arch::{asm, x86_64::__m128d},
        mem::MaybeUninit,
        sync::atomic::{AtomicBool, Ordering::Relaxed},
    };

    /// False until it has been detected. The standard library's own cache is slower to ask.
    static HAS_SSE4_1: AtomicBool = AtomicBool::new(false);

    pub fn detect_features() {
        if !HAS_SSE4_1.load(Relaxed) && is_x86_feature_detected!("sse4.1") {
            HAS_SSE4_1.store(true, Relaxed);
        }
    }

    /// The exceptions that have been raised, in MXCSR and in the x87's status word. The same bits of
    /// the x87's control word mask them.
    const FLAGS: u32 = 0x3f;
    const ROUNDING: u32 = 0x6000;
    /// Flush-to-zero, the masks for underflow and for denormal operands, and denormals-are-zero.
    const UNDERFLOW: u32 = 0x8940;
    const STANDARD_MXCSR: u32 = 0x1f80;

    /// MXCSR without its flags, below the x87's control word.
    #[derive(Clone, Copy, PartialEq, Eq)]
    #[repr(transparent)]
    pub struct Control(pub u64);

    #[inline(always)]
    fn mxcsr() -> u32 {
        let mut word = MaybeUninit::<u32>::uninit();
        // SAFETY: the instruction writes the word.
        unsafe {
            asm!("stmxcsr [{}]", in(reg) word.as_mut_ptr(), options(nostack, preserves_flags));
            word.assume_init()
        }
    }

    /// Rounds two numbers, with no flag raised, to see how it is done. That takes a fifth of the
    /// time of reading MXCSR.
    #[inline(always)]
    pub fn rounds_to_nearest() -> bool {
        if !HAS_SSE4_1.load(Relaxed) {
            crate::hint::cold_path();
            return mxcsr() & ROUNDING == 0;
        }
        let [numbers, nearest]: [__m128d; 2] = bytemuck::cast([0.75, -0.75, 1.0, -1.0_f64]);
        let matches: u32;
        // SAFETY: the processor has the instructions. 12 asks for MXCSR's mode, and for no flag.
        unsafe {
            asm!(
                "roundpd {numbers}, {numbers}, 12",
                "cmpeqpd {numbers}, {nearest}",
                "movmskpd {matches:e}, {numbers}",
                numbers = inout(xmm_reg) numbers => _,
                nearest = in(xmm_reg) nearest,
                matches = lateout(reg) matches,
                options(nostack, preserves_flags),
            );
        }
        matches == 0b11
    }

    /// Whether numbers below 2⁻¹⁰²² are neither flushed to zero nor trapped on.
    pub fn underflows_gradually() -> bool {
        mxcsr() & UNDERFLOW == STANDARD_MXCSR & UNDERFLOW
    }

    impl Control {
        pub const STANDARD: Self = Self(0x037f << 32 | STANDARD_MXCSR as u64);

        #[inline(always)]
        pub fn get() -> Self {
            let mut word = MaybeUninit::<u16>::uninit();
            // SAFETY: the instruction writes the word.
            let x87 = unsafe {
                asm!("fnstcw [{}]", in(reg) word.as_mut_ptr(), options(nostack, preserves_flags));
                word.assume_init()
            };
            Self(u64::from(x87) << 32 | u64::from(mxcsr() & !FLAGS))
        }

        /// Keeps the flags that have been raised.
        #[cold]
        pub fn set(self) {
            let x87 = (self.0 >> 32) as u16;
            let status: u16;
            // SAFETY: these are words that the processor gave, or the standard ones.
            unsafe {
                asm!("fnstsw ax", out("ax") status, options(nostack, preserves_flags));
                let mut sse = self.0 as u32 | mxcsr() & FLAGS;
                // The x87 would trap later on a raised flag that is unmasked now. MXCSR does not,
                // and `fetestexcept` reads both.
                if u32::from(status & !x87) & FLAGS != 0 {
                    sse |= u32::from(status) & FLAGS;
                    asm!("fnclex", options(nostack, preserves_flags));
                }
                asm!("fldcw [{}]", "ldmxcsr [{}]", in(reg) &x87, in(reg) &sse, options(nostack));
            }
        }
    }
}

#[cfg(target_arch = "aarch64")]
mod control {
    use std::arch::asm;

    const ROUNDING: u64 = 0xc0_0000;
    /// Flush-to-zero, and the traps for denormal operands and for underflow.
    const UNDERFLOW: u64 = 0x100_8800;

    /// FPCR.
    #[derive(Clone, Copy, PartialEq, Eq)]
    pub struct Control(u64);

    #[inline(always)]
    pub fn rounds_to_nearest() -> bool {
        Control::get().0 & ROUNDING == 0
    }

    pub fn underflows_gradually() -> bool {
        Control::get().0 & UNDERFLOW == 0
    }

    impl Control {
        pub const STANDARD: Self = Self(0);

        #[inline(always)]
        pub fn get() -> Self {
            let word;
            // SAFETY: reading it has no effect.
            unsafe { asm!("mrs {}, fpcr", out(reg) word, options(nostack, preserves_flags)) };
            Self(word)
        }

        #[cold]
        pub fn set(self) {
            // SAFETY: this is a word that the processor gave, or the standard one.
            unsafe { asm!("msr fpcr, {}", in(reg) self.0, options(nostack, preserves_flags)) };
        }
    }
}

/// Elsewhere, only the rounding mode has a portable interface.
#[cfg(not(any(target_arch = "x86_64", target_arch = "aarch64")))]
mod control {
    use std::ffi::c_int;

    unsafe extern "C" {
        safe fn fegetround() -> c_int;
        safe fn fesetround(mode: c_int) -> c_int;
    }

    #[derive(Clone, Copy, PartialEq, Eq)]
    pub struct Control(c_int);

    pub fn rounds_to_nearest() -> bool {
        Control::get() == Control::STANDARD
    }

    pub fn underflows_gradually() -> bool {
        true
    }

    impl Control {
        /// `FE_TONEAREST`.
        pub const STANDARD: Self = Self(0);

        pub fn get() -> Self {
            Self(fegetround())
        }

        pub fn set(self) {
            fesetround(self.0);
        }
    }
}
