//! Futures as processes. Each is polled only by an event, in the engine's one order.

use std::{
    cell::RefCell,
    collections::HashMap,
    pin::Pin,
    task::{self, Poll, Waker},
};

use super::{Context, Error, Failure, waker::Wakers};
use crate::{
    event::ComponentId,
    process::{ProcessId, ProcessSlot, Resumption, WaitId},
    sim::State,
};

type Body = Pin<Box<dyn Future<Output = Result<(), Failure>>>>;

/// Who has to hear that a wait is over, besides its process.
enum Listener {
    /// A combinator, which polls only the futures whose wakers were called.
    Combinator(Waker),
    /// Nobody: it is a wake-up from outside, and no future will collect it.
    Nobody,
}

#[derive(Default)]
pub(super) struct Executor {
    /// Indexed by process slot. The running process's body is taken out while it is polled.
    bodies: RefCell<Vec<Option<Body>>>,
    /// By the wait's index. Most waits have none.
    listeners: RefCell<HashMap<usize, Listener>>,
    wakers: Wakers,
}

impl Executor {
    /// Sees to it that `waker` is called when the wait is over.
    #[inline]
    pub fn listen(&self, wait: WaitId, waker: &Waker) {
        if self.wakers.is_lent(waker) {
            self.forget(wait);
        } else {
            self.set_listener(wait, Listener::Combinator(waker.clone()));
        }
    }

    fn set_listener(&self, wait: WaitId, listener: Listener) {
        let _old = self.listeners.borrow_mut().insert(wait.index(), listener);
    }

    #[inline]
    pub fn forget(&self, wait: WaitId) {
        self.take_listener(wait);
    }

    #[inline]
    fn take_listener(&self, wait: WaitId) -> Option<Listener> {
        let mut listeners = self.listeners.borrow_mut();
        if listeners.is_empty() {
            return None;
        }
        listeners.remove(&wait.index())
    }
}

impl Context {
    /// Queues the start of a process of `component` for now. It needs no stack of its own.
    ///
    /// It may await any future that the model itself completes, such as a channel's. A waker that
    /// is called queues a wake-up for the present instant. An error that it returns stops the run,
    /// unless it had been cancelled.
    pub fn spawn<F>(
        &self,
        component: ComponentId,
        body: impl FnOnce(Context) -> F,
    ) -> Result<ProcessId, Error>
    where
        F: Future<Output = Result<(), Failure>> + 'static,
    {
        self.state().engine.components.check(component)?;
        Ok(self.add_process(component, Box::pin(body(self.clone()))))
    }

    fn add_process(&self, component: ComponentId, body: Body) -> ProcessId {
        let state = &mut *self.state();
        let (id, slot) = state.processes.spawn(&mut state.engine, component);
        let mut bodies = self.0.executor.bodies.borrow_mut();
        if bodies.len() <= slot.index() {
            bodies.resize_with(slot.index() + 1, || None);
        }
        bodies[slot.index()] = Some(body);
        id
    }

    /// The process that is running.
    pub fn process(&self) -> Option<ProcessId> {
        let processes = &self.state().processes;
        processes.current.map(|slot| processes.id(slot))
    }

    /// Whether a process has been spawned and has not ended.
    pub fn is_alive(&self, process: ProcessId) -> bool {
        self.state().processes.is_live(process)
    }

    /// Ends one wait of a live process with [`Error::Interrupted`]: the oldest that it is in, or
    /// else its next that would block.
    pub fn interrupt(&self, process: ProcessId, code: i64) -> Result<(), Error> {
        let state = &mut *self.state();
        Ok((state.processes).interrupt(&mut state.engine, process, code)?)
    }

    /// Ends a process, as dropping the simulation does. Its waits give [`Error::Cancelled`], so
    /// that it cleans up and returns. If it has not started, or awaits anything else, it is dropped.
    pub fn cancel_process(&self, process: ProcessId) -> Result<(), Error> {
        let state = &mut *self.state();
        state.processes.cancel(&mut state.engine, process)?;
        if state.processes.current != state.processes.find(process)? {
            self.ensure_wake_up(state, process);
        }
        Ok(())
    }

    /// A line for each live process, saying what it waits for and since when.
    pub fn process_report(&self) -> Vec<String> {
        self.state().process_report()
    }

