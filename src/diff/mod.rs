//! Compares two CSV files, which are both plans or both traces.
//!
//! Their headers say which they are. Each file is read once, so it may be a pipe.

mod listing;
mod plan_file;
mod plans;
#[cfg(test)]
mod tests;

use std::{
    fs::File,
    io::{self, Chain, Cursor, Read},
    path::{Path, PathBuf},
};

use crate::{
    plan::LoadError,
    scenario::{Date, Scenario, read_text_from},
    spreadsheet::Table,
    trace::{self, Reader},
};
use plan_file::PlanFile;
pub use plans::PlanDifference;

/// A header is looked for within so many bytes. A file that has none there is taken to be like the
/// other, and its reader then looks further.
const OPENING_BYTES: u64 = 1 << 16;

/// How two files differ.
#[derive(Debug)]
pub enum Comparison {
    /// They are plans.
    Plans(PlanDifference),
    /// They are traces, which part here unless they hold the same records.
    Traces(Option<trace::Difference>),
}

/// Why two files could not be compared.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A file cannot be read, or is not the trace that it should be.
    #[error(transparent)]
    Trace(#[from] trace::Error),
    /// A file is not the plan that it should be.
    #[error(transparent)]
    Plan(#[from] LoadError),
    /// One is a plan, and the other a trace.
    #[error("{} is a plan and {} is a trace: give two of a kind", plan.display(), trace.display())]
    #[non_exhaustive]
    Unlike {
        /// The plan.
        plan: PathBuf,
        /// The trace.
        trace: PathBuf,
    },
    /// Seconds would have to be compared with a date, and no scenario gives the epoch's date.
    #[error(
        "task {task} has a date at {date} and seconds at {seconds}, which cannot be compared \
         without the date of the epoch"
    )]
    #[non_exhaustive]
    NoEpoch {
        /// The task's name.
        task: String,
        /// The file and the line that have the date.
        date: String,
        /// Those that have the seconds.
        seconds: String,
    },
}

/// Compares two plans or two traces, as spreadsheets may have saved them.
///
/// Plans are not checked, and `scenario` only gives the date of their epoch. Traces are compared as
/// by [`trace::diff`], with `context` records. `warn` is told what may not have been read as it was
/// meant.
pub fn compare(
    paths: [&Path; 2],
    scenario: Option<&Scenario>,
    context: usize,
    mut warn: impl FnMut(&str),
) -> Result<Comparison, Error> {
    let open = |path| Input::open(path).map_err(trace::Error::reading(path));
    let (first, second) = (open(paths[0])?, open(paths[1])?);
    let unlike = |plan: &Path, trace: &Path| Error::Unlike {
        plan: plan.into(),
        trace: trace.into(),
    };
    match (first.kind, second.kind) {
        (Some(Kind::Plan), Some(Kind::Trace)) => Err(unlike(first.path, second.path)),
        (Some(Kind::Trace), Some(Kind::Plan)) => Err(unlike(second.path, first.path)),
        (Some(Kind::Plan), _) | (_, Some(Kind::Plan)) => {
            let epoch = scenario.and_then(|scenario| scenario.date);
            let (first, second) = (first.plan(epoch)?, second.plan(epoch)?);
            let mut warnings = Vec::from_iter(first.warning.iter().chain(&second.warning));
            // A file may be compared with itself.
            warnings.dedup();
            warnings.into_iter().for_each(|warning| warn(warning));
            PlanDifference::between(&first, &second).map(Comparison::Plans)
        }
        _ => {
            let found = trace::Difference::between(first.trace()?, second.trace()?, context, warn);
            Ok(Comparison::Traces(found?))
        }
    }
}

#[derive(Clone, Copy)]
enum Kind {
    Plan,
    Trace,
}

/// A file whose opening has been looked at.
struct Input<'a> {
    path: &'a Path,
    kind: Option<Kind>,
    /// All of them, the opening included.
    bytes: Chain<Cursor<Vec<u8>>, File>,
}

impl<'a> Input<'a> {
    fn open(path: &'a Path) -> io::Result<Self> {
        let (file, mut opening) = (File::open(path)?, Vec::new());
        (&file).take(OPENING_BYTES).read_to_end(&mut opening)?;
        let (text, ..) = encoding_rs::UTF_8.decode(&opening);
        let has = |columns: &[&str]| Table::open(text.as_bytes(), columns).is_ok();
        // A plan that lacks its other columns is best told so by the reader of plans.
        let kind = (has(&trace::COLUMNS).then_some(Kind::Trace))
            .or_else(|| has(&["task"]).then_some(Kind::Plan));
        let bytes = Cursor::new(opening).chain(file);
        Ok(Self { path, kind, bytes })
    }

    fn plan(self, epoch: Option<Date>) -> Result<PlanFile<'a>, LoadError> {
        if self.kind.is_none() {
            // It is likely to be refused at its header, and may have no end to read up to.
            return PlanFile::read(self.path, self.bytes, epoch);
        }
        let text = read_text_from(self.path, self.bytes)?;
        PlanFile::read(self.path, text.as_bytes(), epoch)
    }

    fn trace(self) -> Result<Reader, trace::Error> {
        Reader::new(self.path, self.bytes)
    }
}
