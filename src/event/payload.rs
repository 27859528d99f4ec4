//! The bytes that an event carries. Owning a [`Payload`] is what makes it released exactly once.

use std::{any::Any, ffi::c_void};

use prefetch_index::prefetch_index;

const INLINE_WORDS: usize = 3;
/// Copies of up to 2¹³ words (64 KiB) reuse their buffers.
const SIZE_CLASSES: usize = 14;
/// The words in a cache line, and the most lines of a payload that are prefetched.
const PREFETCHED: (usize, usize) = (8, 32);

/// One pointer, so that an event is small, travels in registers, and leaves its bytes in place.
#[derive(Debug, Default)]
pub(crate) struct Payload(Option<Boxed>);

/// A box of one. Unlike a plain box, it can be made in a way that may fail.
type Boxed = Box<[Contents; 1]>;

fn try_box(contents: Contents) -> Option<Boxed> {
    let mut one = Vec::new();
    one.try_reserve_exact(1).ok()?;
    one.push(contents);
    one.try_into().ok()
}

/// Copies are kept in words, so that they are aligned for a double.
#[derive(Debug)]
pub(crate) enum Contents {
    Inline {
        size: u32,
        words: [u64; INLINE_WORDS],
    },
    Buffered {
        size: usize,
        words: Box<[u64]>,
    },
    Handed(Handover),
    /// A Rust model's own value.
    Typed(Box<dyn Any>),
}

const BLANK: Contents = Contents::Inline {
    size: 0,
    words: [0; INLINE_WORDS],
};

/// The host's memory, which goes back to the host when this is dropped.
#[derive(Debug)]
pub(crate) struct Handover {
    pub address: *mut c_void,
    pub size: usize,
    pub release: extern "C" fn(*mut c_void),
}

impl Drop for Handover {
    fn drop(&mut self) {
        (self.release)(self.address);
    }
}

impl From<Contents> for Payload {
    fn from(contents: Contents) -> Self {
        Self(Some(Box::new([contents])))
    }
}

impl Payload {
    #[inline(always)]
    pub fn contents(&self) -> Option<&Contents> {
        self.0.as_deref().map(|[contents]| contents)
    }

    pub fn into_contents(self) -> Option<Contents> {
        self.0.map(|boxed| *boxed).map(|[contents]| contents)
    }

    #[inline(always)]
    pub(super) fn prefetch_box(&self) {
        if let Some(boxed) = &self.0 {
            prefetch_index(&boxed[..], 0);
        }
    }

    /// Even if the handler reads little of a buffer, the next payload is copied into it.
    #[inline(always)]
    pub(super) fn prefetch_bytes(&self) {
        if let Some(Contents::Buffered { size, words }) = self.contents() {
            let lines = (0..=size / 8).step_by(PREFETCHED.0).take(PREFETCHED.1);
            lines.for_each(|word| prefetch_index(words, word));
        }
    }

    /// The address and size that a C host sees.
    #[inline(always)]
    pub fn extent(&self) -> (*const c_void, usize) {
        match self.contents() {
            None => (std::ptr::null(), 0),
            Some(contents) => contents.extent(),
        }
    }
}

impl Contents {
    #[inline(always)]
    fn extent(&self) -> (*const c_void, usize) {
        match self {
            Self::Typed(_) => (std::ptr::null(), 0),
            Self::Inline { size, words } => (words.as_ptr().cast(), *size as usize),
            Self::Buffered { size, words } => (words.as_ptr().cast(), *size),
            Self::Handed(handover) => (handover.address, handover.size),
        }
    }
}

/// Spare boxes, so that a model in a steady state allocates nothing.
#[derive(Debug, Default)]
pub(crate) struct Buffers {
    /// By the size class of their buffer. Those of class 0 have none, and are inline.
    spare: [Vec<Boxed>; SIZE_CLASSES],
}

impl Buffers {
    /// Whether `copy` has a buffer ready for so many bytes, and so need not allocate.
    #[inline(always)]
    pub fn has_spare(&self, size: usize) -> bool {
        let class = match size.div_ceil(8) {
            ..=INLINE_WORDS => 0,
            count => size_class(count),
        };
        self.spare.get(class).is_some_and(|it| !it.is_empty())
    }

    /// A copy of `bytes`, or `None` if there is no memory for one.
    #[inline(always)]
    pub fn copy(&mut self, bytes: &[u8]) -> Option<Payload> {
        let mut boxed = match bytes.len().div_ceil(8) {
            0 => return Some(Payload(None)),
            1..=INLINE_WORDS => self.small()?,
            count => self.large(count)?,
        };
        let words: &mut [u64] = match &mut boxed[0] {
            Contents::Inline { size, words } => {
                *size = bytes.len() as u32;
                words
            }
            Contents::Buffered { size, words } => {
                *size = bytes.len();
                words
            }
            _ => unreachable!("only copies are kept as spares"),
        };
        bytemuck::cast_slice_mut(words)[..bytes.len()].copy_from_slice(bytes);
        Some(Payload(Some(boxed)))
    }

    /// `None`, with nothing handed over, if there is no memory.
    pub fn hand_over(&mut self, handover: impl FnOnce() -> Handover) -> Option<Payload> {
        let mut boxed = self.small()?;
        boxed[0] = Contents::Handed(handover());
        Some(Payload(Some(boxed)))
    }

    /// Releases a payload, and keeps what is worth keeping of its memory.
    #[inline(always)]
    pub fn recycle(&mut self, payload: Payload) {
        if let Some(boxed) = payload.0 {
            self.keep(boxed);
        }
    }

    #[cold]
    #[inline(never)]
    fn keep(&mut self, mut boxed: Boxed) {
        let class = match &boxed[0] {
            Contents::Inline { .. } => 0,
            Contents::Buffered { words, .. } => size_class(words.len()),
            Contents::Handed(_) | Contents::Typed(_) => {
                boxed[0] = BLANK;
                0
            }
        };
        if let Some(spare) = self.spare.get_mut(class)
            && spare.try_reserve(1).is_ok()
        {
            spare.push(boxed);
        }
    }

    #[inline(always)]
    fn small(&mut self) -> Option<Boxed> {
        self.spare[0].pop().or_else(|| try_box(BLANK))
    }

    fn large(&mut self, count: usize) -> Option<Boxed> {
        let count = match self.spare.get_mut(size_class(count)).map(Vec::pop) {
            Some(Some(boxed)) => return Some(boxed),
            Some(None) => count.next_power_of_two(),
            None => count,
        };
        let mut words = Vec::new();
        words.try_reserve_exact(count).ok()?;
        words.resize(count, 0);
        let words = words.into();
        try_box(Contents::Buffered { size: 0, words })
    }
}

fn size_class(words: usize) -> usize {
    words.next_power_of_two().trailing_zeros() as usize
}
