//! What a scenario holds. Everything is kept in the order it was defined.
//!
//! Only the builder writes these types, so every id is in range, every number has the sign it
//! should, and the precedences have no cycle.

use std::path::PathBuf;
use std::sync::Arc;

use smallvec::SmallVec;

use super::physics::{BoxedPhysics, Capacity, Clamp, Motion, StoreFlow, Transitions};
use super::table::{AttributeId, Named, Table};
use super::{Date, Decimal, OptionId, Rate, ResourceId, StoreId, TaskId, Windows};

/// Tasks, the resources and stores that they use, and the precedences between them.
///
/// Read one with [`load`](Self::load) or [`parse`](Self::parse), or build one up from `default()`.
/// `Display` gives its text, which reads back as an equal scenario.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Scenario {
    pub(crate) name: String,
    pub(crate) epoch: Decimal,
    /// That of the epoch.
    pub(crate) date: Option<Date>,
    /// Every start and end is a multiple of it, as every fixed duration and pin is.
    pub(crate) time_step: Option<Decimal>,
    /// Every task ends by then.
    pub(crate) horizon: Option<Decimal>,
    /// Absolute, unlike every other time here.
    pub(crate) time_limit: Option<Decimal>,
    /// At most `i64::MAX`.
    pub(crate) event_limit: Option<u64>,
    pub(crate) objective: Objective,
    pub(crate) resources: Table<Resource>,
    pub(crate) stores: Table<Store>,
    pub(crate) tasks: Table<Task>,
    /// Precedences and spacings. One pair of tasks may have several; all apply.
    pub(crate) links: Vec<Link>,
    /// Until a precedence leads to an earlier task, there can be no cycle.
    pub(crate) has_backward_precedence: bool,
    pub(crate) inputs: Inputs,
}

/// What a scenario was read from. It is no part of what the scenario says.
#[derive(Clone, Debug, Default)]
pub(crate) struct Inputs {
    /// The tables and the included files.
    pub(super) paths: Vec<PathBuf>,
    /// What may not have been read as it was meant, kept for a host that asks later.
    pub(crate) warnings: String,
}

impl PartialEq for Inputs {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

/// What a plan tries to get the most of.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Objective {
    /// A task weighs its priority times its declared duration.
    #[default]
    Time,
    /// A task weighs its priority.
    Tasks,
}

/// Something that tasks hold while they run and then give back.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Resource {
    pub(crate) name: Arc<str>,
    pub(crate) capacity: Decimal,
    pub(crate) windows: Windows,
    pub(crate) outages: Windows,
    /// Where they overlap, the least holds.
    pub(crate) capacities: Vec<Capacity>,
    pub(crate) transitions: Transitions,
    pub(crate) motion: Option<Motion>,
}

impl Resource {
    /// What it has at a time, whatever its windows and outages.
    pub(crate) fn capacity_at(&self, time: Decimal) -> Decimal {
        let holds =
            |it: &&Capacity| it.span.start <= time && it.span.end.is_none_or(|end| time < end);
        let amounts = self.capacities.iter().filter(holds).map(|it| it.amount);
        amounts.min().unwrap_or(self.capacity)
    }

    /// It never has more.
    pub(crate) fn greatest_capacity(&self) -> Decimal {
        (self.capacities.iter()).fold(self.capacity, |most, it| most.max(it.amount))
    }
}

