//! Annealing: the search for more value, and for an earlier finish under tight rules.
//!
//! It does not know how long it will run, so it heats and cools in cycles, each longer than the
//! last. A cycle is a number of sweeps, and a sweep searches every piece of the schedule once.

use super::crew::{Crew, MOST_JOBS};
use super::dice::Dice;
use super::draft::Prices;
use super::walk::{Climate, walk};
use super::zones::{self, Piece};
use crate::plan::bound::Bounds;
use crate::plan::part::Part;
use crate::plan::problem::{FOREVER, Slot, Tally};
use crate::plan::schedule::Schedule;

/// Each cycle is this many times as long as the last.
const GROWTH: f64 = 1.7;
/// A cycle's first temperature, in mean weights, and its last, in light weights.
const HOT: f64 = 0.07;
const COLD: f64 = 0.05;
/// How much warmer it is for the roving chain, and where stores make good plans lie far apart.
const ROVING_WARMTH: f64 = 2.0;
const STOCKED_WARMTH: f64 = 3.0;
/// The least toll on a store, in mean weights.
const TOLL: f64 = 1.2;
/// The price of a tick of setup or teardown at full heat, and of lateness, against that of a run.
const RENT: f64 = 0.8;
const LATENESS: f64 = 0.5;

/// What a job found for its share of a chain.
#[derive(Default)]
struct Patches {
    chain: usize,
    best: Vec<(usize, Option<Slot>)>,
    last: Vec<(usize, Option<Slot>)>,
}

pub(super) struct Annealing<'p> {
    bounds: &'p Bounds,
    /// The schedules that wander. A problem that is too small to cut up has two, of which the first
    /// begins each cycle at the best plan, and the second roves.
    chains: Vec<Schedule<'p>>,
    /// Into how many shares each chain is cut.
    shares: usize,
    /// The rest of this sweep: a chain, and a share of it.
    pending: Vec<(usize, Vec<Piece>)>,
    sweep: u64,
    /// The number of sweeps in this cycle.
    cycle: u64,
    /// The best tally when this cycle began.
    opening_tally: Tally,
    /// Whether the last cycle gained nothing, so that this one also tries for an earlier finish.
    stalled: bool,
    mean_weight: f64,
    /// A quarter of the tasks weigh less than this.
    light_weight: f64,
    /// The mean weight for each tick of a run.
    rate: f64,
}

impl<'p> Annealing<'p> {
    pub fn new(best: &Schedule<'p>, bounds: &'p Bounds) -> Self {
        let prospects = bounds.prospects.iter().flatten();
        let mut weights: Vec<f64> = prospects.map(|p| p.worth.max(1) as f64).collect();
        weights.sort_unstable_by(f64::total_cmp);
        let count = weights.len();
        let mean_weight = (weights.iter().sum::<f64>() / count.max(1) as f64).max(1.0);
        // An even number keeps two threads busy.
        let shares = ((count + zones::SHARE) / (2 * zones::SHARE) * 2).max(1);
        Self {
            bounds,
            chains: vec![best.clone(); if shares == 1 { 2 } else { 1 }],
            shares,
            pending: Vec::new(),
            sweep: 0,
            cycle: 1,
            opening_tally: best.tally,
            stalled: false,
            mean_weight,
            light_weight: weights.get(count / 4).copied().unwrap_or(1.0),
            rate: mean_weight / best.problem.typical_length() as f64,
        }
    }

    /// Improves `best` if it can. `None`, with `best` as it was, if time ran out.
    pub fn round(&mut self, best: &mut Schedule<'p>, crew: &Crew, dice: &mut Dice) -> Option<()> {
        if self.pending.is_empty() {
            self.begin_sweep(best, dice);
        }
        let first = self.pending.len().saturating_sub(MOST_JOBS);
        let jobs = self.pending.split_off(first).into_iter();
        let jobs = jobs.map(|(chain, share)| (chain, share, dice.fork()));
        let found = crew.map(jobs.collect(), |(chain, share, dice)| {
            self.search(chain, share, self.climate(chain, best), dice, crew)
        });
        let found: Vec<Patches> = found.into_iter().collect::<Option<_>>()?;
        for patches in found.chunk_by(|a, b| a.chain == b.chain) {
            let chain = &mut self.chains[patches[0].chain];
            for &(task, slot) in patches.iter().flat_map(|patches| &patches.best) {
                chain.set(task, slot);
            }
            if chain.tally >= best.tally && chain.score() > best.score() {
                best.adopt(&chain.slots);
            }
            for &(task, slot) in patches.iter().flat_map(|patches| &patches.last) {
                chain.set(task, slot);
            }
        }
        self.sweep += u64::from(self.pending.is_empty());
        Some(())
    }

    fn begin_sweep(&mut self, best: &Schedule, dice: &mut Dice) {
        if self.sweep == self.cycle {
            self.stalled = !self.stalled && best.tally == self.opening_tally;
            self.opening_tally = best.tally;
            self.cycle = (self.cycle as f64 * GROWTH) as u64 + 1;
            self.sweep = 0;
        }
        if self.sweep == 0 {
            self.chains[0].adopt(&best.slots);
        }
        for (index, chain) in self.chains.iter().enumerate() {
            let shares = zones::shares(chain, self.bounds, self.shares, dice);
            self.pending.extend(shares.into_iter().map(|s| (index, s)));
        }
    }

    fn search(
        &self,
        chain: usize,
        share: Vec<Piece>,
        climate: Climate,
        mut dice: Dice,
        crew: &Crew,
    ) -> Option<Patches> {
        let mut patches = Patches {
            chain,
            ..Patches::default()
        };
        for piece in share.into_iter().filter(|piece| !piece.tasks.is_empty()) {
            let part = Part::cut(&self.chains[chain], piece.tasks, piece.zone, 0);
            let trail = walk(&part, climate, dice.fork(), crew)?;
            patches.best.extend(part.in_whole(&trail.best));
            patches.last.extend(part.in_whole(&trail.last));
        }
        Some(patches)
    }

    fn climate(&self, chain: usize, best: &Schedule) -> Climate {
        let heat = 1.0 - (self.sweep + 1) as f64 / self.cycle as f64;
        let (roving, stocked) = (chain > 0, !best.problem.changes.all().is_empty());
        let factor = |applies: bool, factor: f64| if applies { factor } else { 1.0 };
        let warmth = factor(roving, ROVING_WARMTH) * factor(stocked, STOCKED_WARMTH);
        let (hot, cold) = (HOT * self.mean_weight, COLD * self.light_weight);
        let polishing = self.stalled && self.chains.len() > 1 && !roving;
        let hurried = polishing || best.tally == self.bounds.complete;
        Climate {
            temperature: warmth * (cold + (hot - cold) * heat),
            toll: TOLL * self.mean_weight,
            prices: Prices {
                // At first the roving chain may trade mandatory tasks; otherwise they outweigh all.
                mandatory: match roving && heat > 0.7 {
                    true => 2.0 * self.mean_weight,
                    false => 2.0 * self.mean_weight * best.slots.len() as f64,
                },
                rent: RENT * heat * self.rate,
                due: if hurried { best.finish() - 1 } else { FOREVER },
                lateness: LATENESS * self.rate,
            },
        }
    }
}
