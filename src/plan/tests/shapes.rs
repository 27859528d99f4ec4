//! Shapes of scenario on which moving one task at a time gets nowhere. Each has a known best plan.

use std::fmt::Write;
use std::ops::ControlFlow;

use super::{csv, planned, scenario, with_effort};
use crate::plan::{Planner, Progress, Summary};
use crate::sim::Simulation;
use crate::testing::{Generator, seeds};

fn searched(effort: u64, text: &str) -> Summary {
    with_effort(effort, text).summary().clone()
}

/// Mandatory steps at most 3 apart, of which the last has a late window.
fn countdown(steps: usize) -> String {
    let mut text = format!("task_window s{} 5000 5020\n", steps - 1);
    for step in 0..steps {
        writeln!(text, "task s{step} duration 7\ntask_mandatory s{step} true").unwrap();
        if step > 0 {
            writeln!(text, "precedence s{} s{step} max_lag 3", step - 1).unwrap();
        }
    }
    text
}

#[test]
fn a_chain_shifts_to_the_window_of_its_last_step() {
    assert_eq!(searched(0, &countdown(9)).mandatory_placed, 8);
    assert_eq!(searched(1, &countdown(9)).mandatory_placed, 9);
}

#[test]
fn a_replan_shifts_a_chain_too() {
    let simulation = Simulation::with_plan(&with_effort(0, &countdown(9)), 0).unwrap();
    simulation.replan(&Planner::default()).unwrap();
    assert_eq!(simulation.plan().summary().mandatory_placed, 9);
}

#[test]
fn a_chain_that_cannot_wait_starts_after_an_outage() {
    let mut text = String::from("resource r capacity 1\noutage r 40 45\n");
    for step in 0..300 {
        writeln!(text, "task s{step} duration 9\nrequire s{step} r 1").unwrap();
        if step > 0 {
            writeln!(text, "precedence s{} s{step} max_lag 0", step - 1).unwrap();
        }
    }
    let summary = searched(1, &text);
    assert_eq!(
        (summary.tasks_placed, summary.makespan),
        (300, (45 + 2700).into())
    );
}

#[test]
fn tasks_that_earn_nothing_come_in_to_supply_mandatory_ones() {
    let mut text = String::from("store charge capacity 12 initial 0\nresource bus capacity 1\n");
    for (orbit, dawn) in (0..12).map(|it| (it, 100 * it)) {
        for (turn, from) in (0..5).map(|it| (it, dawn + 10 * it)) {
            let (sun, work) = (format!("sun{orbit}_{turn}"), format!("work{orbit}_{turn}"));
            for task in [&sun, &work] {
                writeln!(text, "task {task} duration 10\nrequire {task} bus 1").unwrap();
                writeln!(text, "task_window {task} {from} {}", from + 10).unwrap();
            }
            writeln!(text, "task_priority {sun} 0\nchange {sun} charge 4 at end").unwrap();
        }
        let night = format!("night{orbit}");
        writeln!(
            text,
            "task {night} duration 40\ntask_mandatory {night} true"
        )
        .unwrap();
        writeln!(text, "task_window {night} {} {}", dawn + 60, dawn + 100).unwrap();
        writeln!(text, "change {night} charge -12 at start").unwrap();
    }
    let summary = searched(10, &text);
    // Three turns of each orbit go to charging, and two are left for work.
    assert_eq!((summary.mandatory_placed, summary.value), (12, 12.0 * 60.0));
}

/// The order of the lines would give a hidden plan away.
fn shuffled(text: &str, random: &mut Generator) -> String {
    let mut lines = Vec::from_iter(text.lines());
    lines.sort_by_cached_key(|_| random.unit().to_bits());
    lines.join("\n")
}

