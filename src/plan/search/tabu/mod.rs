//! Tabu search on sequences: the search for an earlier finish, where resources hold one task at a
//! time.
//!
//! It works on a shop, which leaves out all other rules. What it finds there is only an order and a
//! choice of modes, from which serial schedule generation makes a plan that keeps them all.

mod graph;
mod shop;
#[cfg(test)]
mod tests;
mod walker;

use super::context::round_size;
use super::insertion::Inserter;
use super::rng::Rng;
use super::workers::Workers;
use crate::plan::bound::Bounds;
use crate::plan::problem::Problem;
use crate::plan::schedule::Schedule;
use crate::plan::time::Ticks;
use graph::Graph;
use shop::Shop;
use walker::Walker;

/// A walker's work in one round, for each task.
const WORK_PER_TASK: u64 = 4000;
/// After so many steps for each task without a gain, a walker goes back to its best.
const PATIENCE_PER_TASK: u64 = 120;

/// A walker, and the best that it has found since it last began.
struct Run {
    walker: Walker,
    best: Graph,
    /// Steps since that was found.
    age: u64,
}

pub(super) struct Tabu<'p> {
    problem: &'p Problem,
    shop: Shop,
    /// Two, to keep two threads busy.
    runs: Vec<Run>,
}

impl<'p> Tabu<'p> {
    /// `None` if no resource holds one task at a time.
    pub fn new(problem: &'p Problem, bounds: &Bounds) -> Option<Self> {
        Some(Self {
            problem,
            shop: Shop::of(problem, bounds)?,
            runs: Vec::new(),
        })
    }

    /// Whether the shop has every rule of the problem.
    pub fn is_exact(&self) -> bool {
        self.shop.is_exact
    }

    /// Gives the plans that it found, from a `best` that has every task. `None` if time ran out.
    pub fn round(
        &mut self,
        best: &Schedule<'p>,
        workers: &Workers,
        rng: &mut Rng,
    ) -> Option<Vec<Schedule<'p>>> {
        let (shop, problem) = (&self.shop, self.problem);
        let patience = PATIENCE_PER_TASK * problem.tasks.len() as u64;
        while self.runs.len() < 2 {
            let graph = graph_of(shop, best);
            let walker = Walker::new(shop, graph.clone(), rng.fork());
            self.runs.push(Run {
                walker,
                best: graph,
                age: 0,
            });
        }
        for run in self.runs.iter_mut().filter(|run| run.age > patience) {
            if run.best.makespan > best.finish() || !shop.is_exact {
                run.best = graph_of(shop, best);
            }
            (run.walker.graph, run.age) = (run.best.clone(), 0);
            run.walker.aspiration = run.best.makespan;
        }
        let finish = best.finish();
        let plans = workers.map(self.runs.iter_mut().collect(), |run| {
            run.walk(shop, workers)?;
            let is_news = run.best.makespan < finish;
            Some(is_news.then(|| plan_of(problem, shop, &run.best)))
        });
        Some(
            plans
                .into_iter()
                .collect::<Option<Vec<_>>>()?
                .into_iter()
                .flatten()
                .collect(),
        )
    }
}

impl Run {
    fn walk(&mut self, shop: &Shop, workers: &Workers) -> Option<()> {
        let walker = &mut self.walker;
        let most_work = walker.work + WORK_PER_TASK * round_size(shop.ways_of.len());
        while walker.work < most_work {
            if self.age.is_multiple_of(64) {
                workers.in_time()?;
            }
            walker.step(shop);
            self.age += 1;
            if walker.graph.makespan < self.best.makespan {
                (self.best, self.age) = (walker.graph.clone(), 0);
                walker.aspiration = self.best.makespan;
            }
        }
        Some(())
    }
}

fn graph_of(shop: &Shop, plan: &Schedule) -> Graph {
    let way = |task: usize| {
        let (mut ways, mode) = (
            shop.ways_of[task].clone(),
            plan.slot(task).map(|it| it.mode),
        );
        let first = ways.start;
        ways.find(|&way| Some(shop.ways[way].mode) == mode)
            .unwrap_or(first)
    };
    let order = plan
        .problem()
        .order_by(|task| plan.slot(task).map(|it| it.run));
    Graph::new(shop, (0..order.len()).map(way).collect(), order)
}

fn plan_of<'p>(problem: &'p Problem, shop: &Shop, graph: &Graph) -> Schedule<'p> {
    let (mut schedule, mut inserter) = (Schedule::new(problem), Inserter::new(problem));
    let mut order = graph.order.clone();
    order.sort_by_key(|&task| -> Ticks { graph.nodes[task].head() });
    for &task in &order {
        let mode = shop.ways[graph.ways[task]].mode;
        inserter.modes[task] = mode..(mode + 1).min(problem.modes_of(task).end);
    }
    order
        .into_iter()
        .for_each(|task| inserter.insert(&mut schedule, task));
    schedule
}
