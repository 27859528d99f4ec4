//! The table of changes: a row for each that a disturbance has made to a task, in their order.

use std::io::{self, Write};

use super::writer::{Cell, edges, write_table};
use crate::{
    scenario::Scenario,
    sim::{Cause, ChangeKind, History, Timeline},
};

const COLUMNS: [&str; 19] = [
    "disturbance",
    "time",
    "task",
    "kind",
    "cause",
    "subject",
    "note",
    "old_option",
    "new_option",
    "old_start",
    "old_end",
    "new_start",
    "new_end",
    "reason",
    "time_utc",
    "old_start_utc",
    "old_end_utc",
    "new_start_utc",
    "new_end_utc",
];

pub(super) fn write(timeline: &Timeline, history: &History, out: &mut dyn Write) -> io::Result<()> {
    let scenario = &**timeline.scenario();
    write_table(out, scenario, COLUMNS, |sink| {
        history.replay(timeline.original(), scenario.tasks.len(), |change| {
            let (task, disturbance) = (change.task, change.disturbance);
            let (cause, subject) = cause_and_subject(scenario, disturbance.cause);
            let (time, edges) = (Some(disturbance.time), edges(change.old, change.new));
            let first = [
                Cell::Number(change.number.into()),
                Cell::Clock(time),
                Cell::Text(scenario.task_name(task)),
                Cell::Text(word_for(change.kind)),
                Cell::Text(cause),
                Cell::Text(subject),
                Cell::Text(&disturbance.note),
                Cell::option(scenario, task, change.old),
                Cell::option(scenario, task, change.new),
            ];
            let between = [Cell::Text(change.reason), Cell::Date(time)];
            let (clocks, dates) = (edges.map(Cell::Clock), edges.map(Cell::Date));
            sink(&[&first[..], &clocks, &between, &dates].concat())
        })
    })
}

fn word_for(kind: ChangeKind) -> &'static str {
    match kind {
        ChangeKind::EndedEarly => "ended early",
        ChangeKind::Failed => "failed",
        ChangeKind::Extended => "extended",
        ChangeKind::Dropped => "dropped",
        ChangeKind::Added => "added",
        ChangeKind::Moved => "moved",
        ChangeKind::Placed => "placed",
        ChangeKind::Unplaced => "unplaced",
        ChangeKind::Amended => "amended",
    }
}

fn cause_and_subject(scenario: &Scenario, cause: Cause) -> (&'static str, &str) {
    match cause {
        Cause::End(task) => ("end", scenario.task_name(task)),
        Cause::Fail(task) => ("fail", scenario.task_name(task)),
        Cause::Extend(task) => ("extend", scenario.task_name(task)),
        Cause::Drop(task) => ("drop", scenario.task_name(task)),
        Cause::Add(task) => ("add", scenario.task_name(task)),
        Cause::Outage(resource) => ("outage", scenario.resource_name(resource)),
        Cause::Replan => ("replan", ""),
        Cause::Measure(store) => ("measure", &scenario.stores[store].name),
        Cause::Amend => ("amend", ""),
    }
}
