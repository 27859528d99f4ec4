//! Spans of time, and sets of them that always read as sorted and apart.

use std::fmt;
use std::ops::Deref;
use std::sync::OnceLock;

use super::Decimal;
use super::table::push_lean;

/// A span of time that is not empty, relative to the epoch.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Window {
    pub(crate) start: Decimal,
    /// `None` if it never ends.
    pub(crate) end: Option<Decimal>,
}

/// One owner's windows. They read as a slice in time order, those that touch or overlap joined.
#[derive(Clone, Default)]
pub(crate) struct Windows {
    given: Vec<Window>,
    /// Present once a window came out of order. Sorting on first use keeps adding cheap.
    sorted: Option<Box<OnceLock<Vec<Window>>>>,
    /// Whether having none means never. Otherwise it means always.
    pub(super) are_needed: bool,
}

impl Windows {
    /// Whether there are none, and every time is allowed.
    pub(crate) fn allow_all(&self) -> bool {
        self.given.is_empty() && !self.are_needed
    }

    /// Windows that allow no time.
    pub(crate) fn never() -> Self {
        Self {
            are_needed: true,
            ..Self::default()
        }
    }

    /// Whether there are none, and no time is allowed.
    pub(crate) fn allow_nothing(&self) -> bool {
        self.given.is_empty() && self.are_needed
    }

    pub(super) fn add(&mut self, window: Window) {
        let in_order = self
            .given
            .last()
            .is_none_or(|last| last.start <= window.start);
        if in_order && self.sorted.is_none() {
            append(&mut self.given, window);
        } else {
            self.given.push(window);
            self.sorted.get_or_insert_default().take();
        }
    }

    /// Adds a window in its place, for an owner that reads them after each. Gives those that it
    /// touches or overlaps, and the one that has replaced them.
    pub(crate) fn insert(&mut self, window: Window) -> (Vec<Window>, Window) {
        if self.sorted.is_some() {
            (self.given, self.sorted) = (self.to_vec(), None);
        }
        let first = (self.given).partition_point(|it| it.end.is_some_and(|end| end < window.start));
        let past = (self.given).partition_point(|it| window.end.is_none_or(|end| it.start <= end));
        let joined = self.given[first..past]
            .iter()
            .fold(window, |all, it| Window {
                start: all.start.min(it.start),
                end: all.end.zip(it.end).map(|(a, b)| a.max(b)),
            });
        (self.given.splice(first..past, [joined]).collect(), joined)
    }
}

/// Adds a window that starts no earlier than the last, joining the two if they meet.
fn append(joined: &mut Vec<Window>, window: Window) {
    match joined.last_mut() {
        Some(last) if last.end.is_none_or(|end| window.start <= end) => {
            last.end = last.end.zip(window.end).map(|(a, b)| a.max(b));
        }
        _ => push_lean(joined, window),
    }
}

impl Deref for Windows {
    type Target = [Window];

    fn deref(&self) -> &[Window] {
        let Some(sorted) = &self.sorted else {
            return &self.given;
        };
        sorted.get_or_init(|| {
            let mut by_start = self.given.clone();
            by_start.sort_unstable_by_key(|window| window.start);
            let mut joined = Vec::new();
            for window in by_start {
                append(&mut joined, window);
            }
            joined
        })
    }
}

impl PartialEq for Windows {
    fn eq(&self, other: &Self) -> bool {
        **self == **other && self.allow_all() == other.allow_all()
    }
}

impl fmt::Debug for Windows {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        (**self).fmt(f)
    }
}
