//! The rules, the ranking, the greedy plan and the best plan, worked out slowly and obviously.

use std::cmp::Reverse;

use super::toy::{LinkKind, Need, PLACES, SECOND, Span, Terms, Time, Toy, seconds};
use crate::plan::{Outcome, Placement, Plan};
use crate::scenario::OptionId;

/// Value is counted in these parts, which every elastic duration divides.
pub const PARTS: i64 = 12;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Run {
    pub option: Option<usize>,
    pub start: Time,
    pub end: Time,
    /// It makes no change at its end, and its successors may not run. No spacing binds it.
    pub has_failed: bool,
}

/// By task. A shorter list stands for the first tasks alone.
pub type Runs = [Option<Run>];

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
    /// The first task and the second of any link but a precedence from an end to a later start, and by
    /// how much they miss it.
    Timing(usize, usize, Time),
    /// It comes too soon after another state.
    State(usize),
    /// It comes too soon after another position.
    Motion(usize),
    /// This store is out of range.
    Store(usize),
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

pub(super) fn placed(runs: &Runs) -> impl Iterator<Item = (usize, Run)> + Clone {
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
    pub(super) fn terms(
        &self,
        task: usize,
        option: Option<usize>,
    ) -> impl Iterator<Item = &Terms> + Clone {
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

    pub(super) fn all_holds(&self, task: usize, run: Run) -> impl Iterator<Item = (&Need, Span)> {
        // The task's own come first.
        let of_option = run.option.map(|it| &self.tasks[task].options[it]);
        let terms = [&self.tasks[task].terms].into_iter().chain(of_option);
        let needs = terms.flat_map(|terms| &terms.needs);
        needs.map(move |it| (it, run.start - it.setup..run.end + it.teardown))
    }

    /// Those that take something for some time.
    fn holds(&self, task: usize, run: Run) -> impl Iterator<Item = (&Need, Span)> {
        (self.all_holds(task, run)).filter(|(need, span)| need.amount > 0 && !span.is_empty())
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
            broken.extend(self.broken_links(task, runs));
            for (need, span) in self.holds(task, run) {
                let resource = &self.resources[need.resource];
                let is_overloaded = |time: Time| {
                    let rivals = holds.iter().filter(|it| it.0.resource == need.resource);
                    let load = rivals
                        .filter(|it| it.1.contains(&time))
                        .map(|it| it.0.amount);
                    let spans = resource.capacities.iter().filter(|it| it.1.contains(&time));
                    load.sum::<i64>() > spans.map(|it| it.0).min().unwrap_or(resource.capacity)
                };
                let steps = (resource.capacities.iter()).flat_map(|it| [it.1.start, it.1.end]);
                let mut times = steps.filter(|it| span.contains(it)).chain([span.start]);
                broken.extend(times.any(is_overloaded).then_some(Broken::Capacity(task)));
            }
        }
        broken
    }

    /// The links of a task that is placed.
    fn broken_links(&self, task: usize, runs: &Runs) -> Vec<Broken> {
        let mut broken = Vec::new();
        for link in &self.tasks[task].links {
            let (tasks, is_required) = (link.tasks(task), link.kind == LinkKind::Precedence);
            let counts = |run: &Run| !run.has_failed;
            let is_plain = is_required && link.ends == [true, false] && link.lag >= Some(0);
            let Some(first) = runs[tasks[0]].filter(counts) else {
                broken.extend(is_required.then_some(Broken::Precedence(task)));
                continue;
            };
            let Some(second) = runs[tasks[1]].filter(|it| is_required || counts(it)) else {
                continue;
            };
            let edge = |run: Run, is_end| if is_end { run.end } else { run.start };
            let wait = edge(second, link.ends[1]) - edge(first, link.ends[0]);
            let early = link.lag.map_or(0, |lag| lag - wait);
            let late = link.max_lag.map_or(0, |max_lag| wait - max_lag);
            broken.push(match early.max(late) {
                ..=0 => continue,
                missed if !is_plain => Broken::Timing(tasks[0], tasks[1], missed),
                _ if early > 0 => Broken::Precedence(task),
                _ => Broken::MaximumLag(task, late),
            });
        }
        broken
    }

    /// What the runs break between them, though a further run might mend it.
    fn broken_so_far(&self, runs: &Runs) -> Vec<Broken> {
        let stores = (0..self.stores.len()).filter(|&it| !self.is_in_range(it, runs));
        let mut broken = Vec::from_iter(stores.map(Broken::Store));
        for resource in 0..self.resources.len() {
            broken.extend(self.broken_states(resource, runs));
            broken.extend(self.broken_moves(resource, runs));
        }
        broken
    }

    pub fn broken(&self, runs: &Runs) -> Vec<Broken> {
        let mut broken = self.broken_together(runs);
        broken.extend(placed(runs).flat_map(|(task, run)| self.broken_alone(task, run)));
        broken.extend(self.broken_so_far(runs));
        broken
    }

    /// A driven store may be out of range, though the plan then ranks lower, by its `excess`.
    fn tolerates(&self, broken: &[Broken]) -> bool {
        (broken.iter()).all(|it| matches!(*it, Broken::Store(s) if self.stores[s].is_driven()))
    }

    pub fn allows(&self, runs: &Runs) -> bool {
        self.tolerates(&self.broken(runs))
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

    /// Among plans of the same `excess`.
    pub fn rank(&self, runs: &Runs) -> Rank {
        let (mut mandatory, mut value, mut count, mut finish) = (0, 0, 0, 0);
        for (index, run) in placed(runs) {
            let task = &self.tasks[index];
            let factor = run.option.and_then(|it| task.options[it].factor);
            let weight = Time::from(self.weight(index) * factor.unwrap_or(1));
            if let Some((due, late, early)) = task.due {
                let rate = if run.end > due { late } else { early };
                value -= Time::from(PARTS * rate) * (run.end - due).abs() / SECOND;
            }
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
            let ready =
                |&t: &usize| !taken[t] && self.tasks[t].links.iter().all(|l| taken[l.other]);
            let task = (0..count).filter(ready).min_by_key(|&t| keys[t]).unwrap();
            taken[task] = true;
            let mut choices = self.runs(task);
            choices.sort_by_key(|run| (run.start - run.end, run.end, run.option));
            runs[task] = choices.into_iter().find(|&run| {
                runs[task] = Some(run);
                self.broken_together(&runs).is_empty() && self.tolerates(&self.broken_so_far(&runs))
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
                None if self.tolerates(&self.broken_so_far(&runs)) => visit(&runs),
                None => {}
            }
        }
    }
}
