//! Why a checkpoint was not made or not read.

use std::path::PathBuf;

use crate::{snapshot::Snapshot, trace};

/// Why a checkpoint or a clone was refused. Any earlier file at that path is untouched.
#[derive(Clone, Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message says it")]
pub enum CheckpointError {
    #[error("live processes and handed-over payloads cannot be saved or restored: {0}")]
    Live(String),
    #[error("the file to which the trace streams cannot be synced")]
    Stream,
    #[error("this is not a cuesim checkpoint")]
    Foreign,
    #[error("the checkpoint has format version {0}, and is newer than this library's {known}", known = Snapshot::VERSION)]
    Newer(u32),
    #[error("the checkpoint is from a newer cuesim: this one does not know its section {0}")]
    NewerSection(String),
    #[error("the checkpoint is cut short")]
    Cut,
    #[error("the checkpoint is damaged: it does not match its checksum")]
    Damaged,
    #[error("the checkpoint is damaged: it makes no sense in its {0}")]
    Unsound(&'static str),
    #[error("{}: {cause}", path.display())]
    File { path: PathBuf, cause: Box<Self> },
    #[error(transparent)]
    Io(#[from] trace::Error),
}
