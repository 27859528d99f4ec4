//! Translates between a scenario's decimals and the planner's integers.

use super::Placement;
use super::grid::{Grid, Grids};
use super::level::Level;
use super::problem::{
    Amount, Change, FOREVER, Link, Mode, Need, Problem, Slot, Span, Task, Ticks, Worth,
};
use super::profile::{Profile, Step};
use crate::scenario::{self, Edge, Objective, OptionId, Requirement, Scenario, TaskId, Windows};

/// Under `objective tasks`, the most shares into which a unit of priority is cut.
const FINEST_SHARES: Worth = 1_000_000_000_000_000_000;

/// A scenario beside its integer form. Tasks, resources and stores keep their places.
pub(super) struct Model<'a> {
    pub scenario: &'a Scenario,
    pub grids: Grids,
    pub problem: Problem,
    /// Under `objective tasks`, the worth of one step of priority.
    shares: Worth,
}

impl<'a> Model<'a> {
    pub fn new(scenario: &'a Scenario, grids: Grids) -> Self {
        Self::of_options(scenario, grids, |_, _| true)
    }

    /// Has only the modes that `wanted` accepts, given the task's and the option's place.
    pub fn of_options(
        scenario: &'a Scenario,
        grids: Grids,
        wanted: impl Fn(usize, usize) -> bool,
    ) -> Self {
        let mut model = Self {
            scenario,
            shares: shares(scenario, grids.time),
            grids,
            problem: Problem::default(),
        };
        model.add_resources_and_stores();
        for id in scenario.tasks.ids() {
            let (task, first) = (&scenario.tasks[id], model.problem.modes.len());
            for option in 0..task.options.len().max(1) {
                if wanted(id.index(), option) {
                    model.add_mode(task, option);
                }
            }
            model.add_task(id, first);
        }
        model
    }

    fn add_resources_and_stores(&mut self) {
        let time = self.grids.time;
        for (resource, grid) in self.scenario.resources.iter().zip(&self.grids.resources) {
            let capacity = grid.nearest(resource.capacity);
            let mut steps: Vec<Step> = Vec::new();
            let between = between(&resource.outages, time);
            for open in common(spans(&resource.windows, time), between) {
                if open.length() == 0 {
                    continue;
                }
                let step = |time, value| Step { time, value };
                if steps.pop_if(|close| close.time == open.from).is_none() {
                    steps.push(step(open.from, capacity));
                }
                steps.extend((open.to < FOREVER).then(|| step(open.to, 0)));
            }
            self.problem.resources.push(Profile::new(steps.into_iter()));
        }
        for (store, grid) in self.scenario.stores.iter().zip(&self.grids.stores) {
            let (capacity, initial) = (grid.nearest(store.capacity), grid.nearest(store.initial));
            let level = Level::new(capacity, initial, [].into_iter());
            self.problem.stores.push(level);
        }
    }

    fn add_mode(&mut self, task: &scenario::Task, origin: usize) {
        let (time, option) = (self.grids.time, task.options.get(origin));
        let longest = time.nearest(option.and_then(|o| o.duration).unwrap_or(task.duration));
        let least = |min| time.nearest(min).max(1).min(longest);
        self.problem.modes.push(Mode {
            origin,
            shortest: task.min_duration.map_or(longest, least),
            longest,
            last_start: FOREVER,
            first_end: 0,
        });
        let (own, windows) = (spans(&task.windows, time), &mut self.problem.windows);
        match option {
            Some(option) => windows.push(common(own, spans(&option.windows, time))),
            None => windows.push(own),
        }
        let need = |requirement: &Requirement| {
            let resource = requirement.resource.index();
            let amount = self.grids.resources[resource].nearest(requirement.demand);
            (amount > 0).then(|| Need {
                resource,
                amount,
                level: amount,
                setup: time.nearest(requirement.setup),
                teardown: time.nearest(requirement.teardown),
            })
        };
        let of_option = option.into_iter().flat_map(|option| &option.requirements);
        let requirements = task.requirements.iter().chain(of_option);
        let mut needs: Vec<Need> = requirements.filter_map(need).collect();
        needs.sort_unstable();
        let overlaps: Vec<Need> = (needs.chunk_by(|a, b| a.resource == b.resource))
            .filter(|group| group.len() > 1)
            .flat_map(overlaps)
            .collect();
        self.problem.needs.push(needs.into_iter().chain(overlaps));
    }

