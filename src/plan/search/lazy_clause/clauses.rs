//! Clauses of bounds, propagated by two watched literals each.

use std::cmp::Reverse;

use super::trail::{Conflict, Entry, Literal, Reason, Trail};
use crate::plan::time::Ticks;

/// Half of the learnt clauses are forgotten when there are more than this.
const MOST_LEARNT: usize = 3000;

struct Clause {
    /// The first two are watched. No two are of one view.
    literals: Vec<Literal>,
    /// When it last took part in a conflict. `None` if it is part of the problem.
    used: Option<u64>,
}

#[derive(Clone, Copy)]
struct Watch {
    /// The watched literal is false once the view of this list has risen so far.
    threshold: Ticks,
    clause: u32,
    /// If this is true, so is the clause.
    blocker: Literal,
}

pub(super) struct Clauses {
    all: Vec<Clause>,
    /// By view.
    watches: Vec<Vec<Watch>>,
    learnt: usize,
    /// A count of uses.
    clock: u64,
}

impl Clauses {
    pub fn new(views: usize) -> Self {
        Self {
            all: Vec::new(),
            watches: vec![Vec::new(); views],
            learnt: 0,
            clock: 0,
        }
    }

    /// Adds a clause of the problem, of two open literals.
    pub fn require(&mut self, literals: [Literal; 2]) {
        let (literals, used) = (literals.to_vec(), None);
        self.add(Clause { literals, used });
    }

    /// Gives the reason for the first literal. The second is the last of the others to become false.
    pub fn learn(&mut self, literals: Vec<Literal>) -> Reason {
        if literals.len() == 1 {
            return Reason::Given;
        }
        let used = Some(self.clock);
        self.add(Clause { literals, used });
        Reason::Clause(self.all.len() as u32 - 1)
    }

    fn add(&mut self, clause: Clause) {
        let (first, second) = (clause.literals[0], clause.literals[1]);
        self.watch(first, self.all.len() as u32, second);
        self.watch(second, self.all.len() as u32, first);
        self.learnt += usize::from(clause.used.is_some());
        self.all.push(clause);
    }

    fn watch(&mut self, literal: Literal, clause: u32, blocker: Literal) {
        let Literal { view, bound } = !literal;
        self.watches[view.index()].push(Watch {
            threshold: bound,
            clause,
            blocker,
        });
    }

    pub fn literals(&self, clause: u32) -> &[Literal] {
        &self.all[clause as usize].literals
    }

    pub fn note_use(&mut self, clause: u32) {
        self.clock += 1;
        let used = &mut self.all[clause as usize].used;
        *used = used.and(Some(self.clock));
    }

    /// Visits the clauses in which an entry has made a watched literal false.
    pub fn propagate(
        &mut self,
        entry: &Entry,
        trail: &mut Trail,
        work: &mut u64,
    ) -> Result<(), Conflict> {
        let Literal { view, bound } = entry.literal;
        let mut place = 0;
        *work += self.watches[view.index()].len() as u64;
        while let Some(watch) = self.watches[view.index()].get_mut(place) {
            place += 1;
            if watch.threshold > bound
                || watch.threshold <= entry.old
                || trail.is_true(watch.blocker)
            {
                continue;
            }
            let clause = watch.clause;
            let literals = &mut self.all[clause as usize].literals;
            if literals[0].view == view.negated() {
                literals.swap(0, 1);
            }
            let other = literals[0];
            watch.blocker = other;
            *work += 8;
            if trail.is_true(other) {
                continue;
            }
            let Some(spare) = literals[2..].iter().position(|&it| !trail.is_false(it)) else {
                trail.set(other, Reason::Clause(clause))?;
                continue;
            };
            literals.swap(1, 2 + spare);
            let new = literals[1];
            place -= 1;
            self.watches[view.index()].swap_remove(place);
            self.watch(new, clause, other);
        }
        Ok(())
    }

    /// Forgets the clauses that have gone unused longest, if there are too many. No decision may
    /// stand, and all must have been propagated.
    pub fn reduce(&mut self, trail: &Trail) {
        if self.learnt <= MOST_LEARNT {
            return;
        }
        let mut all = std::mem::take(&mut self.all);
        all.sort_by_key(|it| Reverse(it.used.unwrap_or(u64::MAX)));
        all.truncate(all.len() - self.learnt / 2);
        self.watches.iter_mut().for_each(Vec::clear);
        self.learnt = 0;
        for mut clause in all {
            if !clause.literals.iter().any(|&it| trail.is_true(it)) {
                clause.literals.retain(|&it| !trail.is_false(it));
                self.add(clause);
            }
        }
    }
}
