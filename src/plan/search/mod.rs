//! Search for better plans than the greedy one.
//!
//! `rounds` shares the work between two methods. Simulated annealing with ruin-and-recreate moves
//! (`annealing`) looks for more value, and a genetic algorithm on activity lists (`genetic`) for an
//! earlier finish.

mod activity_list;
mod annealing;
mod candidate;
mod claims;
mod decoder;
mod decomposition;
mod genetic;
mod metropolis;
mod neighbourhood;
mod recreate;
mod rng;
mod rounds;
mod ruin;
mod simd_decoder;
mod workers;

pub(super) use rounds::Search;
pub(super) use workers::Workers;
