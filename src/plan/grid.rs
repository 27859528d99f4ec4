//! The decimal grids on which a scenario's numbers become integers. `survey` chooses them.

use crate::scenario::{Decimal, Per, Rate};

/// Stands for "no limit". It is beyond every sum of numbers on a grid, and can still be added to.
pub(super) const UNLIMITED: i64 = 3_000_000_000_000_000_000;

#[derive(Clone, Copy, Debug)]
pub(super) struct Grid {
    /// The step is 10 to the minus this.
    pub places: i32,
    /// Whether some number lies off the grid.
    pub rounded: bool,
}

impl Grid {
    /// The nearest point, or `UNLIMITED`, with its sign, for a limit too far away to matter.
    pub fn nearest(self, number: Decimal) -> i64 {
        let far = if number.is_negative() {
            -UNLIMITED
        } else {
            UNLIMITED
        };
        (number.to_grid(self.places).unwrap_or(far)).clamp(-UNLIMITED, UNLIMITED)
    }

    pub fn limit(self, number: Option<Decimal>) -> i64 {
        number.map_or(UNLIMITED, |number| self.nearest(number))
    }

    /// The first point that is not below `number`.
    pub fn ceiling(self, number: Decimal) -> i64 {
        let steps = self.nearest(number);
        steps + i64::from(self.decimal(steps) < number)
    }

    /// How many points make a time step. It is 1 if there is none, or the grid cannot hold it.
    pub fn step(self, step: Option<Decimal>) -> i64 {
        let steps = step.map(|step| self.nearest(step));
        steps
            .filter(|&it| Some(self.decimal(it)) == step)
            .unwrap_or(1)
    }

    pub fn decimal(self, steps: i64) -> Decimal {
        Decimal::from_grid(steps, self.places)
    }
}

/// The grid of a store whose level is worked out as a line: one that has flows, a floor, a clamp,
/// changes under options, or a measured level. A rate on it, times ticks, is a level on it exactly.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct FlowGrid {
    /// The amounts of rates are rounded to so many places, and levels to so many.
    pub rate_places: i32,
    pub level_places: i32,
    /// The longest unit of its rates. A step of either grid is cut into as many parts as it has seconds.
    pub per: Per,
    /// Whether its level changes whatever the plan, so that no plan may be able to keep it in range.
    pub is_driven: bool,
}

impl FlowGrid {
    /// Stands for every level that is at least this large.
    pub const HUGE: i128 = 10_i128.pow(36);

    /// The change in each tick.
    pub fn rate(self, rate: Rate) -> i64 {
        let steps = trusted(rate.amount)
            .to_grid(self.rate_places)
            .expect("the survey left room");
        steps * (self.per.seconds() / rate.per.seconds())
    }

    pub fn level(self, level: Decimal) -> i128 {
        let far = if level.is_negative() {
            -Self::HUGE
        } else {
            Self::HUGE
        };
        let steps = trusted(level)
            .to_wide_grid(self.level_places)
            .unwrap_or(far);
        (steps.saturating_mul(self.per.seconds().into())).clamp(-Self::HUGE, Self::HUGE)
    }

    /// To 18 digits.
    pub fn decimal(self, level: i128) -> Decimal {
        let spare = 37_u32.saturating_sub(level.unsigned_abs().checked_ilog10().unwrap_or(0));
        let steps = level * 10_i128.pow(spare) / i128::from(self.per.seconds());
        Decimal::from_wide_grid(steps, self.level_places + spare as i32)
    }
}

/// A fraction with more significant digits than a double holds is taken to end in rounding noise.
pub(super) const TRUSTED_DIGITS: i32 = 15;

/// A number without such noise.
pub(super) fn trusted(number: Decimal) -> Decimal {
    let places = (TRUSTED_DIGITS - number.magnitude()).max(0);
    match number.places() > places {
        true => number
            .to_grid(places)
            .map_or(number, |it| Decimal::from_grid(it, places)),
        false => number,
    }
}

/// All the grids of one scenario.
#[derive(Clone, Debug)]
pub(super) struct Grids {
    pub time: Grid,
    /// Travel times are rounded up to so many ticks: a step of the scenario's own grid, which a run's
    /// may be finer than.
    pub travel_step: i64,
    pub priority: Grid,
    pub resources: Vec<Grid>,
    pub stores: Vec<Grid>,
    /// By store. One that has this makes no use of the other.
    pub flows: Vec<Option<FlowGrid>>,
}

/// The double nearest to `steps` × 10^-`places`, found without arithmetic that could trap.
pub(super) fn scaled(steps: i128, places: i32) -> f64 {
    let text = format!("{steps}e{}", -places);
    text.parse().expect("digits and an exponent spell a double")
}

pub(super) fn common_divisor(mut a: i64, mut b: i64) -> i64 {
    while b != 0 {
        (a, b) = (b, a % b);
    }
    a
}
