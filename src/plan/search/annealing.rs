//! Simulated annealing with reheating: the search for more value, and for an earlier finish under
//! tight rules.
//!
//! It does not know how long it will run, so it heats and cools in cycles, each longer than the
//! last. A cycle is a number of sweeps, and a sweep searches every piece of the schedule once.

use super::candidate::Prices;
use super::decomposition::{self, Piece, SHARE};
use super::metropolis::{Parameters, Walk};
use super::rng::Rng;
use super::workers::{MOST_JOBS, Workers};
use crate::plan::bound::Bounds;
use crate::plan::objective::Tally;
use crate::plan::schedule::Schedule;
use crate::plan::slot::Slot;
use crate::plan::subproblem::Subproblem;
use crate::plan::time::FOREVER;

/// Each cycle is this many times as long as the last.
const GROWTH: f64 = 1.7;
/// A cycle's first temperature, in mean weights, and its last, in light weights.
const HOT: f64 = 0.07;
const COLD: f64 = 0.05;
/// How much hotter the exploring chain is, and any where soft rules make good plans lie far apart.
const EXPLORING_FACTOR: f64 = 2.0;
const SOFT_RULES_FACTOR: f64 = 3.0;
/// The least penalty for a unit of violation, in mean weights.
const PENALTY: f64 = 1.2;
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

/// One job: a walk by some kind of move.
type Walker = fn(&Subproblem, Parameters, Rng, &Workers) -> Option<Walk>;

