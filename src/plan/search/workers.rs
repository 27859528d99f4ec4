//! Who does a round's work, and until when. Neither changes the result of a round.

use std::time::Instant;

use rayon::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuildError, ThreadPoolBuilder};

/// No round has more jobs than this, so more threads would idle.
pub(super) const MOST_JOBS: usize = 16;

pub(in crate::plan) struct Workers {
    threads: usize,
    pool: Option<ThreadPool>,
    deadline: Option<Instant>,
}

impl Workers {
    pub fn new(threads: usize, deadline: Option<Instant>) -> Self {
        Self {
            threads: threads.min(MOST_JOBS),
            pool: None,
            deadline,
        }
    }

    /// Starts the threads, if more than one was asked for and they are not running yet.
    pub fn start(&mut self) -> Result<(), ThreadPoolBuildError> {
        if self.threads > 1 && self.pool.is_none() {
            self.pool = Some(ThreadPoolBuilder::new().num_threads(self.threads).build()?);
        }
        Ok(())
    }

    /// `None` once the time is up, so that `?` abandons a round.
    pub(super) fn in_time(&self) -> Option<()> {
        let late = self.deadline.is_some_and(|end| Instant::now() >= end);
        (!late).then_some(())
    }

    /// Runs `work` among the threads, where handing out jobs is cheapest.
    pub(super) fn install<R: Send>(&self, work: impl FnOnce() -> R + Send) -> R {
        match &self.pool {
            Some(pool) => pool.install(work),
            None => work(),
        }
    }

    /// Does two things side by side.
    pub(super) fn join<A: Send, B: Send>(
        &self,
        first: impl FnOnce() -> A + Send,
        second: impl FnOnce() -> B + Send,
    ) -> (A, B) {
        match &self.pool {
            Some(pool) => pool.join(first, second),
            None => (first(), second()),
        }
    }

    /// Does every job, and returns the results in the order of the jobs.
    pub(super) fn map<J: Send, R: Send>(
        &self,
        jobs: Vec<J>,
        work: impl Fn(J) -> R + Send + Sync,
    ) -> Vec<R> {
        match &self.pool {
            Some(pool) => pool.install(|| jobs.into_par_iter().map(work).collect()),
            None => jobs.into_iter().map(work).collect(),
        }
    }
}
