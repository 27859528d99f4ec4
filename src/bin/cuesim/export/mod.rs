//! `cuesim export`: writes a scenario and its plan as a co-simulation FMU.
//!
//! Every FMU of one version has the same binary, which is built from `bindings/fmi`. All that is its
//! own is text: the model description, and the resources that `bindings/fmi/model.c` reads.

mod archive;
mod binary;
mod description;
mod variables;

use std::path::PathBuf;

use crate::failure::Fallible;
use crate::summary::counted;
use crate::{destination, input, plan};
use binary::Binary;
use variables::{Causality, Variable};

#[derive(clap::Args)]
pub struct Arguments {
    /// Scenario text, or a PSPLIB (.sm) or Patterson (.rcp) file
    scenario: PathBuf,
    /// Where to write the FMU
    #[arg(short, long, value_name = "FILE.fmu")]
    output: PathBuf,
    /// The version of the FMI standard
    #[arg(long, value_name = "VERSION", default_value = "2")]
    fmi: Version,
    /// Export this plan, once it is checked, instead of searching for one
    #[arg(long, value_name = "PLAN.csv")]
    plan: Option<PathBuf>,
    /// Keep only these outputs, as in '*.load,watts.sum'; * stands for any text, ? for one character
    #[arg(long, value_name = "NAMES", value_delimiter = ',')]
    outputs: Vec<String>,
    #[command(flatten, next_help_heading = "Search")]
    search: plan::Search,
}

#[derive(Clone, Copy, Hash, clap::ValueEnum)]
enum Version {
    #[value(name = "2", alias = "2.0")]
    Two = 2,
    #[value(name = "3", alias = "3.0")]
    Three = 3,
}

pub fn execute(arguments: &Arguments) -> Fallible {
    let Arguments { output, search, .. } = arguments;
    let given = arguments.plan.as_deref();
    let others = [
        Some(arguments.scenario.as_path()),
        given,
        search.start.as_deref(),
        search.mend.as_deref(),
    ];
    destination::check(output, &others)?;
    destination::check_extension(output, &["fmu"])?;
    let scenario = input::scenario(&arguments.scenario)?;
    destination::check_inputs(output, &scenario)?;
    let variables = variables::choose(&scenario, &arguments.outputs)?;
    let binary = Binary::obtain(arguments.fmi)?;

    let (plan, mut summary) = search.unless_given(given, scenario)?;
    let stem = output.file_stem().unwrap_or_default().to_string_lossy();
    let written = archive::pack(&stem, &plan, &variables, &binary)
        .and_then(|bytes| Ok(cuesim::replace_file(output, &bytes)?));
    summary.row("fmu", describe(arguments.fmi, &variables));
    let failed = |cause| format!("cannot write {}: {cause}", output.display());
    summary.wrote(output, written.map_err(failed))?;
    summary.print_and_judge(&plan)
}

fn describe(version: Version, variables: &[Variable]) -> String {
    let count = |wanted| {
        variables
            .iter()
            .filter(|it| it.causality() == wanted)
            .count()
    };
    let outputs = counted(count(Causality::Output), "output");
    let inputs = counted(count(Causality::Input), "input");
    format!("FMI {}.0, with {outputs} and {inputs}", version as u8)
}
