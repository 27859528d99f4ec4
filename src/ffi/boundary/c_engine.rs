//! An engine as a C host sees it: the simulation's state, and the host's callbacks beside it.
//!
//! The state is borrowed only for the length of one operation, and never while a handler runs.

use std::{
    cell::{Cell, RefCell, RefMut},
    ffi::c_int,
    ptr::NonNull,
};

use super::{
    callback::{Handler, cuesim_engine},
    continuation::Continuations,
    handle::{Token, poisoned},
    isolation::{Isolation, KeptErrno},
    platform,
    status::*,
};
use crate::{
    event::Payload,
    sim::{Handlers, State},
};

pub(crate) struct CEngine {
    pub handle: *mut cuesim_engine,
    pub state: RefCell<State>,
    pub handlers: RefCell<Handlers<Handler>>,
    /// That of the event that `step` last returned, which the host may still be reading.
    pub stepped: Cell<Payload>,
    pub continuations: Continuations,
    /// The program that may write to the trace's file as it exits, which is not a forked child.
    pub owner: Cell<u32>,
    /// The thread that last took the engine's gate, and its `errno`.
    thread: Cell<usize>,
    errno: Cell<NonNull<c_int>>,
    poisoned: Cell<bool>,
}

impl CEngine {
    /// An engine whose handle is `token`, and which has no handlers yet.
    pub(super) fn new(token: Token, state: State) -> Self {
        Self {
            handle: token.into_handle(),
            state: RefCell::new(state),
            handlers: RefCell::default(),
            stepped: Cell::default(),
            continuations: Continuations::default(),
            owner: Cell::new(std::process::id()),
            thread: Cell::new(platform::thread()),
            errno: Cell::new(platform::errno()),
            poisoned: Cell::new(false),
        }
    }

    /// Lets in a thread that has just taken the engine's gate.
    #[inline(always)]
    pub fn admit(&self, thread: usize) -> Fallible {
        if self.thread.replace(thread) != thread {
            self.errno.set(platform::errno());
        }
        self.continuations.admit(thread)
    }

    /// To be held while the library computes or calls the system, and not while a handler runs.
    #[inline(always)]
    pub fn isolate(&self) -> Isolation {
        // SAFETY: only the thread that was last admitted uses the engine.
        Isolation::enter(unsafe { KeptErrno::at(self.errno.get()) })
    }

    /// The only host code that runs while the state is borrowed is a payload's `release`, a
    /// predicate or a logger.
    #[inline(always)]
    pub fn state(&self) -> Fallible<RefMut<'_, State>> {
        self.state.try_borrow_mut().map_err(|_| self.refusal())
    }

    #[cold]
    fn refusal(&self) -> Failure {
        if self.poisoned.get() {
            return poisoned();
        }
        Failure::new(
            CUESIM_ERROR_BUSY,
            "this callback may not call into its engine",
        )
    }

    /// Leaves the state borrowed for good, so that the path of an event has no more to check.
    #[cold]
    pub fn poison(&self) {
        self.poisoned.set(true);
        std::mem::forget(self.state.try_borrow_mut());
    }

    #[inline(always)]
    pub fn discard(&self, payload: Payload) -> Fallible {
        if payload.contents().is_some() {
            self.state()?.engine.buffers.recycle(payload);
        }
        Ok(())
    }

    #[cold]
    pub(super) fn locate(&self, failure: Failure) -> Failure {
        match self.state.try_borrow() {
            Ok(state) => failure.within(state.whereabouts()),
            Err(_) => failure,
        }
    }
}
