//! Finds the rules that a host's own change would break, which no repair can mend.

use std::collections::BTreeMap;

use super::{Phase, Timeline};
use crate::{
    plan::Placement,
    scenario::{Decimal, Edge, Requirement, ResourceId, StoreId, TaskId, Window, Windows},
};

/// An excess this many digits below a capacity is the rounding of the scenario's numbers.
const NOISE_DIGITS: i32 = 14;

/// The level to which a store goes, further out of its range, at a time.
pub(super) type Overflows = BTreeMap<(StoreId, Decimal), Decimal>;

impl Timeline {
    /// The requirements of a task that take something.
    pub(super) fn holds(&self, task: TaskId) -> impl Iterator<Item = &Requirement> {
        let requirements = self.requirements(task);
        requirements.filter(|hold| !hold.demand.is_zero())
    }

    /// An outage that a running task would meet, were its end put off from `old` to `new`.
    pub(super) fn outage_ahead(
        &self,
        task: TaskId,
        old: Decimal,
        new: Decimal,
    ) -> Option<(ResourceId, Window)> {
        self.holds(task).find_map(|hold| {
            let outages = &self.scenario.resources[hold.resource].outages;
            let next = outages
                .iter()
                .find(|it| it.end.is_none_or(|end| end > old))?;
            (next.start < new.plus(hold.teardown)).then_some((hold.resource, *next))
        })
    }

    /// A resource that lacks room for a running task to go on past its end. That can befall only
    /// one of no length, which held nothing: what other started tasks hold never grows.
    pub(super) fn crowded_resource(&self, task: TaskId, run: Placement) -> Option<ResourceId> {
        let is_crowded = |&resource: &ResourceId| {
            let mut load = Decimal::ZERO;
            for other in self.scenario.task_ids() {
                let started = self.phase(other) != Phase::Waiting;
                let Some(theirs) = self.placement(other).filter(|_| started) else {
                    continue;
                };
                for hold in self.holds(other).filter(|hold| hold.resource == resource) {
                    if other == task || theirs.end.plus(hold.teardown) > run.end {
                        load = load.plus(hold.demand);
                    }
                }
            }
            let capacity = self.scenario.resources[resource].capacity;
            is_real(load.minus(capacity), capacity)
        };
        let resources = self.holds(task).map(|hold| hold.resource);
        resources.filter(|_| run.start == run.end).find(is_crowded)
    }

    /// The windows that a run lies outside, in words.
    pub(super) fn windows_broken(&self, task: TaskId, run: Placement) -> Vec<String> {
        let own = &self.scenario.tasks[task];
        let mut broken = Vec::new();
        if !covers(&own.windows, run.start, run.end) {
            broken.push("its window".to_owned());
        }
        if let Some(option) = run.option.map(|option| &own.options[option])
            && !covers(&option.windows, run.start, run.end)
        {
            broken.push(format!("the window of option {}", option.name));
        }
        for hold in self.holds(task) {
            let resource = &self.scenario.resources[hold.resource];
            let until = run.end.plus(hold.teardown);
            if until > run.start && !covers(&resource.windows, run.start, until) {
                broken.push(format!("the window of {}", resource.name));
            }
        }
        broken
    }

    /// Where stores leave their ranges, over all that is executed or planned.
    pub(super) fn overflows(&self) -> Overflows {
        let mut overflows = Overflows::new();
        if self.scenario.stores.is_empty() {
            return overflows;
        }
        let mut shifts = Vec::new();
        for task in self.scenario.task_ids() {
            let Some(run) = self.placement(task) else {
                continue;
            };
            let fails = self.cues[task.index()].ending == Phase::Failed;
            for change in &self.scenario.tasks[task].changes {
                match change.at {
                    Edge::Start => shifts.push((change.store, run.start, change.amount)),
                    Edge::End if !fails => shifts.push((change.store, run.end, change.amount)),
                    Edge::End => {}
                }
            }
        }
        shifts.sort_unstable();
        for shifts in shifts.chunk_by(|a, b| a.0 == b.0) {
            let store = &self.scenario.stores[shifts[0].0];
            let mut level = store.initial;
            for instant in shifts.chunk_by(|a, b| a.1 == b.1) {
                let before = level;
                level = instant.iter().fold(level, |sum, shift| sum.plus(shift.2));
                let over = level.minus(store.capacity.max(before));
                let under = Decimal::ZERO.min(before).minus(level);
                if is_real(over.max(under), store.capacity) {
                    overflows.insert((instant[0].0, instant[0].1), level);
                }
            }
        }
        overflows
    }
}

fn is_real(excess: Decimal, capacity: Decimal) -> bool {
    excess > Decimal::ZERO && excess.magnitude() > capacity.magnitude() - NOISE_DIGITS
}

fn covers(windows: &Windows, from: Decimal, to: Decimal) -> bool {
    let holds = |window: &Window| window.start <= from && window.end.is_none_or(|end| to <= end);
    windows.is_empty() || windows.iter().any(holds)
}
