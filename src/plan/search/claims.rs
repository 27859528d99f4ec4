//! Who could want a resource at a given time, and who changes a store.

use crate::plan::problem::{Change, Problem, Span, Ticks};

/// A mode with more windows than this makes one claim for them all.
const MOST_CLAIMS: usize = 16;

/// A mode's interest in a resource.
#[derive(Clone, Copy)]
pub(super) struct Claim {
    /// A window, with the setup and the teardown.
    pub reach: Span,
    pub task: usize,
    pub mode: usize,
    pub setup: Ticks,
    pub teardown: Ticks,
    /// The latest end among the claims up to this one.
    latest: Ticks,
}

impl Claim {
    pub fn hold(&self, run: Span) -> Span {
        Span::new(run.from - self.setup, run.to + self.teardown)
    }
}

pub(super) struct Claims {
    /// By resource, in order of their beginnings.
    all: Vec<Vec<Claim>>,
    /// By store, the tasks that change it.
    pub changes: Vec<Vec<(usize, Change)>>,
    /// By store, the mean size of those changes, and at least 1.
    pub typical_changes: Vec<f64>,
}

impl Claims {
    pub fn of(problem: &Problem) -> Self {
        let mut all = vec![Vec::new(); problem.resources.len()];
        let mut changes = vec![Vec::new(); problem.stores.len()];
        for task in 0..problem.tasks.len() {
            for &change in &problem.changes[task] {
                changes[change.store].push((task, change));
            }
            for mode in problem.modes_of(task) {
                let windows = &problem.windows[mode];
                let group = match windows.len() {
                    ..=MOST_CLAIMS => 1,
                    count => count,
                };
                for need in problem.needs[mode].iter().filter(|need| need.amount > 0) {
                    all[need.resource].extend(windows.chunks(group).map(|windows| Claim {
                        reach: need.hold(windows[0].hull(windows[group - 1])),
                        task,
                        mode,
                        setup: need.setup,
                        teardown: need.teardown,
                        latest: 0,
                    }));
                }
            }
        }
        for claims in &mut all {
            claims.sort_by_key(|claim| claim.reach.from);
            let mut latest = 0;
            for claim in claims {
                latest = claim.reach.to.max(latest);
                claim.latest = latest;
            }
        }
        let typical = |changes: &Vec<(usize, Change)>| {
            let sizes = changes
                .iter()
                .map(|(_, c)| c.at_start.abs().max(c.at_end.abs()) as f64);
            (sizes.sum::<f64>() / changes.len().max(1) as f64).max(1.0)
        };
        Self {
            all,
            typical_changes: changes.iter().map(typical).collect(),
            changes,
        }
    }

    /// The claims on a resource that reach into `span`.
    pub fn on(&self, resource: usize, span: Span) -> impl Iterator<Item = &Claim> {
        let claims = &self.all[resource];
        claims[claims.partition_point(|claim| claim.latest <= span.from)..]
            .iter()
            .take_while(move |claim| claim.reach.from < span.to)
            .filter(move |claim| claim.reach.to > span.from)
    }
}
