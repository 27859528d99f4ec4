//! Running the processes of a C engine: starting, resuming and ending them.
//!
//! The state is not borrowed while a process runs, and each process's memory is released once.

use std::mem;

use super::{
    c_engine::CEngine,
    continuation::{Body, Continuation, Continuations, ProcessMemory, Running, prefetch},
    fiber::Progress,
    platform,
    status::*,
};
use crate::{
    event::{Contents, Timed},
    process::{ProcessId, Resumption, WaitId, WaitResult},
};

impl CEngine {
    pub fn on_stack(&self, body: Body) -> Fallible<(Continuation, ProcessMemory)> {
        let stack = self.continuations.stacks.borrow_mut().take()?;
        // SAFETY: an engine never moves, and the process keeps the stack until it is retired.
        let fiber = unsafe {
            (self.continuations.link).fiber(&stack, body.function, (self.handle, body.user))
        };
        Ok((Continuation::Stack(fiber), ProcessMemory::Stack(stack)))
    }

    /// Runs a process until it waits or returns. If it fails, this gives its id and its code,
    /// which is 0 for a failure that nobody was waiting for.
    #[inline(always)]
    pub fn resume(&self, resumption: Resumption) -> Fallible<Option<(ProcessId, i32)>> {
        let Continuations {
            entries,
            link,
            over,
            pinned,
            ..
        } = &self.continuations;
        let slot = resumption.slot();
        prefetch(&entries.borrow(), &*self.state()?);
        over.set(match resumption {
            Resumption::Continue(_, wait) => Some(wait),
            Resumption::Drop(_) => return self.finish(0),
            Resumption::Start(_) | Resumption::Awake(_) => None,
        });
        let entry = entries.borrow()[slot.index()].get();
        let progress = match entry {
            Continuation::Call(body) => self.call_again(body)?,
            Continuation::Stack(fiber) => {
                if let Resumption::Start(_) = resumption {
                    pinned.update(|(count, _)| (count + 1, platform::thread()));
                    link.adopt_thread();
                }
                // SAFETY: the process is live, and its entry is from its last wait.
                let progress = unsafe { link.resume(fiber, || self.continuations.stack_of(slot)) };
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
        let slot = self.state()?.processes.current;
        let slot = slot.expect("a process is running");
        // A stackless process's `release` may give back units in its name, but may not wait.
        let running = &self.continuations.running;
        running.set(Running::Leaving(Progress::Abandoned));
        self.continuations.retire(slot.index());
        running.take();
        let _isolation = self.isolate();
        let state = &mut *self.state()?;
        let id = state.processes.id(slot);
        let is_unseen = state.conclude_process(slot);
        let cancelled = state.processes.finish(&mut state.engine, slot);
        state.processes.current = None;
        Ok(((code != 0 || is_unseen) && !cancelled).then_some((id, code)))
    }

    /// Closes a wait that is over. A payload that was not put stays the host's.
    pub fn collect(&self, wait: WaitId) -> Fallible<WaitResult> {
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
        let _scope = self.continuations.enter();
        while let Ok(live @ [_, ..]) = self.state().map(|state| state.processes.live()).as_deref() {
            for &id in live {
                let resumption = self.state().map(|mut state| {
                    let state = &mut *state;
                    state.processes.cancel_and_resume(&mut state.engine, id)
                });
                if let Ok(Some(resumption)) = resumption {
                    drop(self.resume(resumption));
                }
            }
        }
    }
}
