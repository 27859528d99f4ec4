//! Min-conflicts with constraint weighting (Minton and others, 1992; Morris, 1993), on a schedule
//! that may break any rule but the tasks' own windows and the resources' availability.
//!
//! A sweep visits each violation, and moves a culprit to where the weighted violation is least:
//! alone, or with tasks that are linked to it. Then the weights of what is still broken rise.

use super::context::{physics_work, scan_work};
use super::rng::Rng;
use crate::plan::constraint::{AnyViolation, Penalty, Scale, Weights};
use crate::plan::problem::Problem;
use crate::plan::room::{Extent, Room};
use crate::plan::schedule::Schedule;
use crate::plan::slot::{Limits, Slot};
use crate::plan::time::{Curve, FOREVER, Span, Ticks};

/// The most tasks that move together, and the most modes that a move tries.
const LARGEST_GROUP: usize = 24;
const MOST_MODES: usize = 4;
/// The most openings of one task that a move looks at.
const MOST_OPENINGS: usize = 64;
/// A move looks at least so many typical runs each way, and now and then so many times as far.
const RADIUS: f64 = 4.0;
const FARTHEST: f64 = 16.0;
/// The chance that a task moves alone, and that a partial group follows a link.
const ALONE: f64 = 0.4;
const ONWARD: f64 = 0.6;
/// After every so many sweeps, weights keep this share of what they have gained.
const DECAY_PERIOD: u64 = 16;
const DECAY_KEEPS: f64 = 0.9;
/// Costs that differ by less than this many typical runs are equal.
const TOLERANCE: f64 = 1e-7;

/// What is asked of one task.
#[derive(Clone, Copy)]
pub(super) struct Terms {
    pub limits: Limits,
    /// What its being out costs, in typical runs at a weight of 1. It is infinite if it has to be
    /// placed, and `NEVER` if it is not to come in.
    pub absence: f64,
    /// What each unit of worth costs that it earns less than it could, in the same terms.
    pub dearness: f64,
}

impl Terms {
    pub const NEVER: f64 = f64::NEG_INFINITY;
}

/// The best place that a move has found so far.
struct Choice {
    cost: f64,
    /// How far it looks, and up to when it counts costs.
    radius: Ticks,
    until: Ticks,
    /// How many places were as good.
    ties: usize,
    /// The slot of the group's first task, by whose shift the others move too. `None` leaves all out.
    slot: Option<Slot>,
}

pub(super) struct MinConflicts<'p> {
    problem: &'p Problem,
    /// It is indexed.
    pub schedule: Schedule<'p>,
    /// By task.
    pub terms: Vec<Terms>,
    pub rng: Rng,
    /// A count of steps, which stands in for time.
    pub work: u64,
    survey_work: u64,
    weights: Weights,
    scale: Scale,
    /// Costs are counted up to this time.
    until: Ticks,
    sweeps: u64,
    /// The violations when they were last listed, each with its time.
    violations: Vec<(AnyViolation, Ticks)>,
    /// The tasks of this move, and their slots before they are shifted.
    group: Vec<(usize, Slot)>,
    /// These four are only kept to save allocations.
    culprits: Vec<usize>,
    curve: Curve,
    allowed: Vec<Span>,
    spare: Vec<Span>,
}

impl<'p> MinConflicts<'p> {
    pub fn new(mut schedule: Schedule<'p>, terms: Vec<Terms>, scale: Scale, rng: Rng) -> Self {
        let problem = schedule.problem();
        let windows = Vec::from_iter((0..terms.len()).map(|task| problem.window_hull(task)));
        let links = problem.constraints.temporal.predecessors.total();
        let survey_work = 10 + terms.len().max(links) as u64 / 4 + scan_work(problem);
        schedule.index();
        let mut curve = Curve::default();
        curve.set_horizon(scale.horizon + scale.length);
        Self {
            problem,
            weights: problem
                .constraints
                .weights(&problem.initial, &windows, scale),
            schedule,
            terms,
            rng,
            work: 0,
            survey_work,
            scale,
            until: scale.horizon + scale.length,
            sweeps: 0,
            violations: Vec::new(),
            group: Vec::new(),
            culprits: Vec::new(),
            curve,
            allowed: Vec::new(),
            spare: Vec::new(),
        }
    }

    /// Has moves pay no heed to what they do to the times after this one.
    pub fn count_costs_until(&mut self, time: Ticks) {
        self.until = time.min(self.scale.horizon) + self.scale.length;
    }

    /// Has it pay no heed to the levels that flow after this time, since their tasks have yet to come.
    pub fn judge_flows_until(&mut self, time: Ticks) {
        self.curve
            .set_horizon(time.min(self.scale.horizon + self.scale.length));
    }

    pub fn reset_weights(&mut self) {
        self.problem.constraints.decay(&mut self.weights, 0.0);
    }

