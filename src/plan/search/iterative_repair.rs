//! Iterative repair: the search for a plan that has all of some tasks, by a deadline.
//!
//! It comes from the other side than the rest. The wanted tasks are put in whatever that breaks, and
//! min-conflicts moves them until nothing is broken. So it can shift a whole chain, and bring in a
//! task together with the one that supplies it. Each new low in violations is made into a valid
//! plan by dropping what does not fit.

use super::context::Context;
use super::rng::Rng;
use super::rolling::{Goal, Rolling};
use crate::plan::repair;
use crate::plan::schedule::Schedule;
use crate::plan::time::FOREVER;

/// For how many rounds a walk may at first go without a new low.
const PATIENCE: usize = 8;

pub(super) struct IterativeRepair<'p> {
    goal: Goal,
    /// Two, to keep two threads busy. The first begins at the best plan, and the second afresh.
    walks: [Option<Rolling<'p>>; 2],
    /// It grows with each restart.
    patience: usize,
    /// How many walks have been given up.
    failures: usize,
}

impl<'p> IterativeRepair<'p> {
    pub fn new(goal: Goal) -> Self {
        Self {
            goal,
            walks: [None, None],
            patience: PATIENCE,
            failures: 0,
        }
    }

    /// Gives the plans that it found, and whether it came nearer to its goal. `None` if time ran out.
    pub fn round(
        &mut self,
        best: &Schedule<'p>,
        context: &Context,
        rng: &mut Rng,
    ) -> Option<(Vec<Schedule<'p>>, bool)> {
        let (goal, problem) = (self.goal, best.problem());
        for walk in &mut self.walks {
            walk.take_if(|it| it.is_done() || (best.finish()..FOREVER).contains(&it.deadline));
            if walk.take_if(|it| it.age > self.patience).is_some() {
                self.patience += self.patience / 4;
                self.failures += 1;
            }
        }
        // Both walks fail before it asks for less, and after the least it begins again.
        let gain = [problem.small_gain(), problem.small_gain() / 8, 1][self.failures / 2 % 3];
        let deadline = match goal {
            Goal::EarlierFinish => (best.finish() - gain.max(1)).max(context.bounds.finish()),
            Goal::Mandatory | Goal::Everything => FOREVER,
        };
        let jobs = self
            .walks
            .iter_mut()
            .enumerate()
            .map(|(index, it)| (index, it, rng.fork()));
        let found = context.workers.map(jobs.collect(), |(index, walk, rng)| {
            let (is_new, keeps_best) = (walk.is_none(), index == 0 || goal == Goal::EarlierFinish);
            let walk = walk.get_or_insert_with(|| {
                Rolling::new(best, context.bounds, goal, deadline, keeps_best, rng)
            });
            let Some(slots) = walk.round(context.workers)? else {
                return Some((None, walk.age == 0 && !is_new));
            };
            let mut plan = Schedule::with(problem, &repair::repaired(problem, &slots));
            context.completion.complete(&mut plan, context.workers)?;
            Some((Some(plan), !is_new))
        });
        let (plans, nearer): (Vec<_>, Vec<_>) = found.into_iter().collect::<Option<_>>()?;
        Some((
            plans.into_iter().flatten().collect(),
            nearer.contains(&true),
        ))
    }
}
