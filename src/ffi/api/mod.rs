//! The C functions, one family to a file. Their doc comments become the header's reference manual.
//!
//! Every function runs its body under a wrapper from `boundary::guard` or, if it takes an engine,
//! from `boundary::entry`. A body checks all of its arguments, outputs included, before it changes
//! anything.

mod plan_handle;

// The header follows this order, and the blank lines keep rustfmt from sorting it.
mod library;

mod scenario;

mod planner;

mod plan;

mod emit;
pub(super) mod engine;
pub(super) mod event;
pub(super) mod run;

mod task;

mod disturbance;

pub(super) mod component;
mod log;

mod alarm;

pub(super) mod process;
mod process_result;
mod sleep;
pub(super) mod wait;

mod pool;
pub(super) mod queue;
mod usage;

mod container;
mod signal;

mod random;
mod trace;

mod statistics;

mod checkpoint;

mod tables;

mod report;
mod study;

mod design;
