//! A run as CSV tables for pandas and spreadsheets, with one fact in each cell.
//!
//! They come from the timeline and not from the trace, so they are the same whatever was recorded,
//! but for the levels that the host measured. Times are seconds on the clock. Each also has a column that ends in `_utc`, with its date if the
//! epoch has one. A table is written row by row, and replaces its file whole or not at all.

mod changes;
mod tasks;
#[cfg(test)]
mod tests;
mod usage;
mod writer;

use std::{io::Write, path::Path};

use crate::{
    sim::{Simulation, State},
    trace::{Error, Trace, require_extension, write_atomically},
};

/// One of a run's tables. Each covers what has been executed, and what is planned for the rest.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Table {
    /// Each task's outcome, its option and times as first planned and as they now stand, its
    /// resources and its attributes.
    Tasks,
    /// Each change that a disturbance or a replan has made to a task, with its cause.
    Changes,
    /// Each resource's load and capacity, whenever either changes.
    Loads,
    /// Each store's level, wherever that jumps, bends or is measured.
    Levels,
}

impl Simulation {
    /// Writes a table to a file whose name must end in `.csv`. A failure leaves any old file as it
    /// was.
    pub fn export_table(&self, table: Table, path: impl AsRef<Path>) -> Result<(), Error> {
        export(&self.state(), table, path.as_ref())
    }
}

pub(crate) fn export(state: &State, table: Table, path: &Path) -> Result<(), Error> {
    require_extension(path, &["csv"], ".csv")?;
    state.trace.check_not_streamed_to(path)?;
    write_atomically(path, |out| write(state, table, out, path))
}

/// Writes a table to `out`, which errors call `path`.
pub(crate) fn write(
    state: &State,
    table: Table,
    out: &mut dyn Write,
    path: &Path,
) -> Result<(), Error> {
    let (timeline, scenario) = (&state.timeline, state.timeline.scenario());
    let written = match table {
        Table::Tasks => tasks::write(timeline, out),
        Table::Changes => {
            changes::write(timeline, timeline.history().ok_or(Error::NoHistory)?, out)
        }
        Table::Loads => usage::write_loads(scenario, &timeline.usage(&Trace::default()), out),
        Table::Levels => {
            let trace = match timeline.is_measured() {
                true => state.trace.whole_copy()?,
                false => Trace::default(),
            };
            usage::write_levels(scenario, &timeline.usage(&trace), out)
        }
    };
    written.map_err(Error::writing(path))
}
