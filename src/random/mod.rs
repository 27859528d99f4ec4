//! Seeded random streams and their distributions.
//!
//! A stream's values depend only on the seed, the replication and the stream's name: not on other
//! streams, the machine or its maths library. They stay the same from version to version. A draw
//! that is refused leaves its stream where it was. No draw overflows, divides by zero or makes a
//! NaN, so all are safe under floating-point traps.
//!
//! ```
//! use cuesim::random::Streams;
//!
//! let mut streams = Streams::new(42);
//! let gap = streams.named("arrivals").exponential(2.5)?;
//!
//! let mut again = Streams::new(42);
//! again.named("service").normal(0.0, 1.0)?;
//! assert_eq!(again.named("arrivals").exponential(2.5)?, gap);
//! # Ok::<(), cuesim::random::Error>(())
//! ```

mod beta;
mod empirical;
mod parameter;
mod poisson;
mod stream;
#[cfg(test)]
mod tests;
mod weights;
mod ziggurat;

use indexmap::IndexMap;
use rand_xoshiro::{
    SplitMix64,
    rand_core::{Rng, SeedableRng},
};
use serde::{Deserialize, Serialize};

use crate::snapshot;
pub use empirical::Empirical;
pub use parameter::Error;
pub use stream::Stream;
pub use weights::Weights;

/// The random streams of one run: a default one, and any number with names.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Streams {
    seed: i64,
    replication: Option<u64>,
    default: Stream,
    named: IndexMap<String, Stream>,
}

impl Streams {
    /// The streams of a single run.
    pub fn new(seed: i64) -> Self {
        Self::derived(seed, None)
    }

    /// The streams of one replication of a study, unrelated to those of any other seed or index.
    pub fn for_replication(seed: i64, index: u64) -> Self {
        Self::derived(seed, Some(index))
    }

    fn derived(seed: i64, replication: Option<u64>) -> Self {
        Self {
            seed,
            replication,
            default: derive(seed, replication, None),
            named: IndexMap::new(),
        }
    }

    /// Begins every stream afresh, as that of the same name in `fresh`. Each keeps its id.
    pub(crate) fn restart_as(&mut self, mut fresh: Self) {
        for name in self.named.keys() {
            fresh.id(name);
        }
        *self = fresh;
    }

    pub(crate) fn snapshot(&self) -> snapshot::Random<'_> {
        let named = self.named.iter();
        snapshot::Random {
            seed: self.seed,
            replication: self.replication,
            default: self.default.state(),
            named: named.map(|(name, it)| (&**name, it.state())).collect(),
        }
    }

    /// `None` if a generator is in the one state that gives only zeros.
    pub(crate) fn restore(stored: &snapshot::Random) -> Option<Self> {
        let stream = |state| (state != [0; 4]).then(|| Stream::from_state(state));
        let named = |&(name, state): &(&str, _)| Some((name.to_owned(), stream(state)?));
        Some(Self {
            seed: stored.seed,
            replication: stored.replication,
            default: stream(stored.default)?,
            named: stored.named.iter().map(named).collect::<Option<_>>()?,
        })
    }

    /// The stream that has no name.
    #[inline]
    pub fn default_stream(&mut self) -> &mut Stream {
        &mut self.default
    }

    /// The stream of this name, which begins at its first use.
    pub fn named(&mut self, name: &str) -> &mut Stream {
        let id = self.id(name);
        &mut self.named[id - 1]
    }

    /// The id of the stream of this name. Ids count from 1, in the order of first use.
    pub(crate) fn id(&mut self, name: &str) -> usize {
        let index = self.named.get_index_of(name).unwrap_or_else(|| {
            let stream = derive(self.seed, self.replication, Some(name));
            self.named.insert_full(name.to_owned(), stream).0
        });
        index + 1
    }

    /// The stream with this id, 0 being the default one.
    #[inline]
    pub(crate) fn by_id(&mut self, id: i32) -> Result<&mut Stream, Error> {
        if id == 0 {
            return Ok(&mut self.default);
        }
        let index = usize::try_from(id).ok();
        let found = index.and_then(|id| self.named.get_index_mut(id - 1));
        Ok(found.ok_or(Error::NoSuchStream(id))?.1)
    }
}

/// Gives each part of a stream's identity a word of the state, and mixes the words reversibly. So
/// no two pairs of seed and replication share a state, as they would if the two were added.
fn derive(seed: i64, replication: Option<u64>, name: Option<&str>) -> Stream {
    let mix = |word| SplitMix64::seed_from_u64(word).next_u64();
    let bytes = name.unwrap_or_default().bytes();
    let mut state = [
        seed.cast_unsigned(),
        replication.unwrap_or(0),
        bytes.fold(0, |hash, byte| mix(hash ^ u64::from(byte))),
        u64::from(replication.is_some()) | u64::from(name.is_some()) << 1,
    ];
    for turn in 0..8 {
        state[turn % 4] = mix(state[turn % 4] ^ state[(turn + 3) % 4]);
    }
    Stream::from_state(state)
}
