//! The solver against a list of all plans.

use super::activity::Focus;
use super::descent::Descent;
use super::project::Project;
use super::solver::State;
use super::{Goal, plan_of, shapes};
use crate::plan::bound::Bounds;
use crate::plan::compile::Compiled;
use crate::plan::problem::Problem;
use crate::plan::schedule::Schedule;
use crate::plan::search::rng::Rng;
use crate::plan::search::workers::Workers;
use crate::plan::slot::Slot;
use crate::plan::time::{Span, Ticks};
use crate::plan::{Planner, check};
use crate::scenario::Scenario;
use crate::testing::{Generator, seeds};

const FOCUSES: [Focus; 2] = [Focus::Even, Focus::Orders];
const HORIZON: i64 = 14;

/// A project whose times are multiples of `unit`, but for a setup that is `off` by a little.
fn random_project(random: &mut Generator, count: usize, unit: i64, off: i64) -> String {
    let mut text = String::new();
    let mut say = |chance: f64, random: &mut Generator, line: String| {
        text += &(line + "\n").repeat(random.chance(chance).into());
    };
    let time = |random: &mut Generator, from, to| unit * random.number(from..=to);
    say(
        1.0,
        random,
        "resource r0 capacity 3\nresource r1 capacity 4".into(),
    );
    let (closes, dips) = (time(random, 1, 8), time(random, 0, 6));
    say(0.3, random, format!("outage r0 {closes} {}", closes + unit));
    say(
        0.4,
        random,
        format!("resource_capacity r1 2 {dips} {}", dips + 3 * unit),
    );
    for task in 0..count {
        let (length, opens) = (time(random, 0, 4), time(random, 0, 3));
        say(
            1.0,
            random,
            format!("task t{task} duration {length}\ntask_mandatory t{task} true"),
        );
        let (closes, reopens) = (opens + length + unit, opens + length + 3 * unit);
        let windows =
            format!("task_window t{task} {opens} {closes}\ntask_window t{task} {reopens} inf");
        say(0.2, random, windows);
        for resource in 0..2 {
            let (amount, margin) = (random.number(1..=2), random.below(12));
            let margins = [
                format!(" setup {}", unit + off),
                format!(" teardown {unit}"),
            ];
            let margin = margins.get(margin).map_or("", String::as_str);
            say(
                0.8,
                random,
                format!("require t{task} r{resource} {amount}{margin}"),
            );
        }
        let (other, lag) = (random.below(count), time(random, -4, 1));
        let [from, to] = [(); 2].map(|()| ["start", "end"][random.below(2)]);
        let most = lag + time(random, 1, 2 * count as i64);
        let link = format!("spacing t{task} t{other} from {from} to {to} lag {lag} max_lag {most}");
        say(if other == task { 0.0 } else { 0.6 }, random, link);
    }
    text
}

/// The earliest finish below `best` of all ways to start the tasks from this one on, every `step`.
fn brute_force(schedule: &mut Schedule, task: usize, step: Ticks, mut best: Ticks) -> Ticks {
    let Some(mode) = schedule.problem().modes.get(task) else {
        return schedule.finish().min(best);
    };
    let (limits, mut run) = (schedule.beside_placed(task), Span::new(0, mode.longest));
    while run.to.max(schedule.finish()) < best {
        let slot = Slot { mode: task, run };
        if schedule.room().admits(task, slot, limits) {
            schedule.set(task, Some(slot));
            best = brute_force(schedule, task + 1, step, best);
            schedule.set(task, None);
        }
        run = slot.shifted(step).run;
    }
    best
}

/// The best plan that has every task, if it finds any, and whether it has proved that the best.
fn solve(problem: &Problem, focus: Focus) -> Option<(Schedule<'_>, bool)> {
    let tasks = shapes(
        &Schedule::new(problem),
        &Bounds::of(problem),
        Goal::Everything,
    )?;
    let project =
        Project::new(problem, tasks).filter(|it| it.tasks.len() == problem.tasks.len())?;
    let mut descent = Descent::new(&project, focus, Rng::new(1));
    descent.run(&project, 1 << 21, &Workers::new(1, None));
    let is_proved = project.is_exact && descent.state == State::Refuted;
    Some((plan_of(problem, &project, &descent.guide?), is_proved))
}

