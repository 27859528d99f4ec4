//! Where a C process goes on after a wait: on its own stack, or in another call of its body.
//!
//! Nothing is borrowed across a switch of stacks, and no stack is ever unwound: a process is ended
//! by making its waits return, so that it returns by itself.

use std::{
    cell::{Cell, RefCell},
    ffi::c_void,
    mem,
};

use corosensei::{Coroutine, CoroutineResult, Yielder};

use super::{
    engine::cuesim_engine,
    guard::{Depth, Inside},
    hosted::{Callback, Hosted},
    platform,
    stack::{Stack, Stacks},
    status::*,
};
use crate::{
    event::{Contents, Handover, Timed},
    process::{ProcessId, Resumption, Seat, Verdict, WaitId},
};

pub(super) type Body = Callback<extern "C" fn(*mut cuesim_engine, *mut c_void) -> i32>;

pub(super) enum Continuation {
    Stack(Coroutine<Option<WaitId>, Pause, i32, Stack>),
    /// Dropping the handover releases the body's state.
    Call(
        Body,
        #[expect(dead_code, reason = "held for its drop")] Option<Handover>,
    ),
}

/// Why a process gives up control without returning.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Pause {
    Wait,
    ForGood,
}

/// How the running process can be suspended.
#[derive(Clone, Copy, Default)]
enum Running {
    #[default]
    Stackless,
    /// A stackless process that is on its way out of its body.
    Paused(Pause),
    OnStack(*const Yielder<Option<WaitId>, Pause>),
}

#[derive(Default)]
pub(super) struct Continuations {
    /// By seat. That of the running process is taken out meanwhile.
    suspended: RefCell<Vec<Option<Continuation>>>,
    running: Cell<Running>,
    /// The depth of the running call, at which a process is the innermost callback.
    depth: Cell<Option<Depth>>,
    /// How many stacks have been started and not finished, and on which thread.
    pinned: Cell<(usize, usize)>,
    pub stacks: RefCell<Stacks>,
}

impl Continuations {
    /// A suspended stack may hold addresses of its thread's own variables.
    pub fn admit(&self, thread: usize) -> Fallible {
        match self.pinned.get() {
            (1.., owner) if owner != thread => Err(Failure::new(
                CUESIM_ERROR_BUSY,
                "the engine has processes suspended on another thread, and only that one can use it",
            )),
            _ => Ok(()),
        }
    }

    /// Begins a call that may resume processes.
    #[inline(always)]
    pub fn enter(&self) -> Inside {
        let inside = Inside::enter();
        self.depth.set(Some(inside.depth()));
        inside
    }

    pub fn keep(&self, seat: Seat, continuation: Continuation) {
        let mut suspended = self.suspended.borrow_mut();
        if suspended.len() <= seat.index() {
            suspended.resize_with(seat.index() + 1, || None);
        }
        suspended[seat.index()] = Some(continuation);
    }

    /// Fails unless the running process, whose seat this is, can be suspended from where it is.
    #[inline(always)]
    pub fn check_wait(&self, _: Seat) -> Fallible {
        let cause = match self.running.get() {
            Running::Paused(_) => "the process is already waiting: a stackless one must now return",
            // SAFETY: a process is running, so this thread is in the call that set the depth.
            _ if self
                .depth
                .get()
                .is_some_and(|depth| unsafe { depth.is_current() }) =>
            {
                return Ok(());
            }
            _ => "a process cannot wait from within another callback",
        };
        Err(Failure::new(CUESIM_ERROR_STATE, cause))
    }

    /// Suspends the running process until its wait is over, and gives that wait unless it was an
    /// unbroken nap. `None` if the process has no stack, and so has to return instead.
    #[inline(always)]
    pub fn suspend(&self, pause: Pause) -> Option<Option<WaitId>> {
        let Running::OnStack(yielder) = self.running.get() else {
            self.running.set(Running::Paused(pause));
            return None;
        };
        // SAFETY: the yielder is that of the stack we are on, as `check_wait` has made sure.
        let wait = unsafe { (*yielder).suspend(pause) };
        self.running.set(Running::OnStack(yielder));
        Some(wait)
    }

