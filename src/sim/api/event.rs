//! Events whose payloads are Rust values. An event's type is the type of its value.

use std::any::{Any, TypeId, type_name};

use super::{Context, Error};
use crate::{
    engine::Engine,
    event::{self, ComponentId, Contents, EventId, Payload, Time, Timed},
    process::{ProcessId, WAKE},
    scenario::{ResourceId, TaskId},
    sim::{EngineError, SETUP_CANCELLED, SETUP_START, TASK_END, TASK_START, TEARDOWN_END},
};

/// An event to be sent.
#[derive(Clone, Debug)]
pub struct Message<T = ()> {
    target: ComponentId,
    source: ComponentId,
    key: i64,
    payload: T,
}

impl Message {
    /// An event for `target` with key 0 and no payload, from the component that is running.
    pub fn to(target: ComponentId) -> Self {
        Self {
            target,
            source: ComponentId::NONE,
            key: 0,
            payload: (),
        }
    }

    /// Attaches a value, which is moved to the receiver. A checkpoint cannot hold one.
    pub fn with<T: Any>(self, payload: T) -> Message<T> {
        Message {
            target: self.target,
            source: self.source,
            key: self.key,
            payload,
        }
    }
}

impl<T> Message<T> {
    /// Sets the number by which a wait can tell this event from others of its type.
    pub fn key(self, key: i64) -> Self {
        Self { key, ..self }
    }

    /// Sends it in another component's name.
    pub fn source(self, source: ComponentId) -> Self {
        Self { source, ..self }
    }
}

/// An event as it is delivered.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Event<T = Box<dyn Any>> {
    /// When it is due.
    pub time: f64,
    /// What `emit` gave for it.
    pub id: EventId,
    /// Who sent it, unless that was the host.
    pub source: Option<ComponentId>,
    /// Whom it is for, unless it is a task's start or end.
    pub target: Option<ComponentId>,
    /// Its message's key.
    pub key: i64,
    /// Its message's value, or a [`Notice`] for an event of the library's own.
    pub payload: T,
}

/// The payload of an event of the library's own.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Notice {
    /// A task starts.
    TaskStart(TaskId),
    /// A task ends.
    TaskEnd(TaskId),
    /// A process starts or wakes.
    Wake(ProcessId),
    /// An alarm rings.
    Alarm,
    /// A task takes a resource for its setup.
    SetupStart(TaskId, ResourceId),
    /// A task gives a resource back after its teardown.
    TeardownEnd(TaskId, ResourceId),
    /// A task that was moved or dropped during its setup gives the resource back.
    SetupCancelled(TaskId, ResourceId),
}

impl Event {
    /// The same event with its payload as a `T`, or itself if that is of another type.
    pub fn downcast<T: Any>(mut self) -> Result<Event<T>, Self> {
        match self.payload.downcast() {
            Ok(value) => Ok(Event {
                payload: *value,
                time: self.time,
                id: self.id,
                source: self.source,
                target: self.target,
                key: self.key,
            }),
            Err(payload) => {
                self.payload = payload;
                Err(self)
            }
        }
    }

    #[inline]
    pub(super) fn delivered(mut timed: Timed) -> Self {
        let payload = match std::mem::take(&mut timed.event.payload).into_contents() {
            Some(Contents::Typed(value)) => value,
            _ if timed.event.kind < 0 => Box::new(Notice::of(&timed.event)),
            _ => Box::new(()),
        };
        Self::new(timed.time, timed.id, &timed.event, payload)
    }
}

impl<T> Event<T> {
    fn new<P>(time: Time, id: EventId, event: &event::Event<P>, payload: T) -> Self {
        let known = |component| Some(component).filter(|&it| it != ComponentId::NONE);
        Self {
            time: time.seconds(),
            id,
            source: known(event.source),
            target: known(event.target),
            key: event.key,
            payload,
        }
    }
}

impl Notice {
    fn of<P>(event: &event::Event<P>) -> Self {
        let task = || TaskId(event.task as u32 - 1);
        let resource = || ResourceId(event.key as u32 - 1);
        match event.kind {
            TASK_START => Self::TaskStart(task()),
            TASK_END => Self::TaskEnd(task()),
            SETUP_START => Self::SetupStart(task(), resource()),
            TEARDOWN_END => Self::TeardownEnd(task(), resource()),
            SETUP_CANCELLED => Self::SetupCancelled(task(), resource()),
            _ => Self::Alarm,
        }
    }
}

/// `()` travels as no payload at all, so that a checkpoint can hold it.
pub(super) fn pack<T: Any>(value: T) -> Payload {
    if TypeId::of::<T>() == TypeId::of::<()>() {
        return Payload::default();
    }
    Contents::Typed(Box::new(value)).into()
}

pub(super) fn view(payload: &Payload) -> &dyn Any {
    match payload.contents() {
        Some(Contents::Typed(value)) => &**value,
        _ => &(),
    }
}

/// The engine's number for each Rust type that has been sent or awaited. That of `()` is 0.
pub(super) struct Kinds(Vec<(TypeId, i32)>);

impl Default for Kinds {
    fn default() -> Self {
        Self(vec![(TypeId::of::<()>(), 0)])
    }
}

