//! A store's level over time.
//!
//! A change shifts every later level. So the steps are kept in blocks, each with an offset and its
//! extremes, and a change or a query costs about the square root of the number of steps.

use super::span::{Amount, DAWN, FOREVER, Span, Ticks};
use super::steps::{Scan, Step, Stretch, join_step, split_step, step_at};

const SMALLEST_BLOCK_LIMIT: usize = 128;

/// A range of levels, both ends included.
#[derive(Clone, Copy, Debug)]
pub(in crate::plan) struct Band {
    pub low: Amount,
    pub high: Amount,
}

impl Band {
    fn holds(self, level: Amount) -> bool {
        self.low <= level && level <= self.high
    }

    fn of(levels: impl Iterator<Item = Amount>) -> Self {
        let (low, high) = levels.fold((Amount::MAX, Amount::MIN), |(low, high), level| {
            (low.min(level), high.max(level))
        });
        Self { low, high }
    }
}

#[derive(Clone, Debug)]
struct Block {
    from: Ticks,
    /// To be added to each value, and to the extremes.
    offset: Amount,
    /// Not kept up while this is the only block.
    extremes: Band,
    steps: Vec<Step>,
}

impl Block {
    fn new(offset: Amount, steps: Vec<Step>) -> Self {
        Self {
            from: steps[0].time,
            offset,
            extremes: Band::of(steps.iter().map(|step| step.value)),
            steps,
        }
    }

    fn extremes(&self) -> [Amount; 2] {
        [self.extremes.low, self.extremes.high].map(|value| value + self.offset)
    }

    fn lies_in(&self, band: Band) -> bool {
        self.extremes().iter().all(|&level| band.holds(level))
    }

    fn levels(&self, first: usize) -> impl Iterator<Item = Step> {
        self.steps[first..].iter().map(|step| Step {
            time: step.time,
            value: step.value + self.offset,
        })
    }
}

#[derive(Clone, Debug)]
pub(in crate::plan) struct Level {
    pub capacity: Amount,
    /// The first begins at `DAWN`.
    blocks: Vec<Block>,
}

impl Level {
    /// The level is `initial` until the first of `steps`, whose times rise.
    pub fn new(capacity: Amount, initial: Amount, steps: impl Iterator<Item = Step>) -> Self {
        let (time, value) = (DAWN, initial);
        let steps: Vec<Step> = [Step { time, value }].into_iter().chain(steps).collect();
        let size = SMALLEST_BLOCK_LIMIT.max(steps.len().isqrt());
        let blocks = steps.chunks(size).map(|part| Block::new(0, part.to_vec()));
        Self {
            capacity,
            blocks: blocks.collect(),
        }
    }

    fn block_at(&self, time: Ticks) -> usize {
        self.blocks[1..].partition_point(|block| block.from <= time)
    }

    /// The levels to which `amount` can be added without passing the limit that it moves toward.
    pub fn accepting(&self, amount: Amount) -> Band {
        Band {
            low: if amount < 0 { -amount } else { Amount::MIN },
            high: if amount > 0 {
                self.capacity - amount
            } else {
                Amount::MAX
            },
        }
    }

    /// The step in force at `time`, and all later ones.
    pub fn steps_from(&self, time: Ticks) -> impl Iterator<Item = Step> {
        let (first, later) = self.blocks[self.block_at(time)..].split_at(1);
        let later = later.iter().flat_map(|block| block.levels(0));
        first[0].levels(step_at(&first[0].steps, time)).chain(later)
    }

    pub fn at(&self, time: Ticks) -> Amount {
        let block = &self.blocks[self.block_at(time)];
        block.steps[step_at(&block.steps, time)].value + block.offset
    }

    /// A time that is at least so many steps after `time`, or else `FOREVER`.
    pub fn time_after(&self, time: Ticks, steps: usize) -> Ticks {
        let mut passed = 0;
        let mut later = self.blocks[self.block_at(time) + 1..].iter();
        let block = later.find(|block| {
            passed += block.steps.len();
            passed > steps + block.steps.len()
        });
        block.map_or(FOREVER, |block| block.from)
    }

    /// The lowest and the highest level from `time` on.
    pub fn extremes_from(&self, time: Ticks) -> Band {
        let (first, later) = self.blocks[self.block_at(time)..].split_at(1);
        let near = first[0].levels(step_at(&first[0].steps, time));
        Band::of((near.map(|step| step.value)).chain(later.iter().flat_map(Block::extremes)))
    }

