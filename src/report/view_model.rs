//! The page's view model: resources, stores, and each task as planned and as executed.
//!
//! It is plain data for JSON. Times are from the epoch, and ids are indices from 0.

use serde::Serialize;

use super::levels::{Excursions, Usage};
use super::physics::{Changeover, Due, Flow, Position, Spacing};
use crate::{
    plan::{
        Outcome, Placement, Plan,
        revise::{self, Standing},
    },
    scenario::{
        self, BoxedPhysics, Clamp, Decimal, Edge, Metric, OptionId, Requirement, TaskId, Value,
        Windows,
    },
    sim::{Phase, Timeline},
    trace::Trace,
};

/// A start, and an end if there is one.
type Span = (f64, Option<f64>);

/// When something is allowed: `None` for always, and an empty list for never.
type Allowed = Option<Vec<Span>>;

#[derive(Serialize)]
pub(super) struct ViewModel<'a> {
    horizon: Option<f64>,
    resources: Vec<Resource<'a>>,
    stores: Vec<Store<'a>>,
    tasks: Vec<Task<'a>>,
    spacings: Vec<Spacing>,
    /// Between the tasks as they were executed, or are now to be.
    changeovers: Vec<Changeover>,
    /// As it was executed, or is now to be.
    usage: Usage,
    /// In the plan that the run began with, if that differs.
    planned_usage: Option<Usage>,
    excursions: Excursions,
}

#[derive(Serialize)]
struct Resource<'a> {
    name: &'a str,
    capacity: f64,
    windows: Allowed,
    outages: Vec<Span>,
    /// Whether its positions are directions.
    turns: bool,
    /// After each slew.
    settle: f64,
}

#[derive(Serialize)]
struct Store<'a> {
    name: &'a str,
    capacity: f64,
    initial: f64,
    floor: f64,
    clamp: Option<&'static str>,
}

#[derive(Serialize)]
struct Task<'a> {
    #[serde(flatten)]
    needs: Needs<'a>,
    options: Vec<Needs<'a>>,
    needs_option: bool,
    duration: f64,
    min_duration: Option<f64>,
    due: Option<Due>,
    mandatory: bool,
    pin: Option<Pin>,
    positions: Vec<Position>,
    attributes: Vec<(&'a str, String)>,
    /// In the plan that the run began with.
    planned: Option<Run>,
    /// As it was executed, or is now to be.
    actual: Option<Run>,
    fate: Fate,
    reason: &'a str,
}

/// What a task, or one of its options, asks for.
#[derive(Serialize)]
struct Needs<'a> {
    name: &'a str,
    windows: Allowed,
    /// An option's multiplies its task's.
    priority: f64,
    holds: Vec<Hold<'a>>,
    changes: Vec<Change>,
    flows: Vec<Flow>,
}

#[derive(Serialize)]
struct Hold<'a> {
    resource: usize,
    demand: f64,
    setup: f64,
    teardown: f64,
    state: Option<&'a str>,
}

#[derive(Serialize)]
struct Change {
    store: usize,
    amount: f64,
    at_end: bool,
}

#[derive(Serialize)]
struct Pin {
    start: f64,
    end: Option<f64>,
    option: Option<usize>,
}

#[derive(Serialize)]
struct Run {
    start: f64,
    end: f64,
    option: Option<usize>,
}

#[derive(Serialize)]
#[serde(rename_all = "lowercase")]
enum Fate {
    Waiting,
    Running,
    /// It ran as it was first planned.
    Kept,
    /// It ran at another time, for another length or in another way.
    Changed,
    Failed,
    /// It was placed at first, or the host took it out.
    Dropped,
    Deferred,
    Infeasible,
}

impl<'a> ViewModel<'a> {
    /// `trace` has all its records in memory.
    pub fn of(timeline: &Timeline, current: &'a Plan, trace: &Trace) -> Self {
        let scenario = current.scenario();
        let resource = |resource: &'a scenario::Resource| Resource {
            name: &resource.name,
            capacity: resource.capacity.to_f64(),
            windows: allowed(&resource.windows),
            outages: spans(&resource.outages),
            turns: resource.motion.is_some_and(|it| it.metric == Metric::Angle),
            settle: resource.motion.map_or(0.0, |it| it.settle.to_f64()),
        };
        let store = |store: &'a scenario::Store| Store {
            name: &store.name,
            capacity: store.capacity.to_f64(),
            initial: store.initial.to_f64(),
            floor: store.floor.to_f64(),
            clamp: store
                .clamp
                .map(|it| if it == Clamp::Top { "top" } else { "bottom" }),
        };
        let tasks = scenario
            .task_ids()
            .map(|id| Task::of(timeline, current, id));
        let original = timeline.original();
        let as_planned = original
            .outcomes()
            .iter()
            .map(|it| Standing::Waiting(it.placement()));
        let planned = revise::Usage::of(original.scenario(), &Vec::from_iter(as_planned));
        let usage = timeline.usage(trace);
        Self {
            horizon: scenario.horizon.map(Decimal::to_f64),
            planned_usage: (planned != usage).then(|| Usage::from(&planned)),
            usage: Usage::from(&usage),
            excursions: Excursions::of(scenario, &usage),
            resources: scenario.resources.iter().map(resource).collect(),
            stores: scenario.stores.iter().map(store).collect(),
            tasks: tasks.collect(),
            spacings: (scenario.links.iter().filter(|it| !it.is_required))
                .map(Spacing::from)
                .collect(),
            changeovers: usage.changeovers.iter().map(Changeover::from).collect(),
        }
    }
}

