//! Each task follows its predecessors, by a lag within its bounds.

use super::fault::Fault;
use super::sheet::Sheet;
use crate::scenario::{Link, Timing};

pub(super) fn check(sheet: &Sheet, links: &[Link], faults: &mut Vec<Fault>) {
    for &Link {
        before,
        after,
        timing,
        ..
    } in links
    {
        let Timing { lag, max_lag, .. } = timing;
        let lag = lag.unwrap_or_default();
        let Some(second) = sheet.entries[after.index()].filter(|it| !it.has_started) else {
            continue;
        };
        let name = sheet.scenario.task_name(before);
        let Some(first) = sheet.entries[before.index()].filter(|it| !it.has_failed) else {
            let message = format!("is placed, but its predecessor {name} is not");
            faults.push(sheet.fault(after, message).for_lack_of_others());
            continue;
        };
        let (first, second) = (first.placement, second.placement);
        let wait = sheet.run(second)[0] - sheet.run(first)[1];
        let rule = match max_lag {
            _ if wait < sheet.time(lag) => format!("at least {lag}"),
            Some(max_lag) if wait > sheet.time(max_lag) => format!("at most {max_lag}"),
            _ => continue,
        };
        let (start, end) = (
            sheet.scenario.instant_text(second.start),
            sheet.scenario.instant_text(first.end),
        );
        let message = format!("starts at {start}, not {rule} after {name} ends at {end}");
        faults.push(sheet.fault(after, message));
    }
}
