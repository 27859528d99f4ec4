//! A trace's CSV file while the run goes on.
//!
//! Records leave memory only once they are in the file, and the file grows by whole rows. A stream
//! knows the length and checksum of what it wrote. That is all a checkpoint or a clone needs: the
//! past is that much of the file, whatever has been appended since.

mod cut;
mod file;
mod location;
mod past;
mod search;

use std::{
    ffi::OsString,
    fs::Metadata,
    io::{self, ErrorKind, Write},
    os::unix::ffi::OsStringExt,
    path::{Path, PathBuf},
    process,
    sync::Arc,
};

use super::{Error, Reader, export::write_atomically, labels::Labels, log::Log, table};
use crate::snapshot;
use file::OpenFile;
use location::Location;
use past::{Fingerprint, Fingerprinting, Past};
use search::Search;

/// How many records wait for one write: about the most that a killed run loses.
pub(super) const BATCH: usize = 256;

#[derive(Debug)]
pub(super) struct Stream {
    location: Location,
    /// The file that holds the past, for as long as the stream's own has yet to be made.
    source: Option<PathBuf>,
    /// Whether a checkpoint found the file outside its own tree.
    is_outside: bool,
    written: Fingerprint,
    records: usize,
    /// A clone's stream only reads, and so does one that was detached.
    read_only: bool,
    /// From the first write on.
    open: Option<OpenFile>,
    /// The id of the system process that last wrote to the file.
    writer: Option<u32>,
    /// Whether a record has been made since this stream was created or restored.
    recorded: bool,
    /// The last write's failure, and how many records were waiting then.
    failure: Option<(Error, usize)>,
}

impl Clone for Stream {
    fn clone(&self) -> Self {
        Self {
            location: self.location(),
            source: self.source.clone(),
            read_only: true,
            open: None,
            writer: None,
            failure: None,
            ..*self
        }
    }
}

impl Stream {
    /// Replaces the file at `path` with the header and `records` rows that `write` writes.
    pub fn create(
        path: &Path,
        records: usize,
        write: impl FnOnce(&mut dyn Write) -> Result<(), Error>,
    ) -> Result<Self, Error> {
        let mut written = Fingerprint::default();
        write_atomically(path, |out| write(&mut Fingerprinting(out, &mut written)))?;
        Ok(Self {
            open: Some(OpenFile::lock(path)?),
            writer: Some(process::id()),
            ..Self::closed(Location::of(path), written, records)
        })
    }

    fn closed(location: Location, written: Fingerprint, records: usize) -> Self {
        Self {
            location,
            source: None,
            is_outside: false,
            written,
            records,
            read_only: false,
            open: None,
            writer: None,
            recorded: false,
            failure: None,
        }
    }

    /// Keeps as a cut any file at `path`, which is about to be replaced.
    pub fn keep_aside(path: &Path) -> Result<(), Error> {
        if !path.is_file() {
            return Ok(());
        }
        let path = &Location::of(path).resolved;
        let open = OpenFile::lock(path)?;
        match open.keep_by_link(path) {
            Some(_) => Ok(()),
            None => open.keep_tail(path, 0),
        }
    }

    /// How many records are in the file.
    pub fn len(&self) -> usize {
        self.records
    }

    /// Where the file is now. An open one may have been moved, with its folder or by itself.
    fn location(&self) -> Location {
        let open = self.open.as_ref();
        let moved = open.filter(|open| !open.is_at(&self.location.resolved));
        let path = moved.and_then(OpenFile::whereabouts);
        path.map_or_else(|| self.location.clone(), Location::resolved)
    }

    pub fn path(&self) -> PathBuf {
        self.location().resolved
    }

    pub fn is_read_only(&self) -> bool {
        self.read_only
    }

    pub fn is_open(&self) -> bool {
        self.open.is_some()
    }

    /// Whether this process has the file open and has written to it. A forked child has not, until
    /// it flushes or fills a batch.
    pub fn is_owned(&self) -> bool {
        self.writer == Some(process::id())
    }

