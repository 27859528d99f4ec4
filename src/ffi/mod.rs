//! The C ABI. It only translates: all behaviour lives in the safe modules below it.
//!
//! [`api`] has the C functions, and [`boundary`] the machinery that makes them safe to call. The
//! first imports the second, and never the other way round.

#![allow(unsafe_code, non_camel_case_types)]

// The header follows this order, and the blank line keeps rustfmt from sorting it.
mod boundary;

mod api;
#[cfg(test)]
mod tests;
