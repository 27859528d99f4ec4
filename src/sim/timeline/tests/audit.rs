//! Judges a run by the scenario's rules, slowly and obviously.

use std::ops::Range;

use crate::{
    plan::{Placement, Plan},
    scenario::{Decimal, Edge, ResourceId, TaskId, Window},
    sim::{Phase, Simulation, Timeline},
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

/// A disturbance that is in nobody's way costs no task its place.
pub(super) fn needs_no_repair(simulation: &mut Simulation) {
    let (before, copy) = (simulation.plan(), simulation.try_clone().unwrap());
    copy.add_tasks("task idle duration 0").unwrap();
    for (old, new) in before.outcomes().iter().zip(copy.plan().outcomes()) {
        assert_eq!(old.placement(), new.placement());
    }
}

/// `outages` are the host's, on the clock.
pub(super) fn execution(simulation: &Simulation, outages: &[(ResourceId, Range<f64>)]) {
    let state = simulation.state();
    let (timeline, trace) = (&state.timeline, &state.trace);
    let tasks = timeline.scenario().task_ids();
    let runs: Vec<_> = tasks
        .filter_map(|task| Some((task, timeline.placement(task)?)))
        .collect();
    starts_and_ends(timeline, trace);
    capacities(timeline, &runs);
    stores(timeline, trace, &runs);
    for &(task, run) in &runs {
        precedences(timeline, task, run);
        availability(timeline, task, outages);
        windows(timeline, trace, task, run);
    }
}

fn windows(timeline: &Timeline, trace: &Trace, task: TaskId, run: Placement) {
    let (scenario, own) = (timeline.scenario(), &timeline.scenario().tasks[task]);
    let of_option = run.option.map(|it| &own.options[it].windows);
    let holds = timeline.requirements(task).filter(|_| run.start < run.end);
    let of_resources = holds.map(|it| &scenario.resources[it.resource].windows);
    let covers = |it: &Window| it.start <= run.start && it.end.is_none_or(|end| run.end <= end);
    let mut all = of_resources.chain(of_option).chain([&own.windows]);
    assert!(
        all.all(|windows| windows.is_empty() || windows.iter().any(covers))
            || warns(trace, &format!("{} overruns", own.name)),
        "{task:?} {run:?}"
    );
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

fn capacities(timeline: &Timeline, runs: &[(TaskId, Placement)]) {
    let holds = runs.iter().flat_map(|&(task, run)| {
        let requirements = timeline.requirements(task);
        requirements.map(move |it| (it, run.start.minus(it.setup)..run.end.plus(it.teardown)))
    });
    let holds: Vec<_> = holds.collect();
    for (hold, span) in &holds {
        let rivals = holds.iter().filter(|(it, _)| it.resource == hold.resource);
        let present = rivals.filter(|(_, theirs)| theirs.contains(&span.start));
        let load = present.fold(Decimal::ZERO, |sum, (it, _)| sum.plus(it.demand));
        assert!(
            load <= timeline.scenario().resources[hold.resource].capacity,
            "{hold:?} {span:?}"
        );
    }
}

fn precedences(timeline: &Timeline, task: TaskId, run: Placement) {
    for link in timeline.scenario().incoming(task) {
        assert_ne!(timeline.phase(link.before), Phase::Failed);
        let lag = run
            .start
            .minus(timeline.placement(link.before).unwrap().end);
        // An end between two points of the grid counts as the later.
        let within = |most: Decimal| lag.to_f64() < most.to_f64() + 1e-9;
        assert!(
            lag >= link.lag && link.max_lag.is_none_or(within),
            "{link:?}"
        );
    }
}

fn availability(timeline: &Timeline, task: TaskId, declared: &[(ResourceId, Range<f64>)]) {
    let scenario = timeline.original().scenario();
    let [start, end] = timeline.times(task).unwrap().map(|time| time.seconds());
    let on_clock = |time| scenario.epoch.sum_to_f64(time);
    for hold in timeline.requirements(task) {
        let known = scenario.resources[hold.resource].outages.iter();
        let known = known.map(|it| on_clock(it.start)..on_clock(it.end.unwrap()));
        let later = declared.iter().filter(|it| it.0 == hold.resource);
        for outage in known.chain(later.map(|it| meant(&it.1))) {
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

fn stores(timeline: &Timeline, trace: &Trace, runs: &[(TaskId, Placement)]) {
    let scenario = timeline.scenario();
    let (id, store) = (scenario.find_store("s").unwrap(), &(*scenario.stores)[0]);
    let mut shifts = Vec::new();
    for &(task, run) in runs {
        for change in &scenario.tasks[task].changes {
            if change.at == Edge::Start || timeline.phase(task) != Phase::Failed {
                shifts.push(([run.start, run.end][change.at as usize], change.amount));
            }
        }
    }
    let level_at = |time: Decimal| {
        let past = shifts.iter().filter(|shift| shift.0 <= time);
        past.fold(store.initial, |level, shift| level.plus(shift.1))
    };
    let in_range =
        |shift: &(Decimal, _)| (Decimal::ZERO..=store.capacity).contains(&level_at(shift.0));
    assert!(shifts.iter().all(in_range) || warns(trace, "s goes to"));
    assert_eq!(timeline.level(id), level_at(i64::MAX.into()));
}
