//! A simulation as a Rust program sees it.

use std::{
    cell::{RefCell, RefMut},
    convert::Infallible,
    path::Path,
};

use super::{EngineError, Goal, Host, Outcome, State, run};
use crate::{
    event::Timed,
    plan::Plan,
    process::Resumption,
    trace::{self, Trace},
};

/// A clock, its pending events and its trace.
#[derive(Debug)]
pub struct Simulation {
    pub(crate) state: State,
}

impl Simulation {
    /// A simulation with no timeline, its clock at 0.
    pub fn new(seed: i64) -> Self {
        let state = State::new(None, seed).expect("an empty timeline queues nothing");
        Self { state }
    }

    /// A simulation with the plan's starts and ends queued, and its scenario's epoch and limits.
    pub fn with_plan(plan: &Plan, seed: i64) -> Result<Self, EngineError> {
        State::new(Some(plan), seed).map(|state| Self { state })
    }

    /// Delivers events until none is left or a limit is met.
    pub fn run(&mut self) -> Outcome {
        let placeholder = Self::new(0).state;
        let mut host = Unattended(RefCell::new(std::mem::replace(
            &mut self.state,
            placeholder,
        )));
        let Ok(outcome) = run(&mut host, Goal::End);
        self.state = host.0.into_inner();
        outcome
    }

    /// What has been recorded.
    pub fn trace(&self) -> &Trace {
        &self.state.trace
    }

    /// The trace, to record in it or to say what it keeps.
    pub fn trace_mut(&mut self) -> &mut Trace {
        &mut self.state.trace
    }

    /// Writes the trace as `.csv` or `.json`, by the extension of `path`.
    pub fn export_trace(&self, path: impl AsRef<Path>) -> Result<(), trace::Error> {
        self.state.trace.export(path, &self.state.layout())
    }
}

struct Unattended(RefCell<State>);

impl Host for Unattended {
    type Error = Infallible;

    fn state(&self) -> Result<RefMut<'_, State>, Infallible> {
        Ok(self.0.borrow_mut())
    }

    fn deliver(&mut self, delivery: Timed) -> Result<bool, Infallible> {
        self.0.get_mut().note_unhandled(&delivery.event);
        Ok(true)
    }

    fn resume(&mut self, _: Timed, _: Option<Resumption>) -> Result<bool, Infallible> {
        Ok(true)
    }
}
