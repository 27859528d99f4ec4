//! `cuesim diff`: shows the first record at which two CSV traces part.

use std::path::{Path, PathBuf};

use cuesim::trace::{Difference, Row};

use crate::failure::{Failure, Fallible, warn};
use crate::summary::{counted, print};

/// Records shown on either side of the first that differs.
const CONTEXT: usize = 3;

#[derive(clap::Args)]
pub struct Arguments {
    /// A trace, from `cuesim run` or from a host
    #[arg(value_name = "FIRST.csv")]
    first: PathBuf,
    /// The trace to compare it with
    #[arg(value_name = "SECOND.csv")]
    second: PathBuf,
}

pub fn execute(Arguments { first, second }: &Arguments) -> Fallible {
    let found = Difference::find(first, second, CONTEXT, warn);
    let Some(difference) = found.map_err(Failure::bad_input)? else {
        return print("the traces hold the same records\n");
    };
    let agreed = counted(difference.agreed() as usize, "equal record");
    let mut text = format!("the traces part after {agreed}\n");
    for (path, after) in [first, second].into_iter().zip(difference.after()) {
        text += &excerpt(path, difference.before(), after);
    }
    print(&text)?;
    Err(Failure::TracesDiffer)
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
