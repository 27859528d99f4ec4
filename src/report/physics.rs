//! The part of the view model that takes time: rates, positions, spacings, slews and transitions.

use serde::Serialize;

use crate::{
    plan::{
        Placement,
        revise::{self, Ends},
    },
    scenario::{self, Decimal, Link, Scenario, TaskId},
};

/// An amount for each unit of time, as the scenario gave it.
#[derive(Serialize)]
struct Rate {
    amount: f64,
    per: &'static str,
}

#[derive(Serialize)]
pub(super) struct Flow {
    store: usize,
    #[serde(flatten)]
    rate: Rate,
}

#[derive(Serialize)]
pub(super) struct Due {
    time: f64,
    late: Rate,
    early: Rate,
}

/// Where a resource is as a task starts, and as it ends.
#[derive(Serialize)]
pub(super) struct Position {
    resource: usize,
    start: [f64; 3],
    end: [f64; 3],
}

#[derive(Serialize)]
pub(super) struct Spacing {
    before: usize,
    after: usize,
    from: &'static str,
    to: &'static str,
    lag: Option<f64>,
    max_lag: Option<f64>,
}

#[derive(Serialize)]
pub(super) struct Changeover {
    resource: usize,
    previous: Option<usize>,
    task: usize,
    end: f64,
    length: f64,
    #[serde(flatten)]
    kind: ChangeoverKind,
}

#[derive(Serialize)]
#[serde(tag = "kind", rename_all = "lowercase")]
enum ChangeoverKind {
    Slew { from: [f64; 3], to: [f64; 3] },
    Transition { from: String, to: String },
}

impl From<&revise::Changeover> for Changeover {
    fn from(changeover: &revise::Changeover) -> Self {
        Self {
            resource: changeover.resource,
            previous: changeover.previous,
            task: changeover.task,
            end: changeover.end.to_f64(),
            length: changeover.length.to_f64(),
            kind: match &changeover.ends {
                &Ends::Positions([from, to]) => ChangeoverKind::Slew { from, to },
                Ends::States([from, to]) => ChangeoverKind::Transition {
                    from: from.to_string(),
                    to: to.to_string(),
                },
            },
        }
    }
}

impl From<scenario::Rate> for Rate {
    fn from(rate: scenario::Rate) -> Self {
        Self {
            amount: rate.amount.to_f64(),
            per: rate.per.symbol(),
        }
    }
}

impl From<&scenario::Flow> for Flow {
    fn from(flow: &scenario::Flow) -> Self {
        Self {
            store: flow.store.index(),
            rate: flow.rate.into(),
        }
    }
}

impl From<&scenario::Due> for Due {
    fn from(due: &scenario::Due) -> Self {
        Self {
            time: due.time.to_f64(),
            late: due.late.into(),
            early: due.early.into(),
        }
    }
}

impl From<&Link> for Spacing {
    fn from(link: &Link) -> Self {
        Self {
            before: link.before.index(),
            after: link.after.index(),
            from: link.timing.from.word(),
            to: link.timing.to.word(),
            lag: link.timing.lag.map(Decimal::to_f64),
            max_lag: link.timing.max_lag.map(Decimal::to_f64),
        }
    }
}

impl Position {
    /// Those of a task in a run. With no run, the first and the last of the task's own.
    pub fn all_of(scenario: &Scenario, task: TaskId, run: Option<Placement>) -> Vec<Self> {
        let option = run.and_then(|it| it.option);
        let (start, end) = run.map_or((f64::MIN, f64::MAX), |it| {
            (it.start.to_f64(), it.end.to_f64())
        });
        let mut held = Vec::from_iter(
            scenario.tasks[task]
                .way(option)
                .requirements()
                .map(|it| it.resource),
        );
        held.sort_unstable();
        held.dedup();
        let position = |resource| {
            Some(Self {
                start: scenario.task_position(task, option, resource, start)?,
                end: scenario.task_position(task, option, resource, end)?,
                resource: resource.index(),
            })
        };
        held.into_iter().filter_map(position).collect()
    }
}
