//! A search that shows a progress bar, and settles for the best plan so far when a signal asks.

use std::ops::ControlFlow;
use std::sync::Arc;
use std::time::{Duration, Instant};

use cuesim::plan::{Plan, Planner};
use cuesim::scenario::Scenario;
use indicatif::{ProgressBar, ProgressStyle};

use crate::failure::{Failure, Fallible, warn};
use crate::signals;

const BAR_STEPS: f64 = 1000.0;
/// A search that is over sooner shows no bar.
const BAR_DELAY: Duration = Duration::from_millis(200);

pub fn search(planner: &Planner, scenario: Arc<Scenario>) -> Fallible<Plan> {
    signals::listen();
    // It draws only if standard error is a terminal.
    let style = ProgressStyle::with_template("{bar:24} {percent:>3}% {wide_msg}");
    let bar = ProgressBar::new(BAR_STEPS as u64).with_style(style.expect("the template is valid"));
    let began = Instant::now();
    let plan = planner.plan_with(scenario, |progress| {
        if began.elapsed() > BAR_DELAY {
            let (placed, value, makespan) =
                (progress.tasks_placed, progress.value, progress.makespan);
            bar.set_position((progress.fraction * BAR_STEPS) as u64);
            bar.set_message(format!(
                "{placed} placed, value {value}, makespan {makespan}"
            ));
        }
        if signals::stop_request().is_some() {
            ControlFlow::Break(())
        } else {
            ControlFlow::Continue(())
        }
    });
    bar.finish_and_clear();
    if let Some(signal) = signals::stop_request() {
        warn(&format!(
            "interrupted: keeping the best plan so far ({signal})"
        ));
    }
    plan.map_err(Failure::bad_input)
}
