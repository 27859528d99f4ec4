//! `cuesim check`: reads a scenario, and judges a plan of it, without writing anything.

use std::path::PathBuf;

use crate::failure::Fallible;
use crate::input;
use crate::summary::Summary;

#[derive(clap::Args)]
pub struct Arguments {
    /// Scenario text, or a PSPLIB (.sm) or Patterson (.rcp) file
    scenario: PathBuf,
    /// A plan of it, from cuesim or from elsewhere
    #[arg(value_name = "PLAN.csv")]
    plan: Option<PathBuf>,
}

pub fn execute(arguments: &Arguments) -> Fallible {
    let scenario = input::scenario(&arguments.scenario)?;
    let mut summary = Summary::of(&scenario);
    let Some(path) = &arguments.plan else {
        summary.contents(&scenario);
        summary.row("valid", arguments.scenario.display());
        return summary.print();
    };
    let plan = input::plan(&scenario, path)?;
    summary.plan(&plan);
    let is_valid = plan.summary().out_of_range.is_empty();
    summary.row(if is_valid { "valid" } else { "flagged" }, path.display());
    summary.print_and_judge(&plan)
}
