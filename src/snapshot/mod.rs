//! A simulation as a checkpoint holds it: plain structs of numbers and text.
//!
//! Their fields, in order and in postcard's encoding, are the stored format, so **no struct here is
//! ever changed** once it is released. New state goes in a new struct, and so a new section. The
//! live types are free to change: each has a `snapshot` method, and a `restore` that checks
//! whatever its own code relies on.
//!
//! Times are seconds on the clock. Exact numbers and scenarios are text.

mod parts;
mod sections;
mod statistics;
mod usage;
mod version_1;

pub(crate) use parts::*;
pub(crate) use statistics::*;
pub(crate) use usage::*;

/// All that a checkpoint holds, but the host's own block.
#[derive(Debug)]
pub(crate) struct Snapshot<'a> {
    pub engine: Engine<'a>,
    pub timeline: Timeline<'a>,
    /// `None` unless setups and teardowns are events.
    pub margins: Option<Vec<Margins>>,
    /// `None` if every level is a sum of changes.
    pub gauges: Option<Vec<Gauge>>,
    /// The tasks that the latest disturbance dropped, if there are any.
    pub dropped: Option<Vec<u32>>,
    /// `None` if the run began in a release that kept none.
    pub history: Option<Vec<HistoryEntry<'a>>>,
    pub alarms: Alarms,
    pub processes: Processes<'a>,
    /// `None` if the model uses nothing that it holds.
    pub usage: Option<Usage<'a>>,
    /// `None` if there are no signals and no containers.
    pub shared: Option<Shared<'a>>,
    pub random: Random<'a>,
    /// Events that nothing took.
    pub unhandled: u64,
    pub trace: Trace<'a>,
    pub stream: Option<Stream>,
    /// `None` if the trace's journal is empty.
    pub moves: Option<Moves<'a>>,
    pub authors: Option<Authors>,
    /// `None` if no label is tracked.
    pub tracked: Option<Vec<Tracked>>,
}

/// Why a body is not that of a checkpoint.
#[derive(Debug, PartialEq)]
pub(crate) enum DecodeError {
    Malformed,
    /// It has a section that a later version added, and that cannot be done without.
    Unknown(String),
}

impl<'a> Snapshot<'a> {
    /// The version that `encode` writes.
    pub const VERSION: u32 = 2;

    /// Reads the body of a checkpoint of this version or an earlier one.
    pub fn decode(version: u32, body: &'a [u8]) -> Result<Self, DecodeError> {
        match version {
            1 => whole::<version_1::Body>(body).map(Self::from),
            _ => Self::from_sections(body),
        }
    }
}

/// Decodes a value that takes up all of `bytes`.
fn whole<'a, T: serde::Deserialize<'a>>(bytes: &'a [u8]) -> Result<T, DecodeError> {
    match postcard::take_from_bytes(bytes) {
        Ok((value, [])) => Ok(value),
        _ => Err(DecodeError::Malformed),
    }
}
