//! Time-table propagation for one resource, with explanations (Schutt, Feydy, Stuckey and Wallace,
//! 2011).
//!
//! A hold's *compulsory part* is what it covers wherever it starts. Those parts add up to a profile,
//! and each hold is pushed past the steps of it that leave too little. Upper bounds are lower bounds
//! in mirrored time.

use super::trail::{Conflict, Literal, Reason, Trail, View};
use crate::plan::time::{Amount, DAWN, FOREVER, Span, Ticks};

/// A hold passes a step one length at a time, which gives the most general explanations, unless that
/// would take more moves than this.
const MOST_MOVES: Ticks = 4;

#[derive(Clone, Copy)]
pub(super) struct Hold {
    pub start: View,
    /// What it covers if it starts at 0.
    pub span: Span,
    pub amount: Amount,
}

impl Hold {
    fn mirrored(self) -> Self {
        Self {
            start: self.start.negated(),
            span: mirrored(self.span),
            ..self
        }
    }

    fn compulsory_part(&self, trail: &Trail) -> Span {
        let (first, last) = (trail.lower(self.start), trail.upper(self.start));
        Span::new(last + self.span.from, first + self.span.to)
    }

    /// That it covers all of `span`.
    fn covering(&self, span: Span) -> [Literal; 2] {
        [
            self.start.at_least(span.to - self.span.to),
            self.start.at_most(span.from - self.span.from),
        ]
    }
}

fn mirrored(span: Span) -> Span {
    Span::new(-span.to, -span.from)
}

#[derive(Clone)]
pub(super) struct Resource {
    /// The greatest first.
    pub holds: Vec<Hold>,
    /// From each time on, the capacity. The first is at `DAWN`.
    pub capacities: Vec<(Ticks, Amount)>,
}

pub(super) struct Timetable {
    resource: Resource,
    /// Its place among the resources.
    index: u32,
    /// These two are only kept to save allocations: changes to what is free, and the steps of the
    /// profile that some hold may not fit.
    changes: Vec<(Ticks, Amount)>,
    steps: Vec<(Span, Amount)>,
}

impl Timetable {
    pub fn new(index: usize, resource: Resource) -> Self {
        Self {
            resource,
            index: index as u32,
            changes: Vec::new(),
            steps: Vec::new(),
        }
    }

    pub fn propagate(&mut self, trail: &mut Trail, work: &mut u64) -> Result<(), Conflict> {
        self.build_profile(trail);
        *work += (3 * self.resource.holds.len() + 8 * self.changes.len()) as u64;
        let Some(&(tightest, least)) = self.steps.iter().min_by_key(|step| step.1) else {
            return Ok(());
        };
        if least < 0 {
            let (middle, mut literals) = (tightest.from + tightest.length() / 2, Vec::new());
            self.explain_lack(
                None,
                Span::new(middle, middle + 1),
                trail,
                usize::MAX,
                &mut literals,
            );
            return Err(Conflict::Among(literals));
        }
        let large = self
            .resource
            .holds
            .iter()
            .take_while(|it| it.amount > least);
        for (place, hold) in large.enumerate() {
            let (first, last) = (trail.lower(hold.start), trail.upper(hold.start));
            if first < last {
                let own = hold.compulsory_part(trail);
                let is_against =
                    |&&(span, free): &&(Span, Amount)| free < hold.amount && !span.overlaps(own);
                let from = self
                    .steps
                    .partition_point(|it| it.0.to <= first + hold.span.from);
                let to = self
                    .steps
                    .partition_point(|it| it.0.from < last + hold.span.to);
                let steps = self.steps[from..to].iter();
                self.push(
                    place,
                    *hold,
                    steps.clone().map(|it| (it.0, is_against(&it))),
                    trail,
                )?;
                let backward = steps.rev().map(|it| (mirrored(it.0), is_against(&it)));
                self.push(place, hold.mirrored(), backward, trail)?;
                *work += 12;
            }
        }
        Ok(())
    }

    /// No step has the beginning or the end of a compulsory part within it.
    fn build_profile(&mut self, trail: &Trail) {
        let Resource { holds, capacities } = &self.resource;
        self.changes.clear();
        for hold in holds {
            let part = hold.compulsory_part(trail);
            if part.length() > 0 {
                self.changes
                    .extend([(part.from, -hold.amount), (part.to, hold.amount)]);
            }
        }
        (self.changes).extend(
            capacities
                .windows(2)
                .map(|two| (two[1].0, two[1].1 - two[0].1)),
        );
        self.changes.sort_unstable_by_key(|it| it.0);
        self.steps.clear();
        let (mut from, mut free) = capacities[0];
        for &(time, change) in self.changes.iter().chain(&[(FOREVER, 0)]) {
            if time > from && free < holds[0].amount {
                self.steps.push((Span::new(from, time), free));
            }
            (from, free) = (time, free + change);
        }
    }

    /// Moves a hold's lower bound past the steps that are against it. They come in the order of time.
    #[inline]
    fn push(
        &self,
        place: usize,
        hold: Hold,
        steps: impl Iterator<Item = (Span, bool)>,
        trail: &mut Trail,
    ) -> Result<(), Conflict> {
        let length = hold.span.length();
        let mut begins = trail.lower(hold.start) + hold.span.from;
        for (step, is_against) in steps {
            if step.from >= begins + length {
                break;
            }
            while is_against && begins < step.to {
                let last = step.to.min(begins + length) - 1;
                let is_far = (step.to - begins) / MOST_MOVES > length;
                begins = if is_far { step.to } else { last + 1 };
                let reason = Reason::Timetable {
                    resource: self.index,
                    hold: place as u32,
                    time: last,
                };
                trail.set(hold.start.at_least(begins - hold.span.from), reason)?;
            }
        }
        Ok(())
    }

    /// Why a hold that had no room at `time` was pushed as far as `pushed`, by entries before `until`.
    pub fn explain(
        &self,
        (place, time): (u32, Ticks),
        pushed: Literal,
        trail: &Trail,
        until: usize,
        literals: &mut Vec<Literal>,
    ) {
        let (hold, is_mirrored) = (
            self.resource.holds[place as usize],
            pushed.view.is_negated(),
        );
        let hold = if is_mirrored { hold.mirrored() } else { hold };
        let full = Span::new(time, (pushed.bound + hold.span.from).max(time + 1));
        literals.push(hold.start.at_least(time + 1 - hold.span.to));
        let full = if is_mirrored { mirrored(full) } else { full };
        self.explain_lack(Some(place as usize), full, trail, until, literals);
    }

    /// Names holds that cover `span`, which lies within one step, and leave too little for one more,
    /// or else overload the resource themselves.
    fn explain_lack(
        &self,
        more: Option<usize>,
        span: Span,
        trail: &Trail,
        until: usize,
        literals: &mut Vec<Literal>,
    ) {
        let Resource { holds, capacities } = &self.resource;
        let step = capacities.partition_point(|it| it.0 <= span.from.max(DAWN)) - 1;
        let mut free = capacities[step].1 - more.map_or(0, |it| holds[it].amount);
        for (place, hold) in holds.iter().enumerate() {
            if free < 0 {
                break;
            }
            let covering = hold.covering(span);
            if covering.iter().all(|&it| trail.is_true(it))
                && Some(place) != more
                && covering.iter().all(|&it| trail.cause(it) < until)
            {
                literals.extend(covering);
                free -= hold.amount;
            }
        }
        debug_assert!(free < 0);
    }
}
