//! Tabu search on a disjunctive graph. Each step takes one critical path at random, and makes the
//! best move on it that is not forbidden, as far as heads and tails can tell.
//!
//! - A task of a critical block moves to either end of it, or an end into it (N7: Zhang, Li, Guan
//!   and Rao, 2007; estimated as by Balas and Vazacopoulos, 1998).
//! - A critical task takes another way, at its best place there (Mastrolilli and Gambardella, 2000).

use smallvec::SmallVec;

use super::graph::{Arc, Entry, Graph};
use super::shop::Shop;
use crate::plan::search::rng::Rng;
use crate::plan::time::Ticks;

/// Pairs of tasks share this many entries of the tabu list, by a hash.
const PAIRS: usize = 1 << 14;
/// A task passes no more than this many others in one move.
const LONGEST_MOVE: usize = 40;
/// A move may not be undone for so many steps, and up to so many more at random. A way that was
/// left stays forbidden for longer still.
const TENURE: usize = 4;
const TENURE_SPREAD: usize = 7;
const WAY_TENURE: u32 = 10;

type Places = SmallVec<[usize; 4]>;

#[derive(Clone)]
enum Move {
    /// On a machine, the task at one place goes to another.
    Shift {
        machine: usize,
        from: usize,
        to: usize,
    },
    /// Two neighbours change places on all the machines that they share.
    Swap { first: usize, second: usize },
    Reassign {
        task: usize,
        way: usize,
        places: Places,
    },
}

/// A task of a block, with what the rest of the graph asks of it.
#[derive(Clone, Copy)]
struct Member {
    entry: Entry,
    length: Ticks,
    /// Its earliest start, and the longest path from its end, by all other arcs.
    ready: Ticks,
    rest: Ticks,
}

/// The best move so far that is allowed, and any one that is forbidden.
#[derive(Default)]
struct Choice {
    best: Option<(Ticks, Move)>,
    ties: usize,
    forbidden: Option<Move>,
    forbidden_count: usize,
}

pub(super) struct Walker {
    pub graph: Graph,
    pub rng: Rng,
    /// A move is allowed, forbidden or not, if it promises to finish before this.
    pub aspiration: Ticks,
    /// A count of steps, which stands in for time.
    pub work: u64,
    step: u32,
    /// Until which step it is forbidden to put one task before another, and to take each way.
    pairs: Vec<u32>,
    ways: Vec<u32>,
    choice: Choice,
    /// The critical path from its end, each task with the hold by which it follows the next, if any.
    path: Vec<(usize, Option<usize>)>,
    block: Vec<Member>,
}

fn pair(first: usize, second: usize) -> usize {
    ((first as u64) << 32 | second as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15) as usize
        >> (usize::BITS - PAIRS.ilog2())
}

impl Walker {
    pub fn new(shop: &Shop, graph: Graph, rng: Rng) -> Self {
        Self {
            aspiration: graph.makespan,
            graph,
            rng,
            work: 0,
            step: 0,
            pairs: vec![0; PAIRS],
            ways: vec![0; shop.ways.len()],
            choice: Choice::default(),
            path: Vec::new(),
            block: Vec::new(),
        }
    }

    /// Makes one move, if the critical path has any.
    pub fn step(&mut self, shop: &Shop) {
        self.step = self.step.wrapping_add(1);
        self.work += 20 + self.graph.order.len() as u64;
        self.trace_critical_path(shop);
        let mut first = 0;
        while first < self.path.len() {
            let machine = |(task, hold): (usize, Option<usize>)| {
                Some(shop.holds[self.graph.ways[task]][hold?].machine)
            };
            let own = machine(self.path[first]);
            let arcs = self.path[first..]
                .iter()
                .take_while(|&&it| machine(it) == own)
                .count();
            if let Some(machine) = own {
                let last = self.graph.place_of(machine, self.path[first].0);
                self.weigh_block(shop, machine, last - arcs, last, first == 0);
            }
            first += arcs;
        }
        for place in 0..self.path.len() {
            let task = self.path[place].0;
            let current = self.graph.ways[task];
            for way in shop.ways_of[task].clone().filter(|&way| way != current) {
                self.weigh_way(shop, task, way);
            }
        }
        let Choice {
            best, forbidden, ..
        } = std::mem::take(&mut self.choice);
        if let Some(chosen) = best.map(|it| it.1).or(forbidden) {
            self.make(shop, chosen);
        }
    }