    /// The first step, of those in force from `time` on, that lies outside `band`.
    pub fn first_outside(&self, band: Band, time: Ticks) -> Option<Step> {
        let outside = |step: &Step| !band.holds(step.value);
        let (first, later) = self.blocks[self.block_at(time)..].split_at(1);
        let mut near = first[0].levels(step_at(&first[0].steps, time));
        near.find(outside).or_else(|| {
            let block = later.iter().find(|block| !block.lies_in(band))?;
            block.levels(0).find(outside)
        })
    }

    /// The first step, of those in force from `time` on, at which the store is out of range.
    pub fn first_breach(&self, time: Ticks) -> Option<Step> {
        let (low, high) = (0, self.capacity);
        self.first_outside(Band { low, high }, time)
    }

    /// Each of those steps at which the level moves further out of range.
    pub fn breaches(&self, time: Ticks) -> Vec<Step> {
        let (low, high) = (0, self.capacity);
        let (mut breaches, mut next) = (Vec::new(), self.first_breach(time));
        while let Some(first) = next.take() {
            let mut before = self.at(first.time - 1);
            for step in self.steps_from(first.time) {
                if (low..=high).contains(&step.value) {
                    next = self.first_breach(step.time);
                    break;
                }
                if step.value > high.max(before) || step.value < low.min(before) {
                    breaches.push(step);
                }
                before = step.value;
            }
        }
        breaches
    }

    /// How much in all would spill over or be lacking, if the level stopped at its limits.
    pub fn spill(&self) -> Amount {
        let (mut lost, mut total) = (0, 0_i64);
        for block in &self.blocks {
            let (low, high) = (lost, self.capacity + lost);
            if self.blocks.len() > 1 && block.lies_in(Band { low, high }) {
                continue;
            }
            block.levels(0).for_each(|step| {
                let level = step.value - lost;
                let excess = level - level.clamp(0, self.capacity);
                (lost, total) = (lost + excess, total.saturating_add(excess.abs()));
            });
        }
        total
    }

    /// The time from which the level stays in `band` up to and including `horizon`. It is past the
    /// horizon if the level is outside the band there, and `FOREVER` if that lasts.
    pub fn settles(&self, band: Band, horizon: Ticks) -> Ticks {
        let last = self.block_at(horizon);
        for (index, block) in self.blocks[..=last].iter().enumerate().rev() {
            if index < last && block.lies_in(band) {
                continue;
            }
            let steps = &block.steps[..=step_at(&block.steps, horizon)];
            let outside = |step: &Step| !band.holds(step.value + block.offset);
            if let Some(place) = steps.iter().rposition(outside) {
                let seam = self.blocks.get(index + 1).map_or(FOREVER, |next| next.from);
                return block.steps.get(place + 1).map_or(seam, |step| step.time);
            }
        }
        DAWN
    }

    /// The first stretch as wanted throughout which the level is in `band`.
    pub fn room(&self, band: Band, wanted: Stretch) -> Option<Span> {
        let mut steps = self.steps_from(wanted.begins.from);
        let mut scan = Scan::new(wanted, band.holds(steps.next()?.value));
        let answer = steps.find_map(|step| scan.pass(step.time, band.holds(step.value)));
        answer.unwrap_or_else(|| scan.end())
    }

    /// Adds `amount` from `time` on.
    pub fn add(&mut self, time: Ticks, amount: Amount) {
        if amount == 0 {
            return;
        }
        let (index, count) = (self.block_at(time), self.blocks.len());
        for later in &mut self.blocks[index + 1..] {
            later.offset += amount;
        }
        let block = &mut self.blocks[index];
        let covering = step_at(&block.steps, time);
        let first = split_step(&mut block.steps, covering, time);
        for step in &mut block.steps[first..] {
            step.value += amount;
        }
        join_step(&mut block.steps, first);
        let full = block.steps.len() > SMALLEST_BLOCK_LIMIT.max(count);
        let tail = full.then(|| block.steps.split_off(block.steps.len() / 2));
        if full || count > 1 {
            block.extremes = Band::of(block.steps.iter().map(|step| step.value));
        }
        if let Some(tail) = tail {
            let tail = Block::new(block.offset, tail);
            self.blocks.insert(index + 1, tail);
        }
    }
}
