//! More text for a scenario that exists already, as when a host adds tasks to a run.
//!
//! The text is first tried on an excerpt that has only what it names. So a refusal changes nothing,
//! and the cost does not depend on the size of the scenario.

use super::expansion::Expansion;
use super::source::lines;
use super::words::Words;
use super::{Link, ReadError, Resource, Scenario, Store, Task, TaskId, Windows, limits, reader};

/// Text that is known to add tasks to a scenario, and to change nothing else.
pub(crate) struct Addition<'a> {
    text: &'a str,
    /// Some of that scenario, with the new tasks from the place `first` on. Its ids are its own.
    pub(crate) trial: Scenario,
    pub(crate) first: usize,
}

impl Scenario {
    /// A copy with further statements, which may name all that this one defines.
    pub(crate) fn with(&self, text: &str) -> Result<Self, ReadError> {
        reader::read_on(self.clone(), &mut Expansion::new(text, None))
    }

    /// `None` if the text is valid, but adds no task or changes something else.
    pub(crate) fn try_adding<'a>(&self, text: &'a str) -> Result<Option<Addition<'a>>, ReadError> {
        let addition = |base: &Self, trial: Self| {
            let first = base.tasks.len();
            let adds = trial.tasks.len() > first && trial.only_adds_tasks_to(base);
            adds.then_some(Addition { text, trial, first })
        };
        let excerpt = self.excerpt(text);
        // The names that a block makes are not among its words.
        let is_plain = Expansion::new(text, None).is_plain();
        let tried = is_plain.then(|| excerpt.with(text).ok()).flatten();
        match tried
            .filter(|it| self.has_room_for(it))
            .and_then(|it| addition(&excerpt, it))
        {
            // Only the whole scenario can say what is wrong, and suggest names.
            None => Ok(addition(self, self.with(text)?)),
            accepted => Ok(accepted),
        }
    }

    /// Makes an addition that was tried on this scenario.
    pub(crate) fn add(&mut self, addition: &Addition) {
        *self = reader::read_valid(std::mem::take(self), addition.text);
    }

    /// The settings, and whatever a word of `text` names, without links or resources' and stores' spans.
    fn excerpt(&self, text: &str) -> Self {
        let mut excerpt = Self {
            name: self.name.clone(),
            epoch: self.epoch,
            date: self.date,
            time_step: self.time_step,
            horizon: self.horizon,
            time_limit: self.time_limit,
            event_limit: self.event_limit,
            objective: self.objective,
            ..Self::default()
        };
        for (offset, line) in lines(text).filter(|(_, line)| line.len() <= limits::LINE_BYTES) {
            let mut words = Words::new(offset, line);
            while let Ok(Some(word)) = words.next() {
                excerpt
                    .stores
                    .copy_from(&self.stores, &word.text, |it| Store {
                        name: it.name.clone(),
                        flows: Vec::new(),
                        ..*it
                    });
                excerpt
                    .resources
                    .copy_from(&self.resources, &word.text, |it| Resource {
                        name: it.name.clone(),
                        capacity: it.capacity,
                        windows: Windows::default(),
                        outages: Windows::default(),
                        capacities: Vec::new(),
                        transitions: it.transitions.clone(),
                        motion: it.motion,
                    });
                excerpt.tasks.copy_from(&self.tasks, &word.text, |it| Task {
                    incoming: Default::default(),
                    outgoing: Default::default(),
                    ..it.clone()
                });
            }
        }
        excerpt
    }

    fn has_room_for(&self, other: &Self) -> bool {
        self.tasks.len() + other.tasks.len() <= limits::NAMED_ITEMS
            && self.links.len() + other.links.len() <= limits::LINKS
    }

    /// Whether this is `base` but for new tasks, which may follow those of `base` or be spaced from them.
    fn only_adds_tasks_to(&self, base: &Self) -> bool {
        let same = |(new, old): (&Task, &Task)| {
            let but_for_links = || Task {
                incoming: old.incoming.clone(),
                outgoing: old.outgoing.clone(),
                ..new.clone()
            };
            new == old || but_for_links() == *old
        };
        let is_new = |task: TaskId| task.index() >= base.tasks.len();
        let binds_new = |it: &Link| is_new(it.after) || (is_new(it.before) && !it.is_required);
        let settings = |it: &Self| {
            (
                (it.epoch, it.date, it.time_step, it.horizon),
                (it.time_limit, it.event_limit, it.objective),
            )
        };
        (&self.name, settings(self)) == (&base.name, settings(base))
            && (&self.resources, &self.stores) == (&base.resources, &base.stores)
            && self.tasks.iter().zip(&base.tasks).all(same)
            && self.links[base.links.len()..].iter().all(binds_new)
    }
}
