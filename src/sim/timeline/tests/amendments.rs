//! What a host may say of the future, and what it may not.

use super::{begin, starts};
use crate::{
    sim::{DisturbanceError, Phase, Simulation},
    tables::Table,
};

/// At 5, `a` has run for 5 of its 10 seconds, and `b` and `c` wait for the dish.
fn under_way(more: &str) -> Simulation {
    let mut simulation = begin(&format!(
        "resource dish capacity 1\n store tank capacity 100 initial 50
        task a duration 10\n require a dish 1\n task_priority a 3
        task b duration 10\n require b dish 1\n task_priority b 2
        task c duration 10\n require c dish 1\n {more}"
    ));
    simulation.advance_to(5.0).unwrap();
    simulation
}

fn amended(more: &str, text: &str) -> Simulation {
    let simulation = under_way(more);
    simulation.amend(text, "news").unwrap();
    simulation
}

#[test]
fn amendment_is_repaired_for() {
    let cases = [
        ("", "task_window b 40 60", "a 0, b 40, c 20"),
        ("", "outage dish 12 15", "a 0, b 15, c 25"),
        ("", "resource_capacity dish 0 10 13", "a 0, b 13, c 23"),
        (
            "",
            "window dish 0 25\n window dish 50 inf",
            "a 0, b 10, c 50",
        ),
        ("", "precedence c b", "a 0, b 30, c 20"),
        ("", "spacing a c lag 25", "a 0, b 10, c 35"),
        ("", "pin c 10", "a 0, b 20, c 10"),
        (
            "",
            "task d duration 1\n require d dish 1\n pin d 12",
            "a 0, b 13, c 23, d 12",
        ),
        (
            "",
            "task d duration 1\n task_window d 14 20\n precedence d b",
            "a 0, b 30, c 20, d 14",
        ),
        ("", "flow b tank -4\n flow c tank -4", "a 0, b 10"),
        (
            "task_window c 70 80",
            "task_window c 15 40",
            "a 0, b 10, c 20",
        ),
        (
            "task_window c 0 15",
            "task_window c 0 35",
            "a 0, b 10, c 20",
        ),
        ("task_window c 0 50", "task_needs c window", "a 0, b 10"),
        (
            "motion dish speed 1\n position a dish 0\n position b dish 0",
            "position b dish 7",
            "a 0, b 17, c 27",
        ),
    ];
    for (more, text, wanted) in cases {
        assert_eq!(starts(&amended(more, text)), wanted, "{text}");
    }
}

#[test]
fn windows_and_store_flows_replace_the_future_and_keep_the_past() {
    let more =
        "window dish 0 40\n window dish 60 70\n store_flow tank 2 0 20\n store_flow tank 1 30 35";
    let mut simulation = amended(more, "window dish 2 31\n store_flow tank -1 0 8");
    let text = simulation.scenario().to_string();
    let has = |beginning| Vec::from_iter(text.lines().filter(|it| it.starts_with(beginning)));
    assert_eq!(has("window"), ["window dish 0 31"]);
    assert_eq!(
        has("store_flow"),
        ["store_flow tank 2 0 5", "store_flow tank -1 5 8"]
    );
    simulation.advance_to(100.0).unwrap();
    let tank = simulation.scenario().find_store("tank").unwrap();
    assert_eq!(simulation.store_level(tank), 57.0);
}

#[test]
fn outage_fails_a_running_task_and_a_withdrawn_window_only_warns() {
    let mut simulation = amended("", "outage dish 7 9");
    simulation.advance_to(7.0).unwrap();
    let a = simulation.scenario().find_task("a").unwrap();
    assert_eq!(simulation.state().timeline.phase(a), Phase::Failed);
    let simulation = amended("", "window dish 0 8");
    let warning = "a overruns the window of dish: the scenario was amended";
    assert!(simulation.trace().labels().any(|it| it == warning));
}

#[test]
fn new_priority_counts_in_a_replan_and_is_in_the_table_of_changes() {
    let simulation = amended("window dish 0 20", "task_priority c 9");
    assert_eq!(starts(&simulation), "a 0, b 10");
    assert!((simulation.table_text(Table::Changes)).contains("1,5,c,amended,amend,,news,"));
    simulation.replan(&Default::default()).unwrap();
    assert_eq!(starts(&simulation), "a 0, c 10");
}

