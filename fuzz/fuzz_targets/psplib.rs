//! PSPLIB and Patterson files. Each input is tried as both.

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    cuesim_fuzz::try_scenario(".sm", bytes);
    cuesim_fuzz::try_scenario(".rcp", bytes);
});
