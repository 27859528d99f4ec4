//! Checks where a result will go before the work starts, so that a slip of the hand costs neither a
//! long search nor an input file.

use std::fs;
use std::path::{Path, PathBuf};

use cuesim::scenario::Scenario;

use crate::failure::{Failure, Fallible};

/// `path` must be a file in a folder that exists, and none of the `others`.
pub fn check(path: &Path, others: &[Option<&Path>]) -> Fallible {
    if path.exists() && !path.is_file() {
        return refuse(path, "it is not a regular file");
    }
    let Some(target) = resolved(path) else {
        return refuse(path, "its folder does not exist");
    };
    let mut others = others.iter().flatten().filter_map(|other| resolved(other));
    if others.any(|other| other == target) {
        return refuse(path, "this command also uses that file for something else");
    }
    Ok(())
}

/// The same for a folder that is to be made.
pub fn check_new_folder(path: &Path, others: &[Option<&Path>]) -> Fallible {
    if path.exists() {
        return refuse(path, "it is not a folder");
    }
    check(path, others)
}

/// `path` must be none of a scenario's tables or included files.
pub fn check_inputs(path: &Path, scenario: &Scenario) -> Fallible {
    let inputs = scenario.inputs().iter().map(|input| Some(input.as_path()));
    check(path, &Vec::from_iter(inputs))
}

pub fn check_extension(path: &Path, allowed: &[&str]) -> Fallible {
    let found = path.extension().unwrap_or_default();
    if allowed.iter().any(|it| found.eq_ignore_ascii_case(it)) {
        return Ok(());
    }
    let endings = allowed.join(" or .");
    refuse(path, &format!("the name must end in .{endings}"))
}

fn refuse(path: &Path, cause: &str) -> Fallible {
    let message = format!("cannot write {}: {cause}", path.display());
    Err(Failure::BadInput(message))
}

/// One spelling for each file, whether or not it exists yet.
fn resolved(path: &Path) -> Option<PathBuf> {
    fs::canonicalize(path).ok().or_else(|| {
        let folder = fs::canonicalize(Path::new(".").join(path).parent()?).ok()?;
        folder.is_dir().then_some(folder.join(path.file_name()?))
    })
}