/// Mandatory tasks whose windows, lags and store are fitted round a hidden plan, in which two
/// machines are never idle.
fn planted(seed: u64, count: usize) -> String {
    let (mut random, mut text) = (Generator::new(seed), String::new());
    let (mut free, mut runs) = ([0; 2], Vec::<(i64, i64)>::new());
    for task in 0..count {
        let machine = usize::from(free[1] < free[0]);
        let (start, length) = (free[machine], random.number(3..=9));
        let window = (
            (start - random.number(0..=25)).max(0),
            start + length + random.number(0..=25),
        );
        writeln!(
            text,
            "task t{task} duration {length}\ntask_mandatory t{task} true"
        )
        .unwrap();
        writeln!(text, "task_window t{task} {} {}", window.0, window.1).unwrap();
        writeln!(text, "require t{task} m{machine} 1").unwrap();
        writeln!(text, "change t{task} s {} at start", [2, -2][task % 2]).unwrap();
        if let Some(before) = task
            .checked_sub(3)
            .filter(|&it| runs[it].1 <= start && random.chance(0.5))
        {
            let most = start - runs[before].1 + random.number(0..=4);
            writeln!(text, "precedence t{before} t{task} max_lag {most}").unwrap();
        }
        free[machine] = start + length;
        runs.push((start, start + length));
    }
    text += "resource m0 capacity 1\nresource m1 capacity 1\nstore s capacity 6 initial 2";
    shuffled(&text, &mut random)
}

#[test]
fn a_planted_plan_is_found_where_lags_and_a_store_meet() {
    for seed in seeds(3) {
        let text = planted(seed, 40);
        assert!(searched(0, &text).mandatory_placed < 35);
        let all_placed = |now: &Progress| match now.mandatory_placed {
            40 => ControlFlow::Break(()),
            _ => ControlFlow::Continue(()),
        };
        let plan = Planner::default().plan_with(scenario(&text), all_placed);
        assert_eq!(plan.unwrap().summary().mandatory_placed, 40, "{text}");
    }
}

/// Jobs that are cut from a plan in which no machine is idle until `finish`. A flexible one may take
/// another machine, more slowly.
fn shop(seed: u64, machines: usize, finish: i64, is_flexible: bool) -> String {
    let (mut random, mut text) = (Generator::new(seed), String::new());
    let (mut free, mut jobs) = (vec![0; machines], Vec::<(usize, i64)>::new());
    for task in 0.. {
        let machine = (0..machines).min_by_key(|&it| free[it]).unwrap();
        let start = free[machine];
        if start == finish {
            break;
        }
        let length = random.number(2..=12).min(finish - start);
        writeln!(text, "task t{task} duration {length}").unwrap();
        if is_flexible {
            let slow = (machine + 1) % machines;
            writeln!(text, "option t{task} slow duration {}", length + 2).unwrap();
            writeln!(
                text,
                "option_require t{task} slow m{slow} 1\noption t{task} fast"
            )
            .unwrap();
            writeln!(text, "option_require t{task} fast m{machine} 1").unwrap();
        } else {
            writeln!(text, "require t{task} m{machine} 1").unwrap();
        }
        free[machine] += length;
        let waiting = Vec::from_iter((0..jobs.len()).filter(|&it| jobs[it].1 <= start));
        if waiting.len() > 1 {
            let (before, _) = jobs.swap_remove(waiting[random.below(waiting.len())]);
            writeln!(text, "precedence t{before} t{task}").unwrap();
        }
        jobs.push((task, free[machine]));
    }
    (0..machines).for_each(|it| writeln!(text, "resource m{it} capacity 1").unwrap());
    shuffled(&text, &mut random)
}

#[test]
fn a_shop_is_packed_with_no_idle_time() {
    for is_flexible in [false, true] {
        let text = shop(0, 4, 50, is_flexible);
        assert!(searched(0, &text).makespan > 55.into());
        assert_eq!(searched(8, &text).makespan, 50.into(), "{text}");
    }
}

#[test]
fn threads_change_nothing_in_repair_or_on_sequences() {
    for text in [planted(7, 60), shop(7, 6, 70, true)] {
        let [one, three] = [1, 3].map(|threads: usize| {
            let mut planner = Planner::default();
            csv(&planned(
                planner.threads(threads.try_into().unwrap()).effort(4),
                &text,
            ))
        });
        assert_eq!(one, three);
        assert_ne!(one, csv(&with_effort(1, &text)));
    }
}

#[test]
fn a_task_of_no_length_may_hold_a_machine_on_both_sides() {
    let text = "resource m capacity 1\n resource n capacity 1
        task z duration 0\n require z m 1 setup 2\n require z m 1 teardown 3
        task a duration 50\n require a m 1 setup 1\n task b duration 40\n require b m 1 teardown 2
        task c duration 35\n require c n 1\n precedence z c\n precedence a c";
    assert_eq!(searched(5, text).makespan, 96.into());
}
