//! Right-shift repair: makes intended slots valid again, changing as little as it can.
//!
//! Tasks take their turns in the order of their intended starts. Each keeps its mode, never starts
//! earlier than intended, and is shortened only if no room for its whole run is left. Then the
//! stores are brought back into range, and tasks that have come too close to a neighbour are put off.

mod flows;
mod links;
mod right_shift;
mod sequences;
mod stores;
mod turns;

pub(super) use right_shift::Repair;
pub(super) use stores::Correction;

use super::problem::Problem;
use super::schedule::Schedule;
use super::slot::{Slot, Slots};
use super::time::{FlowLevel, Stray, Ticks, Volume};
use flows::Relief;
use stores::{Postponements, restock};

/// How finely a repair works.
#[derive(Clone, Copy)]
pub(super) struct Precision<'a> {
    /// The least by which a store puts a task off.
    pub step: Ticks,
    /// The stores whose levels have been measured, each with how far out of range it may be by rounding.
    pub noise: &'a [(usize, Volume)],
}

impl Precision<'_> {
    fn is_measured(self, store: usize) -> bool {
        self.noise.iter().any(|it| it.0 == store)
    }

    /// Where a store's level is out of range by more than rounding, from `time` on.
    pub fn strays(
        self,
        level: &FlowLevel,
        store: usize,
        time: Ticks,
    ) -> impl Iterator<Item = Stray> {
        let noise = self
            .noise
            .iter()
            .find(|it| it.0 == store)
            .map_or(0, |it| it.1);
        level
            .strays(time)
            .filter(move |it| overshoot(level, it).abs() > noise)
    }
}

/// How far a stray is above its store's range or, if negative, below it.
pub(super) fn overshoot(level: &FlowLevel, stray: &Stray) -> Volume {
    stray.worst - level.limits()[usize::from(stray.overflows)]
}

/// Valid slots for a whole problem, at or after those `intended`.
pub(super) fn repaired(problem: &Problem, intended: &Slots) -> Vec<Option<Slot>> {
    let mut schedule = Schedule::new(problem);
    schedule.index();
    let mut repair = Repair::new(&mut schedule, intended, 0);
    repair.shift(0..intended.len());
    settle(
        &mut repair,
        Precision {
            step: 1,
            noise: &[],
        },
    );
    schedule.slots().to_vec()
}

/// Mends the soft rules, once the hard ones are kept. Where nothing can mend the level of a store that
/// only jumps, it is corrected.
pub(super) fn settle(repair: &mut Repair, precision: Precision) -> Vec<Correction> {
    let first = flows::has_strays(repair, precision).then(|| repair.schedule.slots().to_vec());
    let corrections = enforce(repair, precision);
    if first.is_some() || flows::has_strays(repair, precision) {
        Relief::run(repair, precision, first);
    }
    corrections
}

/// The same, but for the ranges of driven stores. Mending one rule may break another, but each time a
/// task moves later, and none does so without end.
fn enforce(repair: &mut Repair, precision: Precision) -> Vec<Correction> {
    let mut counts = Postponements::default();
    loop {
        let corrections = restock(repair, precision.step);
        let mut has_moved = false;
        while sequences::separate(repair, &mut counts)
            || flows::shed_for_strict(repair, precision, &mut counts)
        {
            has_moved = true;
        }
        if !has_moved {
            return corrections;
        }
        (corrections.into_iter()).for_each(|it| it.undo(repair.schedule));
    }
}
