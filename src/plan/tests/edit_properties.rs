//! What holds for every edit of every plan, tried on seeded random ones.

use std::cmp::Reverse;
use std::num::NonZeroUsize;

use super::edits::draft;
use super::rule_properties::{for_toys, with_simple_instants};
use super::{csv, load, with_effort};
use crate::plan::{Draft, Plan, PlanError, Planner};
use crate::sim::Simulation;
use crate::testing::{Generator, PARTS, Run, SECOND, Toy, runs_of, seeds};

type Runs = [Option<Run>];

/// A greedy plan in which some rows were changed, and some pinned.
struct Edit {
    toy: Toy,
    runs: Vec<Option<Run>>,
    pins: Vec<bool>,
}

impl Edit {
    /// Each of the `edits` puts a task where it could run alone, or takes it out.
    fn new(toy: Toy, seed: u64, edits: usize) -> Self {
        let (mut random, count) = (Generator::new(!seed), toy.tasks.len());
        let mut runs = runs_of(&with_effort(0, &toy.to_string()));
        let mut pins = Vec::from_iter((0..count).map(|_| random.chance(0.1)));
        for _ in 0..edits {
            let task = random.below(count);
            let choices = toy.runs(task);
            runs[task] = choices.get(random.below(choices.len() + 1)).copied();
            pins[task] = random.chance(0.7);
        }
        Self { toy, runs, pins }
    }

    fn file(&self) -> String {
        let mut text = String::from("task,pin,status,option,start,end\n");
        for (task, (run, pin)) in self.runs.iter().zip(&self.pins).enumerate() {
            let cells = run.map_or("deferred".into(), |run| {
                let option = run.option.map(|it| format!("o{it}")).unwrap_or_default();
                format!(
                    "placed,{option},{},{}",
                    run.start / SECOND,
                    run.end / SECOND
                )
            });
            text += &format!("t{task},{pin},{cells}\n");
        }
        text
    }

    fn draft(&self) -> Draft {
        draft(&self.toy.to_string(), &self.file()).unwrap().0
    }

    fn keeps_pins(&self, runs: &Runs) -> bool {
        (0..runs.len()).all(|task| !self.pins[task] || runs[task] == self.runs[task])
    }

    fn changes(&self, runs: &Runs) -> usize {
        runs.iter()
            .zip(&self.runs)
            .filter(|(new, old)| new != old)
            .count()
    }

    /// Mandatory tasks kept, then few changes, then value.
    fn rank_as_mended(&self, runs: &Runs) -> (usize, Reverse<usize>, i64) {
        let is_kept = |&task: &usize| {
            self.toy.tasks[task].mandatory && runs[task].and(self.runs[task]).is_some()
        };
        let kept = (0..runs.len()).filter(is_kept).count();
        (kept, Reverse(self.changes(runs)), self.toy.rank(runs).1)
    }

    /// Mandatory tasks, then value less the cost of the changes, then few changes.
    fn rank_at_cost(&self, runs: &Runs, cost: i64) -> (usize, i64, Reverse<usize>) {
        let ((mandatory, value, ..), changes) = (self.toy.rank(runs), self.changes(runs));
        (
            mandatory,
            value - cost * PARTS * changes as i64,
            Reverse(changes),
        )
    }

    /// The runs of a result, once they are seen to be valid and to keep the pins.
    fn checked(&self, result: Result<Plan, PlanError>) -> Option<Vec<Option<Run>>> {
        let plan = match result {
            Err(PlanError::Pins(faults)) if !faults.is_empty() => return None,
            result => result.unwrap(),
        };
        let runs = runs_of(&plan);
        assert!(self.toy.allows(&runs) && self.keeps_pins(&runs), "{self}");
        assert!(
            plan.scenario()
                .task_ids()
                .map(|it| plan.is_pinned(it))
                .eq(self.pins.clone())
        );
        assert!(
            plan.summary()
                .tasks_changed
                .is_none_or(|it| it == self.changes(&runs))
        );
        Some(runs)
    }

    fn best<R: Ord>(&self, rank: impl Fn(&Runs) -> R) -> Option<R> {
        let mut best = None;
        (self.toy)
            .every_plan(|runs| best = best.take().max(self.keeps_pins(runs).then(|| rank(runs))));
        best
    }
}

impl std::fmt::Display for Edit {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{}{}", self.toy, self.file())
    }
}

/// A pinned row that keeps out a task which the scenario pins is refused.
fn without_pins(mut toy: Toy) -> Toy {
    toy.tasks.iter_mut().for_each(|task| task.pin = None);
    toy
}

fn at_cost(cost: i64, effort: u64) -> Planner {
    let mut planner = Planner::default();
    planner.effort(effort).change_cost(cost as f64).unwrap();
    planner
}

#[test]
fn tiny_plans_are_mended_with_the_fewest_changes() {
    let toys = seeds(150).map(|seed| (seed, Toy::mixed(seed, 4)));
    for (seed, toy) in toys.chain(seeds(6).map(|seed| (seed, Toy::project(seed, 4, 2)))) {
        let edit = Edit::new(toy, seed, 2);
        let mended = edit.checked(Planner::default().effort(4).mend(&edit.draft()));
        let rank = |runs: &Runs| edit.rank_as_mended(runs);
        assert_eq!(mended.as_deref().map(rank), edit.best(rank), "{edit}");
    }
}

