//! Interrupts and pre-emptions that found no wait to end, oldest first.

use std::collections::VecDeque;

use super::{condition::WaitResult, ids::PoolId};

#[derive(Debug, Default)]
#[expect(clippy::box_collection, reason = "few processes ever have any")]
pub(super) struct Interruptions(Option<Box<VecDeque<WaitResult>>>);

impl Interruptions {
    #[inline(always)]
    pub fn is_empty(&self) -> bool {
        self.0
            .as_ref()
            .is_none_or(|interruptions| interruptions.is_empty())
    }

    pub fn push(&mut self, interruption: WaitResult) {
        self.0.get_or_insert_default().push_back(interruption);
    }

    pub fn pop(&mut self) -> Option<WaitResult> {
        self.0.as_mut()?.pop_front()
    }

    pub fn count(&self, interruption: WaitResult) -> usize {
        let interruptions = self.0.iter().flat_map(|interruptions| interruptions.iter());
        interruptions
            .filter(|pending| **pending == interruption)
            .count()
    }

    /// Takes out one pre-emption from this pool, and says whether there was one.
    pub fn take_preemption(&mut self, pool: PoolId) -> bool {
        let preemption = WaitResult::Preempted(pool);
        self.0.as_mut().is_some_and(|interruptions| {
            let place = interruptions
                .iter()
                .position(|interruption| *interruption == preemption);
            place
                .and_then(|place| interruptions.remove(place))
                .is_some()
        })
    }
}
