//! Resources that take time to change between holds: to another state, or to another position.
//!
//! The holds that have a state on one resource form a *lane*, in the order of their starts, and so do
//! those that have a position. Each must come late enough after the one before it. Placing a task
//! keeps that, but taking one out may leave its neighbours too close, so such pairs are listed, and
//! count as violations of a soft rule.

mod lane;
mod motion;
mod penalty;
mod state;

use std::collections::BTreeSet;
use std::sync::Arc;

use foldhash::HashMap;
use smallvec::SmallVec;

use super::interface::{Attempt, Boundary, Constraint, Cut};
use crate::plan::lists::Lists;
use crate::plan::slot::{Limits, Slot, Slots, SoftRules};
use crate::plan::source::Source;
use crate::plan::time::{FOREVER, Intervals, Span, Stretch, Ticks};
use crate::scenario::{Requirement, Way};
pub(in crate::plan) use lane::{Kind, Lane, Occupant};
pub(in crate::plan) use motion::{Position, Travel};
use state::Changeovers;

/// All of a mode's holds in one lane, as one.
#[derive(Clone, Copy, Debug)]
pub(in crate::plan) struct Visit {
    pub lane: usize,
    pub setup: Ticks,
    pub teardown: Ticks,
    pub occupant: Occupant,
    /// Whether it needs two states at once.
    is_impossible: bool,
}

impl Visit {
    pub fn hold(&self, run: Span) -> Span {
        Span::new(run.from - self.setup, run.to + self.teardown)
    }
}

#[derive(Clone, Debug, Default)]
pub(in crate::plan) struct Sequence {
    /// By mode.
    visits: Lists<Visit>,
    /// Subproblems share them.
    lanes: Arc<Vec<Lane>>,
    /// By resource, and by whether it is that of positions.
    lane_places: HashMap<(usize, bool), usize>,
}

#[derive(Clone, Debug, Default)]
pub(in crate::plan) struct Sequences {
    /// By lane. The last few may be missing, if they are empty.
    holds: Vec<Intervals<Occupant>>,
    /// The holds that come too soon, each with its lane.
    too_soon: BTreeSet<(Span, usize, Occupant)>,
    /// Whether these are a schedule's. A problem's own are asked what could fit in any plan, where a
    /// task in between may shorten a change.
    pub is_actual: bool,
}

impl Sequences {
    pub fn holds(&self, lane: usize) -> &Intervals<Occupant> {
        static NONE: Intervals<Occupant> = Intervals::EMPTY;
        self.holds.get(lane).unwrap_or(&NONE)
    }

    /// Where a hold comes too soon, the earliest first: its task, and that of the hold before it. Either
    /// is `None` if it lies outside the problem, and so is the second if there is none.
    pub fn broken(&self) -> impl Iterator<Item = [Option<usize>; 2]> {
        self.too_soon
            .iter()
            .map(|&(span, lane, occupant)| self.pair(span, lane, occupant))
    }

    fn pair(&self, span: Span, lane: usize, occupant: Occupant) -> [Option<usize>; 2] {
        let (before, _) = self.holds(lane).around(span, occupant);
        [occupant.task(), before.and_then(|it| it.item.task())]
    }
}

impl Sequence {
    #[inline]
    pub fn visits(&self, mode: usize) -> &[Visit] {
        if self.visits.total() == 0 {
            &[]
        } else {
            &self.visits[mode]
        }
    }

    pub fn lanes(&self) -> &[Lane] {
        &self.lanes
    }

    /// No change before or after a run of this mode takes longer.
    #[inline]
    pub fn longest_change(&self, mode: usize) -> Ticks {
        self.visits(mode)
            .iter()
            .fold(0, |most, it| most.max(self.lanes[it.lane].longest()))
    }

    /// Finds or makes a lane.
    fn lane(
        &mut self,
        resource: usize,
        is_motion: bool,
        kind: impl FnOnce() -> Kind,
    ) -> (usize, &mut Kind) {
        let lanes = Arc::make_mut(&mut self.lanes);
        let place = *self
            .lane_places
            .entry((resource, is_motion))
            .or_insert_with(|| {
                lanes.push(Lane {
                    resource,
                    kind: kind(),
                });
                lanes.len() - 1
            });
        (place, &mut lanes[place].kind)
    }

