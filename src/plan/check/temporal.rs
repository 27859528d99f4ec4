//! A task is placed only with its predecessors, and linked tasks keep to their lags.

use super::fault::Fault;
use super::sheet::Sheet;
use crate::plan::outcome::Placement;
use crate::scenario::{Decimal, Edge, Link, TaskId, Timing};

pub(super) fn check(sheet: &Sheet, links: &[Link], faults: &mut Vec<Fault>) {
    faults.extend(links.iter().filter_map(|&link| broken(sheet, link)));
}

fn broken(sheet: &Sheet, link: Link) -> Option<Fault> {
    let Link {
        before,
        after,
        timing:
            Timing {
                from,
                to,
                lag,
                max_lag,
            },
        is_required,
    } = link;
    let counted = |task: TaskId| sheet.entries[task.index()].filter(|it| !it.has_failed);
    let (second, name) = (counted(after)?, sheet.scenario.task_name(before));
    let Some(first) = counted(before) else {
        return (is_required && !second.has_started).then(|| {
            let message = format!("is placed, but its predecessor {name} is not");
            sheet.fault(after, message).for_lack_of_others()
        });
    };
    if first.has_started && second.has_started {
        return None;
    }
    let wait = sheet.run(second.placement)[to as usize] - sheet.run(first.placement)[from as usize];
    let rule = match (lag, max_lag) {
        (Some(lag), _) if wait < sheet.time(lag) => bound(lag, ["least", "most"]),
        (_, Some(max_lag)) if wait > sheet.time(max_lag) => bound(max_lag, ["most", "least"]),
        _ => return None,
    };
    let passes = |placement: Placement, edge: Edge| {
        let time = [placement.start, placement.end][edge as usize];
        format!("{}s at {}", edge.word(), sheet.scenario.instant_text(time))
    };
    let (theirs, its) = (passes(first.placement, from), passes(second.placement, to));
    let mut fault = sheet.fault(after, format!("{its}, not {rule} {name} {theirs}"));
    // Only the task that waits can still be moved.
    fault.task = Some(if second.has_started { before } else { after });
    Some(fault)
}

/// A lag in words, in which "at least -5 after" is "at most 5 before".
fn bound(lag: Decimal, [if_after, if_before]: [&str; 2]) -> String {
    match lag.is_negative() {
        true => format!("at {if_before} {} before", Decimal::ZERO.minus(lag)),
        false => format!("at {if_after} {lag} after"),
    }
}
