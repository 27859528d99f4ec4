//! What can be proved without search: which tasks never fit, and what no plan can beat.
//!
//! Every argument here relaxes the problem, so it holds for all plans.

mod flow;
mod mandatory;
mod value;

use std::sync::OnceLock;

use super::constraint::Link;
use super::network::{Member, Network};
use super::objective::{Excursion, Score, Tally, Worth};
use super::problem::{Problem, Task};
use super::room::Room;
use super::slot::Limits;
use super::time::{Amount, FOREVER, Span, Ticks};
use crate::scenario::Edge;

/// Why a task fits in no plan.
#[derive(Clone, Copy, Debug)]
pub(super) enum Obstacle {
    /// This predecessor fits in none.
    Predecessor(usize),
    /// It would take this store above its capacity, or else below zero, whatever the others do.
    Store { store: usize, overflows: bool },
    /// Even alone it has no room, given when the tasks that it needs can run.
    Room,
}

/// The best that a task could do if it had the resources to itself.
#[derive(Clone, Copy, Debug)]
pub(super) struct Prospect {
    pub first_start: Ticks,
    pub ends: Span,
    pub worth: Worth,
    /// The shortest run that earns that.
    pub length: Ticks,
}

pub(super) struct Bounds {
    pub prospects: Vec<Result<Prospect, Obstacle>>,
    /// What a plan would score with every possible task at its best, but for those that only cost.
    pub complete: Tally,
    /// It takes longer to work out, and is seldom needed.
    most_mandatory: OnceLock<usize>,
    /// No plan is worth more, unless by leaving out a mandatory task that is a cost.
    pub worth: Worth,
    /// No complete plan finishes earlier than either: one is worked out at once, and a search may prove
    /// the other.
    finish: Ticks,
    proved_finish: OnceLock<Ticks>,
}

/// A task's least use of a resource that it needs in every mode.
struct Load {
    task: usize,
    amount: Amount,
    setup: Ticks,
    teardown: Ticks,
    /// The least amount times time at full length, margins included.
    area: i128,
    /// The least time, at any length.
    held: Ticks,
}

impl Load {
    /// From the first time at which it could be held to the last.
    fn hull(&self, prospect: &Prospect) -> Span {
        Span::new(
            prospect.first_start - self.setup,
            (prospect.ends.to + self.teardown).min(FOREVER),
        )
    }
}

impl Bounds {
    pub fn of(problem: &Problem) -> Self {
        let order = problem.order();
        let mut bounds = Self {
            prospects: vec![Err(Obstacle::Room); order.len()],
            complete: Tally::default(),
            most_mandatory: OnceLock::new(),
            worth: 0,
            finish: 0,
            proved_finish: OnceLock::new(),
        };
        let (swings, supplies) = (swings(problem), flow::Supplies::of(problem));
        for &task in &order {
            bounds.prospects[task] = match supplies.obstacle(problem, task) {
                Some(obstacle) => Err(obstacle),
                None => bounds.prospect(problem, &swings, task),
            };
            if let Some(prospect) = bounds.wanted(problem, task) {
                bounds
                    .complete
                    .count(&problem.tasks[task].reward, prospect.worth);
            }
        }
        let loads = bounds.loads(problem);
        bounds.worth = bounds.complete.worth - value::certain_loss(problem, &bounds, &loads);
        bounds.finish = bounds.earliest_finish(problem, &order, &loads);
        bounds
    }

    /// The prospect of a task that a complete plan has: one that can fit, and is no mere cost.
    pub fn wanted(&self, problem: &Problem, task: usize) -> Option<Prospect> {
        let Task {
            reward, is_needed, ..
        } = &problem.tasks[task];
        self.prospects[task]
            .ok()
            .filter(|it| it.worth >= 0 || reward.mandatory || *is_needed)
    }

    /// A number of mandatory tasks that no plan exceeds, given that one has `placed` so many.
    pub fn most_mandatory(&self, problem: &Problem, placed: usize) -> usize {
        let bound = || self.complete.mandatory - mandatory::certain_loss(problem, self);
        match placed < self.complete.mandatory {
            true => *self.most_mandatory.get_or_init(bound),
            false => placed,
        }
    }

    /// No complete plan finishes earlier.
    pub fn finish(&self) -> Ticks {
        (self.proved_finish.get()).map_or(self.finish, |&it| it.max(self.finish))
    }

    /// Takes note of the earliest finish of all complete plans.
    pub fn prove_finish(&self, finish: Ticks) {
        self.proved_finish.get_or_init(|| finish);
    }

