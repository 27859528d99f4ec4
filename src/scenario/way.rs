//! A task under one of its options: what the two ask for and do together.

use std::sync::Arc;

use super::{Change, Decimal, Flow, OptionId, Requirement, ResourceId, Task, TaskOption, Track};

/// One way to run a task.
#[derive(Clone, Copy)]
pub(crate) struct Way<'a> {
    pub(crate) task: &'a Task,
    pub(crate) option: Option<&'a TaskOption>,
}

impl Task {
    pub(crate) fn way(&self, option: Option<OptionId>) -> Way<'_> {
        Way {
            task: self,
            option: option.map(|it| &self.options[it]),
        }
    }

    /// One for each option, or else the task alone.
    pub(crate) fn ways(&self) -> impl Iterator<Item = Way<'_>> + Clone {
        (0..self.options.len().max(1)).map(|it| Way {
            task: self,
            option: self.options.get(it),
        })
    }

    /// Its own requirements, and those of all its options.
    pub(crate) fn all_requirements(&self) -> impl Iterator<Item = &Requirement> {
        let of_options = self.options.iter().flat_map(|option| &option.requirements);
        self.requirements.iter().chain(of_options)
    }

    /// The same for its changes.
    pub(crate) fn all_changes(&self) -> impl Iterator<Item = &Change> {
        (self.changes.iter()).chain(self.options.iter().flat_map(|option| &option.changes))
    }

    /// The same for its flows.
    pub(crate) fn all_flows(&self) -> impl Iterator<Item = &Flow> {
        let of_options = self.options.iter().flat_map(|option| &option.physics.flows);
        self.physics.flows.iter().chain(of_options)
    }
}

impl<'a> Way<'a> {
    pub(crate) fn requirements(self) -> impl Iterator<Item = &'a Requirement> + Clone {
        let of_option = self.option.into_iter().flat_map(|it| &it.requirements);
        self.task.requirements.iter().chain(of_option)
    }

    pub(crate) fn changes(self) -> impl Iterator<Item = &'a Change> + Clone {
        (self.task.changes.iter()).chain(self.option.into_iter().flat_map(|it| &it.changes))
    }

    pub(crate) fn flows(self) -> impl Iterator<Item = &'a Flow> + Clone {
        let of_option = self.option.into_iter().flat_map(|it| &it.physics.flows);
        self.task.physics.flows.iter().chain(of_option)
    }

    /// The requirements that need a state, each with that state.
    pub(crate) fn states(self) -> impl Iterator<Item = (&'a Requirement, &'a Arc<str>)> {
        let own = (&self.task.requirements, &self.task.physics);
        let owners = [own]
            .into_iter()
            .chain(self.option.map(|it| (&it.requirements, &it.physics)));
        owners.flat_map(|(holds, physics)| {
            physics
                .states
                .iter()
                .map(|(it, state)| (&holds[*it], state))
        })
    }

    /// Where a resource must be. The option's positions replace the task's.
    pub(crate) fn track(self, resource: ResourceId) -> Option<&'a Track> {
        let of_option = self.option.and_then(|it| it.physics.track(resource));
        of_option.or_else(|| self.task.physics.track(resource))
    }

    /// What the task's weight is multiplied by.
    pub(crate) fn option_priority(self) -> Decimal {
        self.option.map_or(Decimal::ONE, |it| it.priority)
    }
}
