//! How a process's last wait ended, and the messages that it received: events or queue items.
//!
//! A message's payload stays valid until the inbox is reset, so a C host may keep reading it.

use std::mem;

use super::condition::WaitResult;
use crate::event::{Buffers, Timed};

#[derive(Debug, Default)]
pub(crate) struct Inbox {
    pub result: Option<WaitResult>,
    /// Each message, with the index of the condition that received it. Those from `len` on are
    /// spare places, and have no payload.
    messages: Box<[(u32, Timed)]>,
    len: u32,
    has_payloads: bool,
}

impl Inbox {
    #[inline(always)]
    pub fn reset(&mut self, buffers: &mut Buffers, result: Option<WaitResult>) {
        if self.has_payloads {
            self.recycle(buffers);
        }
        (self.result, self.len) = (result, 0);
    }

    #[inline(always)]
    pub fn has_payloads(&self) -> bool {
        self.has_payloads
    }

    /// As `reset` for a wait that is met, when there are no payloads.
    #[inline(always)]
    pub fn reset_fast(&mut self) {
        (self.result, self.len) = (Some(WaitResult::Met(0)), 0);
    }

    #[cold]
    #[inline(never)]
    fn recycle(&mut self, buffers: &mut Buffers) {
        self.has_payloads = false;
        for (_, message) in self.messages[..self.len as usize].iter_mut().rev() {
            buffers.recycle(mem::take(&mut message.event.payload));
        }
    }

    #[inline(always)]
    pub fn push(&mut self, place: u32, message: Timed) {
        if self.len as usize == self.messages.len() {
            self.add_places();
        }
        self.has_payloads |= message.event.payload.contents().is_some();
        let spare = &mut self.messages[self.len as usize];
        spare.0 = place;
        mem::forget(mem::replace(&mut spare.1, message));
        self.len += 1;
    }

    #[cold]
    #[inline(never)]
    fn add_places(&mut self) {
        let mut messages = mem::take(&mut self.messages).into_vec();
        messages.resize_with(2 * messages.len() + 1, Default::default);
        self.messages = messages.into();
    }

    /// As `reset` for a wait that is met, and `push`, if those would neither free nor allocate, and
    /// `message` gives one.
    #[inline(always)]
    pub fn try_receive_fast(&mut self, message: impl FnOnce() -> Option<Timed>) -> Option<&Timed> {
        let first = self.messages.first_mut().filter(|_| !self.has_payloads)?;
        mem::forget(mem::replace(&mut first.1, message()?));
        first.0 = 0;
        self.has_payloads = first.1.event.payload.contents().is_some();
        (self.result, self.len) = (Some(WaitResult::Met(0)), 1);
        Some(&first.1)
    }

    #[inline(always)]
    pub fn get(&mut self, place: u32) -> Option<&mut Timed> {
        let mut messages = self.messages.iter_mut().take(self.len as usize);
        let found = messages.find(|(at, _)| *at == place);
        found.map(|(_, message)| message)
    }
}
