//! The rules, the ranking, the greedy plan and the best plan, worked out slowly and obviously.

use std::cmp::Reverse;

use super::toy::{Need, PLACES, SECOND, Span, Terms, Time, Toy, seconds};
use crate::plan::{Outcome, Placement, Plan};
use crate::scenario::OptionId;

/// Value is counted in these parts, which every elastic duration divides.
pub const PARTS: i64 = 12;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Run {
    pub option: Option<usize>,
    pub start: Time,
    pub end: Time,
    /// It makes no change at its end, and its successors may not run.
    pub has_failed: bool,
}

/// By task. A shorter list stands for the first tasks alone.
type Runs = [Option<Run>];

/// A rule that is broken, and by which task.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Broken {
    Length(usize),
    /// Its own, its option's or a resource's.
    Window(usize),
    Horizon(usize),
    /// Its start, or else its end, is off the time step.
    Step(usize, bool),
    /// It is away from its pin, or lacks an option.
    Pin(usize),
    Outage(usize),
    Capacity(usize),
    /// A predecessor is missing, or not far enough ahead.
    Precedence(usize),
    /// It starts so much too late.
    MaximumLag(usize, Time),
    Store,
}

/// Mandatory tasks placed, value, tasks placed, and finish in seconds.
pub type Rank = (usize, i64, usize, Reverse<i64>);

pub fn runs_of(plan: &Plan) -> Vec<Option<Run>> {
    let run = |Placement { option, start, end }| Run {
        option: option.map(OptionId::index),
        start: start.to_wide_grid(PLACES).unwrap(),
        end: end.to_wide_grid(PLACES).unwrap(),
        has_failed: false,
    };
    let placements = plan.outcomes().iter().map(Outcome::placement);
    placements.map(|placement| placement.map(run)).collect()
}

impl Run {
    pub fn placement(self) -> Placement {
        Placement {
            option: self.option.map(|option| OptionId(option as u32)),
            start: seconds(self.start),
            end: seconds(self.end),
        }
    }
}

fn placed(runs: &Runs) -> impl Iterator<Item = (usize, Run)> + Clone {
    (runs.iter().enumerate()).filter_map(|(task, run)| Some((task, (*run)?)))
}

/// Whether there are no windows, or they cover all of a span, which may be an instant.
fn fits(windows: &[Span], span: Span) -> bool {
    let touches = |it: &Span| it.start <= span.start && span.start <= it.end;
    // A gap would begin where the span does, or where a window ends.
    let mut gaps = windows.iter().map(|it| it.end).chain([span.start]);
    let is_covered = |time| !span.contains(&time) || windows.iter().any(|it| it.contains(&time));
    windows.is_empty() || (windows.iter().any(touches) && gaps.all(is_covered))
}

impl Toy {
    /// The option's, and then the task's own.
    fn terms(&self, task: usize, option: Option<usize>) -> impl Iterator<Item = &Terms> + Clone {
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

    fn holds(&self, task: usize, run: Run) -> impl Iterator<Item = (&Need, Span)> + Clone {
        let needs = self.terms(task, run.option).flat_map(|terms| &terms.needs);
        let holds = needs.map(move |it| (it, run.start - it.setup..run.end + it.teardown));
        holds.filter(|(need, span)| need.amount > 0 && !span.is_empty())
    }

    /// What a run breaks whatever the others do.
    fn broken_alone(&self, task: usize, run: Run) -> Vec<Broken> {
        let (mut terms, mut broken) = (self.terms(task, run.option), Vec::new());
        let longest = terms.clone().next().unwrap().duration;
        if !(self.tasks[task].min.unwrap_or(longest)..=longest).contains(&(run.end - run.start)) {
            broken.push(Broken::Length(task));
        }
        if run.start < 0 || !terms.all(|it| fits(&it.windows, run.start..run.end)) {
            broken.push(Broken::Window(task));
        }
        broken.extend(
            self.deadline
                .filter(|&it| run.end > it)
                .map(|_| Broken::Horizon(task)),
        );
        if let Some(step) = self
            .time_step
            .filter(|step| run.start % step != 0 || run.end % step != 0)
        {
            broken.push(Broken::Step(task, run.start % step != 0));
        }
        if let Some((start, end, option)) = self.tasks[task].pin {
            let is_there = run.start == start && option.is_none_or(|it| run.option == Some(it));
            broken.extend((!is_there).then_some(Broken::Pin(task)));
            broken.extend(
                end.filter(|&it| it != run.end)
                    .map(|_| Broken::Length(task)),
            );
        }
        if self.tasks[task].needs_option && run.option.is_none() {
            broken.push(Broken::Pin(task));
        }
        for (need, span) in self.holds(task, run) {
            let resource = &self.resources[need.resource];
            if (resource.outages.iter()).any(|it| it.start < span.end && span.start < it.end) {
                broken.push(Broken::Outage(task));
            }
            if span.start < 0 || !fits(&resource.windows, span) {
                broken.push(Broken::Window(task));
            }
        }
        broken
    }

    /// What the runs break between them, and no further run could mend.
    fn broken_together(&self, runs: &Runs) -> Vec<Broken> {
        let mut broken = Vec::new();
        let holds = placed(runs).flat_map(|(task, run)| self.holds(task, run));
        let holds: Vec<_> = holds.collect();
        for (task, run) in placed(runs) {
            for &(before, lag, max_lag) in &self.tasks[task].links {
                let first = runs[before].filter(|first| !first.has_failed);
                match (first.map(|first| run.start - first.end), max_lag) {
                    (Some(wait), Some(most)) if wait > most => {
                        broken.push(Broken::MaximumLag(task, wait - most));
                    }
                    (Some(wait), _) if wait >= lag => {}
                    _ => broken.push(Broken::Precedence(task)),
                }
            }
            for (need, span) in self.holds(task, run) {
                let rivals = holds.iter().filter(|it| it.0.resource == need.resource);
                let load = rivals
                    .filter(|it| it.1.contains(&span.start))
                    .map(|it| it.0.amount);
                if load.sum::<i64>() > self.resources[need.resource].capacity {
                    broken.push(Broken::Capacity(task));
                }
            }
        }
        broken
    }

    fn changes(&self, runs: &Runs) -> Vec<(Time, i64)> {
        let of_task = |(task, run): (usize, Run)| {
            let changes = self.tasks[task].changes.iter();
            let made = changes.filter(move |&&(_, at_end)| !(at_end && run.has_failed));
            made.map(move |&(amount, at_end)| (if at_end { run.end } else { run.start }, amount))
        };
        placed(runs).flat_map(of_task).collect()
    }

    /// The store's level after the changes up to `time`.
    pub fn level(&self, runs: &Runs, time: Time) -> i64 {
        let past = self.changes(runs).into_iter().filter(|it| it.0 <= time);
        self.initial + past.map(|it| it.1).sum::<i64>()
    }

    fn keep_the_store(&self, runs: &Runs) -> bool {
        let mut levels = self
            .changes(runs)
            .into_iter()
            .map(|it| self.level(runs, it.0));
        levels.all(|level| (0..=self.capacity).contains(&level))
    }

    pub fn broken(&self, runs: &Runs) -> Vec<Broken> {
        let mut broken = self.broken_together(runs);
        broken.extend(placed(runs).flat_map(|(task, run)| self.broken_alone(task, run)));
        broken.extend((!self.keep_the_store(runs)).then_some(Broken::Store));
        broken
    }

    pub fn allows(&self, runs: &Runs) -> bool {
        self.broken(runs).is_empty()
    }
}

/// These are for scenarios in whole seconds.
impl Toy {
    fn instants(&self) -> impl DoubleEndedIterator<Item = Time> {
        (0..=self.horizon / SECOND).map(|second| second * SECOND)
    }

