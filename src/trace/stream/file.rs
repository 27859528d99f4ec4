//! The file of a stream while it is being written: open, locked, and watched for damage.

use std::{
    fs::{self, File, Metadata, Permissions, TryLockError},
    io::{self, Read, Seek, SeekFrom},
    os::{
        fd::AsRawFd,
        unix::fs::{FileExt, MetadataExt, PermissionsExt},
    },
    path::{Path, PathBuf},
    sync::Arc,
};

use super::{
    cut::Cut,
    past::{Fingerprint, Past, Stretch},
};
use crate::{
    replace::{Replacement, replacing, replacing_own, sync_folder_of},
    trace::{Error, export::fill_and_commit},
};

/// The bits of a mode that let the owner read and write.
const OWNER_ACCESS: u32 = 0o600;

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
        let is_taken = matches!(file.try_lock(), Err(TryLockError::WouldBlock));
        let open = Self { file };
        // Another stream may have replaced the file since it was opened, and let go of this one.
        match is_taken || !open.is_at(path) {
            true => Err(Error::InUse(path.to_owned())),
            false => Ok(open),
        }
    }

    /// Opens the file at `path`, and leaves in it just what was `written`. Whatever another run
    /// added after that is first kept as a cut, so a kill at any moment loses nothing.
    pub fn take_over(path: &Path, written: Fingerprint) -> Result<Self, Error> {
        let open = Self::lock(path)?;
        let past = Past::find_in(Arc::clone(&open.file), path, written)?;
        let (in_file, mut rest) = past.clone().split();
        let found = open.metadata(path)?;
        let is_mostly_cut = 2 * in_file < found.len();
        if is_mostly_cut && let Some(link) = open.keep_by_link(path) {
            let replaced = Self::create(replacing_own(path), past, path);
            if replaced.is_err() && open.is_at(path) {
                let _ = fs::remove_file(link);
            }
            return replaced;
        }
        open.keep_tail(path, in_file)?;
        if found.nlink() > 1 {
            // Its other name, in a copy of the folder or as a cut, is to keep the contents.
            return Self::create(replacing_own(path), past, path);
        }
        let mut file = &*open.file;
        (file.set_len(in_file))
            .and_then(|()| file.seek(SeekFrom::Start(in_file)))
            .and_then(|_| io::copy(&mut rest, &mut file))
            .map_err(Error::writing(path))?;
        Ok(open)
    }

    /// Makes the file at `path` as a copy of a stream's past, which is no less private.
    pub fn create_from(past: Past, path: &Path) -> Result<Self, Error> {
        let mode = past.metadata().map_err(Error::writing(path))?.mode() | OWNER_ACCESS;
        let new = replacing(path).inspect(|new| new.set_permissions(Permissions::from_mode(mode)));
        Self::create(new, past, path)
    }

    fn create(new: io::Result<Replacement>, past: Past, path: &Path) -> Result<Self, Error> {
        copy_into(new, past, path)?;
        Self::lock(path)
    }

    /// Copies all that the file has from byte `at` on to a new cut, with the same access.
    pub fn keep_tail(&self, path: &Path, at: u64) -> Result<(), Error> {
        let found = self.metadata(path)?;
        if found.len() <= at {
            return Ok(());
        }
        let (cut, tail) = (
            Cut::next(path, at),
            Stretch(Arc::clone(&self.file), at..found.len()),
        );
        let new = replacing(&cut.path).inspect(|new| new.inherit_access(&found));
        copy_into(new, io::Cursor::new(cut.header()).chain(tail), &cut.path)
    }

    /// Makes the whole file a cut by a hard link, which takes no space, and gives the cut's path.
    /// The file must then be replaced, not written to. `None` if it is empty, if the file system
    /// has no links, or if it has a name elsewhere through which the cut could be changed.
    pub fn keep_by_link(&self, path: &Path) -> Option<PathBuf> {
        let found = self.file.metadata().ok().filter(|it| it.len() > 0)?;
        if found.nlink() > 1 {
            // A restart that was killed may have got this far.
            let last = Cut::beside(path).pop()?;
            return (found.nlink() == 2 && last.at == 0 && self.is_at(&last.path))
                .then_some(last.path);
        }
        let cut = Cut::next(path, 0);
        fs::hard_link(path, &cut.path).ok()?;
        sync_folder_of(path);
        Some(cut.path)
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

    /// Fails if the file has fewer bytes than were `written`.
    pub fn require_length(&self, written: u64, path: &Path) -> Result<(), Error> {
        match self.metadata(path)?.len() {
            found if found < written => Err(Error::Resized {
                path: path.to_owned(),
                found,
                written,
            }),
            _ => Ok(()),
        }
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

fn copy_into(
    new: io::Result<Replacement>,
    mut contents: impl Read,
    path: &Path,
) -> Result<(), Error> {
    fill_and_commit(new, path, |out| {
        let copied = io::copy(&mut contents, out);
        copied.map(drop).map_err(Error::writing(path))
    })
}
