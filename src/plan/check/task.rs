//! Each task has the length that it should, within its windows, on the time step and at its pin.

use super::fault::Fault;
use super::sheet::Sheet;
use crate::plan::outcome::Placement;
use crate::scenario::{Pin, Task, TaskId, TaskOption};

pub(super) fn check(sheet: &Sheet, faults: &mut Vec<Fault>) {
    for (id, entry) in sheet.placed().filter(|(_, entry)| !entry.has_started) {
        let messages = broken(sheet, id, entry.placement).into_iter();
        faults.extend(messages.map(|message| sheet.fault(id, message)));
    }
}

fn broken(sheet: &Sheet, id: TaskId, placement: Placement) -> Vec<String> {
    // Every field is named, so that a new kind of rule cannot go unchecked.
    let Task {
        name: _,
        duration,
        min_duration,
        priority: _,
        due: _,
        physics: _, // See `level`, `state` and `motion`.
        mandatory: _,
        needs_option,
        pin,
        windows,
        requirements: _, // See `cumulative`.
        changes: _,      // See `reservoir`.
        options,
        attributes: _,
        incoming: _, // See `temporal`.
        outgoing: _,
    } = &sheet.scenario.tasks[id];
    let Some([start, end]) = sheet.near_run(placement) else {
        return vec!["has a time too far from the epoch to check".into()];
    };
    let (option, mut broken) = (placement.option.map(|it| &options[it]), Vec::new());
    let longest = option.and_then(|it| it.duration).unwrap_or(*duration);
    let shortest = min_duration.unwrap_or(longest);
    if !(sheet.time(shortest)..=sheet.time(longest)).contains(&(end - start)) {
        let due = match shortest == longest {
            true => longest.to_string(),
            false => format!("{shortest} to {longest}"),
        };
        broken.push(format!(
            "lasts {}, but must last {due}",
            sheet.length(end - start)
        ));
    }
    let at = |time| sheet.scenario.instant_text(time);
    let runs = |how: &str| {
        format!(
            "runs from {} to {}, {how}",
            at(placement.start),
            at(placement.end)
        )
    };
    if let Some(horizon) = sheet.scenario.horizon.filter(|&it| end > sheet.time(it)) {
        broken.push(runs(&format!("past the horizon, {}", at(horizon))));
    }
    // A grid that has to round the step cannot keep to it.
    if let Some(step) = sheet
        .scenario
        .time_step
        .filter(|it| it.places() <= sheet.grids.time.places)
        && [start, end].iter().any(|time| time % sheet.time(step) != 0)
    {
        broken.push(runs(&format!("off the time step of {step}")));
    }
    if *needs_option && option.is_none() {
        broken.push("needs an option, and has none".into());
    }
    if let Some(&Pin {
        start: from,
        end: to,
        option: pinned,
    }) = pin.as_deref()
    {
        if start != sheet.time(from) || to.is_some_and(|to| end != sheet.time(to)) {
            let to = to.map_or(String::new(), |to| format!(" to {}", at(to)));
            broken.push(runs(&format!("but is pinned at {}{to}", at(from))));
        }
        if let Some(pinned) = pinned.filter(|&it| Some(it) != placement.option) {
            broken.push(format!("is pinned to option {}", options[pinned].name));
        }
    }
    if start < 0 {
        broken.push(runs(
            sheet
                .scenario
                .date
                .map_or("before time 0", |_| "before the epoch"),
        ));
    } else if !sheet.covers(windows, start, end) {
        broken.push(runs("outside its windows"));
    }
    if let Some(TaskOption {
        name,
        duration: _,
        windows,
        requirements: _,
        changes: _,
        physics: _,
        priority: _,
    }) = option
        && !sheet.covers(windows, start, end)
    {
        broken.push(runs(&format!("outside the windows of option {name}")));
    }
    broken
}