    fn visits_of(&mut self, source: Source, task: usize, way: Way) -> SmallVec<[Visit; 2]> {
        let (mut visits, time) = (SmallVec::<[Visit; 2]>::new(), source.grids.time);
        let duration = way
            .option
            .and_then(|it| it.duration)
            .unwrap_or(way.task.duration);
        let mut add = |lane: usize, what: u32, hold: &Requirement| {
            let (setup, teardown) = (time.nearest(hold.setup), time.nearest(hold.teardown));
            let Some(visit) = visits.iter_mut().find(|it| it.lane == lane) else {
                let occupant = Occupant::new(task, what);
                return visits.push(Visit {
                    lane,
                    setup,
                    teardown,
                    occupant,
                    is_impossible: false,
                });
            };
            visit.is_impossible |= visit.occupant.what != what;
            visit.occupant.keeps_clear |=
                time.nearest(duration) == 0 && (setup, teardown) != (visit.setup, visit.teardown);
            (visit.setup, visit.teardown) = (visit.setup.max(setup), visit.teardown.max(teardown));
        };
        for (hold, state) in way.states() {
            let resource = &source.scenario.resources[hold.resource];
            let new = || Kind::States(Changeovers::new(&resource.transitions, time));
            if let (lane, Kind::States(changeovers)) = self.lane(hold.resource.index(), false, new)
            {
                add(lane, changeovers.number(state), hold);
            }
        }
        let mut numbered = SmallVec::<[(usize, u32); 2]>::new();
        for hold in way.requirements() {
            let Some((track, motion)) = way
                .track(hold.resource)
                .zip(source.scenario.resources[hold.resource].motion)
            else {
                continue;
            };
            let new = || Kind::Motion(Travel::new(motion, source.grids));
            if let (lane, Kind::Motion(travel)) = self.lane(hold.resource.index(), true, new) {
                let known = numbered.iter().find(|it| it.0 == lane).map(|it| it.1);
                let what = known.unwrap_or_else(|| travel.add_track(track));
                numbered.push((lane, what));
                add(lane, what, hold);
            }
        }
        visits
    }

    #[inline(never)]
    fn apply_visits(&self, state: &mut Sequences, slot: Slot, sign: i64) {
        for visit in &self.visits[slot.mode] {
            let (lane, span, occupant) = (
                &self.lanes[visit.lane],
                visit.hold(slot.run),
                visit.occupant,
            );
            if state.holds.len() <= visit.lane {
                state.holds.resize(self.lanes.len(), Intervals::EMPTY);
            }
            let holds = &mut state.holds[visit.lane];
            if sign > 0 {
                holds.insert(span, occupant);
            } else {
                holds.remove(span, occupant);
                state.too_soon.remove(&(span, visit.lane, occupant));
            }
            // It bears on the next hold, and on any that begins before a change after it could end.
            let (mut before, later) = holds.around(span, occupant);
            let mut is_next = true;
            for entry in later {
                if !is_next && entry.span.from >= span.to + lane.aftermath() {
                    break;
                }
                match lane.is_too_soon(before, entry.span, entry.item) {
                    true => state.too_soon.insert((entry.span, visit.lane, entry.item)),
                    false => state.too_soon.remove(&(entry.span, visit.lane, entry.item)),
                };
                (before, is_next) = (Some(entry), is_next && entry.item == occupant);
            }
        }
    }

    /// Each lane in turn moves the start to where it has room, until all agree.
    #[inline(never)]
    fn room(&self, state: &Sequences, mode: usize, wanted: Stretch) -> Option<Span> {
        let visits = &self.visits[mode];
        let (mut found, mut agreed) = (Span::new(wanted.begins.from, FOREVER), 0);
        for visit in visits.iter().cycle() {
            if agreed == visits.len() {
                break;
            }
            (!visit.is_impossible).then_some(())?;
            let margins = visit.setup + visit.teardown;
            let hold = Stretch {
                begins: Span::new(found.from - visit.setup, wanted.begins.to - visit.setup),
                least: wanted.least + margins,
                ample: wanted.ample + margins,
            };
            let free = self.lanes[visit.lane].room(
                state.holds(visit.lane),
                visit.occupant,
                hold,
                state.is_actual,
            )?;
            let room = Span::new(
                free.from + visit.setup,
                (free.to - visit.teardown).min(FOREVER),
            );
            (found, agreed) = if room.from > found.from {
                (room, 1)
            } else {
                (found.and(room), agreed + 1)
            };
        }
        Some(found)
    }

    /// Why the rule keeps a mode out even as the only task, if it does.
    pub fn explain_alone(&self, source: Source, mode: usize, first_start: Ticks) -> Option<String> {
        self.visits(mode).iter().find_map(|visit| {
            let lane = &self.lanes[visit.lane];
            match visit.is_impossible {
                true => Some(format!(
                    "it needs {} in two states at once",
                    source.resource(lane.resource).name
                )),
                false => lane.explain_initial(source, visit.occupant, first_start - visit.setup),
            }
        })
    }
}

impl Constraint for Sequence {
    type State = Sequences;

    fn new(_: Source) -> (Self, Sequences) {
        Default::default()
    }

