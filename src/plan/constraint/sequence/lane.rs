//! One lane: how long it takes from one hold to the next, and where another would fit among them.

use smallvec::SmallVec;

use super::motion::Travel;
use super::state::Changeovers;
use crate::plan::source::Source;
use crate::plan::time::{DAWN, FOREVER, Interval, Intervals, Span, Stretch, Ticks};

/// Whose hold it is, and what it needs. Holds of equal spans come in this order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(in crate::plan) struct Occupant {
    /// Its task's place in the scenario, and in this problem.
    order: u32,
    task: u32,
    /// The number of its state, or of its track.
    pub what: u32,
    /// It stands for several holds of a task of no length. Another state at that very instant could
    /// fall between them, so none may touch it.
    pub(super) keeps_clear: bool,
}

const OUTSIDE: u32 = u32::MAX;

impl Occupant {
    pub(super) fn new(task: usize, what: u32) -> Self {
        Self {
            order: task as u32,
            task: task as u32,
            what,
            keeps_clear: false,
        }
    }

    /// `None` if it lies outside the problem.
    pub fn task(self) -> Option<usize> {
        (self.task != OUTSIDE).then_some(self.task as usize)
    }

    pub(super) fn renumbered(self, task: Option<usize>) -> Self {
        Self {
            task: task.map_or(OUTSIDE, |it| it as u32),
            ..self
        }
    }
}

type Holds = Intervals<Occupant>;
type Hold = Interval<Occupant>;

#[derive(Clone, Debug)]
pub(in crate::plan) enum Kind {
    States(Changeovers),
    Motion(Travel),
}

#[derive(Clone, Debug)]
pub(in crate::plan) struct Lane {
    pub resource: usize,
    pub kind: Kind,
}

impl Lane {
    /// No change takes longer.
    #[inline]
    pub fn longest(&self) -> Ticks {
        match &self.kind {
            Kind::States(changeovers) => changeovers.longest().max(1),
            Kind::Motion(travel) => travel.longest(),
        }
    }

    /// For how long after its end a hold may bear on others than the next.
    pub(super) fn aftermath(&self) -> Ticks {
        match self.kind {
            Kind::States(_) => self.longest(),
            Kind::Motion(_) => DAWN,
        }
    }

    /// Whether two holds need no change between them, and so may overlap.
    #[inline]
    pub fn are_alike(&self, first: Occupant, second: Occupant) -> bool {
        matches!(self.kind, Kind::States(_)) && first.what == second.what
    }

    /// The time from a hold that ends at `end` to one that is not alike, and starts at `start`.
    #[inline]
    pub fn change(
        &self,
        (first, end): (Occupant, Ticks),
        (second, start): (Occupant, Ticks),
    ) -> Ticks {
        match &self.kind {
            Kind::States(it) => it
                .time(first.what, second.what)
                .max((first.keeps_clear || second.keeps_clear).into()),
            Kind::Motion(it) => it.time_between(
                it.position(first.what, end),
                it.position(second.what, start),
            ),
        }
    }

    /// The earliest start of the lane's first hold.
    #[inline]
    pub fn first_start(&self, own: Occupant) -> Ticks {
        match &self.kind {
            Kind::States(changeovers) => changeovers.time_from_initial(own.what).unwrap_or(DAWN),
            Kind::Motion(_) => DAWN,
        }
    }

    /// When the change after a hold may begin.
    #[inline]
    pub fn end_of(&self, hold: Hold) -> Ticks {
        match self.kind {
            Kind::States(_) => hold.latest,
            Kind::Motion(_) => hold.span.to,
        }
    }

    #[inline]
    pub(super) fn is_too_soon(&self, before: Option<Hold>, span: Span, own: Occupant) -> bool {
        let Some(before) = before else {
            return span.from < self.first_start(own);
        };
        let gap = span.from - self.end_of(before);
        !self.are_alike(before.item, own)
            && gap < self.longest().max(1)
            && gap < self.change((before.item, self.end_of(before)), (own, span.from))
    }

    /// The first stretch as wanted in which a hold fits among the others. Unless those `are_all` that
    /// there will be, a change that a hold in between could shorten counts as none.
    pub(super) fn room(
        &self,
        holds: &Holds,
        own: Occupant,
        wanted: Stretch,
        are_all: bool,
    ) -> Option<Span> {
        let is_timed = are_all
            || match &self.kind {
                Kind::States(changeovers) => changeovers.are_uniform(),
                Kind::Motion(travel) => travel.is_static(),
            };
        let first = Span::new(wanted.begins.from, wanted.begins.from + wanted.least);
        let (mut before, later) = holds.around(first, own);
        let far = (wanted.begins.from + wanted.ample).min(FOREVER) + self.longest();
        for next in later {
            if !self.are_alike(next.item, own) {
                let found = self.between([before, Some(next)], own, wanted, is_timed);
                if found.is_some() || next.span.from > wanted.begins.to {
                    return found;
                }
                before = Some(next);
            } else if next.span.from > far {
                // What lies beyond this hold may be too far on to matter.
                let found = self.between([before, None], own, wanted, is_timed)?;
                if next.span.from - self.longest() >= found.to {
                    return Some(found);
                }
            }
        }
        self.between([before, None], own, wanted, is_timed)
    }

