//! Lines for a person to read, each with the time and the running component.

use std::fmt::{self, Display};

use super::State;
use crate::event::{Contents, Event};

/// How much a log shows. Each level includes those before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Level {
    /// The model has gone wrong.
    Error = 1,
    /// Something is amiss, such as an event that nothing took, or a stalled process.
    Warning,
    /// The model's own story.
    Info,
    /// Its details.
    Debug,
    /// A line for every event delivered.
    Delivery,
}

type Sink = Box<dyn FnMut(Level, &str)>;

#[derive(Default)]
pub(crate) struct Log(Option<(Level, Sink)>);

impl Log {
    pub fn new(level: Level, sink: impl FnMut(Level, &str) + 'static) -> Self {
        Self(Some((level, Box::new(sink))))
    }

    #[inline(always)]
    pub fn shows(&self, level: Level) -> bool {
        self.0.as_ref().is_some_and(|(most, _)| level <= *most)
    }
}

impl fmt::Debug for Log {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.as_ref().map(|(level, _)| level).fmt(f)
    }
}

impl State {
    pub fn log(&mut self, level: Level, text: impl Display) {
        let Some((_, sink)) = self.log.0.as_mut().filter(|(most, _)| level <= *most) else {
            return;
        };
        let (now, tag) = (self.engine.now(), format!("{level:?}").to_lowercase());
        let line = match self.engine.components.name(self.engine.running) {
            Ok(component) => format!("[{now} {tag} {component}] {text}"),
            Err(_) => format!("[{now} {tag}] {text}"),
        };
        sink(level, &line);
    }

    #[cold]
    pub(super) fn log_delivery(&mut self, event: &Event) {
        let text = match event.kind {
            crate::process::WAKE => format!(
                "{} wakes",
                self.processes.describe(self.processes.woken(event))
            ),
            super::ALARM => format!("an alarm rings, key {}", event.key),
            ..0 => self.subject(event.kind, event.target, event.task),
            kind => {
                let kind = self.engine.types.describe(kind);
                let source = self
                    .engine
                    .components
                    .name(event.source)
                    .unwrap_or("the host");
                let line = format!("type {kind} from {source}, key {}", event.key);
                match event.payload.contents() {
                    Some(Contents::Typed(_)) => line,
                    _ => format!("{line}, {} bytes", event.payload.extent().1),
                }
            }
        };
        self.log(Level::Delivery, text);
    }
}
