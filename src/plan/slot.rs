//! How and when a task runs, and limits on that.

use super::time::{Span, Ticks};
use crate::scenario::Edge;

/// How and when a task runs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Slot {
    pub mode: usize,
    pub run: Span,
}

/// By task, its slot if it is placed.
pub(super) type Slots = [Option<Slot>];

/// When a task may start and when it may end, both ends of each span included.
#[derive(Clone, Copy, Debug)]
pub(super) struct Limits {
    pub starts: Span,
    pub ends: Span,
    /// Whether to keep even the rules that a search may break for a while, such as stores' ranges.
    pub strict: bool,
}

impl Limits {
    pub const NONE: Self = Self {
        starts: Span::ALWAYS,
        ends: Span::ALWAYS,
        strict: false,
    };

    pub fn edge_mut(&mut self, edge: Edge) -> &mut Span {
        match edge {
            Edge::Start => &mut self.starts,
            Edge::End => &mut self.ends,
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
