//! Resources: at no time do the holds on one exceed its capacity, which is none outside its windows
//! and in its outages, and may vary. A hard rule, kept by timetabling against a profile of what is free.

mod penalty;

use std::collections::BTreeMap;

use super::interface::{Attempt, Boundary, Constraint, Cut};
use crate::plan::grid::Grid;
use crate::plan::lists::{Lists, distinct};
use crate::plan::slot::{Limits, Slot, Slots, SoftRules};
use crate::plan::source::{NAMED, Source, common};
use crate::plan::time::{Amount, FOREVER, Intervals, Profile, Span, Step, Stretch, Ticks};
use crate::scenario::{Capacity, Requirement, Resource, Windows};

/// One hold of one mode.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(in crate::plan) struct Need {
    pub resource: usize,
    pub amount: Amount,
    /// What has to be free: more than `amount` where one mode's holds on a resource overlap.
    pub level: Amount,
    pub setup: Ticks,
    pub teardown: Ticks,
}

impl Need {
    /// When the resource is held for a run.
    pub fn hold(&self, run: Span) -> Span {
        Span::new(run.from - self.setup, run.to + self.teardown)
    }

    fn held_for(&self, length: Ticks) -> Ticks {
        self.setup + length + self.teardown
    }
}

#[derive(Clone, Debug, Default)]
pub(in crate::plan) struct Cumulative {
    /// By mode.
    pub needs: Lists<Need>,
}

/// Both lists are by resource.
#[derive(Clone, Debug, Default)]
pub(in crate::plan) struct Resources {
    pub free: Vec<Profile>,
    /// Which task holds it when, once that has been asked for.
    holders: Option<Vec<Intervals<usize>>>,
}

impl Resources {
    /// Whether a need is met throughout `span`.
    pub fn has_room(&self, need: &Need, span: Span) -> bool {
        let profile = &self.free[need.resource];
        span.length() == 0 || profile.room(need.level, Stretch::exactly(span)).is_some()
    }

    /// Whether a need is met for some run of `length` that starts within `starts`.
    fn has_room_within(&self, need: &Need, starts: Span, length: Ticks) -> bool {
        let least = need.held_for(length);
        let wanted = Stretch {
            begins: Span::new(starts.from - need.setup, starts.to - need.setup),
            least,
            ample: least,
        };
        least == 0 || self.free[need.resource].room(need.level, wanted).is_some()
    }

    /// The tasks that hold a resource within `span`, in the order of their holds.
    pub fn holders(&self, resource: usize, span: Span) -> impl Iterator<Item = usize> {
        let holders = self.holders.as_ref().expect("the state has been indexed");
        let found = holders[resource].overlapping(span);
        (found.filter(move |(hold, _)| hold.overlaps(span))).map(|(_, &task)| task)
    }
}

impl Cumulative {
    /// The holds of a mode that take something.
    pub fn holds(&self, mode: usize) -> impl Iterator<Item = &Need> + Clone {
        self.needs[mode].iter().filter(|need| need.amount > 0)
    }

    /// The longest setup of a mode.
    pub fn setup(&self, mode: usize) -> Ticks {
        let setups = self.needs[mode].iter().map(|need| need.setup);
        setups.max().unwrap_or(0)
    }

    /// The longest teardown of a mode.
    pub fn teardown(&self, mode: usize) -> Ticks {
        let teardowns = self.needs[mode].iter().map(|need| need.teardown);
        teardowns.max().unwrap_or(0)
    }

    /// The first stretch as wanted in which a mode has all that it needs. Each need in turn moves
    /// the start to where it has room, until all agree.
    #[inline]
    pub fn room(&self, state: &Resources, mode: usize, wanted: Stretch) -> Option<Span> {
        let needs = &self.needs[mode];
        let (mut found, mut agreed, mut turn) = (Span::new(wanted.begins.from, FOREVER), 0, 0);
        while agreed < needs.len() {
            let need = &needs[turn];
            let hold = Stretch {
                begins: Span::new(found.from - need.setup, wanted.begins.to - need.setup),
                least: need.held_for(wanted.least),
                ample: need.held_for(wanted.ample),
            };
            let mut room = Span::new(found.from, FOREVER);
            if hold.least > 0 {
                let free = state.free[need.resource].room(need.level, hold)?;
                room = Span::new(free.from + need.setup, free.to - need.teardown);
            }
            if room.from > found.from {
                (found, agreed) = (room, 1);
            } else {
                (found.to, agreed) = (found.to.min(room.to), agreed + 1);
            }
            turn = if turn + 1 == needs.len() { 0 } else { turn + 1 };
        }
        (found.length() >= wanted.least).then_some(found)
    }

