//! Sequences of C calls, made from outside, from handlers and from processes.

#![no_main]

libfuzzer_sys::fuzz_target!(|script: &[u8]| cuesim_fuzz::call_as_host(script, &[]));
