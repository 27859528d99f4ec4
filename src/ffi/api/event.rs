//! Emitting, cancelling and looking at events.

use std::{borrow::Borrow, ffi::c_void, mem::offset_of};

use super::emit;
use crate::ffi::boundary::{
    arguments::{In, Out, array, count, required, write_array, write_out},
    callback::{cuesim_engine, cuesim_event},
    depth::CallScope,
    entry::{try_fast_path_locking, with_state},
    float::rounds_to_nearest,
    status::*,
};
use crate::{
    engine::Engine,
    event::{ComponentId, Event, EventId, Handover, Payload, Time, Timed},
    hint::require,
    sim::State,
};

/// The type of a task's start.
pub const CUESIM_TASK_START: i32 = -1;
/// The type of a task's end.
pub const CUESIM_TASK_END: i32 = -2;
/// The type of a process's start or wake-up, as `cuesim_engine_step` shows it. Its key is the
/// process's id.
pub const CUESIM_PROCESS_WAKE: i32 = -3;
/// A task takes a resource for its setup. In this type and the next two, the key is the resource.
pub const CUESIM_SETUP_START: i32 = -5;
/// A task gives a resource back after its teardown.
pub const CUESIM_TEARDOWN_END: i32 = -6;
/// A task that was moved or dropped during its setup gives the resource back.
pub const CUESIM_SETUP_CANCELLED: i32 = -7;
const _: () = assert!(
    CUESIM_SETUP_START == crate::sim::SETUP_START
        && CUESIM_TEARDOWN_END == crate::sim::TEARDOWN_END
        && CUESIM_SETUP_CANCELLED == crate::sim::SETUP_CANCELLED
);
const _: () = assert!(CUESIM_PROCESS_WAKE == crate::process::WAKE);
const _: () =
    assert!(CUESIM_TASK_START == crate::sim::TASK_START && CUESIM_TASK_END == crate::sim::TASK_END);

impl cuesim_event {
    /// A pending event as the host sees it. Its `data` is NULL, since the payload may move before
    /// the host reads it.
    #[inline(always)]
    fn pending<P: Borrow<Payload>>(state: &State, timed: &Timed<P>) -> Self {
        let key = match timed.event.kind {
            CUESIM_PROCESS_WAKE => state.processes.woken(&timed.event).0,
            _ => timed.event.key,
        };
        Self {
            key,
            data: std::ptr::null(),
            ..timed.into()
        }
    }
}

/// An event to be sent. Every field but `target` may be left zero.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct cuesim_message {
    pub target: i32,
    /// 0 stands for the component now running, if there is one.
    pub source: i32,
    /// 0 or more.
    pub r#type: i32,
    pub key: i64,
    pub data: *const c_void,
    pub size: i64,
    /// With NULL, `data` is copied. Otherwise it is handed over, and this is called on it exactly
    /// once: after delivery, on cancellation, or when the engine is freed. It may not call into
    /// the engine. A call that fails hands nothing over.
    pub release: Option<extern "C" fn(data: *mut c_void)>,
    /// Must be zero.
    pub reserved: i64,
}

impl In<cuesim_message> {
    /// A quick guess, from the low half of its size, at whether it has a payload.
    #[inline(always)]
    pub(super) fn has_bytes(&self) -> bool {
        self.get().is_some_and(|it| it.size as u32 != 0)
    }

    /// The message, if it has no payload and nothing is wrong with its last fields.
    #[inline(always)]
    pub(super) fn bare(&self) -> Option<cuesim_message> {
        // SAFETY: these fields have eight bytes each.
        require(unsafe { self.is_zero_from(offset_of!(cuesim_message, size)) })?;
        self.get()
    }
}

impl cuesim_message {
    /// Takes over the payload, so nothing that can fail may follow.
    #[inline(always)]
    pub(super) fn payload(&self, engine: &mut Engine) -> Fallible<Payload> {
        if self.is_bare() {
            Ok(Payload::default())
        } else {
            self.contents(engine)
        }
    }

