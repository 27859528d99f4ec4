//! M/M/1 and the sleepers.

use std::{hint::black_box, rc::Rc};

use simcore::Simulation;

use crate::exponential;

const LOAD: f64 = 0.9;

/// Gives the number of steps to time.
pub fn build(simulation: &mut Simulation, workload: &str, size: u64, count: u64) -> u64 {
    let context = Rc::new(simulation.create_context("model"));
    if workload == "sleepers" {
        for context in std::iter::repeat_n(context, size as usize) {
            simulation.spawn(async move {
                loop {
                    context.sleep(exponential()).await;
                }
            });
        }
        return count;
    }
    assert_eq!(workload, "mm1");
    let line = Rc::new(simulation.create_queue("line"));
    let (door, street) = (Rc::clone(&line), Rc::clone(&context));
    simulation.spawn(async move {
        for customer in 0..count {
            street.sleep(exponential() * (1.0 / LOAD)).await;
            door.put(customer);
        }
    });
    simulation.spawn(async move {
        for _ in 0..count {
            let customer = line.take().await;
            context.sleep(exponential()).await;
            black_box(customer);
        }
    });
    u64::MAX
}
