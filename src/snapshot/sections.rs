//! Version 2: a list of sections, each a tag of four letters, a length of eight bytes, and a part.
//!
//! A part that a simulation does not use has no section. As in PNG, a reader passes over a tag that
//! it does not know if that begins with a small letter, and otherwise refuses the file.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::{DecodeError, Snapshot, whole};

type Tag = [u8; 4];

const ENGINE: Tag = *b"ENGN";
const TIMELINE: Tag = *b"TIME";
const MARGINS: Tag = *b"MARG";
const GAUGES: Tag = *b"GAUG";
const DROPPED: Tag = *b"drop";
const HISTORY: Tag = *b"hist";
const ALARMS: Tag = *b"ALRM";
const PROCESSES: Tag = *b"PROC";
const USAGE: Tag = *b"USAG";
const SHARED: Tag = *b"SHRD";
const RANDOM: Tag = *b"RAND";
const UNHANDLED: Tag = *b"UNHD";
const TRACE: Tag = *b"TRCE";
const STREAM: Tag = *b"STRM";
const MOVES: Tag = *b"MOVE";
const AUTHORS: Tag = *b"auth";
const TRACKED: Tag = *b"trak";

impl<'a> Snapshot<'a> {
    pub fn encode(&self) -> Vec<u8> {
        let Self {
            engine,
            timeline,
            margins,
            gauges,
            dropped,
            history,
            alarms,
            processes,
            usage,
            shared,
            random,
            unhandled,
            trace,
            stream,
            moves,
            authors,
            tracked,
        } = self;
        Writer::default()
            .section(ENGINE, engine)
            .section(TIMELINE, timeline)
            .optional(MARGINS, margins)
            .optional(GAUGES, gauges)
            .optional(DROPPED, dropped)
            .optional(HISTORY, history)
            .section(ALARMS, alarms)
            .section(PROCESSES, processes)
            .optional(USAGE, usage)
            .optional(SHARED, shared)
            .section(RANDOM, random)
            .section(UNHANDLED, unhandled)
            .section(TRACE, trace)
            .optional(STREAM, stream)
            .optional(MOVES, moves)
            .optional(AUTHORS, authors)
            .optional(TRACKED, tracked)
            .0
    }

    pub(super) fn from_sections(body: &'a [u8]) -> Result<Self, DecodeError> {
        let mut sections = Reader::split(body).ok_or(DecodeError::Malformed)?;
        let snapshot = Self {
            engine: sections.section(ENGINE)?,
            timeline: sections.section(TIMELINE)?,
            margins: sections.optional(MARGINS)?,
            gauges: sections.optional(GAUGES)?,
            dropped: sections.optional(DROPPED)?,
            history: sections.optional(HISTORY)?,
            alarms: sections.section(ALARMS)?,
            processes: sections.section(PROCESSES)?,
            usage: sections.optional(USAGE)?,
            shared: sections.optional(SHARED)?,
            random: sections.section(RANDOM)?,
            unhandled: sections.section(UNHANDLED)?,
            trace: sections.section(TRACE)?,
            stream: sections.optional(STREAM)?,
            moves: sections.optional(MOVES)?,
            authors: sections.optional(AUTHORS)?,
            tracked: sections.optional(TRACKED)?,
        };
        match sections.0.keys().find(|tag| !tag[0].is_ascii_lowercase()) {
            Some(tag) => Err(DecodeError::Unknown(tag.escape_ascii().to_string())),
            None => Ok(snapshot),
        }
    }
}

#[derive(Default)]
struct Writer(Vec<u8>);

impl Writer {
    fn section(self, tag: Tag, part: &impl Serialize) -> Self {
        let mut body = self.0;
        body.extend(tag);
        let place = body.len()..body.len() + size_of::<u64>();
        body.resize(place.end, 0);
        let mut body = postcard::to_extend(part, body).expect("a vector takes all");
        let length = (body.len() - place.end) as u64;
        body[place].copy_from_slice(&length.to_le_bytes());
        Self(body)
    }

    fn optional(self, tag: Tag, part: &Option<impl Serialize>) -> Self {
        match part {
            Some(part) => self.section(tag, part),
            None => self,
        }
    }
}

/// The sections that have yet to be read.
struct Reader<'a>(BTreeMap<Tag, &'a [u8]>);

impl<'a> Reader<'a> {
    /// `None` if a section is cut short or repeated.
    fn split(mut body: &'a [u8]) -> Option<Self> {
        let mut sections = BTreeMap::new();
        while !body.is_empty() {
            let (&tag, rest) = body.split_first_chunk()?;
            let (&length, rest) = rest.split_first_chunk()?;
            let (part, rest) = rest.split_at_checked(u64::from_le_bytes(length) as usize)?;
            sections.insert(tag, part).is_none().then_some(())?;
            body = rest;
        }
        Some(Self(sections))
    }

    fn section<T: Deserialize<'a>>(&mut self, tag: Tag) -> Result<T, DecodeError> {
        self.optional(tag)?.ok_or(DecodeError::Malformed)
    }

    fn optional<T: Deserialize<'a>>(&mut self, tag: Tag) -> Result<Option<T>, DecodeError> {
        self.0.remove(&tag).map(whole).transpose()
    }
}
