//! Each task has the length that it should, within its windows.

use super::fault::Fault;
use super::sheet::Sheet;
use crate::plan::outcome::Placement;
use crate::scenario::{Task, TaskId, TaskOption};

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
        mandatory: _,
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
            sheet.shown(end - start)
        ));
    }
    let runs = |how: &str| format!("runs from {} to {}, {how}", placement.start, placement.end);
    if start < 0 {
        broken.push(runs("before time 0"));
    } else if !sheet.covers(windows, start, end) {
        broken.push(runs("outside its windows"));
    }
    if let Some(TaskOption {
        name,
        duration: _,
        windows,
        requirements: _,
    }) = option
        && !sheet.covers(windows, start, end)
    {
        broken.push(runs(&format!("outside the windows of option {name}")));
    }
    broken
}