    fn trace_critical_path(&mut self, shop: &Shop) {
        let (graph, rng) = (&self.graph, &mut self.rng);
        let last = graph
            .last_tasks
            .iter()
            .filter(|&&it| graph.nodes[it].end == graph.makespan);
        let mut next = rng.choose(last.copied());
        self.path.clear();
        while let Some(task) = next {
            let head = graph.nodes[task].head();
            let is_tight = |(_, arc): &(usize, &Arc)| {
                arc.task < graph.order.len() && graph.nodes[arc.task].end + arc.lag == head
            };
            let arc = rng.choose(graph.incoming.of(task).iter().enumerate().filter(is_tight));
            self.path
                .push((task, arc.map(|it| it.0).filter(|&it| it < shop.width)));
            next = arc.map(|it| it.1.task);
        }
    }

    #[inline]
    fn offer(
        &mut self,
        estimate: Ticks,
        is_forbidden: impl FnOnce(&Self) -> bool,
        chosen: impl FnOnce() -> Move,
    ) {
        if self.choice.best.as_ref().is_some_and(|it| estimate > it.0) {
            return;
        }
        if estimate >= self.aspiration && is_forbidden(self) {
            self.choice.forbidden_count += 1;
            if self.choice.best.is_none() && self.rng.below(self.choice.forbidden_count) == 0 {
                self.choice.forbidden = Some(chosen());
            }
            return;
        }
        let choice = &mut self.choice;
        let is_tie = choice.best.as_ref().is_some_and(|it| estimate == it.0);
        choice.ties = if is_tie { choice.ties + 1 } else { 1 };
        if !is_tie || self.rng.below(choice.ties) == 0 {
            choice.best = Some((estimate, chosen()));
        }
    }

    /// The earliest start of a task and the longest path from its end, but for the arcs of the holds
    /// that are left out.
    #[inline]
    fn paths(
        &self,
        task: usize,
        release: Ticks,
        is_left_out: impl Fn(usize) -> bool,
    ) -> (Ticks, Ticks) {
        let Graph {
            incoming,
            outgoing,
            nodes,
            ..
        } = &self.graph;
        let (mut ready, mut rest) = (release, 0);
        for (_, arc) in incoming
            .of(task)
            .iter()
            .enumerate()
            .filter(|it| !is_left_out(it.0))
        {
            ready = ready.max(nodes[arc.task].end + arc.lag);
        }
        for (_, arc) in outgoing
            .of(task)
            .iter()
            .enumerate()
            .filter(|it| !is_left_out(it.0))
        {
            rest = rest.max(nodes[arc.task].tail + arc.lag);
        }
        (ready, rest)
    }

    /// Weighs the moves within the places from `first` to `last` of a machine.
    fn weigh_block(
        &mut self,
        shop: &Shop,
        machine: usize,
        first: usize,
        last: usize,
        ends_path: bool,
    ) {
        self.block.clear();
        for &entry in &self.graph.sequences[machine][first..=last] {
            let node = &self.graph.nodes[entry.task];
            let (ready, rest) = self.paths(entry.task, node.release, |hold| hold == entry.hold);
            self.block.push(Member {
                entry,
                length: node.length,
                ready,
                rest,
            });
        }
        let end = last - first;
        // Without margins, a block that begins at time 0 gains nothing from a new first task, nor one
        // that ends the path from a new last.
        let is_bare = self
            .block
            .iter()
            .all(|it| it.entry.setup + it.entry.teardown == 0);
        let new_first = !(is_bare && self.graph.nodes[self.block[0].entry.task].head() == 0);
        let new_last = !(is_bare && ends_path);
        for other in 1..=end.min(LONGEST_MOVE) {
            if new_first || (other == end && new_last) {
                self.weigh_shift(machine, first, 0, other);
                if other > 1 {
                    self.weigh_shift(machine, first, other, 0);
                }
            }
            if new_last && other < end {
                self.weigh_shift(machine, first, end - other, end);
                if other > 1 {
                    self.weigh_shift(machine, first, end, end - other);
                }
            }
        }
        for place in (0..end).filter(|_| shop.width > 1) {
            self.weigh_swap(
                shop,
                self.block[place].entry.task,
                self.block[place + 1].entry.task,
            );
        }
    }

