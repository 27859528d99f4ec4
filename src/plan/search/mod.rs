//! Search for better plans, in rounds.
//!
//! A round is a fixed amount of work, split into jobs that have their own dice and whose results
//! are merged in order. So the plan after a number of rounds depends on neither threads nor time.

mod anneal;
mod claims;
mod crew;
mod decode;
mod dice;
mod draft;
mod evolve;
mod lanes;
mod lists;
mod mover;
mod recreate;
mod ruin;
mod walk;
mod zones;

pub(super) use crew::Crew;
pub(super) use dice::Dice;

use super::bound::Bounds;
use super::greedy::{self, Filler};
use super::problem::Score;
use super::schedule::Schedule;
use anneal::Annealing;
use evolve::Evolution;

/// From this many tasks on, a round cannot give each of them much attention.
const SIZEABLE: usize = 1000;
/// Up to this many windows and steps for each task are cheap to copy in every round.
const BREAKPOINTS_PER_TASK: usize = 64;

pub(super) struct Search<'p> {
    best: Schedule<'p>,
    bounds: &'p Bounds,
    dice: Dice,
    rounds: usize,
    /// Where copying the windows is most of the work, one search counts as this many rounds.
    stride: usize,
    /// The greedy order, and the two searches, each once it is needed.
    order: Option<Vec<usize>>,
    annealing: Option<Annealing<'p>>,
    evolution: Option<Evolution<'p>>,
}

impl<'p> Search<'p> {
    pub fn new(best: Schedule<'p>, bounds: &'p Bounds, seed: u64) -> Self {
        let affordable = BREAKPOINTS_PER_TASK * best.slots.len().max(SIZEABLE);
        Self {
            stride: 1 + best.problem.breakpoints() / affordable,
            best,
            bounds,
            dice: Dice::new(seed),
            rounds: 0,
            order: None,
            annealing: None,
            evolution: None,
        }
    }

    pub fn score(&self) -> Score {
        self.best.score()
    }

    /// `None` if time ran out. The best plan is then as it was, and the search is over.
    pub fn round(&mut self, crew: &Crew) -> Option<()> {
        crew.in_time()?;
        if self.rounds.is_multiple_of(self.stride) {
            let before = self.score();
            self.explore(self.rounds / self.stride, crew)?;
            if self.score() > before && !self.is_plain() {
                self.tidy();
            }
        }
        self.rounds += 1;
        Some(())
    }

    fn is_plain(&self) -> bool {
        self.evolution.as_ref().is_some_and(Evolution::is_plain)
    }

    fn explore(&mut self, turn: usize, crew: &Crew) -> Option<()> {
        let Self { best, dice, .. } = self;
        let (count, links) = (best.slots.len(), best.problem.predecessors.all().len());
        // Order decides most where everything fits, or where most tasks wait for others.
        if best.tally == self.bounds.complete || links >= count {
            let evolution = self.evolution.get_or_insert_with(|| Evolution::new(best));
            // A round of it grows with the problem, unlike one of annealing.
            if evolution.is_plain() || turn.is_multiple_of(2 + count / SIZEABLE) {
                return evolution.round(best, crew, dice);
            }
        }
        let annealing = (self.annealing).get_or_insert_with(|| Annealing::new(best, self.bounds));
        annealing.round(best, crew, dice)
    }

    /// Takes the easy gains that a random search may have left in a new best plan.
    fn tidy(&mut self) {
        decode::close_gaps(&mut self.best);
        let order = (self.order).get_or_insert_with(|| greedy::order(self.best.problem));
        let mut filler = Filler::default();
        for &task in order.iter().filter(|&&t| self.bounds.prospects[t].is_ok()) {
            filler.place(&mut self.best, task);
        }
    }

    pub fn into_best(self) -> Schedule<'p> {
        self.best
    }
}