    fn add_task(&mut self, id: TaskId, first_mode: usize) {
        let (scenario, time) = (self.scenario, self.grids.time);
        let task = &scenario.tasks[id];
        let priority = Worth::from(self.grids.priority.nearest(task.priority));
        let duration = Worth::from(time.nearest(task.duration));
        let weight = match scenario.objective {
            Objective::Time => priority * duration,
            Objective::Tasks => priority * self.shares,
        };
        self.problem.tasks.push(Task {
            modes: first_mode..self.problem.modes.len(),
            weight,
            rate: task.min_duration.map_or(0, |_| weight / duration.max(1)),
            mandatory: task.mandatory,
            pinned: false,
        });
        let change = |change: &scenario::Change| {
            let store = change.store.index();
            let amount = self.grids.stores[store].nearest(change.amount);
            let (at_start, at_end) = match change.at {
                Edge::Start => (amount, 0),
                Edge::End => (0, amount),
            };
            Change {
                store,
                at_start,
                at_end,
            }
        };
        let mut changes: Vec<Change> = task.changes.iter().map(change).collect();
        changes.sort_unstable_by_key(|change| change.store);
        changes.dedup_by(|next, sum| {
            let same = next.store == sum.store;
            if same {
                sum.at_start += next.at_start;
                sum.at_end += next.at_end;
            }
            same
        });
        changes.retain(|change| (change.at_start, change.at_end) != (0, 0));
        self.problem.changes.push(changes);
        let link = |task: TaskId, precedence: &scenario::Precedence| Link {
            task: task.index(),
            lag: time.nearest(precedence.lag),
            max_lag: time.limit(precedence.max_lag),
        };
        let problem = &mut self.problem;
        (problem.predecessors).push(scenario.incoming(id).map(|p| link(p.before, p)));
        (problem.successors).push(scenario.outgoing(id).map(|p| link(p.after, p)));
    }

    pub fn task(&self, index: usize) -> &'a scenario::Task {
        &(*self.scenario.tasks)[index]
    }

    pub fn resource(&self, index: usize) -> &'a scenario::Resource {
        &(*self.scenario.resources)[index]
    }

    pub fn store(&self, index: usize) -> &'a scenario::Store {
        &(*self.scenario.stores)[index]
    }

    pub fn placement(&self, task: usize, slot: Slot) -> Placement {
        let has_options = !self.task(task).options.is_empty();
        Placement {
            option: has_options.then(|| OptionId(self.problem.modes[slot.mode].origin as u32)),
            start: self.grids.time.decimal(slot.run.from),
            end: self.grids.time.decimal(slot.run.to),
        }
    }

    /// The slot nearest to a placement, if the model has its mode.
    pub fn slot(&self, task: usize, placement: Placement) -> Option<Slot> {
        let (time, option) = (self.grids.time, placement.option.map_or(0, OptionId::index));
        let mut modes = self.problem.modes_of(task);
        Some(Slot {
            mode: modes.find(|&mode| self.problem.modes[mode].origin == option)?,
            run: Span::new(time.nearest(placement.start), time.nearest(placement.end)),
        })
    }

    /// Worth in the scenario's own units.
    pub fn value(&self, worth: Worth) -> f64 {
        let places = self.grids.priority.places;
        match self.scenario.objective {
            Objective::Time => scaled(worth, places + self.grids.time.places),
            Objective::Tasks => {
                let share = (worth % self.shares) as f64 / self.shares as f64;
                scaled(worth / self.shares, places) + share * scaled(1, places)
            }
        }
    }
}

/// The double nearest to `steps` × 10^-`places`, found without arithmetic that could trap.
pub(super) fn scaled(steps: i128, places: i32) -> f64 {
    let text = format!("{steps}e{}", -places);
    text.parse().expect("digits and an exponent spell a double")
}

/// A number of shares that every elastic duration divides, if there is one within reason.
fn shares(scenario: &Scenario, time: Grid) -> Worth {
    let mut elastic = scenario.tasks.iter().filter(|t| t.min_duration.is_some());
    let multiple = elastic.try_fold(1, |multiple: Ticks, task| {
        let duration = time.nearest(task.duration).max(1);
        multiple.checked_mul(duration / common_divisor(multiple, duration))
    });
    multiple.map_or(FINEST_SHARES, |shares| FINEST_SHARES.min(shares.into()))
}

pub(super) fn common_divisor(mut a: i64, mut b: i64) -> i64 {
    while b != 0 {
        (a, b) = (b, a % b);
    }
    a
}

/// Windows on the grid, with those that rounding made touch joined. Having none means "always".
fn spans(windows: &Windows, time: Grid) -> impl Iterator<Item = Span> {
    let span = move |w: &scenario::Window| Span::new(time.nearest(w.start), time.limit(w.end));
    let always = windows.is_empty().then_some(Span::ALWAYS);
    let mut spans = windows.iter().map(span).chain(always).peekable();
    std::iter::from_fn(move || {
        let mut joined = spans.next()?;
        while let Some(next) = spans.next_if(|next| next.from <= joined.to) {
            joined.to = next.to;
        }
        Some(joined)
    })
}

/// The times from 0 on that `outages` leave.
fn between(outages: &Windows, time: Grid) -> impl Iterator<Item = Span> {
    let opens = outages.iter().map(move |outage| time.limit(outage.end));
    let closes = outages.iter().map(move |outage| time.nearest(outage.start));
    ([0].into_iter().chain(opens).zip(closes.chain([FOREVER])))
        .map(|(from, to)| Span::new(from, to))
}

/// What two ordered lists of spans both cover, single instants included.
fn common(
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
