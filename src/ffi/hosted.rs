//! An engine as a C host sees it: the simulation's state, and the host's callbacks beside it.
//!
//! The state is borrowed only for the length of one operation, and never while a handler runs.

use std::{
    cell::{Cell, RefCell, RefMut},
    ffi::{c_int, c_void},
    ptr::NonNull,
};

use super::{
    continuation::Continuations,
    engine::cuesim_engine,
    event::{cuesim_event, cuesim_handler},
    float,
    gate::{self, Pass},
    guard::catch,
    guest::{Guest, KeptErrno},
    handle::{Token, poisoned},
    platform,
    status::*,
};
use crate::{
    event::Payload,
    sim::{Handlers, State},
};

/// A C function and the pointer that it is given back.
#[derive(Clone, Copy)]
pub(super) struct Callback<F> {
    pub function: F,
    pub user: *mut c_void,
}

pub(super) type Handler =
    Callback<extern "C" fn(*mut cuesim_engine, *const cuesim_event, *mut c_void) -> i32>;

impl Handler {
    pub fn new(function: cuesim_handler, user: *mut c_void) -> Option<Self> {
        function.map(|function| Self { function, user })
    }
}

pub(super) struct Hosted {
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

impl Hosted {
    pub fn install(state: State, handlers: Handlers<Handler>) -> Fallible<*mut cuesim_engine> {
        let token = gate::install(|token| Self {
            handle: token.into_handle(),
            state: RefCell::new(state),
            handlers: RefCell::new(handlers),
            stepped: Cell::default(),
            continuations: Continuations::default(),
            owner: Cell::new(std::process::id()),
            thread: Cell::new(platform::thread()),
            errno: Cell::new(platform::errno()),
            poisoned: Cell::new(false),
        })?;
        Ok(token.into_handle())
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
    pub fn guest(&self) -> Guest {
        // SAFETY: only the thread that was last admitted uses the engine.
        Guest::enter(unsafe { KeptErrno::at(self.errno.get()) })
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
    fn locate(&self, failure: Failure) -> Failure {
        match self.state.try_borrow() {
            Ok(state) => failure.within(state.whereabouts()),
            Err(_) => failure,
        }
    }
}

/// Runs the body of an entry point that takes an engine. The host's floating-point control stays as
/// it is, for the sake of its handlers.
#[inline(always)]
pub(super) fn with_pass(
    call: &str,
    engine: *const cuesim_engine,
    body: impl FnOnce(&Pass) -> Fallible,
) -> cuesim_status {
    let pass = match Pass::take(Token(engine.addr())) {
        Ok(pass) => pass,
        Err(failure) => return failure.report(call),
    };
    let hosted = pass.engine();
    match catch(|| body(&pass), || hosted.poison()) {
        Ok(()) => CUESIM_OK,
        Err(failure) => hosted.locate(failure).report(call),
    }
}

/// As [`with_state`], for a body that changes the host's callbacks.
#[inline(always)]
pub(super) fn with_engine(
    call: &str,
    engine: *const cuesim_engine,
    body: impl FnOnce(&Hosted) -> Fallible,
) -> cuesim_status {
    with_pass(call, engine, |pass| {
        let _guest = pass.engine().guest();
        drop(pass.engine().state()?);
        body(pass.engine())
    })
}

/// As [`with_pass`], for a body that needs only the state. The usual traps stay on: a body whose
/// arithmetic could spring one wraps that in `guest::isolated`.
#[inline(always)]
pub(super) fn with_state(
    call: &str,
    engine: *const cuesim_engine,
    body: impl FnOnce(&mut State) -> Fallible,
) -> cuesim_status {
    with_pass(call, engine, |pass| {
        let _guest = pass.engine().guest();
        body(&mut *pass.engine().state()?)
    })
}

/// Tries the usual case of a call from a handler, with no guard: `body` must not panic or call the
/// host. With `None` it has changed nothing, and the call is to be made in full.
#[inline(always)]
pub(super) fn at_once<T>(
    engine: *const cuesim_engine,
    body: impl FnOnce(&mut State) -> Option<T>,
) -> Option<T> {
    let pass = Pass::held(Token(engine.addr())).filter(|_| float::rounds_to_nearest())?;
    body(&mut *pass.engine().state.try_borrow_mut().ok()?)
}
