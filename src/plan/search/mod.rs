//! Search for better plans, in rounds.

mod crew;

pub(super) use crew::Crew;

use super::bound::Bounds;
use super::greedy;
use super::problem::Score;
use super::schedule::Schedule;

pub(super) struct Search<'p> {
    best: Schedule<'p>,
}

impl<'p> Search<'p> {
    pub fn new(best: Schedule<'p>, _: &'p Bounds, _: u64) -> Self {
        Self { best }
    }

    pub fn score(&self) -> Score {
        self.best.score()
    }

    /// Gives the unplaced tasks another turn. `None` if that is of no use, or time is up.
    pub fn round(&mut self, crew: &Crew) -> Option<()> {
        crew.in_time()?;
        let order = greedy::order(self.best.problem);
        greedy::fill(&mut self.best, &order).then_some(())
    }

    pub fn into_best(self) -> Schedule<'p> {
        self.best
    }
}
