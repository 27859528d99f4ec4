//! Poisson counts, in a time that does not grow with the mean.

use libm::{exp, floor, lgamma, log, sqrt};

use super::Stream;

/// Beyond this, rounding would show in the logarithm of a count's probability.
pub(super) const LARGEST_MEAN: f64 = 1e9;
/// The least mean for which Hörmann's hat covers the distribution.
const LEAST_MEAN_FOR_REJECTION: f64 = 10.0;

pub(super) fn draw(stream: &mut Stream, mean: f64) -> i64 {
    if mean < LEAST_MEAN_FOR_REJECTION {
        by_products(stream, mean)
    } else {
        by_transformed_rejection(stream, mean)
    }
}

/// Counts the arrivals of a unit-rate process up to time `mean`.
fn by_products(stream: &mut Stream, mean: f64) -> i64 {
    let limit = exp(-mean);
    let (mut count, mut product) = (0, stream.unit());
    while product > limit {
        count += 1;
        product *= stream.unit();
    }
    count
}

/// Hörmann's algorithm PTRS (1993), with his fitted constants and his letters.
fn by_transformed_rejection(stream: &mut Stream, mean: f64) -> i64 {
    let b = 0.931 + 2.53 * sqrt(mean);
    let a = -0.059 + 0.02483 * b;
    let squeeze = 0.9277 - 3.6224 / (b - 2.0);
    let inverse_alpha = 1.1239 + 1.1328 / (b - 3.4);
    loop {
        let (u, v) = (stream.unit() - 0.5, stream.unit());
        let to_edge = 0.5 - u.abs();
        let count = floor((2.0 * a / to_edge + b) * u + mean + 0.43);
        if to_edge >= 0.07 && v <= squeeze {
            return count as i64;
        }
        if count < 0.0 || (to_edge < 0.013 && v > to_edge) {
            continue;
        }
        let height = v * inverse_alpha / (a / (to_edge * to_edge) + b);
        if log(height) <= count * log(mean) - mean - lgamma(count + 1.0) {
            return count as i64;
        }
    }
}
