//! One generator, xoshiro256++, and the distributions drawn from it.

use libm::{exp, log, log1p, sqrt};
use rand_xoshiro::{
    Xoshiro256PlusPlus,
    rand_core::{Rng, SeedableRng},
};
use serde::{Deserialize, Serialize};

use super::{
    Empirical, Error, Weights, beta,
    parameter::{LARGEST, not_negative, positive, real, within},
    poisson, ziggurat,
};

const LOG_OF_LARGEST: f64 = 690.775_527_898_213_7;
/// With a rarer success, a double could not tell one geometric count from the next.
const RAREST_SUCCESS: f64 = 1e-12;

/// A sequence of random values.
///
/// No parameter may exceed 1e300 in size. Gamma, log-normal, Pareto and Weibull values, whose tails
/// can outgrow a double, are capped at about 1e300.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Stream(Xoshiro256PlusPlus);

impl Stream {
    pub(super) fn from_state(state: [u64; 4]) -> Self {
        let bytes = bytemuck::cast(state.map(u64::to_le_bytes));
        Self(Xoshiro256PlusPlus::from_seed(bytes))
    }

    pub(super) fn state(&self) -> [u64; 4] {
        bytemuck::cast::<_, [[u8; 8]; 4]>(self.0.state()).map(u64::from_le_bytes)
    }

    #[inline]
    pub(crate) fn bits(&mut self) -> u64 {
        self.0.next_u64()
    }

    /// Uniform between 0 and 1, and never either.
    #[inline]
    pub fn unit(&mut self) -> f64 {
        unit_from(self.bits())
    }

    /// Uniform from `low` up to but not including `high`. If they are equal, that number.
    #[inline]
    pub fn uniform(&mut self, low: f64, high: f64) -> Result<f64, Error> {
        let (low, high) = interval(low, high)?;
        let value = low + (high - low) * self.unit();
        Ok(if value < high { value } else { low })
    }

    /// An integer from `low` to `high`, both included, each exactly as likely as any other.
    #[inline]
    pub fn integer(&mut self, low: i64, high: i64) -> Result<i64, Error> {
        if low > high {
            return Err(Error::EmptyRange(low, high));
        }
        let Some(count) = high.abs_diff(low).checked_add(1) else {
            return Ok(self.bits().cast_signed());
        };
        // Lemire's method: scale by multiplying, and reject the few products that would bias it.
        loop {
            let product = u128::from(self.bits()) * u128::from(count);
            let fraction = product as u64;
            if fraction >= count || fraction >= count.wrapping_neg() % count {
                return Ok(low.wrapping_add_unsigned((product >> 64) as u64));
            }
        }
    }

    /// True with this probability.
    #[inline]
    pub fn bernoulli(&mut self, probability: f64) -> Result<bool, Error> {
        let probability = within("probability", probability, 0.0, 1.0)?;
        Ok(self.unit() < probability)
    }

    /// Exponential with this mean, which is the inverse of the rate.
    #[inline]
    pub fn exponential(&mut self, mean: f64) -> Result<f64, Error> {
        Ok(positive("mean", mean)? * ziggurat::exponential(self))
    }

    /// Normal with this mean and standard deviation.
    #[inline]
    pub fn normal(&mut self, mean: f64, deviation: f64) -> Result<f64, Error> {
        Ok(real("mean", mean)? + not_negative("deviation", deviation)? * ziggurat::normal(self))
    }

    /// A value whose logarithm is normal, with mean `mu` and standard deviation `sigma`.
    pub fn log_normal(&mut self, mu: f64, sigma: f64) -> Result<f64, Error> {
        let (mu, sigma) = (real("mu", mu)?, not_negative("sigma", sigma)?);
        Ok(capped_exp(mu + sigma * ziggurat::normal(self)))
    }

    /// Gamma, whose mean is `shape` × `scale`. With a whole shape it is Erlang's distribution.
    pub fn gamma(&mut self, shape: f64, scale: f64) -> Result<f64, Error> {
        let (shape, scale) = (positive("shape", shape)?, positive("scale", scale)?);
        let standard = if shape < 1.0 {
            self.standard_gamma(shape + 1.0) * exp(-ziggurat::exponential(self) / shape)
        } else {
            self.standard_gamma(shape)
        };
        Ok(capped_product(standard, scale))
    }

    /// Marsaglia and Tsang's method, for a shape of 1 or more.
    pub(super) fn standard_gamma(&mut self, shape: f64) -> f64 {
        const SQUEEZE: f64 = 0.0331;
        let centre = shape - 1.0 / 3.0;
        let spread = 1.0 / sqrt(9.0 * centre);
        loop {
            let normal = ziggurat::normal(self);
            let root = 1.0 + spread * normal;
            if root <= 0.0 {
                continue;
            }
            let (cube, square, unit) = (root * root * root, normal * normal, self.unit());
            if unit < 1.0 - SQUEEZE * square * square
                || log(unit) < 0.5 * square + centre * (1.0 - cube + log(cube))
            {
                return centre * cube;
            }
        }
    }

