//! `cuesim run`: plays a plan with no host, for its trace, its tables and its report.

use std::fs;
use std::path::{Path, PathBuf};

use cuesim::scenario::Scenario;
use cuesim::sim::{Outcome, Simulation, Stop};
use cuesim::tables::Table;

use crate::failure::{Failure, Fallible};
use crate::summary::counted;
use crate::{destination, plan};

/// With no host, nothing draws a random number.
const SEED: i64 = 0;

const TABLES: [(Table, &str); 4] = [
    (Table::Tasks, "tasks.csv"),
    (Table::Changes, "changes.csv"),
    (Table::Loads, "loads.csv"),
    (Table::Levels, "levels.csv"),
];

#[derive(clap::Args)]
pub struct Arguments {
    /// Play this plan, once it is checked, instead of searching for one
    #[arg(long, value_name = "PLAN.csv")]
    plan: Option<PathBuf>,
    /// Write the starts and ends, as .csv or, for ui.perfetto.dev, as .json
    #[arg(long, value_name = "FILE")]
    trace: Option<PathBuf>,
    /// Write a page with the Gantt chart, the loads and the unplaced tasks
    #[arg(long, value_name = "FILE.html")]
    report: Option<PathBuf>,
    /// Write tasks.csv, changes.csv, loads.csv and levels.csv there, for pandas or a spreadsheet
    #[arg(long, value_name = "FOLDER")]
    tables: Option<PathBuf>,
    #[command(flatten)]
    planning: plan::Arguments,
}

pub fn execute(arguments: &Arguments) -> Fallible {
    let Arguments { planning, .. } = arguments;
    let (trace, report) = (arguments.trace.as_deref(), arguments.report.as_deref());
    let others = [
        Some(planning.scenario.as_path()),
        planning.output.as_deref(),
        planning.search.start.as_deref(),
        planning.search.mend.as_deref(),
        arguments.plan.as_deref(),
    ];
    for (path, extensions) in [(trace, ["csv", "json"]), (report, ["html", "htm"])] {
        if let Some(path) = path {
            destination::check(path, &others)?;
            destination::check_extension(path, &extensions)?;
        }
    }
    let folder = arguments.tables.as_deref();
    let tables = folder.map(|folder| TABLES.map(|(table, name)| (table, folder.join(name))));
    let mut outputs = vec![trace, report];
    if let Some(folder) = folder {
        let others = [&others[..], &outputs].concat();
        if folder.is_dir() {
            for (_, path) in tables.iter().flatten() {
                destination::check(path, &others)?;
                outputs.push(Some(path));
            }
        } else {
            destination::check_new_folder(folder, &others)?;
        }
    }

    let (plan, mut summary) = planning.obtain(arguments.plan.as_deref(), &outputs)?;
    let mut simulation = Simulation::with_plan(&plan, SEED).map_err(Failure::bad_input)?;
    let outcome = simulation.run().map_err(Failure::bad_input)?;
    summary.row("ran", describe(plan.scenario(), outcome));
    planning.save(&plan, &mut summary)?;
    if let Some(path) = trace {
        summary.wrote(path, simulation.export_trace(path))?;
    }
    if let Some(path) = report {
        summary.wrote(path, simulation.write_report(path))?;
    }
    folder.map_or(Ok(()), create_folder)?;
    for (table, path) in tables.iter().flatten() {
        summary.wrote(path, simulation.export_table(*table, path))?;
    }
    summary.print_and_judge(&plan)
}

fn create_folder(path: &Path) -> Fallible {
    let failed = |cause| Failure::BadInput(format!("cannot create {}: {cause}", path.display()));
    fs::create_dir_all(path).map_err(failed)
}

fn describe(scenario: &Scenario, outcome: Outcome) -> String {
    let events = counted(outcome.executed as usize, "event");
    let ran = match scenario.to_date(outcome.time) {
        Ok(date) => format!("{events}, until {date}"),
        Err(_) => format!("{events}, until the clock read {}", outcome.time),
    };
    let limit = match outcome.reason {
        Stop::TimeLimit if outcome.pending > 0 => "time_limit",
        Stop::EventLimit if outcome.pending > 0 => "event_limit",
        _ => return ran,
    };
    format!("{ran}; {limit} held back {} more", outcome.pending)
}
