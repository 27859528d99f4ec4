//! Disturbances and alarms, and the loads and levels that a model may base them on.

use std::ops::Range;

use super::{Context, Error};
use crate::{
    event::ComponentId,
    plan::Planner,
    scenario::{ResourceId, StoreId, TaskId},
    sim::{AlarmId, DisturbanceError},
};

/// Changing the timeline. Each call repairs the rest before it returns: tasks keep their order and
/// move later as needed, and those that no longer fit are dropped. The trace records every change,
/// with `cause` unless that is empty. An id that is not of this scenario is a panic.
impl Context {
    /// Ends a running task now. That end counts for its successors and its stores.
    pub fn end_task(&self, task: TaskId, cause: &str) -> Result<(), DisturbanceError> {
        self.state().end_task(task, cause)
    }

    /// Fails a running task now. Its end changes no store, and its successors are dropped.
    pub fn fail_task(&self, task: TaskId, cause: &str) -> Result<(), DisturbanceError> {
        self.state().fail_task(task, cause)
    }

    /// Puts off a running task's end. Overrunning a window is a warning in the trace, and running
    /// into an outage is refused.
    pub fn extend_task(
        &self,
        task: TaskId,
        seconds: f64,
        cause: &str,
    ) -> Result<(), DisturbanceError> {
        self.state().extend_task(task, seconds, cause)
    }

    /// Takes out a task that has not started. Replanning does not bring it back.
    pub fn drop_task(&self, task: TaskId, cause: &str) -> Result<(), DisturbanceError> {
        self.state().drop_task(task, cause)
    }

    /// Adds the tasks that scenario text defines, and gives the first. Each takes room that the
    /// others leave, or stays unplaced until a replan finds some.
    pub fn add_tasks(&self, text: &str) -> Result<TaskId, DisturbanceError> {
        self.state().add_tasks(text)
    }

    /// Takes a resource out for a span of absolute time, whose end may be infinite. A task that is
    /// running on it now fails when the span begins, unless it has ended by then.
    pub fn declare_outage(
        &self,
        resource: ResourceId,
        span: Range<f64>,
        cause: &str,
    ) -> Result<(), DisturbanceError> {
        (self.state()).declare_outage(resource, [span.start, span.end], cause)
    }

    /// Ends the outage of a resource that is under way, if one is. Those of the first scenario still
    /// apply. Each task that a repair has dropped tries again from the start that it last had.
    pub fn end_outage(&self, resource: ResourceId, cause: &str) -> Result<(), DisturbanceError> {
        self.state().end_outage(resource, cause)
    }

    /// Takes scenario text about the future, whole or not at all: new tasks and links, windows,
    /// outages, capacities and flows, and a priority, due time, pin or position for a task that has not
    /// started. Windows replace their owner's future ones, and a `store_flow` its store's.
    pub fn amend(&self, text: &str, cause: &str) -> Result<(), DisturbanceError> {
        self.state().amend(text, cause)
    }

    /// Takes a measured level as a fact, even if it is out of range. Where the plan no longer holds,
    /// the least valuable tasks are put off, cut or dropped. It is cheap enough for every step.
    pub fn set_store_level(
        &self,
        store: StoreId,
        level: f64,
        cause: &str,
    ) -> Result<(), DisturbanceError> {
        self.state().set_level(store, level, cause)
    }

    /// Searches afresh over all that has not started. The result is never worse.
    pub fn replan(&self, planner: &Planner) -> Result<(), DisturbanceError> {
        self.state().replan(planner)
    }

    /// How much of a resource running tasks, setups and teardowns hold now.
    pub fn resource_load(&self, resource: ResourceId) -> f64 {
        let state = self.state();
        state.timeline.load(resource, state.engine.now())
    }

    /// A store's level now: after the starts and ends delivered so far, and part of the way through flows.
    pub fn store_level(&self, store: StoreId) -> f64 {
        let state = self.state();
        state.timeline.level(store, state.engine.now()).to_f64()
    }

    /// Sends a component a [`Notice::Alarm`](super::Notice::Alarm) with this key at each time
    /// `anchor` + k × `period` (k = 0, 1, …) that is now or later.
    pub fn add_alarm(
        &self,
        component: ComponentId,
        key: i64,
        anchor: f64,
        period: f64,
    ) -> Result<AlarmId, Error> {
        let state = &mut *self.state();
        Ok((state.alarms).add(&mut state.engine, (component, key), anchor, period)?)
    }

    /// Removes an alarm, even from its own handler.
    pub fn remove_alarm(&self, alarm: AlarmId) -> Result<(), Error> {
        let state = &mut *self.state();
        Ok(state.alarms.remove(&mut state.engine, alarm)?)
    }
}
