//! Interrupts and pre-emptions that found no wait to end, oldest first.

use std::collections::VecDeque;

use super::{condition::WaitResult, ids::PoolId};

#[derive(Debug, Default)]
#[expect(clippy::box_collection, reason = "few processes ever have any")]
pub(super) struct Signals(Option<Box<VecDeque<WaitResult>>>);

impl Signals {
    #[inline(always)]
    pub fn is_empty(&self) -> bool {
        self.0.as_ref().is_none_or(|signals| signals.is_empty())
    }

    pub fn push(&mut self, signal: WaitResult) {
        self.0.get_or_insert_default().push_back(signal);
    }

    pub fn pop(&mut self) -> Option<WaitResult> {
        self.0.as_mut()?.pop_front()
    }

    pub fn count(&self, signal: WaitResult) -> usize {
        let signals = self.0.iter().flat_map(|signals| signals.iter());
        signals.filter(|pending| **pending == signal).count()
    }

    /// Takes out one pre-emption from this pool, and says whether there was one.
    pub fn take_preemption(&mut self, pool: PoolId) -> bool {
        let preemption = WaitResult::Preempted(pool);
        self.0.as_mut().is_some_and(|signals| {
            let place = signals.iter().position(|signal| *signal == preemption);
            place.and_then(|place| signals.remove(place)).is_some()
        })
    }
}
