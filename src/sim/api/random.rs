//! A simulation's random streams, as handles that may be kept across a wait.

use std::convert::Infallible;

use rand_xoshiro::rand_core::{TryRng, utils::fill_bytes_via_next_word};

use super::Context;
use crate::random::{Empirical, Error, Stream, Streams, Weights};

/// One of a simulation's streams, with the draws of a [`Stream`]. It is also a generator for the
/// distributions of the `rand` crates, whose values are theirs to keep stable.
#[derive(Clone, Debug)]
pub struct Random {
    context: Context,
    id: i32,
}

macro_rules! draws {
    ($($name:ident($($parameter:ident: $kind:ty),*) -> $value:ty;)*) => {$(
        #[doc = concat!("See [`Stream::", stringify!($name), "`].")]
        #[inline]
        pub fn $name(&self, $($parameter: $kind),*) -> $value {
            self.draw(|stream| stream.$name($($parameter),*))
        }
    )*};
}

impl Random {
    draws! {
        unit() -> f64;
        uniform(low: f64, high: f64) -> Result<f64, Error>;
        integer(low: i64, high: i64) -> Result<i64, Error>;
        bernoulli(probability: f64) -> Result<bool, Error>;
        exponential(mean: f64) -> Result<f64, Error>;
        normal(mean: f64, deviation: f64) -> Result<f64, Error>;
        log_normal(mu: f64, sigma: f64) -> Result<f64, Error>;
        gamma(shape: f64, scale: f64) -> Result<f64, Error>;
        weibull(shape: f64, scale: f64) -> Result<f64, Error>;
        triangular(low: f64, mode: f64, high: f64) -> Result<f64, Error>;
        poisson(mean: f64) -> Result<i64, Error>;
        beta(a: f64, b: f64) -> Result<f64, Error>;
        pert(low: f64, mode: f64, high: f64) -> Result<f64, Error>;
        pareto(shape: f64, scale: f64) -> Result<f64, Error>;
        binomial(trials: i64, probability: f64) -> Result<i64, Error>;
        geometric(probability: f64) -> Result<i64, Error>;
        empirical(data: &Empirical) -> f64;
        choice(weights: &Weights) -> usize;
    }

    #[inline]
    fn draw<T>(&self, draw: impl FnOnce(&mut Stream) -> T) -> T {
        let streams = &mut self.context.state().streams;
        draw(streams.by_id(self.id).expect("streams are never removed"))
    }
}

impl TryRng for Random {
    type Error = Infallible;

    fn try_next_u32(&mut self) -> Result<u32, Infallible> {
        Ok((self.draw(Stream::bits) >> 32) as u32)
    }

    fn try_next_u64(&mut self) -> Result<u64, Infallible> {
        Ok(self.draw(Stream::bits))
    }

    fn try_fill_bytes(&mut self, bytes: &mut [u8]) -> Result<(), Infallible> {
        fill_bytes_via_next_word(bytes, || self.try_next_u64())
    }
}

impl Context {
    /// Begins every stream afresh, as in a new simulation with this seed. Handles stay good.
    pub fn reseed(&self, seed: i64) {
        self.state().streams.restart_as(Streams::new(seed));
    }

    /// The stream that has no name.
    pub fn random(&self) -> Random {
        Random {
            context: self.clone(),
            id: 0,
        }
    }

    /// The stream of this name. Drawing from one stream never shifts another.
    pub fn stream(&self, name: &str) -> Random {
        Random {
            context: self.clone(),
            id: self.state().streams.id(name) as i32,
        }
    }
}
