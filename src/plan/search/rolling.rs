//! One walk of iterative repair, on a rolling horizon: tasks come in a batch at a time, in the order
//! of time, and each batch is repaired before the next. A change to a store affects all that comes
//! after it, so a long plan is far easier to get right from its beginning than everywhere at once.

use super::context::round_size;
use super::min_conflicts::{MinConflicts, Terms, scale_of};
use super::rng::Rng;
use super::workers::Workers;
use crate::plan::bound::Bounds;
use crate::plan::problem::Problem;
use crate::plan::propagation::Propagation;
use crate::plan::room::Room;
use crate::plan::schedule::Schedule;
use crate::plan::slot::Slot;
use crate::plan::time::{FOREVER, Span, Ticks};

/// The work of one round, for each task.
const WORK_PER_TASK: u64 = 4000;
/// The tasks of a batch, and the work after which the next comes in whatever is still broken.
const BATCH: usize = 128;
const WORK_PER_BATCH: u64 = 1_000_000;
/// What it costs to leave out a supplier, and a wanted task that is among some that cannot all fit.
const SUPPLIER: f64 = 2.0;
const CONTRADICTED: f64 = 10.0;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Goal {
    /// Every mandatory task.
    Mandatory,
    /// Every task that can fit at all.
    Everything,
    /// Those, and an earlier finish than the best plan's.
    EarlierFinish,
}

/// A task that has yet to come in.
struct Arrival {
    task: usize,
    terms: Terms,
    /// Where it is put if it can be, and its slot in the best plan.
    aim: Ticks,
    old: Option<Slot>,
}

pub(super) struct Rolling<'p> {
    search: MinConflicts<'p>,
    /// The next is last.
    arrivals: Vec<Arrival>,
    /// The work at which the next batch comes in.
    next_batch: u64,
    /// The fewest violations with all tasks in.
    fewest: usize,
    /// For how many rounds it has got no further.
    pub age: usize,
    pub deadline: Ticks,
}

impl<'p> Rolling<'p> {
    /// If it `keeps_best`, it begins with what is of use in that plan. Otherwise it begins empty.
    pub fn new(
        best: &Schedule<'p>,
        bounds: &Bounds,
        goal: Goal,
        deadline: Ticks,
        keeps_best: bool,
        mut rng: Rng,
    ) -> Self {
        let (problem, finish) = (best.problem(), best.finish());
        let mut terms = terms(problem, bounds, goal, deadline);
        let (mut schedule, mut aims) = (Schedule::new(problem), vec![None; terms.len()]);
        for (
            task,
            &Terms {
                limits, absence, ..
            },
        ) in terms.iter().enumerate()
        {
            let (old, window) = (
                best.slot(task),
                limits.starts.and(problem.window_hull(task)),
            );
            let is_open = window.to > FOREVER / 2;
            aims[task] = match old {
                _ if absence == Terms::NEVER => None,
                Some(slot) if keeps_best && Room::empty(problem).admits(task, slot, limits) => {
                    schedule.set(task, old);
                    None
                }
                Some(slot) if keeps_best || is_open => {
                    Some(slot.run.from.min(window.to).max(window.from))
                }
                // A supplier waits until a breach calls for it.
                None if keeps_best && absence == SUPPLIER => None,
                _ if is_open => Some(window.from + rng.within(Span::new(0, finish - window.from))),
                _ => Some(rng.within(window).midpoint(rng.within(window))),
            };
        }
        let arrival = |task: usize| {
            let (aim, own) = (aims[task]?, terms[task]);
            terms[task].absence = Terms::NEVER;
            Some(Arrival {
                task,
                terms: own,
                aim,
                old: best.slot(task),
            })
        };
        let arrivals = problem
            .order_by(|task| aims[task])
            .into_iter()
            .rev()
            .filter_map(arrival)
            .collect();
        Self {
            search: MinConflicts::new(schedule, terms, scale_of(problem, finish), rng),
            arrivals,
            next_batch: 0,
            fewest: usize::MAX,
            age: 0,
            deadline,
        }
    }

    pub fn is_done(&self) -> bool {
        self.fewest == 0
    }

