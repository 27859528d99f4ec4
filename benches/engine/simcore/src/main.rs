//! Takes WORKLOAD SIZE COUNT, as the other programs do, and prints nanoseconds per event.

#[cfg_attr(feature = "async_mode", path = "processes.rs")]
#[cfg_attr(not(feature = "async_mode"), path = "callbacks.rs")]
mod model;

use std::cell::Cell;

use cpu_time::ThreadTime;
use simcore::Simulation;

const PIECES: usize = 256;

thread_local! {
    static GENERATOR: Cell<u64> = const { Cell::new(1) };
    static CORNERS: [Cell<f64>; PIECES + 1] = const { [const { Cell::new(0.0) }; PIECES + 1] };
}

fn tabulate(corners: &[Cell<f64>; PIECES + 1]) {
    (0..PIECES).for_each(|i| corners[i].set(-(1.0 - i as f64 / PIECES as f64).ln()));
    corners[PIECES].set(corners[PIECES - 1].get() + 2.0);
}

/// The delays of workloads.h.
fn exponential() -> f64 {
    let bits = GENERATOR.get().wrapping_mul(6364136223846793005);
    let bits = bits.wrapping_add(1442695040888963407);
    GENERATOR.set(bits);
    let (piece, share) = ((bits >> 56) as usize, f64::from((bits >> 24) as u32));
    let [low, high] = CORNERS.with(|corners| [piece, piece + 1].map(|i| corners[i].get()));
    low + (high - low) * (share / (1_u64 << 32) as f64)
}

fn main() {
    let arguments: Vec<String> = std::env::args().collect();
    let [size, count] = [2, 3].map(|place| arguments[place].parse().expect("a count"));
    CORNERS.with(tabulate);
    let mut simulation = Simulation::new(1);
    let steps = model::build(&mut simulation, &arguments[1], size, count);
    simulation.steps(2 * size + 10_000 * u64::from(size > 0));
    let began = ThreadTime::now();
    simulation.steps(steps);
    println!("{:.2} 0", began.elapsed().as_nanos() as f64 / count as f64);
}
