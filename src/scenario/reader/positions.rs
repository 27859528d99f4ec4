//! The statements of positions.
//!
//! Putting a position far before the end of its track moves all the later ones, and a long table in
//! reverse would take time in proportion to its square. So those wait, and go in together at the end.

use std::ops::Range;

use smallvec::SmallVec;

use super::{Reader, Result};
use crate::scenario::error::Fault;
use crate::scenario::words::{Origin, Words};
use crate::scenario::{Decimal, OptionId, ResourceId, Scenario, TaskId, Waypoint};

/// A position waits if more than so many of its track are later.
const MOST_MOVED: usize = 256;

type Owner = (TaskId, Option<OptionId>, ResourceId);

pub(super) struct Position {
    owner: Owner,
    coordinates: SmallVec<[Decimal; 3]>,
    time: Option<Decimal>,
    span: Range<usize>,
}

impl Reader {
    pub(super) fn position(&mut self, words: &mut Words) -> Result {
        let task = self.find_task(words)?;
        self.position_of(task, None, words)
    }

    pub(super) fn option_position(&mut self, words: &mut Words) -> Result {
        let (task, option) = self.find_option(words)?;
        self.position_of(task, Some(option), words)
    }

    fn position_of(&mut self, task: TaskId, option: Option<OptionId>, words: &mut Words) -> Result {
        let resource = self.find(&self.scenario.resources, words)?;
        let (mut coordinates, mut time) = (SmallVec::new(), None);
        coordinates.push(words.number("coordinate")?);
        while time.is_none()
            && let Some(word) = words.next()?
        {
            match word.is("at") && word.origin == Origin::Typed {
                true => time = Some(self.instant("time", &words.word("time")?)?.seconds),
                false => coordinates.push(word.number("coordinate")?),
            }
        }
        let scenario = &mut self.scenario;
        if let Err(error) = scenario.metric_for_position(task, option, resource) {
            self.met_unknown_word.set(true);
            return words.blame(Err(error));
        }
        let owner = (task, option, resource);
        let far_back = waypoints(scenario, owner).and_then(|it| it.iter().nth_back(MOST_MOVED));
        if time.is_none() || far_back.is_none_or(|it| it.time <= time) {
            return words.blame(scenario.add_position(task, option, resource, &coordinates, time));
        }
        self.waiting_positions.push(Position {
            owner,
            coordinates,
            time,
            span: words.span(),
        });
        Ok(())
    }

    /// Builds each track that some position waits for again, in the order of time.
    pub(super) fn add_waiting_positions(&mut self, mut refuse: impl FnMut(Fault)) {
        let (scenario, mut waiting) = (
            &mut self.scenario,
            std::mem::take(&mut self.waiting_positions),
        );
        waiting.sort_by_key(|it| (it.owner, it.time));
        for positions in waiting.chunk_by(|a, b| a.owner == b.owner) {
            let owner @ (task, option, resource) = positions[0].owner;
            let mut rest = long_track(scenario, owner)
                .split_off(1)
                .into_iter()
                .peekable();
            for new in positions {
                let earlier = std::iter::from_fn(|| rest.next_if(|it| it.time <= new.time));
                long_track(scenario, owner).extend(earlier);
                let added =
                    scenario.add_position(task, option, resource, &new.coordinates, new.time);
                added.unwrap_or_else(|error| refuse(Fault::new(new.span.clone(), error.message)));
            }
            long_track(scenario, owner).extend(rest);
        }
    }
}

fn waypoints(
    scenario: &mut Scenario,
    (task, option, resource): Owner,
) -> Option<&mut Vec<Waypoint>> {
    let task = &mut scenario.tasks[task];
    let physics = match option {
        Some(option) => &mut task.options[option].physics,
        None => &mut task.physics,
    };
    let place = (physics
        .tracks
        .binary_search_by_key(&resource, |it| it.resource))
    .ok()?;
    Some(&mut physics.to_mut().tracks[place].waypoints)
}

fn long_track(scenario: &mut Scenario, owner: Owner) -> &mut Vec<Waypoint> {
    waypoints(scenario, owner).expect("a position waits only for a long track")
}
