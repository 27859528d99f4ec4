//! Judges a run: its rules by the oracle, and its trace, loads and levels against what it executed.

use std::{collections::BTreeSet, ops::Range};

use super::{super::order::is_sequential, news::present};
use crate::{
    plan::{Plan, revise::Standing},
    scenario::{Decimal, ResourceId, TaskId},
    sim::{Simulation, Timeline},
    testing::{
        Broken, Run, SECOND, Toy, UNIT, runs_of,
        toy::{Level, PLACES, store_name},
    },
    trace::{Kind, Record, Trace},
};

/// What the clock's rounding may make of a level, far from the epoch.
const LEVEL_ERROR: Level = UNIT / 100_000;

/// What a host has done that the oracle's scenario does not say.
pub(super) struct Deeds {
    /// On the clock.
    pub outages: Vec<(ResourceId, Range<f64>)>,
    /// A task whose end it moved, and one that had started by then.
    past_mending: BTreeSet<[usize; 2]>,
    /// By store, whether the first plan kept it in range.
    began_in_range: Vec<bool>,
}

impl Deeds {
    pub fn new(toy: &Toy, simulation: &Simulation) -> Self {
        let runs = runs(simulation);
        Self {
            outages: Vec::new(),
            past_mending: BTreeSet::new(),
            began_in_range: (0..toy.stores.len())
                .map(|it| toy.is_in_range(it, &runs))
                .collect(),
        }
    }

    /// Any later outage may have been joined to the one that has ended.
    pub fn ended_outage(&mut self, resource: ResourceId, now: f64) {
        for (_, span) in self.outages.iter_mut().filter(|it| it.0 == resource) {
            span.end = span.end.min(now);
        }
        self.outages.retain(|(_, span)| !span.is_empty());
    }

    pub fn moved_end(&mut self, task: TaskId, simulation: &Simulation) {
        let standings = simulation.state().timeline.standings();
        let started = (0..standings.len())
            .filter(|&it| matches!(standings[it], Standing::Fixed(_) | Standing::Failed(_)));
        self.past_mending
            .extend(started.map(|other| [task.index(), other]));
    }
}

/// What has been executed, and what is planned.
pub(super) fn runs(simulation: &Simulation) -> Vec<Option<Run>> {
    let mut runs = runs_of(&simulation.plan());
    for (run, standing) in runs.iter_mut().zip(simulation.state().timeline.standings()) {
        run.iter_mut()
            .for_each(|it| it.has_failed = matches!(standing, Standing::Failed(_)));
    }
    runs
}

/// The levels of a store that only jumps are exact.
fn assert_level(found: Decimal, wanted: Level, toy: &Toy) {
    let error = (found.to_wide_grid(PLACES).unwrap() - wanted).abs();
    assert!(
        error <= LEVEL_ERROR * Level::from(!toy.rules.is_empty()),
        "{found} is not {wanted}"
    );
}

/// All the events of this instant have been delivered.
pub(super) fn levels(simulation: &Simulation, toy: &Toy) {
    let (runs, state) = (runs(simulation), simulation.state());
    let (timeline, now) = (&state.timeline, state.engine.now());
    let (levels, latest) = (
        Vec::from_iter(
            timeline
                .scenario()
                .store_ids()
                .map(|it| timeline.level(it, now)),
        ),
        timeline.latest,
    );
    drop(state);
    let time = present(simulation).max(latest.to_wide_grid(PLACES).unwrap());
    for (store, level) in levels.into_iter().enumerate() {
        assert_level(level, toy.level(store, &runs, time), toy);
    }
}

pub(super) fn loads(simulation: &Simulation) {
    let scenario = simulation.scenario();
    for resource in scenario.resource_ids() {
        let capacity = scenario.resources[resource].greatest_capacity().to_f64();
        assert!(simulation.resource_load(resource) <= capacity);
    }
}

/// A repair keeps options, moves nothing earlier, and brings in no task that was out.
pub(super) fn repair(before: &Plan, after: &Plan) {
    for (old, new) in before.outcomes().iter().zip(after.outcomes()) {
        if let Some(new) = new.placement() {
            let old = old.placement().unwrap();
            assert!(old.start <= new.start && old.option == new.option);
        }
    }
}

/// The host is told of exactly the tasks that have lost their places, but for one that it `named`.
pub(super) fn dropped(before: &Plan, simulation: &Simulation, named: Option<TaskId>) {
    let after = simulation.plan();
    let is_placed = |plan: &Plan, task: TaskId| plan.outcomes()[task.index()].placement().is_some();
    let lost = before
        .scenario()
        .task_ids()
        .filter(|&task| Some(task) != named && is_placed(before, task) && !is_placed(&after, task));
    assert_eq!(simulation.dropped_tasks(), Vec::from_iter(lost));
}

/// A disturbance that is in nobody's way costs no task its place.
pub(super) fn needs_no_repair(simulation: &mut Simulation) {
    let (before, copy) = (simulation.plan(), simulation.try_clone().unwrap());
    copy.add_tasks("task idle duration 0").unwrap();
    for (old, new) in before.outcomes().iter().zip(copy.plan().outcomes()) {
        assert_eq!(old.placement(), new.placement());
    }
}

