//! Quantiles, histograms and batch means, as a checkpoint holds them.

use serde::{Deserialize, Serialize};

#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Sketch {
    /// Each rounded value, and its weight in units.
    pub bins: Vec<(f64, u64)>,
    /// The unit of weight is 2 to this power.
    pub unit: i32,
    /// The least and the greatest value.
    pub range: Option<(f64, f64)>,
}

#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Batches {
    /// A quarter of the mean of each full cell.
    pub cells: Vec<f64>,
    /// The weight of a full cell.
    pub width: f64,
    /// A quarter of the mean of the cell that is being filled, and its weight.
    pub open: (f64, f64),
}

/// A label that is tracked.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Tracked {
    /// Its place in the order of first use.
    pub label: u32,
    pub by_count: (Sketch, Batches),
    pub by_time: (Sketch, Batches),
}
