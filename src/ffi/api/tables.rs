//! A run as CSV tables.

use crate::ffi::boundary::{
    arguments::Text, callback::cuesim_engine, entry::with_state, isolation::isolated, status::*,
};
use crate::tables::{self, Table};

/// Each task's outcome, its option and times as first planned and as they now stand, its resources
/// and its attributes.
pub const CUESIM_TABLE_TASKS: i32 = 1;
/// Each change that a disturbance or a replan has made to a task, with its cause.
pub const CUESIM_TABLE_CHANGES: i32 = 2;
/// Each resource's load, whenever that changes.
pub const CUESIM_TABLE_LOADS: i32 = 3;
/// Each store's level, whenever that changes.
pub const CUESIM_TABLE_LEVELS: i32 = 4;

/// Writes one of the run's tables, for pandas or a spreadsheet. `table` is a `CUESIM_TABLE_` value,
/// and `path` must end in `.csv`. The table covers what has been executed and what is planned for the
/// rest, whatever the trace has kept. A failure leaves any old file as it was. A run that goes on
/// from a checkpoint of release 0.1.0 has no table of changes, and gives `CUESIM_ERROR_STATE` for it.
#[unsafe(no_mangle)]
pub extern "C" fn cuesim_table_export(
    engine: *const cuesim_engine,
    table: i32,
    path: Text,
) -> cuesim_status {
    with_state("cuesim_table_export", engine, |state| {
        let table = match table {
            CUESIM_TABLE_TASKS => Table::Tasks,
            CUESIM_TABLE_CHANGES => Table::Changes,
            CUESIM_TABLE_LOADS => Table::Loads,
            CUESIM_TABLE_LEVELS => Table::Levels,
            _ => return Err(Failure::argument(format_args!("{table} is not a table"))),
        };
        isolated(|| Ok(tables::export(state, table, path.path()?)?))
    })
}
