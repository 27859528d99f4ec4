//! Annealing: the search for more value, and for an earlier finish under tight rules.
//!
//! It does not know how long it will run, so it heats and cools in cycles, each longer than the
//! last. A cycle is a number of sweeps, and a sweep searches every piece of the schedule once.

use super::crew::{Crew, MOST_JOBS};
use super::decode;
use super::dice::Dice;
use super::draft::Prices;
use super::walk::{Climate, walk};
use super::zones::{self, Piece};
use crate::plan::bound::Bounds;
use crate::plan::part::Part;
use crate::plan::problem::{FOREVER, Slot, Tally};
use crate::plan::schedule::Schedule;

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
    /// begins each cycle at the best plan.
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
    /// Whether this is an extra sweep, between cycles, for an earlier finish.
    interlude: bool,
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
            interlude: false,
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
                decode::close_gaps(best);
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
            self.interlude = !self.interlude && best.tally == self.opening_tally;
            self.opening_tally = best.tally;
            self.cycle = (self.cycle as f64 * 1.3) as u64 + 1;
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
        let boost = if chain > 0 { 3.0 } else { 1.0 };
        let stores = if best.stores.is_empty() { 1.0 } else { 2.0 };
        let hot = 0.1 * self.mean_weight * boost * stores;
        let cold = 0.05 * self.light_weight * boost;
        let small = self.chains.len() > 1;
        let hurried = best.tally == self.bounds.complete || (self.interlude && small && chain == 0);
        let everything = self.mean_weight * best.slots.len() as f64;
        Climate {
            temperature: cold + (hot - cold) * libm::pow(heat, 1.0),
            toll: 1.2 * self.mean_weight,
            prices: Prices {
                mandatory: match heat > 0.7 && chain > 0 {
                    true => 2.0 * self.mean_weight,
                    false => 2.0 * everything,
                },
                rent: 0.8 * heat * self.rate,
                due: if hurried { best.finish() - 1 } else { FOREVER },
                lateness: 0.5 * self.rate,
            },
        }
    }
}
