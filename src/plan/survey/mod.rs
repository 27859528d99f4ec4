//! Chooses the grids, from a survey of a scenario's numbers.
//!
//! Time, priorities, and each resource and store have a grid of their own: the coarsest that holds
//! their numbers, and at most 1 unless those are huge. On it, no sum that planning forms overflows.

mod flow;

use super::grid::{FlowGrid, Grid, Grids, TRUSTED_DIGITS};
use crate::scenario::{
    Capacity, Change, Decimal, Due, Flow, Link, Pin, Requirement, Resource, Scenario, Store,
    StoreFlow, StoreId, Task, TaskId, TaskOption, Timing, Window, Windows,
};
use flow::FlowSurvey;

/// Any one number, and any total of lengths, has at most this many digits on its grid.
const DIGITS: i32 = 18;

/// Planning stays below this: the farthest number, plus the total of lengths.
pub(super) const FARTHEST: i64 = 2 * 10_i64.pow(DIGITS as u32);

/// Where things move, and there is no time step, time has at least this many places.
const TRAVEL_PLACES: i32 = 3;

/// All that a survey needs to know of a number.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Digits {
    /// After the point.
    pub places: i32,
    /// Before it. Zero has none.
    magnitude: Option<i32>,
}

impl From<Decimal> for Digits {
    fn from(number: Decimal) -> Self {
        Self {
            places: number.places(),
            magnitude: (!number.is_zero()).then(|| number.magnitude()),
        }
    }
}

/// What has to be known of a set of numbers to choose their grid. Sizes are counts of digits.
#[derive(Clone, Copy, Debug)]
pub(super) struct Survey {
    places: i32,
    trusted_places: i32,
    farthest: i32,
    longest: i32,
    lengths: u64,
}

impl Survey {
    const EMPTY: Self = Self {
        places: 0,
        trusted_places: i32::MAX,
        farthest: i16::MIN as i32,
        longest: i16::MIN as i32,
        lengths: 0,
    };

    /// An upper limit, whose size does not matter: one that is too far away acts like none.
    pub fn limit(&mut self, number: impl Into<Digits>) {
        let Digits { places, magnitude } = number.into();
        if let Some(magnitude) = magnitude.filter(|_| places > 0) {
            self.places = self.places.max(places);
            let trusted = (TRUSTED_DIGITS - magnitude).max(0);
            if places > trusted {
                self.trusted_places = self.trusted_places.min(trusted);
            }
        }
    }

    /// A point from which lengths are counted.
    pub fn origin(&mut self, number: impl Into<Digits>) {
        let digits = number.into();
        self.limit(digits);
        self.farthest = self.farthest.max(digits.magnitude.unwrap_or(i32::MIN));
    }

    /// A number that may be added to all the others of its kind.
    fn length(&mut self, number: Decimal) {
        if !number.is_zero() {
            self.limit(number);
            self.longest = self.longest.max(number.magnitude());
            self.lengths += 1;
        }
    }

    fn windows(&mut self, windows: &Windows) {
        windows.iter().for_each(|&window| self.span(window));
    }

    fn span(&mut self, Window { start, end }: Window) {
        self.origin(start);
        end.into_iter().for_each(|end| self.limit(end));
    }

    /// A span whose end a task may have to wait for, or up to which something adds up.
    fn closed_span(&mut self, Window { start, end }: Window) {
        self.origin(start);
        end.into_iter().for_each(|end| self.origin(end));
    }

    /// The longest that a task may wait for its resources to change their states, or to move.
    fn changeovers(&mut self, scenario: &Scenario, task: &Task) {
        for way in task.ways() {
            // The longest transition has been noted with its resource.
            self.lengths += way.states().count() as u64;
            for hold in way.requirements() {
                let Some((motion, track)) = scenario.resources[hold.resource]
                    .motion
                    .zip(way.track(hold.resource))
                else {
                    continue;
                };
                // A few times the way from the origin, or half a turn, by orders of magnitude.
                let coordinates = track.waypoints.iter().flat_map(|it| it.coordinates);
                let way = coordinates.map(Decimal::magnitude).fold(2, i32::max) + 1;
                let cruise = way - motion.speed.amount.magnitude()
                    + Decimal::from(motion.speed.per.seconds()).magnitude();
                let ramp = motion
                    .acceleration
                    .map_or(0, |it| (way - it.magnitude()) / 2 + 2);
                self.longest = self
                    .longest
                    .max(cruise.max(ramp).max(motion.settle.magnitude()));
                self.lengths += 1;
            }
        }
    }

