//! The checker: does a set of placements keep every rule of its scenario?
//!
//! So that it can catch the planner's mistakes, it shares no code with it but the choice of grid.
//! It reads the scenario itself, rounded to that grid, and sweeps over sorted instants.

use std::fmt;

use super::Placement;
use super::grid::{Grid, Grids};
use crate::scenario::{Decimal, Edge, Scenario, Task, TaskId, Windows};

/// A plan's times may have this many more decimal places than the scenario's grid.
const EXTRA_PLACES: i32 = 17;

/// Stands for every number that is at least this large.
const HUGE: i128 = 10_i128.pow(37);

/// One way in which a plan breaks its scenario's rules. `Display` says which.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fault {
    pub(super) task: Option<TaskId>,
    pub(super) line: Option<u64>,
    pub(super) message: String,
}

impl Fault {
    /// The task at fault, or one of them.
    pub fn task(&self) -> Option<TaskId> {
        self.task
    }

    /// The line of the plan file that is at fault, from 1.
    pub fn line(&self) -> Option<u64> {
        self.line
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(line) = self.line {
            write!(f, "line {line}: ")?;
        }
        f.write_str(&self.message)
    }
}

/// Every fault of `placements`, which has an entry for each task.
pub(crate) fn faults(scenario: &Scenario, placements: &[Option<Placement>]) -> Vec<Fault> {
    let grids = Grids::of(scenario);
    let times = placements.iter().flatten().flat_map(|p| [p.start, p.end]);
    let finest = times.map(Decimal::places).max().unwrap_or(0);
    let mut checker = Checker {
        scenario,
        placements,
        places: finest.clamp(grids.time.places, grids.time.places + EXTRA_PLACES),
        grids,
        holds: vec![Vec::new(); scenario.resources.len()],
        changes: vec![Vec::new(); scenario.stores.len()],
        faults: Vec::new(),
    };
    for (id, placement) in scenario.tasks.ids().zip(placements) {
        if let Some(placement) = *placement {
            checker.task(id, placement);
        }
    }
    checker.precedences();
    checker.resources();
    checker.stores();
    checker.faults
}

/// At a time, a task moves a load or a level by an amount.
type Shift = (i128, i128, TaskId);

struct Checker<'a> {
    scenario: &'a Scenario,
    placements: &'a [Option<Placement>],
    grids: Grids,
    /// Times are compared as whole numbers of steps of 10 to the minus this.
    places: i32,
    holds: Vec<Vec<Shift>>,
    changes: Vec<Vec<Shift>>,
    faults: Vec<Fault>,
}

