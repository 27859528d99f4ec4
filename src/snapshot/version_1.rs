//! Version 1, as release 0.1.0 wrote it: every part in one fixed order, with no tags.

use serde::Deserialize;

use super::{Snapshot, parts::*};

#[derive(Deserialize)]
pub(super) struct Body<'a> {
    #[serde(borrow)]
    engine: Engine<'a>,
    timeline: Timeline<'a>,
    alarms: Alarms,
    processes: Processes<'a>,
    random: Random<'a>,
    unhandled: u64,
    labels: Labels<'a>,
    records: Vec<Record>,
    stream: Option<File<'a>>,
    tallies: Tallies,
    switched_off: bool,
    has_gaps: bool,
}

#[derive(Deserialize)]
struct File<'a> {
    path: &'a str,
    length: u64,
    checksum: u32,
    records: u64,
    read_only: bool,
}

impl<'a> From<Body<'a>> for Snapshot<'a> {
    fn from(body: Body<'a>) -> Self {
        Self {
            engine: body.engine,
            timeline: body.timeline,
            usage: None,
            margins: None,
            gauges: None,
            dropped: None,
            history: None,
            alarms: body.alarms,
            processes: body.processes,
            shared: None,
            random: body.random,
            unhandled: body.unhandled,
            trace: Trace {
                labels: body.labels,
                records: body.records,
                tallies: body.tallies,
                switched_off: body.switched_off,
                has_gaps: body.has_gaps,
            },
            stream: body.stream.map(|file| Stream {
                path: file.path.into(),
                relative: None,
                length: file.length,
                checksum: file.checksum,
                records: file.records,
                read_only: file.read_only,
            }),
            moves: None,
            authors: None,
            tracked: None,
        }
    }
}