    fn add_task(&mut self, source: Source, task: usize) {
        let own = source.task(task);
        if own.physics.is_none() && own.options.iter().all(|it| it.physics.is_none()) {
            return (0..own.options.len().max(1)).for_each(|_| self.visits.push([]));
        }
        for way in own.ways() {
            let visits = self.visits_of(source, task, way);
            self.visits.push(visits);
        }
    }

    #[inline(always)]
    fn apply(&self, state: &mut Sequences, _: usize, slot: Slot, sign: i64) {
        if self.visits.total() > 0 {
            self.apply_visits(state, slot, sign);
        }
    }

    fn index(&self, _: &mut Sequences, _: &Slots) {}

    #[inline(always)]
    fn narrow(
        &self,
        _: &Sequences,
        _: &Slots,
        _: usize,
        limits: Limits,
        _: Option<Ticks>,
    ) -> Option<Limits> {
        Some(limits)
    }

    #[inline(always)]
    fn next_fit(
        &self,
        state: &Sequences,
        _: usize,
        mode: usize,
        wanted: Stretch,
        _: SoftRules,
    ) -> Option<Span> {
        match self.visits.total() {
            0 => Some(Span::new(wanted.begins.from, FOREVER)),
            _ => self.room(state, mode, wanted),
        }
    }

    /// It needs no index.
    #[inline]
    fn conflicts(
        &self,
        state: &Sequences,
        _: &Slots,
        _: usize,
        slot: Option<Slot>,
        visit: &mut impl FnMut(usize),
    ) {
        let Some(Slot { mode, run }) = slot else {
            return;
        };
        for own in self.visits(mode) {
            let rivals =
                self.lanes[own.lane].rivals(state.holds(own.lane), own.hold(run), own.occupant);
            rivals
                .into_iter()
                .filter_map(Occupant::task)
                .for_each(&mut *visit);
        }
    }

    fn may_be_violated(&self) -> bool {
        self.visits.total() > 0
    }

    #[inline]
    fn is_satisfied(&self, state: &Sequences) -> bool {
        state.too_soon.is_empty()
    }

    #[inline]
    fn violation(&self, state: &Sequences) -> f64 {
        state.too_soon.len() as f64
    }

    /// The others' holds are in the lanes that `restrict` cuts out.
    fn bound_from_outside(&self, _: &Slots, _: usize, _: &[usize], _: &mut Boundary) {}

    fn restrict(&self, state: &Sequences, cut: &Cut) -> (Self, Sequences) {
        let (mut rule, mut cut_state) = (Self::default(), Sequences::default());
        if self.visits.total() == 0 {
            return (rule, cut_state);
        }
        let renumbered = |it: Occupant| {
            it.renumbered(
                it.task()
                    .and_then(|task| cut.tasks.binary_search(&task).ok()),
            )
        };
        let mut spans = vec![None; self.lanes.len()];
        for &mode in cut.modes {
            rule.visits.push(self.visits[mode].iter().map(|visit| {
                let held = visit.hold(cut.zone.span);
                spans[visit.lane] = Some(held.hull(spans[visit.lane].unwrap_or(held)));
                Visit {
                    occupant: renumbered(visit.occupant),
                    ..*visit
                }
            }));
        }
        for (place, (lane, span)) in self.lanes.iter().zip(spans).enumerate() {
            let near =
                span.map_or_else(Vec::new, |span| lane.surroundings(state.holds(place), span));
            cut_state.holds.push(Intervals::new(
                near.into_iter()
                    .map(|(span, it)| (span, renumbered(it)))
                    .collect(),
            ));
        }
        // A hold of the whole that comes too soon does so here too, if it is among these.
        let too_soon = state
            .too_soon
            .iter()
            .map(|&(span, lane, it)| (span, lane, renumbered(it)));
        let is_here = |&(span, lane, it): &(Span, usize, Occupant)| {
            let is_past = span.from < cut.zone.span.from && it.task().is_none();
            !is_past
                && cut_state.holds[lane]
                    .around(span, it)
                    .1
                    .next()
                    .is_some_and(|entry| entry.item == it)
        };
        cut_state.too_soon = too_soon.filter(is_here).collect();
        rule.lanes = Arc::clone(&self.lanes);
        (rule, cut_state)
    }

    fn explain(
        &self,
        state: &Sequences,
        _: &Slots,
        source: Source,
        _: usize,
        attempt: Option<&Attempt>,
    ) -> Option<String> {
        let Slot { mode, run } = attempt?.slot;
        let parts = self.visits(mode).iter().filter_map(|visit| {
            self.lanes[visit.lane].explain(
                source,
                state.holds(visit.lane),
                visit.hold(run),
                visit.occupant,
            )
        });
        let parts = parts.reduce(|first, next| format!("{first}, and {next}"))?;
        Some(format!("started at {}, {parts}", source.time(run.from)))
    }
}
