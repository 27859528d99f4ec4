//! Finding deadlocks, by reduction of the wait-for graph.
//!
//! Every process that waits with no timeout is at first taken to be stuck. One that could go on, if
//! all who are not stuck gave back their units and ended, is struck off, until no more can be. Each
//! that is left waits for another that is left, so following them leads to a cycle.
//!
//! The benefit of every doubt goes to the model: any condition but a request for units or a join may
//! yet be met. While any event is queued, a pool may return to its greatest capacity, and a waker
//! may be called.
//!
//! A new deadlock must take in a process that has begun to wait, or has been given a part of what it
//! waits for. Those are noted as [`Suspects`], and all processes are searched only if a rough
//! reduction of the few that they wait for leaves any stuck.

use std::{
    collections::{BTreeMap, BTreeSet},
    mem,
};

use super::pool::Request;
use crate::{
    engine::Engine,
    event::Time,
    process::{
        Processes,
        condition::Condition,
        ids::{PoolId, ProcessId, ProcessSlot, index},
        suspects::Suspects,
        wait::{Stage, Waiter},
    },
};

/// Why a clause cannot be met.
#[derive(Clone, Copy)]
enum Obstacle {
    /// Stuck processes hold too many of the units that it asks for.
    Holders(Request),
    /// This request is ahead of it in the wait queue, and can never fit.
    Behind(Request, ProcessSlot),
    Join(ProcessId),
}

/// What the stuck processes do to one pool.
#[derive(Default)]
struct Jam {
    held: i64,
    /// The requests that may never fit, the first in the wait queue last. Listed when first needed.
    blockers: Option<Vec<Request>>,
}

struct Reduction<'a> {
    processes: &'a Processes,
    stuck: BTreeSet<ProcessId>,
    jams: BTreeMap<PoolId, Jam>,
    /// Whether nothing more will happen.
    is_stalled: bool,
    /// Whether it has only some of the blocked processes, and so cannot tell who is ahead of whom in
    /// a wait queue. Each request is then taken to be behind the largest that its pool has had.
    is_rough: bool,
}

impl Processes {
    /// A line of text for each cycle of processes that can never go on, and how many processes are
    /// stuck in all.
    pub fn deadlocks(&self, engine: &Engine, is_stalled: bool) -> (Vec<String>, usize) {
        let blocked = (self.live.values()).filter(|it| self.is_blocked(engine, **it, is_stalled));
        let mut reduction = Reduction::new(self, is_stalled, blocked.copied());
        reduction.reduce();
        (reduction.cycles(), reduction.stuck.len())
    }

    /// Has the next look for a new deadlock take in every process.
    pub fn suspect_all(&mut self) {
        self.suspects = Suspects::All;
    }

    /// False if no deadlock has arisen since this was last asked.
    pub fn may_have_new_deadlock(&mut self, engine: &Engine, is_stalled: bool) -> bool {
        let Suspects::Some(mut next) = mem::take(&mut self.suspects) else {
            return true;
        };
        if is_stalled {
            // Those who were waiting for a waker, or for a pool's return to its greatest capacity.
            if self.has_had_wakers {
                return true;
            }
            let cut = (self.pools.values()).filter(|pool| pool.capacity < pool.peak_capacity);
            next.extend(cut.flat_map(|pool| pool.holders.iter().map(|(_, it)| it.slot)));
        }
        let (mut reached, mut pools) = (BTreeMap::new(), BTreeSet::new());
        while let Some(slot) = next.pop() {
            if !self.is_blocked(engine, slot, is_stalled) || reached.insert(slot.0, slot).is_some()
            {
                continue;
            }
            for waiter in self.unmet(slot) {
                match self.condition(waiter) {
                    Condition::Process(id) => next.extend(self.live.get(&id)),
                    Condition::Units { pool, .. } if pools.insert(pool) => {
                        let holders = self.pools[index(pool.0)].holders.iter();
                        next.extend(holders.map(|(_, it)| it.slot));
                    }
                    _ => {}
                }
            }
        }
        let mut reduction = Reduction::new(self, is_stalled, reached.into_values());
        reduction.is_rough = true;
        reduction.reduce();
        !reduction.stuck.is_empty()
    }

