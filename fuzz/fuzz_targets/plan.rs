//! Plan files of one scenario. One that is accepted is saved, played and planned from.

#![no_main]

use std::sync::{Arc, LazyLock};

use cuesim::plan::Plan;
use cuesim::scenario::Scenario;
use cuesim_fuzz::{SCENARIO, file, try_plan};

static NIGHT: LazyLock<Arc<Scenario>> = LazyLock::new(|| Scenario::parse(SCENARIO).unwrap().into());

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    match Plan::load(NIGHT.clone(), file(".csv", bytes)) {
        Ok(plan) => try_plan(&plan),
        Err(error) => assert!(!error.to_string().is_empty()),
    }
});
