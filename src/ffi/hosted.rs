//! An engine as a C host sees it: the simulation's state, and the host's callbacks beside it.
//!
//! The state is borrowed only for the length of one operation, and never while a handler runs.

use std::{
    cell::{Cell, RefCell, RefMut},
    ffi::c_void,
};

use super::{
    continuation::Continuations,
    engine::cuesim_engine,
    event::{cuesim_event, cuesim_handler},
    gate::{self, Pass},
    guard::catch,
    handle::{Token, poisoned},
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
            poisoned: Cell::new(false),
        })?;
        Ok(token.into_handle())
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

/// Runs the body of an entry point that takes an engine. The host's floating-point traps stay on:
/// a body with arithmetic of its own to do wraps that in `platform::without_traps`.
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

/// As [`with_pass`], for a body that changes the host's callbacks or calls them.
#[inline(always)]
pub(super) fn with_engine(
    call: &str,
    engine: *const cuesim_engine,
    body: impl FnOnce(&Hosted) -> Fallible,
) -> cuesim_status {
    with_pass(call, engine, |pass| {
        drop(pass.engine().state()?);
        body(pass.engine())
    })
}

/// As [`with_pass`], for a body that needs only the state.
#[inline(always)]
pub(super) fn with_state(
    call: &str,
    engine: *const cuesim_engine,
    body: impl FnOnce(&mut State) -> Fallible,
) -> cuesim_status {
    with_pass(call, engine, |pass| body(&mut *pass.engine().state()?))
}

/// Tries the usual case of a call from a handler, with no guard: `body` must not panic or call the
/// host. With `None` it has changed nothing, and the call is to be made in full.
#[inline(always)]
pub(super) fn at_once<T>(
    engine: *const cuesim_engine,
    body: impl FnOnce(&mut State) -> Option<T>,
) -> Option<T> {
    let pass = Pass::held(Token(engine.addr()))?;
    body(&mut *pass.engine().state.try_borrow_mut().ok()?)
}
