//! Checkpoints, with the lengths and the checksum repaired so that their contents are reached.
//! The host's block spells the calls to make on the restored engine.

#![no_main]

use std::ops::Range;

const BODY_LENGTH: Range<usize> = 12..20;
const DATA_LENGTH: Range<usize> = 20..28;
const CHECKSUM_BYTES: usize = 4;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Some(contents) = bytes.len().checked_sub(DATA_LENGTH.end + CHECKSUM_BYTES) else {
        return cuesim_fuzz::call_as_host(&[], bytes);
    };
    let mut file = bytes[..bytes.len() - CHECKSUM_BYTES].to_vec();
    let data = usize::from(file[DATA_LENGTH.start]).min(contents);
    file[BODY_LENGTH].copy_from_slice(&((contents - data) as u64).to_le_bytes());
    file[DATA_LENGTH].copy_from_slice(&(data as u64).to_le_bytes());
    let script = file[file.len() - data..].to_vec();
    file.extend(crc32fast::hash(&file).to_le_bytes());
    cuesim_fuzz::call_as_host(&script, &file);
});
