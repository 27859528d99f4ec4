//! The named parts of a model that events are addressed to. Their handlers live with the host.

use indexmap::IndexMap;

use super::EngineError;
use crate::event::ComponentId;

#[derive(Clone, Debug, Default)]
pub(crate) struct Components {
    /// For each name, whether the host polls for the component's events.
    polled: IndexMap<Box<str>, bool>,
}

impl Components {
    pub fn len(&self) -> usize {
        self.polled.len()
    }

    pub fn add(&mut self, name: &str) -> Result<ComponentId, EngineError> {
        if name.is_empty() {
            return Err(EngineError::EmptyName);
        }
        if self.polled.contains_key(name) {
            return Err(EngineError::NameTaken(name.into()));
        }
        let id = i32::try_from(self.len() + 1).map_err(|_| EngineError::OutOfMemory)?;
        self.polled.insert(name.into(), false);
        Ok(ComponentId(id))
    }

    #[inline(always)]
    pub fn contains(&self, id: ComponentId) -> bool {
        id.index() < self.len()
    }

    #[inline(always)]
    pub fn check(&self, id: ComponentId) -> Result<ComponentId, EngineError> {
        if self.contains(id) {
            Ok(id)
        } else {
            Err(EngineError::NoComponent(id.0))
        }
    }

    pub fn find(&self, name: &str) -> Option<ComponentId> {
        self.polled
            .get_index_of(name)
            .map(|index| ComponentId(index as i32 + 1))
    }

    pub fn name(&self, id: ComponentId) -> Result<&str, EngineError> {
        let found = self.polled.get_index(id.index());
        found
            .map(|(name, _)| &**name)
            .ok_or(EngineError::NoComponent(id.0))
    }

    /// Each name, and whether the component is polled.
    pub fn iter(&self) -> impl Iterator<Item = (&str, bool)> {
        self.polled.iter().map(|(name, &polled)| (&**name, polled))
    }

    pub fn is_polled(&self, id: ComponentId) -> bool {
        self.polled
            .get_index(id.index())
            .is_some_and(|(_, &polled)| polled)
    }

    pub fn set_polled(&mut self, id: ComponentId, polled: bool) -> Result<(), EngineError> {
        let index = self.check(id)?.index();
        self.polled[index] = polled;
        Ok(())
    }
}
