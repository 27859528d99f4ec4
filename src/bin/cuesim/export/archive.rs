//! The files of an FMU, and the ZIP archive of them. The same inputs give the same bytes.

use std::env::consts::{ARCH, OS};
use std::error::Error;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::io::{Cursor, Write};

use cuesim::plan::Plan;
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipWriter};

use super::Version;
use super::binary::Binary;
use super::description::{self, Identity};
use super::variables::Variable;

pub type Outcome<T> = Result<T, Box<dyn Error>>;

/// It covers the binary.
const LICENSE: &[u8] = include_bytes!("../../../../LICENSE-MIT");

/// `stem` is the name of the FMU's file, less its extension.
pub fn pack(stem: &str, plan: &Plan, variables: &[Variable], binary: &Binary) -> Outcome<Vec<u8>> {
    let scenario = plan.scenario().to_string();
    let mut rows = Vec::new();
    plan.write(&mut rows)?;
    let entries = String::from_iter(variables.iter().map(|it| it.entry() + "\n"));
    let identity = Identity {
        identifier: identifier(stem),
        token: token((binary.version, &scenario, &rows, &entries)),
    };
    let description = description::write(binary.version, &identity, plan, variables)?;
    let listing = format!("{}\n{entries}", identity.token);
    let platform = match binary.version {
        Version::Two => format!("{OS}64"),
        Version::Three => format!("{ARCH}-{OS}"),
    };
    let library = format!("binaries/{platform}/{}.so", identity.identifier);
    zip(&[
        ("modelDescription.xml", description.as_bytes()),
        (&library, &binary.bytes),
        ("resources/scenario.scn", scenario.as_bytes()),
        ("resources/plan.csv", &rows),
        ("resources/variables.txt", listing.as_bytes()),
        ("documentation/licenses/license.txt", LICENSE),
    ])
}

/// The nearest identifier of C.
fn identifier(stem: &str) -> String {
    let name = stem.replace(|it: char| !it.is_ascii_alphanumeric(), "_");
    match name.starts_with(|it: char| it.is_ascii_alphabetic()) {
        true => name,
        false => format!("fmu_{name}"),
    }
}

/// A hash, in the form of the GUID that some importers expect.
fn token(contents: impl Hash) -> String {
    let [high, low] = [0, 1].map(|half| {
        let mut hasher = DefaultHasher::new();
        (half, env!("CARGO_PKG_VERSION"), &contents).hash(&mut hasher);
        hasher.finish()
    });
    let mut digits = format!("{{{high:016x}{low:016x}}}");
    for place in [9, 14, 19, 24] {
        digits.insert(place, '-');
    }
    digits
}

fn zip(files: &[(&str, &[u8])]) -> Outcome<Vec<u8>> {
    let options = SimpleFileOptions::default().compression_method(CompressionMethod::Deflated);
    let mut archive = ZipWriter::new(Cursor::new(Vec::new()));
    for &(name, contents) in files {
        archive.start_file(name, options)?;
        archive.write_all(contents)?;
    }
    Ok(archive.finish()?.into_inner())
}
