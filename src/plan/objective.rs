//! What makes one plan better than another. Everything that ranks or prices a plan asks here.
//!
//! Plans rank by how little their driven stores are out of range, then by mandatory tasks placed,
//! then worth, then tasks placed, then the earlier finish.
//! Where changes to an earlier plan have a cost, see [`RevisedScore`].

use std::cmp::Reverse;

use super::grid::{Grid, Grids, common_divisor, scaled};
use super::time::{FOREVER, Ticks};
use crate::scenario::{self, Decimal, Rate, Scenario, Way};

/// Value, on a scale that keeps sums of it exact.
pub(super) type Worth = i128;

/// Under `objective tasks`, the most shares into which a unit of priority is cut.
const FINEST_SHARES: Worth = 1_000_000_000_000_000_000;

/// Option priorities and due times are kept exact only as far as weights stay below this.
const FINEST_WEIGHT: f64 = 1e28;
/// With those, no task earns or loses more than this, so that sums cannot overflow.
const MOST_WORTH: Worth = 10_i128.pow(31);

/// What placing one task adds to a plan's rank.
#[derive(Clone, Copy, Debug)]
pub(super) struct Reward {
    /// What it earns at full length, or at best if it has preferences.
    pub weight: Worth,
    /// What each tick short of that costs.
    pub rate: Worth,
    pub mandatory: bool,
    /// Whether each of its modes has a [`Preference`], which says what it earns.
    pub has_preferences: bool,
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

/// What a mode earns, where its task has option priorities or a due time, or is a cost.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Preference {
    /// As a [`Reward`] has them.
    pub weight: Worth,
    pub rate: Worth,
    /// Each tick by which it ends after this costs `late`, and each before it `early`.
    pub due: Ticks,
    pub late: Worth,
    pub early: Worth,
}

impl Preference {
    pub fn worth(&self, short_by: Ticks, end: Ticks) -> Worth {
        let rate = if end > self.due {
            self.late
        } else {
            self.early
        };
        let loss = rate.saturating_mul((end - self.due).abs().into());
        self.weight - self.rate * Worth::from(short_by) - loss.min(MOST_WORTH)
    }
}

/// A [`Reward`] for a search that trades one part of the rank against another.
#[derive(Clone, Copy)]
pub(super) struct Price {
    pub full: f64,
    pub rate: f64,
}

/// How far a plan's driven stores are out of range: less is better. It is kept to about eight digits,
/// so that sums that differ only by rounding are equal.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Excursion(u64);

impl Excursion {
    pub const NONE: Self = Self(0);
    const DROPPED_BITS: u32 = 24;

    /// `area` is not negative. Such doubles sort as their bits do.
    pub fn new(area: f64) -> Self {
        Self((area.to_bits() + (1 << (Self::DROPPED_BITS - 1))) >> Self::DROPPED_BITS)
    }

    pub fn area(self) -> f64 {
        f64::from_bits(self.0 << Self::DROPPED_BITS)
    }
}

/// A plan's rank: greater is better.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Score {
    pub excursion: Reverse<Excursion>,
    pub tally: Tally,
    pub finish: Reverse<Ticks>,
}

impl Score {
    /// How much better it is than a score that is no higher, as a share. Each part of the rank counts
    /// for less than the one before.
    pub fn gain_over(self, old: Self) -> f64 {
        let share = |new: f64, old: f64| (new - old).abs() / new.abs().max(old.abs()).max(1.0);
        let (new_tally, old_tally) = (self.tally, old.tally);
        let [new_area, old_area] = [self, old].map(|it| it.excursion.0.area());
        let parts = [
            (old_area - new_area) / old_area.max(f64::MIN_POSITIVE),
            share(new_tally.mandatory as f64, old_tally.mandatory as f64),
            share(new_tally.worth as f64, old_tally.worth as f64),
            0.1 * share(new_tally.placed as f64, old_tally.placed as f64),
            0.01 * share(self.finish.0 as f64, old.finish.0 as f64),
        ];
        parts.into_iter().find(|&part| part > 0.0).unwrap_or(0.0)
    }

    /// A quick test, before a whole score is worked out.
    #[inline]
    pub fn may_be_beaten_by(&self, tally: Tally) -> bool {
        tally >= self.tally || self.excursion.0 > Excursion::NONE
    }

    /// Below that of any plan.
    pub const WORST: Self = Self {
        excursion: Reverse(Excursion(f64::MAX.to_bits() >> Excursion::DROPPED_BITS)),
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
    /// The worth of one step of priority, under `objective time` for each tick.
    shares: Worth,
}

impl Scale {
    pub fn new(scenario: &Scenario, grids: &Grids) -> Self {
        let shares = match scenario.objective {
            scenario::Objective::Time => 1,
            scenario::Objective::Tasks => shares(scenario, grids.time),
        };
        let mut scale = Self {
            objective: scenario.objective,
            time: grids.time,
            priority: grids.priority,
            shares,
        };
        scale.shares *= scale.refinement(scenario);
        scale
    }