    /// Whether only the conditions of its waits can wake a process.
    fn is_blocked(&self, engine: &Engine, slot: ProcessSlot, is_stalled: bool) -> bool {
        let waits = &self.slots[slot.0].waits;
        let mut open = waits.iter().map(|id| &self.waits[id.0]);
        let has_waker = (self.register.live.get(slot.index())).is_some_and(|it| it.has_waker);
        self.current != Some(slot)
            && (!has_waker || is_stalled)
            && !waits.is_empty()
            && open
                .all(|wait| wait.stage == Stage::Waiting && engine.queue.get(wait.timer).is_none())
    }

    fn unmet(&self, slot: ProcessSlot) -> impl Iterator<Item = Waiter> {
        self.slots[slot.0].waits.iter().flat_map(|&wait| {
            let clauses = (0..).zip(&self.waits[wait.0].clauses);
            clauses
                .filter(|(_, it)| !it.met)
                .map(move |(clause, _)| Waiter { wait, clause })
        })
    }

    fn condition(&self, waiter: Waiter) -> Condition {
        self.waits[waiter.wait.0].clauses[waiter.clause as usize].condition
    }
}

impl<'a> Reduction<'a> {
    fn new(
        processes: &'a Processes,
        is_stalled: bool,
        stuck: impl Iterator<Item = ProcessSlot>,
    ) -> Self {
        let mut reduction = Self {
            processes,
            stuck: BTreeSet::new(),
            jams: BTreeMap::new(),
            is_stalled,
            is_rough: false,
        };
        for slot in stuck {
            if reduction.stuck.insert(processes.id(slot)) {
                reduction.count_holds(slot, 1);
            }
        }
        reduction
    }

    fn count_holds(&mut self, slot: ProcessSlot, sign: i64) {
        for &(pool, rank) in &self.processes.slots[slot.0].holds {
            let holding = self.processes.pools[index(pool.0)].holders.get(rank);
            self.jams.entry(pool).or_default().held += sign * holding.map_or(0, |it| it.units);
        }
    }

    /// Sweeps up and down the ids by turns, so that a long chain in either direction goes at once.
    fn reduce(&mut self) {
        let mut order: Vec<_> = self.stuck.iter().copied().collect();
        loop {
            let before = order.len();
            order.retain(|&id| {
                let is_stuck = self.obstacle(id).is_some();
                if !is_stuck {
                    self.stuck.remove(&id);
                    self.count_holds(self.processes.live[&id], -1);
                }
                is_stuck
            });
            if order.len() == before {
                return;
            }
            order.reverse();
        }
    }

    /// What keeps a process from going on, if each of its waits is hopeless.
    fn obstacle(&mut self, id: ProcessId) -> Option<Obstacle> {
        let processes = self.processes;
        let (slot, mut first) = (processes.live[&id], None);
        for &wait in &processes.slots[slot.0].waits {
            let mut possible = 0;
            for waiter in processes.unmet(slot).filter(|waiter| waiter.wait == wait) {
                match self.clause_obstacle(waiter) {
                    Some(obstacle) => first = first.or(Some(obstacle)),
                    None => possible += 1,
                }
            }
            if possible >= processes.waits[wait.0].missing {
                return None;
            }
        }
        first
    }

    fn clause_obstacle(&mut self, waiter: Waiter) -> Option<Obstacle> {
        match self.processes.condition(waiter) {
            Condition::Process(id) => self.stuck.contains(&id).then_some(Obstacle::Join(id)),
            Condition::Units { .. } => {
                let request = self.processes.request(waiter);
                if self.is_rough {
                    let pool = &self.processes.pools[index(request.pool.0)];
                    let held = self.jams.get(&request.pool).map_or(0, |jam| jam.held);
                    let is_cut = self.is_stalled && pool.capacity < pool.peak_capacity;
                    return (held > 0
                        && (is_cut || pool.largest_request > pool.peak_capacity - held))
                        .then_some(Obstacle::Holders(request));
                }
                if self.never_fits(request) {
                    return Some(Obstacle::Holders(request));
                }
                let ahead = self
                    .first_blocker(request.pool)
                    .filter(|it| it.rank < request.rank)?;
                Some(Obstacle::Behind(request, ahead.slot))
            }
            _ => None,
        }
    }

    fn is_stuck(&self, slot: ProcessSlot) -> bool {
        self.stuck.contains(&self.processes.id(slot))
    }

