//! Finds the rules that a host's own change would break, which no repair can mend.

use super::{Phase, Timeline};
use crate::{
    event::Time,
    plan::{Placement, revise::Overflow},
    scenario::{Capacity, Decimal, Requirement, ResourceId, Store, TaskId, Window, Windows},
};

/// An excess this many digits below a capacity is the rounding of the scenario's numbers.
const NOISE_DIGITS: i32 = 14;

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
            let over = outages.partition_point(|it| it.end.is_some_and(|end| end <= old));
            let next = outages.get(over)?;
            (next.start < new.plus(hold.teardown)).then_some((hold.resource, *next))
        })
    }

    /// A resource that lacks room for a running task to go on past its end. That can befall only
    /// one of no length, which held nothing: what other started tasks hold never grows.
    pub(super) fn crowded_resource(
        &mut self,
        task: TaskId,
        run: Placement,
        now: Time,
    ) -> Option<ResourceId> {
        let holds = self.holds(task).filter(|_| run.start == run.end);
        let resources: Vec<_> = holds.map(|hold| hold.resource).collect();
        let is_crowded = |&resource: &ResourceId| {
            let load = self.started_load(resource, run.end, Some(task), now);
            let capacity = self.scenario.resources[resource].capacity_at(run.end);
            is_real(load.minus(capacity), capacity)
        };
        resources.into_iter().find(is_crowded)
    }

    /// What the tasks that have started hold of a resource at a time, if one of them is `still_running`.
    fn started_load(
        &mut self,
        resource: ResourceId,
        time: Decimal,
        still_running: Option<TaskId>,
        now: Time,
    ) -> Decimal {
        let span = [time, time.max(self.latest)];
        let (plan, scenario, present) = self.live(now);
        let mut holders = plan.holders(scenario, present, resource, span);
        holders.retain(|&it| Some(it) != still_running && self.phase(it) != Phase::Waiting);
        let mut load = Decimal::ZERO;
        for task in holders.into_iter().chain(still_running) {
            let end = self.placement(task).map_or(Decimal::ZERO, |it| it.end);
            for hold in self.holds(task).filter(|hold| hold.resource == resource) {
                if Some(task) == still_running || end.plus(hold.teardown) > time {
                    load = load.plus(hold.demand);
                }
            }
        }
        load
    }

    /// One of a resource's `capacities`, none of which has begun, that the tasks that have started
    /// would exceed. What those hold never grows, so only its first instant matters.
    pub(super) fn exceeded(
        &mut self,
        resource: ResourceId,
        capacities: &[Capacity],
        still_running: Option<TaskId>,
        now: Time,
    ) -> Option<Capacity> {
        capacities.iter().copied().find(|it| {
            let load = self.started_load(resource, it.span.start, still_running, now);
            is_real(load.minus(it.amount), it.amount)
        })
    }

    /// A fall of a capacity that leaves no room for a running task, were its end put off from `old` to
    /// `new`. Gives the resource and the time.
    pub(super) fn shortage_ahead(
        &mut self,
        task: TaskId,
        [old, new]: [Decimal; 2],
        now: Time,
    ) -> Option<(ResourceId, Decimal)> {
        let holds = Vec::from_iter(self.holds(task).copied());
        holds.into_iter().find_map(|hold| {
            let resource = &self.scenario.resources[hold.resource];
            // Where a span ends, the declared capacity may be the lower.
            let edges = resource
                .capacities
                .iter()
                .flat_map(|it| [Some(it.span.start), it.span.end]);
            let ahead = edges
                .flatten()
                .filter(|&it| old <= it && it < new.plus(hold.teardown));
            let from = |start| Capacity {
                amount: resource.capacity_at(start),
                span: Window { start, end: None },
            };
            let ahead = Vec::from_iter(ahead.map(from));
            let capacity = self.exceeded(hold.resource, &ahead, Some(task), now)?;
            Some((hold.resource, capacity.span.start))
        })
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
        if self
            .scenario
            .horizon
            .is_some_and(|horizon| run.end > horizon)
        {
            broken.push("the horizon".to_owned());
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

    /// Where stores go further out of their ranges from now on, by store and then by time.
    pub(super) fn overflows(&mut self, now: Time) -> Vec<Overflow> {
        let (plan, scenario, present) = self.live(now);
        let mut overflows = plan.overflows(scenario, present);
        overflows.retain(|&Overflow { store, level, .. }| {
            let Store {
                floor, capacity, ..
            } = scenario.stores[store];
            is_real(level.minus(capacity).max(floor.minus(level)), capacity)
        });
        overflows
    }
}

fn is_real(excess: Decimal, capacity: Decimal) -> bool {
    excess > Decimal::ZERO && excess.magnitude() > capacity.magnitude() - NOISE_DIGITS
}

fn covers(windows: &Windows, from: Decimal, to: Decimal) -> bool {
    let opened = &windows[..windows.partition_point(|window| window.start <= from)];
    let lasts = |window: &Window| window.end.is_none_or(|end| to <= end);
    windows.allow_all() || opened.last().is_some_and(lasts)
}
