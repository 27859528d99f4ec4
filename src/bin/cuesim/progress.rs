//! A search that shows a progress bar, and settles for the best plan so far when a signal asks.

use std::ops::ControlFlow;
use std::time::{Duration, Instant};

use cuesim::plan::Progress;
use indicatif::{ProgressBar, ProgressStyle};

use crate::failure::warn;
use crate::signals;

const BAR_STEPS: f64 = 1000.0;
/// A search that is over sooner shows no bar.
const BAR_DELAY: Duration = Duration::from_millis(200);

/// `run` makes the search, with the observer that it is given.
pub fn search<T>(run: impl FnOnce(&mut dyn FnMut(&Progress) -> ControlFlow<()>) -> T) -> T {
    signals::listen();
    // It draws only if standard error is a terminal.
    let style = ProgressStyle::with_template("{bar:24} {percent:>3}% {wide_msg}");
    let bar = ProgressBar::new(BAR_STEPS as u64).with_style(style.expect("the template is valid"));
    let began = Instant::now();
    let plan = run(&mut |progress| {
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
    plan
}
