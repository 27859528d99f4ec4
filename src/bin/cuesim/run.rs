//! `cuesim run`: plays a plan with no host, for its trace and its report.

use std::path::PathBuf;

use cuesim::scenario::Scenario;
use cuesim::sim::{Outcome, Simulation, Stop};

use crate::failure::{Failure, Fallible, warn};
use crate::summary::counted;
use crate::{destination, plan};

/// With no host, nothing draws a random number.
const SEED: i64 = 0;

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
        arguments.plan.as_deref(),
    ];
    for (path, extensions) in [(trace, ["csv", "json"]), (report, ["html", "htm"])] {
        if let Some(path) = path {
            destination::check(path, &others)?;
            destination::check_extension(path, extensions)?;
        }
    }
    if arguments.plan.is_some() && planning.search != plan::Search::default() {
        warn("--plan is played as it is, with no search; to improve on it, use --start");
    }

    let (plan, mut summary) = planning.obtain(arguments.plan.as_deref(), &[trace, report])?;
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
    summary.print_and_judge(&plan)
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
