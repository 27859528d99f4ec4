//! Names for event types, which logs and messages show in place of numbers.

use std::collections::BTreeMap;

use super::EngineError;

#[derive(Clone, Debug, Default)]
pub(crate) struct EventTypes {
    names: BTreeMap<i32, Box<str>>,
}

impl EventTypes {
    pub fn set_name(&mut self, kind: i32, name: &str) -> Result<(), EngineError> {
        if kind < 0 {
            return Err(EngineError::ReservedType(kind));
        }
        if name.is_empty() {
            return Err(EngineError::EmptyName);
        }
        if self.find(name).is_some_and(|other| other != kind) {
            return Err(EngineError::NameTaken(name.into()));
        }
        self.names.insert(kind, name.into());
        Ok(())
    }

    pub fn iter(&self) -> impl Iterator<Item = (i32, &str)> {
        self.names.iter().map(|(&kind, name)| (kind, &**name))
    }

    pub fn find(&self, name: &str) -> Option<i32> {
        self.names
            .iter()
            .find(|(_, known)| ***known == *name)
            .map(|(&kind, _)| kind)
    }

    /// The type's name, or its number if it has none.
    pub fn describe(&self, kind: i32) -> String {
        self.names
            .get(&kind)
            .map_or_else(|| kind.to_string(), |name| name.to_string())
    }
}
