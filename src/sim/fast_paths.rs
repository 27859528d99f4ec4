//! Fast paths for the commonest turns of the run loop. Each declines unless it has exactly the
//! loop's effect, on ids and counts too.

use super::{Level, State};
use crate::{
    event::Time,
    process::{ProcessSlot, WaitId},
};

impl State {
    #[inline(always)]
    fn allows_fast_path(&self) -> bool {
        !self.processes.has_yielders() && !self.log.shows(Level::Delivery)
    }

    /// Sets the clock to `time`, if that is all that a run to it would do.
    #[inline(always)]
    pub(super) fn advance_idly(&mut self, time: Time) -> bool {
        !self.processes.has_yielders() && !self.is_monitored() && self.engine.advance_idly(time)
    }

    /// The running process, if a sleep of its may take a fast path.
    #[inline(always)]
    pub fn plain_sleeper(&self) -> Option<ProcessSlot> {
        if !self.allows_fast_path() {
            return None;
        }
        self.processes.plain_sleeper()
    }

    /// For a process that is about to wait: takes the next event if all it does is resume a process
    /// whose continuation `resumable` gives. That comes with the wait to collect, if there is one.
    #[inline(always)]
    pub fn wake_next<T>(
        &mut self,
        resumable: impl FnOnce(ProcessSlot) -> Option<T>,
    ) -> Option<(T, Option<WaitId>)> {
        if !self.allows_fast_path() {
            return None;
        }
        let (time, id) = self.engine.due().ok()?;
        let (slot, wait) = self.processes.simply_woken(&self.engine.queue.get(id)?)?;
        let continuation = resumable(slot)?;
        // A wake-up has no payload, so there is nothing to drop.
        std::mem::forget(self.engine.take((time, id)));
        self.processes.wake_simply(slot, wait);
        Some((continuation, wait))
    }
}
