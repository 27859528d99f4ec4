//! The table of tasks: a row for each, in the order of their ids.

use std::io::{self, Write};

use indexmap::IndexSet;

use super::writer::{Cell, edges, write_table};
use crate::{
    plan::Outcome,
    scenario::{TaskId, Value},
    sim::Timeline,
};

/// Each attribute's column follows these.
const COLUMNS: [&str; 14] = [
    "task",
    "outcome",
    "planned_option",
    "option",
    "planned_start",
    "planned_end",
    "start",
    "end",
    "resources",
    "reason",
    "planned_start_utc",
    "planned_end_utc",
    "start_utc",
    "end_utc",
];

pub(super) fn write(timeline: &Timeline, out: &mut dyn Write) -> io::Result<()> {
    let scenario = &**timeline.scenario();
    let attributes = scenario.tasks.iter().flat_map(|task| &task.attributes);
    let attributes: IndexSet<&str> = attributes.map(|it| &*it.name).collect();
    let header = (COLUMNS.map(String::from).into_iter())
        .chain(attributes.iter().map(|name| format!("attribute_{name}")));
    write_table(out, scenario, header, |sink| {
        for task in scenario.task_ids() {
            let planned = timeline.original().outcomes().get(task.index());
            let (planned, run) = (
                planned.and_then(Outcome::placement),
                timeline.placement(task),
            );
            let (outcome, resources) = (timeline.phase(task).to_string(), held(timeline, task));
            let mut cells = vec![
                Cell::Text(scenario.task_name(task)),
                Cell::Text(&outcome),
                Cell::option(scenario, task, planned),
                Cell::option(scenario, task, run),
            ];
            cells.extend(edges(planned, run).map(Cell::Clock));
            cells.extend([&resources, timeline.outcome(task).reason()].map(Cell::Text));
            cells.extend(edges(planned, run).map(Cell::Date));
            cells.extend(
                attributes
                    .iter()
                    .map(|name| match scenario.attribute(task, name) {
                        Some(Value::Number(number)) => Cell::Number(*number),
                        Some(Value::Text(text)) => Cell::Text(text),
                        None => Cell::Text(""),
                    }),
            );
            sink(&cells)?;
        }
        Ok(())
    })
}

/// The names of the resources that a task requires, each once. They are parted by a sign that no
/// spreadsheet takes for the end of a cell.
fn held(timeline: &Timeline, task: TaskId) -> String {
    let names =
        (timeline.requirements(task)).map(|it| timeline.scenario().resource_name(it.resource));
    Vec::from_iter(names.collect::<IndexSet<_>>()).join("|")
}