    #[inline(never)]
    fn update_holders(&self, holders: &mut [Intervals<usize>], task: usize, slot: Slot, sign: i64) {
        for need in self.holds(slot.mode) {
            let (holders, hold) = (&mut holders[need.resource], need.hold(slot.run));
            match sign > 0 {
                true => holders.insert(hold, task),
                false => holders.remove(hold, task),
            }
        }
    }

    /// Names a resource of which a run of `length` needs more than there ever is.
    pub fn explain_excess(&self, source: Source, mode: usize, length: Ticks) -> Option<String> {
        self.needs[mode].iter().rev().find_map(|need| {
            let resource = source.resource(need.resource);
            let (name, capacity) = (&resource.name, resource.greatest_capacity());
            let grid = source.grids.resources[need.resource];
            (need.level > grid.nearest(capacity) && need.held_for(length) > 0).then_some(())?;
            let demand = match need.level {
                FOREVER.. => "more".into(),
                level => grid.decimal(level).to_string(),
            };
            let at_most = if resource.capacities.is_empty() {
                ""
            } else {
                "at most "
            };
            Some(format!(
                "it needs {demand} of {name}, whose capacity is {at_most}{capacity}"
            ))
        })
    }

    /// Names a resource that has no room for a run of `length` at any of `starts`.
    pub fn explain_closure(
        &self,
        state: &Resources,
        source: Source,
        (mode, length): (usize, Ticks),
        starts: impl Iterator<Item = Span> + Clone,
    ) -> Option<String> {
        let is_closed =
            |need: &&Need| !(starts.clone()).any(|it| state.has_room_within(need, it, length));
        let need = self.needs[mode].iter().find(is_closed)?;
        let name = &source.resource(need.resource).name;
        let held = source.length(need.held_for(length));
        let margins = match need.setup + need.teardown {
            0 => "",
            _ => ", setup and teardown included,",
        };
        let lacks = match source.resource(need.resource).capacities.is_empty() {
            true => "is never available",
            false => "never has the capacity",
        };
        Some(format!(
            "{name} {lacks} for {held}{margins} in any of its windows"
        ))
    }

    /// For when each of a mode's resources has room for a run of `length`, but never all at once.
    pub fn explain_mismatch(&self, source: Source, mode: usize, length: Ticks) -> String {
        let name = |need: &Need| &*source.resource(need.resource).name;
        let names: Vec<&str> = self.holds(mode).map(name).collect();
        let (names, needed) = (names.join(" and "), source.length(length));
        format!("{names} are never available together for {needed} within its windows")
    }
}

impl Constraint for Cumulative {
    type State = Resources;

    fn new(source: Source) -> (Self, Resources) {
        let resources = source
            .scenario
            .resources
            .iter()
            .zip(&source.grids.resources);
        let profiles = resources.map(|(resource, grid)| {
            let capacities = capacities(resource, *grid, source.grids.time);
            let mut steps: Vec<Step> = Vec::new();
            let between = between(&resource.outages, source.grids.time);
            for open in
                common(source.spans(&resource.windows), between).filter(|it| it.length() > 0)
            {
                steps.pop_if(|close| close.time == open.from);
                for step in capacities
                    .steps_from(open.from)
                    .take_while(|it| it.time < open.to)
                {
                    if steps.last().is_none_or(|last| last.value != step.value) {
                        steps.push(step);
                    }
                }
                steps.extend((open.to < FOREVER).then_some(Step {
                    time: open.to,
                    value: 0,
                }));
            }
            Profile::new(steps.into_iter())
        });
        let (free, holders) = (profiles.collect(), None);
        (Self::default(), Resources { free, holders })
    }

