//! Spacings, and precedences between any edges: in plans, repairs, bounds and reasons.

use super::{rows, scenario, with_effort};
use crate::plan::compile::Compiled;
use crate::plan::repair::{Repair, repaired};
use crate::plan::schedule::Schedule;
use crate::plan::slot::{Slot, Slots};
use crate::plan::time::Span;
use crate::plan::{Status, check, greedy};
use crate::testing::{Generator, seeds};

/// Tasks on two resources and a store, with links of every kind.
fn linked_tasks(random: &mut Generator, count: usize) -> String {
    let mut text = "resource r0 capacity 1\nresource r1 capacity 2\n".to_string();
    text += "store s capacity 4 initial 2\n";
    for task in 0..count {
        let (length, opens) = (random.number(0..=4), random.number(0..=9));
        let least = ["", " min 1"][usize::from(length > 1 && random.chance(0.2))];
        let (resource, priority) = (random.below(2), random.number(1..=5));
        text +=
            &format!("task t{task} duration {length}{least}\ntask_priority t{task} {priority}\n");
        text += &format!("require t{task} r{resource} 1\n");
        if random.chance(0.4) {
            text += &format!(
                "task_window t{task} {opens} {}\n",
                opens + random.number(4..=25)
            );
        }
        if random.chance(0.2) {
            text += &format!("change t{task} s {} at end\n", random.number(-2..=2));
        }
    }
    for _ in 0..count {
        let (first, second) = (random.below(count), random.below(count));
        let kind = ["spacing", "precedence"][usize::from(first < second && random.chance(0.6))];
        let [from, to] = [(); 2].map(|()| ["start", "end"][random.below(2)]);
        let lag = random.number(-6..=3);
        let lags = match random.below(4) {
            0 => format!("lag {lag}"),
            1 => format!("lag -inf max_lag {}", lag + 4),
            _ => format!("lag {lag} max_lag {}", lag + random.number(0..=8)),
        };
        if first != second {
            text += &format!("{kind} t{first} t{second} from {from} to {to} {lags}\n");
        }
    }
    text
}

fn assert_valid(text: &str, compiled: &Compiled, slots: &Slots) {
    let scenario = scenario(text);
    let placement = |task: usize| Some(compiled.placement(&scenario, task, slots[task]?));
    let placements = Vec::from_iter((0..slots.len()).map(placement));
    assert_eq!(check::faults(&scenario, &placements), [], "{text}");
}

#[test]
fn no_plan_of_linked_tasks_beats_a_bound_and_each_reason_says_something() {
    for seed in seeds(40) {
        let text = linked_tasks(&mut Generator::new(seed), 7);
        let plan = with_effort(seed % 2 * 8, &text);
        let summary = plan.summary();
        assert!(summary.value <= summary.value_bound, "{text}");
        assert!(
            summary
                .makespan_bound
                .is_none_or(|it| it <= summary.makespan),
            "{text}"
        );
        for reason in plan.scenario().task_ids().filter_map(|it| plan.reason(it)) {
            assert!(reason.starts_with(char::is_alphabetic), "{reason}\n{text}");
            assert!(!reason.ends_with(' '), "{reason}\n{text}");
        }
    }
}

#[test]
fn any_slots_are_repaired_to_ones_that_keep_every_link() {
    for seed in seeds(400) {
        let mut random = Generator::new(seed);
        let text = linked_tasks(&mut random, 8);
        let compiled = Compiled::from_text(&text);
        let slot = |mode: usize| {
            let start = random.number(0..=15);
            let run = Span::new(start, start + compiled.problem.modes[mode].longest);
            random.chance(0.9).then_some(Slot { mode, run })
        };
        let slots = repaired(&compiled.problem, &Vec::from_iter((0..8).map(slot)));
        assert_valid(&text, &compiled, &slots);
        assert_eq!(repaired(&compiled.problem, &slots), slots, "{text}");
    }
}

#[test]
fn a_repair_of_what_an_outage_hits_equals_one_of_every_task() {
    let mut moved = 0;
    for seed in seeds(400) {
        let mut random = Generator::new(seed);
        let mut problem = Compiled::from_text(&linked_tasks(&mut random, 10)).problem;
        let intended = greedy::plan(&problem).slots().to_vec();
        let (resource, from) = (random.below(2), random.number(0..=10));
        let outage = Span::new(from, from + random.number(1..=6));
        let mut contents = Schedule::with(&problem, &intended).detach();
        contents.take_out(&mut problem, resource, outage);
        let [few, all] = [false, true].map(|suspects_all| {
            let mut schedule = Schedule::attach(&problem, contents.clone());
            schedule.index();
            let hit = Vec::from_iter(schedule.states().cumulative.holders(resource, outage));
            let suspects = (0..10).filter(|it| suspects_all || hit.contains(it));
            Repair::new(&mut schedule, &intended, 0).shift(suspects);
            schedule.slots().to_vec()
        });
        assert_eq!(few, all, "seed {seed}");
        moved += usize::from(few != intended);
    }
    assert!(moved > 100, "{moved}");
}