    /// Gives the slots at a new low in violations, if there was one. `None` if time ran out.
    pub fn round(&mut self, workers: &Workers) -> Option<Option<Vec<Option<Slot>>>> {
        let most_work = self.search.work + WORK_PER_TASK * round_size(self.search.terms.len());
        let mut low = None;
        self.age += 1;
        loop {
            workers.in_time()?;
            let count = self.search.survey();
            if self.arrivals.is_empty() && count < self.fewest {
                (self.fewest, self.age) = (count, 0);
                low = Some(self.search.schedule.slots().to_vec());
            }
            if self.is_done() || self.search.work >= most_work {
                return Some(low);
            }
            if !self.arrivals.is_empty() && (count == 0 || self.search.work >= self.next_batch) {
                if count == 0 {
                    self.age = 0;
                }
                self.bring_batch();
            } else {
                self.search.sweep(most_work);
            }
        }
    }

    fn bring_batch(&mut self) {
        let (search, mut latest) = (&mut self.search, 0);
        // Too few to make a batch of their own come in with this one.
        let left = match self.arrivals.len() {
            all if all >= 2 * BATCH => all - BATCH,
            _ => 0,
        };
        for Arrival {
            task,
            terms,
            aim,
            old,
        } in self.arrivals.drain(left..).rev()
        {
            let linked = search.schedule.beside_placed(task).starts;
            let aim = aim
                .min(linked.to)
                .max(linked.from)
                .min(terms.limits.starts.to);
            search.terms[task] = terms;
            if search.schedule.slot(task).is_none() {
                let slot = near(
                    search.schedule.problem(),
                    task,
                    terms,
                    aim,
                    old,
                    &mut search.rng,
                );
                search.schedule.set(task, slot);
            }
            latest = latest.max(aim);
            search.work += 30;
        }
        search.count_costs_until(if left == 0 {
            FOREVER
        } else {
            latest.max(search.schedule.finish())
        });
        search.judge_flows_until(if left == 0 {
            FOREVER
        } else {
            latest - search.schedule.problem().typical_length()
        });
        self.next_batch = search.work + WORK_PER_BATCH;
    }
}

/// The wanted tasks have to be placed. Those that could supply them may be, and no others.
fn terms(problem: &Problem, bounds: &Bounds, goal: Goal, deadline: Ticks) -> Vec<Terms> {
    let count = problem.tasks.len();
    let is_possible = |task: usize| bounds.prospects[task].is_ok();
    let is_wanted = |task: usize| {
        bounds.wanted(problem, task).is_some()
            && (goal != Goal::Mandatory || problem.tasks[task].reward.mandatory)
    };
    let mut wanted = Vec::from_iter((0..count).map(is_wanted));
    problem.add_ancestors(&mut wanted);
    let Propagation {
        limits,
        contradictions,
    } = Propagation::of(problem, &wanted, deadline);
    let mut useful = problem.with_suppliers(&wanted);
    (0..count).for_each(|task| useful[task] &= is_possible(task));
    problem.add_ancestors(&mut useful);
    let terms = (0..count).map(|task| Terms {
        limits: limits[task],
        absence: match (wanted[task], useful[task]) {
            (true, _) => f64::INFINITY,
            (_, true) => SUPPLIER,
            _ => Terms::NEVER,
        },
        dearness: 0.0,
    });
    let mut terms: Vec<Terms> = terms.collect();
    // The weights will tell which of them has to go.
    contradictions
        .iter()
        .flatten()
        .for_each(|&task| terms[task].absence = CONTRADICTED);
    terms
}

/// A slot that a task could have if it were alone, at `aim` if it can be, else soon after or before.
fn near(
    problem: &Problem,
    task: usize,
    terms: Terms,
    aim: Ticks,
    old: Option<Slot>,
    rng: &mut Rng,
) -> Option<Slot> {
    let modes = problem.modes_of(task);
    let first = old.map_or(rng.below(modes.len()), |it| it.mode - modes.start);
    let from = |start: Ticks| {
        let modes = (0..modes.len()).map(|it| modes.start + (first + it) % modes.len());
        let limits = terms.limits.starting_from(start);
        let mut openings =
            modes.filter_map(|mode| Room::empty(problem).first_opening(task, mode, limits));
        let opening = openings.next()?;
        let length = old.map_or(0, |it| it.run.length());
        Some(opening.earliest(length.clamp(opening.shortest, opening.longest)))
    };
    let mut distance = 0;
    loop {
        let found = from(aim - distance);
        if found.is_some() || distance > aim {
            return found;
        }
        distance = 2 * distance + 1;
    }
}