pub(super) fn execution(simulation: &Simulation, toy: &Toy, deeds: &Deeds) {
    let runs = runs(simulation);
    levels(simulation, toy);
    let state = simulation.state();
    let (timeline, trace) = (&state.timeline, &state.trace);
    for task in timeline
        .scenario()
        .task_ids()
        .filter(|it| runs[it.index()].is_some())
    {
        declared_outages(timeline, task, &deeds.outages);
    }
    let stays_in_range = |index: usize| {
        let store = &toy.stores[index];
        let range = Level::from(store.floor) * UNIT - LEVEL_ERROR
            ..Level::from(store.capacity) * UNIT + LEVEL_ERROR;
        let is_told = |it: &Level| range.contains(it);
        let is_excused =
            !deeds.began_in_range[index] || !store.measurements.iter().all(|it| is_told(&it.level));
        is_excused || (!toy.rules.is_empty() && toy.extremes(index, &runs).iter().all(is_told))
    };
    // It may start before the one that it needs has run, and so before that is lost.
    let runs_ahead = |task: usize| {
        let mut links = timeline.scenario().incoming(TaskId(task as u32));
        links.any(|it| {
            it.is_required
                && !is_sequential(it)
                && runs[it.before.index()].is_none_or(|it| it.has_failed)
        })
    };
    for broken in toy.broken(&runs) {
        let is_excused = match broken {
            // The host may end a task when it likes.
            Broken::Length(_) | Broken::Step(_, false) => true,
            Broken::Horizon(task) => warns(trace, &format!("t{task} overruns")),
            Broken::Window(task) => warns(trace, &format!("t{task} overruns")),
            Broken::Store(store) => {
                stays_in_range(store) || warns(trace, &format!("{} goes to", store_name(store)))
            }
            // An end between two points of the grid counts as the later.
            Broken::MaximumLag(_, late) => late < SECOND / 1_000_000_000,
            Broken::Timing(first, second, missed) => {
                missed < SECOND / 1_000_000_000
                    || runs[second].is_some_and(|it| it.has_failed)
                    || [[first, second], [second, first]]
                        .iter()
                        .any(|it| deeds.past_mending.contains(it))
            }
            Broken::Precedence(task) => runs_ahead(task),
            Broken::State(_) | Broken::Motion(_) => false,
            Broken::Step(_, true) | Broken::Pin(_) => false,
            Broken::Outage(_) | Broken::Capacity(_) => false,
        };
        assert!(is_excused, "{broken:?}");
    }
    starts_and_ends(timeline, trace);
    for (store, corners) in timeline.usage(trace).levels.iter().enumerate() {
        for corner in corners {
            let time = corner.time.to_wide_grid(PLACES).unwrap();
            // The clock does not tell the exact time of a measurement.
            let mut gaps = toy.stores[store]
                .measurements
                .iter()
                .map(|it| (it.time - time).abs());
            if gaps.any(|it| 0 < it && it < SECOND / 1_000_000) {
                continue;
            }
            assert_level(corner.after, toy.level(store, &runs, time), toy);
        }
    }
}

fn warns(trace: &Trace, beginning: &str) -> bool {
    (trace.records()).any(|it| it.kind() == Kind::Warning && it.label().starts_with(beginning))
}

/// Each placed task starts once and then ends once, at its times and after its predecessors, and
/// tasks do not even seem to hold more than there is.
fn starts_and_ends(timeline: &Timeline, trace: &Trace) {
    let scenario = timeline.scenario();
    let mut seen = vec![Vec::new(); scenario.tasks.len()];
    let mut loads = vec![0.0; scenario.resources.len()];
    // A task of no length holds nothing as it starts, though it is then extended.
    let has_grown = |start: Record| {
        let extension = format!("{} extended", start.label());
        (trace.records()).any(|it| it.time() == start.time() && it.label().starts_with(&extension))
    };
    for record in trace.records() {
        let sign = match record.kind() {
            Kind::Start => 1.0,
            Kind::End => -1.0,
            _ => continue,
        };
        let task = TaskId(record.value() as u32 - 1);
        seen[task.index()].push((record.kind(), record.time()));
        assert!(
            scenario
                .incoming(task)
                .filter(|it| is_sequential(it))
                .all(|it| seen[it.before.index()].len() == 2)
        );
        let lasts = timeline.placement(task).is_some_and(|it| it.start < it.end);
        for hold in timeline.requirements(task).filter(|_| lasts) {
            let load = &mut loads[hold.resource.index()];
            *load += sign * hold.demand.to_f64();
            let capacity = scenario.resources[hold.resource].greatest_capacity();
            assert!(*load <= capacity.to_f64() || has_grown(record), "{record}");
        }
    }
    for task in scenario.task_ids() {
        let times = timeline.times(task).into_iter().flatten();
        let due = [Kind::Start, Kind::End]
            .into_iter()
            .zip(times.map(|it| it.seconds()));
        assert_eq!(seen[task.index()], due.collect::<Vec<_>>());
    }
}

fn declared_outages(timeline: &Timeline, task: TaskId, outages: &[(ResourceId, Range<f64>)]) {
    let [start, end] = timeline.times(task).unwrap().map(|time| time.seconds());
    for hold in timeline.holds(task) {
        let outages = outages.iter().filter(|it| it.0 == hold.resource);
        for outage in outages.map(|it| meant(&it.1)) {
            assert!(
                start.max(outage.start) >= end.min(outage.end),
                "{task:?} in {outage:?}"
            );
        }
    }
}

/// An outage that passes a tenth only by the rounding of a host's sum goes as far as that tenth.
fn meant(outage: &Range<f64>) -> Range<f64> {
    let snapped = |edge: f64| {
        let tenth = (edge * 10.0).round() / 10.0;
        if (edge - tenth).abs() < 1e-13 {
            tenth
        } else {
            edge
        }
    };
    outage.start.max(snapped(outage.start))..outage.end.min(snapped(outage.end))
}
