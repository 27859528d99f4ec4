//! Replaces a file whole or not at all. Everything that the library saves is opened here.

use std::{
    fs::{self, File, TryLockError},
    io,
    path::Path,
};

use atomic_write_file::AtomicWriteFile;

/// A file that takes the place of the one at `path` once it is committed.
///
/// That is done by renaming, which would put it in place of a link, a pipe or a device too. So a
/// link is followed, and the others are refused. So is a file that a stream has locked, whose later
/// records would be lost with it.
pub(crate) fn replacing(path: &Path) -> io::Result<AtomicWriteFile> {
    match fs::metadata(path) {
        Ok(found) if !found.is_file() => Err(io::Error::other("it is not a regular file")),
        Ok(_) if is_locked(path) => Err(io::Error::new(
            io::ErrorKind::ResourceBusy,
            "a trace is being streamed to it",
        )),
        Ok(_) => AtomicWriteFile::open(fs::canonicalize(path)?),
        Err(_) => AtomicWriteFile::open(path),
    }
}

fn is_locked(path: &Path) -> bool {
    let attempt = File::open(path).map(|file| file.try_lock_shared());
    matches!(attempt, Ok(Err(TryLockError::WouldBlock)))
}

#[cfg(all(test, unix))]
mod tests {
    use std::{io::Write, os::unix, process::Command};

    use super::*;

    #[test]
    fn a_link_stays_and_its_file_is_replaced() {
        let folder = tempfile::tempdir().unwrap();
        let (link, file) = (folder.path().join("link"), folder.path().join("file"));
        fs::write(&file, "old").unwrap();
        unix::fs::symlink(&file, &link).unwrap();
        let mut new = replacing(&link).unwrap();
        new.write_all(b"new").unwrap();
        new.commit().unwrap();
        assert!(link.is_symlink());
        assert_eq!(fs::read_to_string(file).unwrap(), "new");
    }

    #[test]
    fn a_pipe_is_not_replaced() {
        let folder = tempfile::tempdir().unwrap();
        let pipe = folder.path().join("pipe");
        Command::new("mkfifo").arg(&pipe).status().unwrap();
        let refusal = replacing(&pipe).unwrap_err();
        assert_eq!(refusal.to_string(), "it is not a regular file");
    }
}