    fn retire(&self, continuation: Continuation) {
        if let Continuation::Stack(mut coroutine) = continuation {
            if coroutine.started() {
                self.pinned.update(|(count, thread)| (count - 1, thread));
            }
            // SAFETY: our frames on an abandoned stack own nothing. The host's are its own affair.
            unsafe { coroutine.force_reset() };
            self.stacks.borrow_mut().give_back(coroutine.into_stack());
        }
    }
}

impl Drop for Continuations {
    fn drop(&mut self) {
        self.suspended
            .take()
            .into_iter()
            .flatten()
            .for_each(|left| self.retire(left));
    }
}

impl Hosted {
    pub fn on_stack(&self, Body { function, user }: Body) -> Fallible<Continuation> {
        let stack = self.continuations.stacks.borrow_mut().take()?;
        let hosted: *const Self = self;
        Ok(Continuation::Stack(Coroutine::with_stack(
            stack,
            move |yielder, _| {
                // SAFETY: an engine never moves, and only the engine resumes its processes.
                let Self {
                    continuations,
                    handle,
                    ..
                } = unsafe { &*hosted };
                continuations
                    .pinned
                    .update(|(count, _)| (count + 1, platform::thread()));
                continuations.running.set(Running::OnStack(yielder));
                function(*handle, user)
            },
        )))
    }

    /// Runs a process until it waits or returns. If it fails, this gives its id and its code.
    #[inline(always)]
    pub fn resume(&self, resumption: Resumption) -> Fallible<Option<(ProcessId, i32)>> {
        let (seat, suspended) = (resumption.seat(), &self.continuations.suspended);
        let mut continuation = suspended.borrow_mut()[seat.index()]
            .take()
            .expect("it is suspended");
        let progress = match (&mut continuation, resumption) {
            (_, Resumption::Drop(_)) => CoroutineResult::Return(0),
            (Continuation::Stack(coroutine), _) => coroutine.resume(match resumption {
                Resumption::Continue(_, wait) => Some(wait),
                _ => None,
            }),
            (Continuation::Call(body, _), _) => self.call_again(*body, resumption)?,
        };
        match progress {
            CoroutineResult::Yield(Pause::Wait) => {
                suspended.borrow_mut()[seat.index()] = Some(continuation);
                self.state()?.processes.current = None;
                Ok(None)
            }
            _ => self.finish(seat, continuation, progress.as_return().unwrap_or(0)),
        }
    }

    fn call_again(
        &self,
        body: Body,
        resumption: Resumption,
    ) -> Fallible<CoroutineResult<Pause, i32>> {
        if let Resumption::Continue(_, wait) = resumption {
            self.collect(wait)?;
        }
        let running = &self.continuations.running;
        running.set(Running::Stackless);
        Ok(
            match ((body.function)(self.handle, body.user), running.take()) {
                (0, Running::Paused(pause)) => CoroutineResult::Yield(pause),
                (code, _) => CoroutineResult::Return(code),
            },
        )
    }

    #[inline(never)]
    fn finish(
        &self,
        seat: Seat,
        continuation: Continuation,
        code: i32,
    ) -> Fallible<Option<(ProcessId, i32)>> {
        // What a stackless process releases may give back units in its name, but cannot wait.
        self.continuations
            .running
            .set(Running::Paused(Pause::ForGood));
        self.continuations.retire(continuation);
        let state = &mut *self.state()?;
        let id = state.processes.id(seat);
        let cancelled = state.processes.finish(&mut state.engine, seat);
        state.processes.current = None;
        Ok((code != 0 && !cancelled).then_some((id, code)))
    }

    /// Closes a wait that is over. A payload that was not put stays the host's.
    pub fn collect(&self, wait: WaitId) -> Fallible<Verdict> {
        let state = &mut *self.state()?;
        Ok(state
            .processes
            .collect(&mut state.engine, wait, |unsent: Timed| {
                if let Some(Contents::Handed(handover)) = unsent.event.payload.into_contents() {
                    mem::forget(handover);
                }
            }))
    }

    /// Cancels each process in the order of ids, and lets it clean up.
    pub fn end_processes(&self) {
        let _inside = self.continuations.enter();
        while let Ok(live @ [_, ..]) = self.state().map(|state| state.processes.live()).as_deref() {
            for &id in live {
                let evicted = self.state().map(|mut state| {
                    let state = &mut *state;
                    state.processes.evict(&mut state.engine, id)
                });
                if let Ok(Some(resumption)) = evicted {
                    drop(self.resume(resumption));
                }
            }
        }
    }
}
