//! Reasons are true: with what one names taken away, its task fits. So are the words about
//! mandatory tasks.

use super::{planned, scenario, with_effort};
use crate::plan::{Placement, Planner, Status, check};
use crate::testing::{Generator, seeds};

const RULES: [&str; 5] = ["res0", "res1", "tank0", "tank1", "tank2"];
const TASKS: usize = 9;
const LAST_START: i64 = 16;

/// The statements of tasks that need any of the `RULES`, and their lengths.
fn random_tasks(random: &mut Generator) -> (String, Vec<i64>) {
    let (mut text, mut lengths) = (String::new(), Vec::new());
    for task in 0..TASKS {
        let (length, opens) = (random.number(1..=3), random.number(0..=8));
        let closes = opens + length + random.number(0..=5);
        text += &format!("task t{task} duration {length}\ntask_window t{task} {opens} {closes}\n");
        for name in RULES {
            let (amount, edge) = (random.number(-3..=3), ["start", "end"][random.below(2)]);
            text += &match name.starts_with("res") {
                _ if random.chance(0.5) => String::new(),
                true => format!("require t{task} {name} 1\n"),
                false => format!("change t{task} {name} {amount} at {edge}\n"),
            };
        }
        lengths.push(length);
    }
    (text, lengths)
}

/// The scenario's text, in which only those of the `RULES` that bind are tight.
fn with_rules(tasks: &str, binds: impl Fn(&str) -> bool) -> String {
    let declare = |name: &str| match (name.starts_with("res"), binds(name)) {
        (true, true) => format!("resource {name} capacity 1\n"),
        (true, false) => format!("resource {name} capacity 99\n"),
        (false, true) => format!("store {name} capacity 6 initial 3\n"),
        (false, false) => format!("store {name} capacity 999 initial 500\n"),
    };
    RULES.map(declare).concat() + tasks
}

#[test]
fn a_task_fits_once_what_its_reason_names_is_gone() {
    let (mut of_stores, mut of_resources) = (0, 0);
    for seed in seeds(150) {
        let (tasks, lengths) = random_tasks(&mut Generator::new(seed));
        let plan = with_effort(seed % 2, &with_rules(&tasks, |_| true));
        let placements = Vec::from_iter(plan.outcomes().iter().map(|it| it.placement()));
        let deferred = plan.scenario().task_ids();
        for task in deferred.filter(|&it| plan.status(it) == Status::Deferred) {
            let reason = plan.reason(task).unwrap();
            let fits = |start: i64, binds: &dyn Fn(&str) -> bool| {
                let (mut placements, end) = (placements.clone(), start + lengths[task.index()]);
                let (option, start, end) = (None, start.into(), end.into());
                placements[task.index()] = Some(Placement { option, start, end });
                check::faults(&scenario(&with_rules(&tasks, binds)), &placements).is_empty()
            };
            let time_after = |words: &str| {
                let rest = reason.split_once(words)?.1;
                rest.split(',').next()?.parse::<i64>().ok()
            };
            let story = format!("t{}: {reason}\n{tasks}", task.index());
            let is_not_named = |name: &str| !reason.contains(name);
            if let Some(start) = time_after("fit at ") {
                assert!(seed % 2 == 0 && fits(start, &|_| true), "{story}");
                continue;
            }
            assert!(!(0..=LAST_START).any(|it| fits(it, &|_| true)), "{story}");
            if let Some(start) = time_after("started at ") {
                assert!(fits(start, &is_not_named), "{story}");
                let stores = RULES[2..].iter().filter(|it| reason.contains(**it));
                stores.for_each(|&it| assert!(!fits(start, &|name| name == it), "{story}"));
                of_stores += 1;
            } else {
                assert!(
                    (0..=LAST_START).any(|it| fits(it, &is_not_named)),
                    "{story}"
                );
                of_resources += 1;
            }
        }
    }
    assert!(
        of_stores > 50 && of_resources > 50,
        "{of_stores}, {of_resources}"
    );
}

#[test]
fn the_store_that_kept_a_task_out_is_the_one_named() {
    let text = "store ample capacity 100 initial 50\n store bare capacity 5 initial 0
        task use duration 2\n change use ample -1 at start\n change use bare -1 at start
        task fill duration 1\n change fill bare 1 at end";
    let plan = with_effort(0, text);
    let task = plan.scenario().task_ids().next().unwrap();
    let expected = "the level of bare ruled it out at its turn; it would now fit at 1";
    assert_eq!(plan.reason(task), Some(expected));
}

#[test]
fn the_summary_says_whether_a_missing_mandatory_task_is_proved() {
    let rivals = "resource r capacity 1
        task a duration 6\n task_window a 0 10\n require a r 1\n task_mandatory a true
        task b duration 5\n task_window b 0 10\n require b r 1\n task_mandatory b true";
    let summary = planned(&Planner::default(), rivals).summary().to_string();
    assert!(
        summary.contains("1 of 2 placed (proved: no plan places more)"),
        "{summary}"
    );
    let compatible = rivals.replace("a 0 10", "a 0 11");
    let summary = with_effort(0, &compatible).summary().to_string();
    assert!(
        summary.contains("1 of 2 placed (not proved the most: up to 2 may fit)"),
        "{summary}"
    );
}
