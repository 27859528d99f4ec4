//! The links of some tasks as a simple temporal network (Dechter, Meiri and Pearl, 1991): a node for
//! each start and each end, and an arc for each least distance between two.
//!
//! Longest paths give the earliest times. A cycle of positive length shows that its tasks cannot all
//! be placed, whatever their windows. Both are found by Bellman and Ford's method with Tarjan's
//! subtree disassembly, which sees a cycle as soon as it closes. Only nodes that are reached cost
//! anything.

use std::collections::VecDeque;

use foldhash::{HashMap, HashSet};

use super::problem::Problem;
use super::time::{DAWN, FOREVER, Span, Ticks};
use crate::scenario::Edge;

/// A search of the whole network gives up after so many steps for each task and each link.
const STEPS_EACH: usize = 200;

/// A task, and whether this is its end and not its start.
type Node = (usize, bool);

fn node(task: usize, edge: Edge) -> Node {
    (task, edge == Edge::End)
}

/// What is known of a task that belongs to the network.
#[derive(Clone, Copy)]
pub(super) struct Member {
    /// Its least and its greatest length.
    pub lengths: Span,
    /// It starts and ends no earlier than this.
    pub earliest: Span,
}

impl Member {
    /// Of any length that its modes allow.
    pub fn new(problem: &Problem, task: usize, earliest: Span) -> Self {
        let lengths = problem.lengths(task);
        Self { lengths, earliest }
    }
}

/// Tasks whose lags contradict each other. Each pushes the next, and the last pushes the first.
pub(super) struct Cycle {
    pub tasks: Vec<usize>,
    /// By how much, in one round.
    pub excess: Ticks,
}

/// A node in the tree of longest paths.
struct Label {
    time: Ticks,
    parent: Option<Node>,
    /// Some may have found another parent since.
    children: Vec<Node>,
    /// Whether its arcs have yet to be followed from this time.
    is_due: bool,
}

pub(super) struct Network<'p, M> {
    problem: &'p Problem,
    member: M,
    labels: HashMap<Node, Label>,
    queue: VecDeque<Node>,
    /// The tasks of the cycles found so far, which count no more.
    removed: HashSet<usize>,
    /// When these run out, no more cycles are found, and the times are only lower bounds.
    pub steps_left: usize,
}

impl<'p, M: Fn(usize) -> Option<Member>> Network<'p, M> {
    /// Paths begin at the `sources`. Arcs between other members are taken to hold as they are.
    pub fn from(problem: &'p Problem, member: M, sources: impl Iterator<Item = usize>) -> Self {
        let mut network = Self {
            problem,
            member,
            labels: HashMap::default(),
            queue: VecDeque::new(),
            removed: HashSet::default(),
            steps_left: ample_steps(problem),
        };
        for source in sources.flat_map(|task| [(task, false), (task, true)]) {
            if let Some(label) = network.label(source) {
                label.is_due = true;
                network.queue.push_back(source);
            }
        }
        network
    }

    pub fn of(problem: &'p Problem, member: M) -> Self {
        Self::from(problem, member, 0..problem.tasks.len())
    }

    /// The latest of the earliest times that have been found.
    pub fn finish(&self) -> Ticks {
        self.labels.values().map(|it| it.time).fold(0, Ticks::max)
    }

    /// Follows arcs until they all hold, or until a cycle closes. No two cycles share a task.
    pub fn next_cycle(&mut self) -> Option<Cycle> {
        while let Some(from) = self.queue.pop_front() {
            let Some(label) = self.label(from).filter(|it| it.is_due) else {
                continue;
            };
            label.is_due = false;
            let time = label.time;
            for (to, distance) in arcs(self.problem, from, (self.member)(from.0)?.lengths) {
                self.steps_left = self.steps_left.checked_sub(1)?;
                if let Some(cycle) = self.relax(from, to, FOREVER.min(time + distance)) {
                    self.removed.extend(&cycle.tasks);
                    return Some(cycle);
                }
            }
        }
        None
    }

    /// `None` for a task that does not count.
    fn label(&mut self, (task, is_end): Node) -> Option<&mut Label> {
        let member = (self.member)(task).filter(|_| !self.removed.contains(&task))?;
        let Span { from, to } = member.earliest;
        Some(self.labels.entry((task, is_end)).or_insert(Label {
            time: if is_end { to } else { from },
            parent: None,
            children: Vec::new(),
            is_due: false,
        }))
    }

    /// Has a node come no earlier than `time`, because of its new `parent`.
    fn relax(&mut self, parent: Node, node: Node, time: Ticks) -> Option<Cycle> {
        let excess = Some(time - self.label(node)?.time).filter(|&it| it > 0)?;
        let subtree = self.take_subtree(node);
        let cycle = subtree.contains(&parent).then(|| {
            let above = |at: &Node| self.labels[at].parent.filter(|_| *at != node);
            let path = std::iter::successors(Some(parent), above);
            let mut seen = HashSet::default();
            let mut tasks = Vec::from_iter(path.map(|it| it.0).filter(|&it| seen.insert(it)));
            tasks.reverse();
            Cycle { tasks, excess }
        });
        // What hung on the node will be raised in turn, and can wait for that, unless the node goes.
        for below in subtree {
            let label = self.labels.get_mut(&below)?;
            (label.parent, label.is_due) = (None, cycle.is_some());
            self.queue.extend(cycle.is_some().then_some(below));
        }
        if cycle.is_none() {
            let label = self.labels.get_mut(&node)?;
            (label.time, label.parent, label.is_due) = (time, Some(parent), true);
            self.labels.get_mut(&parent)?.children.push(node);
            self.queue.push_back(node);
        }
        cycle
    }

    /// A node and all that hang on it. They keep their parents, but forget their children.
    fn take_subtree(&mut self, root: Node) -> Vec<Node> {
        let (mut subtree, mut next) = (vec![root], 0);
        while let Some(&node) = subtree.get(next) {
            let label = self.labels.get_mut(&node).expect("it has been reached");
            let children = std::mem::take(&mut label.children).into_iter();
            subtree.extend(children.filter(|it| self.labels[it].parent == Some(node)));
            next += 1;
        }
        subtree
    }
}

/// Enough for a search of the whole network, unless that is made to be slow.
pub(super) fn ample_steps(problem: &Problem) -> usize {
    STEPS_EACH * (problem.tasks.len() + problem.constraints.temporal.predecessors.total())
}

/// The nodes that come at least some distance after this one, which may be negative.
fn arcs(problem: &Problem, from: Node, lengths: Span) -> impl Iterator<Item = (Node, Ticks)> {
    let (task, is_end) = from;
    let across = if is_end { -lengths.to } else { lengths.from };
    let forward = (problem.successors(task).iter())
        .filter(move |link| node(task, link.from) == from)
        .map(|link| (node(link.task, link.to), link.lag));
    let backward = (problem.predecessors(task).iter())
        .filter(move |link| node(task, link.to) == from)
        .map(|link| (node(link.task, link.from), -link.max_lag));
    (forward.chain(backward).chain([((task, !is_end), across)])).filter(|arc| arc.1 > DAWN)
}

/// Cycles among the `wanted` tasks, of which no two share a task.
pub(super) fn cycles(problem: &Problem, wanted: &[bool]) -> Vec<Vec<usize>> {
    let member = |task: usize| {
        let is_linked = problem.links(task).next().is_some();
        (wanted[task] && is_linked).then(|| Member::new(problem, task, Span::new(0, 0)))
    };
    let mut network = Network::of(problem, member);
    std::iter::from_fn(|| Some(network.next_cycle()?.tasks)).collect()
}
