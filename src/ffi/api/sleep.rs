//! The commonest wait, a sleep, by the shortest way that applies.
//!
//! Each way is a function of its own, which the one before ends by jumping to. In one function they
//! would run out of registers, and each would pay for the others.

use super::wait::with_wait;
use crate::{
    event::Time,
    ffi::boundary::{
        c_engine::CEngine, callback::cuesim_engine, entry::try_fast_path_with_engine,
        float::rounds_to_nearest, status::*,
    },
    hint::require,
    process::{ProcessSlot, WaitId},
};

/// If no event comes first, the clock just moves on.
#[inline(always)]
pub(super) fn sleep(engine: *mut cuesim_engine, delay: f64) -> cuesim_status {
    let fast = try_fast_path_with_engine(
        engine,
        #[inline(always)]
        |c_engine, state| {
            require(rounds_to_nearest())?;
            let until = state.engine.now().after_plain(delay)?;
            let slot = state.plain_sleeper()?;
            require(c_engine.continuations.can_switch())?;
            let is_over = (state.processes).sleep_through(&mut state.engine, slot, until);
            Some((!is_over).then_some((&raw const *c_engine, slot, until)))
        },
    );
    match fast {
        Some(None) => CUESIM_OK,
        // SAFETY: an outer call holds the lock, so the engine is still there.
        Some(Some((c_engine, slot, until))) => switch(unsafe { &*c_engine }, slot, until, delay),
        None => wait(engine, delay),
    }
}

/// If the next event only resumes another process, that one goes on.
#[inline(never)]
extern "C" fn switch(
    c_engine: &CEngine,
    slot: ProcessSlot,
    until: Time,
    delay: f64,
) -> cuesim_status {
    let errno = c_engine.keep_errno();
    let over = match c_engine.state.try_borrow_mut() {
        Ok(state) => c_engine.continuations.try_sleep_fast(state, slot, until),
        Err(_) => None,
    };
    drop(errno);
    match over {
        Some(None) => CUESIM_OK,
        Some(Some(wait)) => end_early(c_engine.handle, wait),
        None => wait(c_engine.handle, delay),
    }
}

/// A sleep that was interrupted has been given a wait record meanwhile.
#[cold]
#[inline(never)]
extern "C" fn end_early(engine: *mut cuesim_engine, wait: WaitId) -> cuesim_status {
    with_wait("cuesim_sleep", engine, |call| {
        drop(call.state);
        call.c_engine.collect(wait).map(Some)
    })
}

/// Any other sleep is a wait like the rest.
#[cold]
#[inline(never)]
extern "C" fn wait(engine: *mut cuesim_engine, delay: f64) -> cuesim_status {
    with_wait(
        "cuesim_sleep",
        engine,
        #[inline(always)]
        |call| call.sleep(delay),
    )
}
