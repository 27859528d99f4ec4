//! Resources' loads and stores' levels as a run goes on, summed exactly.

use super::{Phase, Timeline};
use crate::{
    event::Time,
    scenario::{Decimal, Edge, Requirement, ResourceId, StoreId, TaskId},
};

/// A setup or a teardown on one resource.
#[derive(Clone, Copy, Debug)]
struct Margin {
    from: Time,
    to: Time,
    demand: Decimal,
    /// The latest `to` of this margin and those before it, which bounds a search backward.
    reach: Time,
}

/// Every setup and teardown. They are listed when a load or a step is first asked for.
#[derive(Clone, Debug)]
pub(super) struct Margins {
    /// By resource, in the order of their beginnings.
    lists: Vec<Vec<Margin>>,
    /// Where setups begin and teardowns end, in order: on the clock, and exactly.
    boundaries: Vec<(Time, Decimal)>,
}

impl Margins {
    fn of(timeline: &Timeline) -> Self {
        let mut lists = vec![Vec::new(); timeline.scenario.resources.len()];
        let mut boundaries = Vec::new();
        let on_clock = |time| {
            timeline
                .on_clock(Decimal::ZERO.max(time))
                .unwrap_or(Time::MAX)
        };
        for task in timeline.scenario.task_ids() {
            let Some(run) = timeline.placement(task) else {
                continue;
            };
            for side in [Edge::Start, Edge::End] {
                let times = timeline.boundaries(task, side).into_iter();
                boundaries.extend(times.map(|(_, time)| (on_clock(time), time)));
            }
            for hold in timeline.requirements(task) {
                let setup = (run.start.minus(hold.setup), run.start);
                let teardown = (run.end, run.end.plus(hold.teardown));
                for (from, to) in [setup, teardown].into_iter().filter(|it| it.0 != it.1) {
                    lists[hold.resource.index()].push(Margin {
                        from: on_clock(from),
                        to: on_clock(to),
                        demand: hold.demand,
                        reach: Time::ZERO,
                    });
                }
            }
        }
        for margins in &mut lists {
            margins.sort_by_key(|margin| margin.from);
            let mut reach = Time::ZERO;
            for margin in margins {
                reach = reach.max(margin.to);
                margin.reach = reach;
            }
        }
        boundaries.sort_unstable();
        Self { lists, boundaries }
    }

    fn at(&self, resource: ResourceId, now: Time) -> impl Iterator<Item = Decimal> {
        let margins = &self.lists[resource.index()];
        let begun = &margins[..margins.partition_point(|margin| margin.from <= now)];
        let near = begun.iter().rev().take_while(move |it| it.reach > now);
        near.filter(move |it| it.to > now).map(|it| it.demand)
    }
}

impl Timeline {
    /// What running tasks, setups and teardowns hold. A hold that ends now does not count.
    pub fn load(&self, resource: ResourceId, now: Time) -> Decimal {
        let runs_on = |task: &TaskId| self.cues[task.index()].times[Edge::End as usize] > now;
        let holds = (self.running().filter(runs_on)).flat_map(|task| self.requirements(task));
        let demands = holds.filter(|hold| hold.resource == resource);
        let margins = self.margins.get_or_init(|| Margins::of(self));
        // A task that started at once may be a step of the grid ahead of the clock.
        let present = self.on_clock(self.latest).map_or(now, |it| it.max(now));
        (demands.map(|hold| hold.demand))
            .chain(margins.at(resource, present))
            .fold(Decimal::ZERO, Decimal::plus)
    }

    /// The next time at which a setup begins or a teardown ends. Those change a load, though they
    /// need not be events.
    #[inline]
    pub fn next_margin_boundary(&self, now: Time) -> Option<Time> {
        let all = &self.margins.get_or_init(|| Margins::of(self)).boundaries;
        let ahead = &all[all.partition_point(|&(time, _)| time <= now)..];
        let next = ahead.iter().find(|&&(_, exact)| exact > self.latest);
        next.map(|&(time, _)| time)
    }

    /// Has the margins listed afresh, if a task that is being changed has any.
    pub(super) fn forget_margins_of(&mut self, task: TaskId) {
        let has_margin = |hold: &Requirement| !(hold.setup.is_zero() && hold.teardown.is_zero());
        if self.requirements(task).any(has_margin) {
            self.margins.take();
        }
    }

    /// The level after the starts and ends delivered so far.
    pub fn level(&self, store: StoreId) -> Decimal {
        self.levels[store.index()]
    }

    /// Makes the changes of an edge that has just been delivered. A failure makes none.
    pub(super) fn change_levels(&mut self, task: TaskId, edge: Edge) {
        if self.levels.is_empty() || self.phase(task) == Phase::Failed {
            return;
        }
        let changes = self.scenario.tasks[task].changes.iter();
        for change in changes.filter(|change| change.at == edge) {
            let level = &mut self.levels[change.store.index()];
            *level = level.plus(change.amount);
        }
    }
}