    /// Weibull: the chance of exceeding x is exp(−(x / `scale`)^`shape`).
    pub fn weibull(&mut self, shape: f64, scale: f64) -> Result<f64, Error> {
        let (shape, scale) = (positive("shape", shape)?, positive("scale", scale)?);
        let standard = capped_exp(log(ziggurat::exponential(self)) / shape);
        Ok(capped_product(standard, scale))
    }

    /// Triangular from `low` to `high`, most likely at `mode`.
    pub fn triangular(&mut self, low: f64, mode: f64, high: f64) -> Result<f64, Error> {
        let (low, high) = interval(low, high)?;
        let mode = within("mode", mode, low, high)?;
        let width = high - low;
        let (peak, unit) = ((mode - low) / width.max(f64::MIN_POSITIVE), self.unit());
        let value = if unit < peak {
            low + width * sqrt(unit * peak)
        } else {
            high - width * sqrt((1.0 - unit) * (1.0 - peak))
        };
        Ok(value.clamp(low, high))
    }

    /// A Poisson count with this mean, which may be from 0 to 1e9.
    pub fn poisson(&mut self, mean: f64) -> Result<i64, Error> {
        let mean = within("mean", mean, 0.0, poisson::LARGEST_MEAN)?;
        Ok(poisson::draw(self, mean))
    }

    /// Beta, from 0 to 1, whose mean is `a` / (`a` + `b`).
    pub fn beta(&mut self, a: f64, b: f64) -> Result<f64, Error> {
        let (a, b) = (positive("shape a", a)?, positive("shape b", b)?);
        Ok(beta::draw(self, a, b))
    }

    /// PERT: a beta from `low` to `high`, whose mean is (`low` + 4 × `mode` + `high`) / 6.
    pub fn pert(&mut self, low: f64, mode: f64, high: f64) -> Result<f64, Error> {
        let (low, high) = interval(low, high)?;
        let (mode, width) = (within("mode", mode, low, high)?, high - low);
        let peak = (mode - low) / width.max(f64::MIN_POSITIVE);
        let share = beta::draw(self, 1.0 + 4.0 * peak, 5.0 - 4.0 * peak);
        Ok((low + width * share).min(high))
    }

    /// Pareto: the chance of exceeding x is (`scale` / x)^`shape`, from `scale` up.
    pub fn pareto(&mut self, shape: f64, scale: f64) -> Result<f64, Error> {
        let (shape, scale) = (positive("shape", shape)?, positive("scale", scale)?);
        let power = ziggurat::exponential(self) / shape;
        Ok(if power < LOG_OF_LARGEST {
            capped_product(capped_exp(power), scale)
        } else {
            capped_exp(power + log(scale)).max(scale)
        })
    }

    /// How many of so many trials succeed, each with this probability.
    pub fn binomial(&mut self, trials: i64, probability: f64) -> Result<i64, Error> {
        if trials < 0 {
            return Err(Error::Trials(trials));
        }
        let probability = within("probability", probability, 0.0, 1.0)?;
        Ok(beta::binomial(self, trials, probability))
    }

    /// The number of the first trial to succeed, from 1. The probability may be from 1e-12 to 1.
    pub fn geometric(&mut self, probability: f64) -> Result<i64, Error> {
        let probability = within("probability", probability, RAREST_SUCCESS, 1.0)?;
        let hazard = ziggurat::exponential(self);
        if probability == 1.0 {
            return Ok(1);
        }
        Ok(1 + (hazard / -log1p(-probability)) as i64)
    }

    /// From the least observation to the greatest. Each gap between neighbours is as likely as any
    /// other, and is filled evenly.
    pub fn empirical(&mut self, data: &Empirical) -> f64 {
        data.quantile(self.unit())
    }

    /// The index of one of the weights, each as likely as its share of their sum.
    pub fn choice(&mut self, weights: &Weights) -> usize {
        weights.index_at(self.unit())
    }
}

/// The middle of one of 2⁵² equal parts of the unit interval, chosen by the highest bits.
#[inline]
pub(super) fn unit_from(bits: u64) -> f64 {
    f64::from_bits(1f64.to_bits() | bits >> 12) - (1.0 - f64::EPSILON / 2.0)
}

#[inline]
fn interval(low: f64, high: f64) -> Result<(f64, f64), Error> {
    let low = real("low end", low)?;
    Ok((low, within("high end", high, low, LARGEST)?))
}

fn capped_exp(power: f64) -> f64 {
    exp(power.min(LOG_OF_LARGEST))
}

fn capped_product(value: f64, scale: f64) -> f64 {
    value.min(LARGEST / scale.max(1.0)) * scale
}
