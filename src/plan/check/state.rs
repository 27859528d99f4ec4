//! A resource is in one state at a time, and has the time that it takes to change.

use super::fault::Fault;
use super::sheet::Sheet;
use crate::scenario::{ANY_STATE, Decimal, Resource, TaskId, Transitions};

#[derive(Clone, Copy)]
struct Hold<'a> {
    from: i128,
    to: i128,
    task: TaskId,
    has_started: bool,
    state: &'a str,
}

/// A hold that comes too soon for its resource to have left another state.
struct Clash<'a> {
    hold: Hold<'a>,
    old_state: &'a str,
    /// The hold just before it, and the earlier one that ends last. The initial state has neither.
    earlier: Option<[Hold<'a>; 2]>,
    needed: Decimal,
}

pub(super) fn check(sheet: &Sheet, resources: &[Resource], faults: &mut Vec<Fault>) {
    let mut by_resource = vec![Vec::new(); resources.len()];
    for (task, entry, run) in sheet.runs() {
        for (requirement, state) in sheet.way(task, entry).states() {
            let [from, to] = sheet.with_margins(run, requirement);
            by_resource[requirement.resource.index()].push(Hold {
                from,
                to,
                task,
                has_started: entry.has_started,
                state,
            });
        }
    }
    for (resource, mut holds) in resources.iter().zip(by_resource) {
        // The sort is stable, so holds that tie stay in the order of the file.
        holds.sort_by_key(|hold| (hold.from, hold.to));
        let started = holds.iter().copied().filter(|hold| hold.has_started);
        let excused = clashes(sheet, &resource.transitions, started);
        for clash in clashes(sheet, &resource.transitions, holds.into_iter()) {
            if !excused.iter().any(|it| it.hold.task == clash.hold.task) {
                faults.extend(fault(sheet, &resource.name, &clash));
            }
        }
    }
}

fn clashes<'a>(
    sheet: &Sheet,
    transitions: &'a Transitions,
    holds: impl Iterator<Item = Hold<'a>>,
) -> Vec<Clash<'a>> {
    let Transitions { initial, times: _ } = transitions;
    let (mut found, mut earlier) = (Vec::new(), None::<[Hold; 2]>);
    for hold in holds {
        let old_state = earlier.map(|[last, _]| last.state).or(initial.as_deref());
        if let Some(old_state) = old_state.filter(|&it| it != hold.state) {
            let needed = time_to_change(transitions, old_state, hold.state);
            if hold.from < free_from(earlier) + sheet.time(needed) {
                found.push(Clash {
                    hold,
                    old_state,
                    earlier,
                    needed,
                });
            }
        }
        let longest = earlier.map(|it| it[1]).filter(|it| it.to > hold.to);
        earlier = Some([hold, longest.unwrap_or(hold)]);
    }
    found
}

fn free_from(earlier: Option<[Hold; 2]>) -> i128 {
    earlier.map_or(0, |[_, longest]| longest.to.max(0))
}

fn time_to_change(transitions: &Transitions, old: &str, new: &str) -> Decimal {
    let pairs = [old, ANY_STATE].map(|old| [(old, new), (old, ANY_STATE)]);
    let mut pairs = pairs.into_iter().flatten();
    (pairs.find_map(|(old, new)| transitions.given(old, new))).unwrap_or_default()
}

/// `None` if all its tasks have started.
fn fault(sheet: &Sheet, resource: &str, clash: &Clash) -> Option<Fault> {
    let Clash {
        hold,
        old_state,
        earlier,
        needed,
    } = *clash;
    let mut involved = [hold].into_iter().chain(earlier.into_iter().flatten());
    let waiting = involved.find(|it| !it.has_started)?.task;
    let (state, free) = (hold.state, free_from(earlier));
    let (from, until) = (sheet.shown(hold.from), sheet.shown(free));
    let mut message = format!("needs {resource} in {state} from {from}, but ");
    message += &match earlier {
        Some([_, longest]) => {
            let other = sheet.scenario.task_name(longest.task);
            format!("{other} holds it in {} until {until}", longest.state)
        }
        None => format!("it begins in {old_state}"),
    };
    if !needed.is_zero() {
        let ready = sheet.shown(free + sheet.time(needed));
        message += &format!(", and the change from {old_state} takes {needed}, until {ready}");
    }
    let mut fault = sheet.fault(hold.task, message);
    fault.task = Some(waiting);
    // The way through a third state may be quicker, but there is none within one task.
    let is_alone = earlier.is_some_and(|[last, _]| last.task == hold.task);
    Some(match hold.from >= free && !is_alone {
        true => fault.for_lack_of_others(),
        false => fault,
    })
}
