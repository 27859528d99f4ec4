//! Components and their handlers.

use std::ffi::c_void;

use crate::event::ComponentId;
use crate::ffi::boundary::{
    arguments::{Out, Text, TextBuffer, write_out},
    callback::{Handler, cuesim_engine, cuesim_handler},
    entry::{with_engine, with_state},
    status::*,
};

/// Cancel none of a component's pending events.
pub const CUESIM_CANCEL_NONE: i32 = 0;
/// Cancel those that are addressed to it.
pub const CUESIM_CANCEL_INCOMING: i32 = 1;
/// Cancel those that it sent.
pub const CUESIM_CANCEL_OUTGOING: i32 = 2;
/// Cancel both.
pub const CUESIM_CANCEL_BOTH: i32 = 3;

/// Adds a component with a name of its own, and gives its id. `handler` may be NULL.
#[unsafe(no_mangle)]
pub extern "C" fn cuesim_component_add(
    engine: *mut cuesim_engine,
    name: Text,
    handler: cuesim_handler,
    user: *mut c_void,
    out: Out<i32>,
) -> cuesim_status {
    with_engine("cuesim_component_add", engine, |c_engine| {
        write_out(out, || {
            let id = c_engine
                .state()?
                .engine
                .components
                .add(name.read("name")?)?;
            c_engine
                .handlers
                .borrow_mut()
                .replace(id, Handler::new(handler, user));
            Ok(id.0)
        })
    })
}

/// Replaces a component's handler, or with NULL removes it. `cancel` is one of `CUESIM_CANCEL_*`.
#[unsafe(no_mangle)]
pub extern "C" fn cuesim_component_set_handler(
    engine: *mut cuesim_engine,
    component: i32,
    handler: cuesim_handler,
    user: *mut c_void,
    cancel: i32,
) -> cuesim_status {
    with_engine("cuesim_component_set_handler", engine, |c_engine| {
        let engine = &mut c_engine.state()?.engine;
        let id = engine.components.check(ComponentId(component))?;
        if !(CUESIM_CANCEL_NONE..=CUESIM_CANCEL_BOTH).contains(&cancel) {
            return Err(Failure::argument(format_args!(
                "{cancel} is not one of CUESIM_CANCEL_*"
            )));
        }
        c_engine
            .handlers
            .borrow_mut()
            .replace(id, Handler::new(handler, user));
        if cancel != CUESIM_CANCEL_NONE {
            engine.cancel_if(|pending| {
                cancel & CUESIM_CANCEL_INCOMING != 0 && pending.event.target == id
                    || cancel & CUESIM_CANCEL_OUTGOING != 0 && pending.event.source == id
            });
        }
        Ok(())
    })
}

/// Declares (1) or denies (0) that the host reads this component's events from
/// `cuesim_engine_step`, so that having no handler is no cause for a warning.
#[unsafe(no_mangle)]
pub extern "C" fn cuesim_component_set_polled(
    engine: *mut cuesim_engine,
    component: i32,
    polled: i32,
) -> cuesim_status {
    with_state("cuesim_component_set_polled", engine, |state| {
        Ok(state
            .engine
            .components
            .set_polled(ComponentId(component), polled != 0)?)
    })
}

/// The id of the component of that name.
#[unsafe(no_mangle)]
pub extern "C" fn cuesim_component_find(
    engine: *const cuesim_engine,
    name: Text,
    out: Out<i32>,
) -> cuesim_status {
    with_state("cuesim_component_find", engine, |state| {
        let name = name.read("name")?;
        let found = state.engine.components.find(name);
        write_out(out, || {
            Ok(found
                .ok_or_else(|| Failure::not_found("component", name))?
                .0)
        })
    })
}

/// A component's name.
#[unsafe(no_mangle)]
pub extern "C" fn cuesim_component_name(
    engine: *const cuesim_engine,
    component: i32,
    buffer: TextBuffer,
    capacity: i64,
    length: Out<i64>,
) -> cuesim_status {
    with_state("cuesim_component_name", engine, |state| {
        buffer.write(
            capacity,
            length,
            state.engine.components.name(ComponentId(component))?,
        )
    })
}
