//! The host's callbacks, and the C types that a handler is given.
//!
//! These types are here, and not with their families of functions, because a C engine stores them.

use std::{borrow::Borrow, ffi::c_void};

use crate::event::{Payload, Timed};

/// A clock, its pending events and its trace. One thread at a time may use it.
pub struct cuesim_engine;

/// An event as it is delivered.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct cuesim_event {
    pub time: f64,
    pub id: i64,
    pub key: i64,
    /// The payload, or NULL. A copied one is aligned for a double.
    pub data: *const c_void,
    pub size: i64,
    /// Users' types are 0 or more. The library's, such as `CUESIM_TASK_START`, are negative.
    pub r#type: i32,
    pub source: i32,
    pub target: i32,
    /// The task whose event this is, in which case source and target are 0. Otherwise 0.
    pub task: i32,
    pub reserved: [i64; 2],
}

impl<P: Borrow<Payload>> From<&Timed<P>> for cuesim_event {
    #[inline(always)]
    fn from(timed: &Timed<P>) -> Self {
        let event = &timed.event;
        let (data, size) = event.payload.borrow().extent();
        Self {
            time: timed.time.seconds(),
            id: timed.id.0,
            key: event.key,
            data,
            size: size as i64,
            r#type: event.kind,
            source: event.source.0,
            target: event.target.0,
            task: event.task,
            reserved: [0; 2],
        }
    }
}

/// Returns 0 to go on. Anything else stops the run after this event, and the call that ran it
/// gives `CUESIM_ERROR_HANDLER`. The event and its payload last until the handler returns.
pub type cuesim_handler = Option<
    extern "C" fn(engine: *mut cuesim_engine, event: *const cuesim_event, user: *mut c_void) -> i32,
>;

/// A C function and the pointer that it is given back.
#[derive(Clone, Copy)]
pub(crate) struct Callback<F> {
    pub function: F,
    pub user: *mut c_void,
}

pub(crate) type Handler =
    Callback<extern "C" fn(*mut cuesim_engine, *const cuesim_event, *mut c_void) -> i32>;

impl Handler {
    pub fn new(function: cuesim_handler, user: *mut c_void) -> Option<Self> {
        function.map(|function| Self { function, user })
    }
}
