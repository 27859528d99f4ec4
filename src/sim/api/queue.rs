//! Queues whose items are Rust values of one type.

use std::{
    any::{Any, TypeId, type_name},
    collections::BTreeMap,
    fmt,
    marker::PhantomData,
};

use super::{Context, Error, Event, Wait, event::pack};
use crate::{
    event::{self, EventId, Timed},
    process::{Condition, QueueId, Usage},
};

pub(super) type ItemTypes = BTreeMap<QueueId, TypeId>;

/// Names a queue of items of type `T`.
pub struct Queue<T>(pub(super) QueueId, PhantomData<fn(T) -> T>);

impl<T> Clone for Queue<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Queue<T> {}

impl<T> fmt::Debug for Queue<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// What has been taken from a queue.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Item<T> {
    /// What was put.
    pub value: T,
    /// When it entered the queue.
    pub time: f64,
}

impl<T: Any> Item<T> {
    fn of(event: Event) -> Result<Self, Error> {
        let event = (event.downcast()).map_err(|_| Error::ItemType(type_name::<T>()))?;
        Ok(Self {
            value: event.payload,
            time: event.time,
        })
    }
}

impl Wait<'_, ()> {
    /// The item of a [`put`](Context::put) that has ended without room. Await `&mut` the wait, so
    /// as to keep it for this.
    pub fn into_item<T: Any>(self) -> Option<T> {
        Some(Item::of(Event::delivered(*self.message?)).ok()?.value)
    }
}

impl Context {
    /// Adds a queue that holds up to `capacity` items, or any number. With a capacity of 0, a put
    /// and a take wait for each other.
    pub fn add_queue<T: Any>(&self, name: &str, capacity: Option<u64>) -> Result<Queue<T>, Error> {
        let capacity = capacity.and_then(|it| it.try_into().ok());
        let state = &mut *self.state();
        self.typed((state.processes).add_queue(
            &state.engine,
            name,
            capacity.unwrap_or(i64::MAX),
        )?)
    }

    /// The queue of that name, if there is one. Its items must be of type `T`.
    pub fn find_queue<T: Any>(&self, name: &str) -> Result<Option<Queue<T>>, Error> {
        let found = self.state().processes.find_queue(name);
        found.map(|id| self.typed(id)).transpose()
    }

    fn typed<T: Any>(&self, id: QueueId) -> Result<Queue<T>, Error> {
        let wanted = TypeId::of::<T>();
        if *self.0.item_types.borrow_mut().entry(id).or_insert(wanted) != wanted {
            return Err(Error::ItemType(type_name::<T>()));
        }
        Ok(Queue(id, PhantomData))
    }

    /// Puts an item, waiting for room if need be. Items leave by priority, then by arrival.
    pub fn put<T: Any>(&self, Queue(queue, _): Queue<T>, item: T) -> Wait<'_, ()> {
        let mut wait = self.until(Condition::Room { queue, priority: 0 });
        wait.message = Some(Box::new(self.pack_item(item)));
        wait
    }

    /// Takes the first item, waiting for one if need be. Takers are served by priority, then by
    /// arrival.
    pub fn take<T: Any>(&self, Queue(queue, _): Queue<T>) -> Wait<'_, Item<T>> {
        let condition = Condition::Item { queue, priority: 0 };
        Wait::new(self, condition, |_, acquired| Item::of(acquired.event()))
    }

    /// Puts an item without waiting, as a handler must. If there is no room, it comes back.
    #[must_use = "an item that found no room comes back"]
    pub fn try_put<T: Any>(
        &self,
        Queue(queue, _): Queue<T>,
        item: T,
        priority: i32,
    ) -> Result<Option<T>, Error> {
        if !self.state().processes.has_room(queue)? {
            return Ok(Some(item));
        }
        let (item, state) = (self.pack_item(item), &mut *self.state());
        (state.processes).put(&mut state.engine, queue, priority, item);
        Ok(None)
    }

    /// Takes the first item without waiting, if there is one.
    pub fn try_take<T: Any>(&self, Queue(queue, _): Queue<T>) -> Result<Option<Item<T>>, Error> {
        let taken = {
            let state = &mut *self.state();
            state.processes.try_take(&mut state.engine, queue)?
        };
        taken.map(Event::delivered).map(Item::of).transpose()
    }

    /// A queue's statistics, since it was added or they were reset.
    pub fn queue_usage<T>(&self, Queue(queue, _): Queue<T>) -> Result<Usage, Error> {
        let state = self.state();
        Ok(state.processes.queue_usage(&state.engine, queue)?)
    }

    fn pack_item<T: Any>(&self, item: T) -> Timed {
        Timed {
            time: self.state().engine.now(),
            id: EventId::default(),
            event: event::Event {
                payload: pack(item),
                ..event::Event::default()
            },
        }
    }
}
