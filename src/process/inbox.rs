//! How a process's last wait ended, and the messages that it received: events or queue items.
//!
//! A message's payload stays valid until the inbox is reset, so a C host may keep reading it.

use super::condition::WaitResult;
use crate::event::{Buffers, Timed};

#[derive(Debug, Default)]
pub(crate) struct Inbox {
    pub result: Option<WaitResult>,
    /// Each message, with the index of the condition that received it.
    messages: Vec<(u32, Timed)>,
}

impl Inbox {
    #[inline(always)]
    pub fn reset(&mut self, buffers: &mut Buffers, result: Option<WaitResult>) {
        self.result = result;
        while let Some((_, message)) = self.messages.pop() {
            buffers.recycle(message.event.payload);
        }
    }

    #[inline(always)]
    pub fn push(&mut self, place: u32, message: Timed) {
        self.messages.reserve_exact(1);
        self.messages.push((place, message));
    }

    #[inline(always)]
    pub fn get(&mut self, place: u32) -> Option<&mut Timed> {
        let found = self.messages.iter_mut().find(|(at, _)| *at == place);
        found.map(|(_, message)| message)
    }
}
