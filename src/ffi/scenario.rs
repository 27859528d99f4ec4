//! Reading, building and querying scenarios.

/// Tasks, resources, stores and precedences.
pub struct cuesim_scenario;
