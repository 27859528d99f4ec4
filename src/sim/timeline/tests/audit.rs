//! Judges a run by the scenario's rules, slowly and obviously.

use std::ops::Range;

use crate::{
    plan::Placement,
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
        let (windows, name) = (
            &timeline.scenario().tasks[task].windows,
            timeline.scenario().task_name(task),
        );
        let holds = |it: &Window| it.start <= run.start && Some(run.end) <= it.end;
        assert!(windows.iter().all(holds) || warns(trace, &format!("{name} overruns")));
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
        for outage in known.chain(later.map(|it| it.1.clone())) {
            assert!(
                start.max(outage.start) >= end.min(outage.end),
                "{task:?} in {outage:?}"
            );
        }
    }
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
