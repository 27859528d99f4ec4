//! The file of a stream while it is being written: open, locked, and watched for damage.

use std::{
    fs::{self, File, Metadata, TryLockError},
    io::{self, Seek, SeekFrom},
    os::{
        fd::AsRawFd,
        unix::fs::{FileExt, MetadataExt},
    },
    path::{Path, PathBuf},
    sync::Arc,
};

use super::past::{Fingerprint, Past, Stretch, keep_tail};
use crate::trace::{Error, write_atomically};

#[derive(Debug)]
pub(super) struct OpenFile {
    pub file: Arc<File>,
}

impl OpenFile {
    /// Opens a file that no other stream is writing. Cluster file systems often have no locks, and
    /// must work all the same.
    pub fn lock(path: &Path) -> Result<Self, Error> {
        let file = File::options().read(true).write(true).open(path);
        let file = Arc::new(file.map_err(Error::writing(path))?);
        match file.try_lock() {
            Err(TryLockError::WouldBlock) => Err(Error::InUse(path.to_owned())),
            Ok(()) | Err(TryLockError::Error(_)) => Ok(Self { file }),
        }
    }

    /// Opens the file at `path`, and leaves in it just what was `written`. Whatever another run
    /// added after that is kept beside it.
    pub fn take_over(path: &Path, written: Fingerprint) -> Result<Self, Error> {
        let open = Self::lock(path)?;
        let past = Past::find_in(Arc::clone(&open.file), path, written)?;
        let (in_file, mut rest) = past.clone().split();
        keep_tail(&open.file, path, in_file)?;
        if open.metadata(path)?.nlink() > 1 {
            // The folder was copied with hard links, and the other copy is to stay as it is.
            let _ = open.file.unlock();
            return Self::create_from(past, path);
        }
        let mut file = &*open.file;
        (file.set_len(in_file))
            .and_then(|()| file.seek(SeekFrom::Start(in_file)))
            .and_then(|_| io::copy(&mut rest, &mut file))
            .map_err(Error::writing(path))?;
        Ok(open)
    }

    /// Replaces the file at `path` with a copy of a stream's past.
    pub fn create_from(mut past: Past, path: &Path) -> Result<Self, Error> {
        write_atomically(path, |out| {
            let copied = io::copy(&mut past, out);
            copied.map(drop).map_err(Error::writing(path))
        })?;
        Self::lock(path)
    }

    /// Writes whole rows after the `length` bytes that the file should have, or none. It fails if
    /// something else has deleted the file, or changed its length.
    pub fn append(&self, rows: &[u8], length: u64, path: &Path) -> Result<(), Error> {
        let found = self.metadata(path)?;
        if found.nlink() == 0 {
            return Err(Error::Deleted(path.to_owned()));
        }
        // A failed write, or a forked child, may have left the beginning of these very rows.
        let surplus = found.len().checked_sub(length);
        let expected = surplus.and_then(|count| rows.get(..count as usize));
        if !expected.is_some_and(|bytes| self.holds(bytes, length)) {
            return Err(Error::Resized {
                path: path.to_owned(),
                found: found.len(),
                written: length,
            });
        }
        (self.file.write_all_at(rows, length))
            .inspect_err(|_| drop(self.file.set_len(length)))
            .map_err(Error::writing(path))
    }

    fn holds(&self, bytes: &[u8], at: u64) -> bool {
        let mut found = vec![0; bytes.len()];
        self.file.read_exact_at(&mut found, at).is_ok() && found == bytes
    }

    /// Whether the file, which holds what was `written`, begins with what was written `earlier`.
    /// Only the bytes in between are read: two checksums that differ never come together again.
    pub fn begins_with(&self, earlier: Fingerprint, written: Fingerprint) -> bool {
        let between = Stretch(Arc::clone(&self.file), earlier.length..written.length);
        earlier.length <= written.length
            && earlier.followed_by(between).is_ok_and(|it| it == written)
    }

    pub fn is_at(&self, path: &Path) -> bool {
        let identity = |it: io::Result<Metadata>| it.ok().map(|it| (it.dev(), it.ino()));
        identity(fs::metadata(path)).is_some_and(|it| Some(it) == identity(self.file.metadata()))
    }

    /// Where the file is now, if the system can tell.
    pub fn whereabouts(&self) -> Option<PathBuf> {
        let path = fs::read_link(format!("/proc/self/fd/{}", self.file.as_raw_fd()));
        path.ok().filter(|path| self.is_at(path))
    }

    fn metadata(&self, path: &Path) -> Result<Metadata, Error> {
        self.file.metadata().map_err(Error::writing(path))
    }
}