    fn add_task(&mut self, source: Source, task: usize) {
        let (task, grids) = (source.task(task), source.grids);
        let need = |requirement: &Requirement| {
            let Requirement {
                resource,
                demand,
                setup,
                teardown,
            } = *requirement;
            let amount = grids.resources[resource.index()].nearest(demand);
            (amount > 0).then(|| Need {
                resource: resource.index(),
                amount,
                level: amount,
                setup: grids.time.nearest(setup),
                teardown: grids.time.nearest(teardown),
            })
        };
        for option in 0..task.options.len().max(1) {
            let added = (task.options.get(option).into_iter()).flat_map(|it| &it.requirements);
            let requirements = task.requirements.iter().chain(added);
            let mut needs: Vec<Need> = requirements.filter_map(need).collect();
            needs.sort_unstable();
            let overlaps: Vec<Need> = (needs.chunk_by(|a, b| a.resource == b.resource))
                .filter(|group| group.len() > 1)
                .flat_map(overlaps)
                .collect();
            self.needs.push(needs.into_iter().chain(overlaps));
        }
    }

    #[inline(always)]
    fn apply(&self, state: &mut Resources, task: usize, slot: Slot, sign: i64) {
        for need in &self.needs[slot.mode] {
            state.free[need.resource].add(need.hold(slot.run), -sign * need.amount);
        }
        if let Some(holders) = &mut state.holders {
            self.update_holders(holders, task, slot, sign);
        }
    }

    fn index(&self, state: &mut Resources, slots: &Slots) {
        let mut holds = vec![Vec::new(); state.free.len()];
        for (task, slot) in slots.iter().enumerate() {
            let Some(slot) = slot else { continue };
            for need in self.holds(slot.mode) {
                holds[need.resource].push((need.hold(slot.run), task));
            }
        }
        state.holders = Some(holds.into_iter().map(Intervals::new).collect());
    }

    #[inline(always)]
    fn narrow(
        &self,
        _: &Resources,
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
        state: &Resources,
        _: usize,
        mode: usize,
        wanted: Stretch,
        _: SoftRules,
    ) -> Option<Span> {
        self.room(state, mode, wanted)
    }

    fn conflicts(
        &self,
        state: &Resources,
        _: &Slots,
        _: usize,
        slot: Option<Slot>,
        visit: &mut impl FnMut(usize),
    ) {
        let Some(Slot { mode, run }) = slot else {
            return;
        };
        for need in &self.needs[mode] {
            if !state.has_room(need, need.hold(run)) {
                (state.holders(need.resource, need.hold(run))).for_each(&mut *visit);
            }
        }
    }

    fn may_be_violated(&self) -> bool {
        false
    }

    fn is_satisfied(&self, _: &Resources) -> bool {
        true
    }

    fn violation(&self, _: &Resources) -> f64 {
        0.0
    }

    /// The others' holds are in the profiles that `restrict` cuts out.
    fn bound_from_outside(&self, _: &Slots, _: usize, _: &[usize], _: &mut Boundary) {}

    fn restrict(&self, state: &Resources, cut: &Cut) -> (Self, Resources) {
        let all = cut.all_modes.iter().flat_map(|&mode| &self.needs[mode]);
        let resources = distinct(all.clone().map(|need| need.resource));
        let span = cut.zone.span;
        let held = all.fold(span, |held, need| held.hull(need.hold(span)));
        let profile = |&resource: &usize| {
            let steps = state.free[resource].steps_from(held.from);
            Profile::new(steps.take_while(|step| step.time <= held.to))
        };
        let renumbered = |need: &Need| Need {
            resource: resources.partition_point(|&resource| resource < need.resource),
            ..*need
        };
        let mut rule = Self::default();
        for &mode in cut.modes {
            rule.needs.push(self.needs[mode].iter().map(renumbered));
        }
        let (free, holders) = (resources.iter().map(profile).collect(), None);
        (rule, Resources { free, holders })
    }

