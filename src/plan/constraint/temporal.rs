//! Links between tasks: minimum and maximum lags from an edge of one to an edge of another, and
//! tasks that are placed only if another is. A hard rule.

mod penalty;

use super::interface::{Attempt, Boundary, Constraint, Cut};
use crate::plan::lists::Lists;
use crate::plan::slot::{Limits, Slot, Slots, SoftRules};
use crate::plan::source::Source;
use crate::plan::time::{DAWN, FOREVER, Span, Stretch, Ticks};
use crate::scenario::{self, Edge, TaskId, Timing};

/// A link from a first task to a second, seen from one of them.
#[derive(Clone, Copy, Debug)]
pub(in crate::plan) struct Link {
    /// The task at the other end.
    pub task: usize,
    /// If both are placed, the second's edge `to` is from `lag` to `max_lag` after the first's edge
    /// `from`.
    pub from: Edge,
    pub to: Edge,
    pub lag: Ticks,
    pub max_lag: Ticks,
    /// Whether the second is placed only if the first is. Such links form no cycle.
    pub is_required: bool,
}

impl Link {
    fn of(link: &scenario::Link, other: TaskId, source: Source) -> Self {
        let scenario::Link {
            before: _,
            after: _,
            timing,
            is_required,
        } = *link;
        let (
            Timing {
                from,
                to,
                lag,
                max_lag,
            },
            time,
        ) = (timing, source.grids.time);
        Self {
            task: other.index(),
            from,
            to,
            lag: lag.map_or(DAWN, |lag| time.nearest(lag)),
            max_lag: time.limit(max_lag),
            is_required,
        }
    }

    /// Whether the second has to follow the whole of the first.
    pub fn is_precedence(&self) -> bool {
        self.is_required && (self.from, self.to) == (Edge::End, Edge::Start) && self.lag >= 0
    }

    /// Narrows the limits of the second task, given when the first's edge may be.
    #[inline]
    pub fn follow(&self, edge: Span, limits: &mut Limits) {
        let own = limits.edge_mut(self.to);
        *own = own.and(Span::new(edge.from + self.lag, edge.to + self.max_lag));
    }

    #[inline]
    fn follow_run(&self, first: Span, limits: &mut Limits) {
        let edge = first.edge(self.from);
        self.follow(Span::new(edge, edge), limits);
    }

    /// Narrows the limits of the first task, given when the second's edge may be.
    #[inline]
    pub fn precede(&self, edge: Span, limits: &mut Limits) {
        let own = limits.edge_mut(self.from);
        *own = own.and(Span::new(edge.from - self.max_lag, edge.to - self.lag));
    }

    #[inline]
    fn precede_run(&self, second: Span, limits: &mut Limits) {
        let edge = second.edge(self.to);
        self.precede(Span::new(edge, edge), limits);
    }

    /// By how much the second task is too late or, if negative, too early.
    #[inline]
    pub fn error(&self, first: Span, second: Span) -> Ticks {
        let lag = second.edge(self.to) - first.edge(self.from);
        (lag - self.max_lag).max(0) + (lag - self.lag).min(0)
    }

    pub fn allows(&self, first: Span, second: Span) -> bool {
        (self.lag..=self.max_lag).contains(&(second.edge(self.to) - first.edge(self.from)))
    }
}

/// Each link, by its second task and by its first.
#[derive(Clone, Debug, Default)]
pub(in crate::plan) struct Temporal {
    pub predecessors: Lists<Link>,
    pub successors: Lists<Link>,
    /// Tasks before this had all their links when they were added.
    known_tasks: usize,
}

impl Temporal {
    /// What a task's predecessors leave it, or `None` while one that it needs is unplaced.
    #[inline]
    pub fn after_predecessors(&self, slots: &Slots, task: usize) -> Option<Limits> {
        let mut limits = Limits::NONE;
        for link in &self.predecessors[task] {
            match slots[link.task] {
                Some(first) => link.follow_run(first.run, &mut limits),
                None if link.is_required => return None,
                None => {}
            }
        }
        Some(limits)
    }

    /// Narrows `limits` by those of a task's predecessors and successors that are placed.
    #[inline]
    pub fn beside_placed(&self, slots: &Slots, task: usize, mut limits: Limits) -> Limits {
        for link in &self.predecessors[task] {
            if let Some(first) = slots[link.task] {
                link.follow_run(first.run, &mut limits);
            }
        }
        for link in &self.successors[task] {
            if let Some(second) = slots[link.task] {
                link.precede_run(second.run, &mut limits);
            }
        }
        limits
    }

    /// The tasks that this one needs, and that are unplaced.
    #[inline]
    fn missing(&self, slots: &Slots, task: usize) -> impl Iterator<Item = usize> {
        let needed = self.predecessors[task].iter().filter(|it| it.is_required);
        needed.map(|it| it.task).filter(|&it| slots[it].is_none())
    }

    /// Names the predecessors that confine a task's start to `starts`, given when each may end.
    pub fn explain_starts(
        &self,
        source: Source,
        task: usize,
        starts: Span,
        ends: impl Fn(usize) -> Option<Span>,
    ) -> String {
        let links = self.predecessors[task]
            .iter()
            .filter(|it| it.is_precedence());
        let mut links = links.filter_map(|link| Some((link, ends(link.task)?)));
        let mut demands = Vec::new();
        let binding = (links.clone()).find(|(link, ends)| ends.from + link.lag == starts.from);
        if let Some((link, _)) = binding {
            let (time, name) = (source.time(starts.from), &source.task(link.task).name);
            demands.push(format!("no earlier than {time} to follow {name}"));
        }
        let binding = links.find(|(link, ends)| ends.to + link.max_lag == starts.to);
        if let Some((link, _)) = binding.filter(|_| starts.to < FOREVER) {
            let (time, name) = (source.time(starts.to), &source.task(link.task).name);
            demands.push(format!("by {time} to keep the maximum lag after {name}"));
        }
        format!("it must start {}", demands.join(" and "))
    }
}

