//! The one loop behind every way of running, for every language.

use std::cell::RefMut;

use super::{State, Stop};
use crate::{
    engine::Step,
    event::{ComponentId, Time, Timed},
};

/// Whoever owns the handlers. The state is not borrowed while it delivers.
pub(crate) trait Host {
    type Error;

    fn state(&self) -> Result<RefMut<'_, State>, Self::Error>;

    /// False if a handler failed, which ends the run.
    fn deliver(&mut self, delivery: Timed) -> Result<bool, Self::Error>;
}

/// How far to run.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Goal {
    End,
    Events(u64),
    Time(Time),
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
    let (horizon, most) = match goal {
        Goal::End => (Time::MAX, u64::MAX),
        Goal::Events(count) => (Time::MAX, count),
        Goal::Time(time) => (time, u64::MAX),
    };
    let mut executed = 0;
    let reason = loop {
        let mut state = host.state()?;
        if executed == most {
            break if state.engine.take_stop_request() {
                Stop::Requested
            } else {
                Stop::Reached
            };
        }
        let delivery = match state.engine.next(horizon) {
            Ok(delivery) => delivery,
            Err(reason) => break reason,
        };
        executed += 1;
        state.take_note(&delivery);
        drop(state);
        if !host.deliver(delivery)? {
            break Stop::Failed;
        }
    };
    let engine = &mut host.state()?.engine;
    engine.running = ComponentId::NONE;
    let reason = engine.finish(matches!(goal, Goal::Time(_)).then_some(horizon), reason);
    Ok(Outcome {
        time: engine.now().seconds(),
        executed,
        pending: engine.queue.len(),
        reason,
    })
}

/// Delivers the events due now, and gives the end of the host's next step.
pub(crate) fn limit_step<H: Host>(host: &mut H, step: Step) -> Result<Time, H::Error> {
    let now = host.state()?.engine.now();
    if !host.state()?.engine.has_stop_in_step() {
        run(host, Goal::Time(now))?;
    }
    Ok(host.state()?.engine.step_end(step))
}
