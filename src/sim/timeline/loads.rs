//! Resources' loads as a run goes on, summed exactly.

use std::collections::{BTreeMap, btree_map::Entry};

use super::{Phase, Timeline};
use crate::{
    event::Time,
    scenario::{Decimal, Edge, ResourceId, TaskId},
};

/// A load is counted in steps that are this many digits below its resource's capacity. Sums of such
/// integers can be undone, so a load does not depend on what has come and gone.
const DIGITS: i32 = 30;

/// A step function of time, of which only the present and the future are kept.
#[derive(Clone, Debug, Default)]
struct Steps {
    /// The value at `time`.
    value: i128,
    time: Time,
    later: BTreeMap<Time, i128>,
}

impl Steps {
    /// Adds `amount` from `time` on.
    fn add(&mut self, time: Time, amount: i128) {
        if time <= self.time {
            self.value = self.value.wrapping_add(amount);
            return;
        }
        match self.later.entry(time) {
            Entry::Occupied(step) if *step.get() == -amount => _ = step.remove(),
            entry => {
                let step = entry.or_default();
                *step = step.wrapping_add(amount);
            }
        }
    }

    /// The value at `time`, which never goes back.
    fn advance(&mut self, time: Time) -> i128 {
        self.time = self.time.max(time);
        while let Some(step) = self.later.first_entry().filter(|it| *it.key() <= time) {
            self.value = self.value.wrapping_add(step.remove());
        }
        self.value
    }
}

#[derive(Clone, Debug, Default)]
struct Load {
    places: i32,
    /// Of the tasks whose start has been delivered.
    runs: Steps,
    /// Of setups and teardowns.
    margins: Steps,
    /// The last sum that was asked for, and the same as a double.
    last: (i128, f64),
}

impl Load {
    /// Only a task of no length can ask for more than 128 bits hold, and it holds nothing.
    fn amount(&self, demand: Decimal) -> i128 {
        demand.to_wide_grid(self.places).unwrap_or(0)
    }
}

/// By resource.
#[derive(Debug)]
pub(super) struct Loads(Vec<Load>);

impl Loads {
    fn of(timeline: &Timeline, now: Time) -> Self {
        let resources = timeline.scenario.resources.iter();
        let mut loads = Self(Vec::from_iter(resources.map(|resource| Load {
            places: DIGITS - resource.greatest_capacity().magnitude(),
            ..Load::default()
        })));
        for task in timeline.scenario.task_ids() {
            loads.count_run(timeline, task, now, 1);
            loads.count_margins(timeline, task, 1);
        }
        loads
    }

    /// Counts what a task holds until its end, if it is running, with `sign` 1, or discounts it
    /// with -1.
    pub fn count_run(&mut self, timeline: &Timeline, task: TaskId, now: Time, sign: i128) {
        let cue = &timeline.cues[task.index()];
        for hold in timeline.holds(task).filter(|_| cue.phase == Phase::Running) {
            let load = &mut self.0[hold.resource.index()];
            let amount = sign * load.amount(hold.demand);
            load.runs.advance(now);
            load.runs.add(now, amount);
            load.runs.add(cue.times[Edge::End as usize], -amount);
        }
    }

    /// The same for its setups and teardowns, if it is placed.
    pub fn count_margins(&mut self, timeline: &Timeline, task: TaskId, sign: i128) {
        let Some(run) = timeline.placement(task) else {
            return;
        };
        let on_clock = |time| {
            timeline
                .on_clock(Decimal::ZERO.max(time))
                .unwrap_or(Time::MAX)
        };
        for hold in timeline.holds(task) {
            let load = &mut self.0[hold.resource.index()];
            let setup = (run.start.minus(hold.setup), run.start);
            let teardown = (run.end, run.end.plus(hold.teardown));
            for (from, to) in [setup, teardown].into_iter().filter(|it| it.0 != it.1) {
                let amount = sign * load.amount(hold.demand);
                load.margins.add(on_clock(from), amount);
                load.margins.add(on_clock(to), -amount);
            }
        }
    }
}

impl Timeline {
    /// What running tasks, setups and teardowns hold. A hold that ends now does not count.
    pub fn load(&self, resource: ResourceId, now: Time) -> f64 {
        let mut loads = self.caches.loads.borrow_mut();
        let load = &mut loads.get_or_insert_with(|| Loads::of(self, now)).0[resource.index()];
        // A task that started at once may be a step of the grid ahead of the clock.
        let present = match load.margins.later.is_empty() {
            true => now,
            false => self.on_clock(self.latest).map_or(now, |it| it.max(now)),
        };
        let sum = load
            .runs
            .advance(now)
            .wrapping_add(load.margins.advance(present));
        if sum != load.last.0 {
            load.last = (sum, Decimal::from_wide_grid(sum, load.places).to_f64());
        }
        load.last.1
    }
}
