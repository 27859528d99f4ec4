//! The host's observations and states as series, thinned to what a page can carry.
//!
//! Thinning is M4 aggregation: it keeps the first, last, lowest and highest value of each stretch,
//! and invents none. The page is told which stretches lost values, and draws those as bands.

use indexmap::IndexMap;
use serde::Serialize;

use super::since_epoch;
use crate::{
    scenario::StoreId,
    sim::Timeline,
    trace::{Kind, Record, Summary},
};

/// About how many values the series of one page have between them.
const BUDGET: usize = 200_000;
/// No series is thinned below this, however many there are.
const LEAST_SHARE: usize = 100;

/// A time and a value.
pub(super) type Point = (f64, f64);

/// A stretch that lost values: the places of its first and last among those kept, and how many it had.
type Band = (usize, usize, usize);

#[derive(Serialize)]
pub(super) struct Series<'a> {
    name: &'a str,
    is_state: bool,
    /// The store whose measured levels these are, if any.
    store: Option<usize>,
    #[serde(flatten)]
    summary: Summary,
    /// From the epoch.
    times: Vec<f64>,
    values: Vec<f64>,
    bands: Vec<Band>,
}

/// The series among some records, in the order they begin.
pub(super) fn of<'a>(
    records: impl Iterator<Item = Record<'a>>,
    timeline: &Timeline,
    now: f64,
) -> Vec<Series<'a>> {
    let scenario = timeline.scenario();
    let measured = |store: StoreId| Some((timeline.measurement_label(store)?, store.index()));
    let stores: IndexMap<_, _> = scenario.store_ids().filter_map(measured).collect();
    let mut all: IndexMap<_, Vec<Point>> = IndexMap::new();
    for record in records {
        if matches!(record.kind(), Kind::Observation | Kind::State) {
            let points = all.entry((record.label(), record.kind())).or_default();
            points.push((record.time(), record.value()));
        }
    }
    let by_time = |a: &Point, b: &Point| a.0.total_cmp(&b.0);
    all.values_mut().for_each(|points| points.sort_by(by_time));
    all.sort_by(|_, a, _, b| by_time(&a[0], &b[0]));
    let share = fair_share(all.values().map(Vec::len).collect());
    let series = all.into_iter().map(|((name, kind), points)| {
        // The trace's own summaries cover other values: none of the warm-up, and filtered ones.
        let summary = Summary::of(points.iter().copied(), now);
        let (kept, bands) = thin(&points, share);
        let kept = (kept.into_iter()).map(|(time, value)| (since_epoch(scenario, time), value));
        let (times, values) = kept.unzip();
        Series {
            name,
            is_state: kind == Kind::State,
            store: stores
                .get(name)
                .copied()
                .filter(|_| kind == Kind::Observation),
            summary,
            times,
            values,
            bands,
        }
    });
    series.collect()
}

/// The most values that one series may keep, by max-min fairness: short series leave what they do
/// not need to the long ones.
pub(super) fn fair_share(mut lengths: Vec<usize>) -> usize {
    lengths.sort_unstable();
    let mut left = BUDGET;
    for (served, &length) in lengths.iter().enumerate() {
        let share = left / (lengths.len() - served);
        if length > share {
            return share.max(LEAST_SHARE);
        }
        left -= length;
    }
    BUDGET
}

/// At most `limit` of the points: the first, lowest, highest and last of each stretch.
///
/// A stretch ends when it is either too long or too full, so that neither a burst of values nor a
/// long quiet time loses its shape.
pub(super) fn thin(points: &[Point], limit: usize) -> (Vec<Point>, Vec<Band>) {
    if points.len() <= limit {
        return (points.to_vec(), Vec::new());
    }
    let stretches = limit / 8 - 1;
    let longest = (points[points.len() - 1].0 - points[0].0) / stretches as f64;
    let fullest = points.len().div_ceil(stretches);
    let (mut kept, mut bands, mut rest) = (Vec::with_capacity(limit), Vec::new(), points);
    while let Some(&(start, _)) = rest.first() {
        let candidates = &rest[..fullest.min(rest.len())];
        let length = candidates.partition_point(|&(time, _)| time - start <= longest);
        let by_value = |&a: &usize, &b: &usize| rest[a].1.total_cmp(&rest[b].1);
        let peaks = [(0..length).min_by(by_value), (0..length).max_by(by_value)];
        let mut places: Vec<_> = peaks.into_iter().flatten().chain([0, length - 1]).collect();
        places.sort_unstable();
        places.dedup();
        if places.len() < length {
            bands.push((kept.len(), kept.len() + places.len() - 1, length));
        }
        kept.extend(places.into_iter().map(|place| rest[place]));
        rest = &rest[length..];
    }
    (kept, bands)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn thinning_keeps_ends_peaks_and_sparse_values_within_the_limit() {
        let burst = (0..50_000).map(|n| (f64::from(n) * 1e-6, f64::from(n * 37 % 101)));
        let sparse = (1..=20).map(|n| (f64::from(n), 50.0));
        let mut points: Vec<Point> = burst.chain(sparse).collect();
        let spikes = [1_234, 20_001, 44_444];
        for (place, value) in spikes.into_iter().zip([900.0, -900.0, 300.0]) {
            points[place].1 = value;
        }
        let (kept, bands) = thin(&points, 400);
        assert!(kept.len() <= 400 && kept.is_sorted_by(|a, b| a.0 < b.0));
        for place in spikes.into_iter().chain([0]).chain(50_000..points.len()) {
            assert!(kept.contains(&points[place]), "point {place} is lost");
        }
        let mut lost = 0;
        for (first, last, count) in bands {
            let covers = |point: &&Point| (kept[first].0..=kept[last].0).contains(&point.0);
            assert_eq!(points.iter().filter(covers).count(), count);
            lost += count - (last + 1 - first);
        }
        assert_eq!(kept.len() + lost, points.len(), "a loss is in no band");
    }

    #[test]
    fn short_series_leave_their_share_to_long_ones() {
        assert_eq!(fair_share(vec![BUDGET, 10, BUDGET]), (BUDGET - 10) / 2);
        assert_eq!(fair_share(vec![LEAST_SHARE; BUDGET]), LEAST_SHARE);
    }
}
