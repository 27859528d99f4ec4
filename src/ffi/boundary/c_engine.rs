//! The C engine: a simulation's state, with a C host's callbacks and stacks beside it.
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
    float,
    handle::{Token, poisoned},
    isolation::{Isolation, KeptErrno},
    platform,
    status::*,
};
use crate::{
    event::{Event, Payload},
    sim::{Handlers, State},
};

pub(crate) struct CEngine {
    pub handle: *mut cuesim_engine,
    pub state: RefCell<State>,
    pub handlers: RefCell<Handlers<Handler>>,
    /// The payload of the event that `step` last returned, which the host may still be reading.
    pub stepped: Cell<Payload>,
    pub continuations: Continuations,
    /// The thread that was last admitted, and the address of its `errno`.
    thread: Cell<usize>,
    errno: Cell<NonNull<c_int>>,
    poisoned: Cell<bool>,
}

impl CEngine {
    /// An engine whose handle is `token`, and which has no handlers yet.
    pub(super) fn new(token: Token, state: State) -> Self {
        float::detect_features();
        Self {
            handle: token.into_handle(),
            state: RefCell::new(state),
            handlers: RefCell::default(),
            stepped: Cell::default(),
            continuations: Continuations::default(),
            thread: Cell::new(platform::thread()),
            errno: Cell::new(platform::errno()),
            poisoned: Cell::new(false),
        }
    }

    /// Notes the thread that has just taken the engine lock, and fails if it may not use the
    /// engine.
    pub fn admit(&self, thread: usize) -> Fallible {
        self.continuations.admit(thread)?;
        self.thread.set(thread);
        self.errno.set(platform::errno());
        Ok(())
    }

    /// If so, the thread need not be admitted again.
    #[inline(always)]
    pub fn was_last_used_by(&self, thread: usize) -> bool {
        self.thread.get() == thread
    }

    /// To be held while the library computes or calls the system, and not while a handler runs.
    #[inline(always)]
    pub fn isolate(&self) -> Isolation {
        Isolation::enter(self.keep_errno())
    }

    #[inline(always)]
    pub fn keep_errno(&self) -> KeptErrno {
        // SAFETY: only the thread that was last admitted uses the engine.
        unsafe { KeptErrno::at(self.errno.get()) }
    }

    /// Borrows the state. That fails in a payload's `release`, a predicate or a logger, which are
    /// the only host code that runs while it is borrowed, and after a panic.
    #[inline(always)]
    pub fn state(&self) -> Fallible<RefMut<'_, State>> {
        self.state.try_borrow_mut().map_err(|_| self.refusal())
    }

    #[inline(always)]
    pub fn handler_of(&self, event: &Event) -> Option<Handler> {
        // SAFETY: the handlers are not changed while this looks at them.
        let handlers = unsafe { self.handlers.try_borrow_unguarded() }.ok()?;
        handlers.of(event).copied()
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

    /// Makes every later call fail, after a panic. It leaves the state borrowed for good, so that
    /// the hot path needs no test of its own for this.
    #[cold]
    pub fn poison(&self) {
        self.poisoned.set(true);
        std::mem::forget(self.state.try_borrow_mut());
    }

    #[inline(always)]
    pub fn discard(&self, payload: Payload) -> Fallible {
        if payload.contents().is_some() {
            return self.recycle(payload);
        }
        // There is nothing to drop, which the optimiser does not always see.
        std::mem::forget(payload);
        Ok(())
    }

    #[cold]
    #[inline(never)]
    fn recycle(&self, payload: Payload) -> Fallible {
        let engine = &mut self.state()?.engine;
        engine.queue.prefetch_payloads(&payload);
        engine.buffers.recycle(payload);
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
