//! What a stream has written so far, and the files that hold it.
//!
//! A restart cuts the trace back, and keeps what it cuts off. Undoing the cuts from the last to the
//! first gives every state that the trace has been in, so a later checkpoint still finds its past.

use std::{
    fs::{File, Metadata},
    io::{self, Read, Write},
    ops::Range,
    os::unix::fs::FileExt,
    path::Path,
    sync::Arc,
};

use super::cut::Cut;
use crate::trace::Error;

/// The length and checksum of the bytes written to it.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Fingerprint {
    pub length: u64,
    pub checksum: u32,
}

impl Fingerprint {
    pub fn extend(&mut self, bytes: &[u8]) {
        let mut hasher = crc32fast::Hasher::new_with_initial(self.checksum);
        hasher.update(bytes);
        self.checksum = hasher.finalize();
        self.length += bytes.len() as u64;
    }

    /// That of these bytes and then all of `more`.
    pub fn followed_by(mut self, mut more: impl Read) -> io::Result<Self> {
        io::copy(&mut more, &mut Fingerprinting(&mut io::sink(), &mut self))?;
        Ok(self)
    }
}

/// Passes bytes on, and takes their fingerprint.
pub(super) struct Fingerprinting<'a>(pub &'a mut dyn Write, pub &'a mut Fingerprint);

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

/// Some of a file's bytes, which are read without moving its position.
#[derive(Clone)]
pub(super) struct Stretch(pub Arc<File>, pub Range<u64>);

impl Stretch {
    fn len(&self) -> u64 {
        self.1.end - self.1.start
    }
}

impl Read for Stretch {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let most = buffer.len().min(self.len() as usize);
        let count = self.0.read_at(&mut buffer[..most], self.1.start)?;
        self.1.start += count as u64;
        Ok(count)
    }
}

/// A stream's past: a beginning of its file, then any stretches that restarts have cut off.
#[derive(Clone)]
pub(super) struct Past(Vec<Stretch>);

impl Past {
    /// Looks for what was `written` in the file at `path`, and in the cuts beside it.
    pub fn find(path: &Path, written: Fingerprint) -> Result<Self, Error> {
        let file = File::open(path).map_err(Error::reading(path))?;
        Self::find_in(Arc::new(file), path, written)
    }

    /// The same, when that file is open.
    pub fn find_in(file: Arc<File>, path: &Path, written: Fingerprint) -> Result<Self, Error> {
        let whole = |file: Arc<File>, from: u64| {
            let length = file.metadata()?.len();
            Ok::<_, io::Error>(Stretch(file, from.min(length)..length))
        };
        let search = || {
            let mut state = Self(vec![whole(file, 0)?]);
            if let Some(past) = state.beginning(written)? {
                return Ok(Some(past));
            }
            for cut in Cut::beside(path).into_iter().rev() {
                state.truncate(cut.at);
                let file = Arc::new(File::open(&cut.path)?);
                state.0.push(whole(file, cut.header().len() as u64)?);
                if let Some(past) = state.beginning(written)? {
                    return Ok(Some(past));
                }
            }
            Ok::<_, io::Error>(None)
        };
        let found = search().map_err(Error::reading(path))?;
        found.ok_or_else(|| Error::Changed(path.to_owned()))
    }

    /// That of the stream's own file.
    pub fn metadata(&self) -> io::Result<Metadata> {
        self.0[0].0.metadata()
    }

    /// How much of it the stream's own file holds, and the rest.
    pub fn split(mut self) -> (u64, Self) {
        (self.0.remove(0).len(), self)
    }

    /// As much of this as was `written`, if it begins with that.
    fn beginning(&self, written: Fingerprint) -> io::Result<Option<Self>> {
        let mut past = self.clone();
        past.truncate(written.length);
        let is_long_enough = past.0.iter().map(Stretch::len).sum::<u64>() == written.length;
        let is_it = is_long_enough && Fingerprint::default().followed_by(past.clone())? == written;
        Ok(is_it.then_some(past))
    }

    fn truncate(&mut self, mut length: u64) {
        for stretch in &mut self.0 {
            stretch.1.end = stretch.1.start + stretch.len().min(length);
            length -= stretch.len();
        }
    }
}

impl Read for Past {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let next = self.0.iter_mut().find(|stretch| stretch.len() > 0);
        next.map_or(Ok(0), |stretch| stretch.read(buffer))
    }
}
