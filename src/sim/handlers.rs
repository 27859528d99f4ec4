//! Which handler an event goes to, whatever language the handlers are in.

use super::{SETUP_CANCELLED, SETUP_START, TASK_END, TASK_START, TEARDOWN_END};
use crate::event::{ComponentId, Event};

#[derive(Clone, Debug)]
pub(crate) struct Handlers<H> {
    pub task_start: Option<H>,
    pub task_end: Option<H>,
    pub task_setup: Option<H>,
    pub task_teardown: Option<H>,
    components: Vec<Option<H>>,
}

impl<H> Default for Handlers<H> {
    fn default() -> Self {
        Self {
            task_start: None,
            task_end: None,
            task_setup: None,
            task_teardown: None,
            components: Vec::new(),
        }
    }
}

impl<H> Handlers<H> {
    #[inline(always)]
    pub fn of(&self, event: &Event) -> Option<&H> {
        match (self.components.get(event.target.index()), event.kind) {
            (Some(handler), _) => handler.as_ref(),
            (None, TASK_START) => self.task_start.as_ref(),
            (None, TASK_END) => self.task_end.as_ref(),
            (None, SETUP_START) => self.task_setup.as_ref(),
            (None, TEARDOWN_END | SETUP_CANCELLED) => self.task_teardown.as_ref(),
            (None, _) => None,
        }
    }

    /// Whether setups and teardowns have to be events.
    pub fn want_margins(&self) -> bool {
        self.task_setup.is_some() || self.task_teardown.is_some()
    }

    /// Sets the handler of a component that exists, and gives back the one it had.
    pub fn replace(&mut self, component: ComponentId, handler: Option<H>) -> Option<H> {
        if self.components.len() <= component.index() {
            self.components.resize_with(component.index() + 1, || None);
        }
        std::mem::replace(&mut self.components[component.index()], handler)
    }
}
