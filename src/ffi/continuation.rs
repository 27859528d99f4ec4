//! Where a C process goes on after a wait: on its own stack, or in another call of its body.
//!
//! Nothing is borrowed across a switch of stacks, and no stack is ever unwound: a process is ended
//! by making its waits return, so that it returns by itself.

use std::{
    cell::{Cell, RefCell, RefMut},
    ffi::c_void,
    mem,
};

use prefetch_index::prefetch_index;

use super::{
    engine::cuesim_engine,
    fiber::{Fiber, Link, Progress},
    guard::{Depth, Inside},
    hosted::{Callback, Hosted},
    platform,
    stack::{Extent, Stack, Stacks},
    status::*,
};
use crate::{
    event::{Contents, Handover, Timed},
    process::{ProcessId, Resumption, Seat, Verdict, WaitId, napper},
    sim::State,
};

/// With more processes than this, their stacks no longer stay in the cache between wake-ups.
const CROWD: usize = 256;
/// How many events ahead a process's own entries are fetched, and its stack.
const LOOKAHEAD: (usize, usize) = (8, 4);

pub(super) type Body = Callback<extern "C" fn(*mut cuesim_engine, *mut c_void) -> i32>;

#[derive(Clone, Copy)]
pub(super) enum Continuation {
    Stack(Fiber),
    Call(Body),
}

/// What a process has until it ends.
pub(super) enum Belongings {
    Stack(Stack),
    /// Dropping this releases a stackless body's state.
    State(#[expect(dead_code, reason = "held for its drop")] Option<Handover>),
}

/// How the running process can be suspended.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Running {
    #[default]
    OnStack,
    Stackless,
    /// A stackless process that is on its way out of its body.
    Leaving(Progress),
}

#[derive(Default)]
pub(super) struct Continuations {
    /// By seat, as are `belongings`. A vacant seat has no belongings, and a stale entry here.
    entries: RefCell<Vec<Cell<Continuation>>>,
    belongings: RefCell<Vec<Option<Belongings>>>,
    link: Link,
    running: Cell<Running>,
    /// The wait for which the running fiber was resumed, unless that was an unbroken nap.
    over: Cell<Option<WaitId>>,
    /// The depth of the running call, at which a process is the innermost callback.
    depth: Cell<Option<Depth>>,
    /// How many stacks have been started and not finished, and on which thread.
    pinned: Cell<(usize, usize)>,
    pub stacks: RefCell<Stacks>,
}

impl Continuations {
    /// A suspended stack may hold addresses of its thread's own variables.
    #[inline(always)]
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

    /// Takes on a new process. Seats are first used in their order.
    pub fn keep(&self, seat: Seat, (entry, owned): (Continuation, Belongings)) {
        let (mut entries, mut belongings) =
            (self.entries.borrow_mut(), self.belongings.borrow_mut());
        if seat.index() == entries.len() {
            entries.push(entry.into());
            belongings.push(None);
        }
        (entries[seat.index()], belongings[seat.index()]) = (entry.into(), Some(owned));
    }

