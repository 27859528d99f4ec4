//! A scenario as the planner reads it: its numbers on their grids, and its things by their places.
//! The same puts integers back into words.

use super::grid::Grids;
use super::time::{FOREVER, Span, Ticks};
use crate::scenario::{self, Scenario, TaskId, Windows};

/// A list in a reason names this many things.
pub(super) const NAMED: usize = 3;

#[derive(Clone, Copy)]
pub(super) struct Source<'a> {
    pub scenario: &'a Scenario,
    pub grids: &'a Grids,
}

impl<'a> Source<'a> {
    pub fn task(self, index: usize) -> &'a scenario::Task {
        &self.scenario.tasks[TaskId(index as u32)]
    }

    pub fn resource(self, index: usize) -> &'a scenario::Resource {
        &(*self.scenario.resources)[index]
    }

    pub fn store(self, index: usize) -> &'a scenario::Store {
        &(*self.scenario.stores)[index]
    }

    /// Windows on the grid, with those that rounding made touch joined.
    pub fn spans(self, windows: &Windows) -> impl Iterator<Item = Span> {
        let time = self.grids.time;
        let span = move |w: &scenario::Window| Span::new(time.nearest(w.start), time.limit(w.end));
        let always = windows.allow_all().then_some(Span::ALWAYS);
        let mut spans = windows.iter().map(span).chain(always).peekable();
        std::iter::from_fn(move || {
            let mut joined = spans.next()?;
            while let Some(next) = spans.next_if(|next| next.from <= joined.to) {
                joined.to = next.to;
            }
            Some(joined)
        })
    }

    /// What a task's own windows and those of one option, if it has any, both allow.
    pub fn windows(self, task: &scenario::Task, option: usize) -> impl Iterator<Item = Span> {
        let of_option = task.options.get(option).map(|it| self.spans(&it.windows));
        let always = of_option.is_none().then_some(Span::ALWAYS);
        common(
            self.spans(&task.windows),
            of_option.into_iter().flatten().chain(always),
        )
    }

    /// An instant, as a date if the scenario has one.
    pub fn time(self, time: Ticks) -> String {
        self.scenario.instant_text(self.grids.time.decimal(time))
    }

    pub fn length(self, length: Ticks) -> String {
        self.grids.time.decimal(length).to_string()
    }

    pub fn span(self, span: Span) -> String {
        format!("{} to {}", self.time(span.from), self.time(span.to))
    }

    pub fn during(self, span: Span) -> String {
        match span.to {
            FOREVER.. => format!("from {} on", self.time(span.from)),
            _ => format!("in {}", self.span(span)),
        }
    }

    /// The first few of `tasks` by name, as in "a, b and c" or "a, b, c and others".
    pub fn list(self, tasks: impl Iterator<Item = usize>) -> String {
        let mut names: Vec<&str> = Vec::new();
        for name in tasks.map(|task| &*self.task(task).name) {
            if names.contains(&name) {
                continue;
            }
            if names.len() == NAMED {
                names.push("others");
                break;
            }
            names.push(name);
        }
        match names.split_last() {
            Some((last, rest)) if !rest.is_empty() => format!("{} and {last}", rest.join(", ")),
            _ => names.concat(),
        }
    }
}

/// What two ordered lists of spans both cover, single instants included.
pub(super) fn common(
    a: impl Iterator<Item = Span>,
    b: impl Iterator<Item = Span>,
) -> impl Iterator<Item = Span> {
    let (mut a, mut b) = (a.peekable(), b.peekable());
    let pairs = std::iter::from_fn(move || {
        let (ours, theirs) = (*a.peek()?, *b.peek()?);
        let _ = if ours.to < theirs.to {
            a.next()
        } else {
            b.next()
        };
        Some(ours.and(theirs))
    });
    pairs.filter(|span| span.length() >= 0)
}
