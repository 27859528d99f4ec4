//! A trace's CSV file while the run goes on.
//!
//! Records leave memory only once they are in the file, and the file grows by whole rows. A stream
//! knows the length and checksum of what it wrote. That is all a checkpoint or a clone needs: the
//! past is that much of the file, whatever has been appended since.

use std::{
    fs::{File, TryLockError},
    io::{self, Read, Seek, SeekFrom, Write},
    path::{Path, PathBuf},
};

use serde::{Deserialize, Serialize, Serializer, ser};

use super::{
    Error, Reader,
    export::{require_extension, write_atomically},
    labels::Labels,
    log::Log,
    table,
};

/// How many records wait for one write: about the most that a killed run loses.
pub(super) const BATCH: usize = 256;

/// The length and checksum of the bytes written to it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
struct Fingerprint {
    length: u64,
    checksum: u32,
}

impl Fingerprint {
    fn extend(&mut self, bytes: &[u8]) {
        let mut hasher = crc32fast::Hasher::new_with_initial(self.checksum);
        hasher.update(bytes);
        self.checksum = hasher.finalize();
        self.length += bytes.len() as u64;
    }
}

/// Passes bytes on, and takes their fingerprint.
struct Fingerprinting<'a>(&'a mut dyn Write, &'a mut Fingerprint);

impl Write for Fingerprinting<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let count = self.0.write(bytes)?;
        self.1.extend(&bytes[..count]);
        Ok(count)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }
}

#[derive(Debug, Serialize, Deserialize)]
pub(super) struct Stream {
    /// Absolute, since a host may change its directory.
    path: PathBuf,
    written: Fingerprint,
    records: usize,
    /// A clone's stream only reads.
    read_only: bool,
    /// Open and locked from the first write on.
    #[serde(serialize_with = "make_durable", deserialize_with = "closed")]
    file: Option<File>,
    /// Whether a record has been made since this stream was created or restored.
    #[serde(skip)]
    recorded: bool,
    /// The last write's failure, and how many records were waiting then.
    #[serde(skip)]
    failure: Option<(Error, usize)>,
}

/// A checkpoint counts on what has been written, so that must outlast a power cut too.
fn make_durable<S: Serializer>(file: &Option<File>, serializer: S) -> Result<S::Ok, S::Error> {
    if let Some(file) = file {
        file.sync_data().map_err(ser::Error::custom)?;
    }
    serializer.serialize_unit()
}

fn closed<'de, D: serde::Deserializer<'de>>(deserializer: D) -> Result<Option<File>, D::Error> {
    <()>::deserialize(deserializer).map(|()| None)
}

impl Clone for Stream {
    fn clone(&self) -> Self {
        Self {
            path: self.path.clone(),
            read_only: true,
            file: None,
            failure: None,
            ..*self
        }
    }
}

impl Stream {
    /// Replaces the file at `path` with the header and `records` rows that `write` writes.
    pub(super) fn create(
        path: &Path,
        records: usize,
        write: impl FnOnce(&mut dyn Write) -> Result<(), Error>,
    ) -> Result<Self, Error> {
        require_extension(path, &["csv"], ".csv")?;
        let mut written = Fingerprint::default();
        write_atomically(path, |out| write(&mut Fingerprinting(out, &mut written)))?;
        Ok(Self {
            path: path.canonicalize().map_err(Error::writing(path))?,
            written,
            records,
            read_only: false,
            file: Some(open_locked(path)?),
            recorded: false,
            failure: None,
        })
    }

    /// How many records are in the file.
    pub(super) fn len(&self) -> usize {
        self.records
    }

    /// The file, if this stream writes to it.
    pub(super) fn path(&self) -> Option<&Path> {
        (!self.read_only).then_some(&self.path)
    }

    /// Whether a file could have that many rows.
    pub(super) fn is_sound(&self) -> bool {
        self.records as u64 <= self.written.length && self.written.length < 1 << 62
    }

    pub(super) fn is_at(&self, path: &Path) -> bool {
        path.canonicalize().is_ok_and(|path| path == self.path)
    }