    /// Every run that a task could have if there were no other.
    pub fn runs(&self, task: usize) -> Vec<Run> {
        let mut runs = Vec::new();
        for option in self.options(task) {
            let longest = self.terms(task, option).next().unwrap().duration;
            for length in self.tasks[task].min.unwrap_or(longest) / SECOND..=longest / SECOND {
                runs.extend(self.instants().map(|start| Run {
                    option,
                    start,
                    end: start + length * SECOND,
                    has_failed: false,
                }));
            }
        }
        runs.retain(|&run| run.end <= self.horizon && self.broken_alone(task, run).is_empty());
        runs
    }

    fn weight(&self, task: usize) -> i64 {
        let task = &self.tasks[task];
        let time = (!self.counts_tasks).then_some(task.terms.duration / SECOND);
        PARTS * task.priority * time.unwrap_or(1) as i64
    }

    pub fn rank(&self, runs: &Runs) -> Rank {
        let (mut mandatory, mut value, mut count, mut finish) = (0, 0, 0, 0);
        for (index, run) in placed(runs) {
            let (task, weight) = (&self.tasks[index], Time::from(self.weight(index)));
            mandatory += usize::from(task.mandatory);
            value += task.min.map_or(weight, |_| {
                weight * (run.end - run.start) / task.terms.duration
            });
            (count, finish) = (count + 1, finish.max(run.end / SECOND));
        }
        (mandatory, value as i64, count, Reverse(finish as i64))
    }

    pub fn greedy(&self) -> Vec<Option<Run>> {
        let count = self.tasks.len();
        let (mut runs, mut taken) = (vec![None; count], vec![false; count]);
        let closes = |task: usize| {
            let open = |&time: &Time| {
                let within = |terms: &Terms| fits(&terms.windows, time..time);
                (self.options(task).into_iter()).any(|option| self.terms(task, option).all(within))
            };
            self.instants().rfind(open).unwrap_or(0)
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
                self.broken_together(&runs).is_empty() && self.keep_the_store(&runs)
            });
        }
        runs
    }

    /// Shows `visit` every valid plan.
    pub fn every_plan(&self, mut visit: impl FnMut(&Runs)) {
        let choices: Vec<_> = (0..self.tasks.len()).map(|t| self.runs(t)).collect();
        let mut open = vec![Vec::new()];
        while let Some(runs) = open.pop() {
            match choices.get(runs.len()) {
                Some(choices) => {
                    let choices = choices.iter().copied().map(Some).chain([None]);
                    let longer = choices.map(|run| [&runs[..], &[run]].concat());
                    open.extend(longer.filter(|runs| self.broken_together(runs).is_empty()));
                }
                None if self.keep_the_store(&runs) => visit(&runs),
                None => {}
            }
        }
    }
}
