//! What a study compares, and how its replications begin.
//!
//! Replications go round the design points in turn. Each round is a block, whose replications have
//! the same random streams. So a study that is cut short still has whole blocks to compare.

use std::sync::Arc;

use indexmap::IndexMap;

use super::{Error, MOST_REPLICATIONS, Study};
use crate::{
    plan::Plan,
    random::Streams,
    sim::{Simulation, State},
};

/// A checkpoint from which every replication goes on.
#[derive(Clone, Debug)]
pub(super) struct Start {
    bytes: Arc<[u8]>,
    pub digest: u64,
}

#[derive(Clone, Debug)]
pub(super) struct Design {
    pub blocks: u64,
    /// Each point's name, and any plan of its own. With none, the study has one that has no name.
    pub points: IndexMap<String, Option<Plan>>,
    pub start: Option<Start>,
}

impl Design {
    pub fn new(blocks: u64) -> Self {
        Self {
            blocks,
            points: IndexMap::new(),
            start: None,
        }
    }

    pub fn point_count(&self) -> usize {
        self.points.len().max(1)
    }

    pub fn replications(&self) -> u64 {
        self.blocks * self.point_count() as u64
    }

    pub fn point_of(&self, replication: u64) -> usize {
        ((replication - 1) % self.point_count() as u64) as usize + 1
    }

    pub fn block_of(&self, replication: u64) -> u64 {
        (replication - 1) / self.point_count() as u64 + 1
    }

    /// Fails unless there is such a point.
    pub fn name(&self, point: usize) -> Result<&str, Error> {
        let points = self.point_count();
        if !(1..=points).contains(&point) {
            return Err(Error::NoSuchPoint { point, points });
        }
        Ok(self.points.get_index(point - 1).map_or("", |it| it.0))
    }

    /// The name of a replication's point, if there are several.
    pub fn name_among_several(&self, replication: u64) -> Option<&str> {
        let name = self.name(self.point_of(replication)).ok();
        name.filter(|_| self.point_count() > 1)
    }

    pub fn has_own_plans(&self) -> bool {
        self.points.values().any(Option::is_some)
    }

    fn add_point(&mut self, name: &str, plan: Option<&Plan>) -> Result<usize, Error> {
        let point = self.points.len() + 1;
        if name.is_empty() || self.points.contains_key(name) {
            return Err(Error::PointName(name.to_owned()));
        }
        if self.blocks * point as u64 > MOST_REPLICATIONS {
            return Err(Error::Size(self.blocks * point as u64));
        }
        if plan.is_some() && self.start.is_some() {
            return Err(Error::PlanAndStart);
        }
        self.points.insert(name.to_owned(), plan.cloned());
        Ok(point)
    }
}

impl Study {
    /// Adds a design point, and gives its number, from 1. Each point has as many replications as
    /// the study was made with, on its own plan if it is given one. None may have begun.
    pub fn add_point(&self, name: &str, plan: Option<&Plan>) -> Result<usize, Error> {
        self.table().redesign(|it| it.add_point(name, plan))
    }

    /// How many design points there are: 1 if none was added.
    pub fn point_count(&self) -> usize {
        self.table().design().point_count()
    }

    /// The name of a design point: empty if none was added.
    pub fn point_name(&self, point: usize) -> Result<String, Error> {
        self.table().design().name(point).map(str::to_owned)
    }

    /// A replication's design point, from 1.
    pub fn point_of(&self, replication: u64) -> Result<usize, Error> {
        let table = self.table();
        table.checked(replication..=replication)?;
        Ok(table.design().point_of(replication))
    }

    /// A replication's block, from 1. Those of one block have the same random streams.
    pub fn block_of(&self, replication: u64) -> Result<u64, Error> {
        let table = self.table();
        table.checked(replication..=replication)?;
        Ok(table.design().block_of(replication))
    }

    /// Makes every replication go on from a checkpoint of this simulation, in place of the study's
    /// plan, and with the random streams that it would have had anyway. None may have begun.
    pub fn branch_from(&self, simulation: &mut Simulation) -> Result<(), Error> {
        self.branch_from_state(&simulation.state())
    }

    pub(crate) fn branch_from_state(&self, state: &State) -> Result<(), Error> {
        let (bytes, digest) = (state.pack()?.into(), state.digest());
        self.table().redesign(|design| {
            if design.has_own_plans() {
                return Err(Error::PlanAndStart);
            }
            design.start = Some(Start { bytes, digest });
            Ok(())
        })
    }

    /// How a replication begins.
    pub(crate) fn state(&self, number: u64) -> Result<State, String> {
        let table = self.table();
        let design = table.design();
        let streams = Streams::for_replication(self.seed, design.block_of(number));
        let point = design.points.get_index(design.point_of(number) - 1);
        let (plan, start) = (point.and_then(|it| it.1.clone()), design.start.clone());
        drop(table);

        let plan = plan.as_ref().or(self.plan.as_ref());
        let mut state = match start {
            Some(start) => State::unpack(&start.bytes).map_err(|it| it.to_string())?,
            None => State::new(plan, self.seed).map_err(|it| it.to_string())?,
        };
        // No branch may write to the file of the run that it came from.
        state.trace.detach();
        state.streams.restart_as(streams);
        Ok(state)
    }
}