    #[inline(always)]
    fn is_bare(&self) -> bool {
        matches!((self.reserved, self.size, self.release), (0, 0, None))
    }

    #[inline(always)]
    pub(super) fn bytes(&self) -> Fallible<&[u8]> {
        if self.reserved != 0 {
            return Err(Failure::argument("the message's `reserved` is not zero"));
        }
        // SAFETY: the host passes `size` bytes at `data`.
        unsafe { array(self.data.cast::<u8>(), count(self.size, "size")?, "data") }
    }

    /// For a fast path: its bytes, if they are valid and are not handed over.
    #[inline(always)]
    pub(super) fn bytes_to_copy(&self) -> Option<&[u8]> {
        require(
            self.reserved == 0 && self.release.is_none() && self.size > 0 && !self.data.is_null(),
        )?;
        self.bytes().ok()
    }

    #[inline(never)]
    fn contents(&self, engine: &mut Engine) -> Fallible<Payload> {
        let bytes = self.bytes()?;
        let payload = match self.release {
            None => engine.buffers.copy(bytes),
            Some(release) => engine.buffers.hand_over(|| Handover {
                address: self.data.cast_mut(),
                size: bytes.len(),
                release,
            }),
        };
        Ok(payload.ok_or_else(|| engine.out_of_memory())?)
    }

