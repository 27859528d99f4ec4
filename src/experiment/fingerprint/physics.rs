//! The canonical text of flows, states, motion, spacings and preferences. It is empty for a scenario
//! that has none, and like the rest it may never change. Things are named by their places.

use std::fmt::{self, Write};

use super::{Field, word};
use crate::scenario::{
    BoxedPhysics, Change, Clamp, Decimal, Due, Edge, Metric, Rate, Resource, Scenario, Store, Task,
    Timing, Window,
};

pub(super) fn write(out: &mut String, scenario: &Scenario) -> fmt::Result {
    for (place, resource) in scenario.resources.iter().enumerate() {
        write_resource(out, place, resource)?;
    }
    for (place, store) in scenario.stores.iter().enumerate() {
        write_store(out, place, store)?;
    }
    for (place, task) in scenario.tasks.iter().enumerate() {
        write_task(out, place, task)?;
    }
    for (place, link) in scenario.links.iter().enumerate() {
        let Timing { from, to, lag, .. } = link.timing;
        if !link.is_required {
            write!(out, " spacing {place}")?;
        }
        if (from, to) != (Edge::End, Edge::Start) {
            write!(out, " link {place} from {} to {}", edge(from), edge(to))?;
        }
        if lag.is_none() {
            write!(out, " link {place} lag -inf")?;
        }
    }
    Ok(())
}

fn write_resource(out: &mut String, place: usize, resource: &Resource) -> fmt::Result {
    for it in &resource.capacities {
        write!(
            out,
            " resource_capacity {place} {} {}",
            it.amount,
            span(it.span)
        )?;
    }
    if let Some(state) = &resource.transitions.initial {
        write!(out, " resource {place} initial {}", word(state))?;
    }
    for (from, to, time) in resource.transitions.iter() {
        write!(
            out,
            " transition {place} {} {} {time}",
            word(from),
            word(to)
        )?;
    }
    if let Some(it) = resource.motion {
        let (speed, acceleration) = (rate(it.speed), Field("acceleration", it.acceleration));
        let by = match it.metric {
            Metric::Distance => "distance",
            Metric::Angle => "angle",
        };
        write!(
            out,
            " motion {place} speed {speed}{acceleration} settle {} by {by}",
            it.settle
        )?;
    }
    Ok(())
}

fn write_store(out: &mut String, place: usize, store: &Store) -> fmt::Result {
    if !store.floor.is_zero() {
        write!(out, " store {place} floor {}", store.floor)?;
    }
    match store.clamp {
        Some(Clamp::Top) => write!(out, " store {place} clamp top")?,
        Some(Clamp::Bottom) => write!(out, " store {place} clamp bottom")?,
        None => {}
    }
    (store.flows.iter()).try_for_each(|it| {
        write!(
            out,
            " store_flow {place} {} {}",
            rate(it.rate),
            span(it.span)
        )
    })
}

fn write_task(out: &mut String, place: usize, task: &Task) -> fmt::Result {
    if let Some(&Due { time, late, early }) = task.due.as_deref() {
        let (late, early) = (rate(late), rate(early));
        write!(out, " task_due {place} {time} late {late} early {early}")?;
    }
    write_physics(out, "", &place.to_string(), &task.physics)?;
    for (index, option) in task.options.iter().enumerate() {
        let owner = format!("{place} {index}");
        if option.priority != Decimal::ONE {
            write!(out, " option {owner} priority {}", option.priority)?;
        }
        for &Change { store, amount, at } in &option.changes {
            let (store, at) = (store.index(), edge(at));
            write!(out, " option_change {owner} {store} {amount} at {at}")?;
        }
        write_physics(out, "option_", &owner, &option.physics)?;
    }
    Ok(())
}

/// `prefix` begins the keywords of an option.
fn write_physics(out: &mut String, prefix: &str, owner: &str, it: &BoxedPhysics) -> fmt::Result {
    for flow in &it.flows {
        write!(
            out,
            " {prefix}flow {owner} {} {}",
            flow.store.index(),
            rate(flow.rate)
        )?;
    }
    for (hold, state) in &it.states {
        write!(out, " {prefix}require {owner} {hold} in {}", word(state))?;
    }
    for track in &it.tracks {
        for point in &track.waypoints {
            let (resource, [x, y, z]) = (track.resource.index(), point.coordinates);
            let at = Field("at", point.time);
            write!(out, " {prefix}position {owner} {resource} {x} {y} {z}{at}")?;
        }
    }
    Ok(())
}

fn rate(rate: Rate) -> String {
    format!("{}/{}", rate.amount, rate.per.seconds())
}

fn span(Window { start, end }: Window) -> String {
    format!("{start}{}", Field("to", end))
}

fn edge(edge: Edge) -> &'static str {
    match edge {
        Edge::Start => "start",
        Edge::End => "end",
    }
}
