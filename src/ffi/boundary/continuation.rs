//! Where a C process goes on after a wait: on its own stack, or in another call of its body.
//!
//! Nothing is borrowed across a switch of stacks, and no stack is ever unwound: a process is ended
//! by making its waits return, so that it returns by itself.

use std::{
    cell::{Cell, RefCell, RefMut},
    ffi::c_void,
};

use prefetch_index::prefetch_index;

use super::{
    callback::{Callback, cuesim_engine},
    depth::{CallScope, Depth},
    fiber::{Fiber, Link, Progress},
    stack::{Extent, Stack, Stacks},
    status::*,
};
use crate::{
    event::{Handover, Time},
    hint::require,
    process::{ProcessSlot, WaitId, sleeper},
    sim::State,
};

/// With more processes than this, their stacks no longer stay in the cache between wake-ups, and
/// prefetching pays.
const PREFETCH_THRESHOLD: usize = 256;
/// How many events ahead a process's own entries are fetched, and its stack.
const LOOKAHEAD: (usize, usize) = (8, 4);

pub(crate) type Body = Callback<extern "C" fn(*mut cuesim_engine, *mut c_void) -> i32>;

#[derive(Clone, Copy)]
pub(crate) enum Continuation {
    Stack(Fiber),
    Call(Body),
}

/// The memory that a process owns until it ends.
pub(crate) enum ProcessMemory {
    Stack(Stack),
    /// Dropping this releases a stackless body's state.
    State(#[expect(dead_code, reason = "held for its drop")] Option<Handover>),
}

/// How the running process can be suspended.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum Running {
    #[default]
    OnStack,
    Stackless,
    /// A stackless process that has begun a wait, and has yet to return from its body.
    Leaving(Progress),
}

#[derive(Default)]
pub(crate) struct Continuations {
    /// Indexed by process slot, as is `memory`. A vacant slot has no memory, and a stale entry
    /// here.
    pub(super) entries: RefCell<Vec<Cell<Continuation>>>,
    memory: RefCell<Vec<Option<ProcessMemory>>>,
    pub(super) link: Link,
    pub(super) running: Cell<Running>,
    /// The wait for which the running fiber was resumed. `None` after a plain sleep.
    pub(super) over: Cell<Option<WaitId>>,
    /// The depth of the running call, at which a process is the innermost callback.
    depth: Cell<Option<Depth>>,
    /// How many stacks have been started and not finished, and on which thread.
    pub(super) pinned: Cell<(usize, usize)>,
    pub stacks: RefCell<Stacks>,
}

impl Continuations {
    /// Fails if processes are suspended on another thread, since a suspended stack may hold the
    /// addresses of that thread's own variables.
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
    pub fn enter(&self) -> CallScope {
        let scope = CallScope::enter();
        self.depth.set(Some(scope.depth()));
        scope
    }

    /// Stores a new process's continuation. A slot that is new is always the next in order.
    pub fn keep(&self, slot: ProcessSlot, (entry, owned): (Continuation, ProcessMemory)) {
        let (mut entries, mut memory) = (self.entries.borrow_mut(), self.memory.borrow_mut());
        if slot.index() == entries.len() {
            entries.push(entry.into());
            memory.push(None);
        }
        (entries[slot.index()], memory[slot.index()]) = (entry.into(), Some(owned));
    }

    /// Fails unless the running process can be suspended from where it is.
    #[inline(always)]
    pub fn check_wait(&self) -> Fallible {
        let cause = match self.running.get() {
            Running::Leaving(_) => {
                "the process is already waiting: a stackless one must now return"
            }
            _ if self.is_innermost() => return Ok(()),
            _ => "a process cannot wait from within another callback",
        };
        Err(Failure::new(CUESIM_ERROR_STATE, cause))
    }

    /// Whether the running process has a stack, and passes `check_wait`.
    #[inline(always)]
    pub fn can_switch(&self) -> bool {
        self.running.get() == Running::OnStack && self.is_innermost()
    }

    #[inline(always)]
    fn is_innermost(&self) -> bool {
        // SAFETY: a process is running, so this thread is in the call that set the depth.
        (self.depth.get()).is_some_and(|depth| unsafe { depth.is_current() })
    }

