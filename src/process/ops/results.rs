//! The names of processes, and the results and failures that they end with.
//!
//! A failure ends every wait for its process, now or later. If there is none when the process ends,
//! the front end stops the run, so that no failure passes unseen.

use crate::{
    engine::Engine,
    process::{
        Processes,
        condition::WaitResult,
        details::{Details, Ending},
        error::ProcessError,
        ids::{ProcessId, ProcessSlot},
        topics::Topic,
        wait::Waiter,
    },
};

impl Processes {
    pub fn set_name(&mut self, id: ProcessId, name: &str) -> Result<(), ProcessError> {
        let slot = self.find(id)?.ok_or(ProcessError::Ended(id.0))?;
        self.register.of(slot).name = name.into();
        Ok(())
    }

    /// Empty if the process has no name, or has ended and is forgotten.
    pub fn name(&self, id: ProcessId) -> &str {
        let register = &self.register;
        let last = register.last_named.as_ref().filter(|(last, _)| *last == id);
        let ended = (register.ending(id).map(|it| &it.name)).or(last.map(|(_, name)| name));
        let live = || Some(&register.live.get(self.live.get(&id)?.index())?.name);
        ended.or_else(live).map_or("", |name| name)
    }

    /// A process in words, with its name if it has one.
    pub fn describe(&self, id: ProcessId) -> String {
        match self.name(id) {
            "" => format!("process {}", id.0),
            name => format!("process {} {name:?}", id.0),
        }
    }

    /// Says what the running process will end with. A failure is not replaced.
    pub fn set_result(&mut self, result: Result<f64, &str>) -> Result<(), ProcessError> {
        let details = self.register.of(self.current.ok_or(ProcessError::Outside)?);
        if !matches!(details.result, Some(Err(_))) {
            details.result = Some(result.map_err(Box::from));
        }
        Ok(())
    }

    /// What a process has ended with: its result, or the text of its failure.
    pub fn result(&self, id: ProcessId) -> Result<Result<f64, &str>, ProcessError> {
        if self.find(id)?.is_some() {
            return Err(ProcessError::Alive(id.0));
        }
        let ending = self
            .register
            .ending(id)
            .ok_or(ProcessError::NoResult(id.0))?;
        Ok(ending.result.as_ref().copied().map_err(|text| &**text))
    }

    /// The text of the failure that a process has ended with.
    pub fn failure(&self, id: ProcessId) -> Option<&str> {
        self.register
            .ending(id)?
            .result
            .as_ref()
            .err()
            .map(|text| &**text)
    }

    pub fn set_results_kept(&mut self, count: usize) -> Result<(), ProcessError> {
        if count == 0 {
            return Err(ProcessError::NoResultsKept);
        }
        self.register.set_limit(count);
        Ok(())
    }

    /// Whether `conclude` may have anything to do for this process.
    #[inline(always)]
    pub fn has_details(&self, slot: ProcessSlot) -> bool {
        slot.index() < self.register.live.len()
    }

    /// To be called just before `finish`: keeps the process's result or failure. If it has failed,
    /// this says whether any wait has been told so. A cancelled process cannot fail.
    pub fn conclude(&mut self, engine: &mut Engine, slot: ProcessSlot) -> Option<bool> {
        let Details { name, result, .. } = std::mem::take(self.register.of(slot));
        let (id, is_cancelled) = (self.id(slot), self.slots[slot.0].is_cancelled());
        let Some(result) = result.filter(|it| it.is_ok() || !is_cancelled) else {
            self.register.last_named = Some((id, name));
            return None;
        };
        let has_failed = result.is_err();
        self.register.keep(id, Ending { name, result });
        has_failed.then(|| {
            let mut is_told = false;
            while let Some(waiter) = self.topics.pop(Topic::Process(id)) {
                self.decide(engine, waiter.wait, WaitResult::Failed(id));
                is_told = true;
            }
            is_told
        })
    }

    /// Ends a wait for a process that has ended already.
    pub(super) fn join_ended(&mut self, engine: &mut Engine, waiter: Waiter, id: ProcessId) {
        match self.failure(id) {
            Some(_) => self.decide(engine, waiter.wait, WaitResult::Failed(id)),
            None => self.meet(engine, waiter),
        }
    }
}
