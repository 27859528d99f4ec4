//! One job of annealing: many moves on one part, at one temperature.

use super::claims::Claims;
use super::crew::Crew;
use super::dice::Dice;
use super::draft::{Draft, Prices};
use super::mover::Mover;
use crate::plan::part::Part;
use crate::plan::problem::{Problem, Slot};

/// With each move, the toll rises by this factor while a store is out of range, or else falls.
const TOLL_RISE: f64 = 1.005;
const TOLL_FALL: f64 = 0.9;
/// A walk's length. A move is about 20 of these.
const WORK_PER_TASK: u64 = 260;
/// A part with fewer tasks than this gets less work for each, as it has few plans to try.
const SMALL: u64 = 40;
/// Looking through this many breakpoints costs as much as the rest of a search for room.
const STEPS_PER_WORK: u64 = 2000;

/// What one sweep aims for.
#[derive(Clone, Copy)]
pub(super) struct Climate {
    /// The typical loss that a move may make.
    pub temperature: f64,
    pub prices: Prices,
    /// The least charge for being out of a store's range by one typical change.
    pub toll: f64,
}

/// Valid plans of a part.
pub(super) struct Trail {
    pub best: Vec<Option<Slot>>,
    pub last: Vec<Option<Slot>>,
}

/// Stores may go out of range on the way, since a task that fills one is seldom worth moving
/// without one that drains it. The toll rises until they are back. `None` if time ran out.
pub(super) fn walk(part: &Part, climate: Climate, dice: Dice, crew: &Crew) -> Option<Trail> {
    let claims = Claims::of(&part.problem);
    let draft = Draft::new(&part.problem, &part.slots, climate.prices);
    let mut mover = Mover::new(draft, &claims, dice);
    let (mut record, mut toll) = (mover.draft.schedule.score(), climate.toll);
    let (mut best, mut last) = (part.slots.clone(), part.slots.clone());
    let (budget, may_spill) = (budget(&part.problem), !part.problem.stores.is_empty());
    while mover.work < budget {
        if mover.moves.is_multiple_of(64) {
            crew.in_time()?;
        }
        let least = climate.temperature * libm::log(mover.dice.unit());
        let kept = mover.step(least, toll);
        if mover.is_spilling() {
            toll = (toll * TOLL_RISE).min(1e9 * climate.toll);
            continue;
        }
        toll = (toll * TOLL_FALL).max(climate.toll);
        let schedule = &mover.draft.schedule;
        if kept && may_spill {
            last.clone_from(&schedule.slots);
        }
        if kept && schedule.tally >= record.tally && schedule.score() > record {
            record = schedule.score();
            best.clone_from(&schedule.slots);
        }
    }
    if !may_spill {
        last = mover.draft.schedule.slots;
    }
    Some(Trail { best, last })
}

fn budget(problem: &Problem) -> u64 {
    let count = problem.tasks.len() as u64;
    let slowness = 1 + problem.breakpoints() as u64 / STEPS_PER_WORK;
    (WORK_PER_TASK * count * count.min(SMALL) / SMALL).div_ceil(slowness)
}
