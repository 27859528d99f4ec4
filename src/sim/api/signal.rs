//! Signals, which wake every waiter, and waits for the model's own state.

use super::{Context, Error, Wait};
use crate::process::{Condition, SignalId, Test};

impl Context {
    /// Adds a signal, which is not set.
    pub fn add_signal(&self, name: &str) -> Result<SignalId, Error> {
        Ok(self.state().processes.add_signal(name)?)
    }

    /// The signal of that name.
    pub fn find_signal(&self, name: &str) -> Option<SignalId> {
        self.state().processes.find_signal(name)
    }

    /// Gives `value` to all who are waiting for a signal, the longest-waiting first, and has the
    /// predicates on it tested. Nothing is kept for later waits.
    pub fn broadcast(&self, signal: SignalId, value: i64) -> Result<(), Error> {
        let state = &mut *self.state();
        Ok(state
            .processes
            .broadcast(&mut state.engine, signal, value)?)
    }

    /// Broadcasts a value and latches it: until the signal is reset, waits for it are met at once.
    pub fn set_signal(&self, signal: SignalId, value: i64) -> Result<(), Error> {
        let state = &mut *self.state();
        Ok(state
            .processes
            .set_signal(&mut state.engine, signal, value)?)
    }

    /// Makes later waits for a signal wait again.
    pub fn reset_signal(&self, signal: SignalId) -> Result<(), Error> {
        Ok(self.state().processes.reset_signal(signal)?)
    }

    /// The value of a signal, if it is set.
    pub fn signal_value(&self, signal: SignalId) -> Result<Option<i64>, Error> {
        Ok(self.state().processes.signal_value(signal)?)
    }

    /// Waits until a signal is broadcast or set, and gives its value.
    pub fn wait_signal(&self, signal: SignalId) -> Wait<'_, i64> {
        Wait::new(self, Condition::Signal(signal), |_, acquired| {
            Ok(acquired.event().key)
        })
    }

    /// Waits until `holds` is true. That is tested now, and after each broadcast of `signal`, which
    /// is how the model says that its state has changed. Nothing runs between the test that is true
    /// and the process.
    pub fn wait_until(
        &self,
        signal: SignalId,
        holds: impl Fn(&Context) -> bool + 'static,
    ) -> Wait<'_, ()> {
        let mut wait = self.until(Condition::Predicate {
            signal,
            holds: false,
        });
        let context = self.clone();
        wait.test = Some(Box::new(Test::new(move |_, _| holds(&context))));
        wait
    }
}
