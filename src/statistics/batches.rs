//! Batch means: a confidence interval from one long run, whose length need not be known.
//!
//! The run is kept as the means of consecutive cells of equal weight. When there are too many,
//! neighbours are joined in pairs. A batch is then a stretch of cells.

use libm::sqrt;

use super::{Error, student};
use crate::snapshot;

const MOST_CELLS: usize = 1024;
pub(super) const MOST_BATCHES: usize = 100;
/// Values are kept divided by this, so that no difference of two overflows.
const HEADROOM: f64 = 4.0;
/// A standard normal value exceeds this one time in twenty.
const NORMAL_95: f64 = 1.644_853_626_951_472_2;

/// A long run's mean, with an interval from the means of its consecutive batches.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct BatchMeans {
    /// The mean of the whole run.
    pub mean: f64,
    /// The lower end of its confidence interval.
    pub low: f64,
    /// The upper end.
    pub high: f64,
    /// The correlation of each batch's mean with the next one's.
    pub correlation: f64,
    /// Whether von Neumann's test, at the 5% level, finds the batches to be correlated. The
    /// interval is then too narrow: run for longer, or take fewer batches.
    pub is_correlated: bool,
}

/// A weighted mean so far.
#[derive(Clone, Copy, Debug, Default)]
struct Mean {
    value: f64,
    weight: f64,
}

impl Mean {
    fn add(&mut self, value: f64, weight: f64) {
        if weight > 0.0 {
            self.weight += weight;
            self.value += (value - self.value) * (weight / self.weight);
        }
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Batches {
    /// The means of the full cells, in order.
    cells: Vec<f64>,
    /// The weight of a full cell: 0 before the first value.
    width: f64,
    /// The cell that is being filled.
    open: Mean,
}

impl Batches {
    /// Counts a finite value once. It is never split between cells.
    pub fn add(&mut self, value: f64) {
        self.width = self.width.max(1.0);
        self.add_weighted(value, 1.0);
    }

    /// Counts a finite value for a time above 0, which may span many cells.
    pub fn add_weighted(&mut self, value: f64, mut weight: f64) {
        if self.width == 0.0 {
            self.width = (weight / MOST_CELLS as f64).max(f64::MIN_POSITIVE);
        }
        while weight / MOST_CELLS as f64 > self.width {
            self.join_pairs();
        }
        while weight > 0.0 {
            let room = (self.width - self.open.weight).max(0.0);
            self.open.add(value / HEADROOM, weight.min(room));
            if weight >= room {
                self.cells.push(std::mem::take(&mut self.open).value);
            }
            if self.cells.len() == MOST_CELLS {
                self.join_pairs();
            }
            weight -= room;
        }
    }

    fn join_pairs(&mut self) {
        let pairs = self.cells.chunks_exact(2);
        if let &[odd] = pairs.remainder() {
            self.open.add(odd, self.width);
        }
        self.cells = pairs.map(|pair| (pair[0] + pair[1]) / 2.0).collect();
        self.width *= 2.0;
    }

    /// Divides the whole run into `count` batches of about equal weight, which is given in cells.
    fn divide(&self, count: usize) -> Vec<Mean> {
        let mut batches = vec![Mean::default(); count];
        for (place, &cell) in self.cells.iter().enumerate() {
            batches[place * count / self.cells.len()].add(cell, 1.0);
        }
        batches[count - 1].add(self.open.value, self.open.weight / self.width);
        batches
    }

    pub fn means(&self, count: usize, confidence: f64) -> Result<BatchMeans, Error> {
        if !(confidence > 0.0 && confidence < 1.0) {
            return Err(Error::Confidence(confidence));
        }
        if !(2..=MOST_BATCHES).contains(&count) {
            return Err(Error::Batches(count));
        }
        if self.cells.len() < count {
            return Err(Error::TooShort(count));
        }
        let (batches, mut whole) = (self.divide(count), Mean::default());
        batches.iter().for_each(|it| whole.add(it.value, it.weight));

        // Residuals are in units of the greatest, so that their squares stay in range.
        let residual = |it: &Mean| (it.value - whole.value) * sqrt(it.weight / whole.weight);
        let sizes = batches.iter().map(|it| residual(it).abs());
        let unit = sizes.fold(f64::MIN_POSITIVE, f64::max);
        let residuals: Vec<_> = batches.iter().map(|it| residual(it) / unit).collect();
        let squares: f64 = residuals.iter().map(|it| it * it).sum();
        let n = count as f64;
        let half_width = student(confidence, count as u64 - 1) * sqrt(squares / (n - 1.0)) * unit;

        let share = |sum: f64| if squares > 0.0 { sum / squares } else { 0.0 };
        let correlation = share(residuals.windows(2).map(|it| it[0] * it[1]).sum());
        let (first, last) = (residuals[0], residuals[count - 1]);
        let von_neumann = correlation + share(first * first + last * last) / 2.0;
        Ok(BatchMeans {
            mean: whole.value * HEADROOM,
            low: (whole.value - half_width) * HEADROOM,
            high: (whole.value + half_width) * HEADROOM,
            correlation,
            is_correlated: count > 2 && von_neumann > NORMAL_95 * sqrt((n - 2.0) / (n * n - 1.0)),
        })
    }

    pub fn snapshot(&self) -> snapshot::Batches {
        snapshot::Batches {
            cells: self.cells.clone(),
            width: self.width,
            open: (self.open.value, self.open.weight),
        }
    }

    /// `None` if no values could have led to it.
    pub fn restore(stored: snapshot::Batches) -> Option<Self> {
        let (cells, width, (value, weight)) = (stored.cells, stored.width, stored.open);
        let is_sound = cells.len() < MOST_CELLS
            && (cells.iter().chain([&value])).all(|it| it.abs() <= f64::MAX / HEADROOM)
            && (0.0..1e300).contains(&width)
            && (0.0..=2.0 * width).contains(&weight)
            && (width > 0.0 || cells.is_empty());
        let open = Mean { value, weight };
        is_sound.then_some(Self { cells, width, open })
    }
}
