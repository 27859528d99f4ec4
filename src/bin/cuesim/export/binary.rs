//! Finds the shared library that goes into an FMU.
//!
//! An installed command has it ready. One that lies where Cargo built it has only Cargo's archive, and
//! links that to the sources of `bindings/fmi`, with the `cc` that Cargo itself links with.

use std::path::Path;
use std::process::Command;
use std::{env, fs};

use super::Version;
use super::archive::Outcome;
use crate::failure::{Failure, Fallible};

/// Where `bindings/cmake/install.cmake` puts the binaries, from the folder above the command's.
const INSTALLED: &str = "lib/cuesim/fmi";

/// Where Cargo leaves its archive, from the command's folder. `cargo test` renews only the first.
const ARCHIVES: [&str; 2] = ["deps/libcuesim.a", "libcuesim.a"];

macro_rules! sources {
    ($($name:literal),*) => {
        [$(($name, include_str!(concat!("../../../../bindings/fmi/", $name)))),*]
    };
}

const HEADER: (&str, &str) = ("cuesim.h", include_str!("../../../../include/cuesim.h"));
const COMMON: &[(&str, &str)] = &sources!(
    "exports.map",
    "fmu.h",
    "instance.c",
    "log.c",
    "model.c",
    "snapshot.c",
    "stepping.c",
    "values.c"
);

pub struct Binary {
    pub version: Version,
    pub bytes: Vec<u8>,
}

impl Binary {
    pub fn obtain(version: Version) -> Fallible<Self> {
        let failed = |cause| Failure::BadInput(format!("cannot make an FMU: {cause}"));
        let bytes = read_or_link(version).map_err(failed)?;
        Ok(Self { version, bytes })
    }
}

fn read_or_link(version: Version) -> Outcome<Vec<u8>> {
    let command = env::current_exe().and_then(fs::canonicalize);
    let command = command.map_err(|cause| format!("this command cannot find itself: {cause}"))?;
    let folder = command.parent().unwrap_or(&command);
    let prefix = folder.parent().unwrap_or(folder);
    let installed = prefix.join(format!("{INSTALLED}/fmi{}.so", version as u8));
    let cause = match fs::read(&installed) {
        Ok(bytes) => return Ok(bytes),
        Err(cause) => cause,
    };
    let mut archives = ARCHIVES.iter().map(|it| folder.join(it));
    match archives.find(|it| it.is_file()) {
        Some(archive) => link(version, &archive),
        None => Err(format!(
            "its binary, {}, cannot be read: {cause}. `cargo install` installs the command without \
             it, so use the command of `make install`, of `make dist` or of the Python package, \
             and leave it in its folder",
            installed.display()
        )
        .into()),
    }
}

/// Does what `bindings/fmi/CMakeLists.txt` does.
fn link(version: Version, archive: &Path) -> Outcome<Vec<u8>> {
    let own = match version {
        Version::Two => sources!("fmi2.c"),
        Version::Three => sources!("fmi3.c"),
    };
    let folder = tempfile::tempdir()?;
    let mut compiler = Command::new("cc");
    compiler.current_dir(&folder);
    compiler.args(["-std=c11", "-O2", "-fPIC", "-shared", "-I.", "-o", "fmu.so"]);
    for (name, text) in COMMON.iter().chain(&own).chain([&HEADER]) {
        fs::write(folder.path().join(name), text)?;
        compiler.args(name.ends_with(".c").then_some(name));
    }
    compiler.arg(archive).args(["-lpthread", "-ldl", "-lm"]);
    compiler.arg("-Wl,--version-script=exports.map,--gc-sections,--no-undefined,--strip-debug");
    compiler.arg("-Wl,-z,noexecstack,-z,relro,-z,now");
    let advice = "the command that `make install` installs needs no compiler";
    let output = compiler.output();
    let output = output.map_err(|cause| format!("cannot run cc: {cause}; {advice}"))?;
    if !output.status.success() {
        let (archive, complaint) = (archive.display(), String::from_utf8_lossy(&output.stderr));
        return Err(format!("cc cannot link {archive}; {advice}\n{complaint}").into());
    }
    Ok(fs::read(folder.path().join("fmu.so"))?)
}
