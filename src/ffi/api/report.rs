//! The HTML report of a run.

use crate::ffi::boundary::{
    arguments::Text, callback::cuesim_engine, entry::with_state, isolation::isolated, status::*,
};
use crate::report;

/// Writes the run so far as one page that opens offline: the tasks as planned and as executed,
/// loads, store levels, observations, warnings, and what was left unplaced and why. `path` must end
/// in `.html`. A failure leaves any old file as it was.
#[unsafe(no_mangle)]
pub extern "C" fn cuesim_report_write(engine: *const cuesim_engine, path: Text) -> cuesim_status {
    with_state("cuesim_report_write", engine, |state| {
        isolated(|| Ok(report::write(state, path.path()?)?))
    })
}
