//! The rounds of a search, and which method gets each.
//!
//! A round is a fixed amount of work, split into jobs that have their own random numbers and whose
//! results are merged in order. So the plan after a number of rounds depends on neither threads nor
//! time.

use super::annealing::Annealing;
use super::decoder;
use super::genetic::Genetic;
use super::rng::Rng;
use super::workers::Workers;
use crate::plan::bound::Bounds;
use crate::plan::greedy::{self, Filler};
use crate::plan::objective::Score;
use crate::plan::schedule::Schedule;

/// From this many tasks on, a round cannot give each of them much attention.
const SIZEABLE: usize = 1000;
/// Up to this many windows and steps for each task are cheap to copy in every round.
const BREAKPOINTS_PER_TASK: usize = 64;

pub(in crate::plan) struct Search<'p> {
    best: Schedule<'p>,
    bounds: &'p Bounds,
    rng: Rng,
    rounds: usize,
    /// Where copying the windows is most of the work, one turn of a method counts as this many
    /// rounds.
    rounds_per_turn: usize,
    /// The greedy order, and the two searches, each once it is needed.
    order: Option<Vec<usize>>,
    annealing: Option<Annealing<'p>>,
    genetic: Option<Genetic<'p>>,
}

impl<'p> Search<'p> {
    pub fn new(best: Schedule<'p>, bounds: &'p Bounds, seed: u64) -> Self {
        let affordable = BREAKPOINTS_PER_TASK * best.slots().len().max(SIZEABLE);
        Self {
            rounds_per_turn: 1 + best.problem().breakpoints() / affordable,
            best,
            bounds,
            rng: Rng::new(seed),
            rounds: 0,
            order: None,
            annealing: None,
            genetic: None,
        }
    }

    pub fn score(&self) -> Score {
        self.best.score()
    }

    /// `None` if time ran out. The best plan is then as it was, and the search is over.
    pub fn round(&mut self, workers: &Workers) -> Option<()> {
        workers.in_time()?;
        if self.rounds.is_multiple_of(self.rounds_per_turn) {
            let before = self.score();
            self.explore(self.rounds / self.rounds_per_turn, workers)?;
            if self.score() > before && !self.is_plain() {
                self.tidy();
            }
        }
        self.rounds += 1;
        Some(())
    }

    fn is_plain(&self) -> bool {
        self.genetic.as_ref().is_some_and(Genetic::is_plain)
    }

    fn explore(&mut self, turn: usize, workers: &Workers) -> Option<()> {
        let Self { best, rng, .. } = self;
        let count = best.slots().len();
        let links = best.problem().constraints.temporal.predecessors.total();
        // Order decides most where everything fits, or where most tasks wait for others.
        if best.tally() == self.bounds.complete || links >= count {
            let genetic = self.genetic.get_or_insert_with(|| Genetic::new(best));
            // A round of it grows with the problem, unlike one of annealing.
            if genetic.is_plain() || turn.is_multiple_of(2 + count / SIZEABLE) {
                return genetic.round(best, workers, rng);
            }
        }
        let annealing = (self.annealing).get_or_insert_with(|| Annealing::new(best, self.bounds));
        annealing.round(best, workers, rng)
    }

    /// Takes the easy gains that a random search may have left in a new best plan.
    fn tidy(&mut self) {
        decoder::close_gaps(&mut self.best);
        let order = (self.order).get_or_insert_with(|| greedy::order(self.best.problem(), 0));
        let mut filler = Filler::default();
        for &task in order.iter().filter(|&&t| self.bounds.prospects[t].is_ok()) {
            filler.place(&mut self.best, task, None);
        }
    }

    pub fn into_best(self) -> Schedule<'p> {
        self.best
    }
}