/// Something that tasks fill and drain.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Store {
    pub(crate) name: Arc<str>,
    pub(crate) capacity: Decimal,
    /// From the floor to the capacity.
    pub(crate) initial: Decimal,
    pub(crate) floor: Decimal,
    pub(crate) clamp: Option<Clamp>,
    /// They add up. One that never ends needs a horizon.
    pub(crate) flows: Vec<StoreFlow>,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Task {
    pub(crate) name: Arc<str>,
    pub(crate) duration: Decimal,
    /// Makes the task elastic: above zero, and at most the duration.
    pub(crate) min_duration: Option<Decimal>,
    /// Negative for a cost.
    pub(crate) priority: Decimal,
    pub(crate) due: Option<Box<Due>>,
    pub(crate) mandatory: bool,
    /// Whether having no option means that it cannot run.
    pub(crate) needs_option: bool,
    /// A task that has one is mandatory.
    pub(crate) pin: Option<Box<Pin>>,
    pub(crate) windows: Windows,
    /// Several, here and in the chosen option, may name one resource; their demands add up.
    pub(crate) requirements: Vec<Requirement>,
    /// Several may name one store; they add up.
    pub(crate) changes: Vec<Change>,
    pub(crate) physics: BoxedPhysics,
    pub(crate) options: Table<TaskOption>,
    pub(crate) attributes: Table<Attribute>,
    /// The places in `Scenario::links` of those that lead to this task.
    pub(crate) incoming: SmallVec<[u32; 4]>,
    /// The places of those that lead from it.
    pub(crate) outgoing: SmallVec<[u32; 4]>,
}

/// What a task loses of its value for each second by which it ends after, or before, a time.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Due {
    /// It may be before the epoch.
    pub(crate) time: Decimal,
    pub(crate) late: Rate,
    pub(crate) early: Rate,
}

/// Where a task has to run. What it leaves open is the planner's to choose.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Pin {
    pub(crate) start: Decimal,
    pub(crate) end: Option<Decimal>,
    pub(crate) option: Option<OptionId>,
}

/// One way to run a task.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct TaskOption {
    pub(crate) name: Arc<str>,
    /// Replaces the task's, which is then not elastic.
    pub(crate) duration: Option<Decimal>,
    /// They apply as well as the task's.
    pub(crate) windows: Windows,
    pub(crate) requirements: Vec<Requirement>,
    pub(crate) changes: Vec<Change>,
    pub(crate) physics: BoxedPhysics,
    /// Multiplies the task's weight. It is not negative.
    pub(crate) priority: Decimal,
}

/// A hold on a resource for as long as a task runs, and for margins around that.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Requirement {
    pub(crate) resource: ResourceId,
    pub(crate) demand: Decimal,
    pub(crate) setup: Decimal,
    pub(crate) teardown: Decimal,
}

impl Requirement {
    /// A hold on `demand` units of `resource`, with no margins.
    pub fn new(resource: ResourceId, demand: Decimal) -> Self {
        Self {
            resource,
            demand,
            setup: Decimal::ZERO,
            teardown: Decimal::ZERO,
        }
    }

    /// Also holds it for `setup` before the start and `teardown` after the end.
    #[must_use]
    pub fn with_margins(self, setup: Decimal, teardown: Decimal) -> Self {
        Self {
            setup,
            teardown,
            ..self
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Change {
    pub(crate) store: StoreId,
    /// Negative to drain.
    pub(crate) amount: Decimal,
    pub(crate) at: Edge,
}

/// One of a task's two instants.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Edge {
    /// When it starts.
    Start,
    /// When it ends.
    End,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Attribute {
    pub(crate) name: Arc<str>,
    pub(crate) value: Value,
}

/// What an attribute of a task holds, for a handler to read.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Value {
    /// A number.
    Number(Decimal),
    /// Any other word, or anything in quotes.
    Text(Box<str>),
}

/// How long after an edge of one task an edge of another comes. By default the second starts at any
/// time from the end of the first on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Timing {
    pub(crate) from: Edge,
    pub(crate) to: Edge,
    /// `None` for no bound.
    pub(crate) lag: Option<Decimal>,
    /// At least `lag`; `None` for no bound.
    pub(crate) max_lag: Option<Decimal>,
}

impl Timing {
    /// The second task's edge `to` is no earlier than the first's edge `from`.
    pub fn between(from: Edge, to: Edge) -> Self {
        Self {
            from,
            to,
            lag: Some(Decimal::ZERO),
            max_lag: None,
        }
    }

    /// It is from `lag` to `max_lag` later. Either may be negative, and `None` sets no bound.
    #[must_use]
    pub fn with_lags(self, lag: Option<Decimal>, max_lag: Option<Decimal>) -> Self {
        Self {
            lag,
            max_lag,
            ..self
        }
    }
}

impl Default for Timing {
    fn default() -> Self {
        Self::between(Edge::End, Edge::Start)
    }
}

/// A precedence or a spacing: if both tasks are placed, they keep to the timing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Link {
    pub(crate) before: TaskId,
    pub(crate) after: TaskId,
    pub(crate) timing: Timing,
    /// Whether it is a precedence, under which `after` is placed only if `before` is.
    pub(crate) is_required: bool,
}

