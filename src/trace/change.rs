//! What a repair or a replan did to a task, and the text of its record.

use std::fmt::Write;

use super::{Kind, Trace};
use crate::{
    event::Time,
    scenario::{Decimal, TaskId},
};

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
    #[expect(dead_code, reason = "the text needs only the clock's times")]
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
    },
}

impl Change<'_> {
    pub fn kind(&self) -> Kind {
        match self.effect {
            Effect::Dropped { .. } => Kind::Warning,
            Effect::Moved { .. } | Effect::Placed { .. } => Kind::State,
        }
    }

    /// The label of its record. `why` is what led to the repair.
    pub fn text(&self, why: &str) -> String {
        let (verb, [start, end]) = match self.effect {
            Effect::Moved { times, .. } => ("moved", times),
            Effect::Placed { times } => ("placed", times),
            Effect::Dropped { reason } => return format!("{} dropped: {why}; {reason}", self.name),
        };
        let mut text = format!("{} {verb} to run from {start} to {end}", self.name);
        if !why.is_empty() {
            write!(text, ": {why}").expect("a string takes all");
        }
        text
    }
}

impl Trace {
    /// Records all the changes of one repair, which are in the order of their tasks' ids.
    pub(crate) fn record_changes(
        &mut self,
        time: f64,
        _epoch: Decimal,
        why: &str,
        changes: &[Change],
    ) {
        for change in changes {
            let label = self.label(&change.text(why));
            self.push(time, change.kind(), label, (change.task.index() + 1) as f64);
        }
    }
}
