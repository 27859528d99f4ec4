//! A problem seen as a shop: precedences, and machines that hold one task at a time. Any other rule
//! is left out, so this is in general a relaxation.

use std::ops::Range;

use crate::plan::bound::Bounds;
use crate::plan::constraint::{Constraints, Link};
use crate::plan::lists::Lists;
use crate::plan::problem::Problem;
use crate::plan::room::Room;
use crate::plan::slot::Limits;
use crate::plan::time::{FOREVER, Ticks};

/// A way to run a task holds no more machines than this. Any others are left out.
const MOST_HOLDS: usize = 4;

#[derive(Clone, Copy)]
pub(super) struct Hold {
    pub machine: usize,
    pub setup: Ticks,
    pub teardown: Ticks,
}

/// A mode in which a task earns all that it can.
#[derive(Clone, Copy)]
pub(super) struct Way {
    pub mode: usize,
    pub release: Ticks,
    pub length: Ticks,
}

pub(super) struct Shop {
    /// By task. One that can never fit has a single way that takes nothing.
    pub ways_of: Vec<Range<usize>>,
    pub ways: Vec<Way>,
    /// By way.
    pub holds: Lists<Hold>,
    /// The most that any way has.
    pub width: usize,
    pub machines: usize,
    /// By task: the other task, and the lag.
    pub predecessors: Lists<(usize, Ticks)>,
    pub successors: Lists<(usize, Ticks)>,
    /// Whether no rule has been left out.
    pub is_exact: bool,
}

impl Shop {
    /// `None` if there is no machine.
    pub fn of(problem: &Problem, bounds: &Bounds) -> Option<Self> {
        // Every rule is named here, so that a new one cannot be taken for part of an exact shop.
        let Constraints {
            cumulative,
            reservoir,
            temporal,
            sequence,
            flow,
        } = &problem.constraints;
        let mut least = vec![FOREVER; problem.resources().len()];
        for need in cumulative.needs.all().filter(|need| need.amount > 0) {
            least[need.resource] = least[need.resource].min(need.amount);
        }
        let capacity = |resource: usize| {
            problem.resources()[resource]
                .steps_from(0)
                .map(|it| it.value)
                .max()
        };
        let is_machine =
            Vec::from_iter((0..least.len()).map(|it| Some(2 * least[it]) > capacity(it)));
        let is_plain = |link: &Link| link.is_precedence() && link.max_lag == FOREVER;
        let mut shop = Self {
            ways_of: Vec::new(),
            ways: Vec::new(),
            holds: Lists::default(),
            width: 0,
            machines: least.len(),
            predecessors: Lists::default(),
            successors: Lists::default(),
            is_exact: reservoir.changes.total() == 0
                && sequence.lanes().is_empty()
                && flow.stores().is_empty()
                && !problem.has_preferences()
                && problem.packs_on_step()
                && temporal.predecessors.all().all(is_plain)
                && is_machine.iter().all(|&it| it)
                && problem.resources().iter().all(|it| it.steps() <= 2)
                && (0..problem.modes.len()).all(|mode| problem.windows[mode].len() <= 1)
                && problem.windows.all().all(|window| window.to == FOREVER),
        };
        for task in 0..problem.tasks.len() {
            shop.add_task(problem, bounds, &is_machine, task);
        }
        (shop.width > 0).then_some(shop)
    }

    fn add_task(&mut self, problem: &Problem, bounds: &Bounds, is_machine: &[bool], task: usize) {
        let (first, prospect) = (self.ways.len(), bounds.prospects[task].ok());
        for mode in problem.modes_of(task) {
            let slot = Room::empty(problem).longest(task, mode, Limits::NONE, FOREVER);
            let is_best =
                |slot: &_| prospect.is_some_and(|it| problem.worth(task, *slot) >= it.worth);
            let Some(run) = slot.filter(is_best).map(|slot| slot.run) else {
                continue;
            };
            let mut holds: Vec<Hold> = Vec::new();
            let needs = problem.constraints.cumulative.holds(mode);
            for need in needs.filter(|it| is_machine[it.resource] && it.hold(run).length() > 0) {
                let (machine, setup, teardown) = (need.resource, need.setup, need.teardown);
                // A task of no length can hold one machine both before it and after it.
                match holds.iter_mut().find(|it| it.machine == machine) {
                    Some(it) => {
                        (it.setup, it.teardown) = (it.setup.max(setup), it.teardown.max(teardown))
                    }
                    None => holds.push(Hold {
                        machine,
                        setup,
                        teardown,
                    }),
                }
            }
            self.is_exact &= holds.len() <= MOST_HOLDS;
            self.holds.push(holds.into_iter().take(MOST_HOLDS));
            self.width = self.width.max(self.holds[self.ways.len()].len());
            self.ways.push(Way {
                mode,
                release: run.from,
                length: run.length(),
            });
        }
        if self.ways.len() == first {
            self.holds.push([]);
            self.ways.push(Way {
                mode: problem.modes_of(task).start,
                release: 0,
                length: 0,
            });
        }
        self.ways_of.push(first..self.ways.len());
        let arc = |link: &Link| {
            let counts =
                link.is_precedence() && prospect.is_some() && bounds.prospects[link.task].is_ok();
            counts.then_some((link.task, link.lag))
        };
        self.predecessors
            .push(problem.predecessors(task).iter().filter_map(arc));
        self.successors
            .push(problem.successors(task).iter().filter_map(arc));
    }
}
