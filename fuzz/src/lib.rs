//! What the fuzz targets share.

use std::ffi::{CString, c_char};
use std::fs;
use std::num::NonZeroUsize;
use std::os::unix::ffi::OsStrExt;
use std::path::Path;

use cuesim::plan::{Plan, Planner};
use cuesim::scenario::Scenario;
use cuesim::sim::Simulation;
use tempfile::{NamedTempFile, TempDir};

/// A scenario with every kind of statement.
pub const SCENARIO: &str = include_str!("../seeds/scenario/night.scn");

/// A temporary file that holds `bytes`, and whose name has this ending.
pub fn file(ending: &str, bytes: &[u8]) -> NamedTempFile {
    let file = NamedTempFile::with_suffix(ending).unwrap();
    fs::write(&file, bytes).unwrap();
    file
}

/// Whatever loads must read back unchanged, and have a plan that passes the checker.
pub fn try_scenario(ending: &str, bytes: &[u8]) {
    try_scenario_at(file(ending, bytes).path(), bytes.len());
}

/// The same for a file that is written already, from an input of this `size`.
pub fn try_scenario_at(path: &Path, size: usize) {
    let scenario = match Scenario::load(path) {
        Ok(scenario) => scenario,
        Err(error) => return assert!(!error.to_string().is_empty()),
    };
    let text = scenario.to_string();
    // A short block can expand to more than is quick to plan.
    if text.len() > 20_000 {
        return;
    }
    let again = Scenario::parse(&text).unwrap();
    assert_eq!((&again, again.to_string()), (&scenario, text));
    // Search is slow beside reading, so few inputs get it.
    let effort = u64::from(size.is_multiple_of(16));
    let mut planner = Planner::default();
    planner.effort(effort).threads(NonZeroUsize::MIN);
    try_plan(&planner.plan(scenario).unwrap());
}

/// A plan must be sound, and so must one that starts from it.
pub fn try_plan(plan: &Plan) {
    reload_and_play(plan);
    let mut planner = Planner::default();
    planner.effort(0).start(plan.clone());
    reload_and_play(&planner.plan(plan.scenario().clone()).unwrap());
}

fn reload_and_play(plan: &Plan) {
    let mut text = Vec::new();
    plan.write(&mut text).unwrap();
    let again = Plan::load(plan.scenario().clone(), file(".csv", &text)).unwrap();
    for task in plan.scenario().task_ids() {
        assert_eq!(again.placement(task), plan.placement(task));
    }
    assert!(!plan.summary().to_string().is_empty());
    // A plan that ends after the last possible time is refused.
    if let Ok(mut simulation) = Simulation::with_plan(plan, 0) {
        let outcome = simulation.run().unwrap();
        let events = outcome.executed as usize + outcome.pending;
        assert_eq!(events, 2 * plan.summary().tasks_placed);
    }
}

/// Makes the C calls that `script` spells, on an engine from `checkpoint` or, if that is empty,
/// from [`SCENARIO`].
pub fn call_as_host(script: &[u8], checkpoint: &[u8]) {
    unsafe extern "C" {
        fn host(
            script: *const u8,
            script_size: usize,
            checkpoint: *const u8,
            checkpoint_size: usize,
            scenario: *const c_char,
            folder: *const c_char,
        );
    }
    let folder = TempDir::new().unwrap();
    let path = CString::new(folder.path().as_os_str().as_bytes()).unwrap();
    let scenario = CString::new(SCENARIO).unwrap();
    // SAFETY: each pointer has its size or a closing zero, and outlives the call.
    unsafe {
        host(
            script.as_ptr(),
            script.len(),
            checkpoint.as_ptr(),
            checkpoint.len(),
            scenario.as_ptr(),
            path.as_ptr(),
        );
    }
}