pub(super) struct Annealing<'p> {
    walk: Walker,
    bounds: &'p Bounds,
    /// The current schedule of each Markov chain. A problem that is too small to cut up has two, of which the first
    /// begins each cycle at the best plan, and the second explores.
    chains: Vec<Schedule<'p>>,
    /// Into how many shares each chain is cut.
    shares: usize,
    /// The rest of this sweep: a chain, and a share of it.
    pending: Vec<(usize, Vec<Piece>)>,
    sweep: u64,
    /// The number of sweeps in this cycle.
    cycle: u64,
    /// The most mandatory tasks that it knows a plan to have.
    mandatory: usize,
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
    pub fn new(best: &Schedule<'p>, bounds: &'p Bounds, walk: Walker) -> Self {
        let prospects = bounds.prospects.iter().flatten();
        let mut weights: Vec<f64> = prospects.map(|p| p.worth.abs().max(1) as f64).collect();
        weights.sort_unstable_by(f64::total_cmp);
        let count = weights.len();
        let mean_weight = (weights.iter().sum::<f64>() / count.max(1) as f64).max(1.0);
        // An even number keeps two threads busy.
        let shares = ((count + SHARE) / (2 * SHARE) * 2).max(1);
        Self {
            walk,
            bounds,
            chains: vec![best.clone(); if shares == 1 { 2 } else { 1 }],
            shares,
            pending: Vec::new(),
            sweep: 0,
            cycle: 1,
            mandatory: best.tally().mandatory,
            opening_tally: best.tally(),
            stalled: false,
            mean_weight,
            light_weight: weights.get(count / 4).copied().unwrap_or(1.0),
            rate: mean_weight / best.problem().typical_length() as f64,
        }
    }

    /// Gives a better plan than `best`, if it finds one. `None` if time ran out.
    pub fn round(
        &mut self,
        best: &Schedule<'p>,
        workers: &Workers,
        rng: &mut Rng,
    ) -> Option<Vec<Schedule<'p>>> {
        let (mut record, mut better) = (best.score(), None);
        if self.pending.is_empty() {
            self.begin_sweep(best, rng);
        }
        let first = self.pending.len().saturating_sub(MOST_JOBS);
        let jobs = self.pending.split_off(first).into_iter();
        let batches: Vec<Vec<_>> = match self.shares > 1
            && decomposition::take_turns(best.problem())
        {
            true => jobs
                .flat_map(|(chain, share)| share.into_iter().map(move |it| vec![(chain, vec![it])]))
                .collect(),
            false => vec![jobs.collect()],
        };
        for batch in batches {
            let jobs = batch
                .into_iter()
                .map(|(chain, share)| (chain, share, rng.fork()));
            let found = workers.map(jobs.collect(), |(chain, share, rng)| {
                self.search(chain, share, self.parameters(chain, best), rng, workers)
            });
            let found: Vec<Patches> = found.into_iter().collect::<Option<_>>()?;
            for patches in found.chunk_by(|a, b| a.chain == b.chain) {
                let chain = &mut self.chains[patches[0].chain];
                for &(task, slot) in patches.iter().flat_map(|patches| &patches.best) {
                    chain.set(task, slot);
                }
                if record.may_be_beaten_by(chain.tally()) && chain.score() > record {
                    (record, better) = (chain.score(), Some(chain.clone()));
                }
                for &(task, slot) in patches.iter().flat_map(|patches| &patches.last) {
                    chain.set(task, slot);
                }
            }
        }
        self.sweep += u64::from(self.pending.is_empty());
        let found = better.as_ref().map_or(0, |it| it.tally().mandatory);
        self.mandatory = self.mandatory.max(found);
        Some(Vec::from_iter(better))
    }

    fn begin_sweep(&mut self, best: &Schedule, rng: &mut Rng) {
        if self.sweep == self.cycle {
            self.stalled = !self.stalled && best.tally() == self.opening_tally;
            self.opening_tally = best.tally();
            self.cycle = (self.cycle as f64 * GROWTH) as u64 + 1;
            self.sweep = 0;
        }
        if best.tally().mandatory > self.mandatory || best.excursion() < self.chains[0].excursion()
        {
            // Another method has found room for more, or kept stores nearer their range, which the chains may never do.
            self.mandatory = best.tally().mandatory;
            (self.chains.iter_mut()).for_each(|chain| chain.adopt(best.slots()));
        } else if self.sweep == 0 {
            self.chains[0].adopt(best.slots());
        }
        for (index, chain) in self.chains.iter().enumerate() {
            let shares = decomposition::shares(chain, self.bounds, self.shares, rng);
            self.pending.extend(shares.into_iter().map(|s| (index, s)));
        }
    }

    fn search(
        &self,
        chain: usize,
        share: Vec<Piece>,
        parameters: Parameters,
        mut rng: Rng,
        workers: &Workers,
    ) -> Option<Patches> {
        let mut patches = Patches {
            chain,
            ..Patches::default()
        };
        for piece in share.into_iter().filter(|piece| !piece.tasks.is_empty()) {
            let subproblem = Subproblem::cut(
                &self.chains[chain],
                piece.tasks,
                piece.zone,
                &piece.budgets,
                0,
            );
            let found = (self.walk)(&subproblem, parameters, rng.fork(), workers)?;
            patches.best.extend(subproblem.in_whole(&found.best));
            patches.last.extend(subproblem.in_whole(&found.last));
        }
        Some(patches)
    }

    fn parameters(&self, chain: usize, best: &Schedule) -> Parameters {
        let heat = 1.0 - (self.sweep + 1) as f64 / self.cycle as f64;
        let (exploring, has_soft_rules) = (chain > 0, best.problem().has_stores());
        let factor = |applies: bool, factor: f64| if applies { factor } else { 1.0 };
        let scale = factor(exploring, EXPLORING_FACTOR) * factor(has_soft_rules, SOFT_RULES_FACTOR);
        let (hot, cold) = (HOT * self.mean_weight, COLD * self.light_weight);
        let polishing = self.stalled && self.chains.len() > 1 && !exploring;
        let minimises_finish = polishing || best.tally() == self.bounds.complete;
        Parameters {
            temperature: scale * (cold + (hot - cold) * heat),
            penalty: PENALTY * self.mean_weight,
            prices: Prices {
                // At first the exploring chain may trade mandatory tasks; otherwise they outweigh all.
                mandatory: match exploring && heat > 0.7 {
                    true => 2.0 * self.mean_weight,
                    false => 2.0 * self.mean_weight * best.slots().len() as f64,
                },
                rent: RENT * heat * self.rate,
                due: if minimises_finish {
                    best.finish() - best.problem().small_gain()
                } else {
                    FOREVER
                },
                lateness: LATENESS * self.rate,
            },
        }
    }
}
