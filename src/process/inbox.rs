//! How the last wait ended, and what it received.

use super::condition::Verdict;
use crate::event::{Buffers, Timed};

#[derive(Debug, Default)]
pub(crate) struct Inbox {
    pub verdict: Option<Verdict>,
    /// Each event or item, under the place of the condition that got it.
    parcels: Vec<(u32, Timed)>,
}

impl Inbox {
    #[inline(always)]
    pub fn reset(&mut self, buffers: &mut Buffers, verdict: Option<Verdict>) {
        self.verdict = verdict;
        while let Some((_, parcel)) = self.parcels.pop() {
            buffers.recycle(parcel.event.payload);
        }
    }

    #[inline(always)]
    pub fn push(&mut self, place: u32, parcel: Timed) {
        self.parcels.reserve_exact(1);
        self.parcels.push((place, parcel));
    }

    #[inline(always)]
    pub fn get(&mut self, place: u32) -> Option<&mut Timed> {
        let found = self.parcels.iter_mut().find(|(at, _)| *at == place);
        found.map(|(_, parcel)| parcel)
    }
}
