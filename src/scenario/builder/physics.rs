//! Building flows, varying capacities, states and motion.

use std::sync::Arc;

use super::Result;
use super::checks::{check_text, entry, not_negative, positive, refuse, window};
use crate::scenario::error::shown;
use crate::scenario::physics::Physics;
use crate::scenario::table::push_lean;
use crate::scenario::{
    ANY_STATE, Capacity, Clamp, Decimal, Flow, Metric, Motion, OptionId, Rate, Requirement,
    ResourceId, Scenario, Store, StoreFlow, StoreId, Task, TaskId, Track, Waypoint, limits,
};

impl Scenario {
    /// Sets at which of its limits, if at either, a store's level stops.
    pub fn set_clamp(&mut self, store: StoreId, clamp: Option<Clamp>) -> Result {
        entry(&mut self.stores, store)?.clamp = clamp;
        Ok(())
    }

    /// Makes a store change at a rate while a task runs, always or under one option.
    pub fn add_flow(
        &mut self,
        task: TaskId,
        option: Option<OptionId>,
        store: StoreId,
        rate: Rate,
    ) -> Result {
        entry(&mut self.stores, store)?;
        let physics = physics(entry(&mut self.tasks, task)?, option)?;
        push_lean(&mut physics.flows, Flow { store, rate });
        Ok(())
    }

    /// Makes a store change at a rate in a span, whatever the plan. One that never ends needs a
    /// horizon.
    pub fn add_store_flow(
        &mut self,
        store: StoreId,
        rate: Rate,
        start: Decimal,
        end: Option<Decimal>,
    ) -> Result {
        let (store, span) = (entry(&mut self.stores, store)?, window(start, end)?);
        if end.or(self.horizon).is_none() {
            return refuse_endless_flow(store);
        }
        store.flows.push(StoreFlow { rate, span });
        Ok(())
    }

    /// Replaces a resource's capacity in a span. Where spans overlap, the least holds.
    pub fn add_resource_capacity(
        &mut self,
        resource: ResourceId,
        capacity: Decimal,
        start: Decimal,
        end: Option<Decimal>,
    ) -> Result {
        let resource = entry(&mut self.resources, resource)?;
        let (amount, span) = (not_negative("capacity", capacity)?, window(start, end)?);
        resource.capacities.push(Capacity { amount, span });
        Ok(())
    }

    /// Makes a task hold a resource, and need it in a state.
    pub fn add_requirement_in(
        &mut self,
        task: TaskId,
        option: Option<OptionId>,
        requirement: Requirement,
        state: &str,
    ) -> Result {
        let state = one_state("in", state)?;
        self.add_requirement(task, option, requirement)?;
        let task = &mut self.tasks[task];
        let place = option
            .map_or(&task.requirements, |it| &task.options[it].requirements)
            .len()
            - 1;
        push_lean(&mut physics(task, option)?.states, (place, state));
        Ok(())
    }

    /// Sets the state of a resource at time 0. Without one, its first state costs nothing.
    pub fn set_initial_state(&mut self, resource: ResourceId, state: &str) -> Result {
        entry(&mut self.resources, resource)?.transitions.initial =
            Some(one_state("initial", state)?);
        Ok(())
    }

    /// Sets how long a resource takes to change from one state to another. Either may be `*`, for any.
    pub fn set_transition(
        &mut self,
        resource: ResourceId,
        from: &str,
        to: &str,
        time: Decimal,
    ) -> Result {
        let times = &mut entry(&mut self.resources, resource)?.transitions.times;
        let (from, to) = (state_name("old state", from)?, state_name("new state", to)?);
        not_negative("time", time)?;
        times.entry(from).or_default().insert(to, time);
        Ok(())
    }

    /// Makes a resource move between tasks. Once it has positions, its metric cannot change.
    pub fn set_motion(&mut self, resource: ResourceId, motion: Motion) -> Result {
        let old = entry(&mut self.resources, resource)?.motion;
        positive("speed", motion.speed.amount)?;
        motion
            .acceleration
            .map(|it| positive("acceleration", it))
            .transpose()?;
        not_negative("settle", motion.settle)?;
        let has_positions = || {
            self.tasks.iter().flat_map(Task::ways).any(|way| {
                way.track(resource).is_some() || way.task.physics.track(resource).is_some()
            })
        };
        if old.is_some_and(|old| old.metric != motion.metric) && has_positions() {
            let name = shown(self.resource_name(resource));
            return refuse(
                "by",
                format!("resource {name} has positions, so how it measures them cannot change"),
            );
        }
        self.resources[resource].motion = Some(motion);
        Ok(())
    }