impl Constraint for Temporal {
    /// The slots say it all.
    type State = ();

    fn new(source: Source) -> (Self, ()) {
        let rule = Self {
            known_tasks: source.scenario.tasks.len(),
            ..Self::default()
        };
        (rule, ())
    }

    fn add_task(&mut self, source: Source, task: usize) {
        let (scenario, id) = (source.scenario, TaskId(task as u32));
        if task >= self.known_tasks {
            // A host has added it, so the earlier tasks that it follows have yet to hear of it.
            let earlier = scenario
                .incoming(id)
                .filter(|it| it.before.index() < self.known_tasks);
            for it in earlier {
                (self.successors).append(it.before.index(), Link::of(it, id, source));
            }
            if task + 1 == scenario.tasks.len() {
                self.known_tasks = task + 1;
            }
        }
        (self.predecessors).push(
            scenario
                .incoming(id)
                .map(|it| Link::of(it, it.before, source)),
        );
        (self.successors).push(
            scenario
                .outgoing(id)
                .map(|it| Link::of(it, it.after, source)),
        );
    }

    #[inline(always)]
    fn apply(&self, (): &mut (), _: usize, _: Slot, _: i64) {}

    fn index(&self, (): &mut (), _: &Slots) {}

    #[inline(always)]
    fn narrow(
        &self,
        (): &(),
        slots: &Slots,
        task: usize,
        limits: Limits,
        _: Option<Ticks>,
    ) -> Option<Limits> {
        let is_ready = self.missing(slots, task).next().is_none();
        is_ready.then(|| self.beside_placed(slots, task, limits))
    }

    #[inline(always)]
    fn next_fit(&self, (): &(), _: usize, _: usize, wanted: Stretch, _: SoftRules) -> Option<Span> {
        Some(Span::new(wanted.begins.from, FOREVER))
    }

    fn conflicts(
        &self,
        (): &(),
        slots: &Slots,
        task: usize,
        slot: Option<Slot>,
        visit: &mut impl FnMut(usize),
    ) {
        for link in &self.predecessors[task] {
            if (slots[link.task].zip(slot)).is_some_and(|(it, own)| !link.allows(it.run, own.run)) {
                visit(link.task);
            }
        }
        for link in &self.successors[task] {
            let is_broken =
                |it: Slot| slot.map_or(link.is_required, |own| !link.allows(own.run, it.run));
            if slots[link.task].is_some_and(is_broken) {
                visit(link.task);
            }
        }
    }

    fn may_be_violated(&self) -> bool {
        false
    }

    fn is_satisfied(&self, (): &()) -> bool {
        true
    }

    fn violation(&self, (): &()) -> f64 {
        0.0
    }

    fn bound_from_outside(&self, slots: &Slots, task: usize, free: &[usize], at: &mut Boundary) {
        let is_outside = |link: &&Link| free.binary_search(&link.task).is_err();
        for link in self.predecessors[task].iter().filter(is_outside) {
            match slots[link.task] {
                Some(first) => link.follow_run(first.run, &mut at.limits),
                None if link.is_required => {
                    at.limits.starts = at.limits.starts.and(Span::new(FOREVER, 0));
                }
                None => {}
            }
        }
        for link in self.successors[task].iter().filter(is_outside) {
            if let Some(second) = slots[link.task] {
                link.precede_run(second.run, &mut at.limits);
                at.is_needed |= link.is_required;
            }
        }
    }

    fn restrict(&self, (): &(), cut: &Cut) -> (Self, ()) {
        let inside = |link: &Link| {
            let task = cut.tasks.binary_search(&link.task).ok()?;
            Some(Link { task, ..*link })
        };
        let mut rule = Self::default();
        for &task in cut.tasks {
            (rule.predecessors).push(self.predecessors[task].iter().filter_map(inside));
            (rule.successors).push(self.successors[task].iter().filter_map(inside));
        }
        (rule, ())
    }

    /// An attempt lies within the limits that the links leave, so they are never against one.
    fn explain(
        &self,
        (): &(),
        slots: &Slots,
        source: Source,
        task: usize,
        _: Option<&Attempt>,
    ) -> Option<String> {
        let mut missing = self.missing(slots, task).peekable();
        missing.peek()?;
        Some(format!(
            "it must follow {}, not placed",
            source.list(missing)
        ))
    }
}

#[test]
fn link_limits_agree_with_what_it_allows_between_any_two_edges() {
    let edges = [Edge::Start, Edge::End];
    for (from, to) in edges.into_iter().flat_map(|it| edges.map(|to| (it, to))) {
        let link = Link {
            task: 0,
            from,
            to,
            lag: -2,
            max_lag: 3,
            is_required: false,
        };
        let holds = |limits: Limits, run: Span| {
            let has = |span: Span, time| (span.from..=span.to).contains(&time);
            has(limits.starts, run.from) && has(limits.ends, run.to)
        };
        let first = Span::new(10, 14);
        let seconds = (0..20).map(|start| Span::new(start, start + 5));
        assert_eq!(
            seconds.clone().filter(|&it| link.allows(first, it)).count(),
            6
        );
        for second in seconds {
            let (mut after, mut before) = (Limits::NONE, Limits::NONE);
            link.follow_run(first, &mut after);
            link.precede_run(second, &mut before);
            assert_eq!(holds(after, second), link.allows(first, second));
            assert_eq!(holds(before, first), link.allows(first, second));
        }
    }
}
