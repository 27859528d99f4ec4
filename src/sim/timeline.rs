//! The plan as events: one start and one end for each placed task.

use std::sync::Arc;

use crate::scenario::Scenario;

pub(crate) const TASK_START: i32 = -1;
pub(crate) const TASK_END: i32 = -2;

#[derive(Debug, Default)]
pub(crate) struct Timeline {
    scenario: Arc<Scenario>,
}

impl Timeline {
    pub fn scenario(&self) -> &Scenario {
        &self.scenario
    }
}
