//! The order of a plan's events: by exact time, and within an instant the ends, then the ends of
//! teardowns, the tasks of no length, the starts of setups, and the starts. Among the ends, the tasks
//! of no length or the starts, predecessors go first. Other ties go by the order of definition.

use std::{cmp::Reverse, collections::BinaryHeap};

use super::margins::{MarginEvent, SETUP_START};
use crate::{
    event::Time,
    plan::Placement,
    scenario::{Decimal, Edge, Link, Scenario, TaskId},
};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Turn {
    End,
    Release,
    Instantaneous,
    Setup,
    Start,
}

impl Turn {
    /// Whether a link orders two tasks that have this turn of one instant.
    fn heeds(self, link: &Link) -> bool {
        let edges = (link.timing.from, link.timing.to);
        link.is_required
            && match self {
                Self::End => edges == (Edge::End, Edge::End),
                Self::Instantaneous => true,
                Self::Start => edges == (Edge::Start, Edge::Start),
                Self::Release | Self::Setup => false,
            }
    }
}

/// Which of a task's events a mark stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Subject {
    Start,
    End,
    /// Its place among the task's pending setups and teardowns.
    Margin(u32),
}

/// One event of a task. Marks compare field by field.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Mark {
    pub time: Time,
    /// Tells apart the times that round to one double.
    pub exact: Decimal,
    turn: Turn,
    pub task: TaskId,
    pub subject: Subject,
}

impl Mark {
    pub fn new(task: TaskId, edge: Edge, run: Placement, time: Time) -> Self {
        let (exact, turn) = match edge {
            _ if run.start == run.end => (run.start, Turn::Instantaneous),
            Edge::Start => (run.start, Turn::Start),
            Edge::End => (run.end, Turn::End),
        };
        Self {
            time,
            exact,
            turn,
            task,
            subject: [Subject::Start, Subject::End][edge as usize],
        }
    }

    /// No mark of that time comes before it.
    pub fn first_at(time: Time) -> Self {
        Self {
            time,
            exact: Decimal::ZERO,
            turn: Turn::End,
            task: TaskId(0),
            subject: Subject::Start,
        }
    }

    pub fn is_edge(&self) -> bool {
        !matches!(self.subject, Subject::Margin(_))
    }

    pub fn of_margin(task: TaskId, index: usize, event: &MarginEvent) -> Self {
        Self {
            time: event.time,
            exact: event.boundary.1,
            turn: match event.kind {
                SETUP_START => Turn::Setup,
                _ => Turn::Release,
            },
            task,
            subject: Subject::Margin(index as u32),
        }
    }
}

pub(super) fn sort(marks: &mut [Mark], scenario: &Scenario) {
    marks.sort_unstable();
    for group in marks.chunk_by_mut(|a, b| (a.exact, a.turn) == (b.exact, b.turn)) {
        let leads = |mark: &Mark| scenario.outgoing(mark.task).any(|it| mark.turn.heeds(it));
        if group.len() > 1 && group.iter().any(leads) {
            put_predecessors_first(group, scenario);
        }
    }
}

/// Whether a link's second task starts only once its first has ended.
pub(super) fn is_sequential(link: &Link) -> bool {
    let timing = link.timing;
    link.is_required
        && (timing.from, timing.to) == (Edge::End, Edge::Start)
        && timing.lag.is_some_and(|lag| !lag.is_negative())
}

/// Reorders the sorted marks of one turn of an instant.
fn put_predecessors_first(marks: &mut [Mark], scenario: &Scenario) {
    let tasks: Vec<&[Mark]> = marks.chunk_by(|a, b| a.task == b.task).collect();
    let successors = |place: usize| {
        let links = scenario
            .outgoing(tasks[place][0].task)
            .filter(|it| marks[0].turn.heeds(it));
        links.filter_map(|link| {
            tasks
                .binary_search_by_key(&link.after, |it| it[0].task)
                .ok()
        })
    };
    let mut blockers = vec![0_u32; tasks.len()];
    for after in (0..tasks.len()).flat_map(successors) {
        blockers[after] += 1;
    }
    let free = (0..tasks.len()).filter(|&place| blockers[place] == 0);
    let mut ready: BinaryHeap<_> = free.map(Reverse).collect();
    let mut ordered = Vec::with_capacity(marks.len());
    while let Some(Reverse(place)) = ready.pop() {
        ordered.extend_from_slice(tasks[place]);
        for after in successors(place) {
            blockers[after] -= 1;
            if blockers[after] == 0 {
                ready.push(Reverse(after));
            }
        }
    }
    marks.copy_from_slice(&ordered);
}