/// The starts after a repair of `a` at 0 and `b` at 2, when `b` has to wait until 10.
fn starts_after_outage(more: &str) -> Vec<Option<i64>> {
    let text = "resource r capacity 1\n outage r 1 10\n task a duration 2\n task b duration 2\n require b r 1";
    let problem = Compiled::from_text(&format!("{text}\n{more}")).problem;
    let slot = |mode, start| {
        Some(Slot {
            mode,
            run: Span::new(start, start + 2),
        })
    };
    let slots = repaired(&problem, &[slot(0, 0), slot(1, 2)]);
    slots.iter().map(|it| it.map(|it| it.run.from)).collect()
}

#[test]
fn a_repair_pushes_an_earlier_task_or_gives_up_the_less_important() {
    let (link, stuck) = ("spacing a b max_lag 1", "task_window a 0 5");
    let cases = [
        (link.to_string(), [Some(7), Some(10)]),
        (
            "precedence b a from start to start lag -2".into(),
            [Some(8), Some(10)],
        ),
        (
            format!("{link}\n{stuck}\n task_priority a 2"),
            [Some(0), None],
        ),
        (
            format!("{link}\n{stuck}\n task_priority b 2"),
            [None, Some(10)],
        ),
        (
            format!("{link}\n pin a 0\n task_mandatory b true"),
            [Some(0), None],
        ),
        // To give up `b` would lose both.
        (
            format!("precedence b a lag -4\n{stuck}\n task_priority a 9"),
            [None, Some(10)],
        ),
        ("precedence a b max_lag 1".into(), [Some(0), None]),
    ];
    for (more, expected) in cases {
        assert_eq!(starts_after_outage(&more), expected, "{more}");
    }
}

#[test]
fn a_precedence_that_is_new_to_a_plan_puts_its_second_off() {
    let problem =
        Compiled::from_text("task a duration 2\n task b duration 2\n precedence b a").problem;
    let slot = |mode, from, to| {
        Some(Slot {
            mode,
            run: Span::new(from, to),
        })
    };
    let intended = [slot(0, 0, 2), slot(1, 5, 7)];
    let mut schedule = Schedule::with(&problem, &intended);
    schedule.index();
    Repair::new(&mut schedule, &intended, 0).shift(0..2);
    assert_eq!(schedule.slots(), [slot(0, 7, 9), intended[1]]);
}

#[test]
fn a_reason_names_the_link_in_the_way_in_either_direction() {
    let cases = [
        (
            "spacing t a lag 1\n task_window t 9 20",
            "it must end by 9 to keep its spacing with a; then no window has room for it",
        ),
        (
            "spacing a t from start to start lag -inf max_lag -4\n task_window t 9 20",
            "it must start by 6 to keep its spacing with a; then no window has room for it",
        ),
        (
            "precedence a t to end lag 3\n task_window t 0 15",
            "it must end no earlier than 18 to keep its precedence with a; then no window has room for it",
        ),
        (
            "resource r capacity 1\n require a r 1\n require t r 1\n spacing a t from start to start max_lag 1",
            "it must start no earlier than 10 to keep its spacing with a and by 11 to keep its spacing \
             with a; then r is held by a in 10 to 13",
        ),
        (
            "task b duration 1\n task_priority b 9\n spacing a b lag 1\n spacing b t\n spacing t a lag -3",
            "the lags round the cycle t, a, b, t contradict each other by 6",
        ),
    ];
    for (more, expected) in cases {
        let plan = with_effort(
            0,
            &format!("task t duration 2\n task a duration 5\n pin a 10\n{more}"),
        );
        let task = plan.scenario().task_ids().next().unwrap();
        assert_eq!(plan.reason(task), Some(expected));
    }
}

#[test]
fn a_long_cycle_costs_one_mandatory_task_and_is_named() {
    let task = |it: usize| {
        let next = (it + 1) % 3000;
        format!("task t{it} duration 1\ntask_mandatory t{it} true\nspacing t{it} t{next}\n")
    };
    let plan = with_effort(0, &String::from_iter((0..3000).map(task)));
    assert!(
        plan.summary()
            .to_string()
            .contains("(proved: no plan places more)")
    );
    let expected = "t2999,deferred,,,,\"the lags round the cycle t2999, t0, t1, t2, t3, t4, 2993 more, \
                    t2998, t2999 contradict each other by 3000\"";
    assert_eq!(rows(&plan)[2999], expected);
}

#[test]
fn the_bound_on_the_finish_follows_every_link() {
    let text = "task a duration 4\n task b duration 3\n task c duration 1\n task_window b 20 inf
        spacing a b from start to start lag -inf max_lag 2\n spacing a c from end to end lag 5";
    let plan = with_effort(30, text);
    assert_eq!(plan.summary().makespan_bound, Some(27.into()));
    assert!(plan.summary().optimal);
}

#[test]
fn far_lags_overflow_nothing() {
    for far in ["7", "999999999999999999", "2.9e18", "1e300"] {
        let text = format!(
            "resource r capacity 1\n task a duration 1\n task b duration 2\n task c duration 3
            task d duration 1\n require a r 1\n require b r 1\n require c r 1\n task_mandatory c true
            spacing a b lag {far}\n spacing b c lag -inf max_lag -{far}\n spacing c a lag -{far}
            spacing b a lag {far}\n precedence c d to end lag -{far} max_lag {far}"
        );
        let plan = with_effort(12, &text);
        let placed = |&it: &_| plan.status(it) == Status::Placed;
        assert_eq!(
            plan.scenario().task_ids().filter(placed).count(),
            3,
            "{text}"
        );
    }
}
