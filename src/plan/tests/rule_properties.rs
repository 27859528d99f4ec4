//! What holds for flows, states, motion, spacings and preferences, each alone and mixed.

use std::num::NonZeroUsize;
use std::panic::{AssertUnwindSafe, catch_unwind};

use super::{csv, load, planned, with_effort};
use crate::plan::{Plan, Planner, Status};
use crate::testing::toy::{Store, store_name};
use crate::testing::{Generator, PARTS, Rank, Rule, Run, SECOND, Toy, runs_of, seeds};

/// Tries scenarios of so many tasks: each rule alone in turn, and then as many mixes. It goes on after
/// a failure, so as to name all the seeds that fail.
pub(super) fn for_toys(count: u64, tasks: usize, mut test: impl FnMut(Toy, u64)) {
    let fails = |&seed: &u64| {
        let toy = match Rule::ALL.get(seed as usize % (2 * Rule::ALL.len())) {
            Some(&rule) => Toy::with_rules(seed, tasks, &[rule]),
            None => Toy::physical(seed, tasks),
        };
        let toy = if seed % 5 < 3 { toy.roomy() } else { toy };
        let story = format!("seed {seed}, {:?}\n{toy}", toy.rules);
        let result = catch_unwind(AssertUnwindSafe(|| test(toy, seed)));
        result.inspect_err(|_| eprintln!("{story}")).is_err()
    };
    assert_eq!(Vec::from_iter(seeds(count).filter(fails)), [0; 0]);
}

/// The planner takes a task's holds on one resource as one, even if the task has no length and they
/// lie on either side of it. That is safe, but may miss a plan. Here such a task has one state at most.
pub(super) fn with_simple_instants(mut toy: Toy) -> Toy {
    for task in &mut toy.tasks {
        let mut terms = Vec::from_iter(task.options.iter_mut().chain([&mut task.terms]));
        if terms.iter().any(|it| it.duration == 0) {
            let needs = terms.iter_mut().flat_map(|it| &mut it.needs);
            (needs.filter(|it| it.state.is_some()).skip(1)).for_each(|it| it.state = None);
        }
    }
    toy
}

/// The whole of a plan's rank. Its excess is rounded, so that equal ones are equal.
fn rank(toy: &Toy, runs: &[Option<Run>]) -> (i64, Rank) {
    (-(toy.excess(runs) * 1e5).round() as i64, toy.rank(runs))
}

fn is_in_range(toy: &Toy, runs: &[Option<Run>]) -> bool {
    (0..toy.stores.len()).all(|store| toy.is_in_range(store, runs))
}

fn in_parts(value: f64) -> i64 {
    (value * PARTS as f64).round() as i64
}

/// The runs of a plan, once the oracle has accepted them and the summary.
fn accepted(toy: &Toy, plan: &Plan) -> Vec<Option<Run>> {
    let (runs, summary) = (runs_of(plan), plan.summary());
    assert!(toy.allows(&runs), "{:?}\n{}", toy.broken(&runs), csv(plan));
    assert_eq!(in_parts(summary.value), toy.rank(&runs).1);
    assert_eq!(summary.out_of_range.is_empty(), is_in_range(toy, &runs));
    runs
}

#[test]
fn tiny_scenarios_get_the_best_plan_and_true_bounds() {
    for_toys(160, 4, |toy, _| {
        let mut toy = with_simple_instants(toy);
        // With no horizon, a store that stays out of range would count against every late task.
        toy.deadline = toy
            .deadline
            .or((toy.excess(&[]) > 0.0).then_some(toy.horizon));
        let (mut plans, mut ever_placed) = (Vec::new(), vec![false; toy.tasks.len()]);
        toy.every_plan(|runs| {
            if !toy.strays_at_the_last(runs) {
                plans.push((rank(&toy, runs), runs.to_vec()));
            }
            (ever_placed.iter_mut().zip(runs)).for_each(|(ever, run)| *ever |= run.is_some());
        });
        let (best, best_runs) = plans.iter().max_by_key(|it| it.0).unwrap();
        let reaches = |effort| {
            let plan = with_effort(effort, &toy.to_string());
            let (found, summary) = (rank(&toy, &accepted(&toy, &plan)), plan.summary());
            for (task, &ever) in plan.scenario().task_ids().zip(&ever_placed) {
                let is_wrong = ever && plan.status(task) == Status::Infeasible;
                assert!(!is_wrong, "{}", csv(&plan));
            }
            for ((_, (mandatory, value, ..)), runs) in plans.iter().filter(|it| it.0.0 >= found.0) {
                assert!(summary.mandatory_bound >= *mandatory, "{summary}\n{runs:?}");
                let is_bounded = in_parts(summary.value_bound) >= *value;
                assert!(is_bounded || *mandatory < found.1.0, "{summary}\n{runs:?}");
            }
            assert!(
                found >= *best || !summary.optimal,
                "{summary}\n{best_runs:?}"
            );
            found >= *best && (summary.out_of_range.is_empty() || best.0 < 0)
        };
        assert!(
            [0, 2, 20, 200].into_iter().any(reaches),
            "{best:?} {best_runs:?}"
        );
    });
}

