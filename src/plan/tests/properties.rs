//! What holds for every scenario, tried on seeded random ones.

use std::num::NonZeroUsize;
use std::ops::ControlFlow;

use super::{csv, planned, scenario, with_effort};
use crate::plan::{Planner, Progress, Status, check};
use crate::testing::{Generator, PARTS, Rank, Run, SECOND, Toy, runs_of, seeds};

fn rank(progress: &Progress) -> Rank {
    let value = (progress.value * PARTS as f64).round() as i64;
    let finish = std::cmp::Reverse(progress.makespan.to_f64() as i64);
    (
        progress.mandatory_placed,
        value,
        progress.tasks_placed,
        finish,
    )
}

/// Compares the search, its statuses and its bounds with every valid plan.
fn compare_with_brute_force(toy: &Toy) {
    let (mut ranks, mut ever_placed) = (Vec::new(), vec![false; toy.tasks.len()]);
    toy.every_plan(|runs| {
        ranks.push(toy.rank(runs));
        for (ever, run) in ever_placed.iter_mut().zip(runs) {
            *ever |= run.is_some();
        }
    });
    let best = *ranks.iter().max().unwrap();
    let until_best = |progress: &Progress| match rank(progress) == best {
        true => ControlFlow::Break(()),
        false => ControlFlow::Continue(()),
    };
    let mut planner = Planner::default();
    let plan = (planner.effort(3000)).plan_with(scenario(&toy.to_string()), until_best);
    let plan = plan.unwrap();
    assert!(toy.allows(&runs_of(&plan)), "{toy}");
    assert_eq!(toy.rank(&runs_of(&plan)), best, "{toy}");
    for (task, ever) in plan.scenario().task_ids().zip(ever_placed) {
        assert!(!ever || plan.status(task) != Status::Infeasible, "{toy}");
    }
    let summary = plan.summary();
    assert!(summary.mandatory_bound >= best.0, "{toy}");
    let most_value = ranks.iter().map(|rank| rank.1).max().unwrap();
    assert!(
        (summary.value_bound * PARTS as f64).round() as i64 >= most_value,
        "{toy}"
    );
    assert!(
        summary
            .makespan_bound
            .is_none_or(|bound| bound <= summary.makespan),
        "{toy}"
    );
}

#[test]
fn tiny_scenarios_get_the_best_plan_and_true_bounds() {
    for seed in seeds(400) {
        compare_with_brute_force(&Toy::mixed(seed, 4));
    }
}

#[test]
fn so_do_those_with_a_time_step_pins_and_a_horizon() {
    for seed in seeds(400) {
        compare_with_brute_force(&Toy::timed(seed, 4));
    }
}

#[test]
fn projects_and_shops_keep_to_a_time_step() {
    for seed in seeds(10) {
        let mut toy = Toy::project(seed, 10, 6);
        toy.tasks.iter_mut().for_each(|it| it.terms.duration *= 2);
        toy.resources.iter_mut().for_each(|it| it.capacity = 3);
        toy.time_step = Some(2 * SECOND);
        let runs = runs_of(&with_effort(4, &toy.to_string()));
        assert!(
            runs.iter().all(Option::is_some) && toy.allows(&runs),
            "{toy}"
        );
    }
}

#[test]
fn tiny_projects_get_the_best_plan_and_true_bounds() {
    for seed in seeds(20) {
        compare_with_brute_force(&Toy::project(seed, 4, 2));
    }
}

#[test]
fn the_bound_on_mandatory_tasks_is_true_and_often_met() {
    let (mut short, mut proved) = (0, 0);
    for seed in seeds(300) {
        let (mut toy, mut most) = (Toy::mixed(seed, 4), 0);
        toy.tasks.iter_mut().for_each(|task| task.mandatory = true);
        toy.every_plan(|runs| most = most.max(toy.rank(runs).0));
        let summary = with_effort(0, &toy.to_string()).summary().clone();
        assert!(summary.mandatory_bound >= most, "{toy}");
        // Those that are infeasible by themselves need no further proof.
        if most < 4 - summary.tasks_infeasible {
            short += 1;
            proved += usize::from(summary.mandatory_bound == most);
        }
    }
    assert!(short > 30 && 3 * proved > short, "{proved} of {short}");
}

