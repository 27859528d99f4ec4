//! Queues whose items are Rust values of one type.

use std::{
    any::{Any, TypeId, type_name},
    collections::BTreeMap,
    fmt,
    marker::PhantomData,
};

use super::{
    Context, Error, Event, Wait,
    event::{pack, view},
    wait::Awaited,
};
use crate::{
    event::{self, EventId, Timed},
    process::{Condition, QueueId, Test, Usage},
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
    /// The key that it was put with, or 0.
    pub key: i64,
}

impl<T: Any> Item<T> {
    fn of(event: Event) -> Result<Self, Error> {
        let event = (event.downcast()).map_err(|_| Error::ItemType(type_name::<T>()))?;
        Ok(Self {
            value: event.payload,
            time: event.time,
            key: event.key,
        })
    }

    /// An item that is still queued. `None` if it is of another type.
    fn view(item: &Timed) -> Option<Item<&T>> {
        Some(Item {
            value: view(&item.event.payload).downcast_ref()?,
            time: item.time.seconds(),
            key: item.event.key,
        })
    }
}

impl<T: Any> Wait<'_, Item<T>> {
    /// Accepts only an item with this key, wherever it stands in the queue.
    pub fn key(self, key: i64) -> Self {
        self.select(Some(key), false)
    }

    /// Accepts only an item for which `accepts` is true, wherever it stands in the queue. An item
    /// that was refused need not be shown again.
    ///
    /// # Panics
    /// If `accepts` uses the simulation.
    pub fn filter(mut self, accepts: impl Fn(&T) -> bool + 'static) -> Self {
        let earlier = self.test.take();
        self.test = Some(Box::new(Test::new(move |clause, item| {
            item.is_some_and(|item| {
                earlier.as_ref().is_none_or(|it| it.accepts(clause, item))
                    && Item::view(item).is_some_and(|item| accepts(item.value))
            })
        })));
        self.select(None, true)
    }

    fn select(mut self, new_key: Option<i64>, filters: bool) -> Self {
        if let Awaited::Plain(Condition::Item { queue, priority }) = self.awaited {
            let (key, keyed, filtered) = Default::default();
            self.awaited = Condition::Selected {
                queue,
                priority,
                key,
                keyed,
                filtered,
            }
            .into();
        }
        if let Awaited::Plain(Condition::Selected {
            key,
            keyed,
            filtered,
            ..
        }) = &mut self.awaited
        {
            *key = new_key.unwrap_or(*key);
            *keyed |= new_key.is_some();
            *filtered |= filters;
        }
        self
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
    pub fn put<T: Any>(&self, queue: Queue<T>, item: T) -> Wait<'_, ()> {
        self.put_keyed(queue, 0, item)
    }

    /// As [`put`](Self::put), with a key by which the item can be taken.
    pub fn put_keyed<T: Any>(&self, Queue(queue, _): Queue<T>, key: i64, item: T) -> Wait<'_, ()> {
        let mut wait = self.until(Condition::Room { queue, priority: 0 });
        wait.message = Some(Box::new(self.pack_item(key, item)));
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
        queue: Queue<T>,
        item: T,
        priority: i32,
    ) -> Result<Option<T>, Error> {
        self.try_put_keyed(queue, 0, item, priority)
    }

    /// As [`try_put`](Self::try_put), with a key by which the item can be taken.
    #[must_use = "an item that found no room comes back"]
    pub fn try_put_keyed<T: Any>(
        &self,
        Queue(queue, _): Queue<T>,
        key: i64,
        item: T,
        priority: i32,
    ) -> Result<Option<T>, Error> {
        let has_room = self.state().processes.has_room(queue)?;
        if !has_room && !self.state().processes.has_selectors_at_hand(queue) {
            return Ok(Some(item));
        }
        let (item, state) = (self.pack_item(key, item), &mut *self.state());
        if !has_room && !state.processes.is_awaited(queue, &item) {
            return Ok(Some(Item::of(Event::delivered(item))?.value));
        }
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

    /// Takes the first item for which `accepts` is true, without waiting, if there is one.
    ///
    /// # Panics
    /// If `accepts` uses the simulation.
    pub fn try_take_if<T: Any>(
        &self,
        queue: Queue<T>,
        mut accepts: impl FnMut(Item<&T>) -> bool,
    ) -> Result<Option<Item<T>>, Error> {
        self.try_select(queue, None, |item| {
            Item::view(item).is_some_and(&mut accepts)
        })
    }

    /// Takes the first item that has this key, without waiting, if there is one.
    pub fn try_take_keyed<T: Any>(
        &self,
        queue: Queue<T>,
        key: i64,
    ) -> Result<Option<Item<T>>, Error> {
        self.try_select(queue, Some(key), |_| true)
    }

    fn try_select<T: Any>(
        &self,
        Queue(queue, _): Queue<T>,
        key: Option<i64>,
        mut accepts: impl FnMut(&Timed) -> bool,
    ) -> Result<Option<Item<T>>, Error> {
        let taken = {
            let state = &mut *self.state();
            (state.processes).try_select(&mut state.engine, queue, key, &mut accepts)?
        };
        taken.map(Event::delivered).map(Item::of).transpose()
    }

    /// A copy of the item that is first in a queue, which stays there.
    pub fn peek_item<T: Any + Clone>(
        &self,
        Queue(queue, _): Queue<T>,
    ) -> Result<Option<Item<T>>, Error> {
        let state = self.state();
        let first = state
            .processes
            .items(queue)?
            .next()
            .and_then(Item::<T>::view);
        Ok(first.map(|Item { value, time, key }| Item {
            value: value.clone(),
            time,
            key,
        }))
    }

    /// Shows `visit` each item of a queue, the first to leave first.
    ///
    /// # Panics
    /// If `visit` uses the simulation.
    pub fn for_each_item<T: Any>(
        &self,
        Queue(queue, _): Queue<T>,
        visit: impl FnMut(Item<&T>),
    ) -> Result<(), Error> {
        let state = self.state();
        (state.processes.items(queue)?.filter_map(Item::view)).for_each(visit);
        Ok(())
    }

    /// A queue's statistics, since it was added or they were reset.
    pub fn queue_usage<T>(&self, Queue(queue, _): Queue<T>) -> Result<Usage, Error> {
        let state = self.state();
        Ok(state.processes.queue_usage(&state.engine, queue)?)
    }

    fn pack_item<T: Any>(&self, key: i64, item: T) -> Timed {
        Timed {
            time: self.state().engine.now(),
            id: EventId::default(),
            event: event::Event {
                key,
                payload: pack(item),
                ..event::Event::default()
            },
        }
    }
}
