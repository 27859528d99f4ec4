//! Loads, capacities and levels as the page draws them, and the spans in which stores are out of range.

use serde::Serialize;

use super::series::{Point, fair_share, thin};
use crate::{
    plan::revise::{self, Corner, Measurement},
    scenario::{Decimal, Scenario, Store},
};

/// Later spans out of range are only counted.
const MOST_EXCURSIONS: usize = 10_000;

/// By resource, and by store.
#[derive(Serialize)]
pub(super) struct Usage {
    loads: Vec<Curve>,
    capacities: Vec<Curve>,
    levels: Vec<Curve>,
}

/// There is one more value than there are times: the first, which holds until the first time.
#[derive(Serialize)]
struct Curve {
    times: Vec<f64>,
    values: Vec<f64>,
    /// Whether it runs straight from each point to the next. If not, a value holds until the next.
    is_sloped: bool,
    is_thinned: bool,
}

#[derive(Serialize)]
pub(super) struct Excursions {
    /// In the order of time.
    first: Vec<Excursion>,
    count: usize,
}

/// A span in which a store is below its floor, or above its capacity.
#[derive(Serialize)]
struct Excursion {
    store: usize,
    start: f64,
    /// If it never comes back, the horizon or the last that is known of it, or with no horizon `None`.
    end: Option<f64>,
    limit: f64,
    worst: f64,
}

impl From<&revise::Usage> for Usage {
    fn from(usage: &revise::Usage) -> Self {
        let stepped = |curve: &revise::Curve| {
            Curve::new(curve.initial, curve.steps.iter().copied().map(point), false)
        };
        // A host may measure a level at every step of a long run.
        let share = fair_share(usage.levels.iter().map(|it| 2 * it.len()).collect());
        let level = |corners: &Vec<Corner>| {
            let initial = corners[0].before;
            if corners.iter().all(|it| it.rate.is_zero()) {
                return Curve::new(
                    initial,
                    corners.iter().map(|it| point((it.time, it.after))),
                    false,
                );
            }
            let (kept, bands) = thin(&Vec::from_iter(outline(corners).map(point)), share);
            Curve {
                is_thinned: !bands.is_empty(),
                ..Curve::new(initial, kept.into_iter(), true)
            }
        };
        Self {
            loads: usage.loads.iter().map(stepped).collect(),
            capacities: usage.capacities.iter().map(stepped).collect(),
            levels: usage.levels.iter().map(level).collect(),
        }
    }
}

impl Curve {
    fn new(initial: Decimal, points: impl Iterator<Item = Point>, is_sloped: bool) -> Self {
        let mut columns = (Vec::new(), vec![initial.to_f64()]);
        columns.extend(points);
        Self {
            times: columns.0,
            values: columns.1,
            is_sloped,
            is_thinned: false,
        }
    }
}

impl Excursions {
    pub fn of(scenario: &Scenario, usage: &revise::Usage) -> Self {
        let stores = scenario.stores.iter().zip(&usage.levels).enumerate();
        let mut first = Vec::from_iter(
            stores.flat_map(|(index, (store, corners))| excursions(index, store, corners)),
        );
        for open in first.iter_mut().filter(|it| it.end.is_none()) {
            let known = usage.levels[open.store].last().map(|it| it.time);
            open.end = scenario
                .horizon
                .map(|it| known.unwrap_or(it).max(it).to_f64());
        }
        let count = first.len();
        first.sort_by(|a, b| a.start.total_cmp(&b.start));
        first.truncate(MOST_EXCURSIONS);
        Self { first, count }
    }
}

fn point((time, value): (Decimal, Decimal)) -> Point {
    (time.to_f64(), value.to_f64())
}

/// The ends of the straight lines that make up a level. A jump has two at one time.
fn outline(corners: &[Corner]) -> impl Iterator<Item = (Decimal, Decimal)> {
    corners.iter().flat_map(|it| {
        let arrival = (it.before != it.after).then_some((it.time, it.before));
        arrival.into_iter().chain([(it.time, it.after)])
    })
}

fn excursions(index: usize, store: &Store, corners: &[Corner]) -> Vec<Excursion> {
    // What the engine takes for the rounding of a host's doubles is not out of range here either.
    let noise = corners
        .iter()
        .find_map(|it| it.measured)
        .map_or(Decimal::ZERO, |level| {
            Measurement {
                time: Decimal::ZERO,
                level,
                included: Decimal::ZERO,
            }
            .noise(store)
        });
    let range = store.floor.minus(noise)..=store.capacity.plus(noise);
    let passed = |level| {
        (!range.contains(&level)).then(|| level.clamp(store.floor, store.capacity).to_f64())
    };
    let (mut all, mut last) = (Vec::<Excursion>::new(), (0.0, store.initial.to_f64()));
    for (time, exact) in outline(corners) {
        let (limit, (time, level)) = (passed(exact), point((time, exact)));
        let crossing = |limit: f64| {
            let share = ((limit - last.1) / (level - last.1)).clamp(0.0, 1.0);
            last.0 + share * (time - last.0)
        };
        match all.last_mut().filter(|it| it.end.is_none()) {
            Some(open) if Some(open.limit) == limit => {
                if (level - open.limit).abs() > (open.worst - open.limit).abs() {
                    open.worst = level;
                }
            }
            open => {
                if let Some(open) = open {
                    open.end = Some(crossing(open.limit));
                }
                all.extend(limit.map(|limit| Excursion {
                    store: index,
                    start: crossing(limit),
                    end: None,
                    limit,
                    worst: level,
                }));
            }
        }
        last = (time, level);
    }
    // A measurement may put right, in its own instant, what was only foreseen.
    all.retain(|it| it.end != Some(it.start));
    all
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_span_out_of_range_runs_from_crossing_to_crossing_and_touching_a_limit_is_none() {
        let spans = |horizon: &str| {
            let text = "store s capacity 10 initial 4 floor 2\n store_flow s -1 0 2\n\
                        store_flow s 1 2 4\n store_flow s -2 4 6\n store_flow s 4 6 9\n";
            let scenario = Scenario::parse(&format!("{text}{horizon}")).unwrap();
            let found = Excursions::of(&scenario, &revise::Usage::of(&scenario, &[])).first;
            Vec::from_iter(
                found
                    .iter()
                    .map(|it| (it.start, it.end, it.limit, it.worst)),
            )
        };
        assert_eq!(
            spans(""),
            [(5.0, Some(6.5), 2.0, 0.0), (8.5, None, 10.0, 12.0)]
        );
        assert_eq!(spans("horizon 20")[1].1, Some(20.0));
    }
}