    /// The times of a task, and of the links that lead to it.
    pub fn times_of(&mut self, scenario: &Scenario, id: TaskId) {
        // Every field is named, so that a new number cannot be left off its grid.
        let task @ Task {
            name: _,
            duration,
            min_duration,
            priority: _,
            due,
            mandatory: _,
            needs_option: _,
            pin,
            windows,
            requirements: _,
            changes: _,
            physics,
            options,
            attributes: _,
            incoming: _,
            outgoing: _,
        } = &scenario.tasks[id];
        self.length(*duration);
        self.limit(min_duration.unwrap_or_default());
        // A task may have to wait for up to a step.
        self.length(scenario.time_step.unwrap_or_default());
        self.limit(scenario.horizon.unwrap_or_default());
        if let Some(&Pin {
            start,
            end,
            option: _,
        }) = pin.as_deref()
        {
            self.origin(start);
            self.origin(end.unwrap_or_default());
        }
        if let Some(&Due {
            time,
            late: _,
            early: _,
        }) = due.as_deref()
        {
            self.origin(time);
        }
        self.windows(windows);
        let mut has_changeovers = !physics.is_none();
        for option in options {
            let TaskOption {
                name: _,
                duration,
                windows,
                requirements: _,
                changes: _,
                physics,
                priority: _,
            } = option;
            has_changeovers |= !physics.is_none();
            self.length(duration.unwrap_or_default());
            self.windows(windows);
        }
        for requirement in task.all_requirements() {
            let Requirement {
                resource: _,
                demand: _,
                setup,
                teardown,
            } = *requirement;
            self.length(setup);
            self.length(teardown);
        }
        if has_changeovers {
            self.changeovers(scenario, task);
        }
        for link in scenario.incoming(id) {
            let Link {
                before: _,
                after: _,
                timing,
                is_required: _,
            } = *link;
            let Timing {
                from: _,
                to: _,
                lag,
                max_lag,
            } = timing;
            // What pushes a task later is a length. What only holds it back is a limit.
            let (lag, max_lag) = (lag.unwrap_or_default(), max_lag.unwrap_or_default());
            for (time, pushes) in [(lag, !lag.is_negative()), (max_lag, max_lag.is_negative())] {
                if pushes {
                    self.length(time)
                } else {
                    self.limit(time)
                }
            }
        }
    }

    /// The digits before the point of the longest length, if there is any.
    pub fn longest(&self) -> Option<i32> {
        (self.lengths > 0).then_some(self.longest)
    }

    /// The most places at which nothing overflows.
    fn room(&self) -> i32 {
        let carry = self.lengths.saturating_sub(1).checked_ilog10();
        let total = self.longest + carry.map_or(0, |log| log as i32 + 1);
        DIGITS - total.max(self.farthest)
    }

    pub fn grid(&self) -> Grid {
        let places = self.places.min(self.trusted_places).min(self.room());
        Grid {
            places,
            rounded: places < self.places,
        }
    }

    /// The scenario's `own` grid with up to so many `places`, as far as there is room. A grid that
    /// already rounds is not refined, since that would change how the scenario is rounded.
    pub fn refined(&self, own: Grid, places: i32) -> Grid {
        let wanted = match own.rounded {
            true => own.places,
            false => places.max(own.places),
        };
        let places = wanted.min(self.room());
        let rounded = own.rounded || places < own.places;
        Grid { places, rounded }
    }

    /// The grid, with room for instants from outside the scenario.
    pub fn holding(mut self, instants: impl IntoIterator<Item = Decimal>) -> Grid {
        let own = self.grid();
        instants.into_iter().for_each(|it| self.origin(it));
        self.refined(own, self.grid().places)
    }
}

/// A survey for each grid of a scenario.
#[derive(Clone, Debug)]
pub(super) struct Surveys {
    pub times: Survey,
    priorities: Survey,
    resources: Vec<Survey>,
    /// By resource, the greatest.
    capacities: Vec<Decimal>,
    stores: Vec<Survey>,
    flows: Vec<FlowSurvey>,
}

impl Surveys {
    pub fn of(scenario: &Scenario) -> Self {
        let mut surveys = Self::without_outages(scenario);
        for outage in scenario.resources.iter().flat_map(|it| it.outages.iter()) {
            surveys.times.limit(outage.start);
            outage.end.inspect(|&end| surveys.times.origin(end));
        }
        surveys
    }