#[test]
fn a_searched_plan_leaves_out_nothing_that_fits_as_it_stands() {
    for seed in seeds(40) {
        let toy = [Toy::mixed, Toy::timed][seed as usize % 2](seed, 16);
        let runs = runs_of(&with_effort(1 + seed % 3, &toy.to_string()));
        for task in (0..runs.len()).filter(|&it| runs[it].is_none()) {
            let mut more = runs.clone();
            for run in toy.runs(task) {
                more[task] = Some(run);
                assert!(!toy.allows(&more), "t{task} fits as {run:?}\n{toy}");
            }
        }
    }
}

#[test]
fn the_greedy_plan_is_that_of_the_oracle() {
    for seed in seeds(150) {
        for toy in [Toy::mixed(seed, 12), Toy::project(seed, 6, 4)] {
            let plan = with_effort(0, &toy.to_string());
            assert_eq!(runs_of(&plan), toy.greedy(), "{toy}");
        }
    }
}

#[test]
fn the_checker_accepts_exactly_the_valid_plans() {
    let mut verdicts = [0; 2];
    for seed in seeds(100) {
        let toy = [Toy::mixed, Toy::timed][seed as usize % 2](seed, 8);
        let mut random = Generator::new(seed);
        let (scenario, greedy) = (scenario(&toy.to_string()), toy.greedy());
        for _ in 0..20 {
            let (mut runs, task) = (greedy.clone(), random.below(greedy.len()));
            let mut nudge = || [-SECOND, 0, 0, 0, 0, SECOND][random.below(6)];
            let (early, late) = (nudge(), nudge());
            let choices = toy.runs(task);
            runs[task] = choices.get(random.below(choices.len())).map(|run| Run {
                start: run.start + early,
                end: run.end + late,
                ..*run
            });
            let placements: Vec<_> = runs.iter().map(|run| run.map(Run::placement)).collect();
            let accepted = check::faults(&scenario, &placements).is_empty();
            assert_eq!(accepted, toy.allows(&runs), "{toy}{runs:?}");
            verdicts[usize::from(accepted)] += 1;
        }
    }
    assert!(verdicts.iter().all(|&count| count > 200), "{verdicts:?}");
}

#[test]
fn each_round_leaves_a_valid_plan_that_is_no_worse() {
    let mut improved = 0;
    for seed in seeds(12) {
        let longest = [5, 30, 60][seed as usize % 3];
        for toy in [
            Toy::mixed(seed, 20),
            Toy::timed(seed, 20),
            Toy::project(seed, 14, longest),
        ] {
            let mut ranks = Vec::new();
            let plan =
                (Planner::default().effort(6)).plan_with(scenario(&toy.to_string()), |now| {
                    ranks.push(rank(now));
                    ControlFlow::Continue(())
                });
            let runs = runs_of(&plan.unwrap());
            assert!(toy.allows(&runs), "{toy}");
            assert!(ranks.is_sorted(), "{toy}");
            assert_eq!(ranks[0], toy.rank(&toy.greedy()), "{toy}");
            assert_eq!(ranks.last(), Some(&toy.rank(&runs)), "{toy}");
            improved += usize::from(ranks[0] < toy.rank(&runs));
        }
    }
    assert!(improved >= 18, "only {improved} plans improved");
}

#[test]
fn threads_change_nothing() {
    for seed in seeds(1) {
        // Large enough to be cut into pieces; two chains; and the two decoders.
        let (cut, whole) = (Toy::mixed(seed, 400), Toy::mixed(seed, 30));
        for toy in [
            cut,
            whole,
            Toy::project(seed, 30, 9),
            Toy::project(seed, 30, 99),
        ] {
            let [one, three] = [1, 3].map(|threads| {
                let mut planner = Planner::default();
                planner.threads(NonZeroUsize::new(threads).unwrap());
                planned(planner.effort(3).seed(seed), &toy.to_string())
            });
            assert_eq!(csv(&one), csv(&three));
            assert_ne!(csv(&one), csv(&with_effort(0, &toy.to_string())));
        }
    }
}
