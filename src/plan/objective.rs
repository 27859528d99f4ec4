//! What makes one plan better than another. Everything that ranks or prices a plan asks here.
//!
//! Plans rank by mandatory tasks placed, then worth, then tasks placed, then the earlier finish.
//! Where changes to an earlier plan have a cost, see [`RevisedScore`].

use std::cmp::Reverse;

use super::grid::{Grid, Grids, common_divisor, scaled};
use super::time::{FOREVER, Ticks};
use crate::scenario::{self, Decimal, Scenario};

/// Value, on a scale that keeps sums of it exact.
pub(super) type Worth = i128;

/// Under `objective tasks`, the most shares into which a unit of priority is cut.
const FINEST_SHARES: Worth = 1_000_000_000_000_000_000;

/// What placing one task adds to a plan's rank.
#[derive(Clone, Copy, Debug)]
pub(super) struct Reward {
    /// What it earns at full length.
    pub weight: Worth,
    /// What each tick short of that costs.
    pub rate: Worth,
    pub mandatory: bool,
}

impl Reward {
    pub fn worth(&self, short_by: Ticks) -> Worth {
        self.weight - self.rate * Worth::from(short_by)
    }

    /// The same as one number, where a mandatory task counts as so much worth.
    pub fn price(&self, mandatory: f64) -> Price {
        /// What being placed at all is worth: less than the least difference in worth.
        const PRESENCE: f64 = 0.25;
        let Self { weight, rate, .. } = *self;
        let premium = mandatory * f64::from(self.mandatory) + PRESENCE;
        Price {
            full: weight as f64 + premium,
            rate: rate as f64,
        }
    }
}

/// A [`Reward`] for a search that trades one part of the rank against another.
#[derive(Clone, Copy)]
pub(super) struct Price {
    pub full: f64,
    pub rate: f64,
}

/// A plan's rank: greater is better.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Score {
    pub tally: Tally,
    pub finish: Reverse<Ticks>,
}

impl Score {
    /// How much better it is than a score that is no higher, as a share. Each part of the rank counts
    /// for less than the one before.
    pub fn gain_over(self, old: Self) -> f64 {
        let share = |new: f64, old: f64| (new - old).abs() / new.max(old).max(1.0);
        let (new_tally, old_tally) = (self.tally, old.tally);
        let parts = [
            share(new_tally.mandatory as f64, old_tally.mandatory as f64),
            share(new_tally.worth as f64, old_tally.worth as f64),
            0.1 * share(new_tally.placed as f64, old_tally.placed as f64),
            0.01 * share(self.finish.0 as f64, old.finish.0 as f64),
        ];
        parts.into_iter().find(|&part| part > 0.0).unwrap_or(0.0)
    }

    /// Below that of any plan.
    pub const WORST: Self = Self {
        tally: Tally {
            mandatory: 0,
            worth: -1,
            placed: 0,
        },
        finish: Reverse(FOREVER),
    };
}

/// The part of a plan's rank that is a sum over its tasks.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Tally {
    pub mandatory: usize,
    pub worth: Worth,
    pub placed: usize,
}

impl Tally {
    pub fn count(&mut self, reward: &Reward, worth: Worth) {
        self.mandatory += usize::from(reward.mandatory);
        self.worth += worth;
        self.placed += 1;
    }

    pub fn discount(&mut self, reward: &Reward, worth: Worth) {
        self.mandatory -= usize::from(reward.mandatory);
        self.worth -= worth;
        self.placed -= 1;
    }
}

/// What each changed task takes off a plan's worth.
#[derive(Clone, Copy, Debug)]
pub(super) struct ChangeCost {
    whole: Worth,
    billionths: Worth,
}

const BILLION: Worth = 1_000_000_000;

/// The rank of a plan that was made from another: mandatory tasks placed, then worth less the cost
/// of the changes, then fewer changes. So a change has to gain more than it costs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct RevisedScore {
    mandatory: usize,
    /// Its whole part, and the billionths that it falls short of that. `None` if it is too low to hold.
    net_worth: Option<(Worth, Reverse<Worth>)>,
    changes: Reverse<usize>,
    tally: Tally,
}

impl ChangeCost {
    /// More than any change can gain.
    pub const PROHIBITIVE: Self = Self {
        whole: Worth::MAX,
        billionths: 0,
    };

    pub fn is_below(self, gain: Worth) -> bool {
        self.whole < gain
    }

    pub fn score(self, tally: Tally, changes: usize) -> RevisedScore {
        let billionths = self.billionths * changes as Worth;
        let net_worth = || {
            let whole = self.whole.checked_mul(changes as Worth)?;
            let net = (tally.worth - billionths / BILLION).checked_sub(whole)?;
            Some((net, Reverse(billionths % BILLION)))
        };
        RevisedScore {
            mandatory: tally.mandatory,
            net_worth: net_worth(),
            changes: Reverse(changes),
            tally,
        }
    }
}

/// Translates between a scenario's values and worth.
#[derive(Debug)]
pub(super) struct Scale {
    objective: scenario::Objective,
    time: Grid,
    priority: Grid,
    /// Under `objective tasks`, the worth of one step of priority.
    shares: Worth,
}

impl Scale {
    pub fn new(scenario: &Scenario, grids: &Grids) -> Self {
        Self {
            objective: scenario.objective,
            time: grids.time,
            priority: grids.priority,
            shares: shares(scenario, grids.time),
        }
    }

    pub fn reward(&self, task: &scenario::Task) -> Reward {
        let priority = Worth::from(self.priority.nearest(task.priority));
        let duration = Worth::from(self.time.nearest(task.duration));
        let weight = match self.objective {
            scenario::Objective::Time => priority * duration,
            scenario::Objective::Tasks => priority * self.shares,
        };
        Reward {
            weight,
            rate: task.min_duration.map_or(0, |_| weight / duration.max(1)),
            mandatory: task.mandatory,
        }
    }

    /// `value` is in the scenario's own units, and not negative.
    pub fn change_cost(&self, value: Decimal) -> ChangeCost {
        let (places, shares) = match self.objective {
            scenario::Objective::Time => (self.priority.places + self.time.places, 1),
            scenario::Objective::Tasks => (self.priority.places, self.shares),
        };
        let cost = || {
            let steps = value.to_wide_grid(places + BILLION.ilog10() as i32)?;
            let (whole, part) = (
                (steps / BILLION).checked_mul(shares)?,
                steps % BILLION * shares,
            );
            Some(ChangeCost {
                whole: whole.checked_add(part / BILLION)?,
                billionths: part % BILLION,
            })
        };
        cost().unwrap_or(ChangeCost::PROHIBITIVE)
    }

    /// Worth in the scenario's own units.
    pub fn value(&self, worth: Worth) -> f64 {
        let places = self.priority.places;
        match self.objective {
            scenario::Objective::Time => scaled(worth, places + self.time.places),
            scenario::Objective::Tasks => {
                let share = (worth % self.shares) as f64 / self.shares as f64;
                scaled(worth / self.shares, places) + share * scaled(1, places)
            }
        }
    }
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
