//! Making, saving and freeing scenarios, and the numbering of what they hold.

mod build;
mod flows;
pub(super) mod query;
mod resources;
mod time;
mod timing;

use std::sync::Arc;

use crate::ffi::boundary::{
    arguments::{Out, Text, TextBuffer, write_out},
    guard::guard,
    handle::{Kind, Registry},
    status::*,
};
use crate::scenario::{
    BuildError, Id, Named, OptionId, ReadError, SaveError, Scenario, Table, Task,
};

/// Tasks, the resources and stores that they use, and the precedences between them. Threads may
/// share one. Changing or freeing it does not affect the plans already made from it.
///
/// Tasks, resources and stores are each numbered from 1 in the order they were defined, and so are
/// the options of each task. Times are in seconds from the epoch.
pub struct cuesim_scenario;

/// Plans share the scenario, so a change copies it first if any do.
pub(super) static SCENARIOS: Registry<cuesim_scenario, Arc<Scenario>> =
    Registry::new(Kind::Scenario);

/// Makes an empty scenario, to be filled by the `cuesim_scenario_add_*` and `_set_*` calls.
#[unsafe(no_mangle)]
pub extern "C" fn cuesim_scenario_create(out: Out<*mut cuesim_scenario>) -> cuesim_status {
    guard("cuesim_scenario_create", || {
        write_out(out, || SCENARIOS.add(Arc::default()))
    })
}

/// Reads a file: PSPLIB's `.sm`, Patterson's `.rcp`, or scenario text under any other name. After
/// `CUESIM_ERROR_FORMAT`, the message has a line for each error, with its file, line and column.
#[unsafe(no_mangle)]
pub extern "C" fn cuesim_scenario_load(
    path: Text,
    out: Out<*mut cuesim_scenario>,
) -> cuesim_status {
    guard("cuesim_scenario_load", || {
        write_out(out, || {
            let (mut scenario, warnings) =
                with_warnings(|warn| Ok(Scenario::load_with(path.path()?, warn)?))?;
            scenario.inputs.warnings = warnings;
            SCENARIOS.add(scenario.into())
        })
    })
}

/// What `cuesim_scenario_load` may not have read as it was meant, a line for each doubt. An example
/// is `1.100` in a table with semicolons. The text is for people, and is empty if all is well.
#[unsafe(no_mangle)]
pub extern "C" fn cuesim_scenario_warnings(
    scenario: *const cuesim_scenario,
    buffer: TextBuffer,
    capacity: i64,
    length: Out<i64>,
) -> cuesim_status {
    inspect("cuesim_scenario_warnings", scenario, |scenario| {
        buffer.write(capacity, length, &scenario.inputs.warnings)
    })
}

/// Reads scenario text from memory. It may name no table and include no file.
#[unsafe(no_mangle)]
pub extern "C" fn cuesim_scenario_parse(
    text: Text,
    out: Out<*mut cuesim_scenario>,
) -> cuesim_status {
    guard("cuesim_scenario_parse", || {
        write_out(out, || {
            SCENARIOS.add(Scenario::parse(text.read("text")?)?.into())
        })
    })
}

/// Writes scenario text that loads as an equal scenario. The file is replaced whole or not at all.
#[unsafe(no_mangle)]
pub extern "C" fn cuesim_scenario_save(
    scenario: *const cuesim_scenario,
    path: Text,
) -> cuesim_status {
    inspect("cuesim_scenario_save", scenario, |scenario| {
        Ok(scenario.save(path.path()?)?)
    })
}

/// The text that `cuesim_scenario_save` would write.
#[unsafe(no_mangle)]
pub extern "C" fn cuesim_scenario_text(
    scenario: *const cuesim_scenario,
    buffer: TextBuffer,
    capacity: i64,
    length: Out<i64>,
) -> cuesim_status {
    inspect("cuesim_scenario_text", scenario, |scenario| {
        buffer.write(capacity, length, &scenario.to_string())
    })
}

/// Frees a scenario. NULL is allowed.
#[unsafe(no_mangle)]
pub extern "C" fn cuesim_scenario_free(scenario: *mut cuesim_scenario) -> cuesim_status {
    guard("cuesim_scenario_free", || SCENARIOS.free(scenario))
}

fn inspect(
    call: &str,
    scenario: *const cuesim_scenario,
    look: impl FnOnce(&Scenario) -> Fallible,
) -> cuesim_status {
    guard(call, || SCENARIOS.read(scenario, |scenario| look(scenario)))
}

/// What `load` reads, and its warnings as lines. If it fails they end the message, since one of them
/// may be the cause.
pub(super) fn with_warnings<T>(
    load: impl FnOnce(&mut dyn FnMut(&str)) -> Fallible<T>,
) -> Fallible<(T, String)> {
    let mut warnings = Vec::new();
    match load(&mut |warning| warnings.push(warning.to_owned())) {
        Ok(loaded) => Ok((loaded, warnings.join("\n"))),
        Err(failure) if warnings.is_empty() => Err(failure),
        Err(failure) => Err(failure.within(format_args!("warning: {}", warnings.join("; ")))),
    }
}

/// What a host's number, counted from 1, stands for.
pub(super) fn checked<T: Named>(table: &Table<T>, number: i32) -> Fallible<T::Id> {
    let (noun, count) = (T::NOUN, table.len());
    match usize::try_from(number) {
        Ok(place) if (1..=count).contains(&place) => Ok(T::Id::at(place - 1)),
        _ if count == 0 => Err(Failure::argument(format_args!(
            "there is no {noun} {number}, nor any other"
        ))),
        _ => Err(Failure::argument(format_args!(
            "there is no {noun} {number}: they are numbered from 1 to {count}"
        ))),
    }
}

/// One of a task's options, or with 0 none.
fn checked_option(task: &Task, number: i32) -> Fallible<Option<OptionId>> {
    (number != 0)
        .then(|| checked(&task.options, number))
        .transpose()
}

/// The number by which a host knows this.
pub(super) fn numbered(id: impl Id) -> i32 {
    id.place() as i32 + 1
}

/// Makes a failure name the task, resource or store that the call was about.
pub(super) fn about(noun: &str, name: &str) -> impl FnOnce(Failure) -> Failure {
    move |failure| failure.within(format_args!("{noun} {name:?}"))
}

impl From<ReadError> for Failure {
    fn from(error: ReadError) -> Self {
        let status = match error {
            ReadError::Io { .. } => CUESIM_ERROR_IO,
            ReadError::Invalid { .. } => CUESIM_ERROR_FORMAT,
        };
        Self::new(status, error)
    }
}

impl From<SaveError> for Failure {
    fn from(error: SaveError) -> Self {
        Self::new(CUESIM_ERROR_IO, error)
    }
}

impl From<BuildError> for Failure {
    fn from(error: BuildError) -> Self {
        Self::argument(error)
    }
}
