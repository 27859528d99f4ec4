//! Takes WORKLOAD SIZE COUNT, as the other programs do, and prints nanoseconds per event.

#[cfg_attr(feature = "async_mode", path = "processes.rs")]
#[cfg_attr(not(feature = "async_mode"), path = "callbacks.rs")]
mod model;

use cpu_time::ThreadTime;
use simcore::{Simulation, SimulationContext};

fn exponential(context: &SimulationContext) -> f64 {
    -(1.0 - context.rand()).ln()
}

fn main() {
    let arguments: Vec<String> = std::env::args().collect();
    let [size, count] = [2, 3].map(|place| arguments[place].parse().expect("a count"));
    let mut simulation = Simulation::new(1);
    let steps = model::build(&mut simulation, &arguments[1], size, count);
    simulation.steps(2 * size + 10_000 * u64::from(size > 0));
    let began = ThreadTime::now();
    simulation.steps(steps);
    println!("{:.2} 0", began.elapsed().as_nanos() as f64 / count as f64);
}
