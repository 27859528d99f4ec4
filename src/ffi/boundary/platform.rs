//! All that the library asks of the operating system and the C runtime.

use std::{
    ffi::c_int,
    io,
    ops::Range,
    ptr::{self, NonNull},
};

#[cfg(not(all(unix, target_pointer_width = "64")))]
compile_error!("cuesim needs a 64-bit Unix");

/// An id that tells live threads apart, and is never 0 or 1. It is cheaper to read than a shared
/// library's thread-locals.
#[inline(always)]
pub(crate) fn thread() -> usize {
    #[cfg(all(target_arch = "x86_64", target_os = "linux"))]
    // SAFETY: the ABI keeps the thread pointer there. Reading it saves a call for each event.
    unsafe {
        let pointer;
        std::arch::asm!("mov {}, fs:0", out(reg) pointer, options(nostack, pure, readonly, preserves_flags));
        pointer
    }
    #[cfg(not(all(target_arch = "x86_64", target_os = "linux")))]
    // SAFETY: pthread_self has no preconditions.
    unsafe {
        libc::pthread_self() as usize
    }
}

/// Where this thread's `errno` is.
pub(crate) fn errno() -> NonNull<c_int> {
    #[cfg(target_os = "linux")]
    use libc::__errno_location as locate;
    #[cfg(not(target_os = "linux"))]
    use libc::__error as locate;
    // SAFETY: it has no preconditions, and every thread has an `errno`.
    unsafe { NonNull::new_unchecked(locate()) }
}

/// Address space for stacks. Memory is used only where it is touched.
pub(crate) struct Mapping {
    pub start: *mut u8,
    pub size: usize,
}

impl Mapping {
    pub fn new(size: usize) -> io::Result<Self> {
        let access = libc::PROT_READ | libc::PROT_WRITE;
        let kind = libc::MAP_PRIVATE | libc::MAP_ANONYMOUS | libc::MAP_NORESERVE;
        // SAFETY: a new anonymous mapping disturbs nothing.
        let start = unsafe { libc::mmap(ptr::null_mut(), size, access, kind, -1, 0) };
        if start == libc::MAP_FAILED {
            return Err(io::Error::last_os_error());
        }
        // A huge page would make the untouched parts of several stacks resident.
        #[cfg(target_os = "linux")]
        // SAFETY: this is advice about our own mapping.
        unsafe {
            libc::madvise(start, size, libc::MADV_NOHUGEPAGE)
        };
        Ok(Self {
            start: start.cast(),
            size,
        })
    }

    /// Makes any access to some whole pages, not yet in use, a fault.
    pub fn guard(&self, pages: Range<usize>) -> io::Result<()> {
        assert!(pages.end <= self.size);
        let start = self.start.wrapping_add(pages.start).cast();
        // From Linux 6.13 a guard need not split the mapping, of which a program has only so many.
        #[cfg(target_os = "linux")]
        if refuses_unknown_advice() {
            const MADV_GUARD_INSTALL: c_int = 102;
            // SAFETY: the pages are ours, and hold nothing.
            if unsafe { libc::madvise(start, pages.len(), MADV_GUARD_INSTALL) } == 0 {
                return Ok(());
            }
        }
        // SAFETY: as above.
        match unsafe { libc::mprotect(start, pages.len(), libc::PROT_NONE) } {
            0 => Ok(()),
            _ => Err(io::Error::last_os_error()),
        }
    }
}

/// Whether `madvise` can be believed. qemu-user accepts advice that it lacks, and ignores it.
#[cfg(target_os = "linux")]
fn refuses_unknown_advice() -> bool {
    // SAFETY: this is advice about no memory at all.
    static REFUSES: std::sync::LazyLock<bool> =
        std::sync::LazyLock::new(|| unsafe { libc::madvise(ptr::null_mut(), 0, -1) } != 0);
    *REFUSES
}

impl Drop for Mapping {
    fn drop(&mut self) {
        // SAFETY: the mapping is ours, and its stacks are never resumed again.
        unsafe { libc::munmap(self.start.cast(), self.size) };
    }
}