#[test]
fn more_effort_is_never_worse_and_every_plan_loads_again() {
    let mut improved = 0;
    for_toys(32, 16, |toy, _| {
        let text = toy.to_string();
        let ranks = [0, 1, 2].map(|effort| {
            let plan = with_effort(effort, &text);
            let runs = accepted(&toy, &plan);
            assert_eq!(accepted(&toy, &load(&text, csv(&plan)).unwrap()), runs);
            rank(&toy, &runs)
        });
        assert!(ranks.is_sorted(), "{ranks:?}");
        improved += usize::from(ranks[0] < ranks[2]);
    });
    assert!(improved >= 10, "only {improved} plans improved");
}

#[test]
fn a_search_from_a_plan_ends_with_one_that_is_no_worse() {
    for_toys(32, 10, |toy, seed| {
        let start = with_effort(1, &toy.to_string());
        let mut planner = Planner::default();
        planner.effort(seed / 16 % 2).seed(1).start(start.clone());
        let plan = planner.plan(start.scenario().clone()).unwrap();
        assert!(rank(&toy, &accepted(&toy, &plan)) >= rank(&toy, &runs_of(&start)));
    });
}

#[test]
fn a_searched_plan_leaves_out_nothing_that_fits_and_gains() {
    for_toys(48, 12, |toy, _| {
        let toy = with_simple_instants(toy);
        let plan = with_effort(1, &toy.to_string());
        let runs = runs_of(&plan);
        // A task that trades one excursion for another is left to the search.
        let extremes =
            |runs: &[_]| Vec::from_iter((1..toy.stores.len()).map(|it| toy.extremes(it, runs)));
        for task in (0..runs.len()).filter(|&it| runs[it].is_none()) {
            let mut more = runs.clone();
            for run in toy.runs(task) {
                more[task] = Some(run);
                let is_harmless = is_in_range(&toy, &more) || extremes(&more) == extremes(&runs);
                let gains = toy.allows(&more) && rank(&toy, &more) > rank(&toy, &runs);
                assert!(
                    !(gains && is_harmless),
                    "t{task} fits as {run:?}\n{}",
                    csv(&plan)
                );
            }
        }
    });
}

#[test]
fn plans_off_whole_seconds_keep_the_rules() {
    for_toys(32, 12, |mut toy, seed| {
        // With a motion and no time step, the grid has milliseconds.
        toy.time_step = None;
        let first = &mut toy.tasks[0];
        (first.options.iter_mut().chain([&mut first.terms]))
            .for_each(|it| it.duration += SECOND / 10);
        let plan = with_effort(seed / 16 % 2, &toy.to_string());
        assert!(toy.allows(&runs_of(&plan)), "{}", csv(&plan));
    });
}

/// A scenario in which a task is free of the resources and the stores that its reason names, and of
/// its links if that names a task.
fn relaxed(toy: &Toy, task: usize, reason: &str) -> Toy {
    let names = |name: String| {
        reason
            .split([' ', ',', ';', ':', '\''])
            .any(|it| it == name)
    };
    let mut toy = toy.clone();
    for (index, it) in toy.tasks.iter_mut().enumerate() {
        let is_named = |other: usize| other != task && names(format!("t{other}"));
        (it.links).retain(|link| match index == task {
            true => !is_named(link.other),
            false => link.other != task || !is_named(index),
        });
    }
    let task = &mut toy.tasks[task];
    for terms in task.options.iter_mut().chain([&mut task.terms]) {
        terms.needs.retain(|it| !names(format!("r{}", it.resource)));
        terms.changes.retain(|it| !names(store_name(it.store)));
        terms.flows.retain(|it| !names(store_name(it.0)));
    }
    toy
}

