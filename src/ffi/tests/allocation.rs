//! A model in a steady state allocates nothing for its events.

use std::{
    alloc::{GlobalAlloc, Layout, System},
    cell::Cell,
};

use super::{
    super::api::{process::*, queue::*, wait::*},
    *,
};

thread_local! {
    static ALLOCATIONS: Cell<u64> = const { Cell::new(0) };
}

struct Counting;

// SAFETY: the system's allocator does the work.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        ALLOCATIONS.set(ALLOCATIONS.get() + 1);
        // SAFETY: as the caller says.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, memory: *mut u8, layout: Layout) {
        // SAFETY: as the caller says.
        unsafe { System.dealloc(memory, layout) }
    }
}

#[global_allocator]
static ALLOCATOR: Counting = Counting;

/// A table may still double now and then, when a random peak is the highest yet.
fn assert_steady(engine: *mut cuesim_engine) {
    let [warming, steady] = [(); 2].map(|()| {
        let before = ALLOCATIONS.get();
        assert_eq!(
            output(|out| cuesim_engine_run_events(engine, 100_000, out)).executed,
            100_000
        );
        ALLOCATIONS.get() - before
    });
    assert!(
        warming > 4 && steady <= 4,
        "{warming} allocations, and then {steady}"
    );
    assert_eq!(cuesim_engine_free(engine), CUESIM_OK);
}

fn scattered(key: i64) -> f64 {
    (key.wrapping_mul(0x2545_f491_4f6c_dd1d) as u64 >> 54) as f64 / 100.0
}

extern "C" fn keep(_: *mut c_void) {}

extern "C" fn hold(engine: *mut cuesim_engine, event: *const cuesim_event, _: *mut c_void) -> i32 {
    // SAFETY: the event outlasts the call.
    let key = unsafe { (*event).key } + 1000;
    let mut next = message(key, &[0; 1024][..[0, 16, 1024, 8][key as usize % 4]]);
    next.release = (next.size == 8).then_some(keep);
    let timer = output(|id| cuesim_emit(engine, (&next).into(), 20.0, id));
    cuesim_cancel(engine, timer) | cuesim_emit(engine, (&next).into(), scattered(key), Out::NONE)
}

#[test]
fn events_payloads_and_cancellations_allocate_nothing() {
    let engine = engine_with(Some(hold), ptr::null_mut());
    for key in 0..1000 {
        output(|id| cuesim_emit(engine, (&message(key, &[])).into(), 0.0, id));
    }
    assert_steady(engine);
}

extern "C" fn produce(engine: *mut cuesim_engine, _: *mut c_void) -> i32 {
    let put = |key| cuesim_queue_put(engine, 1, (&message(key, &[0; 100])).into(), 0, 5.0);
    let mut statuses = (0..).map(|key| cuesim_sleep(engine, scattered(key)).max(put(key)));
    statuses.find(|&status| status == CUESIM_CANCELLED);
    0
}

extern "C" fn consume(engine: *mut cuesim_engine, _: *mut c_void) -> i32 {
    for key in 1_000_000_000.. {
        cuesim_queue_take(engine, 1, 0, 5.0, Out::NONE);
        if cuesim_sleep(engine, scattered(key)) != CUESIM_OK {
            break;
        }
    }
    0
}

#[test]
fn waits_and_items_allocate_nothing() {
    let engine = engine_with(None, ptr::null_mut());
    output(|out| cuesim_queue_add(engine, c"items".into(), 2, out));
    for body in [produce, produce, consume, consume] {
        output(|id| cuesim_process_spawn(engine, 1, Some(body), ptr::null_mut(), id));
    }
    assert_steady(engine);
}
