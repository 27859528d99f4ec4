//! Where a level strays out of its range, and by how much.

use super::{Chunk, Corner, FlowLevel, Volume, flowed};
use crate::plan::time::{FOREVER, Span, Ticks};

/// A stretch of time in which a level is out of range on one side.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(in crate::plan) struct Stray {
    /// From the last tick before it, or from its jump, to the first tick at which it is over. That may
    /// be `FOREVER`.
    pub span: Span,
    /// Whether the store is too full, and not too empty.
    pub overflows: bool,
    /// The level that is farthest out, and when it is first reached.
    pub worst: Volume,
    pub worst_time: Ticks,
}

impl FlowLevel {
    /// How far a level, as it is kept, is above the range or, if negative, below it.
    #[inline]
    pub(super) fn excess(&self, level: Volume) -> Volume {
        level - level.clamp(self.low, self.high)
    }

    /// The lowest and the highest level in a chunk that begins at `first`.
    #[inline]
    pub(super) fn extremes(&self, chunk: &Chunk, first: Volume) -> [Volume; 2] {
        [
            chunk.transfer.lowest(first),
            self.ceiling.min(first + chunk.transfer.peak),
        ]
    }

    #[inline]
    pub(super) fn holds(&self, chunk: &Chunk) -> bool {
        let [lowest, highest] = self.extremes(chunk, chunk.first);
        self.low <= lowest && highest <= self.high
    }

    pub fn is_in_range(&self) -> bool {
        self.chunks.iter().all(|chunk| self.holds(chunk))
    }

    /// For each chunk that is out of range, by how much it is farther out than all before it have been
    /// since the level was last in range for a whole chunk. So faults that lie apart add up.
    pub fn depth(&self) -> f64 {
        let (mut total, mut worst) = (0, [0, 0]);
        for chunk in &self.chunks {
            let [lowest, highest] = self.extremes(chunk, chunk.first);
            let depths = [(self.low - lowest).max(0), (highest - self.high).max(0)];
            for (worst, depth) in worst.iter_mut().zip(depths) {
                total = Volume::saturating_add(total, (depth - *worst).max(0));
                *worst = if depth == 0 { 0 } else { depth.max(*worst) };
            }
        }
        if total == 0 { 0.0 } else { total as f64 }
    }

    /// The integral up to `until` of the distance from the range. It is above zero if the level is ever
    /// out of range, even for no time.
    pub fn area(&self, until: impl FnOnce() -> Ticks) -> f64 {
        /// Less than any area between levels and times that are whole.
        const AN_INSTANT: f64 = 1e-20;
        let mut area = None;
        for (index, chunk) in self
            .chunks
            .iter()
            .enumerate()
            .filter(|it| !self.holds(it.1))
        {
            let (area, end) = (area.get_or_insert(AN_INSTANT), self.end_of(index));
            let mut corners = self.walk(chunk.from);
            let mut last = corners.next().expect("a walk has a first corner");
            for next in corners.take_while(|it| it.time <= end) {
                let length = next.time - last.time;
                // A clamp makes no difference to what lies below the range.
                let (from, to) = (last.after, last.after + flowed(last.rate, length));
                *area += positive_area(self.low - from, self.low - to, length);
                if !self.is_clamped() {
                    *area += positive_area(from - self.high, to - self.high, length);
                }
                last = next;
            }
        }
        area.map_or(0.0, |area| {
            let last = &self.chunks[self.chunks.len() - 1];
            match self.excess(last.transfer.last(last.first)).abs() {
                0 => area,
                excess => area + excess as f64 * (until() - self.last_change()).max(0) as f64,
            }
        })
    }

    /// The first of the `strays`.
    pub fn first_stray(&self, time: Ticks) -> Option<Stray> {
        let time = time.max(self.origin());
        let chunk = self.chunks[self.chunk_at(time)..]
            .iter()
            .find(|it| !self.holds(it))?;
        let (mut open, mut last) = (None::<Stray>, None::<Corner>);
        for corner in self.walk(time.max(chunk.from)) {
            for (from, to) in [(last, corner.before), (None, corner.after)] {
                let excess = self.excess(to);
                // When the flow from the last corner passed the limit on one side.
                let crossing = |is_high: bool, rounds_up: bool| {
                    let Some(from) = from.filter(|it| it.rate != 0) else {
                        return corner.time;
                    };
                    let distance = (if is_high { self.high } else { self.low } - from.after).abs();
                    let rate = Volume::from(from.rate.abs());
                    from.time + ((distance + (rate - 1) * Volume::from(rounds_up)) / rate) as Ticks
                };
                match &mut open {
                    None if excess != 0 => {
                        let span = Span::new(crossing(excess > 0, false), FOREVER);
                        open = Some(Stray {
                            span,
                            overflows: excess > 0,
                            worst: to,
                            worst_time: corner.time,
                        });
                    }
                    None => {}
                    Some(stray) if excess == 0 || (excess > 0) != stray.overflows => {
                        stray.span.to = crossing(stray.overflows, true);
                        return Some(self.as_it_is(*stray));
                    }
                    Some(stray) if excess.abs() > self.excess(stray.worst).abs() => {
                        (stray.worst, stray.worst_time) = (to, corner.time);
                    }
                    Some(_) => {}
                }
            }
            last = Some(corner);
        }
        open.map(|it| self.as_it_is(it))
    }

    fn as_it_is(&self, stray: Stray) -> Stray {
        Stray {
            overflows: stray.overflows == (self.sign > 0),
            worst: self.turned(stray.worst),
            ..stray
        }
    }

    /// The stretches out of range from just before the changes at `time` on, in order. One that begins
    /// as another ends is given from the next tick.
    pub fn strays(&self, time: Ticks) -> impl Iterator<Item = Stray> {
        let next =
            |last: &Stray| (last.span.to < FOREVER).then(|| self.first_stray(last.span.to + 1))?;
        std::iter::successors(self.first_stray(time), next)
    }
}

/// The area above zero under a line from `first` to `last`.
fn positive_area(first: Volume, last: Volume, length: Ticks) -> f64 {
    if first <= 0 && last <= 0 {
        return 0.0;
    }
    let (high, low) = (first.max(last) as f64, first.min(last) as f64);
    let mean = if low >= 0.0 {
        high + low
    } else {
        high * high / (high - low)
    };
    0.5 * mean * length as f64
}
