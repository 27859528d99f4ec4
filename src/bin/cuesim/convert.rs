//! `cuesim convert`: writes whatever loads as a scenario as scenario text.

use std::path::PathBuf;

use crate::failure::Fallible;
use crate::summary::Summary;
use crate::{destination, input};

#[derive(clap::Args)]
pub struct Arguments {
    /// Scenario text, or a PSPLIB (.sm) or Patterson (.rcp) file
    #[arg(value_name = "IN")]
    input: PathBuf,
    /// Where to write it. Comments are not kept, so this cannot be the input
    #[arg(short, long, value_name = "OUT.scn")]
    output: PathBuf,
}

pub fn execute(arguments: &Arguments) -> Fallible {
    let scenario = input::scenario(&arguments.input)?;
    destination::check(&arguments.output, &[Some(&arguments.input)])?;
    destination::check_inputs(&arguments.output, &scenario)?;
    let mut summary = Summary::of(&scenario);
    summary.contents(&scenario);
    summary.wrote(&arguments.output, scenario.save(&arguments.output))?;
    summary.print()
}
