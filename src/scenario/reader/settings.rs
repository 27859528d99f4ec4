//! The statements about a scenario as a whole, as calls of the builder.

use super::{Reader, Result};
use crate::scenario::time::Instant;
use crate::scenario::words::Words;
use crate::scenario::{Date, Decimal, Objective};

impl Reader {
    pub(super) fn name(&mut self, words: &mut Words) -> Result {
        self.once("scenario", None, words)?;
        let name = words.phrase();
        words.blame(self.scenario.set_name(&name))
    }

    pub(super) fn epoch(&mut self, words: &mut Words) -> Result {
        self.once("epoch", None, words)?;
        let first = words.word("epoch")?;
        let (epoch, date) = match Date::is_meant_by(&first.text) {
            true => (Decimal::ZERO, Some(first)),
            false => (first.duration("epoch")?, words.next()?),
        };
        if let Some(word) = date {
            let date = word.date("date");
            // A stand-in keeps every other date from being blamed too.
            self.scenario.date = Some(*date.as_ref().unwrap_or(&Date::STAND_IN));
            date?;
        }
        words.blame(self.scenario.set_epoch(epoch))
    }

    pub(super) fn time_limit(&mut self, words: &mut Words) -> Result {
        self.once("time_limit", None, words)?;
        let epoch = self.scenario.epoch;
        let absolute = |it: Instant| {
            if it.is_date {
                epoch.plus(it.seconds)
            } else {
                it.seconds
            }
        };
        let limit = self.limit("time_limit", words)?.map(absolute);
        words.blame(self.scenario.set_time_limit(limit))
    }

    pub(super) fn time_step(&mut self, words: &mut Words) -> Result {
        self.once("time_step", None, words)?;
        let step = words.word("time_step")?.duration("time_step")?;
        words.blame(self.scenario.set_time_step(step))
    }

    pub(super) fn horizon(&mut self, words: &mut Words) -> Result {
        self.once("horizon", None, words)?;
        // A stand-in keeps every endless flow from being blamed too, if this line is faulty.
        self.scenario.horizon.get_or_insert_default();
        let word = words.word("horizon")?;
        let horizon = word.finite().map(|it| self.not_before_epoch("horizon", it));
        words.blame(self.scenario.set_horizon(horizon.transpose()?))
    }

    pub(super) fn event_limit(&mut self, words: &mut Words) -> Result {
        self.once("event_limit", None, words)?;
        let word = words.word("event_limit")?;
        let count = |limit: Decimal| {
            limit.to_count().ok_or_else(|| {
                word.fault(format!(
                    "event_limit must be a whole number from 0 to {}",
                    i64::MAX
                ))
            })
        };
        let limit = word
            .finite()
            .map(|it| count(it.number("event_limit")?))
            .transpose()?;
        words.blame(self.scenario.set_event_limit(limit))
    }

    pub(super) fn objective(&mut self, words: &mut Words) -> Result {
        self.once("objective", None, words)?;
        let which = words.keyword(&["time", "tasks"])?;
        self.scenario
            .set_objective([Objective::Time, Objective::Tasks][which]);
        Ok(())
    }
}
