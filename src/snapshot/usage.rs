//! What is kept of facilities and of processes that have ended, beyond [`Processes`](super::Processes).

use serde::{Deserialize, Serialize};

use super::{Site, Sketch};

/// The word for a facility's kind, and its name.
pub(crate) type FacilityName<'a> = (&'a str, &'a str);

#[derive(Debug, Default, Serialize, Deserialize)]
pub(crate) struct Usage<'a> {
    /// Each pool whose capacity has been set, with its present capacity and the statistics of that.
    /// Its other `Site` has the greatest capacity that it has had.
    #[serde(borrow)]
    pub capacities: Vec<Site<'a>>,
    pub waits: Vec<(FacilityName<'a>, Sketch)>,
    /// The id, the name, and the result or failure of processes, in the order in which they ended.
    pub results: Vec<(i64, &'a str, Result<f64, &'a str>)>,
    pub results_kept: Option<u64>,
    /// The facilities in the trace, each with the level, number waiting and capacity last recorded.
    pub traced: Vec<(FacilityName<'a>, [Option<f64>; 3])>,
    /// The end of a warm-up that has yet to come.
    pub warm_up: Option<f64>,
    pub fails_on_deadlock: bool,
}

impl Usage<'_> {
    pub fn is_empty(&self) -> bool {
        self.capacities.is_empty()
            && self.waits.is_empty()
            && self.results.is_empty()
            && self.results_kept.is_none()
            && self.traced.is_empty()
            && self.warm_up.is_none()
            && !self.fails_on_deadlock
    }
}
