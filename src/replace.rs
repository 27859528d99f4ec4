//! Replaces a file whole or not at all. Everything that the library saves is opened here.
//!
//! The new contents go to a hidden file in the same folder, which is then renamed. A program that
//! is killed meanwhile leaves that file behind, so each replacement first clears such files away.

use std::{
    fs::{self, File, Metadata, Permissions, TryLockError},
    io::{self, ErrorKind, Write},
    os::unix::fs::{MetadataExt, fchown},
    path::{Path, PathBuf},
    sync::atomic::{AtomicU64, Ordering::Relaxed},
    time::Duration,
};

const PREFIX: &str = ".cuesim-";
const SUFFIX: &str = ".tmp";
/// As many as Linux follows.
const MOST_LINKS: usize = 40;
/// Another machine's locks may not show here, so its hidden file has to lie unchanged this long.
const ABANDONED_AFTER: Duration = Duration::from_secs(3600);

/// A file that takes the place of another once it is committed, and is otherwise removed.
#[derive(Debug)]
pub(crate) struct Replacement {
    file: File,
    hidden: PathBuf,
    target: PathBuf,
    is_committed: bool,
}

/// Begins to replace the file at `path`, which need not exist.
///
/// Renaming would put the new file in place of a link, a pipe or a device too. So a link is
/// followed, and the others are refused. So is a file that a stream has locked, whose later records
/// would be lost with it.
pub(crate) fn replacing(path: &Path) -> io::Result<Replacement> {
    if path.is_file() && is_locked(path) {
        let cause = "a trace is being streamed to it";
        return Err(io::Error::new(ErrorKind::ResourceBusy, cause));
    }
    replacing_own(path)
}

/// Replaces the file at `path`, which need not exist, with these bytes.
pub fn replace_file(path: &Path, contents: &[u8]) -> io::Result<()> {
    let mut replacement = replacing(path)?;
    replacement.write_all(contents)?;
    replacement.commit()
}

/// As [`replacing`], for the stream that holds the file's lock.
pub(crate) fn replacing_own(path: &Path) -> io::Result<Replacement> {
    let old = match fs::metadata(path) {
        Ok(found) if !found.is_file() => return Err(io::Error::other("it is not a regular file")),
        Ok(found) => Some(found),
        Err(error) if error.kind() == ErrorKind::NotFound => None,
        Err(error) => return Err(error),
    };
    let target = destination(path)?;
    // Locks can be trusted among programs under one kernel, in containers or not.
    let kernel = fs::read_to_string("/proc/sys/kernel/random/boot_id").unwrap_or_default();
    let own_prefix = format!("{PREFIX}{}-", kernel.trim());
    clear_abandoned(folder_of(&target), &own_prefix);
    let (file, hidden) = create_hidden(folder_of(&target), &own_prefix)?;
    let replacement = Replacement {
        file,
        hidden,
        target,
        is_committed: false,
    };
    if let Some(old) = &old {
        replacement.inherit_access(old);
    }
    Ok(replacement)
}

/// The absolute path, free of links, at which a file of this name is or would be made.
pub(crate) fn destination(path: &Path) -> io::Result<PathBuf> {
    let mut path = std::path::absolute(path)?;
    for _ in 0..MOST_LINKS {
        match fs::read_link(&path) {
            Ok(next) => path = folder_of(&path).join(next),
            Err(_) => break,
        }
    }
    let name = path.file_name().ok_or(ErrorKind::InvalidFilename)?;
    Ok(folder_of(&path).canonicalize()?.join(name))
}

/// The folder of an absolute path.
pub(crate) fn folder_of(path: &Path) -> &Path {
    path.parent().unwrap_or(path)
}

/// Makes a new name outlast a power cut, where the file system can sync a folder.
pub(crate) fn sync_folder_of(path: &Path) {
    let _ = File::open(folder_of(path)).and_then(|folder| folder.sync_all());
}

impl Replacement {
    /// Gives the new file the old one's group, owner and mode, each as far as that is allowed. A
    /// container may have no name for the ids, and some file systems have no modes.
    pub fn inherit_access(&self, old: &Metadata) {
        let _ = fchown(&self.file, None, Some(old.gid()));
        let _ = fchown(&self.file, Some(old.uid()), None);
        self.set_permissions(old.permissions());
    }

    /// Gives the new file a mode, if its file system has modes.
    pub fn set_permissions(&self, permissions: Permissions) {
        let _ = self.file.set_permissions(permissions);
    }

    pub fn commit(mut self) -> io::Result<()> {
        self.file.sync_all()?;
        fs::rename(&self.hidden, &self.target)?;
        self.is_committed = true;
        // Closing is not enough if another thread has just forked.
        let _ = self.file.unlock();
        sync_folder_of(&self.target);
        Ok(())
    }
}

impl Write for Replacement {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.file.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.file.flush()
    }
}

impl Drop for Replacement {
    fn drop(&mut self) {
        // A commit frees the name, and another copy of the library in this process, as in an FMU, may
        // have taken it since.
        if !self.is_committed {
            let _ = fs::remove_file(&self.hidden);
        }
    }
}

