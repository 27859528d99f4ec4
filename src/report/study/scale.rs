//! Where numbers go in a study's figures, and how many of their digits to show.

use libm::{floor, log10, sqrt};

use crate::trace::Number;

/// The bounds on how many bins a histogram aims at.
const FEWEST_BINS: f64 = 12.0;
const MOST_BINS: f64 = 40.0;

/// The range of some finite values.
pub(super) struct Axis {
    low: f64,
    high: f64,
}

impl Axis {
    pub fn over(values: impl Iterator<Item = f64>) -> Self {
        let widen = |(low, high): (f64, f64), value| (low.min(value), high.max(value));
        let (low, high) = values.fold((f64::MAX, f64::MIN), widen);
        Self { low, high }
    }

    /// Halved, so that it cannot overflow.
    fn half_span(&self) -> f64 {
        self.high / 2.0 - self.low / 2.0
    }

    /// How far along a value lies, with a margin at each end.
    pub fn percent(&self, value: f64) -> f64 {
        match self.half_span() {
            0.0 => 50.0,
            half_span => {
                (40.0 + 920.0 * ((value / 2.0 - self.low / 2.0) / half_span)).round() / 10.0
            }
        }
    }
}

/// Bins of one round width. Each runs from its edge up to but not including the next.
pub(super) struct Bins {
    edges: Vec<f64>,
    /// Whether each bin holds one possible value: its lower edge.
    is_discrete: bool,
}

impl Bins {
    /// For at least one value, of which about `sample_size` go in each histogram.
    pub fn over(values: &[f64], sample_size: usize) -> Self {
        let axis = Axis::over(values.iter().copied());
        let aim = sqrt(sample_size as f64).clamp(FEWEST_BINS, MOST_BINS);
        let mut least_width = axis.half_span() / aim * 2.0;
        let are_whole = values.iter().all(|value| value.fract() == 0.0);
        if are_whole {
            least_width = least_width.max(1.0);
        }
        // No narrower than the values' digits can tell.
        let size = axis.low.abs().max(axis.high.abs());
        let least_width = least_width.max(size * 1e-14).max(1e-300);
        if axis.low == axis.high {
            let (edges, is_discrete) = (vec![axis.low; 2], true);
            return Self { edges, is_discrete };
        }
        let power = exponent(least_width);
        let step = ([1, 2, 5].into_iter()).find(|&step| decimal(step, power) >= least_width);
        let step = step.unwrap_or(10);
        let edge = |place: i64| decimal(place * step, power).clamp(f64::MIN, f64::MAX);
        let near = floor(axis.low / edge(1)) as i64;
        let first = (near - 1..=near + 1).rfind(|&place| edge(place) <= axis.low);
        let mut edges = Vec::new();
        for edge in (first.unwrap_or(near)..).map(edge) {
            edges.push(edge);
            if edge > axis.high || edge == f64::MAX {
                break;
            }
        }
        let is_discrete = are_whole && edge(1) == 1.0;
        Self { edges, is_discrete }
    }

    pub fn len(&self) -> usize {
        self.edges.len() - 1
    }

    pub fn count(&self, values: impl Iterator<Item = f64>) -> Vec<usize> {
        let (mut counts, inner) = (vec![0; self.len()], &self.edges[1..self.len()]);
        values.for_each(|value| counts[inner.partition_point(|&edge| edge <= value)] += 1);
        counts
    }

    /// What a bin holds, in words.
    pub fn describe(&self, bin: &usize) -> String {
        let [low, high] = [self.edges[*bin], self.edges[bin + 1]].map(Number);
        match self.is_discrete {
            true => low.to_string(),
            false => format!("{low} to under {high}"),
        }
    }

    /// The labels for the two ends of the axis.
    pub fn ends(&self) -> [Number; 2] {
        [0, self.len() - usize::from(self.is_discrete)].map(|place| Number(self.edges[place]))
    }
}

/// The double nearest to `digits` × 10^`power`.
fn decimal(digits: i64, power: i32) -> f64 {
    (format!("{digits}e{power}").parse()).expect("that is the form of a number")
}

/// The power of ten of the first digit of a value above 0.
fn exponent(value: f64) -> i32 {
    floor(log10(value)) as i32
}

/// A value down to the second digit of its `uncertainty`, or in full if that is 0 or infinite.
pub(super) fn rounded(value: f64, uncertainty: f64) -> String {
    if !(uncertainty.is_normal() && value.is_finite()) {
        return Number(value).to_string();
    }
    let last_power = exponent(uncertainty) - 1;
    let first_power = exponent(value.abs().max(uncertainty));
    if last_power >= -8 && first_power < 12 {
        format!("{value:.*}", (-last_power).max(0) as usize)
    } else {
        format!("{value:.*e}", (first_power - last_power).min(16) as usize)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn digits_stop_where_the_interval_makes_them_noise() {
        assert_eq!(rounded(1811.2345, 17.0), "1811");
        assert_eq!(rounded(101_325.004_56, 0.012), "101325.005");
        assert_eq!(rounded(1.234_567e-20, 2e-23), "1.2346e-20");
        assert_eq!(rounded(0.125, 0.0), "0.125");
    }

    #[test]
    fn every_value_has_a_bin_with_round_edges() {
        let cases: [(&[f64], &str); 6] = [
            (&[0.3, 0.7, 1.0], "0.3 to under 0.4"),
            (&[0.0, 1.0, 1.0], "0"),
            (&[2.5, 2.5], "2.5"),
            (&[-17.0, 120.0], "-20 to under 0"),
            (&[0.0, 5e-324], "0 to under 1e-300"),
            (&[1.0, 1.0 + f64::EPSILON], "1 to under 1.00000000000002"),
        ];
        for (values, first) in cases {
            let bins = Bins::over(values, values.len());
            assert_eq!(bins.describe(&0), first);
            assert!(bins.count(values.iter().copied())[0] > 0);
        }
        let widest = [f64::MIN, f64::MAX];
        let counts = Bins::over(&widest, 2).count(widest.into_iter());
        assert_eq!(counts, [1, 0, 0, 0, 0, 0, 0, 1]);
    }
}
