//! The bounds of integer variables, with the history of how each came about.

use std::ops::Not;

use crate::plan::time::{DAWN, Span, Ticks};

/// A variable or its negative. An upper bound on one is a lower bound on the other.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct View(u32);

impl View {
    pub fn of(variable: usize) -> Self {
        Self(2 * variable as u32)
    }

    #[inline]
    pub fn negated(self) -> Self {
        Self(self.0 ^ 1)
    }

    pub fn is_negated(self) -> bool {
        self.0 & 1 == 1
    }

    #[inline]
    pub fn variable(self) -> usize {
        self.index() / 2
    }

    #[inline]
    pub fn index(self) -> usize {
        self.0 as usize
    }

    #[inline]
    pub fn at_least(self, bound: Ticks) -> Literal {
        Literal { view: self, bound }
    }

    #[inline]
    pub fn at_most(self, bound: Ticks) -> Literal {
        self.negated().at_least(-bound)
    }
}

/// That a view is at least so much.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Literal {
    pub view: View,
    pub bound: Ticks,
}

impl Literal {
    pub const TRUE: Self = Self {
        view: View(0),
        bound: DAWN,
    };
}

impl Not for Literal {
    type Output = Self;

    #[inline]
    fn not(self) -> Self {
        self.view.at_most(self.bound - 1)
    }
}

/// Enough to work out, if a conflict asks, which literals implied a bound.
#[derive(Clone, Copy, Debug)]
pub(super) enum Reason {
    /// A choice of the search, or a fact.
    Given,
    Clause(u32),
    /// This arc pushed its head.
    Arc(u32),
    /// This arc cannot hold once its tail is at the bound, so its guard is false.
    Excluded {
        arc: u32,
        bound: Ticks,
    },
    /// A hold has no room on a resource from this time on, which is mirrored for an upper bound.
    Timetable {
        resource: u32,
        hold: u32,
        time: Ticks,
    },
}

/// A rise of a lower bound.
#[derive(Clone, Copy)]
pub(super) struct Entry {
    pub literal: Literal,
    pub old: Ticks,
    /// The place of the same view's last entry before it.
    pub previous: u32,
    /// How many decisions it rests on.
    pub level: u32,
    pub reason: Reason,
}

/// Why the bounds cannot all hold.
pub(super) enum Conflict {
    /// This literal is implied, but false.
    Crossing(Literal, Reason),
    /// These are all true.
    Among(Vec<Literal>),
}

pub(super) struct Trail {
    /// Both are by view.
    lower: Vec<Ticks>,
    latest: Vec<u32>,
    /// It begins with one for each view.
    pub entries: Vec<Entry>,
    /// The place of each decision.
    decisions: Vec<usize>,
}

impl Trail {
    pub fn new(domains: impl Iterator<Item = Span>) -> Self {
        let both = |(variable, Span { from, to })| {
            let view = View::of(variable);
            [view.at_least(from), view.at_most(to)]
        };
        let entry = |literal: Literal| Entry {
            literal,
            old: Ticks::MIN,
            previous: literal.view.0,
            level: 0,
            reason: Reason::Given,
        };
        let entries = Vec::from_iter(domains.enumerate().flat_map(both).map(entry));
        Self {
            lower: entries.iter().map(|it| it.literal.bound).collect(),
            latest: (0..entries.len() as u32).collect(),
            entries,
            decisions: Vec::new(),
        }
    }

    pub fn views(&self) -> usize {
        self.lower.len()
    }

    #[inline]
    pub fn lower(&self, view: View) -> Ticks {
        self.lower[view.index()]
    }

    #[inline]
    pub fn upper(&self, view: View) -> Ticks {
        -self.lower(view.negated())
    }

    #[inline]
    pub fn is_true(&self, literal: Literal) -> bool {
        self.lower(literal.view) >= literal.bound
    }

    #[inline]
    pub fn is_false(&self, literal: Literal) -> bool {
        self.upper(literal.view) < literal.bound
    }

    pub fn is_open(&self, literal: Literal) -> bool {
        !self.is_true(literal) && !self.is_false(literal)
    }

    pub fn level(&self) -> u32 {
        self.decisions.len() as u32
    }

    pub fn latest(&self, view: View) -> &Entry {
        &self.entries[self.latest[view.index()] as usize]
    }

    /// The place of the entry that made a literal true.
    #[inline]
    pub fn cause(&self, literal: Literal) -> usize {
        debug_assert!(self.is_true(literal));
        let mut place = self.latest[literal.view.index()] as usize;
        while self.entries[place].old >= literal.bound {
            place = self.entries[place].previous as usize;
        }
        place
    }

    #[inline]
    pub fn set(&mut self, literal: Literal, reason: Reason) -> Result<(), Conflict> {
        if self.is_false(literal) {
            return Err(Conflict::Crossing(literal, reason));
        }
        if !self.is_true(literal) {
            self.push(literal, reason);
        }
        Ok(())
    }

    /// The literal must be open.
    #[inline]
    pub fn push(&mut self, literal: Literal, reason: Reason) {
        let (view, place) = (literal.view.index(), self.entries.len() as u32);
        self.entries.push(Entry {
            literal,
            old: std::mem::replace(&mut self.lower[view], literal.bound),
            previous: std::mem::replace(&mut self.latest[view], place),
            level: self.decisions.len() as u32,
            reason,
        });
    }

    pub fn decide(&mut self, literal: Literal) {
        debug_assert!(self.is_open(literal));
        self.decisions.push(self.entries.len());
        self.push(literal, Reason::Given);
    }

    /// Keeps only so many decisions, and what followed from them.
    pub fn backtrack(&mut self, level: u32) {
        let Some(&first) = self.decisions.get(level as usize) else {
            return;
        };
        self.decisions.truncate(level as usize);
        for entry in self.entries.drain(first..).rev() {
            let view = entry.literal.view.index();
            (self.lower[view], self.latest[view]) = (entry.old, entry.previous);
        }
    }
}
