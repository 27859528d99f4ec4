//! How text, outputs and arrays cross the boundary.
//!
//! An output is an `Option<&mut MaybeUninit<T>>`, which C sees as `T *`. [`Text`] and
//! [`TextBuffer`] are `const char *` and `char *`; only a C caller can make one, and it vouches for
//! the pointer, so reading them is safe here.

use std::{
    ffi::{CStr, OsStr, c_char},
    mem::MaybeUninit,
    num::NonZeroUsize,
    os::unix::ffi::OsStrExt,
    path::Path,
    slice,
};

use super::status::*;

#[repr(transparent)]
pub struct Text(*const c_char);

impl Text {
    /// `name` is the argument's, for messages.
    #[inline]
    pub(super) fn read(&self, name: &str) -> Fallible<&str> {
        let bytes = self.bytes(name)?.to_bytes();
        if bytes.is_ascii() {
            // SAFETY: ASCII is UTF-8. For a short label, this is much the quicker test.
            return Ok(unsafe { str::from_utf8_unchecked(bytes) });
        }
        str::from_utf8(bytes).map_err(|error| {
            let place = error.valid_up_to() + 1;
            Failure::argument(format_args!("`{name}` is not UTF-8, from byte {place}"))
        })
    }

    pub(super) fn read_optional(&self, name: &str) -> Fallible<Option<&str>> {
        (!self.0.is_null()).then(|| self.read(name)).transpose()
    }

    /// A path is the operating system's, in whatever encoding that uses.
    pub(super) fn path(&self) -> Fallible<&Path> {
        Ok(Path::new(OsStr::from_bytes(self.bytes("path")?.to_bytes())))
    }

    fn bytes(&self, name: &str) -> Fallible<&CStr> {
        // SAFETY: the caller passes NULL or a NUL-terminated string that outlasts the call.
        required(
            (!self.0.is_null()).then(|| unsafe { CStr::from_ptr(self.0) }),
            name,
        )
    }
}

#[repr(transparent)]
pub struct TextBuffer(*mut c_char);

impl TextBuffer {
    /// Writes `text` and a NUL, and its length without the NUL. No buffer asks for the length only.
    pub(super) fn write(
        self,
        capacity: i64,
        length: Option<&mut MaybeUninit<i64>>,
        text: &str,
    ) -> Fallible {
        let capacity = count(capacity, "capacity")?;
        if self.0.is_null() && (capacity > 0 || length.is_none()) {
            return Err(null("buffer"));
        }
        write_optional(length, text.len() as i64);
        if self.0.is_null() {
            return Ok(());
        }
        if capacity <= text.len() {
            return Err(too_small(capacity, text.len() + 1));
        }
        // SAFETY: the caller's buffer has `capacity` bytes, which is more than the text has.
        unsafe {
            self.0
                .copy_from_nonoverlapping(text.as_ptr().cast(), text.len());
            self.0.add(text.len()).write(0);
        }
        Ok(())
    }
}

/// Fails if a pointer that the call needs is NULL.
#[inline(always)]
pub(super) fn required<T>(pointer: Option<T>, name: &str) -> Fallible<T> {
    pointer.ok_or_else(|| null(name))
}

/// Writes the one output of a call, which is checked before `make` can change anything.
#[inline(always)]
pub(super) fn answer<T>(
    out: Option<&mut MaybeUninit<T>>,
    make: impl FnOnce() -> Fallible<T>,
) -> Fallible {
    required(out, "out")?.write(make()?);
    Ok(())
}

#[inline(always)]
pub(super) fn write_optional<T>(out: Option<&mut MaybeUninit<T>>, value: T) {
    if let Some(out) = out {
        out.write(value);
    }
}

/// Fails if a size or a count is negative.
#[inline(always)]
pub(super) fn count(number: i64, name: &str) -> Fallible<usize> {
    usize::try_from(number)
        .map_err(|_| Failure::argument(format_args!("`{name}` is negative: {number}")))
}

/// Fails unless there is a thread to work on.
pub(super) fn thread_count(threads: i32) -> Fallible<NonZeroUsize> {
    NonZeroUsize::new(count(threads.into(), "threads")?)
        .ok_or_else(|| Failure::argument("`threads` is 0: at least 1 is needed"))
}

/// The caller's array, which may be NULL when it is empty.
///
/// # Safety
/// `first` is NULL, or points to `length` items that last for `'a`.
#[inline(always)]
pub(super) unsafe fn array<'a, T>(first: *const T, length: usize, name: &str) -> Fallible<&'a [T]> {
    match length {
        0 => Ok(&[]),
        _ if first.is_null() => Err(null(name)),
        // SAFETY: as the caller says.
        _ => Ok(unsafe { slice::from_raw_parts(first, length) }),
    }
}

/// Fills the caller's array from `items`, and gives their number. No array asks for that only.
///
/// # Safety
/// `first` is NULL, or has room for `capacity` items.
pub(super) unsafe fn write_array<T>(
    first: *mut T,
    capacity: i64,
    length: Option<&mut MaybeUninit<i64>>,
    items: &[T],
) -> Fallible
where
    T: Copy,
{
    let (capacity, length) = (count(capacity, "capacity")?, required(length, "length")?);
    if first.is_null() && capacity > 0 {
        return Err(Failure::argument(
            "the array is null, but its capacity is not 0",
        ));
    }
    length.write(items.len() as i64);
    if first.is_null() {
        return Ok(());
    }
    if capacity < items.len() {
        return Err(too_small(capacity, items.len()));
    }
    // SAFETY: there is room, as just checked.
    unsafe { first.copy_from_nonoverlapping(items.as_ptr(), items.len()) };
    Ok(())
}

#[cold]
fn null(name: &str) -> Failure {
    Failure::argument(format_args!("`{name}` is null"))
}

pub(super) fn too_small(capacity: usize, needed: usize) -> Failure {
    let cause = format!("the capacity is {capacity}, and {needed} is needed");
    Failure::new(CUESIM_ERROR_BUFFER, cause)
}

#[cfg(test)]
impl From<&'static CStr> for Text {
    fn from(text: &'static CStr) -> Self {
        Self(text.as_ptr())
    }
}
