//! Queues of items, which processes and handlers put and take.

use std::ffi::c_void;

use super::{
    event::cuesim_message,
    pool::cuesim_usage,
    wait::{Blocking, Ending, cuesim_test, selected, with_wait},
};
use crate::ffi::boundary::{
    arguments::{In, Out, Text, required, write_array, write_out},
    callback::{cuesim_engine, cuesim_event},
    entry::{try_fast_path, with_state},
    float::rounds_to_nearest,
    isolation::isolated,
    status::*,
};
use crate::{
    event::{ComponentId, Contents, Event, EventId, Handover, Payload, Time, Timed},
    hint::require,
    process::{Condition, QueueId, Test, WaitMode, WaitResult},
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
    let fast = try_fast_path(
        engine,
        #[inline(always)]
        |State {
             engine, processes, ..
         }| {
            let item = item.bare()?;
            let (event, time) = (item.envelope(engine, ComponentId::NONE)?, engine.now());
            require(is_plain(timeout) && rounds_to_nearest())?;
            processes.try_put_fast(
                QueueId(queue),
                priority,
                time,
                #[inline(always)]
                || Timed {
                    time,
                    id: EventId::default(),
                    event: event.carrying(Payload::default()),
                },
            )
        },
    );
    match fast {
        Some(()) => CUESIM_OK,
        None => put(engine, queue, item, priority, timeout),
    }
}

