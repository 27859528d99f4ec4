//! What a repair or a replan did to a task, and the text of its record.

use std::fmt;

use super::Kind;
use crate::{
    event::Time,
    scenario::{Decimal, TaskId},
};

/// What marks a label as that of a move.
const MOVED: &str = "moved to run from";
const PLACED: &str = "placed to run from";

/// What one repair did to one task.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Change<'a> {
    pub task: TaskId,
    pub name: &'a str,
    pub effect: Effect<'a>,
}

/// Each pair is a start and an end. Decimals count from the epoch, and `times` are on the clock.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Effect<'a> {
    Moved {
        old: [Decimal; 2],
        new: [Decimal; 2],
        times: [Time; 2],
    },
    Placed {
        times: [Time; 2],
    },
    Dropped {
        reason: &'a str,
        is_mandatory: bool,
    },
}

impl Change<'_> {
    /// How a warning of a task that has no place ends.
    pub fn remark(is_mandatory: bool) -> &'static str {
        if is_mandatory {
            "; it is mandatory"
        } else {
            ""
        }
    }

    pub fn kind(&self) -> Kind {
        match self.effect {
            Effect::Dropped { .. } => Kind::Warning,
            Effect::Moved { .. } | Effect::Placed { .. } => Kind::State,
        }
    }

    /// The label of its record. `why` is what led to the repair.
    pub fn text(&self, why: &str) -> String {
        let name = self.name;
        match self.effect {
            Effect::Moved { times, .. } => MoveText { name, times, why }.to_string(),
            Effect::Placed { times } => {
                let mut text = String::new();
                write_run(&mut text, name, PLACED, times, why).expect("a string takes all");
                text
            }
            Effect::Dropped {
                reason,
                is_mandatory,
            } => format!(
                "{name} dropped: {why}; {reason}{}",
                Self::remark(is_mandatory)
            ),
        }
    }
}

/// The value of a record about this task: its id, from 1.
pub(super) fn value_of(task: TaskId) -> f64 {
    (task.index() + 1) as f64
}

/// Whether a label of this repair could be read as the move of another task than its own.
pub(super) fn is_ambiguous(why: &str, changes: &[Change]) -> bool {
    let is_ambiguous = |change: &Change| {
        change.name.contains(MOVED)
            || matches!(change.effect, Effect::Dropped { reason, .. } if reason.contains(MOVED))
    };
    why.contains(MOVED) || changes.iter().any(is_ambiguous)
}

/// The label of a move, in parts. It displays as the label.
#[derive(Clone, Copy, Debug)]
pub(super) struct MoveText<'a> {
    pub name: &'a str,
    pub times: [Time; 2],
    pub why: &'a str,
}

impl<'a> MoveText<'a> {
    /// The parts that display as exactly `text`, if there are any.
    pub fn parse(text: &'a str) -> Option<Self> {
        // `contains` is the faster search, and few labels pass it.
        text.contains(MOVED).then_some(())?;
        let (name, rest) = text.split_once(MOVED)?;
        let (span, why) = rest.split_once(": ").unwrap_or((rest, ""));
        let (start, end) = span.strip_prefix(' ')?.split_once(" to ")?;
        let time = |text: &str| Time::new(text.parse().ok()?).ok();
        let (name, times) = (name.strip_suffix(' ')?, [time(start)?, time(end)?]);
        Some(Self { name, times, why }).filter(|parts| parts.to_string() == text)
    }
}

impl fmt::Display for MoveText<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write_run(f, self.name, MOVED, self.times, self.why)
    }
}

fn write_run(
    out: &mut impl fmt::Write,
    name: &str,
    phrase: &str,
    [start, end]: [Time; 2],
    why: &str,
) -> fmt::Result {
    let colon = if why.is_empty() { "" } else { ": " };
    write!(out, "{name} {phrase} {start} to {end}{colon}{why}")
}
