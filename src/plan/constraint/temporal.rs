//! Links between tasks: minimum and maximum lags from an edge of one to an edge of another, and
//! tasks that are placed only if another is. A hard rule.

mod penalty;

use super::interface::{Attempt, Boundary, Constraint, Cut};
use crate::plan::lists::Lists;
use crate::plan::slot::{Limits, Slot, Slots, SoftRules};
use crate::plan::source::Source;
use crate::plan::survey::FARTHEST;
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

    /// Whether the second can never start before the first.
    pub fn keeps_order(&self) -> bool {
        self.to == Edge::Start && self.lag >= 0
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

    /// By how much the second run may be shifted against the first. For two that start together,
    /// that is the least and the greatest distance between their starts.
    #[inline]
    pub fn offsets(&self, first: Span, second: Span) -> Span {
        let lag = second.edge(self.to) - first.edge(self.from);
        Span::new(self.lag - lag, self.max_lag - lag)
    }

    pub fn allows(&self, first: Span, second: Span) -> bool {
        (self.lag..=self.max_lag).contains(&(second.edge(self.to) - first.edge(self.from)))
    }
}

/// What one link asks of one of its tasks.
#[derive(Clone, Copy)]
pub(in crate::plan) struct Demand {
    pub link: Link,
    /// Whether that task is the link's second.
    pub is_second: bool,
    pub limits: Limits,
}

impl Demand {
    /// Why it sets a lower limit, or else an upper one.
    fn purpose(&self, source: Source, is_lower: bool) -> String {
        let (link, name) = (&self.link, &source.task(self.link.task).name);
        match (link.is_precedence() && self.is_second, is_lower) {
            (true, true) => format!("to follow {name}"),
            (true, false) => format!("to keep the maximum lag after {name}"),
            _ if link.is_required => format!("to keep its precedence with {name}"),
            _ => format!("to keep its spacing with {name}"),
        }
    }
}

/// Each link, by its second task and by its first.
#[derive(Clone, Debug, Default)]
pub(in crate::plan) struct Temporal {
    pub predecessors: Lists<Link>,
    pub successors: Lists<Link>,
    /// Tasks before this had all their links when they were added.
    known_tasks: usize,
    /// Whether some link is no plain precedence.
    pub has_general_links: bool,
}

impl Temporal {
    /// The predecessors without which a task cannot be placed.
    #[inline]
    pub fn needed(&self, task: usize) -> impl Iterator<Item = usize> {
        let links = self.predecessors[task].iter();
        links.filter(|link| link.is_required).map(|link| link.task)
    }

    /// Whether some link can hold a task back, so that one that is placed can keep another out.
    pub fn can_hold_back(&self) -> bool {
        (self.predecessors.all()).any(|link| link.max_lag < FOREVER || !link.is_required)
    }

    /// A task's links, each with what it leaves the task. `edges` tells when the other task's edge
    /// may be, unless that task does not count.
    #[inline]
    pub fn demands(
        &self,
        task: usize,
        edges: impl Fn(usize, Edge) -> Option<Span> + Copy,
    ) -> impl Iterator<Item = Demand> {
        let of_first = self.predecessors[task].iter().filter_map(move |&link| {
            let mut limits = Limits::NONE;
            link.follow(edges(link.task, link.from)?, &mut limits);
            Some(Demand {
                link,
                is_second: true,
                limits,
            })
        });
        let of_second = self.successors[task].iter().filter_map(move |&link| {
            let mut limits = Limits::NONE;
            link.precede(edges(link.task, link.to)?, &mut limits);
            Some(Demand {
                link,
                is_second: false,
                limits,
            })
        });
        of_first.chain(of_second)
    }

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
        self.needed(task).filter(|&it| slots[it].is_none())
    }

    /// Names the links that confine a task most. `None` if none confines it.
    pub fn explain_demands(source: Source, demands: &[Demand]) -> Option<String> {
        let of_edge = |(edge, verb): (Edge, &str)| {
            let span = |demand: &&Demand| demand.limits.edge(edge);
            let lower = (demands.iter().min_by_key(|it| -span(it).from))
                .map(|it| (it, span(&it).from))
                .filter(|&(_, time)| time > 0)
                .map(|(it, time)| (source.time(time), it.purpose(source, true)))
                .map(|(time, purpose)| format!("no earlier than {time} {purpose}"));
            let upper = (demands.iter().min_by_key(|it| span(it).to))
                .filter(|it| span(it).to < FARTHEST)
                .map(|it| (source.time(span(&it).to), it.purpose(source, false)))
                .map(|(time, purpose)| format!("by {time} {purpose}"));
            let both = lower.into_iter().chain(upper);
            both.reduce(|lower, upper| format!("{lower} and {upper}"))
                .map(|limits| format!("{verb} {limits}"))
        };
        let edges = [(Edge::Start, "start"), (Edge::End, "end")].into_iter();
        let all = edges
            .filter_map(of_edge)
            .reduce(|start, end| format!("{start}, and {end}"));
        Some(format!("it must {}", all?))
    }

    fn push_links(
        &mut self,
        before: impl Iterator<Item = Link>,
        after: impl Iterator<Item = Link>,
    ) {
        let mut is_general = self.has_general_links;
        let mut note = |link: &Link| is_general |= !link.is_precedence();
        self.predecessors.push(before.inspect(&mut note));
        self.successors.push(after.inspect(&mut note));
        self.has_general_links = is_general;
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
            // A host has added it, so the earlier tasks that it is linked to have yet to hear of it.
            let earlier = scenario
                .incoming(id)
                .filter(|it| it.before.index() < self.known_tasks);
            for it in earlier {
                (self.successors).append(it.before.index(), Link::of(it, id, source));
            }
            let earlier = scenario
                .outgoing(id)
                .filter(|it| it.after.index() < self.known_tasks);
            for it in earlier {
                (self.predecessors).append(it.after.index(), Link::of(it, id, source));
            }
            if task + 1 == scenario.tasks.len() {
                self.known_tasks = task + 1;
            }
        }
        self.push_links(
            scenario
                .incoming(id)
                .map(|it| Link::of(it, it.before, source)),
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
            rule.push_links(
                self.predecessors[task].iter().filter_map(inside),
                self.successors[task].iter().filter_map(inside),
            );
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
        let mut lacking = self.predecessors[task]
            .iter()
            .filter(|it| it.is_required && slots[it.task].is_none());
        let verb = match lacking.all(Link::keeps_order) {
            true => "must follow",
            false => "needs",
        };
        Some(format!("it {verb} {}, not placed", source.list(missing)))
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