    /// Says where a resource must be for a task, always or under one option, in one to three
    /// coordinates. Several with a `time` are joined by straight lines. The resource must have its
    /// motion, and the task its hold.
    pub fn add_position(
        &mut self,
        task: TaskId,
        option: Option<OptionId>,
        resource: ResourceId,
        coordinates: &[Decimal],
        time: Option<Decimal>,
    ) -> Result {
        let metric = self.metric_for_position(task, option, resource)?;
        let new = Waypoint {
            time,
            coordinates: padded(coordinates, metric)?,
        };
        let tracks = &mut physics(&mut self.tasks[task], option)?.tracks;
        let waypoints = match tracks.binary_search_by_key(&resource, |it| it.resource) {
            Ok(place) => &mut tracks[place].waypoints,
            Err(place) => {
                tracks.reserve_exact(1);
                tracks.insert(
                    place,
                    Track {
                        resource,
                        waypoints: vec![new],
                    },
                );
                return Ok(());
            }
        };
        let cause = match waypoints.binary_search_by_key(&time, |it| it.time) {
            _ if waypoints[0].time.is_some() != time.is_some() => {
                "positions both with and without `at`"
            }
            Ok(place) if waypoints[place] == new => return Ok(()),
            Ok(_) if time.is_some() => "two positions at one time",
            Ok(_) => "two positions; if it moves, give each its time with `at`",
            Err(place) => {
                waypoints.insert(place, new);
                return Ok(());
            }
        };
        let (task, resource) = (
            shown(self.task_name(task)),
            shown(self.resource_name(resource)),
        );
        refuse(
            "at",
            format!("task {task} gives resource {resource} {cause}"),
        )
    }

    /// How a resource moves, if it does and the task holds it.
    pub(in crate::scenario) fn metric_for_position(
        &mut self,
        task: TaskId,
        option: Option<OptionId>,
        resource: ResourceId,
    ) -> Result<Metric> {
        let task = entry(&mut self.tasks, task)?;
        option.map(|it| entry(&mut task.options, it)).transpose()?;
        let is_it = |hold: &Requirement| hold.resource == resource;
        let is_held = match option {
            Some(_) => task.way(option).requirements().any(is_it),
            None => task.all_requirements().any(is_it),
        };
        let resource = entry(&mut self.resources, resource)?;
        match resource.motion {
            Some(motion) if is_held => Ok(motion.metric),
            _ if is_held => refuse(
                "resource",
                format!(
                    "resource {} has no `motion`, so it has no positions",
                    shown(&resource.name)
                ),
            ),
            _ => refuse(
                "resource",
                format!(
                    "task {} has a position for resource {}, but does not hold it",
                    shown(&task.name),
                    shown(&resource.name)
                ),
            ),
        }
    }
}

pub(super) fn refuse_endless_flow(store: &Store) -> Result {
    refuse(
        "end",
        format!(
            "a flow of store {} never ends, so the scenario needs a `horizon`",
            shown(&store.name)
        ),
    )
}

fn physics(task: &mut Task, option: Option<OptionId>) -> Result<&mut Physics> {
    Ok(match option {
        Some(option) => entry(&mut task.options, option)?.physics.to_mut(),
        None => task.physics.to_mut(),
    })
}

fn state_name(field: &'static str, name: &str) -> Result<Arc<str>> {
    if name.is_empty() {
        return refuse(field, "the state's name is empty".into());
    }
    check_text("state", name, limits::NAME_BYTES)?;
    Ok(name.into())
}

fn one_state(field: &'static str, name: &str) -> Result<Arc<str>> {
    if name == ANY_STATE {
        return refuse(
            field,
            "`*` stands for any state only in a transition".into(),
        );
    }
    state_name(field, name)
}

fn padded(given: &[Decimal], metric: Metric) -> Result<[Decimal; 3]> {
    let cause = match metric {
        _ if !(1..=3).contains(&given.len()) => "a position has from one to three coordinates",
        // Their squares have to fit in a double.
        _ if given.iter().any(|it| it.magnitude() > 100) => {
            "a coordinate must be below 1e100 in size"
        }
        Metric::Angle if given.len() < 3 => {
            "a direction, for motion `by angle`, has three coordinates"
        }
        Metric::Angle if given.iter().all(|it| it.is_zero()) => "0 0 0 is no direction",
        _ => return Ok([0, 1, 2].map(|it| given.get(it).copied().unwrap_or_default())),
    };
    refuse("coordinate", cause.into())
}
