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
