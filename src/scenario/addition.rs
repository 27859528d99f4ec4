//! More text for a scenario that exists already, as when a host adds tasks to a run.

use super::{ReadError, Scenario, Task, reader};

impl Scenario {
    /// A copy with further statements, which may name all that this one defines.
    pub(crate) fn with(&self, text: &str) -> Result<Self, ReadError> {
        reader::read_on(self.clone(), text).map_err(|faults| ReadError::locate(None, text, faults))
    }

    /// Whether this is `base` but for new tasks, which may follow those of `base`.
    pub(crate) fn only_adds_tasks_to(&self, base: &Self) -> bool {
        let same = |(new, old): (&Task, &Task)| {
            let but_for_successors = || Task {
                outgoing: old.outgoing.clone(),
                ..new.clone()
            };
            new == old || but_for_successors() == *old
        };
        let settings = |it: &Self| (it.epoch, it.time_limit, it.event_limit, it.objective);
        (&self.name, settings(self)) == (&base.name, settings(base))
            && (&self.resources, &self.stores) == (&base.resources, &base.stores)
            && self.tasks.iter().zip(&base.tasks).all(same)
    }
}
