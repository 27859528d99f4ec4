//! The one loop behind every way of running, for every language.
//!
//! The state is never borrowed while a handler or a process runs, so either may call back in.

use std::cell::RefMut;

use super::{Level, State, Stop, route::Route};
use crate::{
    engine::{RunLimit, Step},
    event::{Time, Timed},
    hint::cold_path,
    process::{ProcessId, Resumption, Retest, sleeper},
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

#[inline(always)]
pub(crate) fn run<H: Host>(host: &mut H, goal: Goal) -> Result<Outcome, H::Error> {
    let mut state = host.state()?;
    let before = state.engine.executed();
    if let Goal::Time(time) = goal
        && state.advance_idly(time)
    {
        return Ok(state.outcome(before, Stop::Reached));
    }
    let (time, most) = match goal {
        Goal::Process(id) if !state.processes.is_live(id) => (Time::MAX, 0),
        Goal::End | Goal::Process(_) => (Time::MAX, u64::MAX),
        Goal::Events(count) => (Time::MAX, count),
        Goal::Time(time) => (time, u64::MAX),
    };
    let executed = before.saturating_add(most);
    state.engine.set_run_limit(RunLimit { time, executed });
    state.processes.in_run = true;
    drop(state);
    let reason = deliver_all(host, goal)?;
    let mut state = host.state()?;
    state.processes.in_run = false;
    let goal = matches!(goal, Goal::Time(_)).then_some(time);
    let reason = match state.engine.finish(goal, reason) {
        Stop::Empty => state.reason_when_empty(),
        reason => reason,
    };
    if !state.is_monitored() {
        return Ok(state.outcome(before, reason));
    }
    drop(state);
    let is_sound = monitor(host, |state| state.after_run(reason))?;
    Ok((host.state()?).outcome(before, if is_sound { reason } else { Stop::Failed }))
}

/// Delivers every event that the run limit allows, and says why it stopped.
#[inline(always)]
fn deliver_all<H: Host>(host: &mut H, goal: Goal) -> Result<Stop, H::Error> {
    loop {
        let mut state = host.state()?;
        if state.processes.has_yielders() {
            drop(state);
            if !monitor(host, State::between_events)? {
                return Ok(Stop::Failed);
            }
            state = host.state()?;
        }
        let delivery = match state.engine.due() {
            Ok(next) => state.engine.take(next),
            Err(reason) => return Ok(reason),
        };
        let go_on = if state.is_plain(&delivery.event) {
            drop(state);
            host.deliver(delivery)?
        } else {
            drop(state);
            cold_path();
            let go_on = route(host, delivery)?;
            if matches!(goal, Goal::Process(id) if !host.state()?.processes.is_live(id)) {
                host.state()?.engine.set_run_limit(RunLimit::default());
            }
            go_on
        };
        if !go_on {
            return Ok(Stop::Failed);
        }
    }
}

/// Gives the monitors their turn. False if they have failed the run by a deadlock.
#[cold]
#[inline(never)]
fn monitor<H: Host>(
    host: &mut H,
    turn: impl FnOnce(&mut State) -> Option<String>,
) -> Result<bool, H::Error> {
    let _isolation = host.isolate();
    let Some(report) = turn(&mut *host.state()?) else {
        return Ok(true);
    };
    host.note_deadlock(report);
    Ok(false)
}

impl State {
    /// Of a run that began when `before` events had been delivered.
    #[inline(always)]
    fn outcome(&self, before: u64, reason: Stop) -> Outcome {
        Outcome {
            time: self.engine.now().seconds(),
            executed: self.engine.executed() - before,
            pending: self.engine.queue.len(),
            reason,
        }
    }
}

/// Delivers any event. The loop itself handles only the commonest kind, and stays small.
#[inline(never)]
fn route<H: Host>(host: &mut H, mut delivery: Timed) -> Result<bool, H::Error> {
    let mut state = host.state()?;
    let route = match sleeper(&delivery.event) {
        Some(slot) if !state.log.shows(Level::Delivery) => {
            let process = state.processes.awake(slot);
            drop(state);
            return host.resume(delivery, Some(process));
        }
        _ => {
            let _isolation = host.isolate();
            state.route(&mut delivery)
        }
    };
    drop(state);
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
