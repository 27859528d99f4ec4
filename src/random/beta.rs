//! Beta values, and the binomial counts that are drawn by means of them.

use libm::{exp, log, sqrt};

use super::{Stream, ziggurat};

/// Beyond this shape, rounding would show in the usual test that accepts a gamma value.
const HUGE_SHAPE: f64 = 1e10;
/// So few trials are quicker to make one by one.
const FEW_TRIALS: i64 = 16;

/// One gamma value's share of the sum of two.
pub(super) fn draw(stream: &mut Stream, alpha: f64, beta: f64) -> f64 {
    if alpha >= 1.0 && beta >= 1.0 {
        let (ours, theirs) = (gamma(stream, alpha), gamma(stream, beta));
        return ours / (ours + theirs);
    }
    // Both values may be too small for a double, while their ratio is not.
    let log_odds = log_of_gamma(stream, alpha) - log_of_gamma(stream, beta);
    let odds = exp(-log_odds.abs());
    let lesser = odds / (1.0 + odds);
    if log_odds < 0.0 { lesser } else { 1.0 - lesser }
}

fn log_of_gamma(stream: &mut Stream, shape: f64) -> f64 {
    if shape < 1.0 {
        log(gamma(stream, shape + 1.0)) - ziggurat::exponential(stream) / shape
    } else {
        log(gamma(stream, shape))
    }
}

/// Marsaglia and Tsang's method. For a huge shape, their test is replaced by the first term of its
/// series, the next being under 10⁻¹³.
fn gamma(stream: &mut Stream, shape: f64) -> f64 {
    if shape < HUGE_SHAPE {
        return stream.standard_gamma(shape);
    }
    let centre = shape - 1.0 / 3.0;
    loop {
        let normal = ziggurat::normal(stream);
        let (root, square) = (1.0 + normal / sqrt(9.0 * centre), normal * normal);
        if ziggurat::exponential(stream) > square * square / (108.0 * centre) {
            return centre * root * root * root;
        }
    }
}

/// Counts how many of `trials` uniform values fall below `probability`. Their median has a beta
/// distribution, and settles half of them at once (Knuth, volume 2, section 3.4.1).
pub(super) fn binomial(stream: &mut Stream, mut trials: i64, mut probability: f64) -> i64 {
    // Doubles are dense near 0, so the rarer outcome is the one to count.
    if probability > 0.5 {
        return trials - binomial(stream, trials, 1.0 - probability);
    }
    let mut successes = 0;
    while trials > FEW_TRIALS {
        let (below, above) = (trials / 2, (trials - 1) / 2);
        let median = draw(stream, (below + 1) as f64, (above + 1) as f64);
        if median < probability {
            successes += below + 1;
            (trials, probability) = (above, (probability - median) / (1.0 - median));
        } else {
            (trials, probability) = (below, probability / median);
        }
    }
    successes + (0..trials).filter(|_| stream.unit() < probability).count() as i64
}
