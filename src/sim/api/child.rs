//! The names of processes, and processes that end with a value or a failure for others to take.

use std::{cell::RefCell, rc::Rc};

use super::{Context, Error, Failure};
use crate::{
    event::ComponentId,
    process::{ProcessError, ProcessId},
};

/// A process that ends with a `T`, which is kept for as long as this is. Dropping this does not end
/// the process.
#[derive(Debug)]
pub struct Child<T> {
    context: Context,
    id: ProcessId,
    result: Rc<RefCell<Option<Result<T, Failure>>>>,
}

impl<T> Child<T> {
    /// The process, to name, interrupt or cancel it, or to wait for it with a timeout.
    pub fn id(&self) -> ProcessId {
        self.id
    }

    /// Waits until the process has ended, and takes its value or its own error.
    pub async fn join(&self) -> Result<T, Failure> {
        match self.context.join(self.id).await {
            Ok(()) | Err(Error::Failed(_)) => self.take(),
            Err(error) => Err(error.into()),
        }
    }

    /// As [`join`](Self::join) without waiting. It is an error if the process has yet to end, was
    /// dropped by its cancellation, or has had its result taken.
    pub fn take(&self) -> Result<T, Failure> {
        let lack = match self.context.is_alive(self.id) {
            true => ProcessError::Alive(self.id.0),
            false => ProcessError::NoResult(self.id.0),
        };
        self.result
            .take()
            .unwrap_or_else(|| Err(Error::from(lack).into()))
    }
}

impl Context {
    /// As [`spawn`](Self::spawn), for a process that ends with a value. An error that it returns
    /// is a warning in the trace, and ends each wait for the process with [`Error::Failed`]. It
    /// stops the run only if nobody is waiting then.
    pub fn spawn_child<T: 'static, F>(
        &self,
        component: ComponentId,
        body: impl FnOnce(Context) -> F,
    ) -> Result<Child<T>, Error>
    where
        F: Future<Output = Result<T, Failure>> + 'static,
    {
        let result = Rc::new(RefCell::new(None));
        let id = self.spawn(component, |sim| {
            let (body, place) = (body(sim.clone()), Rc::clone(&result));
            async move {
                let result = body.await;
                if let Some(cause) = result.as_ref().err().map(Failure::to_string) {
                    sim.state().processes.set_result(Err(&cause))?;
                }
                place.replace(Some(result));
                Ok(())
            }
        })?;
        let context = self.clone();
        Ok(Child {
            context,
            id,
            result,
        })
    }

    /// The text of the error that a [`Child`] has ended with, while it is among the latest 65,536.
    pub fn process_failure(&self, process: ProcessId) -> Option<String> {
        self.state().processes.failure(process).map(str::to_owned)
    }

    /// Names a live process, for reports and errors. Names need not be unique.
    pub fn set_process_name(&self, process: ProcessId, name: &str) -> Result<(), Error> {
        Ok(self.state().processes.set_name(process, name)?)
    }

    /// The name of a live process, which is empty if it has none.
    pub fn process_name(&self, process: ProcessId) -> Result<String, Error> {
        let processes = &self.state().processes;
        processes.find(process)?;
        Ok(processes.name(process).to_owned())
    }

    /// A line for each cycle of processes that wait for each other's units or ends and can never go
    /// on, then one that counts all who are stuck. Empty if there is no deadlock.
    pub fn deadlock_report(&self) -> Vec<String> {
        self.state().deadlock_report()
    }

    /// Says whether a run fails, with [`Error::Deadlock`], at the event that closes such a cycle.
    pub fn set_fail_on_deadlock(&self, fails: bool) {
        self.state().set_fail_on_deadlock(fails);
    }
}
