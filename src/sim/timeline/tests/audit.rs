//! Judges a run: its rules by the oracle, and its trace, loads and levels against what it executed.

use std::ops::Range;

use crate::{
    plan::{
        Plan,
        revise::{Corner, Usage},
    },
    scenario::{ResourceId, StoreId, TaskId},
    sim::{Phase, Simulation, Timeline},
    testing::{Broken, SECOND, Toy, runs_of, toy::seconds},
    trace::{Kind, Trace},
};

pub(super) fn loads(simulation: &Simulation) {
    let scenario = simulation.scenario();
    for resource in scenario.resource_ids() {
        let capacity = scenario.resources[resource].capacity.to_f64();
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

/// `outages` are the host's, on the clock.
pub(super) fn execution(simulation: &Simulation, toy: &Toy, outages: &[(ResourceId, Range<f64>)]) {
    let mut runs = runs_of(&simulation.plan());
    let state = simulation.state();
    let (timeline, trace) = (&state.timeline, &state.trace);
    for (task, run) in timeline.scenario().task_ids().zip(&mut runs) {
        if let Some(run) = run {
            run.has_failed = timeline.phase(task) == Phase::Failed;
            declared_outages(timeline, task, outages);
        }
    }
    for broken in toy.broken(&runs) {
        let is_excused = match broken {
            // The host may end a task when it likes.
            Broken::Length(_) | Broken::Step(_, false) => true,
            Broken::Horizon(task) => warns(trace, &format!("t{task} overruns")),
            Broken::Window(task) => warns(trace, &format!("t{task} overruns")),
            Broken::Store(_) => warns(trace, "s goes to"),
            // An end between two points of the grid counts as the later.
            Broken::MaximumLag(_, late) => late < SECOND / 1_000_000_000,
            Broken::Timing(..) | Broken::State(_) | Broken::Motion(_) => false,
            Broken::Step(_, true) | Broken::Pin(_) => false,
            Broken::Outage(_) | Broken::Capacity(_) | Broken::Precedence(_) => false,
        };
        assert!(is_excused, "{broken:?}");
    }
    starts_and_ends(timeline, trace);
    assert_eq!(
        timeline.level(StoreId(0), state.engine.now()),
        seconds(toy.level(0, &runs, i128::MAX))
    );
    let usage = Usage::of(timeline.scenario(), &timeline.standings());
    for &Corner {
        time, after: level, ..
    } in &usage.levels[0]
    {
        let time = time.to_wide_grid(SECOND.ilog10() as i32).unwrap();
        assert_eq!(level, seconds(toy.level(0, &runs, time)));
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
                .all(|it| seen[it.before.index()].len() == 2)
        );
        let lasts = timeline.placement(task).is_some_and(|it| it.start < it.end);
        for hold in timeline.requirements(task).filter(|_| lasts) {
            let load = &mut loads[hold.resource.index()];
            *load += sign * hold.demand.to_f64();
            assert!(
                *load <= scenario.resources[hold.resource].capacity.to_f64(),
                "{record}"
            );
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