    /// The same, just between two holds. It ends once it is ample.
    fn between(
        &self,
        [before, next]: [Option<Hold>; 2],
        own: Occupant,
        wanted: Stretch,
        is_timed: bool,
    ) -> Option<Span> {
        let Stretch {
            begins: mut starts,
            least,
            ample,
        } = wanted;
        let rival = before.filter(|it| !self.are_alike(it.item, own));
        let mut last_end = next.map_or(FOREVER, |it| it.span.from);
        starts = starts.and(Span::new(
            rival.map_or(DAWN, |it| self.end_of(it)),
            last_end - least,
        ));
        let travel = match &self.kind {
            _ if !is_timed || starts.length() < 0 => None,
            Kind::Motion(travel) => Some(travel),
            Kind::States(_) => {
                // Holds of no length at one instant come in the order of their tasks.
                let ties = |other: Hold, time| least == 0 && other.span == Span::new(time, time);
                let mut first = before.map_or(self.first_start(own), |_| DAWN);
                if let Some(rival) = rival {
                    first = rival.latest + self.change((rival.item, 0), (own, 0));
                    first += Ticks::from(ties(rival, first) && own < rival.item);
                }
                if let Some(next) = next {
                    last_end -= self.change((own, 0), (next.item, 0));
                    last_end -= Ticks::from(ties(next, last_end) && next.item < own);
                }
                starts = starts.and(Span::new(first, last_end - least));
                None
            }
        };
        while starts.length() >= 0 {
            let ends = |from: Ticks| Span::new(from + least, last_end.min(from + ample));
            let Some(travel) = travel else {
                return Some(Span::new(starts.from, ends(starts.from).to));
            };
            let ready = match before {
                Some(before) => {
                    travel.starts_after((before.item.what, before.span.to), own.what, starts)?
                }
                None => starts,
            };
            let done = match next {
                Some(next) => travel.ends_before(
                    own.what,
                    (next.item.what, next.span.from),
                    Span::new(ready.from + least, last_end),
                )?,
                None => ends(ready.from),
            };
            if done.from == ready.from + least {
                // A start that is late enough may be followed by some that are not.
                let last = if ready.to < starts.to {
                    ready.to + least
                } else {
                    FOREVER
                };
                return Some(Span::new(ready.from, done.to.min(last)));
            }
            starts.from = done.from - least;
        }
        None
    }

    /// Whether a hold has to come before another, or after it, and cannot.
    fn clashes(&self, (first, span): (Occupant, Span), (second, later): (Occupant, Span)) -> bool {
        later.from < span.to + self.change((first, span.to), (second, later.from))
    }

    /// The holds that have to go for one to fit: on each side, up to the first that it could be next to.
    pub(super) fn rivals(
        &self,
        holds: &Holds,
        span: Span,
        own: Occupant,
    ) -> SmallVec<[Occupant; 4]> {
        let reach = self.longest() + 1;
        let near = holds.overlapping(Span::new(span.from - reach, span.to + reach));
        let near = SmallVec::<[(Span, Occupant); 8]>::from_iter(near.map(|(span, &it)| (span, it)));
        let (before, after) = near.split_at(near.partition_point(|&it| it < (span, own)));
        let (mut rivals, mut neighbour) = (SmallVec::new(), None);
        for &(theirs, other) in before.iter().rev() {
            // Of holds that are alike, an earlier one may end later.
            if self.are_alike(other, own) || neighbour.is_some_and(|it| !self.are_alike(other, it))
            {
                break;
            }
            match self.clashes((other, theirs), (own, span)) {
                true => rivals.push(other),
                false => neighbour = Some(other),
            }
        }
        let after = after.iter().filter(|it| !self.are_alike(it.1, own));
        rivals.extend(
            after
                .take_while(|it| self.clashes((own, span), (it.1, it.0)))
                .map(|it| it.1),
        );
        rivals
    }

    /// The holds that can bear on any within `span`, or that one within it can bear on.
    pub(super) fn surroundings(&self, holds: &Holds, span: Span) -> Vec<(Span, Occupant)> {
        let reach = self.longest() + 1;
        let near = Span::new(span.from - reach, span.to.min(FOREVER) + reach);
        // They are taken without a break, and with one more, so that each has its own neighbour.
        let first = holds.overlapping(near).next().map(|(span, &it)| (span, it));
        let (span, item) = first.unwrap_or((Span::new(near.from, near.from), Occupant::new(0, 0)));
        let (before, rest) = holds.around(span, item);
        let taken = before
            .into_iter()
            .chain(rest.take_while(|it| it.span.from < near.to));
        taken.map(|it| (it.span, it.item)).collect()
    }

    /// For a first hold that would have to begin at `start`.
    pub(super) fn explain_initial(
        &self,
        source: Source,
        own: Occupant,
        start: Ticks,
    ) -> Option<String> {
        let Kind::States(changeovers) = &self.kind else {
            return None;
        };
        let (resource, time) = (source.resource(self.resource), self.first_start(own));
        let initial = resource
            .transitions
            .initial
            .as_ref()
            .filter(|_| start < time)?;
        let (state, time) = (changeovers.name(own.what), source.length(time));
        Some(format!(
            "{} takes {time} to change from its initial state, {initial}, to {state}",
            resource.name
        ))
    }

    pub(super) fn explain(
        &self,
        source: Source,
        holds: &Holds,
        span: Span,
        own: Occupant,
    ) -> Option<String> {
        let mut rivals = self.rivals(holds, span, own);
        let (before, _) = holds.around(span, own);
        if rivals.is_empty() {
            return self
                .explain_initial(source, own, span.from)
                .filter(|_| before.is_none());
        }
        rivals.sort_unstable();
        let (name, rivals) = (
            &source.resource(self.resource).name,
            source.list(rivals.into_iter().filter_map(Occupant::task)),
        );
        Some(match &self.kind {
            Kind::States(it) => format!(
                "{name} would have no time to change between {} and the state for {rivals}",
                it.name(own.what)
            ),
            Kind::Motion(_) => format!("{name} would have no time to move between it and {rivals}"),
        })
    }
}