fn assert_valid(text: &str, compiled: &Compiled, plan: &Schedule) {
    let scenario = Scenario::parse(text).unwrap();
    let placement = |task: usize| Some(compiled.placement(&scenario, task, plan.slot(task)?));
    let placements = Vec::from_iter((0..plan.slots().len()).map(placement));
    assert_eq!(check::faults(&scenario, &placements), [], "{text}");
}

#[test]
fn it_ends_with_the_earliest_finish_of_all_plans() {
    let (mut solved, mut refuted) = (0, 0);
    for seed in seeds(150) {
        let (unit, step) = [(1, ""), (60, ""), (2, "time_step 2")][seed as usize % 3];
        let project = random_project(&mut Generator::new(seed), 5, unit, 0);
        let text = format!("horizon {}\n{step}\n{project}", HORIZON * unit);
        let compiled = Compiled::from_text(&text);
        let (problem, never) = (&compiled.problem, (HORIZON + 1) * unit);
        let found = solve(problem, FOCUSES[seed as usize % 2]);
        assert!(found.as_ref().is_none_or(|it| it.1), "{text}");
        let plan = found.map(|it| it.0);
        plan.iter()
            .for_each(|it| assert_valid(&text, &compiled, it));
        let least = brute_force(&mut Schedule::new(problem), 0, unit, never);
        assert_eq!(plan.map_or(never, |it| it.finish()), least, "{text}");
        *(if least < never {
            &mut solved
        } else {
            &mut refuted
        }) += 1;
    }
    assert!(solved > 40 && refuted > 10, "{solved}, {refuted}");
}

#[test]
fn setups_off_the_time_step_give_valid_plans_and_no_proof() {
    let mut inexact = 0;
    for seed in seeds(60) {
        let text =
            "time_step 4\n".to_string() + &random_project(&mut Generator::new(seed), 6, 4, -1);
        let compiled = Compiled::from_text(&text);
        if let Some((plan, is_proved)) = solve(&compiled.problem, Focus::Even) {
            assert_valid(&text, &compiled, &plan);
            inexact += usize::from(!is_proved);
        }
    }
    assert!(inexact > 10, "{inexact}");
}

/// Too large to list, but the two kinds of search learn other clauses, and have to agree.
#[test]
fn no_descent_beats_what_the_other_proves_however_fine_the_time() {
    let mut proofs = [0, 0];
    for seed in seeds(16) {
        let (unit, off) = [(1, 0), (1_000_000, 1)][seed as usize % 2];
        let text = random_project(&mut Generator::new(seed), 9, unit, off);
        let compiled = Compiled::from_text(&text);
        let found = FOCUSES.map(|focus| solve(&compiled.problem, focus));
        for (plan, is_proved) in found.iter().flatten() {
            assert_valid(&text, &compiled, plan);
            let is_best = found
                .iter()
                .flatten()
                .all(|it| plan.finish() <= it.0.finish());
            assert!(is_best || !is_proved, "{text}");
            proofs[seed as usize % 2] += usize::from(*is_proved);
        }
    }
    assert!(proofs.iter().all(|&it| it >= 8), "{proofs:?}");
}

#[test]
fn a_proof_ends_the_search_and_becomes_the_bound() {
    // No quick bound sees that `c` cannot run between the others.
    let text = "resource r capacity 1\n spacing a b lag 2 max_lag 2
        task a duration 3\n task b duration 3\n task c duration 3
        require a r 1\n require b r 1\n require c r 1";
    let plan = |effort| {
        Planner::default()
            .effort(effort)
            .plan(Scenario::parse(text).unwrap())
    };
    assert_eq!(plan(0).unwrap().summary().makespan_bound, Some(9.into()));
    let summary = plan(50).unwrap().summary().clone();
    assert_eq!(summary.makespan_bound, Some(11.into()));
    assert!(summary.optimal && summary.effort < Some(50));
}
