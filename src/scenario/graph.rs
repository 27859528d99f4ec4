//! The precedences as a graph: neighbours, an order that respects them, and cycles.
//!
//! Nothing here recurses, so a chain may be of any length.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::{Precedence, Scenario, TaskId};

impl Scenario {
    /// The precedences that lead to a task.
    pub(crate) fn incoming(&self, task: TaskId) -> impl Iterator<Item = &Precedence> {
        self.tasks[task]
            .incoming
            .iter()
            .map(|&place| &self.precedences[place as usize])
    }

    /// The precedences that lead from a task.
    pub(crate) fn outgoing(&self, task: TaskId) -> impl Iterator<Item = &Precedence> {
        self.tasks[task]
            .outgoing
            .iter()
            .map(|&place| &self.precedences[place as usize])
    }

    /// Every task after its predecessors; of those that could come next, the first defined.
    pub(crate) fn topological_order(&self) -> Vec<TaskId> {
        if !self.has_backward_precedence {
            return self.tasks.ids().collect();
        }
        let mut waiting: Vec<usize> = self.tasks.iter().map(|task| task.incoming.len()).collect();
        let sources = self.tasks.ids().filter(|task| waiting[task.index()] == 0);
        let mut ready: BinaryHeap<_> = sources.map(Reverse).collect();
        let mut order = Vec::with_capacity(waiting.len());
        while let Some(Reverse(task)) = ready.pop() {
            order.push(task);
            for &Precedence { after, .. } in self.outgoing(task) {
                waiting[after.index()] -= 1;
                if waiting[after.index()] == 0 {
                    ready.push(Reverse(after));
                }
            }
        }
        order
    }
}
