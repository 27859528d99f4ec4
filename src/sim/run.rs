//! The one loop behind every way of running, for every language.
//!
//! The state is never borrowed while a handler or a process runs, so either may call back in.

use std::cell::RefMut;

use super::{Level, State, Stop, route::Route};
use crate::{
    engine::{RunLimit, Step},
    event::{Time, Timed},
    process::{ProcessId, ProcessSlot, Resumption, Retest, sleeper},
};

/// Whoever owns the handlers. The state is not borrowed while it delivers.
pub(crate) trait Host {
    type Error;
    type Isolation;

    /// A guard for the loop to hold while it computes or writes. With it, a C host's rounding mode
    /// does not affect the library, and the library does not change the host's `errno`.
    fn isolate(&self) -> Self::Isolation;

    fn state(&self) -> Result<RefMut<'_, State>, Self::Error>;

    /// False if a handler failed, which ends the run.
    fn deliver(&mut self, delivery: Timed) -> Result<bool, Self::Error>;

    /// As `deliver`, for an event that a wait has taken, payload and all.
    fn resume(&mut self, delivery: Timed, process: Option<Resumption>)
    -> Result<bool, Self::Error>;

    /// Takes note that the run has failed by this deadlock.
    fn note_deadlock(&mut self, report: String);
}

/// How far to run.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Goal {
    End,
    Events(u64),
    Time(Time),
    /// Until this process has ended.
    Process(ProcessId),
}

/// How a run ended.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Outcome {
    /// The clock.
    pub time: f64,
    /// Events delivered by this run.
    pub executed: u64,
    /// Events still queued.
    pub pending: usize,
    /// Why it returned.
    pub reason: Stop,
}

pub(crate) fn run<H: Host>(host: &mut H, goal: Goal) -> Result<Outcome, H::Error> {
    let mut state = host.state()?;
    let (time, most) = match goal {
        Goal::Process(id) if !state.processes.is_live(id) => (Time::MAX, 0),
        Goal::End | Goal::Process(_) => (Time::MAX, u64::MAX),
        Goal::Events(count) => (Time::MAX, count),
        Goal::Time(time) => (time, u64::MAX),
    };
    let before = state.engine.executed();
    let executed = before.saturating_add(most);
    state.engine.set_run_limit(RunLimit { time, executed });
    state.processes.in_run = true;
    drop(state);
    let mut deadlock = None;
    let reason = loop {
        let mut state = host.state()?;
        if state.processes.has_yielders() {
            deadlock = isolated(host, || state.between_events());
            if deadlock.is_some() {
                break Stop::Failed;
            }
        }
        let engine = &mut state.engine;
        let Some(delivery) = engine.due().map(|next| engine.take(next)) else {
            break engine.stop_reason();
        };
        let go_on = if state.is_plain(&delivery.event) {
            drop(state);
            host.deliver(delivery)?
        } else {
            let go_on = match sleeper(&delivery.event) {
                Some(slot) if !state.log.shows(Level::Delivery) => {
                    let process = state.processes.awake(slot);
                    drop(state);
                    host.resume(delivery, Some(process))?
                }
                _ => {
                    drop(state);
                    route(host, delivery)?
                }
            };
            if matches!(goal, Goal::Process(id) if !host.state()?.processes.is_live(id)) {
                host.state()?.engine.set_run_limit(RunLimit::default());
            }
            go_on
        };
        if !go_on {
            break Stop::Failed;
        }
    };
    let mut state = host.state()?;
    state.processes.in_run = false;
    let goal = matches!(goal, Goal::Time(_)).then_some(time);
    let mut reason = match state.engine.finish(goal, reason) {
        Stop::Empty => state.reason_when_empty(),
        reason => reason,
    };
    if state.is_monitored() {
        deadlock = isolated(host, || state.after_run(reason)).or(deadlock);
    }
    let engine = &state.engine;
    let (time, pending) = (engine.now().seconds(), engine.queue.len());
    let executed = engine.executed() - before;
    drop(state);
    if let Some(report) = deadlock {
        host.note_deadlock(report);
        reason = Stop::Failed;
    }
    Ok(Outcome {
        time,
        executed,
        pending,
        reason,
    })
}

#[cold]
fn isolated<H: Host, T>(host: &H, work: impl FnOnce() -> T) -> T {
    let _isolation = host.isolate();
    work()
}

/// Fast paths for the commonest turns of the loop. Each declines unless it has exactly the loop's
/// effect.
impl State {
    #[inline(always)]
    fn allows_fast_path(&self) -> bool {
        !self.processes.has_yielders() && !self.log.shows(Level::Delivery)
    }

    /// Lets the running process sleep without suspending, if its own wake-up would be the next
    /// event.
    #[inline(always)]
    pub fn sleep_through(&mut self, slot: ProcessSlot, until: Time) -> bool {
        self.allows_fast_path() && self.processes.sleep_through(&mut self.engine, slot, until)
    }

    /// For a process that is about to wait: takes the next event if all it does is end a sleep, and
    /// `resumable` gives the sleeper's continuation.
    #[inline(always)]
    pub fn wake_next_sleeper<T>(
        &mut self,
        resumable: impl FnOnce(ProcessSlot) -> Option<T>,
    ) -> Option<T> {
        if !self.allows_fast_path() {
            return None;
        }
        let (time, id) = self.engine.due()?;
        let slot = sleeper(&self.engine.queue.get(id)?)?;
        let continuation = resumable(slot)?;
        // A sleep's event has no payload, so there is nothing to drop.
        std::mem::forget(self.engine.take((time, id)));
        self.processes.awake(slot);
        Some(continuation)
    }
}

/// Delivers any event. The loop itself handles the two commonest kinds, and stays small.
#[inline(never)]
fn route<H: Host>(host: &mut H, mut delivery: Timed) -> Result<bool, H::Error> {
    let isolation = host.isolate();
    let route = host.state()?.route(&mut delivery);
    drop(isolation);
    match route {
        Route::Handler => host.deliver(delivery),
        Route::Wait(process) => host.resume(delivery, process),
        Route::Predicate(retest) => {
            let process = test_predicate(host, retest)?;
            host.resume(delivery, process)
        }
    }
}

/// Asks the model whether a predicate is true, and says which process that resumes, if any.
#[inline(never)]
fn test_predicate<H: Host>(host: &H, retest: Retest) -> Result<Option<Resumption>, H::Error> {
    if !retest.holds() {
        return Ok(None);
    }
    let (state, _isolation) = (&mut *host.state()?, host.isolate());
    Ok(state.processes.meet_predicate(&mut state.engine, &retest))
}

/// Delivers the events due now, and gives the end of the host's next step.
pub(crate) fn limit_step<H: Host>(host: &mut H, step: Step) -> Result<Time, H::Error> {
    let now = host.state()?.engine.now();
    if !host.state()?.engine.has_stop_in_step() {
        run(host, Goal::Time(now))?;
    }
    let (mut state, _isolation) = (host.state()?, host.isolate());
    let change = state.timeline.next_margin_boundary(now);
    Ok(state.engine.step_end(step, change))
}
