//! Hints to the optimiser and to the system. None changes what the code does.

/// Says that the branch which calls this is seldom taken.
#[cold]
#[inline]
pub(crate) fn cold_path() {}

/// With `?`, leaves a fast path unless the condition holds, as it mostly does.
#[inline(always)]
pub(crate) fn require(condition: bool) -> Option<()> {
    if condition {
        return Some(());
    }
    cold_path();
    None
}

/// From this many bytes on, small pages are costly: each has to be faulted in, and most accesses
/// miss the processor's cache of them.
const LARGE_TABLE: usize = 4 << 20;

/// As `try_reserve`, but a large table moves to huge pages, where the system has them.
/// False if memory has run out.
pub(crate) fn reserve_table<T>(table: &mut Vec<T>, more: usize) -> bool {
    let capacity = (table.len() + more).max(2 * table.capacity());
    if table.len() + more <= table.capacity() || capacity * size_of::<T>() < LARGE_TABLE {
        return table.try_reserve(more).is_ok();
    }
    // The advice counts only for pages that have yet to be touched.
    let mut larger = Vec::new();
    if larger.try_reserve_exact(capacity).is_err() {
        return table.try_reserve(more).is_ok();
    }
    #[cfg(target_os = "linux")]
    advise_huge_pages(larger.spare_capacity_mut());
    larger.append(table);
    *table = larger;
    true
}

#[cfg(target_os = "linux")]
#[expect(unsafe_code, reason = "the standard library has no `madvise`")]
fn advise_huge_pages<T>(memory: &mut [T]) {
    const HUGE_PAGE: usize = 2 << 20;
    let start = memory.as_mut_ptr().cast::<u8>();
    let skipped = start.addr().next_multiple_of(HUGE_PAGE) - start.addr();
    let size = (size_of_val(memory) - skipped) / HUGE_PAGE * HUGE_PAGE;
    // SAFETY: the pages are within `memory`, and the advice leaves their contents alone.
    unsafe { libc::madvise(start.add(skipped).cast(), size, libc::MADV_HUGEPAGE) };
}
