//! Compiles the host that calls the C API, against the header that users get.

fn main() {
    println!("cargo::rerun-if-changed=src/host.c");
    println!("cargo::rerun-if-changed=../include/cuesim.h");
    cc::Build::new()
        .file("src/host.c")
        .include("../include")
        .warnings_into_errors(true)
        .compile("host");
}
