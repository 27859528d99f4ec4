//! A process's life: spawned, resumed, interrupted, cancelled and finished.
//!
//! Each interrupt ends exactly one wait, and a process that ends gives back all that it holds.

use crate::{
    engine::Engine,
    event::ComponentId,
    process::{
        Processes,
        condition::WaitResult,
        control_block::Resumption,
        error::ProcessError,
        ids::{ProcessId, ProcessSlot, WaitId},
        inbox::Inbox,
        interruptions::Interruptions,
        topics::Topic,
        wait::Stage,
    },
};

/// How many more waits a cancelled process may try before it is abandoned.
const GRACE: u8 = 100;

impl Processes {
    /// Queues the start of a process of an existing component, for now.
    pub fn spawn(
        &mut self,
        engine: &mut Engine,
        component: ComponentId,
    ) -> (ProcessId, ProcessSlot) {
        self.spawned += 1;
        let (id, slot) = (ProcessId(self.spawned), ProcessSlot(self.slots.claim()));
        let process = &mut self.slots[slot.0];
        (process.id, process.component) = (id, component);
        (process.started, process.grace) = (false, None);
        self.live.insert(id, slot);
        self.queue_start(engine, slot);
        (id, slot)
    }

    /// The slot of a process, or `None` if it has ended.
    pub fn find(&self, id: ProcessId) -> Result<Option<ProcessSlot>, ProcessError> {
        if !(1..=self.spawned).contains(&id.0) {
            return Err(ProcessError::NoSuch {
                noun: "process",
                id: id.0,
            });
        }
        Ok(self.live.get(&id).copied())
    }

    pub fn is_live(&self, id: ProcessId) -> bool {
        self.live.contains_key(&id)
    }

    pub fn id(&self, slot: ProcessSlot) -> ProcessId {
        self.slots[slot.0].id
    }

    /// How many processes have been spawned and have not ended.
    pub fn len(&self) -> usize {
        self.live.len()
    }

    /// Those processes, in the order of their ids.
    pub fn live(&self) -> Vec<ProcessId> {
        let mut ids: Vec<_> = self.live.keys().copied().collect();
        ids.sort_unstable();
        ids
    }

    /// What the last wait of the running process received, or the last take of a handler or of the
    /// host, whichever is asking.
    #[inline]
    pub fn inbox(&mut self) -> &mut Inbox {
        match self.current {
            Some(slot) => &mut self.slots[slot.0].inbox,
            None if self.in_run => &mut self.handlers_inbox,
            None => &mut self.hosts_inbox,
        }
    }

    /// For a rewind: takes over the item that the host last took from `old`, since the host may
    /// still be reading its payload.
    pub fn inherit_items_taken(&mut self, old: &mut Self) {
        self.hosts_inbox = std::mem::take(&mut old.hosts_inbox);
    }

    #[inline]
    pub(super) fn resume(&mut self, wait: WaitId) -> Resumption {
        let slot = self.waits[wait.0].slot;
        self.current = Some(slot);
        if self.slots[slot.0].started {
            return Resumption::Continue(slot, wait);
        }
        // Only its cancellation opens a wait before a process's start.
        self.close(wait);
        Resumption::Drop(slot)
    }

    pub(super) fn start(&mut self, slot: ProcessSlot) -> Resumption {
        (self.current, self.slots[slot.0].started) = (Some(slot), true);
        Resumption::Start(slot)
    }

    /// Ends one wait of a process: the one it is in, or else the next that would block.
    pub fn interrupt(
        &mut self,
        engine: &mut Engine,
        id: ProcessId,
        code: i64,
    ) -> Result<(), ProcessError> {
        let slot = self.find(id)?.ok_or(ProcessError::Ended(id.0))?;
        self.end_one_wait(engine, slot, WaitResult::Interrupted(code));
        self.settle(engine);
        Ok(())
    }

