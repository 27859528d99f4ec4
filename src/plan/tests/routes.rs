//! Orders that only a search on routes finds, against every order there is.

use std::fmt::Write;

use super::with_effort;
use crate::scenario::Decimal;
use crate::testing::{Generator, seeds};

const TASKS: usize = 7;

/// The least `cost` of any order of the tasks.
fn least(order: &mut Vec<usize>, cost: &impl Fn(&[usize]) -> i64) -> i64 {
    let left = Vec::from_iter((0..TASKS).filter(|it| !order.contains(it)));
    let longer = left.into_iter().map(|task| {
        order.push(task);
        let found = least(order, cost);
        order.pop();
        found
    });
    longer.min().unwrap_or_else(|| cost(order))
}

#[test]
fn a_tour_and_the_lateness_after_changeovers_are_the_least_of_any_order() {
    for seed in seeds(4) {
        let mut random = Generator::new(seed);
        let mut draw = |most| [(); TASKS].map(|()| random.number(1..=most));
        let (lengths, places, dues, rates, states) =
            (draw(20), draw(60), draw(90), draw(9), draw(3));
        let ends = |order: &[usize], change: &dyn Fn(usize, usize) -> i64| {
            let mut ends = vec![lengths[order[0]]];
            order.windows(2).for_each(|it| {
                ends.push(ends[ends.len() - 1] + change(it[0], it[1]) + lengths[it[1]])
            });
            ends
        };
        let [mut tour, mut shop] = [
            "motion r speed 1",
            "transition r * * 4\ntransition r s1 * 30",
        ]
        .map(|rule| format!("objective tasks\nresource r capacity 1\n{rule}\n"));
        for t in 0..TASKS {
            let task = format!(
                "task t{t} duration {}\ntask_mandatory t{t} true\nrequire t{t} r 1",
                lengths[t]
            );
            writeln!(tour, "{task}\nposition t{t} r {}", places[t]).unwrap();
            writeln!(
                shop,
                "{task} in s{}\ntask_due t{t} {} late {}",
                states[t], dues[t], rates[t]
            )
            .unwrap();
        }
        let shortest = least(&mut Vec::new(), &|order| {
            ends(order, &|a, b| (places[a] - places[b]).abs())[TASKS - 1]
        });
        assert_eq!(
            with_effort(6, &tour).summary().makespan,
            Decimal::from(shortest)
        );

        let change = |a: usize, b: usize| {
            i64::from(states[a] != states[b]) * if states[a] == 1 { 30 } else { 4 }
        };
        let lateness = least(&mut Vec::new(), &|order| {
            order
                .iter()
                .zip(ends(order, &change))
                .map(|(&it, end)| rates[it] * (end - dues[it]).max(0))
                .sum()
        });
        assert_eq!(
            with_effort(6, &shop).summary().value,
            (TASKS as i64 - lateness) as f64
        );
    }
}

/// The checker judges each plan. With a time step the positions are sampled, and without they are not.
#[test]
fn moving_targets_and_a_battery_that_binds_leave_routes_valid_and_better_than_greedy() {
    for step in ["time_step 5", ""] {
        let mut random = Generator::new(1);
        let mut text = format!(
            "objective tasks\nhorizon 900\n{step}\nstore b capacity 160 initial 160 clamp top\nstore_flow b 0.2 0 inf\n"
        );
        text += "resource r capacity 1\nmotion r speed 2 acceleration 0.5 settle 1.5 by angle\n";
        for t in 0..40 {
            let (opens, x, y) = (
                random.number(0..=750),
                random.number(-400..=400),
                random.number(-300..=300),
            );
            writeln!(
                text,
                "task t{t} duration 20\ntask_priority t{t} {}\nrequire t{t} r 1",
                random.number(1..=9)
            )
            .unwrap();
            writeln!(
                text,
                "task_window t{t} {opens} {}\nflow t{t} b -1",
                opens + 100
            )
            .unwrap();
            writeln!(
                text,
                "position t{t} r {x} {} 500 at {opens}\nposition t{t} r {x} {} 500 at {}",
                y + 350,
                y - 350,
                opens + 100
            )
            .unwrap();
        }
        let [greedy, searched] = [0, 3].map(|effort| with_effort(effort, &text).summary().clone());
        assert!(searched.value > greedy.value && searched.out_of_range.is_empty());
    }
}