    /// Names who holds the resources at the times that were considered.
    fn explain(
        &self,
        state: &Resources,
        _: &Slots,
        source: Source,
        _: usize,
        attempt: Option<&Attempt>,
    ) -> Option<String> {
        let (Slot { mode, run }, last_start) = attempt.map(|it| (it.slot, it.last_start))?;
        let starts = Span::new(run.from, last_start);
        let lacks = |need: &&Need| !state.has_room(need, need.hold(run));
        let mut blamed: Vec<&Need> = self.needs[mode].iter().filter(lacks).collect();
        blamed.first()?;
        let is_full = |need: &&Need| !state.has_room_within(need, starts, run.length());
        match blamed.iter().position(is_full) {
            Some(place) => blamed[..=place].rotate_right(1),
            // If no one resource is full throughout, each is where the others have room.
            None => blamed = self.holds(mode).collect(),
        }
        // One mode's several holds on a resource count as the widest.
        let widest = |need: &Need| {
            let own = self.holds(mode).filter(|it| it.resource == need.resource);
            own.fold(*need, |all, it| Need {
                setup: all.setup.max(it.setup),
                teardown: all.teardown.max(it.teardown),
                ..all
            })
        };
        let mut seen = std::collections::BTreeSet::new();
        let blamed = blamed
            .into_iter()
            .filter(|need| seen.insert(need.resource))
            .map(widest);
        let searched = Span::new(starts.from, starts.to + run.length());
        let held = |need: Need| {
            let mut rivals = state.holders(need.resource, need.hold(searched)).peekable();
            rivals.peek()?;
            let name = &source.resource(need.resource).name;
            Some(format!("{name} is held by {}", source.list(rivals)))
        };
        let mut parts: Vec<String> = blamed.filter_map(held).take(NAMED + 1).collect();
        if let Some(last) = parts.get_mut(NAMED) {
            *last = "more of its resources are held".into();
        }
        Some(format!(
            "{} {}",
            parts.join(" and "),
            source.during(searched)
        ))
    }
}

/// A resource's capacity from 0 on, but for its windows and outages.
fn capacities(resource: &Resource, amounts: Grid, time: Grid) -> Profile {
    let edges = resource
        .capacities
        .iter()
        .flat_map(|&Capacity { amount, span }| {
            let amount = amounts.nearest(amount);
            [
                (time.nearest(span.start), amount, 1),
                (time.limit(span.end), amount, -1),
            ]
        });
    let mut edges = Vec::from_iter(edges.filter(|it| it.0 < FOREVER).chain([(0, 0, 0)]));
    edges.sort_unstable();
    // How many spans are in force, by their amounts.
    let mut counts = BTreeMap::<Amount, i64>::new();
    Profile::new(edges.chunk_by(|a, b| a.0 == b.0).map(|together| {
        together
            .iter()
            .for_each(|&(_, amount, sign)| *counts.entry(amount).or_default() += sign);
        for (_, amount, _) in together {
            if counts.get(amount) == Some(&0) {
                counts.remove(amount);
            }
        }
        let value = counts
            .keys()
            .next()
            .copied()
            .unwrap_or(amounts.nearest(resource.capacity));
        Step {
            time: together[0].0,
            value,
        }
    }))
}

/// The times from 0 on that `outages` leave.
fn between(outages: &Windows, time: Grid) -> impl Iterator<Item = Span> {
    let opens = outages.iter().map(move |outage| time.limit(outage.end));
    let closes = outages.iter().map(move |outage| time.nearest(outage.start));
    ([0].into_iter().chain(opens).zip(closes.chain([FOREVER])))
        .map(|(from, to)| Span::new(from, to))
}

/// Needs that take nothing, but test that several holds on one resource fit together. All of them
/// cover the run, so it is enough to test, for each margin, those that reach at least as far.
fn overlaps(group: &[Need]) -> Vec<Need> {
    let mut tests = Vec::new();
    for before in [true, false] {
        let margin = |need: &Need| if before { need.setup } else { need.teardown };
        let mut by_margin = group.to_vec();
        by_margin.sort_by_key(|need| -margin(need));
        let mut level: Amount = 0;
        for need in by_margin {
            level = level.saturating_add(need.amount);
            tests.push(Need {
                amount: 0,
                level,
                setup: if before { need.setup } else { 0 },
                teardown: if before { 0 } else { need.teardown },
                ..need
            });
        }
    }
    tests
}