    #[inline(always)]
    pub(super) fn send(&self, engine: &mut Engine, time: Time) -> Fallible<i64> {
        self.bytes()?;
        let (source, target) = (ComponentId(self.source), ComponentId(self.target));
        let event = engine.prepare_event(source, target, self.r#type, self.key)?;
        let payload = self.payload(engine)?;
        Ok(engine.queue.push(time, Event { payload, ..event }).0)
    }

    /// The event less its payload, if its source and its type are valid.
    #[inline(always)]
    pub(super) fn envelope(&self, engine: &Engine, target: ComponentId) -> Option<Event<()>> {
        require(self.r#type >= 0)?;
        let source = match ComponentId(self.source) {
            ComponentId::NONE => engine.running,
            source => engine.components.contains(source).then_some(source)?,
        };
        Some(Event {
            kind: self.r#type,
            source,
            target,
            key: self.key,
            ..Event::default()
        })
    }

    /// For a fast path: the time and the event, less its payload, if both are valid.
    #[inline(always)]
    pub(super) fn check_fast(&self, engine: &Engine, delay: f64) -> Option<(Time, Event<()>)> {
        require(rounds_to_nearest())?;
        let (time, target) = (engine.now().after_plain(delay)?, ComponentId(self.target));
        require(engine.components.contains(target))?;
        Some((time, self.envelope(engine, target)?))
    }
}

/// Queues an event for `delay` seconds from now, behind all others of that instant. `id` may be
/// NULL.
#[unsafe(no_mangle)]
pub extern "C" fn cuesim_emit(
    engine: *mut cuesim_engine,
    message: In<cuesim_message>,
    delay: f64,
    id: Out<i64>,
) -> cuesim_status {
    emit::emit(engine, message, delay, id)
}

/// As `cuesim_emit`, for an absolute time that is now or later.
#[unsafe(no_mangle)]
pub extern "C" fn cuesim_emit_at(
    engine: *mut cuesim_engine,
    message: In<cuesim_message>,
    time: f64,
    id: Out<i64>,
) -> cuesim_status {
    with_state("cuesim_emit_at", engine, |state| {
        let time = state.engine.at(time)?;
        id.write(required(message.get(), "message")?.send(&mut state.engine, time)?);
        Ok(())
    })
}

/// Cancels an emitted event, up to the moment of its delivery. After that, or a second time, it
/// gives `CUESIM_ERROR_NOT_PENDING` and affects nothing.
#[unsafe(no_mangle)]
pub extern "C" fn cuesim_cancel(engine: *mut cuesim_engine, id: i64) -> cuesim_status {
    with_state("cuesim_cancel", engine, |state| {
        let event = state.engine.cancel(EventId(id))?;
        state.engine.buffers.recycle(event.payload);
        Ok(())
    })
}

/// Cancels a pending event, emits it anew for `delay` seconds from now, and gives its new id. It
/// keeps its payload, and goes behind all others of that instant. One that is not pending gives
/// `CUESIM_ERROR_NOT_PENDING`.
#[unsafe(no_mangle)]
pub extern "C" fn cuesim_reschedule(
    engine: *mut cuesim_engine,
    id: i64,
    delay: f64,
    out: Out<i64>,
) -> cuesim_status {
    with_state("cuesim_reschedule", engine, |State { engine, .. }| {
        write_out(out, || {
            Ok(engine.reschedule(EventId(id), engine.after(delay)?)?.0)
        })
    })
}

/// As `cuesim_reschedule`, for an absolute time that is now or later.
#[unsafe(no_mangle)]
pub extern "C" fn cuesim_reschedule_at(
    engine: *mut cuesim_engine,
    id: i64,
    time: f64,
    out: Out<i64>,
) -> cuesim_status {
    with_state(
        "cuesim_reschedule_at",
        engine,
        |State { engine, .. }| {
            write_out(out, || {
                Ok(engine.reschedule(EventId(id), engine.at(time)?)?.0)
            })
        },
    )
}

/// Returns 1 to select an event, and 0 to pass it over. It may not call into the engine.
pub type cuesim_predicate =
    Option<extern "C" fn(event: *const cuesim_event, user: *mut c_void) -> i32>;

/// Cancels the emitted events that `predicate` selects, showing it each in the order of delivery.
/// `cancelled` may be NULL.
#[unsafe(no_mangle)]
pub extern "C" fn cuesim_cancel_if(
    engine: *mut cuesim_engine,
    predicate: cuesim_predicate,
    user: *mut c_void,
    cancelled: Out<i64>,
) -> cuesim_status {
    with_state("cuesim_cancel_if", engine, |state| {
        let predicate = required(predicate, "predicate")?;
        let _scope = CallScope::enter();
        let events = state
            .engine
            .cancel_if(|event| predicate(&event.into(), user) != 0);
        cancelled.write(events.len() as i64);
        Ok(())
    })
}

/// The next event, whatever the limits, with NULL for its data. If nothing is queued, every field
/// is 0, the id included.
#[unsafe(no_mangle)]
pub extern "C" fn cuesim_engine_peek(
    engine: *mut cuesim_engine,
    out: Out<cuesim_event>,
) -> cuesim_status {
    let fast = try_fast_path_locking(
        engine,
        #[inline(always)]
        |state| {
            let next = state.engine.queue.try_peek_fast()?;
            require(!out.is_none() && next.event.kind != CUESIM_PROCESS_WAKE)?;
            out.write(cuesim_event::pending(state, &next));
            Some(())
        },
    );
    match fast {
        Some(()) => CUESIM_OK,
        None => peek(engine, out),
    }
}

#[cold]
#[inline(never)]
extern "C" fn peek(engine: *mut cuesim_engine, out: Out<cuesim_event>) -> cuesim_status {
    with_state("cuesim_engine_peek", engine, |state| {
        let (time, id) = state.engine.queue.peek().unwrap_or_default();
        let next = state
            .engine
            .queue
            .get(id)
            .map(|event| Timed { time, id, event });
        write_out(out, || {
            Ok(match next {
                Some(next) => cuesim_event::pending(state, &next),
                None => (&<Timed>::default()).into(),
            })
        })
    })
}

/// Lists the pending events in the order of delivery, with NULL for their data.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cuesim_engine_pending(
    engine: *const cuesim_engine,
    events: *mut cuesim_event,
    capacity: i64,
    length: Out<i64>,
) -> cuesim_status {
    with_state("cuesim_engine_pending", engine, |state| {
        let pending = state.engine.queue.pending();
        let list: Vec<_> = pending
            .map(|event| cuesim_event::pending(state, &event))
            .collect();
        // SAFETY: the host's array has room for `capacity` events.
        unsafe { write_array(events, capacity, length, &list) }
    })
}
