//! Ruin and recreate: the one move of the annealing search.
//!
//! A move either gains enough or changes nothing. It keeps every rule but the ranges of stores.

use super::claims::Claims;
use super::dice::Dice;
use super::draft::Draft;
use crate::plan::problem::{FOREVER, Problem, Slot, Span, Ticks};
use crate::plan::schedule::Schedule;

/// The share of moves that are exact, and of those that leave a store out of range unmended.
const EXACT_MOVES: f64 = 0.03;
const SPILLING_MOVES: f64 = 0.6;
/// How often one move tries to mend the stores.
const MOST_MENDINGS: usize = 3;

/// A task's place in the queue for freed room.
#[derive(Clone, Copy)]
pub(super) struct Turn {
    pub task: usize,
    /// The one mode, and the time, in which to look. A lifted task looks everywhere.
    pub scope: Option<(usize, Span)>,
    /// The most that it can add.
    pub hope: f64,
    /// The least goes first. No two are equal.
    pub rank: (u64, usize),
}

pub(super) struct Mover<'p> {
    pub problem: &'p Problem,
    pub claims: &'p Claims,
    pub draft: Draft<'p>,
    /// With no task placed.
    pub empty: Schedule<'p>,
    pub dice: Dice,
    /// A count of searches for room, which stands in for time.
    pub work: u64,
    pub moves: u64,
    pub typical_length: Ticks,
    /// Nothing is gained by starting later than this.
    pub horizon: Ticks,
    /// In this move, how far ahead stores are heeded, if at all. The rest is mended afterwards.
    pub foresight: Option<Ticks>,
    /// In this move, whether elastic tasks begin short and grow once all are placed.
    pub sparing: bool,
    /// In this move, whether forced tasks stay just where they were aimed, and nothing grows.
    /// That seldom pays, but puts every plan within reach.
    pub exact: bool,
    /// How far the stores are out of range, in typical changes.
    spill: f64,
    /// By task, the last move in which it got a turn.
    pub enlisted: Vec<u64>,
    pub turns: Vec<Turn>,
    /// Resources, and when they were given back.
    pub freed: Vec<(usize, Span)>,
    /// These three are only kept to save allocations.
    pub forced: Vec<usize>,
    pub holders: Vec<(usize, Span)>,
    pub growers: Vec<usize>,
}

impl<'p> Mover<'p> {
    pub fn new(draft: Draft<'p>, claims: &'p Claims, dice: Dice) -> Self {
        let problem = draft.schedule.problem;
        let closes = problem.windows.all().iter().map(|window| window.to);
        let horizon = closes.filter(|&to| to < FOREVER).max().unwrap_or(0);
        Self {
            problem,
            claims,
            empty: Schedule::new(problem),
            dice,
            work: 0,
            moves: 0,
            typical_length: problem.typical_length(),
            horizon: horizon.max(draft.schedule.finish()).min(draft.prices.due),
            foresight: None,
            sparing: false,
            exact: false,
            spill: 0.0,
            enlisted: vec![0; problem.tasks.len()],
            turns: Vec::new(),
            freed: Vec::new(),
            forced: Vec::new(),
            holders: Vec::new(),
            growers: Vec::new(),
            draft,
        }
    }

    /// Makes a move, and keeps it if it gains at least `least`, which may be negative, after
    /// paying `toll` on what spills from stores.
    pub fn step(&mut self, least: f64, toll: f64) -> bool {
        (self.moves, self.work) = (self.moves + 1, self.work + 1);
        self.sparing = self.dice.chance(0.5);
        self.exact = self.dice.chance(EXACT_MOVES);
        let least = least - toll * self.spill;
        let spill = self.attempt(least).map(|()| self.spill());
        let spill = spill.filter(|spill| self.draft.gain - toll * spill >= least);
        let kept = spill.is_some();
        self.spill = spill.unwrap_or(self.spill);
        self.work += self.draft.journal.len() as u64;
        match kept {
            true => self.draft.keep(),
            false => self.draft.undo(),
        }
        self.turns.clear();
        self.freed.clear();
        self.growers.clear();
        kept
    }

    fn attempt(&mut self, least: f64) -> Option<()> {
        self.ruin()?;
        let ruined = self.freed.iter().map(|(_, span)| span.to).max();
        let sights = [None, ruined, Some(FOREVER)];
        self.foresight = sights[self.dice.below(sights.len())];
        for _ in 0..MOST_MENDINGS {
            self.recreate(least)?;
            self.drop_stranded()?;
            (self.draft.gain >= least).then_some(())?;
            if self.dice.chance(SPILLING_MOVES) || self.draft.schedule.stores_are_in_range() {
                return Some(());
            }
            self.foresight = Some(FOREVER);
            self.relieve_store()?;
        }
        None
    }

    fn spill(&self) -> f64 {
        let stores = self.draft.schedule.stores.iter();
        let spills = stores.zip(&self.claims.typical_changes);
        spills
            .map(|(store, unit)| store.spill() as f64 / unit)
            .sum()
    }

    pub fn is_spilling(&self) -> bool {
        self.spill > 0.0
    }

    pub fn slot(&self, task: usize) -> Option<Slot> {
        self.draft.schedule.slots[task]
    }

    /// Takes a task out, if it is placed, and gives it a turn to come back.
    pub fn lift(&mut self, task: usize) -> Option<Slot> {
        let slot = self.draft.set(task, None)?;
        for need in &self.problem.needs[slot.mode] {
            let hold = need.hold(slot.run);
            let around = Span::new(hold.from - hold.length(), hold.to + hold.length());
            let near = |(resource, span): &&mut (usize, Span)| {
                *resource == need.resource && span.overlaps(around)
            };
            match self.freed.iter_mut().find(near) {
                Some((_, span)) => *span = span.hull(hold),
                None => self.freed.push((need.resource, hold)),
            }
        }
        self.turns.retain(|turn| turn.task != task);
        self.enlisted[task] = 0;
        self.enlist(task, None);
        Some(slot)
    }

    /// Gives a task a turn, unless it has one. Dearer tasks tend to go first.
    pub fn enlist(&mut self, task: usize, scope: Option<(usize, Span)>) {
        if std::mem::replace(&mut self.enlisted[task], self.moves) == self.moves {
            return;
        }
        let price = self.draft.full_price(task);
        let urgency = price * self.dice.unit();
        self.turns.push(Turn {
            task,
            scope,
            hope: self.draft.hope(task),
            // Positive doubles sort as their bits do.
            rank: (!urgency.to_bits(), task),
        });
    }
}
