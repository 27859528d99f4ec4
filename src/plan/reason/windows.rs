//! Why a task has no time at all, whatever its resources: by its windows, its pin or the horizon.

use crate::plan::problem::Mode;
use crate::plan::source::Source;
use crate::plan::time::Span;
use crate::scenario::Task;

/// `None` if those leave the mode some time.
pub(super) fn explain(source: Source, task: &Task, mode: &Mode) -> Option<String> {
    let (time, option) = (source.grids.time, task.options.get(mode.origin));
    if task.needs_option && option.is_none() {
        return Some("it needs an option, and has none".into());
    }
    if task.windows.allow_nothing() || option.is_some_and(|it| it.windows.allow_nothing()) {
        let since = source.scenario.date.map_or("", |_| " after the epoch");
        return Some(format!("it needs a window, and has none{since}"));
    }
    if let Some(min) = task
        .min_duration
        .filter(|&min| time.nearest(min) > mode.longest)
    {
        return Some(format!(
            "no length from {min} to {} is a multiple of the time step",
            task.duration
        ));
    }
    let windows = || source.windows(task, mode.origin);
    let first_end = match &task.pin {
        Some(pin) => {
            let start = time.nearest(pin.start);
            let run = Span::new(
                start,
                pin.end.map_or(start + mode.shortest, |it| time.nearest(it)),
            );
            if !(mode.shortest..=mode.longest).contains(&run.length()) {
                return Some(format!(
                    "it cannot last the {} that its pin asks",
                    source.length(run.length())
                ));
            }
            if !windows().any(|window| window.and(run) == run) {
                return Some("it lies outside its windows".into());
            }
            run.to
        }
        None => {
            let Some(widest) = windows().min_by_key(|window| -window.length()) else {
                return Some("its windows and the task's never overlap".into());
            };
            let Some(first) = windows().find(|window| window.length() >= mode.shortest) else {
                let (window, needed) = (source.span(widest), source.length(mode.shortest));
                return Some(format!(
                    "its longest window, {window}, is shorter than the {needed} that it needs"
                ));
            };
            first.from + mode.shortest
        }
    };
    let horizon = time.limit(source.scenario.horizon);
    (first_end > horizon).then(|| format!("it cannot end by the horizon, {}", source.time(horizon)))
}