#[cold]
#[inline(never)]
extern "C" fn put(
    engine: *mut cuesim_engine,
    queue: i32,
    item: In<cuesim_message>,
    priority: i32,
    timeout: f64,
) -> cuesim_status {
    with_wait(
        "cuesim_queue_put",
        engine,
        #[inline(always)]
        |mut call| {
            let (queue, item) = (QueueId(queue), required(item.get(), "item")?);
            let (deadline, state) = (call.state.engine.deadline(timeout)?, &mut *call.state);
            if state.processes.has_room(queue)? || item.is_awaited(state, queue)? {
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
        },
    )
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
    let fast = try_fast_path(
        engine,
        #[inline(always)]
        |State {
             engine, processes, ..
         }| {
            require(is_plain(timeout) && rounds_to_nearest())?;
            item.write(
                processes
                    .try_take_fast(QueueId(queue), engine.now())?
                    .into(),
            );
            Some(())
        },
    );
    match fast {
        Some(()) => CUESIM_OK,
        None => take(engine, queue, priority, timeout, item),
    }
}

#[cold]
#[inline(never)]
extern "C" fn take(
    engine: *mut cuesim_engine,
    queue: i32,
    priority: i32,
    timeout: f64,
    item: Out<cuesim_event>,
) -> cuesim_status {
    with_wait(
        "cuesim_queue_take",
        engine,
        #[inline(always)]
        |mut call| {
            let (queue, deadline) = (QueueId(queue), call.state.engine.deadline(timeout)?);
            let State {
                engine, processes, ..
            } = &mut *call.state;
            if let Some(taken) = processes.try_take(engine, queue)? {
                return Ok(keep(&mut call.state, taken, item));
            }
            if is_poll(&call.state, deadline) {
                return Ok(Some(WaitResult::TimedOut));
            }
            call.until_deadline(Condition::Item { queue, priority }, deadline, item)
        },
    )
}

/// Takes the first item that has this key, waiting for one if need be. The others keep their
/// order, and other takers may pass this one. All else is as in `cuesim_queue_take`.
#[unsafe(no_mangle)]
pub extern "C" fn cuesim_queue_take_keyed(
    engine: *mut cuesim_engine,
    queue: i32,
    key: i64,
    priority: i32,
    timeout: f64,
    item: Out<cuesim_event>,
) -> cuesim_status {
    with_wait("cuesim_queue_take_keyed", engine, |call| {
        take_selected(call, (queue, priority), (Some(key), None), timeout, item)
    })
}

/// As `cuesim_queue_take_keyed`, for the first item that `test` accepts. It is shown the queued
/// items now, and each later one when that is put. `user` must last until the wait ends.
#[unsafe(no_mangle)]
pub extern "C" fn cuesim_queue_take_if(
    engine: *mut cuesim_engine,
    queue: i32,
    test: cuesim_test,
    user: *mut c_void,
    priority: i32,
    timeout: f64,
    item: Out<cuesim_event>,
) -> cuesim_status {
    with_wait("cuesim_queue_take_if", engine, |call| {
        let filter = Some(call.test(test, user)?);
        take_selected(call, (queue, priority), (None, filter), timeout, item)
    })
}

/// The first item of a queue, which stays there. Its payload lasts until it is taken. An empty
/// queue gives `CUESIM_ERROR_NOT_FOUND`.
#[unsafe(no_mangle)]
pub extern "C" fn cuesim_queue_peek(
    engine: *const cuesim_engine,
    queue: i32,
    out: Out<cuesim_event>,
) -> cuesim_status {
    with_state("cuesim_queue_peek", engine, |state| {
        write_out(out, || {
            match state.processes.items(QueueId(queue))?.next() {
                Some(first) => Ok(first.into()),
                None => Err(Failure::new(CUESIM_ERROR_NOT_FOUND, "the queue is empty")),
            }
        })
    })
}

/// Lists a queue's items, the first to leave first. Each payload lasts until its item is taken.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cuesim_queue_items(
    engine: *const cuesim_engine,
    queue: i32,
    items: *mut cuesim_event,
    capacity: i64,
    length: Out<i64>,
) -> cuesim_status {
    with_state("cuesim_queue_items", engine, |state| {
        let list: Vec<_> = (state
            .processes
            .items(QueueId(queue))?
            .map(cuesim_event::from))
        .collect();
        // SAFETY: the host's array has room for `capacity` events.
        unsafe { write_array(items, capacity, length, &list) }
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

fn take_selected(
    mut call: Blocking,
    (queue, priority): (i32, i32),
    (key, filter): (Option<i64>, Option<Test>),
    timeout: f64,
    item: Out<cuesim_event>,
) -> Fallible<Ending> {
    let (deadline, state) = (call.state.engine.deadline(timeout)?, &mut *call.state);
    if state.processes.current.is_none() {
        let accepts = |it: &Timed| filter.as_ref().is_none_or(|filter| filter.accepts(0, it));
        match (state.processes).try_select(&mut state.engine, QueueId(queue), key, accepts)? {
            Some(taken) => return Ok(keep(state, taken, item)),
            None if is_poll(state, deadline) => return Ok(Some(WaitResult::TimedOut)),
            None => {}
        }
    }
    let wanted = (selected(queue, key, priority), filter);
    call.until_with(wanted, timeout, |taken| item.write(taken.into()))
}

/// Shows an item that was taken without a wait, and keeps its payload for the taker to read.
#[inline(always)]
fn keep(state: &mut State, taken: Timed, item: Out<cuesim_event>) -> Ending {
    let inbox = state.processes.inbox();
    inbox.reset(&mut state.engine.buffers, Some(WaitResult::Met(0)));
    item.write((&taken).into());
    inbox.push(0, taken);
    inbox.result
}

/// Whether a timeout is known to be valid, by its bits.
#[inline(always)]
fn is_plain(timeout: f64) -> bool {
    timeout.to_bits() <= f64::INFINITY.to_bits()
}

/// Whether code outside a process is only trying, with a timeout of 0.
pub(super) fn is_poll(state: &State, deadline: Option<Time>) -> bool {
    state.processes.current.is_none() && deadline == Some(state.engine.now())
}

impl cuesim_message {
    /// Whether a taker who chooses is waiting for this item. A process finds that out by waiting.
    #[inline(never)]
    fn is_awaited(&self, state: &State, queue: QueueId) -> Fallible<bool> {
        extern "C" fn leave_alone(_: *mut c_void) {}
        if state.processes.current.is_some() || !state.processes.has_selectors_at_hand(queue) {
            return Ok(false);
        }
        let lent = Handover {
            address: self.data.cast_mut(),
            size: self.bytes()?.len(),
            release: leave_alone,
        };
        let event = (state.engine).new_event(ComponentId(self.source), self.r#type, self.key)?;
        let item = Timed {
            time: state.engine.now(),
            id: EventId::default(),
            event: Event {
                payload: Contents::Handed(lent).into(),
                ..event
            },
        };
        Ok(state.processes.is_awaited(queue, &item))
    }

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
