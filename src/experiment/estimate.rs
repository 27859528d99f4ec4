//! A result's mean and its confidence interval, by Student's t.
//!
//! The quantile is worked out here, on `libm`, so that an interval has the same digits on every
//! machine. The formulas are 26.7.3 to 26.7.5 of Abramowitz and Stegun.

use std::f64::consts::{FRAC_2_PI, FRAC_PI_2, SQRT_2};

use super::Error;
use crate::trace::Summary;

/// Past this many degrees of freedom, the expansion about the normal is as good as the exact sum.
const MANY: u64 = 2000;

/// What the successful replications say of one result.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Estimate {
    /// How many of them recorded it.
    pub count: u64,
    /// Its mean.
    pub mean: f64,
    /// The lower end of the mean's confidence interval: minus infinity for a single value.
    pub low: f64,
    /// The upper end: infinity for a single value.
    pub high: f64,
    /// The sample standard deviation: 0 for a single value.
    pub deviation: f64,
    /// The least value.
    pub minimum: f64,
    /// The greatest value.
    pub maximum: f64,
}

impl Estimate {
    pub(super) fn of(values: impl Iterator<Item = f64>, confidence: f64) -> Result<Self, Error> {
        if !(confidence > 0.0 && confidence < 1.0) {
            return Err(Error::Confidence(confidence));
        }
        let summary = Summary::of(values.map(|value| (0.0, value)), 0.0);
        let (count, mean, deviation) = (summary.count(), summary.mean(), summary.deviation());
        let half_width = match count {
            ..2 => f64::INFINITY,
            _ => student(confidence, count - 1) * (deviation / libm::sqrt(count as f64)),
        };
        Ok(Self {
            count,
            mean,
            low: mean - half_width,
            high: mean + half_width,
            deviation,
            minimum: summary.minimum(),
            maximum: summary.maximum(),
        })
    }
}

/// The t for which Student's distribution has `confidence` between −t and t.
pub(super) fn student(confidence: f64, freedom: u64) -> f64 {
    let n = freedom as f64;
    if freedom <= MANY {
        let angle = solve(|angle| coverage(angle, freedom), confidence, FRAC_PI_2);
        return libm::sqrt(n) * libm::tan(angle);
    }
    let z = solve(|z| libm::erf(z / SQRT_2), confidence, 10.0);
    let s = z * z;
    let terms = [
        1.0,
        (s + 1.0) / 4.0,
        ((5.0 * s + 16.0) * s + 3.0) / 96.0,
        (((3.0 * s + 19.0) * s + 17.0) * s - 15.0) / 384.0,
        ((((79.0 * s + 776.0) * s + 1482.0) * s - 1920.0) * s - 945.0) / 92160.0,
    ];
    z * terms.iter().rfold(0.0, |rest, term| term + rest / n)
}

/// The probability that |t| is below √`freedom` × tan `angle`.
fn coverage(angle: f64, freedom: u64) -> f64 {
    let (sine, cosine) = libm::sincos(angle);
    let is_odd = freedom % 2 == 1;
    let (mut sum, mut term) = (0.0, if is_odd { cosine } else { 1.0 });
    for power in (freedom % 2..freedom).step_by(2) {
        sum += term;
        term *= cosine * cosine * (power + 1) as f64 / (power + 2) as f64;
    }
    match is_odd {
        true => FRAC_2_PI * (angle + sine * sum),
        false => sine * sum,
    }
}

/// Where a rising function reaches `target` between 0 and `high`, by bisection.
fn solve(rising: impl Fn(f64) -> f64, target: f64, mut high: f64) -> f64 {
    let mut low = 0.0;
    for _ in 0..64 {
        let middle = f64::midpoint(low, high);
        match rising(middle) < target {
            true => low = middle,
            false => high = middle,
        }
    }
    high
}
