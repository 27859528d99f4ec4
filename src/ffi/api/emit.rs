//! Emitting an event, by the shortest way that applies.
//!
//! As in `sleep`, each way is a function of its own, which the one before ends by jumping to.

use super::event::cuesim_message;
use crate::{
    event::{EventId, Payload},
    ffi::boundary::{
        arguments::{In, Out, required},
        callback::cuesim_engine,
        entry::{try_fast_path, try_fast_path_locking, with_state},
        status::*,
    },
    hint::require,
    sim::State,
};

type Message = In<cuesim_message>;

/// From a callback, an event with no payload joins those that are not sorted yet.
#[inline(always)]
pub(super) fn emit(
    engine: *mut cuesim_engine,
    message: Message,
    delay: f64,
    id: Out<i64>,
) -> cuesim_status {
    if message.has_bytes() {
        return with_payload(engine, message, delay, id);
    }
    let sent = try_fast_path(
        engine,
        #[inline(always)]
        |State { engine, .. }| {
            let (time, event) = message.bare()?.check_fast(engine, delay)?;
            require(engine.queue.is_far(time))?;
            (engine.queue).try_push_fast(
                time,
                #[inline(always)]
                || event.carrying(Payload::default()),
            )
        },
    );
    match sent {
        Some(sent) => show(sent, id),
        None => near(engine, message, delay, id),
    }
}

/// An event with no payload may also come from the host's loop, or be sorted in.
#[cold]
#[inline(never)]
extern "C" fn near(
    engine: *mut cuesim_engine,
    message: Message,
    delay: f64,
    id: Out<i64>,
) -> cuesim_status {
    let sent = try_fast_path_locking(
        engine,
        #[inline(always)]
        |State { engine, .. }| {
            let (time, event) = message.bare()?.check_fast(engine, delay)?;
            (engine.queue).try_push_fast(
                time,
                #[inline(always)]
                || event.carrying(Payload::default()),
            )
        },
    );
    match sent {
        Some(sent) => show(sent, id),
        None => general(engine, message, delay, id),
    }
}

/// A payload is copied into a buffer that an earlier one has left.
#[cold]
#[inline(never)]
extern "C" fn with_payload(
    engine: *mut cuesim_engine,
    message: Message,
    delay: f64,
    id: Out<i64>,
) -> cuesim_status {
    let sent = try_fast_path_locking(
        engine,
        #[inline(always)]
        |State { engine, .. }| {
            let message = message.get()?;
            let (bytes, (time, event)) =
                (message.bytes_to_copy()?, message.check_fast(engine, delay)?);
            let buffers = &mut engine.buffers;
            require(buffers.has_spare(bytes.len()))?;
            (engine.queue).try_push_fast(
                time,
                #[inline(always)]
                || event.carrying(buffers.copy(bytes).unwrap_or_default()),
            )
        },
    );
    match sent {
        Some(sent) => show(sent, id),
        None => general(engine, message, delay, id),
    }
}

#[cold]
#[inline(never)]
extern "C" fn general(
    engine: *mut cuesim_engine,
    message: Message,
    delay: f64,
    id: Out<i64>,
) -> cuesim_status {
    with_state("cuesim_emit", engine, |state| {
        let time = state.engine.after(delay)?;
        id.write(required(message.get(), "message")?.send(&mut state.engine, time)?);
        Ok(())
    })
}

#[inline(always)]
fn show(sent: EventId, id: Out<i64>) -> cuesim_status {
    id.write(sent.0);
    CUESIM_OK
}