#[test]
fn a_task_fits_once_what_its_reason_names_is_gone() {
    let mut tried = 0;
    for_toys(96, 10, |toy, seed| {
        let toy = with_simple_instants(toy);
        let plan = with_effort(seed / 16 % 2, &toy.to_string());
        let deferred = plan.scenario().task_ids();
        for id in deferred.filter(|&it| plan.status(it) == Status::Deferred) {
            let (task, reason) = (id.index(), plan.reason(id).unwrap());
            let fits = |toy: &Toy, run| {
                let mut runs = runs_of(&plan);
                runs[task] = Some(run);
                toy.allows(&runs)
            };
            let (story, freer) = (
                format!("t{task}\n{}", csv(&plan)),
                relaxed(&toy, task, reason),
            );
            let time = reason.split_once("fit at ").map(|it| it.1.parse::<i128>());
            if let Some(Ok(start)) = time {
                let mut there = toy
                    .runs(task)
                    .into_iter()
                    .filter(|it| it.start == start * SECOND);
                assert!(there.any(|run| fits(&toy, run)), "{story}");
            } else if toy.tasks[task]
                .links
                .iter()
                .all(|it| runs_of(&plan)[it.other].is_some())
            {
                // Where links leave no room, nothing else is looked into.
                let is_linked = ["; then ", "contradict"]
                    .iter()
                    .any(|it| reason.contains(it));
                let names_placed = (runs_of(&plan).iter().enumerate())
                    .any(|(it, run)| run.is_some() && reason.contains(&format!(" t{it}")));
                let is_freed = freer.runs(task).into_iter().any(|run| fits(&freer, run));
                assert!(is_freed || (is_linked && names_placed), "{story}");
                // Only its worth, or a driven store, keeps out a task that could run.
                let is_free = toy.runs(task).into_iter().any(|run| fits(&toy, run));
                let may_be_left = toy.rules.contains(&Rule::Preferences)
                    || toy.stores.iter().any(Store::is_driven);
                assert!(!is_free || may_be_left || time.is_some(), "{story}");
                tried += 1;
            }
        }
    });
    assert!(tried > 100, "{tried}");
}

#[test]
fn threads_change_nothing() {
    for seed in seeds(1) {
        // Large enough to be cut into pieces, and small enough not to be.
        for count in [300, 30] {
            let text = Toy::with_rules(seed, count, &Rule::ALL).roomy().to_string();
            let [one, three] = [1, 3].map(|threads| {
                let mut planner = Planner::default();
                planner.threads(NonZeroUsize::new(threads).unwrap());
                csv(&planned(planner.effort(2).seed(seed), &text))
            });
            assert_eq!(one, three);
            assert!(count == 30 || one != csv(&with_effort(0, &text)));
        }
    }
}

/// Each `?` is a number, which is usually the one after it.
const EXTREMES: &str = "horizon ?900
    store cell capacity ?100 initial ?1 floor ?1 clamp top\n store_flow cell ?2/h 0 ?500
    store_flow cell -?1/d ?10 inf\n store disk capacity ?50
    resource arm capacity 2 initial x\n resource_capacity arm ?1 ?20 ?300\n transition arm * y ?5
    motion arm speed ?2 acceleration ?1 settle ?1
    task a duration ?30 min ?1\n require a arm 1 setup ?2 in x\n position a arm ?3 -?4
    flow a disk ?1\n flow a cell -?0.001\n task_due a ?40 late ?1/min early ?0.5
    task b duration ?10\n task_mandatory b true\n require b arm 1 in y
    position b arm 0 at -?5\n position b arm ?7 at ?60
    option b o priority ?2\n option_flow b o disk -?1\n option_change b o cell ?1 at end
    task c duration ?4\n task_priority c -?1\n flow c cell ?3\n change c disk ?9 at start
    precedence a b from start to end lag -?3 max_lag ?700\n spacing c a lag -inf max_lag ?100";

#[test]
fn extreme_numbers_neither_overflow_nor_break_a_rule() {
    let odd = "1e-300 1e-9 0.3333333333333333 0.30000000000000004 1234567.890123456789 1e9 1e15 1e19 1e99 1e300";
    let odd = Vec::from_iter(odd.split(' '));
    let (mut planned, mut failed) = (0, Vec::new());
    // The last two have a value and a travel time beyond every double.
    for seed in seeds(150).chain([677, 1750]) {
        let (mut random, mut parts) = (Generator::new(seed), EXTREMES.split('?'));
        let (mut text, chance) = (
            parts.next().unwrap().to_owned(),
            [0.04, 0.1, 0.3][seed as usize % 3],
        );
        for part in parts {
            let rest = part.trim_start_matches(|it: char| it.is_ascii_digit() || it == '.');
            let number = odd[random.below(odd.len())];
            text.extend(if random.chance(chance) {
                [number, rest]
            } else {
                [part, ""]
            });
        }
        // Some are refused, as when a floor is above its capacity.
        if crate::scenario::Scenario::parse(&text).is_ok() {
            planned += 1;
            let result = catch_unwind(|| {
                let plan = with_effort(u64::from(seed % 4 == 0), &text);
                let summary = load(&text, csv(&plan)).unwrap().summary().to_string();
                assert!(!summary.contains("NaN"), "{summary}");
            });
            failed.extend(
                result
                    .inspect_err(|_| eprintln!("seed {seed}\n{text}"))
                    .err()
                    .map(|_| seed),
            );
        }
    }
    assert!(failed.is_empty() && planned > 50, "{failed:?} of {planned}");
}
