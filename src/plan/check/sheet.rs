//! The placements under check, and the checker's own arithmetic: 128-bit steps of a decimal grid.

use super::fault::Fault;
use super::level::decimal;
use crate::plan::grid::{Grid, Grids};
use crate::plan::outcome::Placement;
use crate::scenario::{Decimal, Requirement, Scenario, TaskId, Way, Windows};

/// A plan's times may have this many more decimal places than the scenario's grid.
const EXTRA_PLACES: i32 = 17;

/// Stands for every number that is at least this large.
const HUGE: i128 = 10_i128.pow(37);

/// A task that is placed.
#[derive(Clone, Copy)]
pub(in crate::plan) struct Entry {
    pub placement: Placement,
    pub has_started: bool,
    /// It makes no change at its end, and counts as unplaced in its links.
    pub has_failed: bool,
}

pub(super) struct Sheet<'a> {
    pub scenario: &'a Scenario,
    pub grids: &'a Grids,
    /// By task.
    pub entries: &'a [Option<Entry>],
    /// Times are compared as whole numbers of steps of 10 to the minus this.
    pub places: i32,
}

impl<'a> Sheet<'a> {
    pub fn new(scenario: &'a Scenario, grids: &'a Grids, entries: &'a [Option<Entry>]) -> Self {
        let placements = entries.iter().flatten().map(|entry| entry.placement);
        let times = placements.flat_map(|it| [it.start, it.end]);
        let finest = times.map(Decimal::places).max().unwrap_or(0);
        Self {
            scenario,
            grids,
            entries,
            places: finest.clamp(grids.time.places, grids.time.places + EXTRA_PLACES),
        }
    }

    pub fn fault(&self, task: TaskId, message: impl AsRef<str>) -> Fault {
        let name = self.scenario.task_name(task);
        Fault::new(Some(task), format!("task {name} {}", message.as_ref()))
    }

    pub fn placed(&self) -> impl Iterator<Item = (TaskId, Entry)> {
        let entries = self.scenario.task_ids().zip(self.entries);
        entries.filter_map(|(task, entry)| Some((task, (*entry)?)))
    }

    /// The placed tasks with their starts and ends, but for any that is too far away to check.
    pub fn runs(&self) -> impl Iterator<Item = (TaskId, Entry, [i128; 2])> {
        let run = |(task, entry): (_, Entry)| Some((task, entry, self.near_run(entry.placement)?));
        self.placed().filter_map(run)
    }

    pub fn run(&self, placement: Placement) -> [i128; 2] {
        [placement.start, placement.end].map(|time| steps(time, self.places))
    }

    pub fn near_run(&self, placement: Placement) -> Option<[i128; 2]> {
        Some(self.run(placement)).filter(|run| run.iter().all(|time| time.abs() < HUGE / 2))
    }

    pub fn way(&self, task: TaskId, entry: Entry) -> Way<'a> {
        self.scenario.tasks[task].way(entry.placement.option)
    }

    /// When a task that has this run holds a resource.
    pub fn with_margins(&self, [start, end]: [i128; 2], hold: &Requirement) -> [i128; 2] {
        [
            start - self.time(hold.setup),
            end + self.time(hold.teardown),
        ]
    }

    /// How many more places its times have than the grid.
    pub fn extra_places(&self) -> i32 {
        self.places - self.grids.time.places
    }

    pub fn instant(&self, time: i128) -> Decimal {
        decimal(time.into(), self.places)
    }

    pub fn length(&self, length: i128) -> String {
        shown(length, self.places)
    }

    /// An instant, as a date if the scenario has one.
    pub fn shown(&self, time: i128) -> String {
        let text = self.length(time);
        (text.parse()).map_or(text, |time| self.scenario.instant_text(time))
    }

    /// One of the scenario's times.
    pub fn time(&self, time: Decimal) -> i128 {
        widened(steps(time, self.grids.time.places), self.extra_places())
    }

    fn end(&self, end: Option<Decimal>) -> i128 {
        end.map_or(HUGE, |end| self.time(end))
    }

    /// Whether the windows allow all of `from` to `to`.
    pub fn covers(&self, windows: &Windows, from: i128, to: i128) -> bool {
        let opened = windows.partition_point(|window| self.time(window.start) <= from);
        let Some(first) = opened.checked_sub(1) else {
            return windows.allow_all();
        };
        // Rounding can make windows touch.
        let mut covered = from;
        for window in &windows[first..] {
            if self.time(window.start) > covered {
                break;
            }
            covered = self.end(window.end);
            if covered >= to {
                return true;
            }
        }
        false
    }

    pub fn meets(&self, outages: &Windows, from: i128, to: i128) -> bool {
        let over = outages.partition_point(|outage| self.end(outage.end) <= from);
        (outages[over..].iter())
            .take_while(|outage| self.time(outage.start) < to)
            .any(|outage| self.time(outage.start) < self.end(outage.end))
    }
}

/// An amount on its grid, cut off where it is far beyond any sum of others.
pub(super) fn amount(number: Decimal, grid: Grid) -> i128 {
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

pub(super) fn shown(steps: i128, places: i32) -> String {
    let text = format!("{steps}e{}", -places);
    (text.parse::<Decimal>()).map_or(text, |number| number.to_string())
}
