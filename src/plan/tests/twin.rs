//! The rules, the ranking, the greedy plan and the best plan, worked out one instant at a time.

use std::cmp::Reverse;

use super::toy::{Terms, Toy};
use crate::plan::problem::Span;
use crate::plan::{Outcome, Placement, Plan};
use crate::scenario::{Decimal, OptionId};

/// Value is counted in these parts, which every elastic duration divides.
pub const PARTS: i64 = 12;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Run {
    pub option: Option<usize>,
    pub start: i64,
    pub end: i64,
}

/// Mandatory tasks placed, value, tasks placed, and finish.
pub type Rank = (usize, i64, usize, Reverse<i64>);

pub fn runs_of(plan: &Plan) -> Vec<Option<Run>> {
    let run = |placement: Placement| Run {
        option: placement.option.map(OptionId::index),
        start: placement.start.to_f64() as i64,
        end: placement.end.to_f64() as i64,
    };
    let placements = plan.outcomes().iter().map(Outcome::placement);
    placements.map(|placement| placement.map(run)).collect()
}

impl Run {
    pub fn placement(self) -> Placement {
        Placement {
            option: self.option.map(|option| OptionId(option as u32)),
            start: Decimal::from_grid(self.start, 0),
            end: Decimal::from_grid(self.end, 0),
        }
    }
}

fn covers(spans: &[Span], time: i64) -> bool {
    spans.iter().any(|s| (s.from..s.to).contains(&time))
}

fn fits(windows: &[Span], start: i64, end: i64) -> bool {
    let touches = covers(windows, start) || covers(windows, start - 1);
    windows.is_empty() || (touches && (start..end).all(|time| covers(windows, time)))
}

impl Toy {
    fn terms(&self, task: usize, option: Option<usize>) -> impl Iterator<Item = &Terms> {
        let task = &self.tasks[task];
        let of_option = option.map(|option| &task.options[option]);
        of_option.into_iter().chain([&task.terms])
    }

    fn options(&self, task: usize) -> Vec<Option<usize>> {
        match self.tasks[task].options.len() {
            0 => vec![None],
            count => (0..count).map(Some).collect(),
        }
    }

    /// Every run of a right length within the task's windows.
    pub fn runs(&self, task: usize) -> Vec<Run> {
        let mut runs = Vec::new();
        for option in self.options(task) {
            let longest = self.terms(task, option).next().unwrap().duration;
            for length in self.tasks[task].min.unwrap_or(longest)..=longest {
                for (start, end) in (0..).zip(length..=self.horizon) {
                    if (self.terms(task, option)).all(|terms| fits(&terms.windows, start, end)) {
                        runs.push(Run { option, start, end });
                    }
                }
            }
        }
        runs
    }

    /// Whether the runs of the first tasks keep precedences and capacities.
    fn coexist(&self, runs: &[Option<Run>]) -> bool {
        let mut loads = vec![0; self.resources.len() * (self.horizon as usize + 8)];
        for (task, run) in runs.iter().enumerate() {
            let Some(run) = run else { continue };
            for &(before, lag, max_lag) in &self.tasks[task].links {
                let lags = lag..=max_lag.unwrap_or(i64::MAX);
                if !runs[before].is_some_and(|first| lags.contains(&(run.start - first.end))) {
                    return false;
                }
            }
            let needs = self.terms(task, run.option).flat_map(|terms| &terms.needs);
            for need in needs.filter(|need| need.amount > 0) {
                let resource = &self.resources[need.resource];
                for time in run.start - need.setup..run.end + need.teardown {
                    let open = resource.windows.is_empty() || covers(&resource.windows, time);
                    if time < 0 || !open || covers(&resource.outages, time) {
                        return false;
                    }
                    let load = &mut loads[time as usize * self.resources.len() + need.resource];
                    *load += need.amount;
                    if *load > resource.capacity {
                        return false;
                    }
                }
            }
        }
        true
    }

    fn keep_the_store(&self, runs: &[Option<Run>]) -> bool {
        let mut changes = vec![0; self.horizon as usize + 1];
        for (task, run) in self.tasks.iter().zip(runs) {
            let Some(run) = run else { continue };
            for &(amount, at_end) in &task.changes {
                changes[if at_end { run.end } else { run.start } as usize] += amount;
            }
        }
        let mut level = self.initial;
        changes.iter().all(|change| {
            level += change;
            (0..=self.capacity).contains(&level)
        })
    }

    pub fn allows(&self, runs: &[Option<Run>]) -> bool {
        let own = |task: usize| runs[task].is_none_or(|run| self.runs(task).contains(&run));
        (0..runs.len()).all(own) && self.coexist(runs) && self.keep_the_store(runs)
    }

    fn weight(&self, task: usize) -> i64 {
        let task = &self.tasks[task];
        let time = (!self.counts_tasks).then_some(task.terms.duration);
        PARTS * task.priority * time.unwrap_or(1)
    }

    pub fn rank(&self, runs: &[Option<Run>]) -> Rank {
        let (mut mandatory, mut value, mut placed, mut finish) = (0, 0, 0, 0);
        for (index, (task, run)) in self.tasks.iter().zip(runs).enumerate() {
            let Some(run) = run else { continue };
            mandatory += usize::from(task.mandatory);
            value += match task.min {
                Some(_) => self.weight(index) * (run.end - run.start) / task.terms.duration,
                None => self.weight(index),
            };
            (placed, finish) = (placed + 1, finish.max(run.end));
        }
        (mandatory, value, placed, Reverse(finish))
    }

    pub fn greedy(&self) -> Vec<Option<Run>> {
        let count = self.tasks.len();
        let (mut runs, mut taken) = (vec![None; count], vec![false; count]);
        let closes = |task: usize| {
            let open = |&time: &i64| {
                let within = |terms: &Terms| fits(&terms.windows, time, time);
                (self.options(task).into_iter()).any(|option| self.terms(task, option).all(within))
            };
            (0..=self.horizon).rfind(open).unwrap_or(0)
        };
        let key = |t: usize| (!self.tasks[t].mandatory, -self.weight(t), closes(t), t);
        let keys: Vec<_> = (0..count).map(key).collect();
        for _ in 0..count {
            let ready = |&t: &usize| !taken[t] && self.tasks[t].links.iter().all(|l| taken[l.0]);
            let task = (0..count).filter(ready).min_by_key(|&t| keys[t]).unwrap();
            taken[task] = true;
            let mut choices = self.runs(task);
            choices.sort_by_key(|run| (run.start - run.end, run.end, run.option));
            runs[task] = choices.into_iter().find(|&run| {
                runs[task] = Some(run);
                self.coexist(&runs) && self.keep_the_store(&runs)
            });
        }
        runs
    }

    /// Shows `visit` every valid plan.
    pub fn every_plan(&self, mut visit: impl FnMut(&[Option<Run>])) {
        let choices: Vec<_> = (0..self.tasks.len()).map(|t| self.runs(t)).collect();
        let mut open = vec![Vec::new()];
        while let Some(runs) = open.pop() {
            match choices.get(runs.len()) {
                Some(choices) => {
                    let choices = choices.iter().copied().map(Some).chain([None]);
                    let longer = choices.map(|run| [&runs[..], &[run]].concat());
                    open.extend(longer.filter(|runs| self.coexist(runs)));
                }
                None if self.keep_the_store(&runs) => visit(&runs),
                None => {}
            }
        }
    }
}
