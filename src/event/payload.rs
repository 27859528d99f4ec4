//! The bytes that an event carries. Owning a [`Payload`] is what makes it released exactly once.

use std::{any::Any, ffi::c_void};

const INLINE_WORDS: usize = 3;
/// Copies of up to 2¹³ words (64 KiB) reuse their buffers.
const SIZE_CLASSES: usize = 14;

/// Copies are kept in words, so that they are aligned for a double.
#[derive(Debug, Default)]
pub(crate) enum Payload {
    #[default]
    Empty,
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

impl Payload {
    /// Whether it owns nothing outside itself.
    #[inline(always)]
    pub fn is_inline(&self) -> bool {
        matches!(self, Self::Empty | Self::Inline { .. })
    }

    /// The address and size that a C host sees. The address holds until the payload moves.
    #[inline]
    pub fn extent(&self) -> (*const c_void, usize) {
        match self {
            Self::Empty | Self::Typed(_) => (std::ptr::null(), 0),
            Self::Inline { size, words } => (words.as_ptr().cast(), *size as usize),
            Self::Buffered { size, words } => (words.as_ptr().cast(), *size),
            Self::Handed(handover) => (handover.address, handover.size),
        }
    }
}

/// Spare buffers by size class, so that a model in a steady state allocates nothing.
#[derive(Debug, Default)]
pub(crate) struct Buffers {
    spare: [Vec<Box<[u64]>>; SIZE_CLASSES],
}

impl Buffers {
    /// A copy of `bytes`, or `None` if there is no memory for one.
    #[inline]
    pub fn copy(&mut self, bytes: &[u8]) -> Option<Payload> {
        let size = bytes.len();
        if size == 0 {
            return Some(Payload::Empty);
        }
        if size <= INLINE_WORDS * 8 {
            let mut words = [0; INLINE_WORDS];
            bytemuck::bytes_of_mut(&mut words)[..size].copy_from_slice(bytes);
            return Some(Payload::Inline {
                size: size as u32,
                words,
            });
        }
        let mut words = self.take(size.div_ceil(8))?;
        bytemuck::cast_slice_mut(&mut words)[..size].copy_from_slice(bytes);
        Some(Payload::Buffered { size, words })
    }

    /// Drops a payload, keeping its buffer if it has one worth keeping.
    #[inline]
    pub fn recycle(&mut self, payload: Payload) {
        if payload.is_inline() {
            std::mem::forget(payload);
        } else if let Payload::Buffered { words, .. } = payload
            && let Some(spare) = self.spare.get_mut(size_class(words.len()))
        {
            spare.push(words);
        }
    }

    fn take(&mut self, count: usize) -> Option<Box<[u64]>> {
        let count = match self.spare.get_mut(size_class(count)).map(Vec::pop) {
            Some(Some(words)) => return Some(words),
            Some(None) => count.next_power_of_two(),
            None => count,
        };
        let mut words = Vec::new();
        words.try_reserve_exact(count).ok()?;
        words.resize(count, 0);
        Some(words.into())
    }
}

fn size_class(words: usize) -> usize {
    words.next_power_of_two().trailing_zeros() as usize
}
