//! Statistics of a long run, in bounded memory: quantiles, histograms and batch means.
//!
//! The same values give the same digits on every machine.

mod error;
mod sketch;
#[cfg(test)]
mod tests;

pub use error::Error;
pub use sketch::Sketch;
