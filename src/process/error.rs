//! What processes, pools and queues refuse.

use crate::engine::EngineError;

/// Why a call about a process, a pool or a queue was refused. It has changed nothing.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message says it")]
pub enum ProcessError {
    #[error(transparent)]
    Engine(#[from] EngineError),
    #[error("only a process can do this, and none is running")]
    Outside,
    #[error("no {noun} has the id {id}")]
    NoSuch { noun: &'static str, id: i64 },
    #[error("process {0} has ended")]
    Ended(i64),
    #[error("a process cannot wait for itself")]
    JoinsItself,
    #[error("a {noun} is already named {name:?}")]
    NameTaken { noun: &'static str, name: Box<str> },
    #[error("the capacity {0} is too small")]
    Capacity(i64),
    #[error("at least one result must be kept")]
    NoResultsKept,
    #[error("{units} units cannot be had from pool {pool:?}, whose capacity is {capacity}")]
    Units {
        units: i64,
        pool: Box<str>,
        capacity: i64,
    },
    #[error("{amount:?} is more than container {container:?} can hold, which is {capacity:?}")]
    Amount {
        amount: f64,
        container: Box<str>,
        capacity: f64,
    },
    #[error("the process holds {held} units of pool {pool:?}, and cannot release {units}")]
    NotHeld {
        units: i64,
        pool: Box<str>,
        held: i64,
    },
    #[error(
        "{units} units cannot be had from pool {pool:?}, whose capacity has been {peak} at most"
    )]
    AbovePeak {
        units: i64,
        pool: Box<str>,
        peak: i64,
    },
    #[error("pool {0:?} is asked for twice in one request")]
    PoolTwice(Box<str>),
    #[error("process {0} has yet to end")]
    Alive(i64),
    #[error("process {0} left no result, or one that is no longer kept")]
    NoResult(i64),
    #[error("the waits at {noun} {name:?} are not tracked: ask for that before the run")]
    WaitsNotTracked { noun: &'static str, name: Box<str> },
}