macro_rules! named {
    ($($item:ty, $id:ty, $noun:literal;)*) => {$(
        impl Named for $item {
            type Id = $id;
            const NOUN: &'static str = $noun;

            fn key(&self) -> &Arc<str> {
                &self.name
            }
        }
    )*};
}

named! {
    Resource, ResourceId, "resource";
    Store, StoreId, "store";
    Task, TaskId, "task";
    TaskOption, OptionId, "option";
    Attribute, AttributeId, "attribute";
}

impl Edge {
    /// As scenario text has it.
    pub(crate) fn word(self) -> &'static str {
        ["start", "end"][self as usize]
    }
}

impl Scenario {
    /// Whether some store changes whatever the plan, so that even the empty plan may be out of range.
    pub(crate) fn has_store_flows(&self) -> bool {
        self.stores.iter().any(|store| !store.flows.is_empty())
    }

    /// Its name, which is empty if it has none.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Where the clock starts.
    pub fn epoch(&self) -> Decimal {
        self.epoch
    }

    /// What every start and end is a multiple of, if anything.
    pub fn time_step(&self) -> Option<Decimal> {
        self.time_step
    }

    /// The time from the epoch by which every task ends, if there is one.
    pub fn horizon(&self) -> Option<Decimal> {
        self.horizon
    }

    /// The tables and the included files that it was loaded from, which an output should not replace.
    pub fn inputs(&self) -> &[PathBuf] {
        &self.inputs.paths
    }

    /// What a plan tries to get the most of.
    pub fn objective(&self) -> Objective {
        self.objective
    }

    /// Its tasks, in the order of definition.
    pub fn task_ids(&self) -> impl ExactSizeIterator<Item = TaskId> + use<> {
        self.tasks.ids()
    }

    /// Its resources, in the order of definition.
    pub fn resource_ids(&self) -> impl ExactSizeIterator<Item = ResourceId> + use<> {
        self.resources.ids()
    }

    /// Its stores, in the order of definition.
    pub fn store_ids(&self) -> impl ExactSizeIterator<Item = StoreId> + use<> {
        self.stores.ids()
    }

    /// The task of that name.
    pub fn find_task(&self, name: &str) -> Option<TaskId> {
        self.tasks.find(name)
    }

    /// The resource of that name.
    pub fn find_resource(&self, name: &str) -> Option<ResourceId> {
        self.resources.find(name)
    }

    /// The store of that name.
    pub fn find_store(&self, name: &str) -> Option<StoreId> {
        self.stores.find(name)
    }

    /// A task's name. Panics if the task is not of this scenario.
    pub fn task_name(&self, task: TaskId) -> &str {
        &self.tasks[task].name
    }

    /// A resource's name. Panics if the resource is not of this scenario.
    pub fn resource_name(&self, resource: ResourceId) -> &str {
        &self.resources[resource].name
    }

    /// A store's name. Panics if the store is not of this scenario.
    pub fn store_name(&self, store: StoreId) -> &str {
        &self.stores[store].name
    }

    /// Whether a task must be placed. Panics if the task is not of this scenario.
    pub fn is_mandatory(&self, task: TaskId) -> bool {
        self.tasks[task].mandatory
    }

    /// A task's attribute of that name. Panics if the task is not of this scenario.
    pub fn attribute(&self, task: TaskId, name: &str) -> Option<&Value> {
        let attributes = &self.tasks[task].attributes;
        attributes.find(name).map(|id| &attributes[id].value)
    }

    /// A task's attributes, each with its name. Panics if the task is not of this scenario.
    pub fn attributes(&self, task: TaskId) -> impl Iterator<Item = (&str, &Value)> {
        let attributes = self.tasks[task].attributes.iter();
        attributes.map(|it| (&*it.name, &it.value))
    }
}