    pub fn is_at(&self, path: &Path) -> bool {
        match &self.open {
            Some(open) => open.is_at(path),
            None => Location::of(path).resolved == self.location.resolved,
        }
    }

    /// The same stream in the file at `path`, if that holds its past too.
    pub fn found_at(&self, path: &Path) -> Option<Self> {
        let location = Location::of(path);
        let holds_past = path.is_file() && Past::find(&location.resolved, self.written).is_ok();
        holds_past.then(|| Self::closed(location, self.written, self.records))
    }

    /// Whether the first write is yet to come, and will cut a file outside the checkpoint's tree.
    pub fn will_cut_outside(&self) -> bool {
        let is_longer = |found: Metadata| found.len() > self.written.length;
        self.is_outside
            && !self.read_only
            && !self.is_open()
            && self.location.resolved.metadata().is_ok_and(is_longer)
    }

    /// The failure of the last write, if it failed.
    pub fn health(&self) -> Result<(), Error> {
        match &self.failure {
            Some((error, _)) => Err(error.clone()),
            None => Ok(()),
        }
    }

    /// Whether the file that it had open has been deleted.
    pub fn is_deleted(&self) -> bool {
        (self.open.as_ref()).is_some_and(|open| !open.is_at(&self.path()))
    }

    /// Whether the past's file is missing or too short, which takes no reading to see.
    pub fn is_gone(&self) -> bool {
        let is_there = |found: Metadata| found.len() >= self.written.length;
        !self.past_path().metadata().is_ok_and(is_there) && self.is_lost()
    }

    /// Whether the past is in no file any more.
    pub fn is_lost(&self) -> bool {
        match self.past() {
            Err(Error::Read { cause, .. }) => cause.kind() == ErrorKind::NotFound,
            found => found.is_err(),
        }
    }

    /// Fails if the past's file has been deleted or is too short.
    pub fn check_past(&self) -> Result<(), Error> {
        match &self.open {
            Some(_) if self.is_deleted() => Err(Error::Deleted(self.path())),
            Some(open) => open.require_length(self.written.length, &self.path()),
            None if self.is_gone() => self.past().map(drop),
            None => Ok(()),
        }
    }

    #[inline]
    pub fn write_if_due(&mut self, log: &mut Log, labels: &Labels) {
        self.recorded = true;
        // Waiting twice as long after each failure keeps the total work linear.
        let due = self.failure.as_ref().map_or(0, |(_, waiting)| 2 * waiting);
        if log.len() >= due.max(BATCH) {
            // The failure is kept for `health`.
            let _ = self.flush(log, labels);
        }
    }

    /// Whether the file was found to be another's. That lasts until `resume`, since a later try
    /// could find the other finished, and cut off its records.
    pub fn is_refused(&self) -> bool {
        matches!(self.failure, Some((Error::InUse(_), _)))
    }

    /// Moves the log into the file, or leaves both as they were.
    pub fn flush(&mut self, log: &mut Log, labels: &Labels) -> Result<(), Error> {
        if self.read_only {
            return Ok(());
        }
        let result = match self.is_refused() {
            true => self.health(),
            false => self.append(log, labels),
        };
        self.failure = result.clone().err().map(|error| (error, log.len()));
        result
    }

    /// Flushes, taking the file over even if this stream has only read it or was refused it.
    pub fn resume(&mut self, log: &mut Log, labels: &Labels) -> Result<(), Error> {
        let result = self.append(log, labels);
        match &result {
            Ok(()) => (self.read_only, self.failure) = (false, None),
            // A refusal is lifted only by a success.
            Err(_) if self.read_only || self.is_refused() => {}
            Err(error) => self.failure = Some((error.clone(), log.len())),
        }
        result
    }

    /// The last flush. A checkpoint that was only looked at leaves the file alone.
    pub fn close(&mut self, log: &mut Log, labels: &Labels) {
        if self.is_open() || self.recorded {
            // Nobody is left to tell.
            let _ = self.flush(log, labels);
        }
    }

