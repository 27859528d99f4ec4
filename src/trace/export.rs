//! Writes a whole trace to a file, which appears complete or not at all.

use std::{
    io::{self, BufWriter, ErrorKind, Write},
    path::Path,
};

use super::{Error, Trace, chrome::Timeline, table};
use crate::replace::{Replacement, replacing};

/// What a timeline view needs to know besides the records.
#[derive(Clone, Debug, Default)]
pub(crate) struct Layout {
    /// Where the clock started.
    pub epoch: f64,
    /// The scenario's name.
    pub name: String,
    /// The resources' names.
    pub resources: Vec<String>,
    /// For the task whose id is the index plus 1, the indices of the resources that it holds.
    pub task_resources: Vec<Vec<usize>>,
}

impl Trace {
    /// Writes every record, as CSV or in Chrome's trace event format, by the extension of `path`.
    pub(crate) fn export(&self, path: impl AsRef<Path>, layout: &Layout) -> Result<(), Error> {
        let path = path.as_ref();
        if let Some(stream) = &self.stream {
            match stream.health() {
                // Another rank has the file, which is nothing against these records.
                Ok(()) | Err(Error::InUse(_)) => {}
                // Nor is a failure to take the file over, as for lack of room for the cut.
                Err(_) if !stream.is_open() && !stream.is_lost() => {}
                Err(error) => return Err(error),
            }
        }
        self.check_not_streamed_to(path)?;
        if require_extension(path, &["csv", "json"], ".csv or .json")? == "csv" {
            return write_atomically(path, |out| self.write_csv(out, path));
        }
        write_atomically(path, |out| self.write_json(out, path, layout))
    }

    /// Refuses the stream's own file, which is not locked while the stream has yet to open it.
    pub(crate) fn check_not_streamed_to(&self, path: &Path) -> Result<(), Error> {
        match &self.stream {
            Some(stream) if stream.is_at(path) => Err(Error::InUse(path.to_owned())),
            _ => Ok(()),
        }
    }

    /// Writes every record to `out`, which errors call `path`, in Chrome's trace event format.
    pub(crate) fn write_json(
        &self,
        out: &mut dyn Write,
        path: &Path,
        layout: &Layout,
    ) -> Result<(), Error> {
        let whole = self.whole_copy()?;
        let timeline = Timeline::new(whole.records_by_time().collect(), layout)?;
        timeline.write(out).map_err(Error::writing(path))
    }

    /// Writes the header and every record to `out`, which errors call `path`.
    pub(super) fn write_csv(&self, out: &mut dyn Write, path: &Path) -> Result<(), Error> {
        match &self.stream {
            Some(stream) => stream.copy_to(out, path)?,
            None => writeln!(out, "{}", table::COLUMNS.join(",")).map_err(Error::writing(path))?,
        }
        table::write_rows(out, &self.log, &self.labels).map_err(Error::writing(path))
    }
}

/// Which of the `allowed` extensions `path` has, in either case. `expected` is for the error.
pub(crate) fn require_extension<'a>(
    path: &Path,
    allowed: &[&'a str],
    expected: &'static str,
) -> Result<&'a str, Error> {
    let found = path.extension().unwrap_or_default();
    let known = allowed.iter().find(|it| found.eq_ignore_ascii_case(it));
    known.copied().ok_or_else(|| Error::Extension {
        path: path.to_owned(),
        expected,
    })
}

/// Replaces the file at `path` with what `write` writes, or leaves it as it was.
pub(crate) fn write_atomically(
    path: &Path,
    write: impl FnOnce(&mut dyn Write) -> Result<(), Error>,
) -> Result<(), Error> {
    fill_and_commit(replacing(path), path, write)
}

/// The same, given the attempt to begin replacing that file.
pub(super) fn fill_and_commit(
    new: io::Result<Replacement>,
    path: &Path,
    write: impl FnOnce(&mut dyn Write) -> Result<(), Error>,
) -> Result<(), Error> {
    let failed = Error::writing(path);
    let file = new.map_err(|cause| match cause.kind() {
        ErrorKind::ResourceBusy => Error::InUse(path.to_owned()),
        _ => failed(cause),
    })?;
    let mut out = BufWriter::with_capacity(1 << 16, file);
    write(&mut out)?;
    let file = out.into_inner().map_err(Error::writing(path))?;
    file.commit().map_err(failed)
}
