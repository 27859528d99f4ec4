//! Lazy clause generation (Ohrimenko, Stuckey and Codish, 2009), as Schutt, Feydy, Stuckey and Wallace
//! (2013) apply it to projects with minimum and maximum time lags.
//!
//! It looks for starts at which all of some tasks fit, and then for an earlier finish. Decisions
//! narrow the starts, the lags and the resources propagate them, and each dead end is learnt as a
//! clause. The search is complete, so in the end it proves that nothing is left to find. It chooses
//! no options or lengths: those come from the best plan.

mod activity;
mod arcs;
mod clauses;
mod descent;
mod orders;
mod project;
mod solver;
#[cfg(test)]
mod tests;
mod timetable;
mod trail;

use super::rng::Rng;
use super::workers::Workers;
use crate::plan::bound::Bounds;
use crate::plan::problem::Problem;
use crate::plan::room::Room;
use crate::plan::schedule::Schedule;
use crate::plan::slot::{Limits, Slot};
use crate::plan::time::{FOREVER, Span, Ticks};
use activity::Focus;
use descent::Descent;
use project::{Project, Shape};
use solver::State;

/// A solver's work in one round, for each task up to so many.
const WORK_PER_TASK: u64 = 10_000;
const MOST_COUNTED: usize = 300;

/// Which tasks are to be placed.
#[derive(Clone, Copy, PartialEq)]
enum Goal {
    Mandatory,
    Everything,
    /// Those of the best plan, with an earlier finish.
    Placed,
}

struct Attempt {
    project: Project,
    /// Two, to keep two threads busy.
    descents: [Descent; 2],
}

#[derive(Default)]
pub(super) struct LazyClause {
    attempt: Option<Attempt>,
    /// By goal, the last tasks for which nothing was left to find.
    exhausted: [Option<Vec<Shape>>; 3],
}

impl LazyClause {
    /// `None` if the problem has a rule that it does not know, or suits other methods better.
    pub fn new(problem: &Problem) -> Option<Self> {
        let suits = problem.constraints.temporal.has_general_links;
        (suits && project::can_model(problem)).then(Self::default)
    }

    /// Whether it has anything to look for, and if so whether that would be the best of all plans.
    pub fn prospect(&self, best: &Schedule, bounds: &Bounds) -> Option<bool> {
        let (_, tasks) = self.goal(best, bounds)?;
        Some(leaves_no_choice(best.problem(), bounds, &tasks))
    }

    /// The first goal that may still be reached, with its tasks.
    fn goal(&self, best: &Schedule, bounds: &Bounds) -> Option<(Goal, Vec<Shape>)> {
        let (problem, tally, complete) = (best.problem(), best.tally(), bounds.complete);
        let may_have_all_mandatory =
            bounds.most_mandatory(problem, tally.mandatory) == complete.mandatory;
        let may_have_all = may_have_all_mandatory && bounds.worth == complete.worth;
        let goals = [
            (
                Goal::Mandatory,
                may_have_all_mandatory && tally.mandatory < complete.mandatory,
            ),
            (
                Goal::Everything,
                may_have_all && tally.placed < complete.placed,
            ),
            (Goal::Placed, tally.placed > 0),
        ];
        let open = goals.into_iter().filter(|it| it.1);
        let mut open = open.filter_map(|(goal, _)| Some((goal, shapes(best, bounds, goal)?)));
        open.find(|(_, tasks)| !self.exhausted.iter().flatten().any(|it| it == tasks))
    }