    /// Lists the violations, and gives their number.
    pub fn survey(&mut self) -> usize {
        let (schedule, violations) = (&self.schedule, &mut self.violations);
        violations.clear();
        let horizon = self.curve.horizon();
        let mut list = |violation, time| {
            if time < horizon || !matches!(violation, AnyViolation::Flow(_)) {
                violations.push((violation, time));
            }
        };
        (self.problem.constraints).violations(schedule.states(), schedule.slots(), &mut list);
        self.work += self.survey_work;
        self.violations.len()
    }

    /// Tries to mend each listed violation, as far as the work allowed goes, and raises the weight
    /// of any that outlasts its move.
    pub fn sweep(&mut self, most_work: u64) {
        let constraints = &self.problem.constraints;
        self.sweeps += 1;
        if self.sweeps.is_multiple_of(DECAY_PERIOD) {
            constraints.decay(&mut self.weights, DECAY_KEEPS);
        }
        while !self.violations.is_empty() && self.work < most_work {
            let (violation, time) =
                (self.violations).swap_remove(self.rng.below(self.violations.len()));
            if let Some(task) = self.culprit(violation) {
                self.relocate(task, time);
                if self.culprit(violation).is_some() {
                    constraints.raise(&mut self.weights, violation);
                }
            }
        }
    }

    /// One at random, unless the violation has gone.
    fn culprit(&mut self, violation: AnyViolation) -> Option<usize> {
        let (states, slots) = (self.schedule.states(), self.schedule.slots());
        self.culprits.clear();
        (self.problem.constraints).culprits(
            states,
            &self.weights,
            slots,
            violation,
            &mut self.culprits,
        );
        self.work += 4 + self.culprits.len() as u64;
        self.rng.pick(&self.culprits).copied()
    }

    /// Moves a task, and perhaps others with it, to where they cost least. One that is out is tried
    /// near `time`.
    pub fn relocate(&mut self, task: usize, time: Ticks) {
        let (problem, current) = (self.problem, self.schedule.slot(task));
        if current.is_none()
            && (self.terms[task].absence == Terms::NEVER || problem.modes_of(task).is_empty())
        {
            return;
        }
        self.group.clear();
        if let Some(slot) = current {
            self.group.push((task, slot));
            self.gather();
        }
        let mut absence = self.terms[task].absence;
        for &(other, _) in &self.group {
            self.schedule.set(other, None);
            absence += if other == task {
                0.0
            } else {
                self.terms[other].absence.max(0.0)
            };
        }
        let radius = self.scale.length as f64 * RADIUS / self.rng.unit().max(1.0 / FARTHEST);
        let radius = (radius as Ticks).min(self.scale.horizon);
        // A task that is far from its windows looks from the nearest end of them.
        let starts = self.terms[task]
            .limits
            .starts
            .and(problem.window_hull(task));
        let start = current.map_or(
            time.min(starts.to).max(starts.from) / problem.step * problem.step,
            |it| it.run.from,
        );
        let ends = self.group.iter().map(|it| it.1.run.to);
        let longest = problem
            .modes_of(task)
            .map(|mode| start + problem.modes[mode].longest);
        let until = ends.chain(longest).max().unwrap_or(0) + radius + 1;
        let mut choice = Choice {
            cost: absence * self.scale.length as f64,
            radius,
            until: if absence == f64::INFINITY {
                until
            } else {
                self.until
            },
            ties: 1,
            slot: current.filter(|_| absence == f64::INFINITY),
        };
        if self.group.len() > 1 {
            self.try_shifts(&mut choice);
        } else {
            let modes = problem.modes_of(task);
            let first = self.rng.below(modes.len());
            let others =
                (0..modes.len().min(MOST_MODES)).map(|it| modes.start + (first + it) % modes.len());
            let others = others.filter(|&mode| current.is_none_or(|it| it.mode != mode));
            let is_full = self.rng.chance(0.5);
            let afresh = |mode: usize| {
                let shape = &problem.modes[mode];
                let run = Span::new(
                    start,
                    start
                        + if is_full {
                            shape.longest
                        } else {
                            shape.shortest
                        },
                );
                Slot { mode, run }
            };
            let resized = current
                .map(|it| afresh(it.mode))
                .filter(|&it| Some(it) != current);
            for slot in current.into_iter().chain(resized).chain(others.map(afresh)) {
                self.group.clear();
                self.group.push((task, slot));
                self.try_shifts(&mut choice);
            }
        }
        if let Some(slot) = choice.slot {
            self.schedule.set(task, Some(slot));
            for &(other, theirs) in self.group.iter().skip(1) {
                let shift = slot.run.from - self.group[0].1.run.from;
                self.schedule.set(other, Some(theirs.shifted(shift)));
            }
        }
        self.work += 30 * physics_work(problem) * self.group.len() as u64;
    }

