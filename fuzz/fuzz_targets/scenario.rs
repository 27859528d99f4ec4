//! Scenario text: read, written again, planned, checked and played.

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| cuesim_fuzz::try_scenario(".scn", bytes));
