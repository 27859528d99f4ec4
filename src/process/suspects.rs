//! The processes that may have closed a deadlock, since the last look for one.

use super::ids::ProcessSlot;

/// Past so many, looking at every process costs little more for each.
const MOST_FOR_EACH_PROCESS: usize = 2;

#[derive(Debug)]
pub(super) enum Suspects {
    Some(Vec<ProcessSlot>),
    /// As it soon is in a model that never looks.
    All,
}

impl Default for Suspects {
    fn default() -> Self {
        Self::Some(Vec::new())
    }
}

impl Suspects {
    /// Adds one of so many live processes.
    #[inline(always)]
    pub fn add(&mut self, slot: ProcessSlot, live: usize) {
        match self {
            Self::Some(slots) if slots.len() < MOST_FOR_EACH_PROCESS * live => slots.push(slot),
            Self::Some(_) => *self = Self::All,
            Self::All => {}
        }
    }
}
