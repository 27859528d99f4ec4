//! Periodic events.

use crate::ffi::boundary::{arguments::Out, callback::cuesim_engine, entry::with_state, status::*};
use crate::{event::ComponentId, sim::AlarmId};

/// The type of an alarm's event.
pub const CUESIM_ALARM: i32 = -4;
const _: () = assert!(CUESIM_ALARM == crate::sim::ALARM);

/// Sends a component an event of type `CUESIM_ALARM`, with this key, at each time `anchor + k *
/// period` (k = 0, 1, ...) that is now or later. It rings until it is removed, so only a limit or
/// a stop ends `cuesim_engine_run`. `id` may be NULL.
#[unsafe(no_mangle)]
pub extern "C" fn cuesim_alarm_add(
    engine: *mut cuesim_engine,
    component: i32,
    key: i64,
    anchor: f64,
    period: f64,
    id: Out<i32>,
) -> cuesim_status {
    with_state("cuesim_alarm_add", engine, |state| {
        let address = (ComponentId(component), key);
        let alarm = (state.alarms).add(&mut state.engine, address, anchor, period)?;
        id.write(alarm.0);
        Ok(())
    })
}

/// Removes an alarm, even from its own handler.
#[unsafe(no_mangle)]
pub extern "C" fn cuesim_alarm_remove(engine: *mut cuesim_engine, id: i32) -> cuesim_status {
    with_state("cuesim_alarm_remove", engine, |state| {
        Ok(state.alarms.remove(&mut state.engine, AlarmId(id))?)
    })
}
