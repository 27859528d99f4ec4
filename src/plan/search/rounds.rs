//! The rounds of a search, and how well each method suits a problem.
//!
//! A round is a fixed amount of work, split into jobs that have their own random numbers and whose
//! results are merged in order. So the plan after a number of rounds depends on neither threads nor
//! time. The first round builds plans afresh, and the portfolio gives each later one to a method.

use super::annealing::Annealing;
use super::completion::Completion;
use super::context::{BREAKPOINTS_PER_TASK, Context, round_size};
use super::genetic::Genetic;
use super::iterative_repair::IterativeRepair;
use super::lazy_clause::LazyClause;
use super::portfolio::{Method, Portfolio};
use super::rng::Rng;
use super::rolling::Goal;
use super::routing::Routing;
use super::tabu::Tabu;
use super::workers::Workers;
use super::{construction, decoder, ejection, metropolis};
use crate::plan::bound::Bounds;
use crate::plan::constraint::Constraint;
use crate::plan::costs;
use crate::plan::objective::{Excursion, Score};
use crate::plan::schedule::Schedule;

/// From this many tasks on, a round cannot give each of them much attention.
const SIZEABLE: usize = 1000;

pub(in crate::plan) struct Search<'p> {
    best: Schedule<'p>,
    bounds: &'p Bounds,
    rng: Rng,
    rounds: usize,
    /// Where copying the windows is most of the work, one turn of a method counts as this many
    /// rounds.
    rounds_per_turn: usize,
    portfolio: Portfolio,
    /// `None` until the first round.
    methods: Option<Methods<'p>>,
}

struct Methods<'p> {
    completion: Completion,
    is_tight: bool,
    repairs: [IterativeRepair<'p>; 3],
    tabu: Option<Tabu<'p>>,
    annealing: Option<Annealing<'p>>,
    ejection: Option<Annealing<'p>>,
    routing: Option<Routing<'p>>,
    genetic: Genetic<'p>,
    lazy_clause: Option<LazyClause>,
}

impl<'p> Search<'p> {
    pub fn new(best: Schedule<'p>, bounds: &'p Bounds, seed: u64) -> Self {
        let affordable = BREAKPOINTS_PER_TASK * best.slots().len().max(SIZEABLE);
        Self {
            rounds_per_turn: 1 + best.problem().breakpoints() / affordable,
            best,
            bounds,
            rng: Rng::new(seed),
            rounds: 0,
            portfolio: Portfolio::default(),
            methods: None,
        }
    }

    pub fn score(&self) -> Score {
        self.best.score()
    }

    /// `None` if time ran out. The best plan is then as it was, and the search is over.
    pub fn round(&mut self, workers: &Workers) -> Option<()> {
        workers.in_time()?;
        match &mut self.methods {
            None => self.first_round(workers)?,
            Some(methods) if self.rounds.is_multiple_of(self.rounds_per_turn) => {
                let (best, bounds, old) = (&self.best, self.bounds, self.best.score());
                let method = (self.portfolio)
                    .choose(|portfolio, it| methods.suitability(it, portfolio, best, bounds));
                let is_nearer =
                    methods.round(method, &mut self.best, bounds, workers, &mut self.rng)?;
                self.portfolio
                    .note(method, old, self.best.score(), is_nearer);
            }
            Some(_) => {}
        }
        self.rounds += 1;
        Some(())
    }

    fn first_round(&mut self, workers: &Workers) -> Option<()> {
        let (problem, bounds) = (self.best.problem(), self.bounds);
        let completion = Completion::new(problem, bounds);
        let context = Context {
            bounds,
            workers,
            completion: &completion,
        };
        let mut plans = construction::construct(problem, &context)?;
        plans.push(self.best.clone());
        self.best = polished(best_of(plans)?, &context)?;
        self.methods = Some(Methods {
            completion,
            is_tight: problem.is_tight(),
            repairs: [Goal::Mandatory, Goal::Everything, Goal::EarlierFinish]
                .map(IterativeRepair::new),
            tabu: Tabu::new(problem, bounds),
            annealing: None,
            ejection: None,
            routing: Routing::new(problem, bounds),
            genetic: Genetic::new(&self.best),
            lazy_clause: LazyClause::new(problem),
        });
        Some(())
    }

    pub fn best(&self) -> &Schedule<'p> {
        &self.best
    }

    pub fn into_best(self) -> Schedule<'p> {
        self.best
    }
}

/// The first of the best that are valid.
fn best_of(plans: Vec<Schedule>) -> Option<Schedule> {
    let valid = plans.into_iter().filter(Schedule::is_feasible);
    valid.min_by_key(|plan| std::cmp::Reverse(plan.score()))
}

/// Takes the easy gains that a random search may have left. `None` if time ran out.
fn polished<'p>(mut plan: Schedule<'p>, context: &Context) -> Option<Schedule<'p>> {
    decoder::close_gaps(&mut plan);
    costs::economise(&mut plan);
    context.completion.complete(&mut plan, context.workers)?;
    Some(plan)
}

