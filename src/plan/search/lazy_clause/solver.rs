//! Propagation, and learning from conflicts: each is traced back to its first unique implication
//! point, which gives a clause that keeps the search from meeting it again.

use super::activity::{Activities, Focus};
use super::arcs::Arcs;
use super::clauses::Clauses;
use super::project::Project;
use super::timetable::Timetable;
use super::trail::{Conflict, Literal, Reason, Trail, View};
use crate::plan::time::{Span, Ticks};

/// Where time is very fine, bounds may creep for long. Propagation gives up at so many entries.
const MOST_ENTRIES: usize = 1 << 19;
/// A literal is left out of a clause if the others imply it within so many steps.
const DEEPEST: usize = 4;
/// In place of a bound that is not part of the clause.
const ABSENT: Ticks = Ticks::MIN;

/// How propagation has ended.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum State {
    /// Nothing more follows from the decisions that are left.
    Settled,
    /// There is no solution.
    Refuted,
    /// It has taken too long.
    Stuck,
}

pub(super) struct Solver {
    pub trail: Trail,
    pub activities: Activities,
    /// Counts of steps, which stands in for time, and of conflicts.
    pub work: u64,
    pub conflicts: u64,
    arcs: Arcs,
    clauses: Clauses,
    timetables: Vec<Timetable>,
    /// By task, the resources that it holds. By resource, whether its holds' bounds have changed.
    held: Vec<Vec<usize>>,
    is_stale: Vec<bool>,
    /// How many entries the arcs and the clauses have seen.
    propagated: usize,
    /// By view, its bound in the clause that is being learnt.
    in_clause: Vec<Ticks>,
}

impl Solver {
    pub fn new(project: &Project, focus: Focus) -> Self {
        let orders = std::iter::repeat_n(Span::new(0, 1), project.orders.len());
        let trail = Trail::new(project.domains.iter().copied().chain(orders));
        let mut clauses = Clauses::new(trail.views());
        project.gaps.iter().for_each(|&it| clauses.require(it));
        let mut held = vec![Vec::new(); project.tasks.len()];
        for (index, resource) in project.resources.iter().enumerate() {
            (resource.holds.iter()).for_each(|hold| held[hold.start.variable()].push(index));
        }
        let timetables = project.resources.iter().cloned().enumerate();
        Self {
            activities: Activities::new(project, focus),
            work: 0,
            conflicts: 0,
            arcs: Arcs::new(project.all_arcs(), trail.views()),
            clauses,
            timetables: timetables
                .map(|(index, it)| Timetable::new(index, it))
                .collect(),
            held,
            is_stale: vec![true; project.resources.len()],
            propagated: 0,
            in_clause: vec![ABSENT; trail.views()],
            trail,
        }
    }

    /// Takes back every decision, and makes a literal true for good.
    pub fn restart(&mut self, fact: Literal) -> State {
        self.backtrack(0);
        if self.trail.set(fact, Reason::Given).is_err() {
            return State::Refuted;
        }
        let state = self.settle();
        if state == State::Settled {
            self.clauses.reduce(&self.trail);
        }
        state
    }

    /// Tries an open literal. A conflict takes back some decisions, this one at least.
    pub fn decide(&mut self, literal: Literal) -> State {
        self.trail.decide(literal);
        self.settle()
    }

    fn settle(&mut self) -> State {
        loop {
            match self.propagate() {
                Ok(state) => return state,
                Err(conflict) if self.learn_from(&conflict).is_none() => return State::Refuted,
                Err(_) => self.conflicts += 1,
            }
        }
    }

    /// The cheap rules go first, and again after each resource.
    fn propagate(&mut self) -> Result<State, Conflict> {
        while self.trail.entries.len() <= MOST_ENTRIES {
            if let Some(&entry) = self.trail.entries.get(self.propagated) {
                (self.propagated, self.work) = (self.propagated + 1, self.work + 12);
                self.clauses
                    .propagate(&entry, &mut self.trail, &mut self.work)?;
                self.arcs.note(&entry, &mut self.trail)?;
            } else if let Some(view) = self.arcs.propagate_next(&mut self.trail, &mut self.work)? {
                let held = self.held.get(view.variable()).into_iter().flatten();
                held.for_each(|&resource| self.is_stale[resource] = true);
            } else if let Some(resource) = self.is_stale.iter().position(|&it| it) {
                self.is_stale[resource] = false;
                self.timetables[resource].propagate(&mut self.trail, &mut self.work)?;
            } else {
                return Ok(State::Settled);
            }
        }
        Ok(State::Stuck)
    }

    /// Every level had been propagated in full before the next decision.
    fn backtrack(&mut self, level: u32) {
        if level < self.trail.level() {
            self.trail.backtrack(level);
            self.activities.backtrack(level);
            self.propagated = self.trail.entries.len();
            self.arcs.forget_rises();
            self.is_stale.fill(false);
        }
    }

