//! A search as a person at a terminal meets it: a progress bar, and Ctrl-C to settle for the best
//! plan so far.

use std::ops::ControlFlow;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use annotate_snippets::Level;
use cuesim::plan::{Plan, Planner};
use cuesim::scenario::Scenario;
use indicatif::{ProgressBar, ProgressStyle};
use signal_hook::{consts::SIGINT, iterator::Signals};

use crate::failure::{Failure, Fallible, complain};

const BAR_STEPS: f64 = 1000.0;
/// A search that is over sooner shows no bar.
const BAR_DELAY: Duration = Duration::from_millis(200);
/// What a shell reports for a program that Ctrl-C ended.
const INTERRUPTED: i32 = 130;

/// Once the search has been asked to stop, or is over, Ctrl-C ends the program.
static STOPPED: AtomicBool = AtomicBool::new(false);

pub fn search(planner: &Planner, scenario: Arc<Scenario>) -> Fallible<Plan> {
    let interrupt = || {
        if STOPPED.swap(true, Ordering::Relaxed) {
            std::process::exit(INTERRUPTED);
        }
    };
    let listening = Signals::new([SIGINT]).and_then(|mut signals| {
        std::thread::Builder::new().spawn(move || signals.forever().for_each(|_| interrupt()))
    });
    if let Err(error) = listening {
        complain(
            Level::WARNING,
            &format!("Ctrl-C will not keep the best plan: {error}"),
        );
    }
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
        if STOPPED.load(Ordering::Relaxed) {
            ControlFlow::Break(())
        } else {
            ControlFlow::Continue(())
        }
    });
    bar.finish_and_clear();
    if STOPPED.swap(true, Ordering::Relaxed) {
        complain(Level::WARNING, "interrupted: keeping the best plan so far");
    }
    plan.map_err(Failure::bad_input)
}
