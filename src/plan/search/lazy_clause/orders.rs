//! Pairs of tasks that are too large to hold a resource at once. Each gets a variable for which goes
//! first, so that what is learnt about their order holds wherever they lie in time.

use std::collections::BTreeMap;

use super::arcs::Arc;
use super::project::Project;
use super::trail::{Literal, View};
use crate::plan::time::{DAWN, FOREVER, Span, Ticks};

/// With more pairs than this, the time-tables do the work alone.
const MOST_ORDERS: usize = 30_000;
/// Up to so many tasks, the distances between all pairs are worked out.
const MOST_MEASURED: usize = 200;

#[derive(Clone, Copy)]
pub(super) struct Order {
    pub first: usize,
    pub second: usize,
    /// The second's start, less the first's, is not strictly within this.
    pub forbidden: Span,
}

impl Order {
    /// Whether the first goes first, given the starts by variable.
    pub fn holds_in(&self, starts: &[Ticks]) -> bool {
        starts[self.second] - starts[self.first] >= self.forbidden.to
    }

    /// For the first going first, as `guard` says, and for the other way round.
    pub fn arcs(&self, guard: Literal) -> [Arc; 2] {
        let (first, second) = (View::of(self.first), View::of(self.second));
        let arc = |tail, head, lag, guard| Arc {
            tail,
            head,
            lag,
            guard,
        };
        [
            arc(first, second, self.forbidden.to, guard),
            arc(second, first, -self.forbidden.from, !guard),
        ]
    }
}

/// But for pairs that windows or lags keep apart already.
pub(super) fn of(project: &Project) -> Vec<Order> {
    let (distances, mut pairs) = (distances(project), BTreeMap::new());
    let least_distance = |from: usize, to: usize| {
        let by_lags = distances.as_ref().map_or(DAWN, |it| it[from][to]);
        by_lags.max(project.domains[to].from - project.domains[from].to)
    };
    for resource in &project.resources {
        let capacity = resource.capacities.iter().map(|it| it.1).max().unwrap_or(0);
        for (place, a) in resource.holds.iter().enumerate() {
            for b in resource.holds[place + 1..]
                .iter()
                .take_while(|b| a.amount + b.amount > capacity)
            {
                let (a, b) = if a.start.index() < b.start.index() {
                    (a, b)
                } else {
                    (b, a)
                };
                let (first, second) = (a.start.variable(), b.start.variable());
                let forbidden = Span::new(a.span.from - b.span.to, a.span.to - b.span.from);
                if first != second
                    && least_distance(first, second) < forbidden.to
                    && least_distance(second, first) < -forbidden.from
                {
                    let known: &mut Span = pairs.entry((first, second)).or_insert(forbidden);
                    if known.overlaps(forbidden) {
                        *known = known.hull(forbidden);
                    }
                }
            }
            if pairs.len() > MOST_ORDERS {
                return Vec::new();
            }
        }
    }
    let order = |((first, second), forbidden)| Order {
        first,
        second,
        forbidden,
    };
    pairs.into_iter().map(order).collect()
}

/// The longest paths between all variables (Floyd and Warshall), unless those are too many.
fn distances(project: &Project) -> Option<Vec<Vec<Ticks>>> {
    let count = Some(project.domains.len()).filter(|&it| it <= MOST_MEASURED)?;
    let mut distances = vec![vec![DAWN; count]; count];
    for arc in &project.arcs {
        let known = &mut distances[arc.tail.variable()][arc.head.variable()];
        *known = arc.lag.max(*known);
    }
    for middle in 0..count {
        let onward = distances[middle].iter().copied().enumerate();
        let onward = Vec::from_iter(onward.filter(|it| it.1 > DAWN));
        for row in distances.iter_mut().filter(|row| row[middle] > DAWN) {
            for &(to, rest) in &onward {
                row[to] = row[to].max(row[middle] + rest).min(FOREVER);
            }
        }
    }
    Some(distances)
}
