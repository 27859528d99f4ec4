//! Compiles a scenario to a problem in integers, and translates slots back to placements.

use super::constraint::{Constraint, Constraints};
use super::grid::Grids;
use super::objective::{Preference, Scale, Worth};
use super::outcome::Placement;
use super::problem::{Mode, Problem, Task};
use super::slot::Slot;
use super::source::Source;
use super::time::{FOREVER, Span};
use crate::scenario::{self, OptionId, Scenario};

/// A scenario's integer form. Tasks, options, resources and stores keep their places.
#[derive(Debug)]
pub(super) struct Compiled {
    pub grids: Grids,
    pub scale: Scale,
    pub problem: Problem,
}

impl Compiled {
    pub fn new(scenario: &Scenario, grids: Grids) -> Self {
        let (constraints, initial) = Constraints::new(Source {
            scenario,
            grids: &grids,
        });
        let problem = Problem {
            tasks: Vec::new(),
            modes: Vec::new(),
            windows: Default::default(),
            preferences: Vec::new(),
            constraints,
            initial,
            floor: 0,
            step: grids.time.step(scenario.time_step),
        };
        let mut compiled = Self {
            scale: Scale::new(scenario, &grids),
            grids,
            problem,
        };
        compiled.add_new_tasks(scenario);
        compiled
    }

    /// On the scenario's own grids.
    #[cfg(test)]
    pub fn from_text(text: &str) -> Self {
        let scenario = Scenario::parse(text).unwrap();
        Self::new(&scenario, super::survey::Surveys::of(&scenario).grids())
    }

    pub fn source<'a>(&'a self, scenario: &'a Scenario) -> Source<'a> {
        let grids = &self.grids;
        Source { scenario, grids }
    }

    /// Adds the scenario's tasks that the problem lacks. The grids must hold their numbers.
    pub fn add_new_tasks(&mut self, scenario: &Scenario) {
        let (grids, problem) = (&self.grids, &mut self.problem);
        let source = Source { scenario, grids };
        for index in problem.tasks.len()..scenario.tasks.len() {
            let (task, first) = (source.task(index), problem.modes.len());
            for option in 0..task.options.len().max(1) {
                add_mode(problem, source, task, option);
            }
            let mut reward = self.scale.reward(task);
            // The time step may keep an elastic task from its full length.
            let short_by = grids.time.nearest(task.duration) - problem.modes[first].longest;
            reward.weight = reward.worth(short_by);
            if reward.has_preferences {
                problem.preferences.resize(first, Preference::default());
                reward.weight = Worth::MIN;
                for (way, mode) in task.ways().zip(&problem.modes[first..]) {
                    let mut it = self.scale.preference(way);
                    it.weight = it.worth(short_by, it.due);
                    reward.weight = reward
                        .weight
                        .max(it.weight)
                        .max(it.worth(mode.longest - mode.shortest, it.due));
                    problem.preferences.push(it);
                }
            }
            problem.tasks.push(Task {
                modes: first..problem.modes.len(),
                reward,
                is_needed: false,
                is_pinned: task.pin.is_some(),
            });
            problem.constraints.add_task(source, index);
        }
    }

    pub fn placement(&self, scenario: &Scenario, task: usize, slot: Slot) -> Placement {
        let has_options = !self.source(scenario).task(task).options.is_empty();
        Placement {
            option: has_options.then(|| OptionId(self.problem.modes[slot.mode].origin as u32)),
            start: self.grids.time.decimal(slot.run.from),
            end: self.grids.time.decimal(slot.run.to),
        }
    }

    pub fn mode(&self, task: usize, option: Option<OptionId>) -> usize {
        self.problem.modes_of(task).start + option.map_or(0, OptionId::index)
    }

    /// The slot nearest to a placement.
    pub fn slot(&self, task: usize, placement: Placement) -> Slot {
        let time = self.grids.time;
        Slot {
            mode: self.mode(task, placement.option),
            run: Span::new(time.nearest(placement.start), time.nearest(placement.end)),
        }
    }
}

fn add_mode(problem: &mut Problem, source: Source, task: &scenario::Task, origin: usize) {
    let (time, option) = (source.grids.time, task.options.get(origin));
    let full = time.nearest(option.and_then(|it| it.duration).unwrap_or(task.duration));
    let least = task
        .min_duration
        .map_or(full, |min| time.nearest(min).max(1).min(full));
    let Span {
        from: shortest,
        to: longest,
    } = Span::new(least, full).on_step(problem.step);
    let mut mode = Mode {
        origin,
        shortest: shortest.min(longest),
        longest,
        last_start: FOREVER,
        first_end: 0,
    };
    let mut bounds = Span::new(0, time.limit(source.scenario.horizon));
    let mut can_run = shortest <= longest && (option.is_some() || !task.needs_option);
    if let Some(pin) = &task.pin {
        let (start, end) = (time.nearest(pin.start), pin.end.map(|it| time.nearest(it)));
        (mode.last_start, mode.first_end) = (start, end.unwrap_or(0));
        bounds = bounds.and(Span::new(start, end.unwrap_or(start + longest)));
        can_run &= pin.option.is_none_or(|it| it.index() == origin);
    }
    problem.modes.push(mode);
    let within = |window: Span| Some(window.and(bounds)).filter(|it| can_run && it.length() >= 0);
    problem
        .windows
        .push(source.windows(task, origin).filter_map(within));
}