    /// `from` and `to` are places in the block, which begins at the machine's place `offset`.
    fn weigh_shift(&mut self, machine: usize, offset: usize, from: usize, to: usize) {
        let (graph, block) = (&self.graph, &self.block);
        let (moved, target) = (&block[from], block[to].entry.task);
        let Entry { task, hold, .. } = moved.entry;
        let arcs = if from < to {
            graph.outgoing.of(task)
        } else {
            graph.incoming.of(task)
        };
        let closes_cycle = |(place, arc): (usize, &Arc)| match from < to {
            _ if place == hold => false,
            true => graph.may_lead(arc.task, target),
            false => graph.may_lead(target, arc.task),
        };
        if arcs.iter().enumerate().any(closes_cycle) {
            return;
        }
        let (low, high) = (from.min(to), from.max(to));
        let passed = if from < to {
            low + 1..high + 1
        } else {
            low..high
        };
        let sequence = &graph.sequences[machine];
        let before = sequence.get((offset + low).wrapping_sub(1));
        let mut free = before.map_or(Ticks::MIN / 2, |it| graph.nodes[it.task].end + it.teardown);
        // The longest path leaves the new order by some task's other arcs, or by the machine's.
        let mut estimate = 0;
        let mut run = |it: &Member| {
            let end = it.ready.max(free + it.entry.setup) + it.length;
            (estimate, free) = (estimate.max(end + it.rest), end + it.entry.teardown);
        };
        if to < from {
            run(moved);
        }
        block[passed.clone()].iter().for_each(&mut run);
        if from < to {
            run(moved);
        }
        if let Some(after) = sequence.get(offset + high + 1) {
            estimate = estimate.max(free + after.setup + graph.nodes[after.task].tail);
        }
        self.work += 4 + (high - low) as u64;
        let is_forbidden = |this: &Self| {
            let mut others = this.block[passed].iter().map(|it| it.entry.task);
            others.any(|other| {
                this.pairs[if from < to {
                    pair(other, task)
                } else {
                    pair(task, other)
                }] > this.step
            })
        };
        self.offer(estimate, is_forbidden, || Move::Shift {
            machine,
            from: offset + from,
            to: offset + to,
        });
    }

    /// For neighbours that share several machines, and so cannot change places on one alone.
    fn weigh_swap(&mut self, shop: &Shop, first: usize, second: usize) {
        let graph = &self.graph;
        let (out, into) = (graph.outgoing.of(first), graph.incoming.of(second));
        let shared = out[..shop.width]
            .iter()
            .filter(|it| it.task == second)
            .count();
        if shared < 2
            || out
                .iter()
                .filter(|it| graph.may_lead(it.task, second))
                .count()
                > shared
        {
            return;
        }
        let [one, two] = [first, second].map(|it| graph.nodes[it]);
        let (mut one_ready, mut one_rest) = self.paths(first, one.release, |it| {
            out.get(it).is_some_and(|it| it.task == second)
        });
        let (mut two_ready, two_rest) = self.paths(second, two.release, |it| {
            into.get(it).is_some_and(|it| it.task == first)
        });
        for hold in (0..shop.width).filter(|&it| out[it].task == second) {
            let arc = graph.incoming.of(first)[hold];
            two_ready = two_ready.max(graph.nodes[arc.task].end + arc.lag);
        }
        for hold in (0..shop.width).filter(|&it| into[it].task == first) {
            let arc = graph.outgoing.of(second)[hold];
            one_rest = one_rest.max(graph.nodes[arc.task].tail + arc.lag);
        }
        let lag = two.head() - one.end;
        one_ready = one_ready.max(two_ready + two.length + lag);
        let estimate = (one_ready + one.length + one_rest).max(two_ready + two.length + two_rest);
        let is_forbidden = |this: &Self| this.pairs[pair(second, first)] > this.step;
        self.offer(estimate, is_forbidden, || Move::Swap { first, second });
    }