    pub(super) fn end_one_wait(
        &mut self,
        engine: &mut Engine,
        slot: ProcessSlot,
        interruption: WaitResult,
    ) {
        if self.slots[slot.0].started {
            self.convert_sleep_to_wait(engine, slot);
        }
        let waits = &self.slots[slot.0].waits;
        match waits
            .iter()
            .find(|id| self.waits[id.0].stage == Stage::Waiting)
        {
            Some(&wait) => self.decide(engine, wait, interruption),
            None => self.slots[slot.0].interruptions.push(interruption),
        }
    }

    /// Ends a wait that is just beginning with the process's cancellation or its oldest interruption.
    /// True if the process has ignored its cancellation too often, and is to be abandoned instead.
    #[cold]
    pub(super) fn deliver_pending_interruption(&mut self, engine: &mut Engine, id: WaitId) -> bool {
        let wait = &self.waits[id.0];
        let process = &mut self.slots[wait.slot.0];
        let pending = match &mut process.grace {
            Some(0) => return true,
            Some(grace) => {
                *grace -= 1;
                Some(WaitResult::Cancelled)
            }
            None if wait.stage == Stage::Over => None,
            None => process.interruptions.pop(),
        };
        if let Some(result) = pending {
            self.decide(engine, id, result);
            self.settle(engine);
        }
        false
    }

    /// Makes a process's waits give [`WaitResult::Cancelled`], so that it cleans up and returns.
    pub fn cancel(&mut self, engine: &mut Engine, id: ProcessId) -> Result<(), ProcessError> {
        let Some(slot) = self
            .find(id)?
            .filter(|slot| !self.slots[slot.0].is_cancelled())
        else {
            return Ok(());
        };
        self.convert_sleep_to_wait(engine, slot);
        self.slots[slot.0].grace = Some(GRACE);
        for id in self.slots[slot.0].waits.clone() {
            let wait = &self.waits[id.0];
            if wait.stage != Stage::Over && !wait.has_put() {
                // Cancellation overrides this pre-emption, so keep it for `release` to report.
                if let Some(preemption @ WaitResult::Preempted(_)) = wait.result {
                    self.slots[slot.0].interruptions.push(preemption);
                }
                self.waits[id.0].stage = Stage::Waiting;
                self.decide(engine, id, WaitResult::Cancelled);
            }
        }
        self.settle(engine);
        Ok(())
    }

    /// Cancels a process of an engine that is being freed, and resumes it without an event.
    pub fn cancel_and_resume(&mut self, engine: &mut Engine, id: ProcessId) -> Option<Resumption> {
        self.cancel(engine, id).ok()?;
        let process = &self.slots[self.live.get(&id)?.0];
        let wait = *process.waits.first()?;
        engine.running = process.component;
        self.withdraw(engine, wait, false);
        self.waits[wait.0].stage = Stage::Over;
        Some(self.resume(wait))
    }

    /// Removes a process that has returned or been dropped: gives back its units, and wakes those
    /// who wait for it. True if it had been cancelled, in which case it cannot have failed.
    pub fn finish(&mut self, engine: &mut Engine, slot: ProcessSlot) -> bool {
        self.convert_sleep_to_wait(engine, slot);
        while let Some(&wait) = self.slots[slot.0].waits.last() {
            self.discard(engine, wait);
        }
        while let Some(&(pool, rank)) = self.slots[slot.0].holds.last() {
            self.revoke(slot, pool, rank);
        }
        self.settle(engine);
        if let Some(details) = self.register.live.get_mut(slot.index()) {
            details.losses.clear();
        }
        let process = &mut self.slots[slot.0];
        process.interruptions = Interruptions::default();
        process.inbox.reset(&mut engine.buffers, None);
        let (id, cancelled) = (process.id, process.is_cancelled());
        self.live.remove(&id);
        self.slots.vacate(slot.0);
        self.meet_all(engine, Topic::Process(id));
        cancelled
    }
}