    fn never_fits(&self, request: Request) -> bool {
        let pool = &self.processes.pools[index(request.pool.0)];
        let mut held = self.jams.get(&request.pool).map_or(0, |jam| jam.held);
        if request.preempt {
            let weaker = pool.weaker(request.slot, request.rank.priority());
            held -= weaker
                .filter(|it| self.is_stuck(it.slot))
                .map(|it| it.units)
                .sum::<i64>();
        }
        // A request above the present capacity waits for a change of that, and not for a process.
        let is_final = self.is_stalled && request.units <= pool.capacity;
        request.units
            > if is_final {
                pool.capacity
            } else {
                pool.peak_capacity
            } - held
    }

    /// The first request at a pool that will hold up its wait queue for good.
    fn first_blocker(&mut self, pool: PoolId) -> Option<Request> {
        let processes = self.processes;
        let mut blockers = self
            .jams
            .get_mut(&pool)?
            .blockers
            .take()
            .unwrap_or_else(|| {
                let waiters = processes.pools[index(pool.0)].waiters.in_turn();
                let mut all: Vec<_> = waiters
                    .map(|(_, &waiter)| processes.request(waiter))
                    .collect();
                all.reverse();
                all
            });
        while blockers
            .pop_if(|it| !(self.is_stuck(it.slot) && self.never_fits(*it)))
            .is_some()
        {}
        let first = blockers.last().copied();
        self.jams.get_mut(&pool)?.blockers = Some(blockers);
        first
    }

    /// The stuck holders of a pool, with any other before the one who asks.
    fn holders(&self, request: Request) -> Vec<ProcessId> {
        let holders = self.processes.pools[index(request.pool.0)].holders.iter();
        let holders = holders
            .map(|(_, it)| it.slot)
            .filter(|slot| self.is_stuck(*slot));
        let mut ids: Vec<_> = holders.map(|slot| self.processes.id(slot)).collect();
        ids.sort_unstable_by_key(|id| (*id == self.processes.id(request.slot), *id));
        ids.dedup();
        ids
    }

    /// Walks from each stuck process to the one that it waits for, and describes the cycles.
    fn cycles(&mut self) -> Vec<String> {
        let (mut seen, mut lines) = (BTreeSet::new(), Vec::new());
        for mut id in self.stuck.clone() {
            let mut path = Vec::new();
            while seen.insert(id) {
                let obstacle = self.obstacle(id).expect("it is stuck");
                path.push((id, obstacle));
                id = match obstacle {
                    Obstacle::Holders(request) => self.holders(request)[0],
                    Obstacle::Behind(_, ahead) => self.processes.id(ahead),
                    Obstacle::Join(other) => other,
                };
            }
            if let Some(start) = path.iter().position(|(member, _)| *member == id) {
                let cycle = &mut path[start..];
                let least = (0..cycle.len()).min_by_key(|&place| cycle[place].0);
                cycle.rotate_left(least.unwrap_or(0));
                lines.push(self.describe(cycle));
            }
        }
        lines
    }

    fn describe(&self, cycle: &[(ProcessId, Obstacle)]) -> String {
        let processes = self.processes;
        let wanted = |request: Request| {
            let name = processes
                .named_pool(request.pool)
                .map_or("", |(name, _)| name);
            format!("{} of pool {name:?}", request.units)
        };
        let links = cycle.iter().map(|&(id, obstacle)| {
            let awaited = match obstacle {
                Obstacle::Holders(request) => {
                    let holders = self.holders(request).into_iter();
                    let holders: Vec<_> = holders.map(|id| processes.describe(id)).collect();
                    format!("{}, held by {}", wanted(request), holders.join(" and "))
                }
                Obstacle::Behind(request, ahead) => {
                    let ahead = processes.describe(processes.id(ahead));
                    format!("{}, behind {ahead}", wanted(request))
                }
                Obstacle::Join(other) => format!("the end of {}", processes.describe(other)),
            };
            format!("{} waits for {awaited}", processes.describe(id))
        });
        let waits = cycle
            .iter()
            .flat_map(|(id, _)| &processes.slots[processes.live[id].0].waits);
        let since = waits
            .map(|wait| processes.waits[wait.0].since)
            .fold(Time::default(), Time::max);
        format!(
            "deadlock since {since}: {}",
            Vec::from_iter(links).join("; ")
        )
    }
}
