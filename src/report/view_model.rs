//! The page's view model: resources, stores, and each task as planned and as executed.
//!
//! It is plain data for JSON. Times are from the epoch, and ids are indices from 0.

use serde::Serialize;

use crate::{
    plan::{
        Outcome, Placement, Plan,
        revise::{self, Standing},
    },
    scenario::{self, Decimal, Edge, OptionId, Requirement, TaskId, Value, Windows},
    sim::{Phase, Timeline},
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
    /// As it was executed, or is now to be.
    usage: Usage,
    /// In the plan that the run began with, if that differs.
    planned_usage: Option<Usage>,
}

/// Each resource's load and each store's level.
#[derive(Serialize)]
struct Usage {
    loads: Vec<Curve>,
    levels: Vec<Curve>,
}

/// There is one more value than there are times: the first, which holds until the first time.
#[derive(Serialize)]
struct Curve {
    times: Vec<f64>,
    values: Vec<f64>,
}

#[derive(Serialize)]
struct Resource<'a> {
    name: &'a str,
    capacity: f64,
    windows: Allowed,
    outages: Vec<Span>,
}

#[derive(Serialize)]
struct Store<'a> {
    name: &'a str,
    capacity: f64,
    initial: f64,
}

#[derive(Serialize)]
struct Task<'a> {
    #[serde(flatten)]
    needs: Needs<'a>,
    options: Vec<Needs<'a>>,
    needs_option: bool,
    duration: f64,
    min_duration: Option<f64>,
    priority: f64,
    mandatory: bool,
    pin: Option<Pin>,
    changes: Vec<Change>,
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
    holds: Vec<Hold>,
}

#[derive(Serialize)]
struct Hold {
    resource: usize,
    demand: f64,
    setup: f64,
    teardown: f64,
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
    pub fn of(timeline: &Timeline, current: &'a Plan) -> Self {
        let scenario = current.scenario();
        let resource = |resource: &'a scenario::Resource| Resource {
            name: &resource.name,
            capacity: resource.capacity.to_f64(),
            windows: allowed(&resource.windows),
            outages: spans(&resource.outages),
        };
        let store = |store: &'a scenario::Store| Store {
            name: &store.name,
            capacity: store.capacity.to_f64(),
            initial: store.initial.to_f64(),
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
        let usage = revise::Usage::of(scenario, &timeline.standings());
        Self {
            horizon: scenario.horizon.map(Decimal::to_f64),
            planned_usage: (planned != usage).then(|| Usage::from(&planned)),
            usage: Usage::from(&usage),
            resources: scenario.resources.iter().map(resource).collect(),
            stores: scenario.stores.iter().map(store).collect(),
            tasks: tasks.collect(),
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
        let changes = task.changes.iter().map(|change| Change {
            store: change.store.index(),
            amount: change.amount.to_f64(),
            at_end: change.at == Edge::End,
        });
        let attributes = task.attributes.iter().map(|it| match &it.value {
            Value::Number(number) => (&*it.name, number.to_string()),
            Value::Text(text) => (&*it.name, text.to_string()),
        });
        let options = task.options.iter();
        Self {
            needs: Needs::new(&task.name, &task.windows, &task.requirements),
            options: (options.map(|it| Needs::new(&it.name, &it.windows, &it.requirements)))
                .collect(),
            needs_option: task.needs_option,
            duration: task.duration.to_f64(),
            min_duration: task.min_duration.map(Decimal::to_f64),
            priority: task.priority.to_f64(),
            mandatory: current.scenario().is_mandatory(id),
            pin: task.pin.as_deref().map(|pin| Pin {
                start: pin.start.to_f64(),
                end: pin.end.map(Decimal::to_f64),
                option: pin.option.map(OptionId::index),
            }),
            changes: changes.collect(),
            attributes: attributes.collect(),
            planned: planned.map(Run::from),
            actual: actual.map(Run::from),
            fate,
            reason: current.reason(id).unwrap_or_default(),
        }
    }
}

impl<'a> Needs<'a> {
    fn new(name: &'a str, windows: &Windows, requirements: &[Requirement]) -> Self {
        let holds = requirements.iter().map(|requirement| Hold {
            resource: requirement.resource.index(),
            demand: requirement.demand.to_f64(),
            setup: requirement.setup.to_f64(),
            teardown: requirement.teardown.to_f64(),
        });
        Self {
            name,
            windows: allowed(windows),
            holds: holds.collect(),
        }
    }
}

impl From<&revise::Usage> for Usage {
    fn from(usage: &revise::Usage) -> Self {
        let curve = |curve: &revise::Curve| {
            let values = [curve.initial]
                .into_iter()
                .chain(curve.steps.iter().map(|it| it.1));
            Curve {
                times: curve.steps.iter().map(|it| it.0.to_f64()).collect(),
                values: values.map(Decimal::to_f64).collect(),
            }
        };
        Self {
            loads: usage.loads.iter().map(curve).collect(),
            levels: (usage.levels.iter())
                .map(|corners| Curve {
                    times: corners.iter().map(|it| it.time.to_f64()).collect(),
                    values: ([corners[0].before]
                        .into_iter()
                        .chain(corners.iter().map(|it| it.after)))
                    .map(Decimal::to_f64)
                    .collect(),
                })
                .collect(),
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