    /// Value is counted in shares of a step of 10 to the minus this.
    fn places(&self) -> i32 {
        match self.objective {
            scenario::Objective::Time => self.priority.places + self.time.places,
            scenario::Objective::Tasks => self.priority.places,
        }
    }

    /// Into how many parts a share has to be cut for option priorities and due times to be exact.
    fn refinement(&self, scenario: &Scenario) -> Worth {
        let (mut places, mut seconds, mut heaviest) = (0, 1, self.shares as f64);
        for task in scenario.tasks.iter().filter(|it| has_preferences(it)) {
            places = task
                .ways()
                .map(|it| it.option_priority().places())
                .fold(places, i32::max);
            for Rate { amount, per } in task.due.iter().flat_map(|it| [it.late, it.early]) {
                places = places.max(amount.places() + self.time.places - self.places());
                seconds = seconds.max(per.seconds());
            }
        }
        if (places, seconds) == (0, 1) {
            return 1;
        }
        for task in &scenario.tasks {
            heaviest = heaviest.max(self.weight(task).abs() as f64);
        }
        let room = (FINEST_WEIGHT / heaviest).min(FINEST_SHARES as f64) as Worth;
        let seconds = Some(Worth::from(seconds))
            .filter(|&it| it <= room)
            .unwrap_or(1);
        seconds * Worth::pow(10, (places as u32).min((room / seconds).max(1).ilog10()))
    }

    fn weight(&self, task: &scenario::Task) -> Worth {
        let steps = Worth::from(self.priority.nearest(task.priority)).saturating_mul(self.shares);
        match self.objective {
            scenario::Objective::Time => {
                steps.saturating_mul(self.time.nearest(task.duration).into())
            }
            scenario::Objective::Tasks => steps,
        }
    }

    /// What each tick short of its declared duration takes off a task's `weight`.
    fn rate(&self, task: &scenario::Task, weight: Worth) -> Worth {
        let duration = task.min_duration.map(|_| self.time.nearest(task.duration));
        duration.map_or(0, |it| weight / Worth::from(it.max(1)))
    }

    pub fn reward(&self, task: &scenario::Task) -> Reward {
        let weight = self.weight(task);
        Reward {
            weight,
            rate: self.rate(task, weight),
            mandatory: task.mandatory,
            has_preferences: has_preferences(task),
        }
    }

    pub fn preference(&self, way: Way) -> Preference {
        let weight = times(self.weight(way.task), way.option_priority(), 0, 1);
        let mut preference = Preference {
            weight,
            rate: self.rate(way.task, weight),
            ..Preference::default()
        };
        if let Some(due) = &way.task.due {
            let each_tick = |it: Rate| {
                times(
                    self.shares,
                    it.amount,
                    self.places() - self.time.places,
                    it.per.seconds(),
                )
            };
            (preference.late, preference.early) = (each_tick(due.late), each_tick(due.early));
            preference.due = self.time.nearest(due.time);
        }
        preference
    }

    /// `value` is in the scenario's own units, and not negative.
    pub fn change_cost(&self, value: Decimal) -> ChangeCost {
        let (places, shares) = (self.places(), self.shares);
        let cost = || {
            let steps = value.to_wide_grid(places + BILLION.ilog10() as i32)?;
            let (whole, part) = (
                (steps / BILLION).checked_mul(shares)?,
                (steps % BILLION).checked_mul(shares)?,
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
        let share = (worth % self.shares) as f64 / self.shares as f64;
        let (whole, part) = (
            scaled(worth / self.shares, self.places()),
            share * scaled(1, self.places()),
        );
        if share == 0.0 { whole } else { whole + part }
    }
}

fn has_preferences(task: &scenario::Task) -> bool {
    task.due.is_some()
        || task.priority.is_negative()
        || task.options.iter().any(|it| it.priority != Decimal::ONE)
}

/// `worth` × `factor` × 10^`power` / `divisor`, which is exact if it is whole and within reason.
fn times(worth: Worth, factor: Decimal, power: i32, divisor: i64) -> Worth {
    let places = (factor.places() - power).max(0);
    let exact = || {
        let product = worth.checked_mul(factor.to_wide_grid(places + power)?)?;
        Some(product / Worth::checked_pow(10, places as u32)?.checked_mul(divisor.into())?)
    };
    let rough = || {
        (worth as f64 * factor.to_f64().min(1e100) * scaled(1, -power.clamp(-100, 100))
            / divisor as f64) as Worth
    };
    exact().unwrap_or_else(rough).clamp(-MOST_WORTH, MOST_WORTH)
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