#[test]
fn tiny_plans_get_just_the_changes_that_pay() {
    for seed in seeds(50) {
        let (edit, cost) = (Edit::new(Toy::mixed(seed, 4), seed, 2), seed as i64 % 5);
        let mended = edit.checked(at_cost(cost, 3).mend(&edit.draft()));
        let rank = |runs: &Runs| edit.rank_at_cost(runs, cost);
        assert_eq!(
            mended.as_deref().map(rank),
            edit.best(rank),
            "{cost}\n{edit}"
        );
    }
}

#[test]
fn a_valid_plan_is_mended_to_itself() {
    for seed in seeds(40) {
        let edit = Edit::new(Toy::mixed(seed, 30), seed, 0);
        let mended = edit.checked(Planner::default().mend(&edit.draft()));
        assert_eq!(mended.as_ref(), Some(&edit.runs), "{edit}");
    }
}

#[test]
fn a_plan_without_pins_can_always_be_mended() {
    for seed in seeds(40) {
        let mut edit = Edit::new(Toy::mixed(seed, 30), seed, 25);
        edit.pins.fill(false);
        let mended = Planner::default().effort(seed % 2).mend(&edit.draft());
        assert!(edit.checked(mended).is_some(), "{edit}");
    }
}

#[test]
fn a_search_from_a_plan_keeps_its_pins_and_makes_no_change_that_does_not_pay() {
    for seed in seeds(8) {
        let (edit, cost) = (Edit::new(Toy::mixed(seed, 24), seed, 0), seed as i64 % 4);
        let start = load(&edit.toy.to_string(), edit.file()).unwrap();
        let from_start = |planner: &mut Planner| {
            let plan = planner.start(start.clone()).plan(start.scenario().clone());
            edit.checked(plan).unwrap()
        };
        let free = from_start(Planner::default().effort(2));
        assert!(edit.toy.rank(&free) >= edit.toy.rank(&edit.runs), "{edit}");
        let runs = from_start(&mut at_cost(cost, 1));
        let rank = edit.rank_at_cost(&runs, cost);
        assert!(rank >= edit.rank_at_cost(&edit.runs, cost), "{edit}");
        for task in (0..runs.len()).filter(|&it| runs[it] != edit.runs[it]) {
            let mut undone = runs.clone();
            undone[task] = edit.runs[task];
            assert!(
                !edit.toy.allows(&undone) || edit.rank_at_cost(&undone, cost) < rank,
                "{edit}"
            );
        }
    }
}

#[test]
fn a_mended_plan_depends_on_its_effort_and_not_on_threads() {
    for seed in seeds(4) {
        let draft = Edit::new(Toy::mixed(seed, 24), seed, 3).draft();
        for mut planner in [Planner::default(), at_cost(1, 2)] {
            let Ok(first) = planner.mend(&draft) else {
                continue;
            };
            planner.threads(NonZeroUsize::new(3).unwrap());
            let again = planner.effort(first.summary().effort.unwrap()).mend(&draft);
            assert_eq!(csv(&again.unwrap()), csv(&first));
        }
    }
}

#[test]
fn a_replan_keeps_what_is_frozen_or_pinned_and_pays_for_its_changes() {
    for seed in seeds(20) {
        let (edit, freeze) = (Edit::new(Toy::mixed(seed, 16), seed, 0), seed as i64 % 7);
        let plan = load(&edit.toy.to_string(), edit.file()).unwrap();
        let mut simulation = Simulation::with_plan(&plan, 0).unwrap();
        simulation.advance_to(2.5).unwrap();
        let cost = (seed % 2 == 0).then_some(2);
        let mut planner = cost.map_or_else(Planner::default, |cost| at_cost(cost, 1));
        simulation
            .replan(planner.effort(2).freeze(freeze as f64).unwrap())
            .unwrap();
        let runs = runs_of(&simulation.plan());
        assert!(edit.toy.allows(&runs) && edit.keeps_pins(&runs), "{edit}");
        let thaw = 5 * SECOND / 2 + i128::from(freeze) * SECOND;
        for (new, old) in runs.iter().zip(&edit.runs).filter(|(new, old)| new != old) {
            assert!(new.iter().chain(old).all(|run| run.start >= thaw), "{edit}");
        }
        let rank = |runs: &Runs| cost.map(|cost| edit.rank_at_cost(runs, cost));
        assert!(rank(&runs) >= rank(&edit.runs), "{edit}");
    }
}

#[test]
fn tiny_plans_under_every_rule_are_mended_with_the_fewest_changes() {
    for_toys(32, 4, |toy, seed| {
        let edit = Edit::new(without_pins(with_simple_instants(toy)), seed, 2);
        let mended = edit.checked(Planner::default().effort(4).mend(&edit.draft()));
        let excess = |runs: &Runs| Reverse((edit.toy.excess(runs) * 1e5).round() as i64);
        let rank = |runs: &Runs| (excess(runs), edit.rank_as_mended(runs));
        assert_eq!(
            mended.as_deref().map(rank),
            edit.best(rank),
            "{}",
            edit.file()
        );
    });
}

#[test]
fn under_every_rule_a_plan_without_pins_can_be_mended_and_a_valid_one_stays() {
    for_toys(16, 16, |toy, seed| {
        let toy = without_pins(toy);
        let valid = Edit::new(toy.clone(), seed, 0);
        let mended = valid.checked(Planner::default().effort(1).mend(&valid.draft()));
        let is_flagged = toy.excess(&valid.runs) > 0.0;
        assert!(
            mended.unwrap() == valid.runs || is_flagged,
            "{}",
            valid.file()
        );
        let mut edit = Edit::new(toy, seed, 12);
        edit.pins.fill(false);
        let mended = Planner::default().effort(seed / 16 % 2).mend(&edit.draft());
        assert!(edit.checked(mended).is_some(), "{}", edit.file());
    });
}
