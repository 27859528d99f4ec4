//! Right-shift repair: makes intended slots valid again, changing as little as it can.
//!
//! Tasks take their turns in the order of their intended starts. Each keeps its mode, never starts
//! earlier than intended, and is shortened only if no room for its whole run is left. Then the
//! stores are brought back into range.

mod links;
mod right_shift;
mod stores;
mod turns;

pub(super) use right_shift::Repair;
pub(super) use stores::{Correction, restock};

use super::problem::Problem;
use super::schedule::Schedule;
use super::slot::{Slot, Slots};

/// Valid slots for a whole problem, at or after those `intended`.
pub(super) fn repaired(problem: &Problem, intended: &Slots) -> Vec<Option<Slot>> {
    let mut schedule = Schedule::new(problem);
    schedule.index();
    let mut repair = Repair::new(&mut schedule, intended, 0);
    repair.shift(0..intended.len());
    restock(&mut repair, 1);
    schedule.slots().to_vec()
}