#[test]
fn refused_amendment_names_its_cause_and_changes_nothing() {
    let cases = [
        ("task_window a 0 99", "task `a` has started"),
        ("task_due a 3 late 1", "task `a` has started"),
        (
            "precedence b a",
            "task `a` has started, so it cannot be made to follow `b`",
        ),
        (
            "outage dish 1 5",
            "an outage of resource `dish` ends at 5, which is in the past",
        ),
        ("task_window b 0 4", "a window of task `b` ends at 4"),
        ("store_flow tank 1 0 2", "a flow of store `tank` ends at 2"),
        ("pin b 4", "task `b` is pinned at 4, which is in the past"),
        (
            "resource_capacity dish 0.5 9 30",
            "more of dish than its capacity from 9",
        ),
        ("horizon 500", "cannot change the setting `horizon`"),
        ("resource mast capacity 1", "cannot add resource `mast`"),
        ("store cell capacity 1", "cannot add store `cell`"),
        (
            "transition dish * * 4",
            "the transitions or the motion of resource `dish`",
        ),
        (
            "require b dish 1",
            "cannot add to the requirements of task `b`",
        ),
        ("option b other", "cannot add to the options of task `b`"),
        ("task_window d 0 9", "<text>:2:14: unknown task `d`"),
        ("precedence b c\n precedence c b", "cycle"),
        ("include other.scn", "file"),
        ("task far duration 1e30", "too far away"),
    ];
    let simulation = under_way("");
    let digest = simulation.digest();
    for (text, words) in cases {
        let error = simulation.amend(&format!("task_window c 50 60\n {text}"), "");
        let error = error.unwrap_err().to_string();
        assert!(error.contains(words), "{error}");
        assert_eq!(simulation.digest(), digest, "{text}");
    }
}

#[test]
fn added_task_may_flow_and_be_spaced_but_not_hold_another_back() {
    let mut simulation = under_way("");
    let text = "task d duration 4\n flow d tank -2\n spacing d c from end to end lag 0 max_lag 0";
    simulation.add_tasks(text).unwrap();
    assert_eq!(starts(&simulation), "a 0, b 10, c 20, d 26");
    let refusal = simulation.add_tasks("task e duration 1\n precedence e b");
    assert!(matches!(refusal, Err(DisturbanceError::NotNewTasks)));
    simulation.advance_to(29.0).unwrap();
    let tank = simulation.scenario().find_store("tank").unwrap();
    assert_eq!(simulation.store_level(tank), 44.0);
}

#[test]
fn extension_into_a_fall_of_capacity_is_refused() {
    let simulation = under_way("resource_capacity dish 0.5 12 13");
    let a = simulation.scenario().find_task("a").unwrap();
    simulation.extend_task(a, 2.0, "").unwrap();
    let refusal = simulation.extend_task(a, 0.5, "").unwrap_err();
    assert!(matches!(
        refusal,
        DisturbanceError::Capacity { start: 12.0, .. }
    ));
    assert!((simulation.table_text(Table::Loads)).contains("12,dish,0,0.5,\n13,dish,1,1,\n"));
}

#[test]
fn dropping_a_task_puts_off_a_neighbour_that_it_had_shortened_the_change_for() {
    let mut simulation = begin(
        "resource oven capacity 1\n transition oven * * 50\n transition oven A B 1\n transition oven B C 1
        task a duration 10\n require a oven 1 in A\n task_priority a 4
        task b duration 10\n require b oven 1 in B\n task_priority b 3
        task c duration 10\n require c oven 1 in C\n task_priority c 2
        task d duration 10\n require d oven 1 in C",
    );
    simulation.advance_to(5.0).unwrap();
    assert_eq!(starts(&simulation), "a 0, b 11, c 22, d 32");
    let b = simulation.scenario().find_task("b").unwrap();
    simulation.drop_task(b, "").unwrap();
    assert_eq!(starts(&simulation), "a 0, c 60, d 70");
}

#[test]
fn early_end_leaves_a_moving_resource_further_from_its_next_task() {
    let mut simulation = begin(
        "resource arm capacity 1\n motion arm speed 1
        task a duration 10\n require a arm 1\n position a arm 0 at 0\n position a arm 40 at 10
        task b duration 5\n require b arm 1\n position b arm 40",
    );
    simulation.advance_to(5.0).unwrap();
    assert_eq!(starts(&simulation), "a 0, b 10");
    let a = simulation.scenario().find_task("a").unwrap();
    simulation.end_task(a, "").unwrap();
    assert_eq!(starts(&simulation), "a 0, b 25");
}
