//! cuesim plans tasks on resources and plays them as events into a host program.

mod engine;
mod event;
pub mod experiment;
mod ffi;
pub mod plan;
mod process;
pub mod random;
mod replace;
mod report;
pub mod scenario;
pub mod sim;
mod spreadsheet;
pub mod trace;
