//! The decimal grids on which a scenario's numbers become integers. `survey` chooses them.

use crate::scenario::Decimal;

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

/// All the grids of one scenario.
#[derive(Clone, Debug)]
pub(super) struct Grids {
    pub time: Grid,
    pub priority: Grid,
    pub resources: Vec<Grid>,
    pub stores: Vec<Grid>,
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
