//! `cuesim convert`: writes whatever loads as a scenario as scenario text.

use std::path::PathBuf;

use cuesim::scenario::Scenario;

use crate::destination;
use crate::failure::{Failure, Fallible};
use crate::summary::Summary;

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
    let scenario = Scenario::load(&arguments.input)?;
    let path = destination::checked(&arguments.output, &[Some(&arguments.input)])?;
    scenario.save(&path).map_err(Failure::bad_input)?;
    let mut summary = Summary::of(&scenario);
    summary.contents(&scenario);
    summary.row("wrote", path.display());
    summary.print()
}