    /// The fast path of a sleep that ends after another process wakes, for a plain sleeper that
    /// `can_switch`. It gives what `suspend` does or, with `None`, has done nothing. It neither
    /// allocates nor panics.
    #[inline(always)]
    pub fn try_sleep_fast(
        &self,
        mut state: RefMut<'_, State>,
        slot: ProcessSlot,
        until: Time,
    ) -> Option<Option<WaitId>> {
        // SAFETY: as in `suspend`.
        let entries = unsafe { &*self.entries.as_ptr() }.as_slice();
        let own = fiber(entries.get(slot.index())?)?;
        let State {
            engine, processes, ..
        } = &mut *state;
        let next = processes.try_sleep_and_wake_next(
            engine,
            slot,
            until,
            #[inline(always)]
            |next| self.resumable(entries, next),
        )?;
        // SAFETY: as in `suspend`.
        unsafe { self.hand_over(state, entries, own, next) };
        Some(self.over.get())
    }

    /// The fiber of a process, if the running one may go straight to it.
    #[inline(always)]
    fn resumable(&self, entries: &[Cell<Continuation>], slot: ProcessSlot) -> Option<*mut Fiber> {
        require(self.link.can_hand_over())?;
        fiber(entries.get(slot.index())?)
    }

    /// # Safety
    /// The caller is on the stack of `own`, and `next` is that of a process whose wait is over.
    #[inline(always)]
    unsafe fn hand_over(
        &self,
        state: RefMut<'_, State>,
        entries: &[Cell<Continuation>],
        own: *mut Fiber,
        (next, over): (*mut Fiber, Option<WaitId>),
    ) {
        self.over.set(over);
        prefetch(entries, &state);
        drop(state);
        // SAFETY: as the caller says.
        unsafe { self.link.hand_over(own, next) };
    }

    /// Suspends the running process until its wait is over. Gives `Some` of the wait to collect,
    /// which a plain sleep lacks, or `None` if the process has no stack and has to return instead.
    ///
    /// If the next event only resumes a process with a stack, this switches straight to that
    /// process (symmetric transfer), and not by way of the run loop.
    #[inline(always)]
    pub fn suspend(
        &self,
        mut state: RefMut<'_, State>,
        slot: ProcessSlot,
        progress: Progress,
    ) -> Option<Option<WaitId>> {
        // SAFETY: the entries are borrowed mutably only within `keep`, and these are not used
        // after the switch.
        let entries = unsafe { &*self.entries.as_ptr() }.as_slice();
        let Some(own) = fiber(&entries[slot.index()]) else {
            self.running.set(Running::Leaving(progress));
            return None;
        };
        if progress == Progress::Waiting
            && let Some(next) = state.wake_next(|next| self.resumable(entries, next))
        {
            // SAFETY: we are on the running fiber's stack, as `check_wait` has made sure, and a
            // waiting process is live.
            unsafe { self.hand_over(state, entries, own, next) };
        } else {
            drop(state);
            // SAFETY: as above.
            unsafe { self.link.suspend(own, progress) };
        }
        Some(self.over.get())
    }

    pub(super) fn stack_of(&self, slot: ProcessSlot) -> Extent {
        match &self.memory.borrow()[slot.index()] {
            Some(ProcessMemory::Stack(stack)) => stack.extent,
            _ => unreachable!("a fiber has a stack"),
        }
    }

    pub(super) fn retire(&self, slot: usize) {
        let (entry, owned) = (
            self.entries.borrow()[slot].get(),
            self.memory.borrow_mut()[slot].take(),
        );
        if let (Continuation::Stack(fiber), Some(ProcessMemory::Stack(stack))) = (entry, owned) {
            // SAFETY: the process has returned or been abandoned, and its slot is now vacant.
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
pub(super) fn prefetch(entries: &[Cell<Continuation>], state: &State) {
    if entries.len() > PREFETCH_THRESHOLD {
        prefetch_upcoming(entries, state);
    }
}

#[cold]
#[inline(never)]
fn prefetch_upcoming(entries: &[Cell<Continuation>], state: &State) {
    let queue = &state.engine.queue;
    for slot in queue.upcoming(LOOKAHEAD.0).filter_map(|it| sleeper(&it)) {
        state.processes.prefetch(slot);
        prefetch_index(entries, slot.index());
    }
    for slot in queue.upcoming(LOOKAHEAD.1).filter_map(|it| sleeper(&it)) {
        if let Continuation::Stack(fiber) = entries[slot.index()].get() {
            fiber.prefetch();
        }
    }
}

impl Drop for Continuations {
    fn drop(&mut self) {
        (0..self.entries.get_mut().len()).for_each(|slot| self.retire(slot));
    }
}