impl Checker<'_> {
    fn report(&mut self, task: TaskId, message: String) {
        let name = self.scenario.task_name(task);
        self.faults.push(Fault {
            task: Some(task),
            line: None,
            message: format!("task {name} {message}"),
        });
    }

    /// One of the scenario's times.
    fn time(&self, time: Decimal) -> i128 {
        let own = self.grids.time.places;
        widened(steps(time, own), self.places - own)
    }

    fn end(&self, end: Option<Decimal>) -> i128 {
        end.map_or(HUGE, |end| self.time(end))
    }

    fn run(&self, placement: Placement) -> (i128, i128) {
        let at = |time| steps(time, self.places);
        (at(placement.start), at(placement.end))
    }

    fn task(&mut self, id: TaskId, placement: Placement) {
        let task: &Task = &self.scenario.tasks[id];
        let option = placement.option.map(|option| &task.options[option]);
        let (start, end) = self.run(placement);
        if end.abs().max(start.abs()) >= HUGE / 2 {
            return self.report(id, "has a time too far from the epoch to check".into());
        }
        let longest = option.and_then(|o| o.duration).unwrap_or(task.duration);
        let shortest = task.min_duration.unwrap_or(longest);
        if !(self.time(shortest)..=self.time(longest)).contains(&(end - start)) {
            let length = shown(end - start, self.places);
            let due = match shortest == longest {
                true => longest.to_string(),
                false => format!("{shortest} to {longest}"),
            };
            self.report(id, format!("lasts {length}, but must last {due}"));
        }
        let during = format!("{} to {}", placement.start, placement.end);
        if start < 0 {
            self.report(id, format!("runs from {during}, before time 0"));
        } else if !self.covers(&task.windows, start, end) {
            self.report(id, format!("runs from {during}, outside its windows"));
        }
        if let Some(option) = option.filter(|option| !self.covers(&option.windows, start, end)) {
            let name = &option.name;
            let message = format!("runs from {during}, outside the windows of option {name}");
            self.report(id, message);
        }
        let of_option = option.into_iter().flat_map(|option| &option.requirements);
        for requirement in task.requirements.iter().chain(of_option) {
            let index = requirement.resource.index();
            let demand = amount(requirement.demand, self.grids.resources[index]);
            let take = start - self.time(requirement.setup);
            let give = end + self.time(requirement.teardown);
            if demand == 0 || take >= give {
                continue;
            }
            let resource = &self.scenario.resources[requirement.resource];
            let open = take >= 0 && self.covers(&resource.windows, take, give);
            if !open || self.meets(&resource.outages, take, give) {
                let (from, to) = (shown(take, self.places), shown(give, self.places));
                let (name, why) = (&resource.name, if open { "out" } else { "unavailable" });
                let message = format!("holds {name} from {from} to {to}, while it is {why}");
                self.report(id, message);
            }
            self.holds[index].extend([(take, demand, id), (give, -demand, id)]);
        }
        for change in &task.changes {
            let index = change.store.index();
            let time = if change.at == Edge::Start { start } else { end };
            self.changes[index].push((time, amount(change.amount, self.grids.stores[index]), id));
        }
    }

    /// Whether there are no windows, or they cover all of `from` to `to`.
    fn covers(&self, windows: &Windows, from: i128, to: i128) -> bool {
        let opened = windows.partition_point(|window| self.time(window.start) <= from);
        let Some(first) = opened.checked_sub(1) else {
            return windows.is_empty();
        };
        // Rounding can make windows touch.
        let mut reach = from;
        for window in &windows[first..] {
            if self.time(window.start) > reach {
                break;
            }
            reach = self.end(window.end);
            if reach >= to {
                return true;
            }
        }
        false
    }

    fn meets(&self, outages: &Windows, from: i128, to: i128) -> bool {
        let over = outages.partition_point(|outage| self.end(outage.end) <= from);
        (outages[over..].iter())
            .take_while(|outage| self.time(outage.start) < to)
            .any(|outage| self.time(outage.start) < self.end(outage.end))
    }

    fn precedences(&mut self) {
        for precedence in &self.scenario.precedences {
            let Some(second) = self.placements[precedence.after.index()] else {
                continue;
            };
            let name = self.scenario.task_name(precedence.before);
            let Some(first) = self.placements[precedence.before.index()] else {
                let message = format!("is placed, but its predecessor {name} is not");
                self.report(precedence.after, message);
                continue;
            };
            let wait = self.run(second).0 - self.run(first).1;
            let rule = match precedence.max_lag {
                _ if wait < self.time(precedence.lag) => format!("at least {}", precedence.lag),
                Some(max_lag) if wait > self.time(max_lag) => format!("at most {max_lag}"),
                _ => continue,
            };
            let (start, end) = (second.start, first.end);
            let message = format!("starts at {start}, not {rule} after {name} ends at {end}");
            self.report(precedence.after, message);
        }
    }

    fn resources(&mut self) {
        for (index, resource) in self.scenario.resources.iter().enumerate() {
            let (grid, holds) = (
                self.grids.resources[index],
                std::mem::take(&mut self.holds[index]),
            );
            let capacity = amount(resource.capacity, grid);
            for (time, load, task) in breaches(holds, 0, capacity) {
                let (time, load) = (shown(time, self.places), shown(load, grid.places));
                let (name, capacity) = (&resource.name, resource.capacity);
                let message = format!(
                    "takes the load on {name} to {load} at {time}; its capacity is {capacity}"
                );
                self.report(task, message);
            }
        }
    }

    fn stores(&mut self) {
        for (index, store) in self.scenario.stores.iter().enumerate() {
            let (grid, changes) = (
                self.grids.stores[index],
                std::mem::take(&mut self.changes[index]),
            );
            let (initial, capacity) = (amount(store.initial, grid), amount(store.capacity, grid));
            for (time, level, task) in breaches(changes, initial, capacity) {
                let (time, level) = (shown(time, self.places), shown(level, grid.places));
                let (name, capacity) = (&store.name, store.capacity);
                let message = format!("takes {name} to {level} at {time}, outside 0 to {capacity}");
                self.report(task, message);
            }
        }
    }
}

/// Each instant at which a running sum moves further out of 0 to `capacity`, with the sum and the
/// task that pushed hardest.
fn breaches(mut shifts: Vec<Shift>, mut sum: i128, capacity: i128) -> Vec<Shift> {
    shifts.sort_unstable();
    let mut found = Vec::new();
    for instant in shifts.chunk_by(|a, b| a.0 == b.0) {
        let before = sum;
        sum += instant.iter().map(|shift| shift.1).sum::<i128>();
        if sum > capacity.max(before) {
            found.push((instant[0].0, sum, instant[instant.len() - 1].2));
        } else if sum < before.min(0) {
            found.push((instant[0].0, sum, instant[0].2));
        }
    }
    found
}

/// An amount on its grid, cut off where it is far beyond any sum of others.
fn amount(number: Decimal, grid: Grid) -> i128 {
    steps(number, grid.places).min(10_i128.pow(27))
}

/// The nearest whole number of steps of 10 to the minus `places`.
fn steps(number: Decimal, places: i32) -> i128 {
    // A `Decimal` has up to 19 digits, of which 18 always fit.
    let fitting = [19, 18].map(|digits| places.min(digits - number.magnitude()));
    let found = |own: i32| Some(widened(number.to_grid(own)?.into(), places - own));
    fitting.into_iter().find_map(found).unwrap_or(HUGE)
}

fn widened(steps: i128, by: i32) -> i128 {
    let scale = 10_i128.saturating_pow(by.unsigned_abs());
    steps.saturating_mul(scale).clamp(-HUGE, HUGE)
}

fn shown(steps: i128, places: i32) -> String {
    let text = format!("{steps}e{}", -places);
    (text.parse::<Decimal>()).map_or(text, |number| number.to_string())
}
