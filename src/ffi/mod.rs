//! The C ABI. It only translates: all behaviour lives in the safe modules below it.
//!
//! Every entry point runs its body under [`guard::guard`], or under [`hosted::with_engine`] or
//! [`hosted::with_state`] when it takes an engine. A body checks all of its arguments, outputs
//! included, before it changes anything. Doc comments here become the header's reference manual.

#![allow(unsafe_code, non_camel_case_types)]

mod arguments;
mod continuation;
mod exit;
mod fiber;
mod float;
mod gate;
mod guard;
mod guest;
mod handle;
mod hosted;
mod platform;
mod stack;
#[cfg(test)]
mod tests;

// The header follows this order, and the blank lines keep rustfmt from sorting it.
mod status;

mod scenario;

mod planner;

mod plan;

mod engine;
mod event;
mod run;

mod task;

mod disturbance;

mod component;
mod log;

mod alarm;

mod process;
mod wait;

mod pool;
mod queue;

mod random;
mod trace;

mod checkpoint;

mod report;
mod study;
