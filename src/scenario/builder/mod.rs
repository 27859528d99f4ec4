//! The only ways to change a scenario; the readers use them too.
//!
//! Each call checks all its arguments before it changes anything.

mod checks;
mod links;
mod physics;

use super::contents::Attribute;
use super::error::{BuildError, shown};
use super::table::{Table, push_lean};
use super::{
    BoxedPhysics, Change, Date, Decimal, Due, Edge, Objective, OptionId, Pin, Rate, Requirement,
    Resource, ResourceId, Scenario, Store, StoreId, Task, TaskId, TaskOption, Transitions, Value,
    Windows, limits,
};
use checks::{
    at_most, check_text, entry, new_name, not_negative, on_step, positive, refuse, window,
};

type Result<T = ()> = std::result::Result<T, BuildError>;

/// Building. Times are relative to the epoch, and an `end` of `None` never comes. A call that
/// fails changes nothing. A `set_` call replaces what was set before.
impl Scenario {
    /// Names the scenario.
    pub fn set_name(&mut self, name: &str) -> Result {
        check_text("name", name, limits::NAME_BYTES)?;
        name.clone_into(&mut self.name);
        Ok(())
    }

    /// Sets where the clock starts.
    pub fn set_epoch(&mut self, epoch: Decimal) -> Result {
        self.epoch = not_negative("epoch", epoch)?;
        Ok(())
    }

    /// Sets the date of the epoch, which may be in any form that scenario text allows.
    pub fn set_epoch_date(&mut self, date: &str) -> Result {
        let parsed = Date::parse(date)
            .or_else(|cause| refuse("date", format!("date {} {cause}", shown(date))));
        self.date = Some(parsed?);
        Ok(())
    }

    /// Makes every start and end a multiple of `step`, as every fixed duration and pin must be.
    pub fn set_time_step(&mut self, step: Decimal) -> Result {
        positive("time_step", step)?;
        for task in &self.tasks {
            let fixed = task.min_duration.is_none().then_some(task.duration);
            let durations = fixed
                .into_iter()
                .chain(task.options.iter().filter_map(|it| it.duration));
            let pinned = task
                .pin
                .iter()
                .flat_map(|pin| [Some(pin.start), pin.end])
                .flatten();
            let mut times = durations
                .map(|it| ("duration", it))
                .chain(pinned.map(|it| ("pin", it)));
            times.try_for_each(|(field, time)| on_step(field, &task.name, time, Some(step)))?;
        }
        self.time_step = Some(step);
        Ok(())
    }

    /// Sets the time by which every task ends, and up to which stores are judged.
    pub fn set_horizon(&mut self, horizon: Option<Decimal>) -> Result {
        let never_ends = |store: &&Store| store.flows.iter().any(|it| it.span.end.is_none());
        if let Some(store) = self
            .stores
            .iter()
            .find(never_ends)
            .filter(|_| horizon.is_none())
        {
            return physics::refuse_endless_flow(store);
        }
        self.horizon = horizon.map(|it| not_negative("horizon", it)).transpose()?;
        Ok(())
    }

    /// Sets the absolute time after which no event runs.
    pub fn set_time_limit(&mut self, limit: Option<Decimal>) -> Result {
        self.time_limit = limit
            .map(|limit| not_negative("time_limit", limit))
            .transpose()?;
        Ok(())
    }

    /// Sets how many events may run.
    pub fn set_event_limit(&mut self, limit: Option<u64>) -> Result {
        if limit.is_some_and(|limit| i64::try_from(limit).is_err()) {
            return refuse(
                "event_limit",
                format!("event_limit must be at most {}", i64::MAX),
            );
        }
        self.event_limit = limit;
        Ok(())
    }

    /// Sets what a plan tries to get the most of.
    pub fn set_objective(&mut self, objective: Objective) {
        self.objective = objective;
    }

    /// Adds a resource, which is always available until it is given a window or an outage.
    pub fn add_resource(&mut self, name: &str, capacity: Decimal) -> Result<ResourceId> {
        let resource = Resource {
            name: new_name(&self.resources, name)?,
            capacity: positive("capacity", capacity)?,
            windows: Windows::default(),
            outages: Windows::default(),
            capacities: Vec::new(),
            transitions: Transitions::default(),
            motion: None,
        };
        Ok(self.resources.push(resource))
    }

    /// Adds a span in which a resource is available.
    pub fn add_resource_window(
        &mut self,
        resource: ResourceId,
        start: Decimal,
        end: Option<Decimal>,
    ) -> Result {
        entry(&mut self.resources, resource)?
            .windows
            .add(window(start, end)?);
        Ok(())
    }

