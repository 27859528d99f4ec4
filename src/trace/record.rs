//! One record: as the library passes it around, and as a user reads it.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::labels::{Label, Labels};

/// What a record says.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Kind {
    /// A task started. The label is its name, and the value its id.
    Start,
    /// A task ended. The label is its name, and the value its id.
    End,
    /// The host measured a quantity.
    Observation,
    /// Something entered a new state.
    State,
    /// Something went wrong, and the run went on.
    Warning,
}

impl Kind {
    /// In the order of their numbers, which checkpoints store.
    pub(crate) const ALL: [Self; 5] = [
        Self::Start,
        Self::End,
        Self::Observation,
        Self::State,
        Self::Warning,
    ];

    /// The word for this kind in a CSV trace.
    pub fn name(self) -> &'static str {
        match self {
            Self::Start => "start",
            Self::End => "end",
            Self::Observation => "observation",
            Self::State => "state",
            Self::Warning => "warning",
        }
    }
}

impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

/// A record, with a number for its label.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Entry {
    pub time: f64,
    pub value: f64,
    pub label: Label,
    pub kind: Kind,
}

impl Entry {
    pub(super) fn record<'a>(&self, labels: &'a Labels) -> Record<'a> {
        Record {
            time: self.time,
            kind: self.kind,
            label: labels.cached_text(self.label),
            value: self.value,
        }
    }
}

/// One thing that happened. It displays as `time kind "label" value`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Record<'a> {
    pub(super) time: f64,
    pub(super) kind: Kind,
    pub(super) label: &'a str,
    pub(super) value: f64,
}

impl<'a> Record<'a> {
    /// When it happened, in absolute seconds.
    pub fn time(&self) -> f64 {
        self.time
    }

    /// What it says.
    pub fn kind(&self) -> Kind {
        self.kind
    }

    /// What it is about.
    pub fn label(&self) -> &'a str {
        self.label
    }

    /// Its number: for a start or an end, the task's id.
    pub fn value(&self) -> f64 {
        self.value
    }

    pub(super) fn entry(&self, labels: &mut Labels) -> Entry {
        Entry {
            time: self.time,
            value: self.value,
            label: labels.intern(self.label),
            kind: self.kind,
        }
    }
}

impl fmt::Display for Record<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (time, value) = (Number(self.time), Number(self.value));
        write!(f, "{time} {} {:?} {value}", self.kind, self.label)
    }
}

/// Displays the fewest digits that read back as the same finite number, with an exponent only
/// where zeros would pile up.
pub(crate) struct Number(pub f64);

impl fmt::Display for Number {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.0 == 0.0 || (1e-7..1e16).contains(&self.0.abs()) {
            fmt::Display::fmt(&self.0, f)
        } else {
            fmt::LowerExp::fmt(&self.0, f)
        }
    }
}
