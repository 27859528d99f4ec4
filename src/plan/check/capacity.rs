//! A resource's capacity over time: the least of the spans in force, or else the declared one.

use std::collections::BTreeSet;

use super::sheet::Sheet;
use crate::scenario::{Capacity, Decimal, Resource};

/// Rising times, each with the capacity from then on. The first is before every other time.
pub(super) fn capacities(sheet: &Sheet, resource: &Resource) -> Vec<(i128, Decimal)> {
    let mut edges = Vec::new();
    for (place, &Capacity { amount, span }) in resource.capacities.iter().enumerate() {
        let times = [span.start].into_iter().chain(span.end);
        edges.extend(times.map(|time| (sheet.time(time), (amount, place))));
    }
    edges.sort_unstable();
    let (mut steps, mut in_force) = (vec![(i128::MIN, resource.capacity)], BTreeSet::new());
    for instant in edges.chunk_by(|a, b| a.0 == b.0) {
        // A span's first edge brings it in, and its second takes it out.
        for &(_, span) in instant {
            if !in_force.remove(&span) {
                in_force.insert(span);
            }
        }
        let least = in_force.first().map(|span| span.0);
        steps.push((instant[0].0, least.unwrap_or(resource.capacity)));
    }
    steps
}
