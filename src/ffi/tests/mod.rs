//! Tests through the C API that need Rust's collections or its allocator.

mod allocation;
mod event_order;
mod fiber_switch;

use std::{ffi::c_void, mem::MaybeUninit, ptr};

use super::{
    api::{component::cuesim_component_add, engine::*, event::*, run::*},
    boundary::{
        arguments::Out,
        callback::{cuesim_engine, cuesim_event, cuesim_handler},
        status::*,
    },
};

/// The output of a call that has to succeed.
fn output<T>(call: impl FnOnce(Out<T>) -> cuesim_status) -> T {
    let mut out = MaybeUninit::uninit();
    assert_eq!(call((&mut out).into()), CUESIM_OK);
    // SAFETY: a call that succeeds writes its output.
    unsafe { out.assume_init() }
}

/// An engine with one component, whose id is 1.
fn engine_with(handler: cuesim_handler, user: *mut c_void) -> *mut cuesim_engine {
    let engine = output(|out| cuesim_engine_create(ptr::null(), 1, out));
    output(|out| cuesim_component_add(engine, c"model".into(), handler, user, out));
    engine
}

fn message(key: i64, data: &[u8]) -> cuesim_message {
    cuesim_message {
        target: 1,
        source: 0,
        r#type: 0,
        key,
        data: data.as_ptr().cast(),
        size: data.len() as i64,
        release: None,
        reserved: 0,
    }
}
