//! What a command prints: labelled rows for a person to read.

use std::fmt::Display;
use std::io::{self, Write};
use std::path::Path;

use cuesim::plan::Plan;
use cuesim::scenario::Scenario;

use crate::failure::{Failure, Fallible};

/// The plan file has the reasons of the rest.
const UNPLACED_SHOWN: usize = 5;

pub struct Summary(String);

impl Summary {
    /// Begins with the scenario's name, if it has one.
    pub fn of(scenario: &Scenario) -> Self {
        let mut summary = Self(String::new());
        if !scenario.name().is_empty() {
            summary.row("scenario", scenario.name());
        }
        summary
    }

    pub fn row(&mut self, label: &str, text: impl Display) {
        self.0 += &format!("{label:10} {text}\n");
    }

    pub fn contents(&mut self, scenario: &Scenario) {
        let tasks = counted(scenario.task_ids().len(), "task");
        let resources = counted(scenario.resource_ids().len(), "resource");
        let stores = counted(scenario.store_ids().len(), "store");
        self.row("contents", format_args!("{tasks}, {resources}, {stores}"));
    }

    /// The plan's figures, and the first unplaced tasks, mandatory ones before the others.
    pub fn plan(&mut self, plan: &Plan) {
        self.0 += &format!("{}\n", plan.summary());
        let scenario = plan.scenario();
        let mut unplaced: Vec<_> = scenario
            .task_ids()
            .filter_map(|task| Some((task, plan.reason(task)?)))
            .collect();
        unplaced.sort_by_key(|&(task, _)| !scenario.is_mandatory(task));
        let mut label = "unplaced";
        for &(task, reason) in unplaced.iter().take(UNPLACED_SHOWN) {
            let (name, status) = (scenario.task_name(task), plan.status(task));
            let mandatory = if scenario.is_mandatory(task) {
                "mandatory, "
            } else {
                ""
            };
            self.row(
                std::mem::take(&mut label),
                format_args!("{name} ({mandatory}{status}): {reason}"),
            );
        }
        if let more @ 1.. = unplaced.len().saturating_sub(UNPLACED_SHOWN) {
            self.row(
                "",
                format_args!("and {more} more, each with its reason in a saved plan"),
            );
        }
    }

    /// Notes a file that was written, or fails because it was not.
    pub fn wrote(&mut self, path: &Path, result: Result<(), impl Display>) -> Fallible {
        result.map_err(Failure::bad_input)?;
        self.row("wrote", path.display());
        Ok(())
    }

    pub fn print(self) -> Fallible {
        print(&self.0)
    }

    /// Prints, and then fails if the plan leaves out a mandatory task, or has a store out of range.
    pub fn print_and_judge(self, plan: &Plan) -> Fallible {
        self.print()?;
        let (summary, mut shortfalls) = (plan.summary(), Vec::new());
        if let Some(first) = summary.out_of_range.first() {
            let is_alone = summary
                .out_of_range
                .iter()
                .all(|it| it.store == first.store);
            let name = plan.scenario().store_name(first.store);
            let others = if is_alone { "" } else { " and other stores" };
            shortfalls.push(format!("lets {name}{others} go out of range"));
        }
        if let unplaced @ 1.. = summary.mandatory_total - summary.mandatory_placed {
            shortfalls.push(format!(
                "leaves out {}",
                counted(unplaced, "mandatory task")
            ));
        }
        match shortfalls.is_empty() {
            true => Ok(()),
            false => Err(Failure::FallsShort(shortfalls)),
        }
    }
}

/// A reader that has seen enough, such as `head`, is no failure.
pub fn print(text: &str) -> Fallible {
    match io::stdout().write_all(text.as_bytes()) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => Err(Failure::bad_input(
            format_args!("cannot write to standard output: {error}"),
        )),
        _ => Ok(()),
    }
}

pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
