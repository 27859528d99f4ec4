//! Another Rust library in the same host, with its own copy of Rust's runtime.

/// Returns 1 if a panic unwinds to where it is caught.
#[unsafe(no_mangle)]
pub extern "C" fn neighbour_catches_a_panic() -> i32 {
    let unwound = std::panic::catch_unwind(|| std::panic::resume_unwind(Box::new(())));
    unwound.is_err().into()
}
