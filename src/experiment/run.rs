//! Hands replications to threads as they come free. The calling thread is one of them.

use std::{
    num::NonZeroUsize,
    ops::{ControlFlow, RangeInclusive},
    panic::{self, AssertUnwindSafe},
    sync::atomic::{AtomicU64, Ordering::Relaxed},
    thread,
};

use super::{Counts, Error, Study};
use crate::sim::Simulation;

/// Models written for a main thread, in Fortran above all, keep large arrays on the stack.
const STACK_BYTES: usize = 64 << 20;
const MOST_THREADS: usize = 1024;

/// What a model returns. An error fails its replication, and no other.
pub type Verdict = Result<(), Box<dyn std::error::Error>>;

/// One run of a model, and where its results go.
#[derive(Clone, Copy, Debug)]
pub struct Replication<'a> {
    study: &'a Study,
    number: u64,
}

impl Replication<'_> {
    /// Its number, from 1.
    pub fn number(&self) -> u64 {
        self.number
    }

    /// Its design point, from 1.
    pub fn point(&self) -> usize {
        self.study.table().design().point_of(self.number)
    }

    /// Its block, from 1. The replications of one block have the same random streams.
    pub fn block(&self) -> u64 {
        self.study.table().design().block_of(self.number)
    }

    /// Sets one of its results. The last value given for a name stands.
    pub fn record(&self, name: &str, value: f64) -> Result<(), Error> {
        self.study.record(self.number, name, value)
    }
}

impl Study {
    /// Gives `model` a new simulation for each replication that has not run.
    ///
    /// If any has failed, the error names the first, and the results of the rest are kept. A model
    /// that panics cancels the study, and the panic goes on in the caller.
    pub fn run(
        &self,
        threads: NonZeroUsize,
        model: impl Fn(Replication<'_>, Simulation) -> Verdict + Sync,
    ) -> Result<(), Error> {
        let all = 1..=self.counts().replications;
        self.run_range(all, threads, model, |_| ControlFlow::Continue(()))
    }

    /// As [`run`](Self::run), for these replications only. `progress` is called on this thread,
    /// after each replication that it runs and for the last to finish. `Break` cancels the study.
    pub fn run_range(
        &self,
        numbers: RangeInclusive<u64>,
        threads: NonZeroUsize,
        model: impl Fn(Replication<'_>, Simulation) -> Verdict + Sync,
        progress: impl FnMut(Counts) -> ControlFlow<()>,
    ) -> Result<(), Error> {
        let replicate = |number| {
            let simulation = Simulation::from_state(self.state(number)?);
            let study = self;
            model(Replication { study, number }, simulation).map_err(|error| error.to_string())
        };
        self.share(numbers, threads, &replicate, progress)
    }

    /// Runs `replicate` for each of `numbers` that has not run.
    pub(crate) fn share(
        &self,
        numbers: RangeInclusive<u64>,
        threads: NonZeroUsize,
        replicate: &(dyn Fn(u64) -> Result<(), String> + Sync),
        mut progress: impl FnMut(Counts) -> ControlFlow<()>,
    ) -> Result<(), Error> {
        let numbers = self.table().checked(numbers)?;
        let among = (numbers.end() + 1).saturating_sub(*numbers.start());
        let next = AtomicU64::new(*numbers.start());
        let ran = AtomicU64::new(0);
        let work = |after_each: &mut dyn FnMut()| {
            let _on_panic = CancelOnPanic(self);
            let dealt = std::iter::repeat_with(|| next.fetch_add(1, Relaxed));
            for number in dealt.take_while(|n| numbers.contains(n) && !self.is_cancelled()) {
                if self.table().claim(number) {
                    ran.fetch_add(1, Relaxed);
                    self.attempt(number, replicate);
                    after_each();
                }
            }
        };
        let mut reported = self.counts();
        let mut report = || {
            let counts = self.counts();
            if std::mem::replace(&mut reported, counts) != counts && progress(counts).is_break() {
                self.cancel();
            }
        };
        thread::scope(|scope| {
            // Threads change only the time taken, so one that the system refuses is done without.
            let others: Vec<_> = (1..threads.get().min(among as usize).min(MOST_THREADS))
                .map(|_| thread::Builder::new().stack_size(STACK_BYTES))
                .map_while(|other| other.spawn_scoped(scope, || work(&mut || ())).ok())
                .collect();
            work(&mut report);
            for other in others {
                other.join().unwrap_or_else(|why| panic::resume_unwind(why));
            }
        });
        self.last_run_count.store(ran.into_inner(), Relaxed);
        report();

        let table = self.table();
        let mut failures = table.failures(numbers);
        failures.next().map_or(Ok(()), |(first, cause)| {
            Err(Error::Failed {
                failed: 1 + failures.count() as u64,
                among,
                first,
                cause: match table.design().name_among_several(first) {
                    Some(point) => format!("at design point {point:?}, {cause}"),
                    None => cause.to_owned(),
                },
            })
        })
    }

    fn attempt(&self, number: u64, replicate: &dyn Fn(u64) -> Result<(), String>) {
        match panic::catch_unwind(AssertUnwindSafe(|| replicate(number))) {
            Ok(verdict) => self.table().finish(number, verdict),
            Err(why) => {
                self.table().finish(number, Err("it panicked".to_owned()));
                panic::resume_unwind(why)
            }
        }
    }

    pub(crate) fn record(&self, number: u64, name: &str, value: f64) -> Result<(), Error> {
        self.table().record(number, name, value)
    }
}

/// Spares the caller a wait for the whole study before it hears of a panic.
struct CancelOnPanic<'a>(&'a Study);

impl Drop for CancelOnPanic<'_> {
    fn drop(&mut self) {
        if thread::panicking() {
            self.0.cancel();
        }
    }
}