    /// The failure of the last write, if it failed.
    pub(super) fn health(&self) -> Result<(), Error> {
        match &self.failure {
            Some((error, _)) => Err(error.clone()),
            None => Ok(()),
        }
    }

    #[inline]
    pub(super) fn write_if_due(&mut self, log: &mut Log, labels: &Labels) {
        self.recorded = true;
        // Waiting twice as long after each failure keeps the total work linear.
        let due = self.failure.as_ref().map_or(0, |(_, waiting)| 2 * waiting);
        if log.len() >= due.max(BATCH) {
            // The failure is kept for `health`.
            let _ = self.flush(log, labels);
        }
    }

    /// Moves the log into the file, or leaves both as they were.
    pub(super) fn flush(&mut self, log: &mut Log, labels: &Labels) -> Result<(), Error> {
        if !self.read_only {
            let failure = self.append(log, labels).err();
            self.failure = failure.map(|error| (error, log.len()));
        }
        self.health()
    }

    /// Flushes, taking the file over if this is a clone's stream.
    pub(super) fn resume(&mut self, log: &mut Log, labels: &Labels) -> Result<(), Error> {
        self.append(log, labels)?;
        (self.read_only, self.failure) = (false, None);
        Ok(())
    }

    /// The last flush. A checkpoint that was only looked at leaves the file alone.
    pub(super) fn close(&mut self, log: &mut Log, labels: &Labels) {
        if self.file.is_some() || self.recorded {
            // Nobody is left to tell.
            let _ = self.flush(log, labels);
        }
    }

    fn append(&mut self, log: &mut Log, labels: &Labels) -> Result<(), Error> {
        let file = match self.file.take() {
            Some(file) => file,
            None => self.reopen()?,
        };
        let file = self.file.insert(file);
        let mut rows = Vec::with_capacity(64 * BATCH);
        let end = self.written.length;
        table::write_rows(&mut rows, log.iter().map(|entry| entry.record(labels)))
            .and_then(|()| file.seek(SeekFrom::Start(end)))
            .and_then(|_| file.write_all(&rows))
            // Leave no half of a row. If this fails too, the next write covers it.
            .inspect_err(|_| drop(file.set_len(end)))
            .map_err(Error::writing(&self.path))?;
        self.written.extend(&rows);
        self.records += log.len();
        *log = Log::default();
        Ok(())
    }

    /// Opens the file again, and cuts off what another run added after this one's past.
    fn reopen(&self) -> Result<File, Error> {
        let file = open_locked(&self.path)?;
        self.verify()?;
        let cut = file.set_len(self.written.length);
        cut.map_err(Error::writing(&self.path))?;
        Ok(file)
    }

    fn past(&self) -> Result<io::Take<File>, Error> {
        let file = File::open(&self.path).map_err(Error::reading(&self.path))?;
        Ok(file.take(self.written.length))
    }

    fn verify(&self) -> Result<(), Error> {
        let mut found = Fingerprint::default();
        let mut out = Fingerprinting(&mut io::sink(), &mut found);
        io::copy(&mut self.past()?, &mut out).map_err(Error::reading(&self.path))?;
        if found == self.written {
            Ok(())
        } else {
            Err(Error::Changed(self.path.clone()))
        }
    }

    /// Copies the header and rows written so far to `out`, which errors call `path`.
    pub(super) fn copy_to(&self, out: &mut dyn Write, path: &Path) -> Result<(), Error> {
        self.verify()?;
        io::copy(&mut self.past()?, out).map_err(Error::writing(path))?;
        Ok(())
    }

    pub(super) fn rows(&self) -> Result<Reader, Error> {
        self.verify()?;
        Reader::new(&self.path, self.past()?)
    }
}

/// Opens a file that no other stream is writing. Cluster file systems often have no locks, and
/// must work all the same.
fn open_locked(path: &Path) -> Result<File, Error> {
    let file = File::options().write(true).open(path);
    let file = file.map_err(Error::writing(path))?;
    match file.try_lock() {
        Err(TryLockError::WouldBlock) => Err(Error::InUse(path.to_owned())),
        Ok(()) | Err(TryLockError::Error(_)) => Ok(file),
    }
}
