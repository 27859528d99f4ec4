//! Making, saving and reading plans.

/// Which tasks of a scenario run, when and how. It never changes, and threads may share it.
pub struct cuesim_plan;
