//! `cuesim diff`: lists what differs between two plans, or shows where two CSV traces part.

use std::path::{Path, PathBuf};

use cuesim::diff::{self, Comparison};
use cuesim::trace::{Difference, Row};

use crate::failure::{Failure, Fallible, warn};
use crate::input;
use crate::summary::{counted, print};

/// Records shown on either side of the first that differs.
const CONTEXT: usize = 3;

#[derive(clap::Args)]
pub struct Arguments {
    /// A plan or a trace
    #[arg(value_name = "FIRST.csv")]
    first: PathBuf,
    /// The one to compare it with
    #[arg(value_name = "SECOND.csv")]
    second: PathBuf,
    /// The plans' scenario, whose epoch turns their seconds into dates
    #[arg(long, value_name = "SCENARIO")]
    scenario: Option<PathBuf>,
}

pub fn execute(arguments: &Arguments) -> Fallible {
    let paths = [arguments.first.as_path(), &arguments.second];
    let scenario = arguments.scenario.as_deref().map(input::scenario);
    let scenario = scenario.transpose()?;
    let comparison = diff::compare(paths, scenario.as_deref(), CONTEXT, warn);
    match comparison.map_err(refusal)? {
        Comparison::Plans(difference) => {
            print(&format!("{difference}\n"))?;
            (difference.is_empty().then_some(())).ok_or(Failure::FilesDiffer)
        }
        Comparison::Traces(None) => print("the traces hold the same records\n"),
        Comparison::Traces(Some(difference)) => {
            print(&parting(paths, &difference))?;
            Err(Failure::FilesDiffer)
        }
    }
}

fn refusal(error: diff::Error) -> Failure {
    match error {
        diff::Error::Plan(error) => error.into(),
        diff::Error::NoEpoch { .. } => Failure::bad_input(format_args!(
            "{error}; give --scenario, with a scenario that has a line such as \
             `epoch 2027-03-01T00:00:00Z`"
        )),
        other => Failure::bad_input(other),
    }
}

/// Both traces, around the place where they part.
fn parting(paths: [&Path; 2], difference: &Difference) -> String {
    let agreed = counted(difference.agreed() as usize, "equal record");
    let mut text = format!("the traces part after {agreed}\n");
    for (path, after) in paths.into_iter().zip(difference.after()) {
        text += &excerpt(path, difference.before(), after);
    }
    text
}

/// One trace around the place where they part, which is marked.
fn excerpt(path: &Path, before: &[Row], after: &[Row]) -> String {
    let unmarked = |row: &Row| format!("  {}\n", row.record());
    let (line, parting) = match after.first() {
        Some(row) => (format!(":{}", row.line()), row.record().to_string()),
        None => (String::new(), "(the trace ends here)".to_owned()),
    };
    let before: String = before.iter().map(unmarked).collect();
    let after: String = after.iter().skip(1).map(unmarked).collect();
    format!("\n{}{line}\n{before}> {parting}\n{after}", path.display())
}
