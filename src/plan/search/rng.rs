//! The search's random choices. They depend on the seed alone, and are alike on every machine.

use rand_xoshiro::Xoshiro256PlusPlus;
use rand_xoshiro::rand_core::{Rng as _, SeedableRng};

use crate::plan::time::{Span, Ticks};

pub(super) struct Rng(Xoshiro256PlusPlus);

impl Rng {
    pub fn new(seed: u64) -> Self {
        Self(Xoshiro256PlusPlus::seed_from_u64(seed))
    }

    /// A generator for a job, so that no result depends on when or where that runs.
    pub fn fork(&mut self) -> Self {
        Self::new(self.0.next_u64())
    }

    fn scaled(&mut self, count: u64) -> u64 {
        ((u128::from(self.0.next_u64()) * u128::from(count)) >> 64) as u64
    }

    /// From 0 to `count`, which is left out.
    pub fn below(&mut self, count: usize) -> usize {
        self.scaled(count as u64) as usize
    }

    /// Any instant of `span`, both ends included.
    pub fn within(&mut self, span: Span) -> Ticks {
        span.from + self.scaled(span.length().max(0) as u64 + 1) as Ticks
    }

    /// Above 0, and at most 1.
    pub fn unit(&mut self) -> f64 {
        ((self.0.next_u64() >> 11) + 1) as i64 as f64 / (1_u64 << 53) as f64
    }

    pub fn chance(&mut self, probability: f64) -> bool {
        self.unit() <= probability
    }

    /// Any one of `items`. A single one costs no random number.
    #[inline]
    pub fn choose<T>(&mut self, items: impl Iterator<Item = T>) -> Option<T> {
        let kept = items
            .enumerate()
            .filter(|&(seen, _)| seen == 0 || self.below(seen + 1) == 0);
        kept.last().map(|(_, item)| item)
    }

    pub fn pick<'a, T>(&mut self, items: &'a [T]) -> Option<&'a T> {
        items.get(self.below(items.len()))
    }
}
