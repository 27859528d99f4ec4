//! Search for better plans than the greedy one.
//!
//! `rounds` begins with several plans (`construction`), and then `portfolio` shares the work between
//! the methods:
//!
//! - `iterative_repair`, by min-conflicts, looks for a plan that has all of some tasks;
//! - `annealing` looks for more value, by ruin and recreate (`metropolis`) or by `ejection`;
//! - `routing` orders the tasks of resources that slew or change over, and tasks that have due times;
//! - `tabu` search on sequences and a `genetic` algorithm on activity lists look for an earlier
//!   finish;
//! - `lazy_clause` generation looks for both all tasks and an earlier finish, under time lags.
//!
//! `perturbation` searches for a plan that stays near a given one.

mod activity_list;
mod annealing;
mod candidate;
mod claims;
mod completion;
mod construction;
mod context;
mod decoder;
mod decomposition;
mod ejection;
mod genetic;
mod insertion;
mod iterative_repair;
mod lazy_clause;
mod metropolis;
mod min_conflicts;
mod neighbourhood;
mod perturbation;
mod portfolio;
mod recreate;
mod retiming;
mod rng;
mod rolling;
mod rounds;
mod routing;
mod ruin;
mod simd_decoder;
mod tabu;
mod workers;

pub(super) use perturbation::{Baseline, Perturbation, Purpose};
pub(super) use rounds::Search;
pub(super) use workers::Workers;