    /// Whether no plan can rank above `score`.
    pub fn are_met_by(&self, score: Score) -> bool {
        score.excursion.0 == Excursion::NONE
            && score.tally == self.complete
            && score.finish.0 <= self.finish()
    }

    /// What the tasks that it needs allow a task in any plan.
    fn limits(&self, problem: &Problem, task: usize) -> Result<Limits, Obstacle> {
        let mut limits = Limits::NONE;
        for link in problem
            .predecessors(task)
            .iter()
            .filter(|it| it.is_required)
        {
            let edge = self.edge(problem, link.task, link.from);
            link.follow(edge.ok_or(Obstacle::Predecessor(link.task))?, &mut limits);
        }
        Ok(limits)
    }

    /// When a task may start, or end, in any plan. `None` if it fits in none.
    pub fn edge(&self, problem: &Problem, task: usize, edge: Edge) -> Option<Span> {
        let Prospect {
            first_start, ends, ..
        } = self.prospects[task].ok()?;
        Some(match edge {
            Edge::Start => Span::new(first_start, ends.to - problem.lengths(task).from),
            Edge::End => ends,
        })
    }

    fn prospect(
        &self,
        problem: &Problem,
        swings: &[Span],
        task: usize,
    ) -> Result<Prospect, Obstacle> {
        let empty = Room::empty(problem);
        let limits = self.limits(problem, task)?;
        let instant = (problem.modes_of(task)).any(|mode| problem.modes[mode].shortest == 0);
        for change in problem.changes(task) {
            let (store, own) = (change.store, [change.at_start, change.at_end]);
            let lowest = swings[store].from - own.iter().map(|&a| a.min(0)).sum::<Amount>();
            let highest = swings[store].to - own.iter().map(|&a| a.max(0)).sum::<Amount>();
            let net = change.at_start + change.at_end;
            for shift in [net, if instant { net } else { change.at_start }] {
                let overflows = lowest + shift > problem.stores()[store].capacity;
                if overflows || highest + shift < 0 {
                    return Err(Obstacle::Store { store, overflows });
                }
            }
        }
        let of_mode = |mode: usize| {
            let shape = &problem.modes[mode];
            let first = empty.first_opening(task, mode, limits)?;
            let has_preferences = problem.tasks[task].reward.has_preferences;
            let best = match first.longest == shape.longest && !has_preferences {
                true => first.earliest(first.longest),
                false => empty.best(task, mode, limits)?,
            };
            let closes = problem.windows[mode].last()?.to;
            let last_end = closes
                .min(limits.starts.to + shape.longest)
                .min(limits.ends.to);
            Some(Prospect {
                first_start: first.span.from,
                ends: Span::new(first.earliest(first.shortest).run.to, last_end),
                worth: problem.worth(task, best),
                length: match problem.tasks[task].reward.rate {
                    0 => shape.shortest,
                    _ if has_preferences => shape.shortest,
                    _ => best.run.length(),
                },
            })
        };
        let prospects = problem.modes_of(task).filter_map(of_mode);
        let best = prospects.reduce(|a, b| Prospect {
            first_start: a.first_start.min(b.first_start),
            ends: a.ends.hull(b.ends),
            worth: a.worth.max(b.worth),
            length: match a.worth.cmp(&b.worth) {
                std::cmp::Ordering::Less => b.length,
                std::cmp::Ordering::Equal => a.length.min(b.length),
                std::cmp::Ordering::Greater => a.length,
            },
        });
        best.ok_or(Obstacle::Room)
    }

    /// For each resource, the possible tasks that cannot do without it.
    fn loads(&self, problem: &Problem) -> Vec<Vec<(Load, Prospect)>> {
        let mut loads: Vec<Vec<_>> = problem.resources().iter().map(|_| Vec::new()).collect();
        for task in 0..problem.tasks.len() {
            let Some(prospect) = self.wanted(problem, task) else {
                continue;
            };
            let modes = problem.modes_of(task);
            let mut seen = None;
            for need in problem.needs(modes.start).iter().filter(|n| n.amount > 0) {
                let resource = need.resource;
                if seen.replace(resource) == Some(resource) {
                    continue;
                }
                let in_mode = |mode: usize| {
                    let need = problem
                        .needs(mode)
                        .iter()
                        .find(|n| n.resource == resource)?;
                    let held = problem.modes[mode].longest + need.setup + need.teardown;
                    Some(Load {
                        task,
                        amount: need.amount,
                        setup: need.setup,
                        teardown: need.teardown,
                        area: i128::from(need.amount) * i128::from(held),
                        held: problem.modes[mode].shortest + need.setup + need.teardown,
                    })
                };
                let least = modes.clone().map(in_mode).reduce(|a, b| {
                    let (a, b) = (a?, b?);
                    Some(Load {
                        task,
                        amount: a.amount.min(b.amount),
                        setup: a.setup.max(b.setup),
                        teardown: a.teardown.max(b.teardown),
                        area: a.area.min(b.area),
                        held: a.held.min(b.held),
                    })
                });
                loads[resource].extend(least.flatten().map(|load| (load, prospect)));
            }
        }
        loads
    }