    /// Makes a resource that has no window never available, instead of always.
    pub fn set_resource_needs_window(&mut self, resource: ResourceId) -> Result {
        entry(&mut self.resources, resource)?.windows.are_needed = true;
        Ok(())
    }

    /// Adds a span in which a resource is not available.
    pub fn add_outage(
        &mut self,
        resource: ResourceId,
        start: Decimal,
        end: Option<Decimal>,
    ) -> Result {
        entry(&mut self.resources, resource)?
            .outages
            .add(window(start, end)?);
        Ok(())
    }

    /// Adds a store, whose level must stay from 0 to its capacity.
    pub fn add_store(
        &mut self,
        name: &str,
        capacity: Decimal,
        initial: Decimal,
    ) -> Result<StoreId> {
        self.add_store_with_floor(name, capacity, initial, Decimal::ZERO)
    }

    /// Adds a store, whose level must stay from `floor` to its capacity.
    pub fn add_store_with_floor(
        &mut self,
        name: &str,
        capacity: Decimal,
        initial: Decimal,
        floor: Decimal,
    ) -> Result<StoreId> {
        let store = Store {
            name: new_name(&self.stores, name)?,
            capacity: positive("capacity", capacity)?,
            initial,
            floor,
            clamp: None,
            flows: Vec::new(),
        };
        at_most("floor", floor, "capacity", capacity)?;
        if floor.is_zero() {
            not_negative("initial", initial)?;
        } else if initial < floor {
            return refuse(
                "initial",
                format!("initial {initial} is below floor {floor}"),
            );
        }
        at_most("initial", initial, "capacity", capacity)?;
        Ok(self.stores.push(store))
    }

    /// Adds an optional task of priority 1. With a `min`, it is elastic: it runs for as long as it
    /// can, from `min` to `duration`.
    pub fn add_task(
        &mut self,
        name: &str,
        duration: Decimal,
        min: Option<Decimal>,
    ) -> Result<TaskId> {
        let name = new_name(&self.tasks, name)?;
        not_negative("duration", duration)?;
        match min {
            Some(min) => at_most("min", positive("min", min)?, "duration", duration)?,
            None => on_step("duration", &name, duration, self.time_step)?,
        }
        Ok(self.tasks.push(Task {
            name,
            duration,
            min_duration: min,
            priority: Decimal::ONE,
            due: None,
            mandatory: false,
            needs_option: false,
            pin: None,
            windows: Windows::default(),
            requirements: Vec::new(),
            changes: Vec::new(),
            physics: BoxedPhysics::NONE,
            options: Table::default(),
            attributes: Table::default(),
            incoming: Default::default(),
            outgoing: Default::default(),
        }))
    }

    /// Sets a task's priority, by which its weight is multiplied. A negative one is a cost.
    pub fn set_priority(&mut self, task: TaskId, priority: Decimal) -> Result {
        entry(&mut self.tasks, task)?.priority = priority;
        Ok(())
    }

    /// Sets what a task's weight is multiplied by under one option. It is 1 by default.
    pub fn set_option_priority(
        &mut self,
        task: TaskId,
        option: OptionId,
        priority: Decimal,
    ) -> Result {
        let option = entry(&mut entry(&mut self.tasks, task)?.options, option)?;
        option.priority = not_negative("priority", priority)?;
        Ok(())
    }

    /// Makes a task lose value at the rate `late` for ending after `time`, and at `early` for ending
    /// before it.
    pub fn set_due(&mut self, task: TaskId, time: Decimal, late: Rate, early: Rate) -> Result {
        let task = entry(&mut self.tasks, task)?;
        not_negative("late", late.amount)?;
        not_negative("early", early.amount)?;
        task.due = Some(Box::new(Due { time, late, early }));
        Ok(())
    }

    /// Sets whether a task must be placed. One that is pinned always must.
    pub fn set_mandatory(&mut self, task: TaskId, mandatory: bool) -> Result {
        let task = entry(&mut self.tasks, task)?;
        task.mandatory = mandatory || task.pin.is_some();
        Ok(())
    }