impl<'p> Methods<'p> {
    /// How well a method suits the problem as it stands, whatever it has gained.
    fn suitability(
        &self,
        method: Method,
        portfolio: &Portfolio,
        best: &Schedule,
        bounds: &Bounds,
    ) -> f64 {
        let (problem, tally, patience) = (best.problem(), best.tally(), portfolio.patience(method));
        // Once every task is placed at its best, only an earlier finish is left to gain.
        let (is_complete, has_all) = (
            tally == bounds.complete && best.excursion() == Excursion::NONE,
            bounds.prospects.iter().flatten().count() == tally.placed,
        );
        let is_shop = is_complete && self.tabu.as_ref().is_some_and(Tabu::is_exact);
        let links =
            problem.constraints.temporal.predecessors.total() as f64 / problem.tasks.len() as f64;
        let either = |first: bool, share: f64, other: f64| if first { share } else { other };
        let when = |applies: bool, share: f64| either(applies, share, 0.0);
        // Repair and ejection gain nothing that lasts until they have been through the whole problem.
        let coverage = round_size(problem.tasks.len()) as f64 / problem.tasks.len() as f64;
        // Shares are against annealing's 1. A method that may be trying the impossible has its share
        // only for as long as its patience lasts.
        match method {
            // Where it has every choice to make, it is far ahead of the rest.
            Method::LazyClause => match self
                .lazy_clause
                .as_ref()
                .and_then(|it| it.prospect(best, bounds))
            {
                Some(true) => either(is_complete, 100.0, 30.0 * patience),
                Some(false) => patience,
                None => 0.0,
            },
            // A pure shop and a plain project each have a method that is far ahead of the rest.
            Method::Tabu if is_shop => 1.0,
            Method::Genetic if is_shop => 0.02,
            Method::Genetic if self.genetic.is_plain() => 1.0,
            _ if is_shop || self.genetic.is_plain() => 0.0,
            // Nothing else counts while a mandatory task may still be gained.
            Method::RepairMandatory => {
                let most = bounds.most_mandatory(problem, tally.mandatory);
                when(
                    tally.mandatory < most || best.excursion() > Excursion::NONE,
                    8.0 * patience * coverage,
                )
            }
            // Where every task is on a route, the others' slow rounds are seldom worth their time.
            Method::Routing => {
                let share = self.routing.as_ref().map_or(0.0, |it| it.share);
                either(share == 1.0, 30.0, share * share)
            }
            // With a tenth of the tasks out it has under half of its share, and with a quarter a tenth.
            Method::RepairEverything => {
                let may_all_fit = bounds.worth == bounds.complete.worth
                    && tally.mandatory == bounds.complete.mandatory;
                let nearness = (tally.placed as f64 / bounds.complete.placed as f64).powi(8);
                when(may_all_fit && !has_all, nearness * patience * coverage)
            }
            // Under tight rules few lists and sequences give a whole plan, and repair does best.
            Method::RepairFinish if self.is_tight => when(is_complete, 2.0 * patience.max(0.3)),
            Method::RepairFinish => when(is_complete, 0.3 * patience.max(0.1)),
            Method::Tabu => when(is_complete && self.tabu.is_some(), 0.3 * patience),
            Method::Annealing => either(is_complete, 0.5, 1.0),
            // Ruin and recreate is quicker where tasks do not depend on each other.
            Method::Ejection => {
                let are_tied = links > 0.0 || problem.constraints.may_be_violated();
                when(!has_all, either(are_tied, 0.7, 0.1) * coverage)
            }
            // A generation grows with the problem, unlike the others' rounds.
            Method::Genetic => {
                let size = 1 + problem.tasks.len() / SIZEABLE;
                let may_be_late = has_all && problem.has_preferences();
                either(is_complete || may_be_late, 1.0, 0.1 * links.min(1.0)) / size as f64
            }
        }
    }

    /// Improves `best` if it can, and gives whether it came nearer to that. `None`, with `best` as it
    /// was, if time ran out.
    fn round(
        &mut self,
        method: Method,
        best: &mut Schedule<'p>,
        bounds: &'p Bounds,
        workers: &Workers,
        rng: &mut Rng,
    ) -> Option<bool> {
        let context = &Context {
            bounds,
            workers,
            completion: &self.completion,
        };
        let [mandatory, everything, finish] = &mut self.repairs;
        let (plans, is_nearer) = match method {
            Method::RepairMandatory => mandatory.round(best, context, rng)?,
            Method::RepairEverything => everything.round(best, context, rng)?,
            Method::RepairFinish => finish.round(best, context, rng)?,
            Method::Tabu => (self.tabu.as_mut()?.round(best, workers, rng)?, false),
            Method::Annealing => {
                let annealing = self
                    .annealing
                    .get_or_insert_with(|| Annealing::new(best, bounds, metropolis::walk));
                (annealing.round(best, workers, rng)?, false)
            }
            Method::Ejection => {
                let annealing = self
                    .ejection
                    .get_or_insert_with(|| Annealing::new(best, bounds, ejection::walk));
                (annealing.round(best, workers, rng)?, false)
            }
            Method::LazyClause => (
                self.lazy_clause
                    .as_mut()?
                    .round(best, bounds, workers, rng)?,
                false,
            ),
            Method::Routing => {
                let (routing, is_complete) =
                    (self.routing.as_mut()?, best.tally() == bounds.complete);
                (routing.round(best, is_complete, workers, rng)?, false)
            }
            Method::Genetic => (self.genetic.round(best, workers, rng)?, false),
        };
        let better = best_of(plans).filter(|plan| plan.score() > best.score());
        if let Some(plan) = better {
            // A serial schedule that has every task leaves nothing to polish.
            let is_tidy =
                plan.tally() == bounds.complete && matches!(method, Method::Tabu | Method::Genetic);
            *best = if is_tidy {
                plan
            } else {
                polished(plan, context)?
            };
        }
        Some(is_nearer)
    }
}
