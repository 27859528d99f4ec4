//! Tightens windows through the lags, forward and backward, for tasks that are all to be placed.

use super::network;
use super::problem::Problem;
use super::room::Room;
use super::slot::Limits;
use super::time::{Span, Ticks};

/// Long chains settle in one pass each way. Only a cycle of lags, or many windows, needs more.
const MOST_PASSES: usize = 12;

pub(super) struct Propagation {
    /// By task, limits that hold in any plan that places all the wanted tasks.
    pub limits: Vec<Limits>,
    /// Sets of wanted tasks that cannot all be placed. They share no task, and theirs are not
    /// tightened.
    pub contradictions: Vec<Vec<usize>>,
}

impl Propagation {
    /// `wanted` is by task, and includes whatever a wanted task needs. Each ends by the `deadline`.
    pub fn of(problem: &Problem, wanted: &[bool], deadline: Ticks) -> Self {
        let loosest = Limits::NONE.ending_by(deadline);
        let mut found = Self {
            limits: vec![loosest; wanted.len()],
            contradictions: Vec::new(),
        };
        let mut order = problem.order();
        order.retain(|&task| wanted[task]);
        // A task is stale until it has been looked at since its neighbours last changed.
        let (mut live, mut is_stale) = (wanted.to_vec(), wanted.to_vec());
        // Passes would have to go round a cycle until it reached the end of a window.
        if problem.constraints.temporal.has_general_links {
            for cycle in network::cycles(problem, wanted) {
                if live[cycle[0]] {
                    (found.contradictions).push(take_linked(problem, &mut live, cycle[0]));
                }
            }
        }
        for _ in 0..MOST_PASSES {
            for &task in &order {
                if !(live[task] && std::mem::take(&mut is_stale[task])) {
                    continue;
                }
                let Some(limits) = tightened(problem, &found.limits, &live, task) else {
                    let linked = take_linked(problem, &mut live, task);
                    linked.iter().for_each(|&it| found.limits[it] = loosest);
                    found.contradictions.push(linked);
                    continue;
                };
                if std::mem::replace(&mut found.limits[task], limits) != limits {
                    problem
                        .links(task)
                        .for_each(|link| is_stale[link.task] = true);
                }
            }
            order.reverse();
        }
        found
    }
}

/// `None` if the task has no room even alone.
fn tightened(problem: &Problem, all: &[Limits], live: &[bool], task: usize) -> Option<Limits> {
    let mut limits = all[task];
    for link in problem.predecessors(task).iter().filter(|it| live[it.task]) {
        link.follow(all[link.task].edge(link.from), &mut limits);
    }
    for link in problem.successors(task).iter().filter(|it| live[it.task]) {
        link.precede(all[link.task].edge(link.to), &mut limits);
    }
    let of_mode = |mode: usize| {
        let (shape, windows) = (&problem.modes[mode], &problem.windows[mode]);
        let first = Room::empty(problem).first_opening(task, mode, limits)?;
        let last_start = limits
            .starts
            .to
            .min(shape.last_start)
            .min(limits.ends.to - shape.shortest);
        let last = windows[..windows.partition_point(|it| it.from <= last_start)].last()?;
        let last_end = last.to.min(limits.ends.to).min(last_start + shape.longest);
        let starts = Span::new(first.span.from, last_start.min(last_end - shape.shortest));
        Some((
            starts,
            Span::new(first.earliest(first.shortest).run.to, last_end),
        ))
    };
    let hull = |a: (Span, Span), b: (Span, Span)| (a.0.hull(b.0), a.1.hull(b.1));
    let (starts, ends) = problem.modes_of(task).filter_map(of_mode).reduce(hull)?;
    Some(Limits {
        starts,
        ends,
        ..limits
    })
}

/// Takes out of `live` all that links connect to a task.
fn take_linked(problem: &Problem, live: &mut [bool], task: usize) -> Vec<usize> {
    let (mut linked, mut next) = (vec![task], 0);
    live[task] = false;
    while let Some(&task) = linked.get(next) {
        let others = problem.links(task).map(|link| link.task);
        linked.extend(others.filter(|&other| std::mem::take(&mut live[other])));
        next += 1;
    }
    linked
}
