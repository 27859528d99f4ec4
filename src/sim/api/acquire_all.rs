//! The wait for units of several pools at once.

use std::{
    fmt,
    pin::Pin,
    task::{self, Poll, ready},
};

use super::{Context, Error, Held, wait::WaitState};
use crate::process::{Condition, PoolId, WaitMode};

/// The future of [`Context::acquire_all`]. It begins and is withdrawn as a [`Wait`](super::Wait) is.
#[must_use = "a wait does nothing unless it is awaited"]
pub struct AcquireAll<'a, const N: usize> {
    state: WaitState<'a>,
    wanted: [(PoolId, i64); N],
    priority: i32,
    preempt: bool,
}

impl<const N: usize> AcquireAll<'_, N> {
    /// Ends the wait with [`Error::TimedOut`] this many seconds after it begins.
    pub fn timeout(mut self, seconds: f64) -> Self {
        self.state.set_timeout(seconds);
        self
    }

    /// Sets its place at every pool. The default is 0.
    pub fn priority(self, priority: i32) -> Self {
        Self { priority, ..self }
    }

    /// Lets it take units from holders of lower priority, once that gives it all that it asks for.
    pub fn preempting(self) -> Self {
        Self {
            preempt: true,
            ..self
        }
    }
}

impl<const N: usize> Future for AcquireAll<'_, N> {
    type Output = Result<[Held; N], Error>;

    fn poll(mut self: Pin<&mut Self>, task: &mut task::Context) -> Poll<Self::Output> {
        let (priority, preempt, context) = (self.priority, self.preempt, self.state.context);
        let conditions = self.wanted.map(|(pool, units)| Condition::Units {
            pool,
            units,
            priority,
            preempt,
        });
        ready!(self.state.poll(task, &mut None, |state, timeout, _| {
            let (engine, processes) = (&mut state.engine, &mut state.processes);
            let (deadline, slot) = (
                engine.deadline(timeout)?,
                processes.check(engine, &conditions)?,
            );
            processes.check_joint(&conditions)?;
            Ok(processes.begin(engine, slot, (&conditions, WaitMode::Joint), deadline, None))
        }))
        .map(|acquired| {
            let first = acquired.grant.expect("a request that is met has its units");
            self.wanted
                .map(|(pool, _)| Held::new(context, Some(first.at(pool))))
        })
        .into()
    }
}

impl<const N: usize> fmt::Debug for AcquireAll<'_, N> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("AcquireAll").finish_non_exhaustive()
    }
}

impl Context {
    /// Waits for units of several different pools, and takes them in one step, so that it holds none
    /// while it waits. At a pool that has room for it, later requests may pass it meanwhile.
    pub fn acquire_all<const N: usize>(&self, wanted: [(PoolId, i64); N]) -> AcquireAll<'_, N> {
        const { assert!(N > 0, "a request needs a pool") };
        AcquireAll {
            state: WaitState::new(self),
            wanted,
            priority: 0,
            preempt: false,
        }
    }
}