impl Kinds {
    #[inline]
    pub fn of<T: Any>(&mut self, engine: &mut Engine) -> i32 {
        let known = self.0.iter().find(|(id, _)| *id == TypeId::of::<T>());
        match known {
            Some(&(_, kind)) => kind,
            None => self.add(engine, TypeId::of::<T>(), type_name::<T>()),
        }
    }

    /// Numbers run down from the top, clear of any that a checkpoint of a C model has in use.
    #[cold]
    fn add(&mut self, engine: &mut Engine, id: TypeId, path: &str) -> i32 {
        let short = without_modules(path);
        let is_free = |kind: &i32| self.0.iter().all(|(_, used)| used != kind);
        let is_nameless = |kind: &i32| engine.types.describe(*kind) == kind.to_string();
        let kind = (engine.types.find(&short).filter(is_free))
            .or_else(|| (1..=i32::MAX).rev().filter(is_free).find(is_nameless))
            .expect("a program has fewer types than there are numbers");
        if engine.types.set_name(kind, &short).is_err() {
            // If even the path is taken, the log shows the number.
            let _ = engine.types.set_name(kind, path);
        }
        self.0.push((id, kind));
        kind
    }
}

fn without_modules(path: &str) -> String {
    let is_in_name = |letter: char| letter.is_alphanumeric() || letter == '_';
    let mut parts: Vec<_> = path.split("::").collect();
    let last = parts.pop();
    let parts = parts.iter().map(|part| part.trim_end_matches(is_in_name));
    parts.chain(last).collect()
}

impl Context {
    /// Queues an event for `delay` seconds from now, behind all others of that instant.
    pub fn emit<T: Any>(&self, message: Message<T>, delay: f64) -> Result<EventId, Error> {
        let time = self.state().engine.after(delay)?;
        self.send(message, time)
    }

    /// As [`emit`](Self::emit), for an absolute time that is now or later.
    pub fn emit_at<T: Any>(&self, message: Message<T>, time: f64) -> Result<EventId, Error> {
        let time = self.state().engine.at(time)?;
        self.send(message, time)
    }

    #[inline]
    fn send<T: Any>(&self, message: Message<T>, time: Time) -> Result<EventId, Error> {
        let kind = self.kind::<T>();
        let engine = &mut self.state().engine;
        let event = engine.prepare_event(message.source, message.target, kind, message.key)?;
        let payload = pack(message.payload);
        Ok(engine.queue.push(time, event::Event { payload, ..event }))
    }

    /// Cancels an emitted event, and says whether it was still pending.
    pub fn cancel(&self, id: EventId) -> Result<bool, Error> {
        let cancelled = self.state().engine.cancel(id);
        match cancelled {
            Ok(_) => Ok(true),
            Err(EngineError::NotPending(_)) => Ok(false),
            Err(error) => Err(error.into()),
        }
    }

    /// Cancels a pending event and emits it anew, payload and all, for `delay` seconds from now. It
    /// goes behind all others of that instant, and has a new id.
    pub fn reschedule(&self, id: EventId, delay: f64) -> Result<EventId, Error> {
        let engine = &mut self.state().engine;
        Ok(engine.reschedule(id, engine.after(delay)?)?)
    }

    /// As [`reschedule`](Self::reschedule), for an absolute time that is now or later.
    pub fn reschedule_at(&self, id: EventId, time: f64) -> Result<EventId, Error> {
        let engine = &mut self.state().engine;
        Ok(engine.reschedule(id, engine.at(time)?)?)
    }

    /// Cancels the emitted events that `select` picks, and gives them in the order of delivery.
    ///
    /// # Panics
    /// If `select` uses the simulation.
    pub fn cancel_if(&self, mut select: impl FnMut(Event<&dyn Any>) -> bool) -> Vec<Event> {
        let mut places = Vec::new();
        let events = self.state().engine.cancel_if(
            |&Timed {
                 time,
                 id,
                 ref event,
             }| {
                let picked = select(Event::new(time, id, event, view(event.payload)));
                places.extend(picked.then_some((time, id)));
                picked
            },
        );
        let timed = |((time, id), event)| Event::delivered(Timed { time, id, event });
        places.into_iter().zip(events).map(timed).collect()
    }

    /// Shows `visit` every pending event, in the order of delivery.
    ///
    /// # Panics
    /// If `visit` uses the simulation.
    pub fn for_each_pending(&self, mut visit: impl FnMut(Event<&dyn Any>)) {
        let state = self.state();
        for Timed { time, id, event } in state.engine.queue.pending() {
            let (key, payload): (_, &dyn Any) = match event.kind {
                0.. => (event.key, view(event.payload)),
                WAKE => (0, &Notice::Wake(state.processes.woken(&event))),
                _ => (event.key, &Notice::of(&event)),
            };
            let event = Event::new(time, id, &event, payload);
            visit(Event { key, ..event });
        }
    }

    /// When the next event is due, whatever the limits.
    pub fn next_time(&self) -> Option<f64> {
        let (time, _) = self.state().engine.queue.peek()?;
        Some(time.seconds())
    }

    /// Sets what the log and reports of waits call a type of event. At first, that is its Rust name.
    pub fn set_type_name<T: Any>(&self, name: &str) -> Result<(), Error> {
        let kind = self.kind::<T>();
        Ok(self.state().engine.types.set_name(kind, name)?)
    }
}
