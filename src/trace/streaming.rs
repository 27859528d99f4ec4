//! Giving a trace a file to stream to, and taking it away again.

use std::{mem, path::Path};

use super::{Authors, Error, Kind, Trace, log::Log, require_extension, stream::Stream};

/// Why a rewind left a trace without the file that it streamed to. A clone has no file to lose.
#[derive(Debug, Default)]
pub(super) struct RewindFailure(Option<Error>);

impl Clone for RewindFailure {
    fn clone(&self) -> Self {
        Self(None)
    }
}

impl Trace {
    /// Moves the records so far to a CSV file, and appends later ones to it in batches of whole
    /// rows, so that memory stays constant. The file is replaced if it exists.
    ///
    /// A trace restored from a checkpoint goes on with its file unasked. A clone does so only
    /// through this call, once the original is gone. Both first move what came after them to a file
    /// beside it. If the file of the earlier records is gone, a warning is recorded in their place.
    ///
    /// A trace that was refused its file as [in use](Error::InUse) tries again only in this call.
    pub fn stream_to(&mut self, path: impl AsRef<Path>) -> Result<(), Error> {
        self.attach(path.as_ref())?;
        self.rewind_failure.0 = None;
        Ok(())
    }

    fn attach(&mut self, path: &Path) -> Result<(), Error> {
        let is_restart = self.is_restored && !self.stream.as_ref().is_some_and(Stream::is_open);
        let is_own = |stream: &&mut Stream| stream.is_at(path) && path.exists();
        if let Some(stream) = self.stream.as_mut().filter(is_own) {
            return stream.resume(&mut self.log, &self.labels);
        }
        require_extension(path, &["csv"], ".csv")?;
        if is_restart {
            if let Some(mut copy) = self.stream.as_ref().and_then(|it| it.found_at(path)) {
                copy.resume(&mut self.log, &self.labels)?;
                self.stream = Some(copy);
                return Ok(());
            }
            Stream::keep_aside(path)?;
        }
        let lost = self.stream.take_if(|stream| stream.is_lost());
        match Stream::create(path, self.len(), |out| self.write_csv(out, path)) {
            Ok(stream) => (self.stream, self.log) = (Some(stream), Log::default()),
            Err(error) => {
                self.stream = self.stream.take().or(lost);
                return Err(error);
            }
        }
        lost.inspect(|lost| self.warn_of_loss(lost));
        Ok(())
    }

    /// Stops writing to the stream's file, if there is one. Later records stay in memory, until
    /// [`stream_to`](Self::stream_to) names a file. Earlier ones are read from the old file when
    /// they are needed or, if it is gone, a warning is recorded in their place.
    pub fn detach(&mut self) {
        self.rewind_failure.0 = None;
        let Some(stream) = &mut self.stream else {
            return;
        };
        if stream.is_open() {
            stream.close(&mut self.log, &self.labels);
        }
        // A deleted file can be read for just as long as it is open.
        if stream.is_deleted()
            && let Ok(whole) = self.read_back()
        {
            *self = whole.into_owned();
            return;
        }
        self.stream = self.stream.clone();
        if let Some(lost) = self.stream.take_if(|stream| stream.is_gone()) {
            self.warn_of_loss(&lost);
        }
    }

    /// Writes the records that wait for the stream, if there is one. Dropping the trace does so
    /// too, but cannot report a failure.
    pub fn flush(&mut self) -> Result<(), Error> {
        match (&self.rewind_failure.0, &mut self.stream) {
            (Some(error), _) => Err(error.clone()),
            (None, Some(stream)) => stream.flush(&mut self.log, &self.labels),
            (None, None) => Ok(()),
        }
    }

    /// Fails if the streamed records are gone, so that a checkpoint could not be resumed whole.
    pub(crate) fn check_past(&self) -> Result<(), Error> {
        self.stream.as_ref().map_or(Ok(()), Stream::check_past)
    }

    /// The last flush of a program that is ending. It takes over no file, and so cuts none.
    pub(crate) fn flush_at_exit(&mut self) {
        if let Some(stream) = self.stream.as_mut().filter(|it| it.is_owned()) {
            stream.close(&mut self.log, &self.labels);
        }
    }

    /// Becomes the clone `past`, but keeps the file to which it streams, and cuts that back. If
    /// that fails, it is rewound all the same, later records wait in memory, and `flush` says why.
    pub(crate) fn rewind(&mut self, past: Self) -> Result<(), Error> {
        let mut present = mem::replace(self, past);
        self.rewind_failure = mem::take(&mut present.rewind_failure);
        let Some(stream) = present.stream.as_mut().filter(|it| !it.is_read_only()) else {
            return Ok(());
        };
        if self
            .stream
            .as_ref()
            .is_some_and(|it| stream.cut_back_to(it))
        {
            self.stream = present.stream.take();
            return self.flush();
        }
        // Until it has been opened, the file may hold another run's records.
        self.is_restored = !stream.is_open();
        let result = if stream.is_refused() {
            stream.health()
        } else {
            let path = stream.path();
            drop(present);
            self.attach(&path)
        };
        self.rewind_failure.0 = result.clone().err();
        result
    }

    /// A warning for the log. A record would set the run apart from an unbroken one.
    pub(crate) fn restart_warning(&self) -> Option<String> {
        let path = self
            .stream
            .as_ref()
            .filter(|it| it.will_cut_outside())?
            .path();
        Some(format!(
            "this restart will cut back {}, which is outside the checkpoint's folder; what it \
             cuts off is kept beside that file",
            path.display()
        ))
    }

    fn warn_of_loss(&mut self, lost: &Stream) {
        if lost.len() == 0 {
            return;
        }
        let path = lost.path();
        let (count, name) = (lost.len(), path.file_name().unwrap_or_default().display());
        let label = self.label(&format!("earlier records were lost with {name}"));
        self.has_gaps = true;
        self.authors = Authors::unknown_before(self.len());
        self.push(self.latest_time(), Kind::Warning, label, count as f64);
    }

    /// The time of the latest record that memory knows of.
    fn latest_time(&self) -> f64 {
        let times = self.log.iter().map(|entry| entry.time);
        times.chain(self.tallies.latest_time()).fold(0.0, f64::max)
    }
}

impl Drop for Trace {
    fn drop(&mut self) {
        if let Some(stream) = &mut self.stream {
            stream.close(&mut self.log, &self.labels);
        }
    }
}
