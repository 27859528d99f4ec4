//! One job of annealing: a Metropolis walk on one subproblem, at one temperature.

use super::candidate::{Candidate, Prices};
use super::claims::Claims;
use super::context::physics_work;
use super::neighbourhood::Neighbourhood;
use super::rng::Rng;
use super::workers::Workers;
use crate::plan::constraint::Constraint;
use crate::plan::problem::Problem;
use crate::plan::slot::Slot;
use crate::plan::subproblem::Subproblem;

/// With each move, the penalty rises by this factor while a soft rule is broken, or else falls.
const PENALTY_RISE: f64 = 1.005;
const PENALTY_FALL: f64 = 0.9;
/// A walk's length. A move is about 20 of these.
const WORK_PER_TASK: u64 = 260;
/// A subproblem with fewer tasks than this gets less work for each, as it has few plans to try.
const SMALL: u64 = 40;
/// Looking through this many breakpoints costs as much as the rest of a search for room.
const STEPS_PER_WORK: u64 = 2000;

/// The annealing parameters of one sweep.
#[derive(Clone, Copy)]
pub(super) struct Parameters {
    /// The typical loss that a move may make.
    pub temperature: f64,
    pub prices: Prices,
    /// The least charge for each unit of violation of the soft rules.
    pub penalty: f64,
}

/// Two valid plans of a subproblem, from one walk.
pub(super) struct Walk {
    pub best: Vec<Option<Slot>>,
    pub last: Vec<Option<Slot>>,
}

/// Soft rules may be broken on the way, under a penalty that rises until they are kept again.
/// `None` if time ran out.
pub(super) fn walk(
    subproblem: &Subproblem,
    parameters: Parameters,
    rng: Rng,
    workers: &Workers,
) -> Option<Walk> {
    let Subproblem { problem, slots, .. } = subproblem;
    let claims = Claims::of(problem);
    let mut candidate = Candidate::new(problem, slots, parameters.prices);
    candidate.schedule.cap_excursion();
    let mut moves = Neighbourhood::new(candidate, &claims, rng);
    let (mut record, mut penalty) = (moves.candidate.schedule.score(), parameters.penalty);
    let (mut best, mut last) = (slots.clone(), slots.clone());
    let (budget, may_violate) = (budget(problem), problem.constraints.may_be_violated());
    while moves.work < budget {
        if moves.count.is_multiple_of(64) {
            workers.in_time()?;
        }
        let least = parameters.temperature * libm::log(moves.rng.unit());
        let kept = moves.step(least, penalty);
        if !moves.is_feasible() {
            penalty = (penalty * PENALTY_RISE).min(1e9 * parameters.penalty);
            continue;
        }
        penalty = (penalty * PENALTY_FALL).max(parameters.penalty);
        let schedule = &moves.candidate.schedule;
        if kept && may_violate {
            last.copy_from_slice(schedule.slots());
        }
        if kept && record.may_be_beaten_by(schedule.tally()) && schedule.score() > record {
            record = schedule.score();
            best.copy_from_slice(schedule.slots());
        }
    }
    if !may_violate {
        last.copy_from_slice(moves.candidate.schedule.slots());
    }
    Some(Walk { best, last })
}

fn budget(problem: &Problem) -> u64 {
    let count = problem.tasks.len() as u64;
    let slowness = (1 + problem.breakpoints() as u64 / STEPS_PER_WORK) * physics_work(problem);
    (WORK_PER_TASK * count * count.min(SMALL) / SMALL).div_ceil(slowness)
}