    /// Adds to the group's one task some of the placed tasks that links connect it to: none, those
    /// before it, those after it, or all.
    fn gather(&mut self) {
        let problem = self.problem;
        if self.rng.chance(ALONE) {
            return;
        }
        let (before, after) =
            [(true, false), (false, true), (true, true), (true, true)][self.rng.below(4)];
        let onward = if self.rng.chance(0.5) { 1.0 } else { ONWARD };
        let mut next = 0;
        while let Some(&(task, _)) = self.group.get(next) {
            let earlier = problem.predecessors(task).iter().filter(|_| before);
            for link in earlier.chain(problem.successors(task).iter().filter(|_| after)) {
                if self.group.len() == LARGEST_GROUP {
                    return;
                }
                if let Some(slot) = self.schedule.slot(link.task)
                    && self.group.iter().all(|it| it.0 != link.task)
                    && self.rng.chance(onward)
                {
                    self.group.push((link.task, slot));
                }
            }
            next += 1;
        }
    }

    /// Weighs every shift of the group, which is lifted, up to a random distance.
    fn try_shifts(&mut self, choice: &mut Choice) {
        let (_, first) = self.group[0];
        self.allow(Span::new(-choice.radius, choice.radius).on_step(self.problem.step));
        let (Some(from), Some(to)) = (self.allowed.first(), self.allowed.last()) else {
            return;
        };
        self.curve.reset(from.hull(*to), choice.until);
        for &(task, slot) in &self.group {
            let price = self.terms[task].dearness * self.scale.length as f64;
            if price > 0.0 {
                add_loss(self.problem, task, slot, price, &mut self.curve);
            }
        }
        let (states, slots) = (self.schedule.states(), self.schedule.slots());
        (self.problem.constraints).add_cost(
            states,
            &self.weights,
            slots,
            &self.group,
            &mut self.curve,
        );
        self.curve.round_to(self.problem.step);
        self.work += 20 + self.curve.work();
        let (tolerance, rng) = (TOLERANCE * self.scale.length as f64, &mut self.rng);
        self.curve.for_each_corner(&self.allowed, |shift, cost| {
            if cost < choice.cost - tolerance {
                (choice.cost, choice.ties) = (cost, 0);
            }
            if cost <= choice.cost + tolerance {
                choice.ties += 1;
                if rng.below(choice.ties) == 0 {
                    choice.slot = Some(first.shifted(shift));
                }
            }
        });
    }

    /// Lists those of `shifts` at which each task of the group would have room if it were alone.
    fn allow(&mut self, shifts: Span) {
        self.allowed.clear();
        self.allowed.push(shifts);
        for &(task, Slot { mode, run }) in &self.group {
            let (Some(first), Some(last)) = (self.allowed.first(), self.allowed.last()) else {
                return;
            };
            let within = Span::new(
                run.from + first.from,
                (run.to + last.to).min(self.scale.horizon),
            );
            let limits = self.terms[task].limits.within(within);
            let (length, mut left) = (run.length(), MOST_OPENINGS);
            self.spare.clear();
            Room::empty(self.problem).openings(task, mode, limits, Extent::Whole, |opening| {
                let starts = opening.starts(length);
                if (opening.shortest..=opening.longest).contains(&length) {
                    let own = Span::new(starts.from - run.from, starts.to - run.from);
                    let common = self.allowed.iter().map(|it| it.and(own));
                    self.spare.extend(common.filter(|it| it.length() >= 0));
                }
                left -= 1;
                left > 0
            });
            self.work += 2 * (MOST_OPENINGS - left) as u64;
            std::mem::swap(&mut self.allowed, &mut self.spare);
        }
    }
}

/// Adds at a price what a task earns in a slot, shifted, less than it could.
fn add_loss(problem: &Problem, task: usize, slot: Slot, price: f64, curve: &mut Curve) {
    let reward = &problem.tasks[task].reward;
    if !reward.has_preferences {
        let is_short = reward.rate != 0 && problem.shortfall(slot) > 0;
        return curve.add(if is_short {
            price * problem.loss(task, slot)
        } else {
            0.0
        });
    }
    let preference = &problem.preferences[slot.mode];
    let on_time = preference.due - slot.run.to;
    curve.add(
        price * (reward.weight - preference.worth(problem.shortfall(slot), preference.due)) as f64,
    );
    curve.add_ramp(on_time, price * preference.late as f64);
    curve.add_distance(Span::new(on_time, FOREVER), price * preference.early as f64);
}

/// The horizon leaves room for every task after the `finish` of a plan, and after every window.
pub(super) fn scale_of(problem: &Problem, finish: Ticks) -> Scale {
    let length = problem.typical_length();
    let edges = problem.windows.all().flat_map(|it| [it.from, it.to]);
    let last = edges
        .filter(|&it| it < FOREVER)
        .fold(finish.max(problem.last_event()), Ticks::max);
    let open = (0..problem.tasks.len()).filter(|&task| problem.window_hull(task).to >= FOREVER);
    let horizon = last.saturating_add(length.saturating_mul(2 * open.count() as Ticks));
    Scale {
        length,
        horizon: horizon.min(FOREVER - length),
    }
}
