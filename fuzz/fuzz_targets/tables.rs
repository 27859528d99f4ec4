//! A scenario, a table and an included file, parted by form feeds.

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    // With no slash, no path leads out of the folder.
    if !bytes.contains(&b'/') {
        let folder = tempfile::TempDir::new().unwrap();
        let parts = bytes.splitn(3, |&byte| byte == b'\x0c');
        for (name, part) in ["main.scn", "t.csv", "i.scn"].into_iter().zip(parts) {
            std::fs::write(folder.path().join(name), part).unwrap();
        }
        cuesim_fuzz::try_scenario_at(&folder.path().join("main.scn"), bytes.len());
    }
});
