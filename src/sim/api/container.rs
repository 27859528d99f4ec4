//! Containers of a continuous quantity, such as fuel or money, which anyone may put and get.

use super::{Context, Error, Wait, wait::Awaited};
use crate::{
    process::{Backlog, ContainerId, ContainerUsage, Facility, Transfer},
    statistics::Sketch,
};

impl Context {
    /// Adds a container that holds `initial` at first, and up to `capacity`, which may be infinite.
    pub fn add_container(
        &self,
        name: &str,
        capacity: f64,
        initial: f64,
    ) -> Result<ContainerId, Error> {
        let state = &mut *self.state();
        Ok((state.processes).add_container(&state.engine, name, capacity, initial)?)
    }

    /// The container of that name.
    pub fn find_container(&self, name: &str) -> Option<ContainerId> {
        self.state().processes.find_container(name)
    }

    /// Adds an amount, waiting until all of it fits. Puts are served by priority, then by arrival,
    /// and none passes one that does not fit yet.
    pub fn put_amount(&self, container: ContainerId, amount: f64) -> Wait<'_, ()> {
        self.transfer((container, Transfer::Put), amount)
    }

    /// Removes an amount, waiting until all of it is there. Gets are served as puts are.
    pub fn get_amount(&self, container: ContainerId, amount: f64) -> Wait<'_, ()> {
        self.transfer((container, Transfer::Get), amount)
    }

    /// Adds an amount without waiting, as a handler must. False if it would have to wait.
    pub fn try_put_amount(
        &self,
        container: ContainerId,
        amount: f64,
        priority: i32,
    ) -> Result<bool, Error> {
        self.try_transfer((container, Transfer::Put), amount, priority)
    }

    /// Removes an amount without waiting. False if it would have to wait.
    pub fn try_get_amount(
        &self,
        container: ContainerId,
        amount: f64,
        priority: i32,
    ) -> Result<bool, Error> {
        self.try_transfer((container, Transfer::Get), amount, priority)
    }

    /// What a container holds now.
    pub fn container_level(&self, container: ContainerId) -> Result<f64, Error> {
        Ok(self.state().processes.container_level(container)?)
    }

    /// A container's statistics, since it was added or they were reset.
    pub fn container_usage(&self, container: ContainerId) -> Result<ContainerUsage, Error> {
        let state = self.state();
        Ok(state.processes.container_usage(&state.engine, container)?)
    }

    /// The gets that still wait at a container, and for how long they have.
    pub fn container_backlog(&self, container: ContainerId) -> Result<Backlog, Error> {
        self.backlog(Facility::Container(container))
    }

    /// From now on, keeps the distribution of the times that gets wait.
    pub fn track_container_waits(&self, container: ContainerId) -> Result<(), Error> {
        Ok(self
            .state()
            .processes
            .track_waits(Facility::Container(container))?)
    }

    /// That distribution, for its quantiles and histograms.
    pub fn container_waits(&self, container: ContainerId) -> Result<Sketch, Error> {
        let processes = &self.state().processes;
        Ok(processes
            .wait_sketch(Facility::Container(container))?
            .clone())
    }

    /// As [`trace_pool`](Self::trace_pool), under labels that begin `container NAME`.
    pub fn trace_container(&self, container: ContainerId) -> Result<(), Error> {
        Ok(self
            .state()
            .trace_facility(Facility::Container(container))?)
    }

    fn transfer(&self, of: (ContainerId, Transfer), amount: f64) -> Wait<'_, ()> {
        self.until(Awaited::Amount {
            of,
            amount,
            priority: 0,
        })
    }

    fn try_transfer(
        &self,
        of: (ContainerId, Transfer),
        amount: f64,
        priority: i32,
    ) -> Result<bool, Error> {
        let state = &mut *self.state();
        Ok((state.processes).try_transfer(&mut state.engine, of, amount, priority)?)
    }
}
