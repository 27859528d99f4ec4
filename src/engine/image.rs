//! The engine as a checkpoint holds it.

use serde::{Deserialize, Serialize};

use super::{Engine, Stride};
use crate::event::{ComponentId, QueueImage, Time};

/// Counts stay below this, so that a restored one can neither overflow nor turn negative in C.
pub(crate) const MOST_COUNTED: u64 = 1 << 62;

#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct EngineImage<'a> {
    now: Time,
    executed: u64,
    time_limit: Time,
    event_limit: u64,
    stop_requested: bool,
    stride: Stride,
    /// Each name, and whether the component is polled.
    #[serde(borrow)]
    components: Vec<(&'a str, bool)>,
    types: Vec<(i32, &'a str)>,
    pub queue: QueueImage<'a>,
}

impl<'a> EngineImage<'a> {
    pub fn of(engine: &'a Engine) -> Self {
        Self {
            now: engine.now,
            executed: engine.executed,
            time_limit: engine.time_limit,
            event_limit: engine.event_limit,
            stop_requested: engine.stop_requested,
            stride: engine.stride.clone(),
            components: engine.components.iter().collect(),
            types: engine.types.iter().collect(),
            queue: QueueImage::of(&engine.queue),
        }
    }

    /// Leaves out how the host has been stepping, on which no event depends.
    pub fn forget_stride(&mut self) {
        self.stride = Stride::default();
    }

    /// `None` if no engine is like this. Events of the library's own are for their owners to check.
    pub fn restore(&self) -> Option<Engine> {
        (self.executed < MOST_COUNTED && self.stride.is_sound()).then_some(())?;
        let mut engine = Engine {
            queue: self.queue.restore()?,
            executed: self.executed,
            event_limit: self.event_limit,
            stop_requested: self.stop_requested,
            stride: self.stride.clone(),
            ..Engine::new(self.now, self.time_limit)
        };
        for &(name, polled) in &self.components {
            let id = engine.components.add(name).ok()?;
            engine.components.set_polled(id, polled).ok()?;
        }
        for &(kind, name) in &self.types {
            engine.types.set_name(kind, name).ok()?;
        }
        let exists = |id| engine.components.check(ComponentId(id)).is_ok();
        let sound = self.queue.events.iter().all(|event| {
            let is_addressed = match event.task {
                0 => exists(event.target),
                _ => event.target == 0,
            };
            event.time >= self.now && is_addressed && (event.source == 0 || exists(event.source))
        });
        sound.then_some(engine)
    }
}