    /// Fails unless the running process can be suspended from where it is.
    #[inline(always)]
    pub fn check_wait(&self) -> Fallible {
        let cause = match self.running.get() {
            Running::Leaving(_) => {
                "the process is already waiting: a stackless one must now return"
            }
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

    #[inline(always)]
    pub fn is_on_stack(&self) -> bool {
        self.running.get() == Running::OnStack
    }

    /// Suspends the running process until its wait is over, and gives that wait unless it was an
    /// unbroken nap. `None` if the process has no stack, and so has to return instead.
    ///
    /// If the next event ends the nap of a process with a stack, it goes straight there.
    #[inline(always)]
    pub fn suspend(
        &self,
        mut state: RefMut<'_, State>,
        seat: Seat,
        progress: Progress,
    ) -> Option<Option<WaitId>> {
        // SAFETY: the entries are borrowed mutably only within `keep`, and these are not used
        // after the switch.
        let entries = unsafe { &*self.entries.as_ptr() }.as_slice();
        let Some(own) = fiber(&entries[seat.index()]) else {
            self.running.set(Running::Leaving(progress));
            return None;
        };
        if progress == Progress::Waiting
            && self.link.can_hand_over()
            && let Some(next) = state.wake_napper(|seat| fiber(entries.get(seat.index())?))
        {
            self.over.set(None);
            prefetch(entries, &state);
            drop(state);
            // SAFETY: we are on the running fiber's stack, as `check_wait` has made sure, and a
            // napper is live.
            unsafe { self.link.hand_over(own, next) };
        } else {
            drop(state);
            // SAFETY: as above.
            unsafe { self.link.suspend(own, progress) };
        }
        Some(self.over.get())
    }

    fn stack_of(&self, seat: Seat) -> Extent {
        match &self.belongings.borrow()[seat.index()] {
            Some(Belongings::Stack(stack)) => stack.extent,
            _ => unreachable!("a fiber has a stack"),
        }
    }

    fn retire(&self, seat: usize) {
        let (entry, owned) = (
            self.entries.borrow()[seat].get(),
            self.belongings.borrow_mut()[seat].take(),
        );
        if let (Continuation::Stack(fiber), Some(Belongings::Stack(stack))) = (entry, owned) {
            // SAFETY: the process has returned or been abandoned, and its seat is now vacant.
            unsafe { self.link.forget(fiber, &stack) };
            self.stacks.borrow_mut().give_back(stack);
        }
    }
}

/// Where a process's fiber is kept, if it has one.
#[inline(always)]
fn fiber(entry: &Cell<Continuation>) -> Option<*mut Fiber> {
    // SAFETY: nothing else refers to what a cell holds.
    match unsafe { &mut *entry.as_ptr() } {
        Continuation::Stack(fiber) => Some(fiber),
        Continuation::Call(_) => None,
    }
}

/// Hides the cache misses of the processes that wake next.
#[inline(always)]
fn prefetch(entries: &[Cell<Continuation>], state: &State) {
    if entries.len() > CROWD {
        prefetch_crowd(entries, state);
    }
}

#[inline(never)]
fn prefetch_crowd(entries: &[Cell<Continuation>], state: &State) {
    let queue = &state.engine.queue;
    for seat in queue.nearing(LOOKAHEAD.0).filter_map(|it| napper(&it)) {
        state.processes.prefetch(seat);
        prefetch_index(entries, seat.index());
    }
    for seat in queue.nearing(LOOKAHEAD.1).filter_map(|it| napper(&it)) {
        if let Continuation::Stack(fiber) = entries[seat.index()].get() {
            fiber.prefetch();
        }
    }
}

impl Drop for Continuations {
    fn drop(&mut self) {
        (0..self.entries.get_mut().len()).for_each(|seat| self.retire(seat));
    }
}

impl Hosted {
    pub fn on_stack(&self, body: Body) -> Fallible<(Continuation, Belongings)> {
        let stack = self.continuations.stacks.borrow_mut().take()?;
        // SAFETY: an engine never moves, and the process keeps the stack until it is retired.
        let fiber = unsafe {
            (self.continuations.link).fiber(&stack, body.function, (self.handle, body.user))
        };
        Ok((Continuation::Stack(fiber), Belongings::Stack(stack)))
    }

    /// Runs a process until it waits or returns. If it fails, this gives its id and its code.
    #[inline(always)]
    pub fn resume(&self, resumption: Resumption) -> Fallible<Option<(ProcessId, i32)>> {
        let Continuations {
            entries,
            link,
            over,
            pinned,
            ..
        } = &self.continuations;
        let seat = resumption.seat();
        prefetch(&entries.borrow(), &*self.state()?);
        over.set(match resumption {
            Resumption::Continue(_, wait) => Some(wait),
            Resumption::Drop(_) => return self.finish(0),
            Resumption::Start(_) | Resumption::Awake(_) => None,
        });
        let entry = entries.borrow()[seat.index()].get();
        let progress = match entry {
            Continuation::Call(body) => self.call_again(body)?,
            Continuation::Stack(fiber) => {
                if let Resumption::Start(_) = resumption {
                    pinned.update(|(count, _)| (count + 1, platform::thread()));
                    link.adopt_thread();
                }
                // SAFETY: the process is live, and its entry is from its last wait.
                let progress = unsafe { link.resume(fiber, || self.continuations.stack_of(seat)) };
                if progress != Progress::Waiting {
                    pinned.update(|(count, thread)| (count - 1, thread));
                }
                progress
            }
        };
        match progress {
            Progress::Waiting => self.state()?.processes.current = None,
            Progress::Abandoned => return self.finish(0),
            Progress::Returned(code) => return self.finish(code),
        }
        Ok(None)
    }

    #[inline(never)]
    fn call_again(&self, body: Body) -> Fallible<Progress> {
        let Continuations { running, over, .. } = &self.continuations;
        over.get().map(|wait| self.collect(wait)).transpose()?;
        running.set(Running::Stackless);
        Ok(
            match ((body.function)(self.handle, body.user), running.take()) {
                (0, Running::Leaving(progress)) => progress,
                (code, _) => Progress::Returned(code),
            },
        )
    }

    /// Removes the running process, which may not be the one that was resumed.
    #[inline(never)]
    fn finish(&self, code: i32) -> Fallible<Option<(ProcessId, i32)>> {
        let seat = self.state()?.processes.current;
        let seat = seat.expect("a process is running");
        // What a stackless process releases may give back units in its name, but cannot wait.
        let running = &self.continuations.running;
        running.set(Running::Leaving(Progress::Abandoned));
        self.continuations.retire(seat.index());
        running.take();
        let _guest = self.guest();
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