    /// Adds literals that were true before the entry at `until`, and implied this one.
    fn explain(&self, literal: Literal, reason: Reason, until: usize, causes: &mut Vec<Literal>) {
        match reason {
            Reason::Given => unreachable!("a decision is the first entry of its level"),
            Reason::Clause(clause) => {
                let others = self.clauses.literals(clause).iter();
                causes.extend(others.filter(|it| it.view != literal.view).map(|&it| !it));
            }
            Reason::Arc(arc) => causes.extend(self.arcs.explain_push(arc, literal.bound)),
            Reason::Excluded { arc, bound } => {
                causes.extend(self.arcs.explain_exclusion(arc, bound))
            }
            Reason::Timetable {
                resource,
                hold,
                time,
            } => {
                let timetable = &self.timetables[resource as usize];
                timetable.explain((hold, time), literal, &self.trail, until, causes);
            }
        }
    }

    fn level_of(&self, literal: Literal) -> u32 {
        self.trail.entries[self.trail.cause(literal)].level
    }

    /// Learns a clause, and goes back to where that implies something. `None` if the conflict rests
    /// on no decision.
    fn learn_from(&mut self, conflict: &Conflict) -> Option<()> {
        let mut causes = Vec::new();
        match *conflict {
            Conflict::Among(ref literals) => causes.extend(literals),
            Conflict::Crossing(Literal { view, .. }, reason) => {
                let least = view.at_least(self.trail.upper(view) + 1);
                causes.push(!least);
                self.explain(least, reason, usize::MAX, &mut causes);
            }
        }
        let level = causes.iter().map(|&it| self.level_of(it)).max();
        let (last, earlier) = self.trace_back(causes, level.filter(|&it| it > 0)?);
        let mut clause = self.minimised(last, earlier);
        let levels = (1..clause.len()).map(|place| (self.level_of(clause[place]), place));
        let (level, place) = levels.max().unwrap_or((0, 0));
        clause.swap(place.min(1), place);
        self.backtrack(level);
        let reason = self
            .clauses
            .learn(clause.into_iter().map(|it| !it).collect());
        self.trail.push(!last, reason);
        self.activities.decay();
        Some(())
    }

    /// Replaces the latest of the causes by its own, until only one is of this level. Gives that,
    /// and the views of those of earlier levels, whose bounds are left `in_clause`.
    fn trace_back(&mut self, mut causes: Vec<Literal>, level: u32) -> (Literal, Vec<View>) {
        // Entries of this level, rising, each with the bound that is needed of it.
        let (mut open, mut earlier) = (Vec::<(usize, Ticks)>::new(), Vec::new());
        loop {
            self.work += 30 + 25 * causes.len() as u64;
            for literal in causes.drain(..) {
                let place = self.trail.cause(literal);
                let is_new = match self.trail.entries[place].level {
                    0 => false,
                    own if own < level => {
                        let bound = &mut self.in_clause[literal.view.index()];
                        earlier.extend((*bound == ABSENT).then_some(literal.view));
                        std::mem::replace(bound, literal.bound.max(*bound)) < literal.bound
                    }
                    _ => match open.binary_search_by_key(&place, |it| it.0) {
                        Ok(found) => {
                            open[found].1 = open[found].1.max(literal.bound);
                            false
                        }
                        Err(gap) => {
                            open.insert(gap, (place, literal.bound));
                            true
                        }
                    },
                };
                if is_new {
                    self.activities.bump(literal);
                }
            }
            let (place, bound) = open.pop().expect("a cause is of this level");
            let entry = self.trail.entries[place];
            let literal = entry.literal.view.at_least(bound);
            if open.is_empty() {
                return (literal, earlier);
            }
            if let Reason::Clause(clause) = entry.reason {
                self.clauses.note_use(clause);
            }
            self.explain(literal, entry.reason, place, &mut causes);
        }
    }

    /// `last`, and those of the `earlier` causes that the rest do not imply.
    fn minimised(&mut self, last: Literal, earlier: Vec<View>) -> Vec<Literal> {
        let (mut kept, mut stack) = (vec![last], Vec::new());
        self.in_clause[last.view.index()] = last.bound;
        self.work += 40 * earlier.len() as u64;
        for view in earlier.into_iter().filter(|&it| it != last.view) {
            let literal =
                view.at_least(std::mem::replace(&mut self.in_clause[view.index()], ABSENT));
            if !self.is_implied(literal, DEEPEST, &mut stack) {
                self.in_clause[view.index()] = literal.bound;
                kept.push(literal);
            }
        }
        (kept.iter()).for_each(|it| self.in_clause[it.view.index()] = ABSENT);
        kept
    }

    fn is_implied(&self, literal: Literal, depth: usize, stack: &mut Vec<Literal>) -> bool {
        let place = self.trail.cause(literal);
        let entry = &self.trail.entries[place];
        if entry.level == 0 || self.in_clause[literal.view.index()] >= literal.bound {
            return true;
        }
        let (first, depth) = match entry.reason {
            _ if depth == 0 => return false,
            Reason::Given | Reason::Timetable { .. } => return false,
            // Its many literals would make a wide search.
            Reason::Clause(_) => (stack.len(), depth / 4),
            Reason::Arc(_) | Reason::Excluded { .. } => (stack.len(), depth - 1),
        };
        self.explain(literal, entry.reason, place, stack);
        let is_implied = (first..stack.len()).all(|it| self.is_implied(stack[it], depth, stack));
        stack.truncate(first);
        is_implied
    }
}
