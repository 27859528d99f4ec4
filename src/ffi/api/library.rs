//! The library as a whole: its version, and the last error of each thread.

use std::ffi::c_char;

use crate::ffi::boundary::{arguments::Text, guard::guard, status::*};

/// The header's version: major * 10000 + minor * 100 + patch.
pub const CUESIM_HEADER_VERSION: i32 = 200;

/// The library's version, counted as `CUESIM_HEADER_VERSION` is. A program works with any library
/// that is at least as new as the header it was built with.
#[unsafe(no_mangle)]
pub extern "C" fn cuesim_version() -> i32 {
    CUESIM_HEADER_VERSION
}

/// The message of this thread's last failure: the call, the object and the cause. It is never NULL,
/// and lasts until this thread's next failure. After a wait that was not met it says how that
/// ended, but that is no failure: a message that you already hold stays as it is.
#[unsafe(no_mangle)]
pub extern "C" fn cuesim_last_error() -> *const c_char {
    last_error()
}

/// Makes a copy of `text` this thread's last error, for code of your own that fails as the
/// library's calls do. A study's model can so say why it fails.
#[unsafe(no_mangle)]
pub extern "C" fn cuesim_set_last_error(text: Text) -> cuesim_status {
    guard("cuesim_set_last_error", || {
        note_failure(text.read("text")?);
        Ok(())
    })
}

#[test]
fn version_is_the_crates() {
    let parts = env!("CARGO_PKG_VERSION").split('.');
    assert_eq!(
        cuesim_version(),
        parts.fold(0, |sum, part| sum * 100 + part.parse::<i32>().unwrap())
    );
}
