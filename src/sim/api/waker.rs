//! Wakers, through which futures that know nothing of the simulation wake its processes.

use std::{
    cell::Cell,
    mem,
    sync::{
        Arc, Mutex, MutexGuard, PoisonError,
        atomic::{AtomicBool, AtomicI64, Ordering::Relaxed},
    },
    task::{Wake, Waker},
};

use crate::process::ProcessId;

/// The processes whose wakers have been called, in that order.
#[derive(Default)]
struct Calls {
    /// Whether `processes` has any, so that the run loop need not take the lock to find out.
    any: AtomicBool,
    processes: Mutex<Vec<ProcessId>>,
}

impl Calls {
    fn lock(&self) -> MutexGuard<'_, Vec<ProcessId>> {
        (self.processes.lock()).unwrap_or_else(PoisonError::into_inner)
    }
}

struct ProcessWaker {
    process: AtomicI64,
    calls: Arc<Calls>,
}

impl Wake for ProcessWaker {
    fn wake(self: Arc<Self>) {
        let mut processes = self.calls.lock();
        processes.push(ProcessId(self.process.load(Relaxed)));
        self.calls.any.store(true, Relaxed);
    }
}

/// Lends a waker for each poll. One that no future has cloned is reused, so a process needs none of
/// its own.
#[derive(Default)]
pub(super) struct Wakers {
    calls: Arc<Calls>,
    spare: Cell<Option<(Arc<ProcessWaker>, Waker)>>,
    /// The address of the waker that is lent out.
    lent: Cell<usize>,
}

impl Wakers {
    /// Gives `poll` a waker of the process, and says whether a clone of that has been kept.
    #[inline]
    pub fn lend<T>(&self, process: ProcessId, poll: impl FnOnce(&Waker) -> T) -> (T, bool) {
        let (target, waker) = self.spare.take().unwrap_or_else(|| {
            let target = Arc::new(ProcessWaker {
                process: AtomicI64::default(),
                calls: Arc::clone(&self.calls),
            });
            (Arc::clone(&target), target.into())
        });
        target.process.store(process.0, Relaxed);
        self.lent.set(waker.data().addr());
        let result = poll(&waker);
        let is_kept = Arc::strong_count(&target) > 2;
        if !is_kept {
            self.spare.set(Some((target, waker)));
        }
        (result, is_kept)
    }

    /// Whether this is the running process's own waker, and not that of a combinator within it.
    pub fn is_lent(&self, waker: &Waker) -> bool {
        waker.data().addr() == self.lent.get()
    }

    /// Forgets the calls to a process that is about to be polled anyway.
    pub fn forget_calls(&self, process: ProcessId) {
        self.calls.lock().retain(|&called| called != process);
    }

    #[inline]
    pub fn have_calls(&self) -> bool {
        self.calls.any.load(Relaxed)
    }

    pub fn take_calls(&self) -> Vec<ProcessId> {
        let mut processes = self.calls.lock();
        self.calls.any.store(false, Relaxed);
        mem::take(&mut processes)
    }
}
