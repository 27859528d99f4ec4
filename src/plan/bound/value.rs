//! Value that no plan can have: what an overloaded resource or a spent budget must turn away, even
//! if it could be filled with fractions of its most valuable tasks (a fractional knapsack).

use std::cmp::Reverse;

use super::flow::Supplies;
use super::{Bounds, Load, Prospect, disjoint_sum};
use crate::plan::objective::Worth;
use crate::plan::problem::Problem;
use crate::plan::time::Span;

/// Covers the rounding of the doubles in which a knapsack is solved.
const SAFETY: f64 = 1.0 - 1e-9;

/// `loads` are by resource.
pub(super) fn certain_loss(
    problem: &Problem,
    bounds: &Bounds,
    loads: &[Vec<(Load, Prospect)>],
) -> Worth {
    let of_resource = |(resource, loads): (usize, &Vec<(Load, Prospect)>)| {
        let loss = Some(overload(problem, resource, loads)).filter(|&loss| loss > 0)?;
        Some((loss, loads.iter().map(|(load, _)| load.task).collect()))
    };
    let mut resources: Vec<_> = loads
        .iter()
        .enumerate()
        .rev()
        .filter_map(of_resource)
        .collect();
    let mut budgets = overspending(problem, bounds);
    for (supply, demands) in Supplies::of(problem).demands(problem, bounds) {
        let items = demands
            .iter()
            .map(|&(task, size)| (bounds.prospects[task].map_or(0, |it| it.worth), size));
        budgets.push((
            knapsack_loss(items, supply),
            demands.iter().map(|it| it.0).collect(),
        ));
    }
    budgets.retain(|it| it.0 > 0);
    resources.sort_by_key(|it| Reverse(it.0));
    budgets.sort_by_key(|it| Reverse(it.0));
    let sum = |first: &[_], second: &[_]| disjoint_sum(problem, first.iter().chain(second));
    sum(&resources, &budgets).max(sum(&budgets, &resources))
}

/// The loss on each budget that its tasks would overspend, with those tasks.
fn overspending(problem: &Problem, bounds: &Bounds) -> Vec<(Worth, Vec<usize>)> {
    let mut spenders = vec![Vec::new(); problem.stores().len()];
    for (task, prospect) in bounds.prospects.iter().enumerate() {
        let on_budgets = problem
            .changes(task)
            .iter()
            .filter(|it| problem.constraints.reservoir.is_budget(it.store));
        for (change, prospect) in on_budgets.zip(prospect.iter().cycle()) {
            spenders[change.store].push((task, prospect.worth, change.at_start + change.at_end));
        }
    }
    let of_store = |(spenders, store): (Vec<(usize, Worth, i64)>, &crate::plan::time::Level)| {
        let levels = store.extremes_from(0);
        let left = if spenders.first()?.2 > 0 {
            store.capacity - levels.low
        } else {
            levels.high
        };
        let items = spenders
            .iter()
            .map(|&(_, worth, amount)| (worth, amount.abs().into()));
        let loss = Some(knapsack_loss(items, left.max(0).into())).filter(|&loss| loss > 0)?;
        Some((loss, spenders.into_iter().map(|it| it.0).collect()))
    };
    spenders
        .into_iter()
        .zip(problem.stores())
        .filter_map(of_store)
        .collect()
}

fn overload(problem: &Problem, resource: usize, loads: &[(Load, Prospect)]) -> Worth {
    let mut hulls: Vec<Span> = loads
        .iter()
        .map(|(load, prospect)| load.hull(prospect))
        .collect();
    hulls.sort_unstable();
    hulls.dedup_by(|next, joined| {
        let meets = next.from <= joined.to;
        if meets {
            joined.to = joined.to.max(next.to);
        }
        meets
    });
    let profile = &problem.resources()[resource];
    let available: i128 = hulls.iter().map(|&hull| profile.area(hull)).sum();
    // An elastic task that cannot reach its full length uses at least its share of the full area.
    let item = |(load, prospect): &(Load, Prospect)| {
        let weight = problem.tasks[load.task].reward.weight;
        let share = prospect.worth as f64 / weight.max(1) as f64;
        let area = match prospect.worth == weight {
            // It may earn its best at any length.
            _ if problem.tasks[load.task].reward.has_preferences => {
                i128::from(load.amount) * i128::from(load.held)
            }
            true => load.area,
            false => (load.area as f64 * share * SAFETY) as i128,
        };
        (prospect.worth, area)
    };
    knapsack_loss(loads.iter().map(item), available)
}

/// `items` are a worth and a size each.
fn knapsack_loss(items: impl Iterator<Item = (Worth, i128)>, available: i128) -> Worth {
    let sized = items.filter(|&(_, size)| size > 0);
    let mut items: Vec<(f64, i128)> = sized
        .map(|(worth, size)| (worth.max(0) as f64 / size as f64, size))
        .collect();
    let mut excess = (items.iter()).fold(-available, |sum, item| sum.saturating_add(item.1));
    if excess <= 0 {
        return 0;
    }
    items.sort_by(|a, b| a.0.total_cmp(&b.0));
    let mut loss = 0.0;
    for (density, size) in items {
        let cut = size.min(excess);
        loss += density * cut as f64;
        excess -= cut;
    }
    libm::ceil(loss * SAFETY) as Worth
}
