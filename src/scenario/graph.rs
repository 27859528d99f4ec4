//! The precedences as a graph: neighbours, paths and cycles.
//!
//! Nothing here recurses, so a chain may be of any length.

use std::collections::hash_map::Entry;
use std::collections::{HashMap, VecDeque};

use super::{Link, Scenario, TaskId};

impl Scenario {
    /// The precedences and spacings that lead to a task.
    pub(crate) fn incoming(&self, task: TaskId) -> impl Iterator<Item = &Link> {
        self.tasks[task]
            .incoming
            .iter()
            .map(|&place| &self.links[place as usize])
    }

    /// The precedences and spacings that lead from a task.
    pub(crate) fn outgoing(&self, task: TaskId) -> impl Iterator<Item = &Link> {
        self.tasks[task]
            .outgoing
            .iter()
            .map(|&place| &self.links[place as usize])
    }

    /// Adds a checked link. The caller sees to it that no cycle of precedences remains.
    pub(super) fn link(&mut self, link: Link) {
        let place = self.links.len() as u32;
        self.tasks[link.before].outgoing.push(place);
        self.tasks[link.after].incoming.push(place);
        self.has_backward_precedence |= link.is_required && link.after <= link.before;
        self.links.push(link);
    }

    /// The tasks on some chain of precedences, both ends included.
    ///
    /// It searches from both ends in turn and stops when either side runs out, so that growing a
    /// graph at either end, or joining a small one to a large one, costs little.
    pub(super) fn path(&self, from: TaskId, to: TaskId) -> Option<Vec<TaskId>> {
        if from == to {
            return Some(vec![from]);
        }
        if to < from && !self.has_backward_precedence {
            return None;
        }
        let successors = |task| {
            self.outgoing(task)
                .filter(|it| it.is_required)
                .map(|it| it.after)
        };
        let predecessors = |task| {
            self.incoming(task)
                .filter(|it| it.is_required)
                .map(|it| it.before)
        };
        let (mut forward, mut backward) =
            (Search::new(from, successors), Search::new(to, predecessors));
        let meeting = loop {
            let ahead = forward.step()?;
            if backward.came_from.contains_key(&ahead) {
                break ahead;
            }
            let behind = backward.step()?;
            if forward.came_from.contains_key(&behind) {
                break behind;
            }
        };
        let mut path: Vec<_> = forward.way_back(meeting).collect();
        path.reverse();
        path.extend(backward.way_back(meeting).skip(1));
        Some(path)
    }

    /// Cycles that share no task, as many as break them all, in linear time. Each comes with the
    /// place of the precedence that closed it, and begins at that precedence's `after`.
    pub(super) fn cycles(&self) -> Vec<(usize, Vec<TaskId>)> {
        #[derive(Clone, Copy)]
        enum Mark {
            New,
            AtDepth(usize),
            Done,
        }
        if !self.has_backward_precedence {
            return Vec::new();
        }
        let mut marks = vec![Mark::New; self.tasks.len()];
        let mut cycles = Vec::new();
        // Each task on the way down, and how many of its precedences have been followed.
        let mut stack: Vec<(TaskId, usize)> = Vec::new();
        for root in self.tasks.ids() {
            if let Mark::New = marks[root.index()] {
                marks[root.index()] = Mark::AtDepth(0);
                stack.push((root, 0));
            }
            while let Some((task, followed)) = stack.last_mut() {
                let Some(&place) = self.tasks[*task].outgoing.get(*followed) else {
                    marks[task.index()] = Mark::Done;
                    stack.pop();
                    continue;
                };
                *followed += 1;
                let Link {
                    after: next,
                    is_required: true,
                    ..
                } = self.links[place as usize]
                else {
                    continue;
                };
                match marks[next.index()] {
                    Mark::New => {
                        marks[next.index()] = Mark::AtDepth(stack.len());
                        stack.push((next, 0));
                    }
                    Mark::AtDepth(depth) => {
                        let (mut cycle, mut closing) = (Vec::new(), (0, 0));
                        for (task, followed) in stack.drain(depth..) {
                            marks[task.index()] = Mark::Done;
                            cycle.push(task);
                            closing =
                                closing.max((self.tasks[task].outgoing[followed - 1], cycle.len()));
                        }
                        cycle.rotate_left(closing.1);
                        cycles.push((closing.0 as usize, cycle));
                    }
                    Mark::Done => {}
                }
            }
        }
        cycles
    }

    pub(super) fn describe_cycle(&self, cycle: &[TaskId]) -> String {
        let round = cycle.iter().chain(cycle.first());
        let names: Vec<_> = round.map(|&task| self.task_name(task)).collect();
        format!("the precedences form a cycle: {}", names.join(" -> "))
    }
}

/// A breadth-first search that follows one precedence a step.
struct Search<F, I> {
    neighbours: F,
    queue: VecDeque<(TaskId, I)>,
    came_from: HashMap<TaskId, Option<TaskId>>,
}

impl<F: Fn(TaskId) -> I, I: Iterator<Item = TaskId>> Search<F, I> {
    fn new(start: TaskId, neighbours: F) -> Self {
        Self {
            queue: [(start, neighbours(start))].into(),
            came_from: [(start, None)].into(),
            neighbours,
        }
    }

    /// The task reached, or `None` once there is nothing left to follow.
    fn step(&mut self) -> Option<TaskId> {
        loop {
            let (task, rest) = self.queue.front_mut()?;
            let Some(next) = rest.next() else {
                self.queue.pop_front();
                continue;
            };
            if let Entry::Vacant(entry) = self.came_from.entry(next) {
                entry.insert(Some(*task));
                self.queue.push_back((next, (self.neighbours)(next)));
            }
            return Some(next);
        }
    }

    fn way_back(&self, task: TaskId) -> impl Iterator<Item = TaskId> {
        std::iter::successors(Some(task), |task| self.came_from[task])
    }
}