    /// The longest path through all links, which a complete plan has to keep. If they contradict each
    /// other there is no such plan, and any time will do.
    fn longest_path(&self, problem: &Problem) -> Ticks {
        let member = |task: usize| {
            let prospect = self.wanted(problem, task)?;
            Some(Member {
                lengths: Span::new(prospect.length, problem.lengths(task).to),
                earliest: Span::new(prospect.first_start, prospect.ends.from),
            })
        };
        let mut network = Network::of(problem, member);
        network.next_cycle().map_or(network.finish(), |_| 0)
    }

    /// The longer of the critical path and the time that each resource needs for its work.
    fn earliest_finish(
        &self,
        problem: &Problem,
        order: &[usize],
        loads: &[Vec<(Load, Prospect)>],
    ) -> Ticks {
        let (mut finish, mut tails) = (problem.floor, vec![0; order.len()]);
        if problem.constraints.temporal.has_general_links {
            finish = finish.max(self.longest_path(problem));
        }
        for &task in order.iter().rev() {
            let Some(prospect) = self.wanted(problem, task) else {
                continue;
            };
            let end = (prospect.ends.from).max(prospect.first_start + prospect.length);
            finish = finish.max(end + tails[task]);
            for link in precedences(problem, task) {
                let tail = link.lag + prospect.length + tails[task];
                tails[link.task] = tails[link.task].max(tail);
            }
        }
        for (profile, loads) in problem.resources().iter().zip(loads) {
            let margins = |among: &mut dyn Iterator<Item = &(Load, Prospect)>| {
                among.fold((FOREVER, FOREVER), |(head, tail), (load, prospect)| {
                    (head.min(prospect.first_start), tail.min(tails[load.task]))
                })
            };
            let lasting = loads.iter().filter(|(_, prospect)| prospect.length > 0);
            let (head, tail) = margins(&mut lasting.clone());
            let work = |(load, p): &(Load, Prospect)| load.amount as i128 * p.length as i128;
            let mut work: i128 = lasting.clone().map(work).sum();
            for (piece, free) in profile.pieces(Span::new(head, FOREVER)) {
                let area = i128::from(piece.length()) * i128::from(free.max(0));
                if work <= area && free > 0 {
                    let busy = (work as u128).div_ceil(free as u128) as Ticks;
                    finish = finish.max(piece.from + busy + tail);
                    break;
                }
                work -= area;
            }
            // Tasks that each take more than half run one after another.
            let capacity = profile.steps_from(0).map(|step| step.value).max();
            let mut large = lasting.filter(|(load, _)| Some(2 * load.amount) > capacity);
            let serial: Ticks = large.clone().map(|(_, prospect)| prospect.length).sum();
            if serial > 0 {
                let (head, tail) = margins(&mut large);
                finish = finish.max(head + serial + tail);
            }
        }
        finish
    }
}

/// The links by which a task has to follow the whole of another. Leaving out the rest relaxes.
fn precedences(problem: &Problem, task: usize) -> impl Iterator<Item = &Link> {
    problem
        .predecessors(task)
        .iter()
        .filter(|it| it.is_precedence())
}

/// For each store, the lowest and the highest level that any set of changes could bring.
fn swings(problem: &Problem) -> Vec<Span> {
    let extremes = problem.stores().iter().map(|store| store.extremes_from(0));
    let mut swings: Vec<Span> = extremes.map(|b| Span::new(b.low, b.high)).collect();
    for change in problem.constraints.reservoir.changes.all() {
        for amount in [change.at_start, change.at_end] {
            swings[change.store].from += amount.min(0);
            swings[change.store].to += amount.max(0);
        }
    }
    swings
}

/// Adds up losses, each among some tasks, but for any that shares a task with an earlier one.
fn disjoint_sum<'a, T: 'a + Copy + std::iter::Sum>(
    problem: &Problem,
    losses: impl Iterator<Item = &'a (T, Vec<usize>)>,
) -> T {
    let mut counted = vec![false; problem.tasks.len()];
    let apart = losses.filter(|(_, tasks)| {
        let is_apart = !tasks.iter().any(|&task| counted[task]);
        tasks.iter().for_each(|&task| counted[task] |= is_apart);
        is_apart
    });
    apart.map(|(loss, _)| *loss).sum()
}
