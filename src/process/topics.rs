//! The waits for events, processes, milestones and the end of an instant, indexed by topic.
//!
//! Among the waits that match, the one that has waited longest is always found first.

use std::collections::BTreeMap;

use super::{condition::Pattern, ids::ProcessId, wait::Waiter, wait_queue::Rank};
use crate::event::{ComponentId, Event};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Topic {
    EndOfInstant,
    Event(ComponentId, Pattern),
    Process(ProcessId),
    Milestone(i64),
}

/// Each field of a pattern is given or not, which makes eight shapes.
const SHAPES: usize = 8;

#[derive(Debug, Default)]
pub(super) struct Topics {
    waiters: BTreeMap<(Topic, Rank), Waiter>,
    /// Waits for events, by shape, so that an event is looked up only under the shapes in use.
    shapes: [usize; SHAPES],
    pub receivers: usize,
    /// Waits for the end of the instant, and one more while the simulation has monitors: each needs
    /// the run loop to pause between events, so one test serves both.
    pub yielders: usize,
}

impl Topics {
    pub fn join(&mut self, topic: Topic, rank: Rank, waiter: Waiter) {
        self.waiters.insert((topic, rank), waiter);
        self.count(topic, 1);
    }

    pub fn leave(&mut self, topic: Topic, rank: Rank) -> Option<Waiter> {
        self.waiters
            .remove(&(topic, rank))
            .inspect(|_| self.count(topic, -1))
    }

    pub fn pop(&mut self, topic: Topic) -> Option<Waiter> {
        self.leave(topic, self.first(topic)?)
    }

    /// Takes out the longest-waiting wait that accepts the event.
    pub fn pop_receiver(&mut self, event: &Event) -> Option<Waiter> {
        let topics = (0..SHAPES)
            .filter(|&shape| self.shapes[shape] > 0)
            .map(|shape| {
                let pattern = Pattern {
                    kind: (shape & 1 != 0).then_some(event.kind),
                    source: (shape & 2 != 0).then_some(event.source),
                    key: (shape & 4 != 0).then_some(event.key),
                };
                Topic::Event(event.target, pattern)
            });
        let (rank, topic) = topics
            .filter_map(|topic| Some((self.first(topic)?, topic)))
            .min()?;
        self.leave(topic, rank)
    }

    fn first(&self, topic: Topic) -> Option<Rank> {
        let (&(found, rank), _) = self.waiters.range((topic, Rank::default())..).next()?;
        (found == topic).then_some(rank)
    }

    fn count(&mut self, topic: Topic, change: isize) {
        let add = |count: &mut usize| *count = count.wrapping_add_signed(change);
        match topic {
            Topic::EndOfInstant => add(&mut self.yielders),
            Topic::Event(_, Pattern { kind, source, key }) => {
                let shape = usize::from(kind.is_some())
                    | usize::from(source.is_some()) << 1
                    | usize::from(key.is_some()) << 2;
                add(&mut self.shapes[shape]);
                add(&mut self.receivers);
            }
            Topic::Process(_) | Topic::Milestone(_) => {}
        }
    }
}