    /// Weighs another way for a task. On one new machine it takes its best place, and on the others
    /// it keeps its turn in the topological order.
    fn weigh_way(&mut self, shop: &Shop, task: usize, way: usize) {
        let (graph, holds) = (&self.graph, &shop.holds[way]);
        let old = &shop.holds[graph.ways[task]];
        let (mut ready, mut rest) =
            self.paths(task, shop.ways[way].release, |hold| hold < shop.width);
        let length = shop.ways[way].length;
        if self
            .choice
            .best
            .as_ref()
            .is_some_and(|it| ready + length + rest > it.0)
        {
            return;
        }
        let is_held = |machine: usize| old.iter().any(|it| it.machine == machine);
        let free = holds.iter().position(|it| !is_held(it.machine));
        let mut places = Places::from_elem(0, holds.len());
        let mut before =
            SmallVec::<[usize; 8]>::from_iter(shop.predecessors[task].iter().map(|it| it.0));
        let mut after =
            SmallVec::<[usize; 8]>::from_iter(shop.successors[task].iter().map(|it| it.0));
        for (index, hold) in holds.iter().enumerate().filter(|it| Some(it.0) != free) {
            let (sequence, place) = (
                &graph.sequences[hold.machine],
                graph.place_of(hold.machine, task),
            );
            if let Some(it) = sequence.get(place.wrapping_sub(1)) {
                ready = ready.max(graph.nodes[it.task].end + it.teardown + hold.setup);
                before.push(it.task);
            }
            if let Some(it) = sequence.get(place + usize::from(is_held(hold.machine))) {
                rest = rest.max(graph.nodes[it.task].tail + it.setup + hold.teardown);
                after.push(it.task);
            }
            places[index] = place;
        }
        let mut best = free.map_or(Some(ready + length + rest), |_| None);
        if let Some(index) = free {
            let (hold, sequence) = (holds[index], &graph.sequences[holds[index].machine]);
            // Nothing is gained by going before a task that is over by the time that this one is ready.
            let first = sequence.partition_point(|it| {
                graph.nodes[it.task].end <= ready && graph.nodes[it.task].tail > rest
            });
            for place in first..=sequence.len() {
                let (previous, next) = (sequence.get(place.wrapping_sub(1)), sequence.get(place));
                if previous
                    .is_some_and(|it| after.iter().any(|&other| graph.may_lead(other, it.task)))
                {
                    break;
                }
                let start = previous.map_or(ready, |it| {
                    ready.max(graph.nodes[it.task].end + it.teardown + hold.setup)
                });
                let tail = next.map_or(rest, |it| {
                    rest.max(graph.nodes[it.task].tail + it.setup + hold.teardown)
                });
                self.work += 3;
                if best.is_none_or(|it| start + length + tail < it)
                    && !next.is_some_and(|it| {
                        before.iter().any(|&other| graph.may_lead(it.task, other))
                    })
                {
                    (best, places[index]) = (Some(start + length + tail), place);
                }
                if tail == rest && best.is_some() {
                    break;
                }
            }
        }
        self.work += 15;
        if let Some(estimate) = best {
            self.offer(
                estimate,
                |this| this.ways[way] > this.step,
                || Move::Reassign { task, way, places },
            );
        }
    }

    fn make(&mut self, shop: &Shop, chosen: Move) {
        let until = self
            .step
            .saturating_add((TENURE + self.rng.below(TENURE_SPREAD)) as u32);
        let graph = &mut self.graph;
        let places = |graph: &Graph, task: usize| {
            let holds = shop.holds[graph.ways[task]].iter();
            Places::from_iter(holds.map(|it| graph.place_of(it.machine, task)))
        };
        match chosen {
            Move::Shift { machine, from, to } => {
                let sequence = &graph.sequences[machine];
                let Entry { task, hold, .. } = sequence[from];
                match from < to {
                    true => sequence[from + 1..=to]
                        .iter()
                        .for_each(|it| self.pairs[pair(task, it.task)] = until),
                    false => sequence[to..from]
                        .iter()
                        .for_each(|it| self.pairs[pair(it.task, task)] = until),
                }
                let mut places = places(graph, task);
                places[hold] = to;
                graph.reinsert(shop, task, graph.ways[task], &places);
            }
            Move::Swap { first, second } => {
                self.pairs[pair(first, second)] = until;
                let mut places = places(graph, first);
                for (place, arc) in places.iter_mut().zip(graph.outgoing.of(first)) {
                    *place += usize::from(arc.task == second);
                }
                graph.reinsert(shop, first, graph.ways[first], &places);
            }
            Move::Reassign { task, way, places } => {
                self.ways[graph.ways[task]] = until.saturating_add(WAY_TENURE);
                graph.reinsert(shop, task, way, &places);
            }
        }
    }
}
