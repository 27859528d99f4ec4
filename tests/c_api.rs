//! Tests the library from outside, as a C host sees it. Needs only a C compiler.
//!
//! Every `c-tests/*.c` is a program that exits with 0 when it passes. Each runs in an empty folder
//! of its own. `C_TEST=engine cargo test --test c_api` runs `c-tests/engine.c` alone.

use std::{
    env::{self, consts},
    fs,
    path::{Path, PathBuf},
    process::Command,
};

const ROOT: &str = env!("CARGO_MANIFEST_DIR");
const GENERATED: &str = env!("OUT_DIR");

#[test]
fn committed_header_is_current() {
    let read = |folder: &Path| fs::read_to_string(folder.join("cuesim.h")).unwrap();
    assert!(
        read(&Path::new(ROOT).join("include")) == read(Path::new(GENERATED)),
        "include/cuesim.h differs from src/ffi: run `make generate`"
    );
}

#[test]
fn c_programs_pass() {
    let programs = programs();
    assert!(!programs.is_empty(), "no program in c-tests/ matches");
    let failures: Vec<String> = programs
        .iter()
        .filter_map(|source| build_and_run(source).err())
        .collect();
    assert!(failures.is_empty(), "\n{}", failures.join("\n"));
}

fn programs() -> Vec<PathBuf> {
    let only = env::var_os("C_TEST");
    let mut sources: Vec<PathBuf> = fs::read_dir(Path::new(ROOT).join("c-tests"))
        .unwrap()
        .map(|entry| entry.unwrap().path())
        .filter(|path| path.extension().is_some_and(|extension| extension == "c"))
        .filter(|path| only.is_none() || path.file_stem() == only.as_deref())
        .collect();
    sources.sort();
    sources
}

fn build_and_run(source: &Path) -> Result<(), String> {
    let folder = tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR")).unwrap();
    let program = folder.path().join(source.file_stem().unwrap());
    let mut compile = compiler();
    compile.arg(source).arg(shared_library());
    succeed(compile.args(["-pthread", "-lm", "-o"]).arg(&program))?;
    succeed(Command::new(&program).current_dir(&folder))
}

fn compiler() -> Command {
    cc::Build::new()
        .cargo_metadata(false)
        .host(env!("CUESIM_TARGET"))
        .target(env!("CUESIM_TARGET"))
        .opt_level(1)
        .debug(true)
        .std("c11")
        .flag("-pedantic")
        .flag("-fstack-clash-protection")
        .warnings(true)
        .warnings_into_errors(true)
        .include(GENERATED)
        .get_compiler()
        .to_command()
}

/// Cargo leaves the library that it built for this test beside the test itself. Linking it by its
/// full path keeps an older copy on the loader's search path from standing in for it.
fn shared_library() -> PathBuf {
    let name = format!("{}cuesim{}", consts::DLL_PREFIX, consts::DLL_SUFFIX);
    env::current_exe().unwrap().with_file_name(name)
}

fn succeed(command: &mut Command) -> Result<(), String> {
    let output = command.output().map_err(|e| format!("{command:?}: {e}"))?;
    if output.status.success() {
        return Ok(());
    }
    Err(format!(
        "{command:?}: {}\n{}{}",
        output.status,
        String::from_utf8_lossy(&output.stdout),
        String::from_utf8_lossy(&output.stderr)
    ))
}
