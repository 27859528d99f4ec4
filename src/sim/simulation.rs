//! A simulation as a Rust program sees it: the owner of a model, and the ways to run it.

use std::{
    cell::{Ref, RefMut},
    convert::Infallible,
    ops::{Deref, DerefMut, Range},
    path::Path,
};

use super::{
    Context, EngineError, Failure, Goal, Host, Outcome, RunError, State, Stop, limit_step, run,
};
use crate::{
    event::{ComponentId, Timed},
    plan::Plan,
    process::{ProcessId, Resumption},
    trace::{self, Trace},
};

/// A clock, its pending events, the model that handles them, and the trace.
///
/// It dereferences to a [`Context`], which has the rest of its methods. Every way of running says
/// why it returned, and a later one goes on with nothing lost or repeated. Dropping it ends its
/// processes in the order of their ids.
#[derive(Debug)]
pub struct Simulation(Context);

impl Simulation {
    /// A simulation with no timeline, its clock at 0.
    pub fn new(seed: i64) -> Self {
        Self::from_state(State::new(None, seed).expect("an empty timeline queues nothing"))
    }

    /// A simulation with the plan's starts and ends queued, and its scenario's epoch and limits.
    pub fn with_plan(plan: &Plan, seed: i64) -> Result<Self, EngineError> {
        State::new(Some(plan), seed).map(Self::from_state)
    }

    pub(crate) fn from_state(state: State) -> Self {
        Self(Context::new(state))
    }

    /// Delivers events until none is left, a limit is met, or the model stops the run.
    pub fn run(&mut self) -> Result<Outcome, RunError> {
        self.run_to(Goal::End)
    }

    /// Delivers one event.
    pub fn step(&mut self) -> Result<Outcome, RunError> {
        self.run_events(1)
    }

    /// Delivers `count` events, or fewer if the run ends first.
    pub fn run_events(&mut self, count: u64) -> Result<Outcome, RunError> {
        self.run_to(Goal::Events(count))
    }

    /// Delivers events until the process has ended, or the run does.
    pub fn run_process(&mut self, process: ProcessId) -> Result<Outcome, RunError> {
        self.state().processes.find(process)?;
        self.run_to(Goal::Process(process))
    }

    /// Delivers every event up to and including `time`, then sets the clock to it. If the run is
    /// stopped short, or `time` is past the time limit, the clock stays at the last event.
    pub fn advance_to(&mut self, time: f64) -> Result<Outcome, RunError> {
        let time = self.state().engine.at(time)?;
        self.run_to(Goal::Time(time))
    }

    /// As [`advance_to`](Self::advance_to), for `duration` seconds from now.
    pub fn advance_by(&mut self, duration: f64) -> Result<Outcome, RunError> {
        let time = self.state().engine.after(duration)?;
        self.run_to(Goal::Time(time))
    }

    /// For a host with a time loop of its own: delivers the events due now, and gives the next
    /// step of `dt` on the way to `until`, cut short at the next event, setup or teardown, or `None`
    /// when the host is done. The host integrates over the step, then advances to its end.
    pub fn next_step(&mut self, dt: f64, until: f64) -> Result<Option<Range<f64>>, RunError> {
        let step = self.state().engine.check_step(dt, until)?;
        let end = self.with_run(|run| limit_step(run, step))?;
        Ok(Some(self.now()..end.seconds()).filter(|step| !step.is_empty()))
    }

    fn run_to(&mut self, goal: Goal) -> Result<Outcome, RunError> {
        self.with_run(|host| run(host, goal))
    }

    fn with_run<T>(
        &self,
        work: impl FnOnce(&mut Run) -> Result<T, Infallible>,
    ) -> Result<T, RunError> {
        self.process_waker_calls();
        let before = self.executed();
        let mut run = Run {
            context: self,
            failure: None,
        };
        let Ok(result) = work(&mut run);
        let Some((culprit, cause)) = run.failure.take() else {
            return Ok(result);
        };
        let outcome = Outcome {
            time: self.now(),
            executed: self.executed() - before,
            pending: self.state().engine.queue.len(),
            reason: Stop::Failed,
        };
        Err(RunError::Failed {
            culprit,
            cause,
            outcome,
        })
    }

    /// What has been recorded. The simulation cannot be used while this is held.
    pub fn trace(&self) -> impl Deref<Target = Trace> {
        Ref::map(self.shared_state(), |state| &state.trace)
    }

    /// The trace, to record in it or to say what it keeps.
    pub fn trace_mut(&mut self) -> impl DerefMut<Target = Trace> {
        RefMut::map(self.state(), |state| &mut state.trace)
    }

    /// Writes the trace as `.csv` or `.json`, by the extension of `path`.
    pub fn export_trace(&self, path: impl AsRef<Path>) -> Result<(), trace::Error> {
        let state = self.shared_state();
        state.trace.export(path, &state.layout())
    }
}

impl Deref for Simulation {
    type Target = Context;

    fn deref(&self) -> &Context {
        &self.0
    }
}

impl Drop for Simulation {
    fn drop(&mut self) {
        self.clear();
    }
}

/// One running call.
struct Run<'a> {
    context: &'a Context,
    /// Who failed, and with what.
    failure: Option<(String, Failure)>,
}

impl Host for Run<'_> {
    type Error = Infallible;
    type Isolation = ();

    fn isolate(&self) {}

    #[inline(always)]
    fn state(&self) -> Result<RefMut<'_, State>, Infallible> {
        Ok(self.context.state())
    }

    #[inline]
    fn deliver(&mut self, delivery: Timed) -> Result<bool, Infallible> {
        let crate::event::Event {
            kind, target, task, ..
        } = delivery.event;
        if let Err(cause) = self.context.handle(delivery) {
            let subject = self.context.state().subject(kind, target, task);
            self.failure = Some((format!("the handler of {subject}"), cause));
        }
        self.context.process_waker_calls();
        Ok(self.failure.is_none())
    }

    #[inline]
    fn resume(&mut self, delivery: Timed, process: Option<Resumption>) -> Result<bool, Infallible> {
        if let Some((id, cause)) = process.and_then(|process| self.context.resume(process)) {
            let state = self.context.state();
            let subject = state.subject(0, delivery.event.target, 0);
            self.failure = Some((
                format!("{} of {subject}", state.processes.describe(id)),
                cause,
            ));
        }
        self.context.process_waker_calls();
        Ok(self.failure.is_none())
    }

    fn note_deadlock(&mut self, report: String) {
        self.failure = Some((
            "the model".to_owned(),
            super::Error::Deadlock(report).into(),
        ));
    }
}

impl Drop for Run<'_> {
    /// A panic of the model's leaves the loop with its process or component still running.
    fn drop(&mut self) {
        let mut state = self.context.state();
        (state.processes.current, state.engine.running) = (None, ComponentId::NONE);
    }
}
