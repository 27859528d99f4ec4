//! What a task's links have against it: lags that contradict each other, or the tasks that confine
//! it to times at which it has no room.

use std::cell::Cell;

use crate::plan::constraint::Temporal;
use crate::plan::network::{Cycle, Member, Network};
use crate::plan::schedule::Schedule;
use crate::plan::slot::Limits;
use crate::plan::source::Source;
use crate::plan::time::{DAWN, Span};

/// A cycle is written with no more tasks than this.
const LONGEST_CYCLE: usize = 8;
/// A search for a cycle may take so many steps even when those that all tasks share are spent.
const FEWEST_STEPS: usize = 1000;

/// Names a cycle of lags through an unplaced task, if that is why its links allow it no run.
pub(super) fn contradiction(
    source: Source,
    schedule: &Schedule,
    task: usize,
    shared_steps: &Cell<usize>,
) -> Option<String> {
    let (problem, Limits { starts, ends, .. }) = (schedule.problem(), schedule.beside_placed(task));
    let possible =
        Span::new(ends.from - starts.to, ends.to - starts.from).and(problem.lengths(task));
    [starts, ends, possible].iter().find(|it| it.length() < 0)?;
    // A cycle whose other tasks are all placed says most.
    let mut cycle = [false, true].into_iter().find_map(|counts_unplaced| {
        let member = |other: usize| {
            let earliest = match schedule.slot(other) {
                Some(slot) => slot.run,
                None if other == task => Span::new(starts.from, ends.from),
                None => counts_unplaced.then_some(Span::new(DAWN, DAWN))?,
            };
            Some(Member::new(problem, other, earliest))
        };
        let neighbours = problem.links(task).map(|link| link.task);
        let placed = neighbours.filter(|&it| schedule.slot(it).is_some());
        let mut network = Network::from(problem, member, placed.chain([task]));
        network.steps_left = shared_steps.get().max(FEWEST_STEPS);
        let cycle = std::iter::from_fn(|| network.next_cycle()).find(|it| it.tasks.contains(&task));
        shared_steps.set(network.steps_left);
        cycle
    })?;
    let own = cycle.tasks.iter().position(|&it| it == task)?;
    cycle.tasks.rotate_left(own);
    let described = describe(source, &cycle);
    if cycle.tasks[1..]
        .iter()
        .all(|&it| schedule.slot(it).is_some())
    {
        return Some(described);
    }
    // Only the tasks that are placed are in its way.
    let demands = Vec::from_iter((problem.constraints.temporal).demands(task, schedule.edges()));
    Some(format!(
        "{}; and {described}",
        Temporal::explain_demands(source, &demands)?
    ))
}

fn describe(source: Source, Cycle { tasks, excess }: &Cycle) -> String {
    let name = |&task: &usize| source.task(task).name.to_string();
    let mut names = Vec::from_iter(tasks.iter().take(LONGEST_CYCLE).map(name));
    if tasks.len() > LONGEST_CYCLE {
        names[LONGEST_CYCLE - 2] = format!("{} more", tasks.len() - LONGEST_CYCLE + 1);
        names[LONGEST_CYCLE - 1] = name(&tasks[tasks.len() - 1]);
    }
    let (excess, first) = (source.length(*excess), &names[0]);
    let names = names.join(", ");
    format!("the lags round the cycle {names}, {first} contradict each other by {excess}")
}