/// Makes a hidden file, with a lock that says it is in use. The lock is a shared one, so that the
/// file is not taken for a stream's once it is renamed.
fn create_hidden(folder: &Path, prefix: &str) -> io::Result<(File, PathBuf)> {
    static COUNT: AtomicU64 = AtomicU64::new(0);
    loop {
        let (process, count) = (std::process::id(), COUNT.fetch_add(1, Relaxed));
        let path = folder.join(format!("{prefix}{process}-{count}{SUFFIX}"));
        let file = match File::create_new(&path) {
            Err(error) if error.kind() == ErrorKind::AlreadyExists => continue,
            created => created?,
        };
        // Until it is locked, another program may clear it away, and its name may be used again.
        let is_taken = matches!(file.try_lock_shared(), Err(TryLockError::WouldBlock));
        let is_unlinked = file.metadata().is_ok_and(|it| it.nlink() == 0);
        if !is_taken && !is_unlinked && path.exists() {
            return Ok((file, path));
        }
    }
}

/// Removes the hidden files that nobody is writing any more. It is no fault if that fails.
fn clear_abandoned(folder: &Path, own_prefix: &str) {
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        let name = entry.file_name();
        let name = name.to_str().unwrap_or_default();
        let is_hidden = name.starts_with(PREFIX) && name.ends_with(SUFFIX);
        if !is_hidden || !entry.file_type().is_ok_and(|kind| kind.is_file()) {
            continue;
        }
        let lock = File::options().write(true).open(entry.path());
        let changed = entry.metadata().and_then(|it| it.modified());
        let is_old = changed.is_ok_and(|it| it.elapsed().is_ok_and(|age| age > ABANDONED_AFTER));
        let is_abandoned = match lock.as_ref().map(File::try_lock) {
            Ok(Err(TryLockError::WouldBlock)) => false,
            Ok(Ok(())) => is_old || name.starts_with(own_prefix),
            _ => is_old,
        };
        if is_abandoned {
            let _ = fs::remove_file(entry.path());
        }
    }
}

fn is_locked(path: &Path) -> bool {
    let attempt = File::open(path).map(|file| file.try_lock_shared());
    matches!(attempt, Ok(Err(TryLockError::WouldBlock)))
}

#[cfg(test)]
mod tests {
    use std::{
        os::unix::fs::{PermissionsExt, symlink},
        process::Command,
        time::SystemTime,
    };

    use super::*;

    fn save(path: &Path, text: &str) {
        let mut new = replacing(path).unwrap();
        new.write_all(text.as_bytes()).unwrap();
        new.commit().unwrap();
    }

    fn count(folder: &Path) -> usize {
        fs::read_dir(folder).unwrap().count()
    }

    #[test]
    fn a_link_stays_and_its_file_is_replaced() {
        let folder = tempfile::tempdir().unwrap();
        let (link, file) = (folder.path().join("link"), folder.path().join("file"));
        fs::write(&file, "old").unwrap();
        fs::set_permissions(&file, fs::Permissions::from_mode(0o640)).unwrap();
        symlink(&file, &link).unwrap();
        save(&link, "new");
        assert!(link.is_symlink());
        assert_eq!(file.metadata().unwrap().mode() & 0o777, 0o640);
        assert_eq!(fs::read_to_string(file).unwrap(), "new");
    }

    #[test]
    fn a_file_is_made_where_links_point_like_any_new_file() {
        let folder = tempfile::tempdir().unwrap();
        let at = |name: &str| folder.path().join(name);
        fs::create_dir(at("scratch")).unwrap();
        symlink("scratch/next", at("link")).unwrap();
        symlink("file", at("scratch/next")).unwrap();
        save(&at("link"), "new");
        fs::write(at("plain"), "").unwrap();
        assert!(at("link").is_symlink() && at("scratch/next").is_symlink());
        assert_eq!(fs::read_to_string(at("scratch/file")).unwrap(), "new");
        let mode = |name| at(name).metadata().unwrap().mode();
        assert_eq!(mode("scratch/file"), mode("plain"));
    }

    #[test]
    fn a_circle_of_links_is_refused() {
        let folder = tempfile::tempdir().unwrap();
        let link = folder.path().join("link");
        symlink("link", &link).unwrap();
        assert!(replacing(&link).is_err() && link.is_symlink());
    }

    #[test]
    fn a_pipe_is_not_replaced() {
        let folder = tempfile::tempdir().unwrap();
        let pipe = folder.path().join("pipe");
        Command::new("mkfifo").arg(&pipe).status().unwrap();
        let refusal = replacing(&pipe).unwrap_err();
        assert_eq!(refusal.to_string(), "it is not a regular file");
    }

    #[test]
    fn only_abandoned_hidden_files_are_cleared_away() {
        let folder = tempfile::tempdir().unwrap();
        let at = |name: &str| folder.path().join(name);
        let under_way = replacing(&at("slow")).unwrap();
        let killed = under_way.hidden.with_extension("killed.tmp");
        fs::write(&killed, "").unwrap();
        let [recent, old] = [".cuesim-elsewhere-1-0.tmp", ".cuesim-elsewhere-2-0.tmp"].map(at);
        fs::write(&recent, "").unwrap();
        let long_ago = SystemTime::now() - 2 * ABANDONED_AFTER;
        File::create(&old).unwrap().set_modified(long_ago).unwrap();
        save(&at("quick"), "");
        assert!(!killed.exists() && !old.exists() && recent.exists());
        under_way.commit().unwrap();
        drop(replacing(&at("given up")).unwrap());
        assert_eq!(count(folder.path()), 3);
    }
}
