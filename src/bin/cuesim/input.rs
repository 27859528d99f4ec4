//! Loads scenarios and plans, and warns of a file that loads but is unlikely to be what was meant.

use std::fs;
use std::path::Path;
use std::sync::Arc;

use cuesim::plan::Plan;
use cuesim::scenario::Scenario;

use crate::failure::{Fallible, warn};

pub fn scenario(path: &Path) -> Fallible<Arc<Scenario>> {
    let scenario = Scenario::load_with(path, warn)?;
    if scenario.task_ids().len() == 0 {
        let cause = if scenario != Scenario::default() {
            "it defines none"
        } else if fs::metadata(path).is_ok_and(|file| file.is_file() && file.len() == 0) {
            "the file is empty"
        } else {
            "it holds only blanks, comments or default settings"
        };
        warn(&format!("{} has no tasks: {cause}", path.display()));
    }
    Ok(scenario.into())
}

pub fn plan(scenario: &Arc<Scenario>, path: &Path) -> Fallible<Plan> {
    Ok(Plan::load_with(Arc::clone(scenario), path, warn)?)
}
