//! Annealing: the search for more value, and for an earlier finish under tight rules.
//!
//! It does not know how long it will run, so it heats and cools in cycles, each longer than the
//! last. A cycle is a number of sweeps, and a sweep searches every piece of the schedule once.

use super::claims::Claims;
use super::crew::{Crew, MOST_JOBS};
use super::dice::Dice;
use super::draft::{Draft, Prices};
use super::mover::Mover;
use super::zones::{self, Piece};
use crate::plan::bound::Bounds;
use crate::plan::part::Part;
use crate::plan::problem::{FOREVER, Slot};
use crate::plan::schedule::Schedule;

/// Slots for some tasks of the whole.
type Patch = Vec<(usize, Option<Slot>)>;

/// What one sweep aims for.
#[derive(Clone, Copy)]
struct Climate {
    temperature: f64,
    prices: Prices,
    /// Whether no move may lower the tally.
    hurried: bool,
}

pub(super) struct Annealing<'p> {
    bounds: &'p Bounds,
    /// The schedules that wander. A small problem has several, since it cannot be cut up.
    chains: Vec<Schedule<'p>>,
    /// Into how many shares each chain is cut.
    shares: usize,
    /// The rest of this sweep: a chain, and its share.
    pending: Vec<(usize, Vec<Piece>)>,
    sweep: u64,
    /// The number of sweeps in this cycle.
    cycle: u64,
    mean_weight: f64,
    light_weight: f64,
}

impl<'p> Annealing<'p> {
    pub fn new(best: &Schedule<'p>, bounds: &'p Bounds) -> Self {
        let prospects = bounds.prospects.iter().flatten();
        let mut weights: Vec<_> = prospects.map(|prospect| prospect.worth.max(1)).collect();
        weights.sort_unstable();
        let count = weights.len().max(1);
        let shares = (count / 64).max(1);
        let shares = if shares > 1 { shares & !1 } else { 1 };
        Self {
            bounds,
            chains: vec![best.clone(); if shares == 1 { 2 } else { 1 }],
            shares,
            pending: Vec::new(),
            sweep: 0,
            cycle: 1,
            mean_weight: (bounds.complete.worth as f64 / count as f64).max(1.0),
            light_weight: weights.get(count / 4).map_or(1.0, |&weight| weight as f64),
        }
    }

    /// Improves `best` if it can. `None`, with `best` as it was, if time ran out.
    pub fn round(&mut self, best: &mut Schedule<'p>, crew: &Crew, dice: &mut Dice) -> Option<()> {
        let climate = self.climate(best);
        if self.pending.is_empty() {
            for (index, chain) in self.chains.iter_mut().enumerate() {
                if self.sweep == 0 && (index == 0 || climate.hurried) {
                    chain.adopt(&best.slots);
                }
                let shares = zones::shares(chain, self.bounds, self.shares, dice);
                self.pending.extend(shares.into_iter().map(|s| (index, s)));
            }
        }
        let first = self.pending.len().saturating_sub(MOST_JOBS);
        let jobs = self.pending.drain(first..).map(|job| (job, dice.fork()));
        let chains = &self.chains;
        let results = crew.map(jobs.collect(), |((chain, share), mut dice)| {
            let mut patches = (chain, Patch::new(), Patch::new());
            for piece in share.into_iter().filter(|piece| !piece.tasks.is_empty()) {
                let part = Part::cut(&chains[chain], piece.tasks, piece.zone, 0);
                let [peak, last] = walk(&part, climate, dice.fork(), crew)?;
                patches.1.extend(part.in_whole(&peak));
                patches.2.extend(part.in_whole(&last));
            }
            Some(patches)
        });
        let results: Vec<_> = results.into_iter().collect::<Option<_>>()?;
        for results in results.chunk_by(|a, b| a.0 == b.0) {
            let chain = &mut self.chains[results[0].0];
            for &(task, slot) in results.iter().flat_map(|(_, peak, _)| peak) {
                chain.set(task, slot);
            }
            if chain.tally >= best.tally && chain.score() > best.score() {
                best.adopt(&chain.slots);
            }
            for &(task, slot) in results.iter().flat_map(|(_, _, last)| last) {
                chain.set(task, slot);
            }
        }
        if self.pending.is_empty() {
            self.sweep += 1;
            if self.sweep >= self.cycle {
                let grown = (self.cycle as f64 * 1.5) as u64 + 1;
                (self.sweep, self.cycle) = (0, grown);
            }
        }
        Some(())
    }

    fn climate(&self, best: &Schedule) -> Climate {
        let phase = (self.sweep + 1) as f64 / self.cycle as f64;
        let (hot, cold) = (0.15 * self.mean_weight, 0.02 * self.light_weight);
        let hurried = best.tally == self.bounds.complete;
        let everything = self.mean_weight * best.slots.len() as f64;
        Climate {
            temperature: hot * libm::pow(cold / hot, phase),
            prices: Prices {
                mandatory: match phase < 0.3 {
                    true => 2.0 * self.mean_weight,
                    false => 2.0 * everything,
                },
                due: if hurried { best.finish() - 1 } else { FOREVER },
                lateness: self.mean_weight / best.problem.typical_length() as f64,
            },
            hurried,
        }
    }
}

/// Anneals a part at one temperature. Returns the best slots on the way, and the last.
fn walk(part: &Part, climate: Climate, dice: Dice, crew: &Crew) -> Option<[Vec<Option<Slot>>; 2]> {
    let claims = Claims::of(&part.problem);
    let draft = Draft::new(&part.problem, &part.slots, climate.prices);
    let mut mover = Mover::new(draft, &claims, dice);
    let (mut peak, mut slots) = (mover.draft.schedule.score(), part.slots.clone());
    let count = part.tasks.len() as u64;
    let budget = 400 * count * count.min(32) / 32;
    while mover.work < budget {
        if mover.moves % 64 == 0 {
            crew.in_time()?;
        }
        let least = climate.temperature * libm::log(mover.dice.unit());
        if mover.step(least) && mover.draft.schedule.tally >= peak.tally {
            let schedule = &mover.draft.schedule;
            if schedule.score() > peak {
                peak = schedule.score();
                slots.clone_from(&schedule.slots);
            }
        }
    }
    Some([slots, mover.draft.schedule.slots])
}