    /// A run counts its outages itself, since they change.
    pub fn without_outages(scenario: &Scenario) -> Self {
        let mut surveys = Self {
            times: Survey::EMPTY,
            priorities: Survey::EMPTY,
            resources: vec![Survey::EMPTY; scenario.resources.len()],
            capacities: scenario
                .resources
                .iter()
                .map(Resource::greatest_capacity)
                .collect(),
            stores: vec![Survey::EMPTY; scenario.stores.len()],
            flows: Vec::new(),
        };
        for (resource, amounts) in scenario.resources.iter().zip(&mut surveys.resources) {
            let Resource {
                name: _,
                capacity,
                windows,
                outages: _,
                capacities,
                transitions,
                motion,
            } = resource;
            amounts.limit(*capacity);
            for &Capacity { amount, span } in capacities {
                amounts.limit(amount);
                surveys.times.closed_span(span);
            }
            transitions
                .iter()
                .for_each(|(.., time)| surveys.times.length(time));
            if motion.is_some() && scenario.time_step.is_none() {
                surveys.times.limit(Decimal::from_grid(1, TRAVEL_PLACES));
            }
            surveys.times.windows(windows);
        }
        for (store, amounts) in scenario.stores.iter().zip(&mut surveys.stores) {
            let Store {
                name: _,
                capacity,
                initial,
                floor,
                clamp: _,
                ref flows,
            } = *store;
            amounts.limit(capacity);
            amounts.origin(initial);
            amounts.origin(floor);
            let mut survey = FlowSurvey::of(store);
            for &StoreFlow { rate, span } in flows {
                survey.rate(rate);
                surveys.times.closed_span(Window {
                    end: span.end.or(scenario.horizon),
                    ..span
                });
                surveys.times.limit(scenario.horizon.unwrap_or_default());
            }
            surveys.flows.push(survey);
        }
        for task in scenario.task_ids() {
            surveys.add_task(scenario, task);
        }
        surveys
    }

    pub fn add_task(&mut self, scenario: &Scenario, id: TaskId) {
        let task = &scenario.tasks[id];
        self.times.times_of(scenario, id);
        self.priorities.length(task.priority);
        for requirement in task.all_requirements() {
            let capacity = self.capacities[requirement.resource.index()];
            let amounts = &mut self.resources[requirement.resource.index()];
            amounts.limit(requirement.demand);
            amounts.length(requirement.demand.min(capacity));
        }
        for &Change {
            store,
            amount,
            at: _,
        } in task.all_changes()
        {
            self.stores[store.index()].length(amount);
        }
        for change in task.options.iter().flat_map(|it| &it.changes) {
            self.flows[change.store.index()].is_needed = true;
        }
        for &Flow { store, rate } in task.all_flows() {
            self.flows[store.index()].rate(rate);
        }
    }

    /// Takes note that a host measures a store's level, which may then be out of range in any plan.
    pub fn measure(&mut self, store: StoreId) {
        let survey = &mut self.flows[store.index()];
        (survey.is_needed, survey.is_driven) = (true, true);
    }

    /// Whether `grids` are still the right ones for a task's priority and amounts.
    pub fn agree_on(&self, task: &Task, grids: &Grids) -> bool {
        let same = |survey: &Survey, grid: Grid| survey.grid().places == grid.places;
        let mut resources = task.all_requirements().map(|it| it.resource.index());
        let changed = task.all_changes().map(|it| it.store.index());
        let mut stores = changed.chain(task.all_flows().map(|it| it.store.index()));
        same(&self.priorities, grids.priority)
            && self.travel_step(grids.time) == grids.travel_step
            && resources.all(|it| same(&self.resources[it], grids.resources[it]))
            && stores.all(|it| {
                same(&self.stores[it], grids.stores[it])
                    && self.flow_grid(it, grids.time) == grids.flows[it]
            })
    }

    fn travel_step(&self, time: Grid) -> i64 {
        time.nearest(self.times.grid().decimal(1)).max(1)
    }

    fn flow_grid(&self, store: usize, time: Grid) -> Option<FlowGrid> {
        self.flows[store].grid(&self.stores[store], time)
    }

    pub fn grids(&self) -> Grids {
        self.grids_with(self.times.grid())
    }

    pub fn grids_with(&self, time: Grid) -> Grids {
        Grids {
            time,
            travel_step: self.travel_step(time),
            flows: (0..self.stores.len())
                .map(|it| self.flow_grid(it, time))
                .collect(),
            priority: self.priorities.grid(),
            resources: self.resources.iter().map(Survey::grid).collect(),
            stores: self.stores.iter().map(Survey::grid).collect(),
        }
    }

    /// The grids on which to plan from given instants. They are never coarser than the scenario's,
    /// so what is planned on them keeps its rules, though an instant may then be too far to hold.
    pub fn grids_refined_for(&self, instants: impl IntoIterator<Item = Decimal>) -> Grids {
        let (own, refined) = (self.times.grid(), self.times.holding(instants));
        self.grids_with(if refined.places < own.places {
            own
        } else {
            refined
        })
    }

    /// The grids on which to measure a plan: coarser only if it runs later than planning could.
    pub fn grids_measuring(&self, instants: impl Iterator<Item = Decimal> + Clone) -> Grids {
        let own = self.times.grid();
        match instants.clone().all(|at| own.nearest(at) < FARTHEST) {
            true => self.grids_refined_for(instants),
            false => self.grids_with(self.times.holding(instants)),
        }
    }
}
