//! A pool of stacks for processes, cut from large mappings and reused.
//!
//! Each has guard pages below it, so an overflow is a fault and never a write to a neighbour.

use std::{collections::BTreeMap, io, ops::RangeInclusive};

use corosensei::stack::{StackPointer, valgrind::ValgrindStackRegistration};

use super::{platform::Mapping, status::*};

/// Sizes are multiples of this, which is a whole number of pages everywhere. So is the guard.
const GRANULE: usize = 64 << 10;
const SIZES: RangeInclusive<usize> = 1..=1 << 30;
/// Mappings double in size up to this.
const LARGEST_MAPPING: usize = 256 << 20;
/// Cache colouring: the tops of stacks are offset by multiples of 64 bytes, in 32 steps. Otherwise
/// the live frames of all processes would compete for the same few cache sets.
const STAGGER: (usize, usize) = (64, 32);

pub(crate) struct Stack {
    pub extent: Extent,
    _valgrind: ValgrindStackRegistration,
}

#[derive(Clone, Copy)]
pub(crate) struct Extent {
    pub top: StackPointer,
    /// The far side of the guard.
    limit: StackPointer,
}

impl Extent {
    /// The lowest address that may be used, and how many bytes may.
    pub fn bounds(self) -> (usize, usize) {
        let bottom = self.limit.get() + GRANULE;
        (bottom, self.top.get() - bottom)
    }
}

// SAFETY: `top` is aligned, and below it are at least `GRANULE` bytes of stack less the stagger, and
// then the guard. The mappings last as long as the engine, and so as long as any process runs.
unsafe impl corosensei::stack::Stack for Extent {
    fn base(&self) -> StackPointer {
        self.top
    }

    fn limit(&self) -> StackPointer {
        self.limit
    }
}

pub(crate) struct Stacks {
    /// The size of the next stack, with its guard.
    span: usize,
    spare: BTreeMap<usize, Vec<Stack>>,
    mappings: Vec<Mapping>,
    /// How much of the last mapping has been cut off.
    used: usize,
    made: usize,
}

impl Default for Stacks {
    fn default() -> Self {
        let (spare, mappings) = Default::default();
        Self {
            span: (256 << 10) + GRANULE,
            spare,
            mappings,
            used: 0,
            made: 0,
        }
    }
}

impl Stacks {
    pub fn set_size(&mut self, bytes: usize) -> Fallible {
        if !SIZES.contains(&bytes) {
            let cause = format!(
                "the size {bytes} is not from {} to {}",
                SIZES.start(),
                SIZES.end()
            );
            return Err(Failure::argument(cause));
        }
        self.span = bytes.next_multiple_of(GRANULE) + GRANULE;
        Ok(())
    }

    pub fn take(&mut self) -> Fallible<Stack> {
        if let Some(stack) = self.spare.get_mut(&self.span).and_then(Vec::pop) {
            return Ok(stack);
        }
        self.cut().map_err(|error| {
            let cause = format!(
                "no stack can be made beyond the {} there are: {error}. Before Linux 6.13 each \
                 takes two memory mappings, so raise vm.max_map_count; or else lower the stack size",
                self.made
            );
            Failure::new(CUESIM_ERROR_EXHAUSTED, cause)
        })
    }

    pub fn give_back(&mut self, stack: Stack) {
        let span = (stack.extent.top.get() - stack.extent.limit.get()).next_multiple_of(GRANULE);
        self.spare.entry(span).or_default().push(stack);
    }

    fn cut(&mut self) -> io::Result<Stack> {
        let size = self.mappings.last().map_or(0, |last| last.size);
        if self.used + self.span > size {
            let count = (2 * size).min(LARGEST_MAPPING) / self.span;
            self.mappings.push(Mapping::new(count.max(1) * self.span)?);
            self.used = 0;
        }
        let mapping = &self.mappings[self.mappings.len() - 1];
        mapping.guard(self.used..self.used + GRANULE)?;
        let limit = mapping.start.wrapping_add(self.used);
        let top = limit.wrapping_add(self.span - self.made % STAGGER.1 * STAGGER.0);
        (self.used, self.made) = (self.used + self.span, self.made + 1);
        let pointer =
            |at: *mut u8| StackPointer::new(at.expose_provenance()).expect("it is mapped");
        Ok(Stack {
            extent: Extent {
                top: pointer(top),
                limit: pointer(limit),
            },
            _valgrind: ValgrindStackRegistration::new(limit, self.span),
        })
    }
}

#[test]
fn stack_is_guarded_and_reused() {
    use std::os::fd::AsRawFd;
    let (_reader, pipe) = io::pipe().unwrap();
    // SAFETY: the kernel reports a bad address rather than faulting on it.
    let readable = |at: usize| unsafe { libc::write(pipe.as_raw_fd(), at as *const _, 1) } == 1;
    let mut stacks = Stacks::default();
    for _ in 0..100 {
        let stack = stacks.take().unwrap();
        let (top, floor) = (stack.extent.top.get(), stack.extent.limit.get() + GRANULE);
        assert!(top - floor > 250 << 10);
        assert!(readable(top - 1) && readable(floor));
        assert!(!readable(floor - 1) && !readable(floor - GRANULE));
        stacks.give_back(stack);
        assert_eq!(stacks.take().unwrap().extent.top.get(), top);
    }
}
