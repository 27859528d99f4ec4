//! Minimal perturbation: the search for a valid plan that differs little from a baseline, which may
//! itself break rules.
//!
//! It begins with all of the baseline that can stay. A local search by ejection chains (`chain`)
//! then finds places for the rest, and keeps each move that loses nothing. Where more is asked than
//! that can give, the ordinary search runs beside it with the pins fixed. Its best plan is a
//! `guide` from which moves borrow slots, and is taken whole if that is worth its changes.
//!
//! Rules are reached only through the schedule and [`Penalty`](crate::plan::constraint::Penalty).

mod chain;
mod guide;
mod ledger;
mod places;
mod relief;
mod walk;

use super::Workers;
use super::rng::Rng;
use crate::plan::objective::{ChangeCost, Score};
use crate::plan::problem::Problem;
use crate::plan::schedule::Schedule;
use crate::plan::slot::{Slot, Slots};
use guide::{Guide, Storage};
use walk::Walk;

/// Unless it is told how long to search, mending ends after so many rounds that gain nothing: more
/// while a mandatory task is lost, and all that it has while the plan is not valid.
const PATIENCE: usize = 8;
const PATIENCE_FOR_MANDATORY: usize = 16;
/// Mending asks for a guide only after so many such rounds.
const UNGUIDED_ROUNDS: usize = 2;

/// The plan from which changes are counted. Each list is by task.
pub(in crate::plan) struct Baseline {
    /// Those of pinned tasks break no hard rule among themselves. The others may break any.
    pub slots: Vec<Option<Slot>>,
    pub is_pinned: Vec<bool>,
    /// The mandatory tasks for which any number of changes is worth making.
    pub is_wanted: Vec<bool>,
    pub purpose: Purpose,
}

impl Baseline {
    /// Whether a plan has every pinned task as it is here.
    fn is_kept_by(&self, slots: &Slots) -> bool {
        (0..slots.len()).all(|task| !self.is_pinned[task] || slots[task] == self.slots[task])
    }
}

/// What tasks may be changed for.
#[derive(Clone, Copy)]
pub(in crate::plan) enum Purpose {
    /// Only to make the plan valid, and to place the wanted tasks.
    Validity,
    /// Also for a gain of more than so much each.
    Gain(ChangeCost),
    /// For any better plan. The baseline must be valid.
    Improvement,
}

pub(in crate::plan) struct Perturbation<'p> {
    walk: Walk<'p>,
    baseline: &'p Baseline,
    /// One for while the plan is not valid, and one for when it is.
    guides: [Guide<'p>; 2],
    /// How many of the latest rounds have gained nothing.
    fruitless: usize,
}

impl<'p> Perturbation<'p> {
    pub fn new(
        problem: &'p Problem,
        baseline: &'p Baseline,
        storage: &'p [Storage; 2],
        seed: u64,
    ) -> Self {
        Self {
            walk: Walk::new(problem, baseline, Rng::new(seed)),
            baseline,
            guides: storage.each_ref().map(|it| Guide::new(it, seed)),
            fruitless: 0,
        }
    }

    pub fn score(&self) -> Score {
        self.walk.ledger.schedule.score()
    }

    /// Whether no further round can gain anything.
    pub fn is_finished(&self) -> bool {
        let [for_validity, for_more] = &self.guides;
        match self.baseline.purpose {
            _ if !self.walk.ledger.is_valid() => for_validity.is_hopeless(),
            Purpose::Improvement => for_more.is_finished(),
            _ => self.walk.is_optimal(),
        }
    }

    /// Whether mending has gone on for long enough, unless more was asked for.
    pub fn has_stalled(&self) -> bool {
        let patience = match self.walk.lacks_wanted() {
            true => PATIENCE_FOR_MANDATORY,
            false => PATIENCE,
        };
        matches!(self.baseline.purpose, Purpose::Validity)
            && self.walk.ledger.is_valid()
            && self.fruitless >= patience
    }

    /// `None` if time ran out. The plan is then as it was.
    pub fn round(&mut self, workers: &Workers) -> Option<()> {
        workers.in_time()?;
        let (before, purpose) = (self.walk.ledger.merit(), self.baseline.purpose);
        let (is_valid, is_stuck) = (
            self.walk.ledger.is_valid(),
            self.fruitless >= UNGUIDED_ROUNDS,
        );
        let needs_guide = match purpose {
            _ if !is_valid => is_stuck,
            Purpose::Validity => is_stuck && self.walk.lacks_wanted(),
            _ => true,
        };
        if needs_guide {
            let (guide, baseline) = (&mut self.guides[usize::from(is_valid)], self.baseline);
            let slots = guide.round(&self.walk.ledger, baseline, workers)?;
            self.walk.guide = baseline.is_kept_by(&slots).then_some(slots);
        }
        if !matches!(purpose, Purpose::Improvement) {
            self.walk.round();
        }
        self.walk.consider_guide();
        self.fruitless = match self.walk.ledger.merit() > before {
            true => 0,
            false => self.fruitless + 1,
        };
        Some(())
    }

    /// The best plan, which is indexed, and whether it is valid. If it is not, it lacks a task that
    /// a pinned one needs, or breaks a soft rule.
    pub fn into_best(mut self) -> (Schedule<'p>, bool) {
        if !matches!(self.baseline.purpose, Purpose::Improvement) {
            self.walk.tidy();
        }
        let is_valid = self.walk.ledger.is_valid();
        (self.walk.ledger.schedule, is_valid)
    }
}
