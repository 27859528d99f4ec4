//! The statements of flows, varying capacities, states and motion, as calls of the builder.

use super::statements::given;
use super::{Reader, Result};
use crate::scenario::error::{Fault, shown};
use crate::scenario::words::{Word, Words};
use crate::scenario::{Metric, Motion, OptionId, TaskId};

impl Reader {
    pub(super) fn flow(&mut self, words: &mut Words) -> Result {
        let task = self.find_task(words)?;
        self.flow_of(task, None, words)
    }

    pub(super) fn option_flow(&mut self, words: &mut Words) -> Result {
        let (task, option) = self.find_option(words)?;
        self.flow_of(task, Some(option), words)
    }

    fn flow_of(&mut self, task: TaskId, option: Option<OptionId>, words: &mut Words) -> Result {
        let store = self.find(&self.scenario.stores, words)?;
        let rate = words.word("rate")?.rate("rate")?;
        words.blame(self.scenario.add_flow(task, option, store, rate))
    }

    pub(super) fn store_flow(&mut self, words: &mut Words) -> Result {
        let store = self.find(&self.scenario.stores, words)?;
        let rate = words.word("rate")?.rate("rate")?;
        let Some((start, end)) = self.span(words)? else {
            return Ok(());
        };
        if end.or(self.scenario.horizon).is_none() {
            self.met_unknown_word.set(true);
        }
        words.blame(self.scenario.add_store_flow(store, rate, start, end))
    }

    pub(super) fn resource_capacity(&mut self, words: &mut Words) -> Result {
        let resource = self.find(&self.scenario.resources, words)?;
        let capacity = words.number("capacity")?;
        let span = self.span(words)?;
        words.blame(span.map_or(Ok(()), |(start, end)| {
            self.scenario
                .add_resource_capacity(resource, capacity, start, end)
        }))
    }

    pub(super) fn transition(&mut self, words: &mut Words) -> Result {
        let resource = self.find(&self.scenario.resources, words)?;
        let states = [words.word("old state")?, words.word("new state")?];
        states.iter().for_each(|it| self.states.note(resource, it));
        let [from, to] = states.map(|it| it.text);
        let time = words.word("time")?.duration("time")?;
        let transitions = &self.scenario.resources[resource].transitions;
        if let Some(other) = transitions.given(&from, &to).filter(|&it| it != time) {
            let (from, to) = (shown(&from), shown(&to));
            let message =
                format!("the transition from {from} to {to} is given twice, first as {other}");
            return Err(Fault::new(words.span(), message));
        }
        words.blame(self.scenario.set_transition(resource, &from, &to, time))
    }

    pub(super) fn motion(&mut self, words: &mut Words) -> Result {
        let resource = self.find(&self.scenario.resources, words)?;
        if self.scenario.resources[resource].motion.is_some() {
            let name = shown(self.scenario.resource_name(resource));
            return Err(Fault::new(
                words.span(),
                format!("`motion` is given twice for resource {name}"),
            ));
        }
        let set = motion(words).and_then(|it| words.blame(self.scenario.set_motion(resource, it)));
        // A stand-in keeps every position from being blamed too.
        set.inspect_err(|_| {
            self.scenario.resources[resource].motion =
                Some(Motion::new(Default::default(), Metric::Distance))
        })
    }
}

fn motion(words: &mut Words) -> Result<Motion> {
    let [speed, acceleration, settle, by] =
        words.keyed(["speed", "acceleration", "settle", "by"])?;
    let by = by.map(|it| it.among(&["distance", "angle"])).transpose()?;
    Ok(Motion {
        speed: given(speed, "speed", Word::rate)?.ok_or_else(|| words.missing("`speed`"))?,
        acceleration: given(
            acceleration.filter(|it| it.finite().is_some()),
            "acceleration",
            Word::number,
        )?,
        settle: given(settle, "settle", Word::duration)?.unwrap_or_default(),
        metric: [Metric::Distance, Metric::Angle][by.unwrap_or(0)],
    })
}
