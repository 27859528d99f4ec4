//! Plan files of one scenario. One that is accepted or mended is saved, played and planned from.

#![no_main]

use std::sync::{Arc, LazyLock};

use cuesim::plan::{Draft, Plan, Planner};
use cuesim::scenario::Scenario;
use cuesim_fuzz::{SCENARIO, file, try_plan};

static NIGHT: LazyLock<Arc<Scenario>> = LazyLock::new(|| Scenario::parse(SCENARIO).unwrap().into());

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    match Plan::load(NIGHT.clone(), file(".csv", bytes)) {
        Ok(plan) => try_plan(&plan),
        Err(error) => assert!(!error.to_string().is_empty()),
    }
    // Mending is slow beside reading, so few inputs get it.
    if bytes.len().is_multiple_of(4)
        && let Ok(draft) = Draft::load(NIGHT.clone(), file(".csv", bytes))
    {
        match Planner::default().effort(1).mend(&draft) {
            Ok(plan) => try_plan(&plan),
            Err(error) => assert!(!error.to_string().is_empty()),
        }
    }
});
