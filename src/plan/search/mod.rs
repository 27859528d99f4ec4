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
mod mover;
mod recreate;
mod ruin;
mod walk;
mod zones;

pub(super) use crew::Crew;
pub(super) use dice::Dice;

use super::bound::Bounds;
use super::problem::Score;
use super::schedule::Schedule;
use anneal::Annealing;
use evolve::Evolution;

const BREAKPOINTS_PER_TASK: usize = 64;

pub(super) struct Search<'p> {
    best: Schedule<'p>,
    bounds: &'p Bounds,
    dice: Dice,
    rounds: usize,
    /// Where copying the windows is most of the work, one search counts as this many rounds.
    stride: usize,
    annealing: Option<Annealing<'p>>,
    evolution: Option<Evolution<'p>>,
}

impl<'p> Search<'p> {
    pub fn new(best: Schedule<'p>, bounds: &'p Bounds, seed: u64) -> Self {
        let affordable = BREAKPOINTS_PER_TASK * best.slots.len().max(1000);
        Self {
            stride: 1 + best.problem.breakpoints() / affordable,
            best,
            bounds,
            dice: Dice::new(seed),
            rounds: 0,
            annealing: None,
            evolution: None,
        }
    }

    pub fn score(&self) -> Score {
        self.best.score()
    }

    /// `None` if time ran out. The best plan is then as it was, and the search is over.
    pub fn round(&mut self, crew: &Crew) -> Option<()> {
        let Self { best, dice, .. } = self;
        let (problem, round) = (best.problem, self.rounds);
        self.rounds += 1;
        crew.in_time()?;
        if round % self.stride != 0 {
            return Some(());
        }
        let round = round / self.stride;
        // Order decides most where everything fits, or most tasks wait for others.
        let count = problem.tasks.len();
        if best.tally == self.bounds.complete || problem.predecessors.all().len() >= count {
            let evolution = self.evolution.get_or_insert_with(|| Evolution::new(best));
            // A round of it grows with the problem, unlike one of annealing.
            if evolution.is_plain() || round % (2 + count / 1000) == 0 {
                return evolution.round(best, crew, dice);
            }
        }
        let annealing = (self.annealing).get_or_insert_with(|| Annealing::new(best, self.bounds));
        annealing.round(best, crew, dice)
    }

    pub fn into_best(self) -> Schedule<'p> {
        self.best
    }
}
