//! A disjunctive graph: a way for each task and an order on each machine, with the longest paths
//! that follow from those.

use super::shop::{Hold, Shop};
use crate::plan::lists::Lists;
use crate::plan::time::Ticks;

/// An arc to or from `task`. One that is not in use leads to a dummy task past the last.
#[derive(Clone, Copy)]
pub(super) struct Arc {
    pub task: usize,
    pub lag: Ticks,
}

#[derive(Clone, Copy, Default)]
pub(super) struct Node {
    pub release: Ticks,
    pub length: Ticks,
    /// Its earliest end.
    pub end: Ticks,
    /// The longest path from its start to the finish.
    pub tail: Ticks,
}

impl Node {
    /// Its earliest start.
    pub fn head(&self) -> Ticks {
        self.end - self.length
    }
}

/// The arcs on one side of every task: first one for each hold, and then its precedences.
#[derive(Clone)]
pub(super) struct Arcs {
    arcs: Vec<Arc>,
    firsts: Vec<usize>,
}

impl Arcs {
    fn new(shop: &Shop, links: &Lists<(usize, Ticks)>) -> Self {
        let count = shop.ways_of.len();
        let unused = Arc {
            task: count,
            lag: 0,
        };
        let (mut arcs, mut firsts) = (Vec::new(), vec![0]);
        for task in 0..count {
            // With as many arcs for each task of a job shop, the loops over them are predictable.
            let padding = shop.width + usize::from(links[task].is_empty());
            arcs.extend(std::iter::repeat_n(unused, padding));
            arcs.extend(links[task].iter().map(|&(task, lag)| Arc { task, lag }));
            firsts.push(arcs.len());
        }
        Self { arcs, firsts }
    }

    #[inline(always)]
    pub fn of(&self, task: usize) -> &[Arc] {
        &self.arcs[self.firsts[task]..self.firsts[task + 1]]
    }

    /// The greatest of `path` over a task's arcs.
    #[inline(always)]
    fn longest(&self, task: usize, path: impl Fn(&Arc) -> Ticks) -> Ticks {
        match self.of(task) {
            [first, second] => path(first).max(path(second)),
            arcs => arcs.iter().map(path).max().unwrap_or(0),
        }
    }

    fn set(&mut self, task: usize, hold: usize, arc: Arc) {
        self.arcs[self.firsts[task] + hold] = arc;
    }
}

/// One of a task's holds, as it stands in a machine's sequence.
#[derive(Clone, Copy)]
pub(super) struct Entry {
    pub task: usize,
    /// Its place among the holds of the task's way.
    pub hold: usize,
    pub setup: Ticks,
    pub teardown: Ticks,
}

#[derive(Clone)]
pub(super) struct Graph {
    /// By task.
    pub ways: Vec<usize>,
    /// By task, and then the dummy's.
    pub nodes: Vec<Node>,
    pub incoming: Arcs,
    pub outgoing: Arcs,
    /// By machine.
    pub sequences: Vec<Vec<Entry>>,
    /// A topological order, and each task's place in it.
    pub order: Vec<usize>,
    pub ranks: Vec<usize>,
    /// The tasks that have no successor.
    pub last_tasks: Vec<usize>,
    pub makespan: Ticks,
    /// These two are only kept to save allocations.
    is_marked: Vec<bool>,
    marked: Vec<usize>,
}

impl Graph {
    /// Each machine takes its tasks in this `order`, which has predecessors first.
    pub fn new(shop: &Shop, ways: Vec<usize>, order: Vec<usize>) -> Self {
        let count = order.len();
        let mut graph = Self {
            nodes: vec![Node::default(); count + 1],
            incoming: Arcs::new(shop, &shop.predecessors),
            outgoing: Arcs::new(shop, &shop.successors),
            sequences: vec![Vec::new(); shop.machines],
            ranks: vec![0; count + 1],
            last_tasks: (0..count)
                .filter(|&it| shop.successors[it].is_empty())
                .collect(),
            makespan: 0,
            is_marked: vec![false; count + 1],
            marked: Vec::new(),
            ways,
            order,
        };
        for rank in 0..count {
            let task = graph.order[rank];
            graph.ranks[task] = rank;
            graph.take_way(shop, task, graph.ways[task]);
            for (hold, &held) in shop.holds[graph.ways[task]].iter().enumerate() {
                graph.put(task, hold, held, graph.sequences[held.machine].len());
            }
        }
        graph.measure(0, count);
        graph
    }

    fn take_way(&mut self, shop: &Shop, task: usize, way: usize) {
        self.ways[task] = way;
        (self.nodes[task].release, self.nodes[task].length) =
            (shop.ways[way].release, shop.ways[way].length);
    }

