//! CSV traces. The records that are read must be written so as to read back the same.

#![no_main]

use cuesim::sim::Simulation;
use cuesim::trace::{Reader, diff};
use cuesim_fuzz::file;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let (original, copy) = (file(".csv", bytes), file(".csv", b""));
    let Ok(rows) = Reader::open(&original) else {
        return;
    };
    let mut simulation = Simulation::new(0);
    let mut whole = true;
    for row in rows {
        // A host cannot record a task's start or end.
        whole &= row.is_ok_and(|row| {
            let it = row.record();
            let mut trace = simulation.trace_mut();
            (trace.record(it.time(), it.kind(), it.label(), it.value())).is_ok()
        });
    }
    simulation.export_trace(&copy).unwrap();
    let difference = diff(&original, &copy, 2);
    assert_eq!(matches!(difference, Ok(None)), whole, "{difference:?}");
});
