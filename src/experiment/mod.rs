//! Studies: one model run many times, each with random numbers of its own.
//!
//! A replication depends only on the design, the seed and its number. So the table of results and
//! every estimate are the same on any number of threads, in any order, and across any programs
//! that share the work. A replication that fails is kept as a failure, and disturbs no other.
//!
//! ```
//! use cuesim::experiment::Study;
//! use std::num::NonZeroUsize;
//!
//! let study = Study::new(None, 42, 1000)?;
//! study.run(NonZeroUsize::new(2).unwrap(), |replication, simulation| {
//!     let wait = simulation.stream("service").exponential(3.0)?;
//!     Ok(replication.record("wait", wait)?)
//! })?;
//! let wait = study.estimate("wait", 0.99)?;
//! assert!(wait.low < 3.0 && 3.0 < wait.high);
//! # Ok::<(), cuesim::experiment::Error>(())
//! ```

mod design;
mod error;
mod estimate;
mod fingerprint;
mod packed;
mod run;
mod samples;
mod table;
#[cfg(test)]
mod tests;

use std::{
    path::Path,
    sync::{
        Mutex, MutexGuard, PoisonError,
        atomic::{AtomicBool, AtomicU64, Ordering::Relaxed},
    },
};

pub use error::Error;
pub use estimate::Estimate;
pub use run::{Replication, Verdict};
pub(crate) use samples::Samples;
pub use table::Counts;

use crate::{plan::Plan, trace};
use table::Table;

/// The most replications that one study may have.
const MOST_REPLICATIONS: u64 = 10_000_000;

/// Replications, numbered from 1, and what has come of them. Threads may share it.
#[derive(Debug)]
pub struct Study {
    plan: Option<Plan>,
    seed: i64,
    table: Mutex<Table>,
    cancelled: AtomicBool,
    last_run_count: AtomicU64,
}

impl Study {
    /// A study of from 1 to 10⁷ replications, none of which has run.
    pub fn new(plan: Option<&Plan>, seed: i64, replications: u64) -> Result<Self, Error> {
        if !(1..=MOST_REPLICATIONS).contains(&replications) {
            return Err(Error::Size(replications));
        }
        Ok(Self {
            plan: plan.cloned(),
            seed,
            table: Mutex::new(Table::new(replications)),
            cancelled: AtomicBool::new(false),
            last_run_count: AtomicU64::new(0),
        })
    }

    /// Lets the replications under way finish, and starts no more, now or in any later run.
    pub fn cancel(&self) {
        self.cancelled.store(true, Relaxed);
    }

    /// Forgets the results or the failure of a replication that has finished, so that it is
    /// pending again. Any other stays as it is.
    pub fn discard(&self, replication: u64) -> Result<(), Error> {
        let mut table = self.table();
        table.checked(replication..=replication)?;
        table.discard(replication);
        Ok(())
    }

    /// Whether it has been cancelled.
    pub fn is_cancelled(&self) -> bool {
        self.cancelled.load(Relaxed)
    }

    /// How far it has come.
    pub fn counts(&self) -> Counts {
        self.table().counts()
    }

    /// How many replications the latest run gave to its model: 0 if all had finished before.
    pub fn last_run_count(&self) -> u64 {
        self.last_run_count.load(Relaxed)
    }

    pub(crate) fn seed(&self) -> i64 {
        self.seed
    }

    /// The names of the results that successful replications recorded, sorted by their bytes.
    pub fn names(&self) -> Vec<String> {
        self.table().names().map(str::to_owned).collect()
    }

    /// The number and the value of each successful replication that recorded this result.
    pub fn column(&self, name: &str) -> Result<Vec<(u64, f64)>, Error> {
        self.table().column(name)
    }

    /// A result's mean, with an interval at a `confidence` such as 0.95. A study of several design
    /// points needs [`estimate_at`](Self::estimate_at).
    pub fn estimate(&self, name: &str, confidence: f64) -> Result<Estimate, Error> {
        if let points @ 2.. = self.point_count() {
            return Err(Error::SeveralPoints(points));
        }
        let values = self.column(name)?.into_iter().map(|(_, value)| value);
        Estimate::of(values, confidence)
    }

    /// The number of each replication that failed, and why it did.
    pub fn failures(&self) -> Vec<(u64, String)> {
        let table = self.table();
        let failures = table.failures(1..=table.counts().replications);
        failures.map(|(n, cause)| (n, cause.to_owned())).collect()
    }

    /// Why a replication failed, if it did.
    pub fn failure(&self, replication: u64) -> Result<Option<String>, Error> {
        let table = self.table();
        let only = table.checked(replication..=replication)?;
        Ok(table.failures(only).next().map(|(_, why)| why.to_owned()))
    }

    /// Writes the table of all replications as CSV. A failure leaves any old file as it was.
    pub fn export(&self, path: impl AsRef<Path>) -> Result<(), Error> {
        let path = path.as_ref();
        trace::require_extension(path, &["csv"], ".csv")?;
        let failed = trace::Error::writing(path);
        Ok(trace::write_atomically(path, |out| {
            self.table().write(out).map_err(failed)
        })?)
    }

    /// No user's code runs under this lock, so a panic cannot leave the table half changed.
    fn table(&self) -> MutexGuard<'_, Table> {
        self.table.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
