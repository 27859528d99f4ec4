//! Status codes, the failures that carry them, and each thread's last error.
//!
//! A code's value never changes, and a failure's message lasts until its thread's next failure.

use std::{
    cell::RefCell,
    ffi::{CStr, CString, c_char},
    fmt::Display,
};

use super::isolation::isolated;
use crate::{engine::EngineError, process::ProcessError};

/// What a call that can fail returns. Values are only ever added.
pub type cuesim_status = i32;

/// The call did its work.
pub const CUESIM_OK: cuesim_status = 0;
/// A number, id, text or pointer is not one that the call accepts.
pub const CUESIM_ERROR_ARGUMENT: cuesim_status = 1;
/// A handle is null, freed, or of another kind.
pub const CUESIM_ERROR_HANDLE: cuesim_status = 2;
/// The engine is running, or another thread is using it.
pub const CUESIM_ERROR_BUSY: cuesim_status = 3;
/// A handler or a process returned something other than 0. The engine is still usable.
pub const CUESIM_ERROR_HANDLER: cuesim_status = 4;
/// The event has been delivered or cancelled, or never was.
pub const CUESIM_ERROR_NOT_PENDING: cuesim_status = 5;
/// Nothing has that name.
pub const CUESIM_ERROR_NOT_FOUND: cuesim_status = 6;
/// The buffer is too small. The length needed has been written.
pub const CUESIM_ERROR_BUFFER: cuesim_status = 7;
/// A file could not be read or written.
pub const CUESIM_ERROR_IO: cuesim_status = 8;
/// A file or a text is not in the format that it should be.
pub const CUESIM_ERROR_FORMAT: cuesim_status = 9;
/// A plan breaks a constraint of its scenario.
pub const CUESIM_ERROR_INVALID_PLAN: cuesim_status = 10;
/// The call makes no sense as things stand, such as a wait outside a process.
pub const CUESIM_ERROR_STATE: cuesim_status = 11;
/// Memory, or a stated limit, has run out.
pub const CUESIM_ERROR_EXHAUSTED: cuesim_status = 12;
/// A fault in cuesim itself. The object concerned can only be freed.
pub const CUESIM_ERROR_INTERNAL: cuesim_status = 13;
/// Processes wait for each other in a cycle, and `cuesim_engine_set_fail_on_deadlock` is on.
pub const CUESIM_ERROR_DEADLOCK: cuesim_status = 14;

/// A wait has reached its timeout. This and those that follow are how waits end, not faults.
pub const CUESIM_TIMED_OUT: cuesim_status = 100;
/// `cuesim_process_interrupt` has ended the wait.
pub const CUESIM_INTERRUPTED: cuesim_status = 101;
/// A request of higher priority has taken units that the process held.
pub const CUESIM_PREEMPTED: cuesim_status = 102;
/// The process is being ended. It should clean up and return.
pub const CUESIM_CANCELLED: cuesim_status = 103;
/// A stackless process has begun to wait. It should return 0, and will be called again.
pub const CUESIM_SUSPENDED: cuesim_status = 104;
/// The process whose end was awaited has failed. `cuesim_process_failure` says why.
pub const CUESIM_PROCESS_FAILED: cuesim_status = 105;

#[derive(Default)]
struct LastError {
    failure: Option<CString>,
    /// How a wait has ended since then, if not as asked.
    ending: Option<&'static CStr>,
    changes: u64,
}

impl LastError {
    fn text(&self) -> &CStr {
        self.ending.or(self.failure.as_deref()).unwrap_or_default()
    }

    fn change(edit: impl FnOnce(&mut Self)) {
        let _ = LAST_ERROR.try_with(|last| {
            let last = &mut *last.borrow_mut();
            last.changes += 1;
            edit(last);
        });
    }
}

thread_local! {
    static LAST_ERROR: RefCell<LastError> = RefCell::default();
}

/// This thread's last error, as `cuesim_last_error` gives it.
pub(crate) fn last_error() -> *const c_char {
    // A host's exit handlers may call after the thread's storage is gone.
    LAST_ERROR
        .try_with(|last| last.borrow().text().as_ptr())
        .unwrap_or(c"".as_ptr())
}

/// Makes `text` this thread's last error.
pub(crate) fn note_failure(text: &str) {
    let message = CString::new(text.replace('\0', "\\0"));
    LastError::change(|last| (last.failure, last.ending) = (message.ok(), None));
}

/// Says how a wait has ended, for `cuesim_last_error`.
pub(crate) fn note_ending(message: &'static CStr) {
    LastError::change(|last| last.ending = Some(message));
}

/// Runs the host's `work`, and gives the last error of the calls that it made, if there was one.
pub(crate) fn noting_error<T>(work: impl FnOnce() -> T) -> (T, Option<String>) {
    let before = LAST_ERROR.try_with(|last| last.borrow().changes);
    let result = work();
    let error = LAST_ERROR.try_with(|last| {
        let last = last.borrow();
        (Ok(last.changes) != before).then(|| last.text().to_string_lossy().into_owned())
    });
    (result, error.ok().flatten())
}

pub(crate) type Fallible<T = ()> = Result<T, Failure>;

/// A status and its cause, boxed so that success costs one register.
#[derive(Debug)]
pub(crate) struct Failure(Box<(cuesim_status, String)>);

impl Failure {
    #[cold]
    pub fn new(status: cuesim_status, cause: impl Display) -> Self {
        // Formatting a NaN compares it.
        Self(Box::new((status, isolated(|| cause.to_string()))))
    }

    pub fn argument(cause: impl Display) -> Self {
        Self::new(CUESIM_ERROR_ARGUMENT, cause)
    }

    pub fn not_found(noun: &str, name: &str) -> Self {
        Self::new(
            CUESIM_ERROR_NOT_FOUND,
            format_args!("no {noun} is named {name:?}"),
        )
    }

    /// Says where or when it happened.
    pub fn within(mut self, context: impl Display) -> Self {
        self.0.1 = format!("{} ({context})", self.0.1);
        self
    }

    pub fn into_cause(self) -> String {
        self.0.1
    }

    /// Makes this the thread's last error.
    #[cold]
    pub fn report(self, call: &str) -> cuesim_status {
        let (status, cause) = *self.0;
        note_failure(&format!("{call}: {cause}"));
        status
    }
}

impl From<EngineError> for Failure {
    #[cold]
    fn from(error: EngineError) -> Self {
        let status = match error {
            EngineError::NotPending(_) => CUESIM_ERROR_NOT_PENDING,
            EngineError::OutOfMemory => CUESIM_ERROR_EXHAUSTED,
            _ => CUESIM_ERROR_ARGUMENT,
        };
        Self::new(status, error)
    }
}

impl From<ProcessError> for Failure {
    #[cold]
    fn from(error: ProcessError) -> Self {
        match error {
            ProcessError::Engine(error) => error.into(),
            ProcessError::Outside | ProcessError::Ended(_) | ProcessError::NotHeld { .. } => {
                Self::new(CUESIM_ERROR_STATE, error)
            }
            ProcessError::Alive(_) | ProcessError::WaitsNotTracked { .. } => {
                Self::new(CUESIM_ERROR_STATE, error)
            }
            ProcessError::NoResult(_) => Self::new(CUESIM_ERROR_NOT_FOUND, error),
            _ => Self::argument(error),
        }
    }
}
