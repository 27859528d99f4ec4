//! The `cuesim` command: plans, runs, checks, converts and exports scenarios, and compares plans or
//! traces.
//!
//! Results go to standard output and complaints to standard error. Files are written before
//! anything is printed, and a reader that closes the pipe early does not change the exit status.

mod check;
mod convert;
mod destination;
mod diff;
mod export;
mod failure;
mod input;
mod plan;
mod progress;
mod run;
mod signals;
mod summary;

use std::process::ExitCode;

use clap::Parser;

/// Plans tasks on resources, and plays the plan as events.
#[derive(Parser)]
#[command(version, after_help = EXIT_STATUS)]
enum Command {
    /// Plan a scenario
    Plan(plan::Arguments),
    /// Plan a scenario and play it, for a trace, tables or a report
    Run(run::Arguments),
    /// Check a scenario, and a plan of it if one is given
    Check(check::Arguments),
    /// Write a scenario, or a PSPLIB or Patterson file, as scenario text
    Convert(convert::Arguments),
    /// List what differs between two plans, or show where two CSV traces part
    Diff(diff::Arguments),
    /// Plan a scenario and write it as an FMU, for co-simulation in any tool that imports one
    Export(export::Arguments),
}

const EXIT_STATUS: &str = "\
Exit status:
  0  done
  1  a mandatory task is unplaced or a store is out of range (files are still written),
     a plan is invalid, its pins cannot be kept, or files differ
  2  bad input or usage, or a file could not be written";

fn main() -> ExitCode {
    let result = match Command::parse() {
        Command::Plan(arguments) => plan::execute(&arguments),
        Command::Run(arguments) => run::execute(&arguments),
        Command::Check(arguments) => check::execute(&arguments),
        Command::Convert(arguments) => convert::execute(&arguments),
        Command::Diff(arguments) => diff::execute(&arguments),
        Command::Export(arguments) => export::execute(&arguments),
    };
    result.map_or_else(|failure| failure.report(), |()| ExitCode::SUCCESS)
}
