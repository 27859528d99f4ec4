//! How and when a task runs, and limits on that.

use super::time::{Span, Ticks};
use crate::scenario::Edge;

/// How and when a task runs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Slot {
    pub mode: usize,
    pub run: Span,
}

impl Slot {
    pub fn shifted(self, by: Ticks) -> Self {
        let run = Span::new(self.run.from + by, self.run.to + by);
        Self { run, ..self }
    }
}

/// By task, its slot if it is placed.
pub(super) type Slots = [Option<Slot>];

/// When a task may start and when it may end, both ends of each span included.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Limits {
    pub starts: Span,
    pub ends: Span,
    pub soft: SoftRules,
}

/// Whether to keep the rules that a search may break for a while, such as stores' ranges.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum SoftRules {
    Ignored,
    Kept,
    /// But for the range of this store, to see whether it alone is in the way.
    KeptBut(u32),
}

impl SoftRules {
    #[inline]
    pub fn keep_store(self, store: usize) -> bool {
        self != Self::Ignored && self != Self::KeptBut(store as u32)
    }
}

impl Limits {
    pub const NONE: Self = Self {
        starts: Span::ALWAYS,
        ends: Span::ALWAYS,
        soft: SoftRules::Ignored,
    };

    pub fn edge(mut self, edge: Edge) -> Span {
        *self.edge_mut(edge)
    }

    pub fn edge_mut(&mut self, edge: Edge) -> &mut Span {
        match edge {
            Edge::Start => &mut self.starts,
            Edge::End => &mut self.ends,
        }
    }

    /// What both allow, under these limits' soft rules.
    pub fn and(self, other: Self) -> Self {
        Self {
            starts: self.starts.and(other.starts),
            ends: self.ends.and(other.ends),
            ..self
        }
    }

    pub fn starting_from(mut self, time: Ticks) -> Self {
        self.starts.from = self.starts.from.max(time);
        self
    }

    pub fn ending_by(mut self, time: Ticks) -> Self {
        self.ends.to = self.ends.to.min(time);
        self
    }

    pub fn within(self, span: Span) -> Self {
        self.starting_from(span.from).ending_by(span.to)
    }

    /// Only runs that have an instant in common with `span`.
    pub fn touching(mut self, span: Span) -> Self {
        self.starts.to = self.starts.to.min(span.to);
        self.ends.from = self.ends.from.max(span.from);
        self
    }
}
