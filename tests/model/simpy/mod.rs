//! The behaviours that SimPy 4.1.2's own tests describe, as cuesim shows them.
//!
//! Each test names SimPy's functions that it answers to, less `test_`: after `Same` those whose
//! outcome is ours too, and after `Differs` those whose difference is in docs/simpy.md.
//!
//! Python: names, callback_modification, condition_value, run_until_value, start_non_process,
//! invalid_event, crashing_child_traceback, sys_excepthook, event_init, timeout_init, process_init,
//! environment_step, simpy_version.

mod conditions;
mod events;
mod processes;
mod resources;
mod running;
mod stores;

use cuesim::sim::{Child, Context, Failure};

use super::Stage;

/// A process that ends with `result` after `delay`.
fn child<T: 'static>(sim: &Context, delay: f64, result: Result<T, &'static str>) -> Child<T> {
    let site = sim.find_component("site").unwrap();
    let body = async move |sim: Context| {
        sim.sleep(delay).await?;
        result.map_err(Failure::from)
    };
    sim.spawn_child(site, body).unwrap()
}

impl Stage {
    /// Runs until a failure, which has this text and comes at this time.
    #[track_caller]
    fn expect_failure(&mut self, text: &str, time: f64) {
        let error = self.sim.run().unwrap_err().to_string();
        assert!(error.contains(text), "{error}");
        assert_eq!(self.sim.now(), time);
    }
}