impl<'a> Task<'a> {
    fn of(timeline: &Timeline, current: &'a Plan, id: TaskId) -> Self {
        let (task, outcome) = (
            &current.scenario().tasks[id],
            &current.outcomes()[id.index()],
        );
        // A task that the host added is not in the original plan.
        let original = timeline.original().outcomes().get(id.index());
        let (planned, actual) = (original.and_then(Outcome::placement), outcome.placement());
        let fate = match timeline.phase(id) {
            Phase::Waiting => Fate::Waiting,
            Phase::Running => Fate::Running,
            Phase::Finished | Phase::EndedEarly if planned == actual => Fate::Kept,
            Phase::Finished | Phase::EndedEarly => Fate::Changed,
            Phase::Failed => Fate::Failed,
            Phase::Dropped => Fate::Dropped,
            Phase::Unplaced if planned.is_some() => Fate::Dropped,
            Phase::Unplaced if matches!(outcome, Outcome::Infeasible(_)) => Fate::Infeasible,
            Phase::Unplaced => Fate::Deferred,
        };
        let attributes = task.attributes.iter().map(|it| match &it.value {
            Value::Number(number) => (&*it.name, number.to_string()),
            Value::Text(text) => (&*it.name, text.to_string()),
        });
        let option = |it: &'a scenario::TaskOption| {
            Needs::new(
                &it.name,
                &it.windows,
                it.priority,
                &it.requirements,
                &it.changes,
                &it.physics,
            )
        };
        Self {
            needs: Needs::new(
                &task.name,
                &task.windows,
                task.priority,
                &task.requirements,
                &task.changes,
                &task.physics,
            ),
            options: task.options.iter().map(option).collect(),
            needs_option: task.needs_option,
            duration: task.duration.to_f64(),
            min_duration: task.min_duration.map(Decimal::to_f64),
            due: task.due.as_deref().map(Due::from),
            mandatory: current.scenario().is_mandatory(id),
            pin: task.pin.as_deref().map(|pin| Pin {
                start: pin.start.to_f64(),
                end: pin.end.map(Decimal::to_f64),
                option: pin.option.map(OptionId::index),
            }),
            positions: Position::all_of(current.scenario(), id, actual.or(planned)),
            attributes: attributes.collect(),
            planned: planned.map(Run::from),
            actual: actual.map(Run::from),
            fate,
            reason: current.reason(id).unwrap_or_default(),
        }
    }
}

impl<'a> Needs<'a> {
    fn new(
        name: &'a str,
        windows: &Windows,
        priority: Decimal,
        requirements: &[Requirement],
        changes: &[scenario::Change],
        physics: &'a BoxedPhysics,
    ) -> Self {
        let holds = requirements
            .iter()
            .enumerate()
            .map(|(place, requirement)| Hold {
                resource: requirement.resource.index(),
                demand: requirement.demand.to_f64(),
                setup: requirement.setup.to_f64(),
                teardown: requirement.teardown.to_f64(),
                state: physics.state(place).map(|it| &**it),
            });
        let changes = changes.iter().map(|change| Change {
            store: change.store.index(),
            amount: change.amount.to_f64(),
            at_end: change.at == Edge::End,
        });
        Self {
            name,
            windows: allowed(windows),
            priority: priority.to_f64(),
            holds: holds.collect(),
            changes: changes.collect(),
            flows: physics.flows.iter().map(Flow::from).collect(),
        }
    }
}

impl From<Placement> for Run {
    fn from(placement: Placement) -> Self {
        Self {
            start: placement.start.to_f64(),
            end: placement.end.to_f64(),
            option: placement.option.map(OptionId::index),
        }
    }
}

fn allowed(windows: &Windows) -> Allowed {
    (!windows.allow_all()).then(|| spans(windows))
}

fn spans(windows: &Windows) -> Vec<Span> {
    (windows.iter())
        .map(|window| (window.start.to_f64(), window.end.map(Decimal::to_f64)))
        .collect()
}
