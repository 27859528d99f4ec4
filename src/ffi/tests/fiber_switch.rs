//! The portable switch of stacks, which the C tests do not reach on x86-64.

use std::ffi::c_int;

use super::{
    super::{
        api::{process::*, wait::*},
        boundary::float::Control,
    },
    *,
};

unsafe extern "C" {
    safe fn fesetround(mode: c_int) -> c_int;
}

/// `FE_TOWARDZERO`.
const TOWARD_ZERO: c_int = if cfg!(target_arch = "aarch64") {
    0xc0_0000
} else {
    0xc00
};

/// Fails unless it begins with the host's control, and keeps its own.
extern "C" fn round(engine: *mut cuesim_engine, mode: *mut c_void) -> i32 {
    let inherited = Control::get();
    fesetround(mode.addr() as c_int);
    let own = Control::get();
    let waits = [
        cuesim_sleep(engine, 1.0),
        cuesim_yield(engine),
        cuesim_sleep(engine, 1.0),
    ];
    let is_right = inherited == Control::STANDARD && waits == [CUESIM_OK; 3];
    i32::from(!is_right || Control::get() != own || (own == inherited) != mode.is_null())
}

#[test]
fn each_stack_keeps_its_own_rounding() {
    let engine = engine_with(None, ptr::null_mut());
    for mode in [TOWARD_ZERO, 0, TOWARD_ZERO] {
        let mode = ptr::without_provenance_mut(mode as usize);
        output(|id| cuesim_process_spawn(engine, 1, Some(round), mode, id));
    }
    assert_eq!(output(|out| cuesim_engine_run(engine, out)).time, 2.0);
    assert!(Control::get() == Control::STANDARD);
    assert_eq!(cuesim_engine_free(engine), CUESIM_OK);
}
