//! Saving, restoring, cloning and comparing simulations.

use std::{path::Path, sync::Arc};

use super::Context;
use crate::sim::{CheckpointError, Simulation, State};

/// Checkpoints. A restored or cloned simulation goes on exactly as this one would, once it has been
/// given its handlers. Live processes and payloads other than `()` cannot be saved.
impl Simulation {
    /// Writes a checkpoint. The file is replaced whole or not at all.
    pub fn save(&mut self, path: impl AsRef<Path>) -> Result<(), CheckpointError> {
        self.state().save(path.as_ref())
    }

    /// Reads a checkpoint. A damaged, cut or newer one is refused.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, CheckpointError> {
        State::load(path.as_ref()).map(Self::from_state)
    }

    /// The bytes that [`save`](Self::save) would write.
    pub fn pack(&mut self) -> Result<Vec<u8>, CheckpointError> {
        self.state().pack()
    }

    /// As [`load`](Self::load), from exactly the bytes of a checkpoint.
    pub fn unpack(bytes: &[u8]) -> Result<Self, CheckpointError> {
        State::unpack(bytes).map(Self::from_state)
    }

    /// What saving and loading would give, without copying the scenario or past records.
    pub fn try_clone(&mut self) -> Result<Self, CheckpointError> {
        self.state().try_clone().map(Self::from_state)
    }
}

impl Context {
    /// Sets a block of the host's own, which checkpoints and clones then carry.
    pub fn set_checkpoint_data(&self, bytes: &[u8]) {
        self.state().host_data = bytes.into();
    }

    /// The host's block, as it was last set. It is empty at first.
    pub fn checkpoint_data(&self) -> Arc<[u8]> {
        Arc::clone(&self.state().host_data)
    }

    /// A hash of all that decides the future, and of the number of records.
    pub fn digest(&self) -> u64 {
        self.state().digest()
    }

    /// A hash of the schedule alone: the scenario as it now stands, each task's phase, option and
    /// times, and the stores' levels.
    pub fn schedule_digest(&self) -> u64 {
        self.state().schedule_digest()
    }
}
