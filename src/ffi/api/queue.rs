//! Queues of items, which processes and handlers put and take.

use super::{event::cuesim_message, pool::cuesim_usage, wait::with_wait};
use crate::ffi::boundary::{
    arguments::{In, Out, Text, required, write_out},
    callback::{cuesim_engine, cuesim_event},
    entry::with_state,
    isolation::isolated,
    status::*,
};
use crate::{
    event::{ComponentId, Event, EventId, Time, Timed},
    process::{Condition, QueueId, WaitMode, WaitResult},
    sim::State,
};

/// The capacity of a queue that is never full.
#[expect(dead_code, reason = "it is for the header")]
pub const CUESIM_UNBOUNDED: i64 = 9223372036854775807;

/// Adds a queue that holds up to `capacity` items, and gives its id. With a capacity of 0, a put
/// and a take wait for each other.
#[unsafe(no_mangle)]
pub extern "C" fn cuesim_queue_add(
    engine: *mut cuesim_engine,
    name: Text,
    capacity: i64,
    out: Out<i32>,
) -> cuesim_status {
    with_state("cuesim_queue_add", engine, |state| {
        write_out(out, || {
            Ok(state
                .processes
                .add_queue(&state.engine, name.read("name")?, capacity)?
                .0)
        })
    })
}

/// The id of the queue of that name.
#[unsafe(no_mangle)]
pub extern "C" fn cuesim_queue_find(
    engine: *const cuesim_engine,
    name: Text,
    out: Out<i32>,
) -> cuesim_status {
    with_state("cuesim_queue_find", engine, |state| {
        let name = name.read("name")?;
        let found = state.processes.find_queue(name);
        write_out(out, || {
            Ok(found.ok_or_else(|| Failure::not_found("queue", name))?.0)
        })
    })
}

/// Puts an item, waiting for room if need be. Items leave by higher priority, then by arrival. The
/// item's `target` is not used. Only with `CUESIM_OK` is a payload handed over.
///
/// Code outside a process may put and take too, if it finds room or an item. If it finds none, it
/// gets `CUESIM_TIMED_OUT` with a timeout of 0, and otherwise `CUESIM_ERROR_STATE`.
#[unsafe(no_mangle)]
pub extern "C" fn cuesim_queue_put(
    engine: *mut cuesim_engine,
    queue: i32,
    item: In<cuesim_message>,
    priority: i32,
    timeout: f64,
) -> cuesim_status {
    with_wait("cuesim_queue_put", engine, |mut call| {
        let (queue, item) = (QueueId(queue), required(item.get(), "item")?);
        let (deadline, state) = (call.state.engine.deadline(timeout)?, &mut *call.state);
        if state.processes.has_room(queue)? {
            let item = item.pack(state)?;
            state
                .processes
                .put(&mut state.engine, queue, priority, item);
            return Ok(Some(WaitResult::Met(0)));
        }
        if is_poll(state, deadline) {
            return Ok(Some(WaitResult::TimedOut));
        }
        let room = [Condition::Room { queue, priority }];
        let (slot, item) = (call.check(&room)?, item.pack(&mut call.state)?);
        call.wait(slot, (room, WaitMode::Any), deadline, Some(item))
    })
}

/// Takes the first item, waiting for one if need be. Takers are served by higher priority, then by
/// arrival. The item's `time` is when it was put, and its payload lasts until the taker's next wait
/// or take, or its return. A taker is a process, a handler, or the code that runs the engine.
/// `item` may be NULL.
#[unsafe(no_mangle)]
pub extern "C" fn cuesim_queue_take(
    engine: *mut cuesim_engine,
    queue: i32,
    priority: i32,
    timeout: f64,
    item: Out<cuesim_event>,
) -> cuesim_status {
    with_wait("cuesim_queue_take", engine, |mut call| {
        let (queue, deadline) = (QueueId(queue), call.state.engine.deadline(timeout)?);
        let State {
            engine, processes, ..
        } = &mut *call.state;
        if let Some(taken) = processes.try_take(engine, queue)? {
            let inbox = processes.inbox();
            inbox.reset(&mut engine.buffers, Some(WaitResult::Met(0)));
            item.write((&taken).into());
            inbox.push(0, taken);
            return Ok(Some(WaitResult::Met(0)));
        }
        if is_poll(&call.state, deadline) {
            return Ok(Some(WaitResult::TimedOut));
        }
        call.until(Condition::Item { queue, priority }, timeout, item)
    })
}

/// A queue's statistics, since it was added or they were reset.
#[unsafe(no_mangle)]
pub extern "C" fn cuesim_queue_usage(
    engine: *const cuesim_engine,
    queue: i32,
    out: Out<cuesim_usage>,
) -> cuesim_status {
    with_state("cuesim_queue_usage", engine, |state| {
        let usage = isolated(|| state.processes.queue_usage(&state.engine, QueueId(queue)))?;
        write_out(out, || Ok(usage.into()))
    })
}

fn is_poll(state: &State, deadline: Option<Time>) -> bool {
    state.processes.current.is_none() && deadline == Some(state.engine.now())
}

impl cuesim_message {
    /// Takes over the payload, so nothing that can fail may follow.
    #[inline(always)]
    fn pack(&self, State { engine, .. }: &mut State) -> Fallible<Timed> {
        let event = engine.new_event(ComponentId(self.source), self.r#type, self.key)?;
        let event = Event {
            payload: self.payload(engine)?,
            ..event
        };
        Ok(Timed {
            time: engine.now(),
            id: EventId::default(),
            event,
        })
    }
}