    /// Cuts the file back to what an `earlier` clone had written, at a cost in proportion to what
    /// is cut. False, with nothing done, if that is not how the file begins.
    pub fn cut_back_to(&mut self, earlier: &Self) -> bool {
        let is_cut = match &self.open {
            Some(open) => {
                open.begins_with(earlier.written, self.written)
                    && (open.require_length(self.written.length, &self.location.resolved)).is_ok()
                    && open.file.set_len(earlier.written.length).is_ok()
            }
            None => earlier.written == self.written,
        };
        if is_cut {
            (self.written, self.records) = (earlier.written, earlier.records);
        }
        is_cut
    }

    fn append(&mut self, log: &mut Log, labels: &Labels) -> Result<(), Error> {
        let path = &self.location.resolved;
        let open = match (self.open.take(), &self.source) {
            (Some(open), _) => open,
            (None, Some(_)) if !path.exists() => OpenFile::create_from(self.past()?, path)?,
            (None, _) => OpenFile::take_over(path, self.written)?,
        };
        (self.source, self.writer) = (None, Some(process::id()));
        let open = self.open.insert(open);
        let mut rows = Vec::with_capacity(64 * BATCH);
        table::write_rows(&mut rows, log, labels).map_err(Error::writing(path))?;
        open.append(&rows, self.written.length, path)?;
        self.written.extend(&rows);
        self.records += log.len();
        *log = Log::default();
        Ok(())
    }

    fn past_path(&self) -> PathBuf {
        self.source.clone().unwrap_or_else(|| self.path())
    }

    fn past(&self) -> Result<Past, Error> {
        match &self.open {
            Some(open) => Past::find_in(Arc::clone(&open.file), &self.path(), self.written),
            None => Past::find(&self.past_path(), self.written),
        }
    }

    /// Copies the header and rows written so far to `out`, which errors call `path`.
    pub fn copy_to(&self, out: &mut dyn Write, path: &Path) -> Result<(), Error> {
        io::copy(&mut self.past()?, out).map_err(Error::writing(path))?;
        Ok(())
    }

    pub fn rows(&self) -> Result<Reader, Error> {
        Reader::new(&self.past_path(), self.past()?)
    }

    /// For a checkpoint, at its path if it has one. A checkpoint counts on what has been written,
    /// so that is made to outlast a power cut too.
    pub fn snapshot(&self, checkpoint: Option<&Path>) -> io::Result<snapshot::Stream> {
        if let Some(open) = &self.open {
            open.file.sync_data()?;
        }
        let bytes = |path: PathBuf| path.into_os_string().into_vec();
        Ok(snapshot::Stream {
            path: bytes(self.past_path()),
            relative: checkpoint.map(|it| self.location().seen_from(it).map(bytes)),
            length: self.written.length,
            checksum: self.written.checksum,
            records: self.records as u64,
            read_only: self.read_only,
        })
    }

    /// From a checkpoint, at its path if it has one. `None` if no file has that many rows.
    pub fn restore(stored: snapshot::Stream, checkpoint: Option<&Path>) -> Option<Self> {
        (stored.records <= stored.length && stored.length < 1 << 62).then_some(())?;
        let path = |bytes| PathBuf::from(OsString::from_vec(bytes));
        let (original, relative) = (path(stored.path), stored.relative.map(|it| it.map(path)));
        let written = Fingerprint {
            length: stored.length,
            checksum: stored.checksum,
        };
        let search = checkpoint.map(|it| Search::new(&original, written, stored.records, it));
        let (location, is_copy, is_outside) = match search.map(|it| it.find(relative.as_ref())) {
            Some(found) => (found.location, found.is_copy, found.is_outside),
            None => (Location::of(&original), false, false),
        };
        Some(Self {
            source: is_copy.then_some(original),
            is_outside,
            read_only: stored.read_only,
            ..Self::closed(location, written, stored.records as usize)
        })
    }
}
