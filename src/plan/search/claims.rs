//! Who could want a resource at a given time, and who changes a store.

use crate::plan::constraint::Change;
use crate::plan::problem::Problem;
use crate::plan::time::{Intervals, Span, Ticks};

/// A mode with more windows than this makes one claim for them all.
const MOST_CLAIMS: usize = 16;

/// A mode's interest in a resource.
#[derive(Clone, Copy)]
pub(super) struct Claim {
    pub task: usize,
    pub mode: usize,
    pub setup: Ticks,
    pub teardown: Ticks,
}

impl Claim {
    pub fn hold(&self, run: Span) -> Span {
        Span::new(run.from - self.setup, run.to + self.teardown)
    }
}

pub(super) struct Claims {
    /// By resource. Each is for a window, with the setup and the teardown.
    all: Vec<Intervals<Claim>>,
    /// By store, the tasks that change it.
    pub changes: Vec<Vec<(usize, Change)>>,
    /// The same for the stores that flow.
    pub flows: Vec<Vec<usize>>,
}

impl Claims {
    pub fn of(problem: &Problem) -> Self {
        let mut all = vec![Vec::new(); problem.resources().len()];
        let mut changes = vec![Vec::new(); problem.stores().len()];
        let mut flows = vec![Vec::new(); problem.initial.flow.levels.len()];
        for task in 0..problem.tasks.len() {
            for &(store, _) in problem.flow_effects(task) {
                if flows[store].last() != Some(&task) {
                    flows[store].push(task);
                }
            }
            for &change in problem.changes(task) {
                changes[change.store].push((task, change));
            }
            for mode in problem.modes_of(task) {
                let windows = &problem.windows[mode];
                let group = match windows.len() {
                    ..=MOST_CLAIMS => 1,
                    count => count,
                };
                for need in problem.constraints.cumulative.holds(mode) {
                    let claim = Claim {
                        task,
                        mode,
                        setup: need.setup,
                        teardown: need.teardown,
                    };
                    let hulls = windows.chunks(group).map(|it| it[0].hull(it[group - 1]));
                    all[need.resource].extend(hulls.map(|hull| (need.hold(hull), claim)));
                }
            }
        }
        let index = |mut claims: Vec<(Span, Claim)>| {
            claims.sort_by_key(|(span, _)| span.from);
            Intervals::fixed(claims)
        };
        let all = all.into_iter().map(index).collect();
        Self {
            all,
            changes,
            flows,
        }
    }

    /// The claims on a resource that overlap `span`.
    #[inline]
    pub fn on(&self, resource: usize, span: Span) -> impl Iterator<Item = &Claim> {
        self.all[resource].overlapping(span).map(|(_, claim)| claim)
    }
}
