//! Generates `cuesim.h` from `src/ffi` into `OUT_DIR`. A test compares it with the committed copy.

use std::{env, error::Error, path::Path};

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed=src/ffi");
    println!("cargo::rerun-if-changed=cbindgen.toml");
    // The C test harness asks `cc` for a compiler, and Cargo tells only build scripts the target.
    println!("cargo::rustc-env=CUESIM_TARGET={}", env::var("TARGET")?);
    cbindgen::Builder::new()
        .with_config(cbindgen::Config::from_file("cbindgen.toml")?)
        .with_src("src/ffi/mod.rs")
        .generate()?
        .write_to_file(Path::new(&env::var("OUT_DIR")?).join("cuesim.h"));
    Ok(())
}
