//! Changing a pool's capacity while it is in use.

use crate::{
    engine::Engine,
    process::{
        Processes,
        condition::WaitResult,
        error::ProcessError,
        ids::{Facility, PoolId},
        pool::Utilisation,
    },
};

impl Processes {
    /// With `preempt`, whole grants are taken until the rest fit: the lowest and latest first.
    /// Without it, holders keep their units, and nobody is served until there is room again.
    pub fn set_capacity(
        &mut self,
        engine: &mut Engine,
        id: PoolId,
        capacity: i64,
        preempt: bool,
    ) -> Result<(), ProcessError> {
        self.named_pool(id)?;
        if capacity < 0 {
            return Err(ProcessError::Capacity(capacity));
        }
        self.pool(id).set_capacity(capacity);
        let by = self.current.map(|slot| self.id(slot));
        // One at a time, since a wait that a loss ends gives back all else that it had gathered.
        while preempt && self.pool(id).in_use > capacity {
            let weakest = self
                .pool(id)
                .holders
                .backwards()
                .next()
                .map(|(rank, _)| rank);
            let loser = self.take_away(engine, id, weakest.expect("units in use are held"), by);
            self.end_one_wait(engine, loser, WaitResult::Preempted(id));
        }
        self.unsettled.push(Facility::Pool(id));
        self.settle(engine);
        Ok(())
    }

    pub fn utilisation(&self, engine: &Engine, id: PoolId) -> Result<Utilisation, ProcessError> {
        Ok(self.named_pool(id)?.1.utilisation(engine.now()))
    }
}
