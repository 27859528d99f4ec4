//! The distribution of any number of values, in HDR histograms.
//!
//! An HDR histogram counts integers to three significant digits. So the doubles are cut into bands
//! of eight powers of two, each with a histogram of its own from its first value on, and weights
//! are counted in a unit that grows with their sum. Neither step takes a logarithm.

use std::collections::BTreeMap;

use hdrhistogram::Histogram;
use libm::{ilogb, scalbn};

use super::Error;
use crate::snapshot;

const SIGNIFICANT_DIGITS: u8 = 3;
/// The leading bits of a double's fraction that so many digits tell apart.
const KEPT_BITS: u32 = 10;
const DROPPED_BITS: u32 = f64::MANTISSA_DIGITS - 1 - KEPT_BITS;
const EXPONENTS_PER_BAND: u64 = 8;
/// The weights add up to between these powers of two, in units. So a unit is finer than a double's
/// last digit, and no count overflows.
const LEAST_TOTAL_BITS: i32 = 54;
const MOST_TOTAL_BITS: i32 = 62;

/// The distribution of some values, each with a weight.
///
/// It keeps each value to within 0.1%, rounded toward 0. Whole numbers up to 2,048 are exact, and
/// so are the least and the greatest value. Its size depends only on the range of the values.
#[derive(Clone, Debug, Default)]
pub struct Sketch {
    bands: BTreeMap<u16, Histogram<u64>>,
    /// The sum of the weights, in units.
    total: u64,
    /// The unit of weight is 2 to this power.
    unit: i32,
    /// The least and the greatest value, if there is any.
    range: Option<(f64, f64)>,
}

impl Sketch {
    /// Counts a finite value once.
    pub(crate) fn add(&mut self, value: f64) {
        self.add_weighted(value, 1.0);
    }

    /// Counts a finite value with a finite weight above 0, such as the time for which it held.
    pub(crate) fn add_weighted(&mut self, value: f64, weight: f64) {
        let value = value + 0.0; // There is only one zero.
        let (least, greatest) = self.range.unwrap_or((value, value));
        self.range = Some((least.min(value), greatest.max(value)));
        self.make_room(ilogb(weight));
        self.count(value, scalbn(weight, -self.unit) as u64);
    }

    /// Chooses a unit in which there is room for a weight with this binary exponent.
    fn make_room(&mut self, exponent: i32) {
        let Some(total_bits) = self.total.checked_ilog2() else {
            self.unit = exponent - LEAST_TOTAL_BITS;
            return;
        };
        let bits = (total_bits as i32).max(exponent - self.unit);
        if bits >= MOST_TOTAL_BITS {
            let (bins, shift) = (self.bins(), bits - LEAST_TOTAL_BITS);
            self.bands.values_mut().for_each(Histogram::reset);
            (self.total, self.unit) = (0, self.unit + shift);
            for (value, units) in bins {
                self.count(value, units.unbounded_shr(shift as u32));
            }
        }
    }

    fn count(&mut self, value: f64, units: u64) {
        let (band, integer) = to_band(value);
        let new = || Histogram::new(SIGNIFICANT_DIGITS).expect("it allows up to five digits");
        let histogram = self.bands.entry(band).or_insert_with(new);
        (histogram.record_n(integer, units)).expect("it grows to hold any integer");
        self.total += units;
    }

    /// Each rounded value and its weight in units, from the least value up.
    fn bins(&self) -> Vec<(f64, u64)> {
        let bins = self.bands.iter().flat_map(|(&band, histogram)| {
            histogram.iter_recorded().map(move |bin| {
                let value = from_band(band, bin.value_iterated_to());
                (value, bin.count_at_value())
            })
        });
        let mut bins: Vec<_> = bins.collect();
        bins.sort_by(|a, b| a.0.total_cmp(&b.0));
        bins
    }

    /// The least value that has this share of the weight at or below it: 0.5 gives the median.
    /// With no values it is 0.
    pub fn quantile(&self, probability: f64) -> Result<f64, Error> {
        if !(0.0..=1.0).contains(&probability) {
            return Err(Error::Probability(probability));
        }
        let (least, greatest) = self.range.unwrap_or_default();
        if probability == 0.0 {
            return Ok(least);
        }
        let mut below = 0;
        let reached = self.bins().into_iter().find(|(_, units)| {
            below += units;
            probability < 1.0 && below as f64 / self.total as f64 >= probability
        });
        Ok(reached.map_or(greatest, |(value, _)| value.clamp(least, greatest)))
    }

    /// The weight below the first edge, from each edge up to the next, and from the last edge on.
    /// A value that is below an edge by less than 0.1% may count as being at it.
    pub fn histogram(&self, edges: &[f64]) -> Result<Vec<f64>, Error> {
        let mut previous = f64::NEG_INFINITY;
        for &edge in edges {
            if !edge.is_finite() || edge <= std::mem::replace(&mut previous, edge) {
                return Err(Error::Edge(edge));
            }
        }
        let mut sums = vec![0; edges.len() + 1];
        for (value, units) in self.bins() {
            sums[edges.partition_point(|&edge| rounded(edge) <= value)] += units;
        }
        let weight = |units| scalbn(units as f64, self.unit);
        Ok(sums.into_iter().map(weight).collect())
    }

    pub(crate) fn snapshot(&self) -> snapshot::Sketch {
        snapshot::Sketch {
            bins: self.bins(),
            unit: self.unit,
            range: self.range,
        }
    }

    /// `None` if no values could have led to it.
    pub(crate) fn restore(stored: &snapshot::Sketch) -> Option<Self> {
        let (least, greatest) = stored.range.unwrap_or_default();
        let is_range = least.is_finite() && greatest.is_finite() && least <= greatest;
        (is_range && (-1200..=1000).contains(&stored.unit)).then_some(())?;
        let mut sketch = Self {
            unit: stored.unit,
            range: stored.range,
            ..Self::default()
        };
        for &(value, units) in &stored.bins {
            let total = sketch.total.checked_add(units)?;
            (value.is_finite() && total <= 3 << MOST_TOTAL_BITS).then_some(())?;
            sketch.count(value, units);
        }
        Some(sketch)
    }
}

/// A value as the sketch keeps it.
fn rounded(value: f64) -> f64 {
    f64::from_bits(value.to_bits() >> DROPPED_BITS << DROPPED_BITS)
}

/// A value's band, which also tells its sign, and the integer that stands for it there.
fn to_band(value: f64) -> (u16, u64) {
    let kept = value.to_bits() >> DROPPED_BITS;
    let (exponent, fraction) = (kept >> KEPT_BITS, kept % (1 << KEPT_BITS));
    let integer = (1 << KEPT_BITS | fraction) << (exponent % EXPONENTS_PER_BAND);
    ((exponent / EXPONENTS_PER_BAND) as u16, integer)
}

fn from_band(band: u16, integer: u64) -> f64 {
    let shift = integer.ilog2() - KEPT_BITS;
    let exponent = u64::from(band) * EXPONENTS_PER_BAND + u64::from(shift);
    let fraction = (integer >> shift) % (1 << KEPT_BITS);
    f64::from_bits((exponent << KEPT_BITS | fraction) << DROPPED_BITS)
}
