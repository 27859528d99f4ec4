//! Ruin and recreate: the one move of the annealing search.
//!
//! A move either gains enough or changes nothing. It keeps every hard rule.

use super::candidate::Candidate;
use super::claims::Claims;
use super::rng::Rng;
use crate::plan::objective::Excursion;
use crate::plan::problem::Problem;
use crate::plan::slot::Slot;
use crate::plan::time::{FOREVER, Span, Ticks};

/// The share of moves that are exact, and of those that leave a broken soft rule unmended.
const EXACT_MOVES: f64 = 0.03;
const INFEASIBLE_MOVES: f64 = 0.6;
/// While a driven store is out of range, the share of moves that are finished whatever they lose.
const RESTORING_MOVES: f64 = 0.5;
/// How often one move tries to mend the stores.
const MOST_MENDINGS: usize = 3;

/// A task's place in the queue for freed room.
#[derive(Clone, Copy)]
pub(super) struct Turn {
    pub task: usize,
    /// The one mode, and the time, in which to look. A lifted task looks everywhere.
    pub scope: Option<(usize, Span)>,
    /// The most that it can add.
    pub potential: f64,
    /// The least goes first. No two are equal.
    pub rank: (u64, usize),
}

pub(super) struct Neighbourhood<'p> {
    pub problem: &'p Problem,
    pub claims: &'p Claims,
    pub candidate: Candidate<'p>,
    pub rng: Rng,
    /// A count of searches for room, which stands in for time.
    pub work: u64,
    /// How many moves have been made.
    pub count: u64,
    pub typical_length: Ticks,
    /// Nothing is gained by starting later than this.
    pub horizon: Ticks,
    /// In this move, up to when soft rules are kept, if at all. The rest is mended afterwards.
    pub lookahead: Option<Ticks>,
    /// In this move, whether elastic tasks begin short and grow once all are placed.
    pub begins_short: bool,
    /// In this move, whether forced tasks stay just where they were aimed, and nothing grows.
    /// That seldom pays, but puts every plan within reach.
    pub exact: bool,
    /// How far the soft rules are from being kept.
    violation: f64,
    /// Whether the cap on the excursion is above zero.
    is_out_of_range: bool,
    /// By task, the last move in which it got a turn.
    pub last_turn: Vec<u64>,
    pub turns: Vec<Turn>,
    /// Resources, and when they were given back.
    pub freed: Vec<(usize, Span)>,
    /// These four are only kept to save allocations.
    pub forced: Vec<usize>,
    pub holders: Vec<(usize, Span)>,
    pub in_the_way: Vec<usize>,
    pub growers: Vec<usize>,
}

impl<'p> Neighbourhood<'p> {
    pub fn new(candidate: Candidate<'p>, claims: &'p Claims, rng: Rng) -> Self {
        let problem = candidate.schedule.problem();
        let closes = problem.windows.all().map(|window| window.to);
        let horizon = closes.filter(|&to| to < FOREVER).max().unwrap_or(0);
        let horizon = horizon.max(problem.last_event());
        Self {
            problem,
            claims,
            rng,
            work: 0,
            count: 0,
            typical_length: problem.typical_length(),
            horizon: horizon
                .max(candidate.schedule.finish())
                .min(candidate.prices.due),
            lookahead: None,
            begins_short: false,
            exact: false,
            violation: 0.0,
            is_out_of_range: candidate.schedule.excursion() > Excursion::NONE,
            last_turn: vec![0; problem.tasks.len()],
            turns: Vec::new(),
            freed: Vec::new(),
            forced: Vec::new(),
            holders: Vec::new(),
            in_the_way: Vec::new(),
            growers: Vec::new(),
            candidate,
        }
    }

    /// Makes a move, and keeps it if it gains at least `least`, which may be negative, after
    /// paying `penalty` on each unit of violation.
    pub fn step(&mut self, least: f64, penalty: f64) -> bool {
        (self.count, self.work) = (self.count + 1, self.work + 1);
        self.begins_short = self.rng.chance(0.5);
        self.exact = self.rng.chance(EXACT_MOVES);
        let least = least - penalty * self.violation;
        let may_pay_anything = self.is_out_of_range && self.rng.chance(RESTORING_MOVES);
        let violation = self
            .attempt(if may_pay_anything { f64::MIN } else { least })
            .map(|()| self.candidate.schedule.violation());
        let violation = violation.filter(|&violation| {
            (self.is_out_of_range && violation == 0.0 && self.lower_cap())
                || self.candidate.gain - penalty * violation >= least
        });
        let kept = violation.is_some();
        self.violation = violation.unwrap_or(self.violation);
        self.work += self.candidate.journal.len() as u64;
        match kept {
            true => self.candidate.keep(),
            false => self.candidate.undo(),
        }
        self.turns.clear();
        self.freed.clear();
        self.growers.clear();
        kept
    }

    /// If the excursion has fallen, which outweighs all else, makes that the most that it may be.
    fn lower_cap(&mut self) -> bool {
        let schedule = &mut self.candidate.schedule;
        let has_fallen = self
            .problem
            .constraints
            .flow
            .is_below_cap(&schedule.states().flow);
        if has_fallen {
            schedule.cap_excursion();
            self.is_out_of_range = schedule.excursion() > Excursion::NONE;
        }
        has_fallen
    }

    fn attempt(&mut self, least: f64) -> Option<()> {
        self.ruin()?;
        let ruined = self.freed.iter().map(|(_, span)| span.to).max();
        let lookaheads = [None, ruined, Some(FOREVER)];
        self.lookahead = lookaheads[self.rng.below(lookaheads.len())];
        for _ in 0..MOST_MENDINGS {
            self.recreate(least)?;
            self.drop_stranded()?;
            (self.candidate.gain >= least).then_some(())?;
            if self.rng.chance(INFEASIBLE_MOVES) || self.candidate.schedule.is_feasible() {
                return Some(());
            }
            self.lookahead = Some(FOREVER);
            self.relieve_store()?;
        }
        None
    }

    pub fn is_feasible(&self) -> bool {
        self.violation <= 0.0
    }

    pub fn slot(&self, task: usize) -> Option<Slot> {
        self.candidate.schedule.slot(task)
    }

    /// Takes a task out, if it is placed, and gives it a turn to come back.
    pub fn lift(&mut self, task: usize) -> Option<Slot> {
        let slot = self.candidate.set(task, None)?;
        // The changes to it and from it are freed too.
        let change = self
            .problem
            .constraints
            .sequence
            .longest_change(slot.mode)
            .min(4 * self.typical_length.min(FOREVER / 16));
        for need in self.problem.needs(slot.mode) {
            let hold = need.hold(Span::new(slot.run.from - change, slot.run.to + change));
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
        self.last_turn[task] = 0;
        self.enqueue(task, None);
        Some(slot)
    }

    /// Gives a task a turn, unless it has one. More valuable tasks tend to go first.
    pub fn enqueue(&mut self, task: usize, scope: Option<(usize, Span)>) {
        if std::mem::replace(&mut self.last_turn[task], self.count) == self.count {
            return;
        }
        let price = self.candidate.full_price(task);
        let urgency = price.max(0.25) * self.rng.unit();
        self.turns.push(Turn {
            task,
            scope,
            potential: self.candidate.potential(task),
            // Positive doubles sort as their bits do.
            rank: (!urgency.to_bits(), task),
        });
    }
}