    /// Gives the plans that it found. `None` if time ran out.
    pub fn round<'p>(
        &mut self,
        best: &Schedule<'p>,
        bounds: &Bounds,
        workers: &Workers,
        rng: &mut Rng,
    ) -> Option<Vec<Schedule<'p>>> {
        let problem = best.problem();
        let (goal, tasks) = self.goal(best, bounds).expect("it has a prospect");
        if self
            .attempt
            .as_ref()
            .is_none_or(|it| it.project.tasks != tasks)
        {
            self.attempt = Project::new(problem, tasks.clone()).map(|project| Attempt {
                descents: [Focus::Even, Focus::Orders]
                    .map(|focus| Descent::new(&project, focus, rng.fork())),
                project,
            });
        }
        let Some(Attempt { project, descents }) = &mut self.attempt else {
            self.exhausted[goal as usize] = Some(tasks);
            return Some(Vec::new());
        };
        if goal == Goal::Placed {
            let solution = solution_of(project, best);
            descents.iter_mut().for_each(|it| it.offer(&solution));
        }
        let work = WORK_PER_TASK * tasks.len().min(MOST_COUNTED) as u64;
        let ends = workers.map(descents.iter_mut().collect(), |it| {
            it.run(project, work, workers)
        });
        ends.into_iter().collect::<Option<()>>()?;
        let solutions = descents.iter().filter_map(|it| it.guide.as_ref());
        let found = solutions.min_by_key(|it| it.last());
        let is_refuted = descents.iter().any(|it| it.state == State::Refuted);
        if let Some(solution) = found
            && is_refuted
            && project.is_exact
            && leaves_no_choice(problem, bounds, &tasks)
        {
            bounds.prove_finish(solution[tasks.len()] * project.unit);
        }
        let plans = Vec::from_iter(found.map(|it| plan_of(problem, project, it)));
        if is_refuted || descents.iter().all(|it| it.state == State::Stuck) {
            (self.exhausted[goal as usize], self.attempt) = (Some(tasks), None);
        }
        Some(plans)
    }
}

/// The tasks of a goal, as the best plan has them, or else in the mode that earns most and is
/// shortest. `None` if one has no room even alone.
fn shapes(best: &Schedule, bounds: &Bounds, goal: Goal) -> Option<Vec<Shape>> {
    let problem = best.problem();
    let is_wanted = |task: usize| match goal {
        Goal::Mandatory => bounds.prospects[task].is_ok() && problem.tasks[task].reward.mandatory,
        Goal::Everything => bounds.prospects[task].is_ok(),
        Goal::Placed => best.slot(task).is_some(),
    };
    let mut wanted = Vec::from_iter((0..problem.tasks.len()).map(is_wanted));
    problem.add_ancestors(&mut wanted);
    let shape = |task: usize| {
        let alone = |mode| Room::empty(problem).longest(task, mode, Limits::NONE, FOREVER);
        let merit = |&slot: &Slot| (-problem.worth(task, slot), slot.run.length());
        let slot = (best.slot(task))
            .or_else(|| problem.modes_of(task).filter_map(alone).min_by_key(merit))?;
        Some((task, slot.shifted(-slot.run.from)))
    };
    (0..wanted.len())
        .filter(|&task| wanted[task])
        .map(shape)
        .collect()
}

/// Whether these are all the tasks that can be placed, and none could have another mode or length.
fn leaves_no_choice(problem: &Problem, bounds: &Bounds, tasks: &[Shape]) -> bool {
    let is_rigid = |&(task, Slot { run, .. }): &Shape| {
        problem.modes_of(task).len() == 1 && problem.lengths(task) == Span::new(run.to, run.to)
    };
    let possible = bounds.prospects.iter().flatten().count();
    tasks.len() == possible && possible == bounds.complete.placed && tasks.iter().all(is_rigid)
}

/// The starts and the finish of a plan that has the project's tasks.
fn solution_of(project: &Project, plan: &Schedule) -> Vec<Ticks> {
    let runs = project
        .tasks
        .iter()
        .filter_map(|it| Some(plan.slot(it.0)?.run));
    let finish = runs.clone().map(|run| run.to).fold(0, Ticks::max) + project.unit - 1;
    (runs.map(|run| run.from).chain([finish]))
        .map(|time| time / project.unit)
        .collect()
}

fn plan_of<'p>(problem: &'p Problem, project: &Project, solution: &[Ticks]) -> Schedule<'p> {
    let mut plan = Schedule::new(problem);
    for (&(task, slot), start) in project.tasks.iter().zip(solution) {
        plan.set(task, Some(slot.shifted(start * project.unit)));
    }
    plan
}
