//! The order of starts and ends: by exact time, and within an instant the ends, then the tasks of
//! no length (predecessors first), then the starts. Ties go by the order of definition.

use std::{cmp::Reverse, collections::BinaryHeap};

use crate::{
    event::Time,
    plan::Placement,
    scenario::{Decimal, Edge, Scenario, TaskId},
};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Turn {
    End,
    Instantaneous,
    Start,
}

/// One edge of a task. Marks compare field by field.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Mark {
    pub time: Time,
    /// Tells apart the times that round to one double.
    pub exact: Decimal,
    turn: Turn,
    pub task: TaskId,
    is_end: bool,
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
            is_end: edge == Edge::End,
        }
    }

    pub fn edge(self) -> Edge {
        if self.is_end { Edge::End } else { Edge::Start }
    }
}

pub(super) fn sort(marks: &mut [Mark], scenario: &Scenario) {
    marks.sort_unstable();
    for group in marks.chunk_by_mut(|a, b| (a.exact, a.turn) == (b.exact, b.turn)) {
        if group[0].turn == Turn::Instantaneous && group.len() > 1 {
            put_predecessors_first(group, scenario);
        }
    }
}

/// Reorders the sorted marks of one instant's tasks of no length.
fn put_predecessors_first(marks: &mut [Mark], scenario: &Scenario) {
    let tasks: Vec<&[Mark]> = marks.chunk_by(|a, b| a.task == b.task).collect();
    let successors = |place: usize| {
        let links = scenario.outgoing(tasks[place][0].task);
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
