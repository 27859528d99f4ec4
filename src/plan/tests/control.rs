//! Effort, seed, time, cancelling, and starting from a plan.

use std::ops::ControlFlow;

use super::{csv, load, planned, rows, scenario, with_effort};
use crate::plan::{PlanError, Planner};
use crate::testing::{Toy, runs_of};

fn crowded() -> Toy {
    Toy::mixed(1, 30)
}

#[test]
fn the_effort_reported_under_a_time_cap_gives_the_same_plan() {
    let text = crowded().to_string();
    let timed = planned(Planner::default().seconds(0.2).unwrap(), &text);
    let again = with_effort(timed.summary().effort.unwrap(), &text);
    assert_eq!(csv(&timed), csv(&again));
}

#[test]
fn no_time_at_all_still_gives_the_greedy_plan() {
    let plan = planned(
        Planner::default().seconds(0.0).unwrap(),
        &crowded().to_string(),
    );
    assert_eq!(plan.summary().effort, Some(0));
    assert_eq!(runs_of(&plan), crowded().greedy());
}

#[test]
fn a_time_cap_must_be_a_finite_number_and_not_negative() {
    for seconds in [f64::NAN, f64::INFINITY, -1.0] {
        let refusal = Planner::default().seconds(seconds).err();
        assert!(matches!(refusal, Some(PlanError::Seconds)), "{seconds}");
    }
}

#[test]
fn cancelling_keeps_the_best_plan_so_far() {
    let text = crowded().to_string();
    let cancelled = Planner::default().plan_with(scenario(&text), |now| match now.effort {
        2 => ControlFlow::Break(()),
        _ => ControlFlow::Continue(()),
    });
    assert_eq!(csv(&cancelled.unwrap()), csv(&with_effort(2, &text)));
}

#[test]
fn another_seed_searches_differently() {
    let text = Toy::project(1, 30, 9).to_string();
    let [a, b] = [0, 1].map(|seed| csv(&planned(Planner::default().effort(2).seed(seed), &text)));
    assert_ne!(a, b);
}

#[test]
fn the_result_is_never_worse_than_the_starting_plan() {
    let (toy, text) = (crowded(), crowded().to_string());
    let start = with_effort(5, &text);
    for effort in [0, 1] {
        let plan = planned(
            Planner::default().effort(effort).start(start.clone()),
            &text,
        );
        assert!(toy.rank(&runs_of(&plan)) >= toy.rank(&runs_of(&start)));
    }
    let foreign = Planner::default()
        .start(start)
        .plan(scenario("task a duration 1"));
    assert!(matches!(foreign, Err(PlanError::ForeignStart)));
}

#[test]
fn a_starting_plan_that_ends_late_does_not_round_the_scenario() {
    let text = "task a duration 0.333333333333333\ntask b duration 1\ntask_window b 999.5 inf";
    let first = with_effort(0, text);
    let loaded = load(text, csv(&first)).unwrap();
    assert_eq!(loaded.summary().value, 1.333333333333333);
    let again = planned(Planner::default().start(loaded), text);
    assert_eq!(csv(&again), csv(&first));
}

#[test]
fn a_starting_plan_beyond_the_grid_still_gives_a_valid_plan() {
    let text = "task a duration 1\ntask b duration 1\nprecedence a b";
    for far in [1, 2, 3, 5].map(|digit| digit * 10_u64.pow(18)) {
        let [start, middle, end] = [far - 1, far, far + 1];
        let file =
            format!("task,status,start,end\na,placed,{start},{middle}\nb,placed,{middle},{end}");
        let plan = planned(Planner::default().start(load(text, file).unwrap()), text);
        assert_eq!(rows(&plan), ["a,placed,,0,1,", "b,placed,,1,2,"]);
    }
}

#[test]
fn search_stops_once_it_meets_a_bound() {
    let text = "resource r capacity 1
        task a duration 2\n require a r 1
        task b duration 3\n require b r 1";
    let plan = with_effort(u64::MAX, text);
    assert!(plan.summary().optimal);
    assert_eq!(plan.summary().effort, Some(0));
}

#[test]
fn a_long_chain_needs_no_deep_stack() {
    let link = |t| format!("task {t} duration 1\nprecedence {} {t}\n", t - 1);
    let chain: String = (1..20_000).map(link).collect();
    let plan = move || with_effort(1, &format!("task 0 duration 1\n{chain}"));
    let thread = std::thread::Builder::new()
        .stack_size(256 << 10)
        .spawn(plan);
    let plan = thread.unwrap().join().unwrap();
    assert_eq!(plan.summary().makespan.to_f64(), 20_000.0);
}

#[test]
fn extreme_numbers_overflow_nothing() {
    let sizes = ["1e-300", "0.1", "7", "999999999999999999", "1e300"];
    for (time, amount) in sizes.iter().flat_map(|t| sizes.map(|a| (t, a))) {
        for window in [
            "",
            &format!("task_window b 0 {time}\ntask_window a 0 {time}"),
        ] {
            let text = format!(
                "resource r capacity {amount}\n store s capacity {amount} initial 0\n {window}
                task a duration {time}\n require a r {amount} setup {time} teardown {time}
                task b duration {time} min 1e-300\n require b r {amount}\n task_priority b {amount}
                task c duration {time}\n require c r {amount}\n change c s {amount} at start
                task d duration 1\n change d s -{amount} at end\n task_mandatory d true
                precedence c d lag {time} max_lag {time}"
            );
            assert!(with_effort(20, &text).summary().tasks_placed >= 2, "{text}");
        }
    }
}
