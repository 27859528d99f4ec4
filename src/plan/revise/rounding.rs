//! The time grid of a run, which has to hold the host's times as well as the scenario's.
//!
//! What is planned stays exact, however many digits it has. The host's times count only to a
//! nanosecond, or to ten digits of the longest length if that is finer, so that what is planned from
//! them fits every later grid. The grid follows from the state of the run and not from its history,
//! so a restored run rounds as an unbroken one does.

use std::collections::BTreeMap;

use super::standing::Standing;
use super::trajectory::Measurement;
use crate::plan::grid::Grid;
use crate::plan::survey::{Digits, Survey, Surveys};
use crate::scenario::{Decimal, Scenario, StoreId, Window};

const MICROSECONDS: i32 = 6;
const NANOSECONDS: i32 = 9;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Role {
    OutageStart,
    OutageEnd,
    Planned,
    /// The end of a task that has started, which the host may have chosen.
    Executed,
}

/// A survey of a run, kept up as times come and go.
#[derive(Debug)]
pub(super) struct RunSurvey {
    /// Of the numbers that stay.
    pub surveys: Surveys,
    /// How many of the others there are of each kind.
    counts: BTreeMap<(Role, Digits), isize>,
}

impl RunSurvey {
    pub fn of(scenario: &Scenario, standings: &[Standing]) -> Self {
        let mut survey = Self {
            surveys: Surveys::without_outages(scenario),
            counts: BTreeMap::new(),
        };
        for resource in &scenario.resources {
            survey.count_outages(&resource.outages, 1);
        }
        standings.iter().for_each(|&it| survey.count_task(it, 1));
        survey
    }

    fn count(&mut self, role: Role, time: Decimal, sign: isize) {
        *self.counts.entry((role, time.into())).or_default() += sign;
    }

    /// Counts their times with `sign` 1, and discounts them with -1.
    pub fn count_outages(&mut self, outages: &[Window], sign: isize) {
        for outage in outages {
            self.count(Role::OutageStart, outage.start, sign);
            outage
                .end
                .inspect(|&end| self.count(Role::OutageEnd, end, sign));
        }
    }

    /// The same for a task.
    pub fn count_task(&mut self, standing: Standing, sign: isize) {
        if let Some(run) = standing.placement() {
            self.count(Role::Planned, run.start, sign);
            self.count(
                if standing.waits() {
                    Role::Planned
                } else {
                    Role::Executed
                },
                run.end,
                sign,
            );
        }
    }

    /// The same for measurements. A store that has had one stays a measured store.
    pub fn count_measurements(&mut self, measured: &[(StoreId, Measurement)], sign: isize) {
        for &(store, measurement) in measured {
            self.surveys.measure(store);
            self.count(Role::Executed, measurement.time, sign);
        }
    }

    fn counted(&self) -> impl Iterator<Item = (Role, Digits)> {
        let present = self.counts.iter().filter(|&(_, &count)| count > 0);
        present.map(|(&kind, _)| kind)
    }

    /// Of the scenario's times as they now stand.
    fn scenario_times(&self) -> Survey {
        let mut times = self.surveys.times;
        for (role, digits) in self.counted() {
            match role {
                Role::OutageStart => times.limit(digits),
                Role::OutageEnd => times.origin(digits),
                Role::Planned | Role::Executed => break,
            }
        }
        times
    }

    /// The coarsest grid that holds the run and `now`, and the finest that any `now` of that size
    /// could call for. Both round every time alike, and the second seldom changes.
    pub fn time_grids(&self, now: Decimal) -> [Grid; 2] {
        let mut times = self.scenario_times();
        let own = times.grid();
        let finest = times
            .longest()
            .map_or(NANOSECONDS, |it| NANOSECONDS.max(10 - it));
        let mut places = own.places;
        for (role, digits) in self.counted().chain([(Role::Executed, now.into())]) {
            places = places.max(match role {
                Role::OutageStart | Role::OutageEnd => continue,
                Role::Planned => digits.places,
                Role::Executed => digits.places.min(finest),
            });
            times.origin(digits);
        }
        [places, places.max(finest)].map(|places| times.refined(own, places))
    }

    /// The least span of whole nanoseconds, or of the scenario's finer steps, that holds a host's
    /// span. Later grids hold those too, so no rounding lets a task into it. `None` if it is so far
    /// away that the other times would be rounded off.
    pub fn enclose(&self, from: Decimal, to: Option<Decimal>) -> Option<Window> {
        let (from, to) = (without_noise(from), to.map(without_noise));
        let times = self.scenario_times();
        let (own, mut grid) = (times.grid(), times.holding(to.into_iter().chain([from])));
        grid.places = grid.places.min(own.places.max(NANOSECONDS));
        let nearest = grid.nearest(from);
        is_as_fine(grid, own).then(|| Window {
            start: grid.decimal(nearest - i64::from(grid.decimal(nearest) > from)),
            end: to.map(|to| grid.decimal(grid.ceiling(to))),
        })
    }

    /// Whether the times of another scenario could be planned as exactly as this one's.
    pub fn could_plan(&self, other: &Scenario) -> bool {
        is_as_fine(
            Surveys::of(other).times.grid(),
            self.scenario_times().grid(),
        )
    }

    /// Whether the times could be planned as exactly as before, were the tasks of `other` from the
    /// place `first` on added.
    pub fn has_room_for(&self, other: &Scenario, first: usize) -> bool {
        let old = self.scenario_times();
        let mut new = old;
        other
            .task_ids()
            .skip(first)
            .for_each(|it| new.times_of(other, it));
        is_as_fine(new.grid(), old.grid())
    }
}

/// 0.3 for 0.30000000000000004: a short number, if a host's sum has missed one only by rounding.
fn without_noise(time: Decimal) -> Decimal {
    let rounded = |digits: i32| {
        let places = digits - time.magnitude();
        Some(Decimal::from_grid(time.to_grid(places)?, places))
    };
    let short = rounded(12).filter(|&short| Some(short) == rounded(15));
    short.unwrap_or(time)
}

/// A host's doubles make the grid very fine, and it may lose such places as the times grow.
fn is_as_fine(new: Grid, old: Grid) -> bool {
    new.places >= old.places.min(MICROSECONDS)
}
