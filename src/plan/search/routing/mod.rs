//! Annealing on routes: the search for tasks that each hold one resource, where that slews or changes
//! over, or where they have due times.
//!
//! Each resource has a *route*, its tasks in order, each as early as it can be. For more value it is a
//! team orienteering problem with time windows, and a move is like the string removal of Christiaens and
//! Vanden Berghe (2020). For less lateness or an earlier finish, moves reorder. Tasks that have no place
//! on a route stay where they are, and the schedule has the last word on stores.

mod network;
mod recreation;
mod reorder;
mod routes;
mod walk;

use super::rng::Rng;
use super::workers::Workers;
use crate::plan::bound::Bounds;
use crate::plan::problem::Problem;
use crate::plan::schedule::Schedule;
use walk::Walk;

/// The work of a round for each task on a route, up to so many.
const WORK_PER_TASK: u64 = 250;
const MOST_TASKS: usize = 4000;
/// All but the smallest problems get the work of so many.
const MANY_TASKS: usize = 2000;
/// The rounds of the first cycle of heating and cooling, and how many times as many each later one has.
const FIRST_CYCLE: f64 = 3.0;
const GROWTH: f64 = 2.0;
/// A cycle's first temperature and its last, in the units of the walk.
const HOT: f64 = 0.3;
const COLD: f64 = 0.02;

pub(super) struct Routing<'p> {
    /// By task, whether it can be moved along routes, and how many can.
    is_routed: Vec<bool>,
    count: usize,
    /// Their share of the tasks that can fit.
    pub share: f64,
    walk: Option<Walk<'p>>,
    /// The rounds of this cycle so far, and in all.
    round: u64,
    cycle: u64,
}

impl<'p> Routing<'p> {
    /// `None` if no task has a place on a route.
    pub fn new(problem: &'p Problem, bounds: &Bounds) -> Option<Self> {
        let has_due_times = problem.preferences.iter().any(|it| it.late > 0);
        (has_due_times || !problem.constraints.sequence.lanes().is_empty()).then_some(())?;
        let is_routed = network::routed(problem, bounds);
        let count = is_routed.iter().filter(|&&it| it).count();
        let share = count as f64 / bounds.prospects.iter().flatten().count().max(1) as f64;
        let cycle = (FIRST_CYCLE * count.div_ceil(MOST_TASKS) as f64) as u64;
        (count > 0).then_some(Self {
            is_routed,
            count,
            share,
            walk: None,
            round: 0,
            cycle,
        })
    }

    /// Gives a better plan than `best`, if it finds one. `None` if time ran out.
    pub fn round(
        &mut self,
        best: &Schedule<'p>,
        is_complete: bool,
        workers: &Workers,
        rng: &mut Rng,
    ) -> Option<Vec<Schedule<'p>>> {
        if self.round == self.cycle {
            (self.round, self.cycle) = (0, (self.cycle as f64 * GROWTH) as u64);
            // The others may have moved the tasks that stay where they are.
            self.walk.take_if(|walk| !walk.has_the_rest_of(best));
            self.walk.iter_mut().for_each(|walk| walk.adopt(best));
        }
        let walk = self
            .walk
            .get_or_insert_with(|| Walk::new(best, &self.is_routed, rng.fork()));
        let temperature =
            |round: u64| HOT * libm::pow(COLD / HOT, round as f64 / self.cycle as f64);
        let work = WORK_PER_TASK
            * self
                .count
                .min(MOST_TASKS)
                .max((self.count * self.count).min(MANY_TASKS)) as u64;
        let finish = is_complete.then(|| best.finish().max(1));
        walk.run(
            work,
            [temperature(self.round), temperature(self.round + 1)],
            finish,
            workers,
        )?;
        self.round += 1;
        Some(Vec::from_iter(
            (walk.schedule.score() > best.score()).then(|| walk.schedule.clone()),
        ))
    }
}
