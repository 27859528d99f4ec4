//! Small scenarios whose plans, reasons and figures are known.

use super::{planned, rows, with_effort};
use crate::plan::Planner;

fn by_default(text: &str) -> Vec<String> {
    rows(&planned(&Planner::default(), text))
}

/// The status and the reason of the last task.
fn excuse(text: &str) -> String {
    let plan = planned(&Planner::default(), text);
    let task = plan.scenario().task_ids().last().unwrap();
    format!("{}: {}", plan.status(task), plan.reason(task).unwrap())
}

#[test]
fn an_empty_scenario_has_an_empty_optimal_plan() {
    let plan = planned(&Planner::default(), "resource r capacity 1");
    assert!(rows(&plan).is_empty() && plan.summary().optimal);
}

#[test]
fn an_empty_hold_needs_nothing() {
    let text = "resource r capacity 1\n task t duration 0\n require t r 5";
    assert_eq!(by_default(text), ["t,placed,,0,0,"]);
}

#[test]
fn a_heavier_task_makes_way_if_both_then_fit() {
    let text = "resource r capacity 1
        task A duration 5\n task_window A 0 10\n require A r 1\n task_priority A 2
        task B duration 5\n task_window B 0 5\n require B r 1";
    assert_eq!(with_effort(0, text).summary().tasks_placed, 1);
    assert_eq!(by_default(text), ["A,placed,,5,10,", "B,placed,,0,5,"]);
}

#[test]
fn a_removal_goes_between_two_additions_that_would_overflow() {
    let text = "store s capacity 10 initial 0\n resource r capacity 1
        task a duration 1\n require a r 1\n change a s 6 at start
        task b duration 1\n require b r 1\n change b s 6 at start
        task out duration 1\n require out r 1\n change out s -6 at start";
    let rows = by_default(text);
    assert!(rows.iter().all(|row| row.contains(",placed,")), "{rows:?}");
    assert_eq!(rows[2], "out,placed,,1,2,");
}

#[test]
fn decimals_add_up_exactly() {
    let in_time = "resource r capacity 1\n window r 0 0.3
        task a duration 0.1\n require a r 1\n task b duration 0.2\n require b r 1";
    assert_eq!(
        by_default(in_time),
        ["a,placed,,0.2,0.3,", "b,placed,,0,0.2,"]
    );
    let in_capacity = "resource r capacity 0.3
        task a duration 1\n require a r 0.1\n task b duration 1\n require b r 0.2";
    assert_eq!(
        by_default(in_capacity),
        ["a,placed,,0,1,", "b,placed,,0,1,"]
    );
}

#[test]
fn rounding_noise_is_rounded_away_and_reported() {
    let plan = with_effort(
        0,
        "task a duration 0.30000000000000004\n task_window a 0 0.3",
    );
    assert_eq!(rows(&plan), ["a,placed,,0,0.3,"]);
    assert!(plan.summary().rounded);
}

#[test]
fn a_reason_names_what_to_change() {
    let cases = [
        (
            "task t duration 5\n task_window t 1 4",
            "infeasible: its longest window, 1 to 4, is shorter than the 5 that it needs",
        ),
        (
            "resource r capacity 2\n task t duration 5\n require t r 3",
            "infeasible: it needs 3 of r, whose capacity is 2",
        ),
        (
            "resource r capacity 1\n window r 0 6\n task t duration 5\n require t r 1 setup 2",
            "infeasible: r is never available for 7, setup and teardown included, in any of its \
             windows",
        ),
        (
            "store s capacity 4 initial 2\n task t duration 1\n change t s 3 at end",
            "infeasible: it would take s above 4 even if every task that drains it ran first",
        ),
        (
            "task a duration 5\n task_window a 0 1\n task t duration 1\n precedence a t",
            "infeasible: its predecessor a can never be placed",
        ),
        (
            "task a duration 5\n task t duration 1\n task_window t 0 5\n precedence a t",
            "infeasible: it must start no earlier than 5 to follow a; then no window has room for it",
        ),
        (
            "resource dish capacity 1\n task a duration 5\n task_window a 0 5\n require a dish 1
             task t duration 2\n task_window t 1 4\n require t dish 1",
            "deferred: dish is held by a in 1 to 4",
        ),
        (
            "store s capacity 4 initial 0\n task a duration 2\n change a s 3 at start
             task t duration 1\n change t s 3 at start",
            "deferred: started at 0, it would take s above 4 at 0, and no later start helps",
        ),
        ("task t duration 1\n task_needs t option", "infeasible: it needs an option, and has none"),
        ("task t duration 1\n task_needs t window", "infeasible: it needs a window, and has none"),
        ("horizon 9\n task t duration 5\n task_window t 5 20", "infeasible: it cannot end by the horizon, 9"),
        ("time_step 5\n task t duration 5\n task_window t 1 9", "infeasible: it has room only off the time step of 5"),
        ("time_step 5\n task t duration 9 min 6", "infeasible: no length from 6 to 9 is a multiple of the time step"),
        ("task t duration 5\n task_window t 0 9\n pin t 6", "infeasible: pinned at 6: it lies outside its windows"),
        ("task t duration 5\n pin t 6 end 8", "infeasible: pinned at 6: it cannot last the 2 that its pin asks"),
        (
            "epoch 2027-03-01T00:00\n resource dish capacity 1\n task a duration 1h\n pin a 0\n require a dish 1
             task t duration 1min\n pin t 30min\n require t dish 1",
            "deferred: pinned at 2027-03-01T00:30:00Z: dish is held by a in 2027-03-01T00:30:00Z to 2027-03-01T00:31:00Z",
        ),
    ];
    for (text, expected) in cases {
        assert_eq!(excuse(text), expected);
    }
}

#[test]
fn the_summary_gives_use_and_the_gap_to_a_bound() {
    let text = "resource r capacity 1\n window r 0 10
        task a duration 8\n require a r 1\n task b duration 6\n require b r 1";
    let plan = planned(&Planner::default(), text);
    let summary = plan.summary();
    assert_eq!(
        (summary.value, summary.value_bound, summary.gap),
        (8.0, 10.0, 0.2)
    );
    assert_eq!(
        (summary.resources[0].held, summary.resources[0].share),
        (8.0, 1.0)
    );
    assert!(!summary.optimal);
}
