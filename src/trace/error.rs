//! Why a trace could not be written, read or summarised.

use std::{
    io,
    path::{Path, PathBuf},
    sync::Arc,
};

use super::{Kind, record::Number};

/// Why a trace could not be written, read or summarised.
#[derive(Clone, Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The system refused to write a file.
    #[error("cannot write {}: {cause}", path.display())]
    Write {
        /// The file.
        path: PathBuf,
        /// What the system said.
        cause: Arc<io::Error>,
    },
    /// The system refused to read a file.
    #[error("cannot read {}: {cause}", path.display())]
    Read {
        /// The file.
        path: PathBuf,
        /// What the system said.
        cause: Arc<io::Error>,
    },
    /// A file is not a CSV trace.
    #[error("{}:{line}: {cause}", path.display())]
    Malformed {
        /// The file.
        path: PathBuf,
        /// The line, from 1.
        line: u64,
        /// What is wrong there.
        cause: String,
    },
    /// A file's name does not say which format to write.
    #[error("cannot write {}: the name must end in {expected}", path.display())]
    Extension {
        /// The file.
        path: PathBuf,
        /// The endings that would do.
        expected: &'static str,
    },
    /// A trace is being streamed to the file.
    #[error("cannot write {}: a trace is being streamed to it", .0.display())]
    InUse(PathBuf),
    /// The file of a stream has been cut or edited.
    #[error("{} no longer begins with the records that were streamed to it", .0.display())]
    Changed(PathBuf),
    /// The file of a stream has been deleted, or replaced by another, while it was being written.
    #[error("{} was deleted or replaced while the trace was streamed to it", .0.display())]
    Deleted(PathBuf),
    /// Something else has cut or added to the file of a stream while it was being written.
    #[error(
        "{} was {} while the trace was streamed to it: it has {found} bytes, not {written}",
        path.display(),
        if found < written { "truncated" } else { "added to" }
    )]
    #[non_exhaustive]
    Resized {
        /// The file.
        path: PathBuf,
        /// Its length.
        found: u64,
        /// The length that the stream gave it.
        written: u64,
    },
    /// The trace spans more time than Chrome's format can count.
    #[error("a JSON trace can span 285 years, but this one spans {0:e} s: export it as CSV")]
    TooLong(f64),
    /// A time that no clock could show.
    #[error("a time must be from 0 to 1e300, not {0:?}")]
    Time(f64),
    /// A value is NaN or infinite.
    #[error("the value of {label:?} at time {} is {value}, not a finite number", Number(*time))]
    NotFinite {
        /// What was to be recorded.
        label: String,
        /// When.
        time: f64,
        /// The value.
        value: f64,
    },
    /// A host tried to record a task's start or end.
    #[error("only the engine records a task's {0}")]
    Reserved(Kind),
    /// The warm-up would end among values that can no longer be told apart.
    #[error(
        "cannot end the warm-up at {0}: values are already summarised whose records are not all \
         in memory, so set it before the run"
    )]
    LateWarmUp(f64),
    /// A label's values came out of time order, and can no longer be sorted.
    #[error(
        "cannot summarise {0:?}: its values came out of time order, and their records are not \
         all in memory"
    )]
    OutOfOrder(String),
    /// Nothing has been recorded under a label, and it is not tracked.
    #[error("nothing has been recorded with the label {0:?}")]
    NoSuchLabel(String),
    /// A label's distribution needs records that were not kept.
    #[error(
        "the distribution of {0:?} is lost, since not every record was kept: track the label \
         before its first value"
    )]
    Untracked(String),
    /// A statistic could not be given.
    #[error(transparent)]
    Statistics(#[from] crate::statistics::Error),
    /// The table of changes would lack those from before a restart.
    #[error(
        "cannot list the changes: this run goes on from a checkpoint of an earlier release, which \
         kept them only as the labels of its trace"
    )]
    NoHistory,
}

impl Error {
    pub(crate) fn writing<E: Into<io::Error>>(path: &Path) -> impl Fn(E) -> Self {
        move |cause| Self::Write {
            path: path.to_owned(),
            cause: Arc::new(cause.into()),
        }
    }

    pub(crate) fn reading<E: Into<io::Error>>(path: &Path) -> impl Fn(E) -> Self {
        move |cause| Self::Read {
            path: path.to_owned(),
            cause: Arc::new(cause.into()),
        }
    }
}
