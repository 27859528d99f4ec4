//! Checks where a result will go before the work starts, so that a slip of the hand costs neither a
//! long search nor an input file.

use std::fs;
use std::path::{Path, PathBuf};

use crate::failure::{Failure, Fallible};

/// The file to replace in order to write to `path`, which must be none of the `others`.
pub fn checked(path: &Path, others: &[Option<&Path>]) -> Fallible<PathBuf> {
    if path.exists() && !path.is_file() {
        return Err(refusal(path, "it is not a regular file"));
    }
    let target = resolved(path).ok_or_else(|| refusal(path, "its folder does not exist"))?;
    if others
        .iter()
        .flatten()
        .any(|other| resolved(other).as_ref() == Some(&target))
    {
        return Err(refusal(
            path,
            "this command also uses that file for something else",
        ));
    }
    // Replacing a link would leave the file that it stands for unchanged.
    Ok(if path.is_symlink() {
        target
    } else {
        path.to_owned()
    })
}

pub fn refusal(path: &Path, cause: &str) -> Failure {
    Failure::bad_input(format_args!("cannot write {}: {cause}", path.display()))
}

/// One spelling for each file, whether or not it exists yet.
fn resolved(path: &Path) -> Option<PathBuf> {
    fs::canonicalize(path).ok().or_else(|| {
        let folder = fs::canonicalize(Path::new(".").join(path).parent()?).ok()?;
        folder.is_dir().then_some(folder.join(path.file_name()?))
    })
}
