//! The decimal grids on which a scenario's numbers become integers.
//!
//! Time, priorities, and each resource and store have a grid of their own: the coarsest that holds
//! their numbers, and at most 1 unless those are huge. On it, no sum that planning forms overflows.

use crate::scenario::{Decimal, Scenario, Windows};

/// Stands for "no limit". It is beyond every sum of numbers on a grid, and can still be added to.
pub(super) const UNLIMITED: i64 = 3_000_000_000_000_000_000;

/// Any one number, and any total of lengths, has at most this many digits on its grid.
const DIGITS: i32 = 18;

/// Planning stays below this: the farthest number, plus the total of lengths.
const REACH: i64 = 2 * 10_i64.pow(DIGITS as u32);

/// A fraction with more significant digits than a double holds is taken to end in rounding noise.
const TRUSTED_DIGITS: i32 = 15;

/// The places of a host's times that count, unless the scenario calls for more.
pub(super) const NANOSECONDS: i32 = 9;

#[derive(Clone, Copy, Debug)]
pub(super) struct Grid {
    /// The step is 10 to the minus this.
    pub places: i32,
    /// Whether some number lies off the grid.
    pub rounded: bool,
}

impl Grid {
    /// The nearest point, or `UNLIMITED` for a limit too far away to matter.
    pub fn nearest(self, number: Decimal) -> i64 {
        let steps = number.to_grid(self.places).unwrap_or(UNLIMITED);
        steps.min(UNLIMITED)
    }

    pub fn limit(self, number: Option<Decimal>) -> i64 {
        number.map_or(UNLIMITED, |number| self.nearest(number))
    }

    /// The first point that is not below `number`.
    pub fn ceiling(self, number: Decimal) -> i64 {
        let steps = self.nearest(number);
        steps + i64::from(self.decimal(steps) < number)
    }

    pub fn decimal(self, steps: i64) -> Decimal {
        Decimal::from_grid(steps, self.places)
    }
}

/// What has to be known of a set of numbers to choose their grid. Sizes are counts of digits.
#[derive(Clone, Copy)]
struct Survey {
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

    /// An upper limit, whose size does not matter: one that is out of reach acts like none.
    fn limit(&mut self, number: Decimal) {
        let places = number.places();
        if places > 0 {
            self.places = self.places.max(places);
            let trusted = (TRUSTED_DIGITS - number.magnitude()).max(0);
            if places > trusted {
                self.trusted_places = self.trusted_places.min(trusted);
            }
        }
    }

    /// A point from which lengths are counted.
    fn origin(&mut self, number: Decimal) {
        if !number.is_zero() {
            self.limit(number);
            self.farthest = self.farthest.max(number.magnitude());
        }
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
        for window in windows.iter() {
            self.origin(window.start);
            window.end.into_iter().for_each(|end| self.limit(end));
        }
    }

    /// The most places at which nothing overflows.
    fn room(&self) -> i32 {
        let carry = self.lengths.saturating_sub(1).checked_ilog10();
        let total = self.longest + carry.map_or(0, |log| log as i32 + 1);
        DIGITS - total.max(self.farthest)
    }

    fn grid(&self) -> Grid {
        let places = self.places.min(self.trusted_places).min(self.room());
        Grid {
            places,
            rounded: places < self.places,
        }
    }
}

/// All the grids of one scenario.
pub(super) struct Grids {
    pub time: Grid,
    pub priority: Grid,
    pub resources: Vec<Grid>,
    pub stores: Vec<Grid>,
    times: Survey,
}

impl Grids {
    pub fn of(scenario: &Scenario) -> Self {
        let (mut times, mut priorities) = (Survey::EMPTY, Survey::EMPTY);
        let mut resources = vec![Survey::EMPTY; scenario.resources.len()];
        let mut stores = vec![Survey::EMPTY; scenario.stores.len()];
        for (resource, amounts) in scenario.resources.iter().zip(&mut resources) {
            amounts.limit(resource.capacity);
            times.windows(&resource.windows);
            for outage in resource.outages.iter() {
                times.limit(outage.start);
                outage.end.into_iter().for_each(|end| times.origin(end));
            }
        }
        for (store, amounts) in scenario.stores.iter().zip(&mut stores) {
            amounts.limit(store.capacity);
            amounts.origin(store.initial);
        }
        for task in &scenario.tasks {
            priorities.length(task.priority);
            times.length(task.duration);
            times.limit(task.min_duration.unwrap_or_default());
            times.windows(&task.windows);
            for option in &task.options {
                times.length(option.duration.unwrap_or_default());
                times.windows(&option.windows);
            }
            let of_options = task.options.iter().flat_map(|option| &option.requirements);
            for requirement in task.requirements.iter().chain(of_options) {
                times.length(requirement.setup);
                times.length(requirement.teardown);
                let capacity = scenario.resources[requirement.resource].capacity;
                let amounts = &mut resources[requirement.resource.index()];
                amounts.limit(requirement.demand);
                amounts.length(requirement.demand.min(capacity));
            }
            for change in &task.changes {
                stores[change.store.index()].length(change.amount);
            }
        }
        for precedence in &scenario.precedences {
            times.length(precedence.lag);
            times.limit(precedence.max_lag.unwrap_or_default());
        }
        Self {
            time: times.grid(),
            priority: priorities.grid(),
            resources: resources.iter().map(Survey::grid).collect(),
            stores: stores.iter().map(Survey::grid).collect(),
            times,
        }
    }

    /// Makes room on the time grid for instants from outside the scenario. A grid that already
    /// rounds is not refined, since that would change how the scenario is rounded.
    pub fn holding(mut self, instants: impl IntoIterator<Item = Decimal>) -> Self {
        for instant in instants {
            self.times.origin(instant);
        }
        let places = self.times.grid().places;
        self.refined_to(places)
    }

    /// As [`holding`](Self::holding), for a run. What is `planned` stays exact, however many digits
    /// it has. The host's `instants` count only to a nanosecond, or to ten digits of the longest
    /// length if that is finer, so that what is planned from them fits every later grid.
    pub fn revising(
        mut self,
        planned: impl Iterator<Item = Decimal>,
        instants: impl Iterator<Item = Decimal>,
    ) -> Self {
        let finest = match self.times.lengths {
            0 => NANOSECONDS,
            _ => NANOSECONDS.max(10 - self.times.longest),
        };
        let exact = planned.map(|time| (time, i32::MAX));
        let mut places = self.time.places;
        for (time, most) in exact.chain(instants.map(|time| (time, finest))) {
            self.times.origin(time);
            places = places.max(time.places().min(most));
        }
        self.refined_to(places)
    }

    fn refined_to(mut self, places: i32) -> Self {
        let own = self.time;
        let refined = places.max(own.places);
        let places = if own.rounded { own.places } else { refined };
        self.time.places = places.min(self.times.room());
        self.time.rounded |= self.time.places < own.places;
        self
    }

    /// As [`holding`](Self::holding), but never coarser, so that what is planned on it keeps the
    /// scenario's rules. An instant may then be out of its reach.
    pub fn refined_for(self, instants: impl IntoIterator<Item = Decimal>) -> Self {
        let (own, mut grids) = (self.time, self.holding(instants));
        if grids.time.places < own.places {
            grids.time = own;
        }
        grids
    }

    /// The grids on which to measure a plan: coarser only if it runs later than planning could.
    pub fn measuring(self, instants: impl Iterator<Item = Decimal> + Clone) -> Self {
        match instants.clone().all(|at| self.time.nearest(at) < REACH) {
            true => self.refined_for(instants),
            false => self.holding(instants),
        }
    }
}
