//! Plan files of one scenario. One that is accepted is saved, played and planned from.

#![no_main]

use std::sync::{Arc, LazyLock};

use cuesim::plan::{Plan, Planner};
use cuesim::scenario::Scenario;
use cuesim_fuzz::{SCENARIO, file, try_plan};

static NIGHT: LazyLock<Arc<Scenario>> = LazyLock::new(|| Scenario::parse(SCENARIO).unwrap().into());

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    match Plan::load(NIGHT.clone(), file(".csv", bytes)) {
        Ok(plan) => {
            try_plan(&plan);
            let next = Planner::default().effort(0).start(plan).plan(NIGHT.clone());
            try_plan(&next.unwrap());
        }
        Err(error) => assert!(!error.to_string().is_empty()),
    }
});
