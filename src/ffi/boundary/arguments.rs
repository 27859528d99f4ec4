//! How text, outputs and arrays cross the boundary.
//!
//! C sees [`Out`] as `T *`, [`In`] as `const T *`, and [`Text`] and [`TextBuffer`] as `const char *`
//! and `char *`. Only a C caller can make one, and it vouches for the pointer, so using them is safe
//! here. They are no references, since the host may use the same memory from a callback, or for two
//! arguments at once.

use std::{
    ffi::{CStr, OsStr, c_char},
    num::NonZeroUsize,
    os::unix::ffi::OsStrExt,
    path::Path,
    slice,
};

use super::status::*;

/// Where a call writes an output. It may be NULL.
#[repr(transparent)]
pub struct Out<T>(*mut T);

impl<T> Clone for Out<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Out<T> {}

impl<T> Out<T> {
    pub(crate) const NONE: Self = Self(std::ptr::null_mut());

    #[inline(always)]
    pub(crate) fn is_none(self) -> bool {
        self.0.is_null()
    }

    /// Fails if it is NULL. `name` is the argument's, for messages.
    #[inline(always)]
    pub(crate) fn required(self, name: &str) -> Fallible<Self> {
        required((!self.is_none()).then_some(self), name)
    }

    /// Does nothing if it is NULL.
    #[inline(always)]
    pub(crate) fn write(self, value: T) {
        if !self.is_none() {
            // SAFETY: the caller passes NULL, or room for a `T` that outlasts the call.
            unsafe { self.0.write(value) };
        }
    }
}

/// A struct that a call reads. It may be NULL.
#[repr(transparent)]
pub struct In<T>(*const T);

impl<T: Copy> In<T> {
    #[inline(always)]
    pub(crate) fn get(&self) -> Option<T> {
        // SAFETY: the caller passes NULL or a `T`.
        (!self.0.is_null()).then(|| unsafe { self.0.read() })
    }
}

impl<T> In<T> {
    /// Whether it is not NULL, and all its bytes from `offset` on are zero.
    ///
    /// A C compiler clears a struct with wide stores that ignore its fields. A load that spans two
    /// stores has to wait until they have reached the cache, so this reads four bytes at a time.
    ///
    /// # Safety
    /// `offset` and the size of `T` are multiples of four, and no padding follows `offset`.
    #[inline(always)]
    pub(crate) unsafe fn is_zero_from(&self, offset: usize) -> bool {
        // SAFETY: the caller passes NULL or a `T`, and these words are within it.
        let word = |place| unsafe { self.0.cast::<u32>().add(place).read_volatile() };
        !self.0.is_null()
            && (offset / 4..size_of::<T>() / 4).fold(0, |all, place| all | word(place)) == 0
    }
}

#[repr(transparent)]
pub struct Text(*const c_char);

impl Text {
    /// `name` is the argument's, for messages.
    #[inline]
    pub(crate) fn read(&self, name: &str) -> Fallible<&str> {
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

    pub(crate) fn read_optional(&self, name: &str) -> Fallible<Option<&str>> {
        (!self.0.is_null()).then(|| self.read(name)).transpose()
    }

    /// A path is the operating system's, in whatever encoding that uses.
    pub(crate) fn path(&self) -> Fallible<&Path> {
        Ok(Path::new(OsStr::from_bytes(self.bytes("path")?.to_bytes())))
    }

    /// Compares in one pass. NULL equals nothing.
    ///
    /// # Safety
    /// `text` has no NUL.
    #[inline(always)]
    pub(crate) unsafe fn equals(&self, text: &str) -> bool {
        // SAFETY: the caller passes NULL or a NUL-terminated string, which is no shorter than `text`
        // if it begins with that.
        !self.0.is_null()
            && unsafe {
                libc::strncmp(self.0, text.as_ptr().cast(), text.len()) == 0
                    && *self.0.add(text.len()) == 0
            }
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
    pub(crate) fn write(self, capacity: i64, length: Out<i64>, text: &str) -> Fallible {
        let capacity = count(capacity, "capacity")?;
        if self.0.is_null() && (capacity > 0 || length.is_none()) {
            return Err(null("buffer"));
        }
        length.write(text.len() as i64);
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
pub(crate) fn required<T>(pointer: Option<T>, name: &str) -> Fallible<T> {
    pointer.ok_or_else(|| null(name))
}

/// Writes the one output of a call, which is checked before `make` can change anything.
#[inline(always)]
pub(crate) fn write_out<T>(out: Out<T>, make: impl FnOnce() -> Fallible<T>) -> Fallible {
    out.required("out")?.write(make()?);
    Ok(())
}

/// Fails if a size or a count is negative.
#[inline(always)]
pub(crate) fn count(number: i64, name: &str) -> Fallible<usize> {
    usize::try_from(number)
        .map_err(|_| Failure::argument(format_args!("`{name}` is negative: {number}")))
}

/// Fails unless there is a thread to work on.
pub(crate) fn thread_count(threads: i32) -> Fallible<NonZeroUsize> {
    NonZeroUsize::new(count(threads.into(), "threads")?)
        .ok_or_else(|| Failure::argument("`threads` is 0: at least 1 is needed"))
}

/// The caller's array, which may be NULL when it is empty.
///
/// # Safety
/// `first` is NULL, or points to `length` items that last for `'a`.
#[inline(always)]
pub(crate) unsafe fn array<'a, T>(first: *const T, length: usize, name: &str) -> Fallible<&'a [T]> {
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
pub(crate) unsafe fn write_array<T>(
    first: *mut T,
    capacity: i64,
    length: Out<i64>,
    items: &[T],
) -> Fallible
where
    T: Copy,
{
    let (capacity, length) = (count(capacity, "capacity")?, length.required("length")?);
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

pub(crate) fn too_small(capacity: usize, needed: usize) -> Failure {
    let cause = format!("the capacity is {capacity}, and {needed} is needed");
    Failure::new(CUESIM_ERROR_BUFFER, cause)
}

#[cfg(test)]
impl From<&'static CStr> for Text {
    fn from(text: &'static CStr) -> Self {
        Self(text.as_ptr())
    }
}

#[cfg(test)]
impl<T> From<&mut std::mem::MaybeUninit<T>> for Out<T> {
    fn from(place: &mut std::mem::MaybeUninit<T>) -> Self {
        Self(place.as_mut_ptr())
    }
}

#[cfg(test)]
impl<T> From<&T> for In<T> {
    fn from(value: &T) -> Self {
        Self(value)
    }
}
