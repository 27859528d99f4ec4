//! The engine as a checkpoint holds it.

use super::{Engine, limits::MOST_COUNTED, stepping::Stepping};
use crate::{
    event::{ComponentId, Queue, Time},
    snapshot,
};

impl Engine {
    pub fn snapshot(&self) -> snapshot::Engine<'_> {
        snapshot::Engine {
            now: self.now.seconds(),
            executed: self.executed,
            time_limit: self.time_limit.seconds(),
            event_limit: self.event_limit,
            stop_requested: self.stop_requested,
            stepping: self.stepping.snapshot(),
            components: self.components.iter().collect(),
            types: self.types.iter().collect(),
            queue: self.queue.snapshot(),
        }
    }

    /// `None` if no engine is like this. Events of the library's own are for their owners to check.
    pub fn restore(stored: &snapshot::Engine) -> Option<Self> {
        (stored.executed < MOST_COUNTED).then_some(())?;
        let [now, time_limit] = [stored.now, stored.time_limit].map(|it| Time::new(it).ok());
        let mut engine = Self {
            queue: Queue::restore(&stored.queue)?,
            executed: stored.executed,
            event_limit: stored.event_limit,
            stop_requested: stored.stop_requested,
            stepping: Stepping::restore(&stored.stepping)?,
            ..Self::new(now?, time_limit?)
        };
        for &(name, polled) in &stored.components {
            let id = engine.components.add(name).ok()?;
            engine.components.set_polled(id, polled).ok()?;
        }
        for &(kind, name) in &stored.types {
            engine.types.set_name(kind, name).ok()?;
        }
        let exists = |id| engine.components.check(ComponentId(id)).is_ok();
        let sound = stored.queue.events.iter().all(|event| {
            let is_addressed = match event.task {
                0 => exists(event.target),
                _ => event.target == 0,
            };
            event.time >= stored.now && is_addressed && (event.source == 0 || exists(event.source))
        });
        sound.then_some(engine)
    }
}
