//! The quantiles of Student's t.
//!
//! They are worked out here, on `libm`, so that an interval has the same digits on every machine.
//! The formulas are 26.7.3 to 26.7.5 of Abramowitz and Stegun.

use std::f64::consts::{FRAC_2_PI, FRAC_PI_2, SQRT_2};

/// Past this many degrees of freedom, the expansion about the normal is as good as the exact sum.
const MANY: u64 = 2000;

/// The t for which Student's distribution has `confidence` between −t and t.
pub(crate) fn student(confidence: f64, freedom: u64) -> f64 {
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