    /// Makes a task mandatory, and run exactly from `start`: to `end` and under `option`, if given.
    pub fn set_pin(
        &mut self,
        task: TaskId,
        start: Decimal,
        end: Option<Decimal>,
        option: Option<OptionId>,
    ) -> Result {
        let task = entry(&mut self.tasks, task)?;
        option.map(|it| entry(&mut task.options, it)).transpose()?;
        on_step(
            "start",
            &task.name,
            not_negative("start", start)?,
            self.time_step,
        )?;
        if let Some(end) = end {
            at_most("start", start, "end", end)?;
            on_step("end", &task.name, end, self.time_step)?;
        }
        (task.pin, task.mandatory) = (Some(Box::new(Pin { start, end, option })), true);
        Ok(())
    }

    /// Keeps a task out for as long as it has no option.
    pub fn set_task_needs_option(&mut self, task: TaskId) -> Result {
        entry(&mut self.tasks, task)?.needs_option = true;
        Ok(())
    }

    /// Keeps a task out for as long as it has no window of its own.
    pub fn set_task_needs_window(&mut self, task: TaskId) -> Result {
        entry(&mut self.tasks, task)?.windows.are_needed = true;
        Ok(())
    }

    /// Sets an attribute of a task, for a handler to read.
    pub fn set_attribute(&mut self, task: TaskId, name: &str, value: Value) -> Result {
        let attributes = &mut entry(&mut self.tasks, task)?.attributes;
        if let Value::Text(text) = &value {
            check_text("value", text, limits::TEXT_BYTES)?;
        }
        if let Some(id) = attributes.find(name) {
            attributes[id].value = value;
        } else {
            let name = new_name(attributes, name)?;
            attributes.push(Attribute { name, value });
        }
        Ok(())
    }

    /// Adds one of the ways to run a task, of which a plan chooses one. A `duration` replaces the
    /// task's.
    pub fn add_option(
        &mut self,
        task: TaskId,
        name: &str,
        duration: Option<Decimal>,
    ) -> Result<OptionId> {
        let task = entry(&mut self.tasks, task)?;
        let name = new_name(&task.options, name)?;
        if let Some(duration) = duration {
            on_step(
                "duration",
                &task.name,
                not_negative("duration", duration)?,
                self.time_step,
            )?;
            if task.min_duration.is_some() {
                let task = shown(&task.name);
                return refuse(
                    "duration",
                    format!("task {task} is elastic, so its options cannot set a duration"),
                );
            }
        }
        let option = TaskOption {
            name,
            duration,
            windows: Windows::default(),
            requirements: Vec::new(),
            changes: Vec::new(),
            physics: BoxedPhysics::NONE,
            priority: Decimal::ONE,
        };
        Ok(task.options.push(option))
    }

    /// Adds a span within which a task may lie, always or under one option.
    pub fn add_task_window(
        &mut self,
        task: TaskId,
        option: Option<OptionId>,
        start: Decimal,
        end: Option<Decimal>,
    ) -> Result {
        let task = entry(&mut self.tasks, task)?;
        let windows = match option {
            Some(option) => &mut entry(&mut task.options, option)?.windows,
            None => &mut task.windows,
        };
        windows.add(window(start, end)?);
        Ok(())
    }

    /// Makes a task hold a resource, always or under one option. Demands on one resource add up.
    pub fn add_requirement(
        &mut self,
        task: TaskId,
        option: Option<OptionId>,
        requirement: Requirement,
    ) -> Result {
        let task = entry(&mut self.tasks, task)?;
        let requirements = match option {
            Some(option) => &mut entry(&mut task.options, option)?.requirements,
            None => &mut task.requirements,
        };
        entry(&mut self.resources, requirement.resource)?;
        not_negative("demand", requirement.demand)?;
        not_negative("setup", requirement.setup)?;
        not_negative("teardown", requirement.teardown)?;
        push_lean(requirements, requirement);
        Ok(())
    }

    /// Makes a task add to a store's level or, with a negative amount, take from it.
    pub fn add_change(
        &mut self,
        task: TaskId,
        store: StoreId,
        amount: Decimal,
        at: Edge,
    ) -> Result {
        let task = entry(&mut self.tasks, task)?;
        entry(&mut self.stores, store)?;
        push_lean(&mut task.changes, Change { store, amount, at });
        Ok(())
    }

    /// The same under one option.
    pub fn add_option_change(
        &mut self,
        task: TaskId,
        option: OptionId,
        store: StoreId,
        amount: Decimal,
        at: Edge,
    ) -> Result {
        let option = entry(&mut entry(&mut self.tasks, task)?.options, option)?;
        entry(&mut self.stores, store)?;
        push_lean(&mut option.changes, Change { store, amount, at });
        Ok(())
    }
}
