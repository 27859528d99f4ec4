//! Standard exponential and normal values by Marsaglia and Tsang's ziggurat method.
//!
//! The area under the density is covered by layers of equal area. A point of a random layer nearly
//! always lies under the layer above, and so under the density: one word then makes one value.

use std::{f64::consts, sync::LazyLock};

use libm::{erfc, exp, log, sqrt};

use super::{Stream, stream::unit_from};

const LAYERS: usize = 256;

/// Where each tail begins: the only places from which 256 equal layers end level with the peak.
const EXPONENTIAL_TAIL: f64 = 7.697_117_470_131_05;
const NORMAL_TAIL: f64 = 3.654_152_885_361_009;

static EXPONENTIAL: LazyLock<Ziggurat> = LazyLock::new(|| {
    let tail_area = exp(-EXPONENTIAL_TAIL);
    Ziggurat::new(EXPONENTIAL_TAIL, tail_area, |x| exp(-x), |y| -log(y))
});

static NORMAL: LazyLock<Ziggurat> = LazyLock::new(|| {
    let tail_area = sqrt(consts::FRAC_PI_2) * erfc(NORMAL_TAIL * consts::FRAC_1_SQRT_2);
    let inverse = |y| sqrt(-2.0 * log(y));
    Ziggurat::new(NORMAL_TAIL, tail_area, |x| exp(-0.5 * x * x), inverse)
});

/// Layer i spans `widths[i]`, from `heights[i]` up to the next. The lowest stands for the tail too.
struct Ziggurat {
    widths: [f64; LAYERS + 1],
    heights: [f64; LAYERS + 1],
    /// Falls from 1 at 0.
    density: fn(f64) -> f64,
}

impl Ziggurat {
    fn new(tail: f64, tail_area: f64, density: fn(f64) -> f64, inverse: fn(f64) -> f64) -> Self {
        let area = tail * density(tail) + tail_area;
        let (mut widths, mut heights) = ([0.0; LAYERS + 1], [1.0; LAYERS + 1]);
        (widths[0], heights[0]) = (area / density(tail), 0.0);
        (widths[1], heights[1]) = (tail, density(tail));
        for layer in 2..LAYERS {
            heights[layer] = heights[layer - 1] + area / widths[layer - 1];
            widths[layer] = inverse(heights[layer]);
        }
        Self {
            widths,
            heights,
            density,
        }
    }

    /// A value above zero, and a random bit that had no part in it.
    #[inline]
    fn draw(&self, stream: &mut Stream, tail: fn(&mut Stream) -> f64) -> (f64, u64) {
        loop {
            let bits = stream.bits();
            let (layer, spare) = (bits as usize % LAYERS, bits / LAYERS as u64 % 2);
            let x = unit_from(bits) * self.widths[layer];
            if x < self.widths[layer + 1] {
                return (x, spare);
            }
            if layer == 0 {
                return (tail(stream), spare);
            }
            let (bottom, top) = (self.heights[layer], self.heights[layer + 1]);
            if bottom + (top - bottom) * stream.unit() < (self.density)(x) {
                return (x, spare);
            }
        }
    }
}

/// Above 0 and below 45.
#[inline]
pub(super) fn exponential(stream: &mut Stream) -> f64 {
    let tail = |stream: &mut Stream| EXPONENTIAL_TAIL - log(stream.unit());
    EXPONENTIAL.draw(stream, tail).0
}

/// Between −14 and 14.
#[inline]
pub(super) fn normal(stream: &mut Stream) -> f64 {
    let (size, sign) = NORMAL.draw(stream, normal_tail);
    f64::from_bits(size.to_bits() | sign << 63)
}

fn normal_tail(stream: &mut Stream) -> f64 {
    loop {
        let excess = -log(stream.unit()) / NORMAL_TAIL;
        if -2.0 * log(stream.unit()) > excess * excess {
            return NORMAL_TAIL + excess;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn top_layer_has_the_same_area_as_the_lowest() {
        for table in [&*EXPONENTIAL, &*NORMAL] {
            let top = table.widths[LAYERS - 1] * (1.0 - table.heights[LAYERS - 1]);
            let lowest = table.widths[0] * table.heights[1];
            assert!((top / lowest - 1.0).abs() < 1e-10, "{top} is not {lowest}");
        }
    }
}