    /// Makes sure that a live process is polled in this instant.
    fn ensure_wake_up(&self, state: &mut State, process: ProcessId) {
        if let Ok(Some(slot)) = state.processes.find(process)
            && !state.processes.is_due(slot)
        {
            let wait = state.processes.queue_wake_up(&mut state.engine, slot);
            self.0.executor.set_listener(wait, Listener::Nobody);
        }
    }

    /// Turns the calls of wakers into wake-ups.
    #[inline]
    pub(in crate::sim) fn process_waker_calls(&self) {
        let wakers = &self.0.executor.wakers;
        if wakers.have_calls() {
            for process in wakers.take_calls() {
                self.ensure_wake_up(&mut self.state(), process);
            }
        }
    }

    /// Polls a process. If it fails, this gives its id and its error.
    #[inline]
    pub(in crate::sim) fn resume(&self, resumption: Resumption) -> Option<(ProcessId, Failure)> {
        let slot = resumption.slot();
        let Executor { bodies, wakers, .. } = &self.0.executor;
        let id = self.state().processes.id(slot);
        if let Resumption::Continue(_, wait) = resumption {
            self.tell_listener(id, wait);
        }
        // A process that panicked has no body left.
        let body = bodies.borrow_mut()[slot.index()].take();
        let Some(mut body) = body.filter(|_| !matches!(resumption, Resumption::Drop(_))) else {
            self.state().conclude_process(slot);
            self.finish(slot);
            return None;
        };
        let poll = |waker: &Waker| body.as_mut().poll(&mut task::Context::from_waker(waker));
        let (progress, is_waker_kept) = wakers.lend(id, poll);
        self.process_waker_calls();
        let failure = match progress {
            Poll::Ready(result) => result.err(),
            Poll::Pending if self.state().processes.is_cancelled_and_idle(slot) => None,
            Poll::Pending => {
                bodies.borrow_mut()[slot.index()] = Some(body);
                let processes = &mut self.state().processes;
                processes.current = None;
                processes.note_waker(slot, is_waker_kept);
                return None;
            }
        };
        drop(body);
        let is_unseen = self.state().conclude_process(slot);
        let cancelled = self.finish(slot);
        let unseen = || self.process_failure(id).map(Failure::from);
        let failure = failure.or_else(|| is_unseen.then(unseen)?);
        failure.filter(|_| !cancelled).map(|failure| (id, failure))
    }

    #[inline]
    fn tell_listener(&self, process: ProcessId, wait: WaitId) {
        let executor = &self.0.executor;
        match executor.take_listener(wait) {
            Some(Listener::Combinator(waker)) => {
                waker.wake();
                executor.wakers.forget_calls(process);
            }
            Some(Listener::Nobody) => {
                let state = &mut *self.state();
                state.processes.discard(&mut state.engine, wait);
            }
            None => {}
        }
    }

    /// True if the process had been cancelled.
    fn finish(&self, slot: ProcessSlot) -> bool {
        let waits = self.state().processes.waits_of(slot).to_vec();
        waits.into_iter().for_each(|wait| self.withdraw(wait));
        let state = &mut *self.state();
        state.processes.current = None;
        state.processes.finish(&mut state.engine, slot)
    }

    /// Closes a wait that nobody will collect.
    pub(super) fn withdraw(&self, wait: WaitId) {
        self.0.executor.forget(wait);
        let _parcel = self.state().processes.take_message(wait);
        let state = &mut *self.state();
        state.processes.discard(&mut state.engine, wait);
    }

    /// Cancels each process in the order of ids, and lets it clean up, unless a panic is under way.
    pub(super) fn end_processes(&self) {
        while let live @ [_, ..] = &{ self.state().processes.live() }[..] {
            for &id in live {
                if let Some(resumption) = self.cancel_and_resume(id) {
                    self.resume(resumption);
                }
            }
        }
    }

    fn cancel_and_resume(&self, id: ProcessId) -> Option<Resumption> {
        let state = &mut *self.state();
        let slot = state.processes.find(id).ok()??;
        if std::thread::panicking() {
            return Some(Resumption::Drop(slot));
        }
        state.processes.cancel(&mut state.engine, id).ok()?;
        self.ensure_wake_up(state, id);
        state.processes.resume_now(&mut state.engine, slot)
    }
}