    /// How many of a machine's tasks come before this one in the topological order. That is its
    /// place, if it is among them.
    pub fn place_of(&self, machine: usize, task: usize) -> usize {
        self.sequences[machine].partition_point(|it| self.ranks[it.task] < self.ranks[task])
    }

    /// Sets the arcs between a place of a sequence and the one before. Either may be past an end.
    fn join(&mut self, machine: usize, place: usize) {
        let sequence = &self.sequences[machine];
        let (first, second) = (sequence.get(place.wrapping_sub(1)), sequence.get(place));
        let lag = first.zip(second).map_or(0, |(a, b)| a.teardown + b.setup);
        let arc = |other: Option<&Entry>| Arc {
            task: other.map_or(self.order.len(), |it| it.task),
            lag,
        };
        first.inspect(|it| self.outgoing.set(it.task, it.hold, arc(second)));
        second.inspect(|it| self.incoming.set(it.task, it.hold, arc(first)));
    }

    fn put(
        &mut self,
        task: usize,
        hold: usize,
        Hold {
            machine,
            setup,
            teardown,
        }: Hold,
        place: usize,
    ) {
        self.sequences[machine].insert(
            place,
            Entry {
                task,
                hold,
                setup,
                teardown,
            },
        );
        self.join(machine, place);
        self.join(machine, place + 1);
    }

    /// Gives a task a way, and a place on each of its machines, counted without the task itself.
    /// That must close no cycle, and at most one other task may then be on the wrong side of it in
    /// the topological order.
    pub fn reinsert(&mut self, shop: &Shop, task: usize, way: usize, places: &[usize]) {
        let unused = Arc {
            task: self.order.len(),
            lag: 0,
        };
        for (hold, held) in shop.holds[self.ways[task]].iter().enumerate() {
            let place = self.place_of(held.machine, task);
            self.sequences[held.machine].remove(place);
            self.join(held.machine, place);
            self.incoming.set(task, hold, unused);
            self.outgoing.set(task, hold, unused);
        }
        self.take_way(shop, task, way);
        for (hold, (&held, &place)) in shop.holds[way].iter().zip(places).enumerate() {
            self.put(task, hold, held, place);
        }
        let rank = self.ranks[task];
        let ranks = |arcs: &Arcs| {
            let others = arcs.of(task).iter().filter(|it| it.task < self.order.len());
            others.fold((rank, rank), |(low, high), it| {
                (low.min(self.ranks[it.task]), high.max(self.ranks[it.task]))
            })
        };
        let (first, last) = (ranks(&self.outgoing).0, ranks(&self.incoming).1);
        self.reorder(first, last);
        self.measure(first, last + 1);
    }

    /// Mends the order where the task at the rank `first` has come to follow that at `last`: it
    /// moves behind it, with all that follows from it.
    fn reorder(&mut self, first: usize, last: usize) {
        let mut free = first;
        for rank in first..=last {
            let task = self.order[rank];
            if rank == first
                || self
                    .incoming
                    .of(task)
                    .iter()
                    .any(|it| self.is_marked[it.task])
            {
                self.is_marked[task] = true;
                self.marked.push(task);
            } else {
                (self.order[free], self.ranks[task]) = (task, free);
                free += 1;
            }
        }
        for (rank, task) in (free..).zip(self.marked.drain(..)) {
            (self.order[rank], self.ranks[task], self.is_marked[task]) = (task, rank, false);
        }
    }

    /// Brings the longest paths up to date after a change among the ranks from `first` to `past`.
    fn measure(&mut self, first: usize, past: usize) {
        let nodes = &mut self.nodes[..];
        for &task in &self.order[first..] {
            let ready = self
                .incoming
                .longest(task, |arc| nodes[arc.task].end + arc.lag);
            nodes[task].end = ready.max(nodes[task].release) + nodes[task].length;
        }
        for &task in self.order[..past].iter().rev() {
            let rest = self
                .outgoing
                .longest(task, |arc| nodes[arc.task].tail + arc.lag);
            nodes[task].tail = rest + nodes[task].length;
        }
        self.makespan = self
            .last_tasks
            .iter()
            .map(|&it| nodes[it].end)
            .max()
            .unwrap_or(0);
    }

    /// False only if there is surely no path from one task to the other.
    #[inline]
    pub fn may_lead(&self, from: usize, to: usize) -> bool {
        let (first, second) = (&self.nodes[from], &self.nodes[to]);
        let is_real = from.max(to) < self.order.len();
        is_real
            && (from == to
                || (self.ranks[from] < self.ranks[to]
                    && first.end <= second.head()
                    && first.tail - first.length >= second.tail))
    }
}
