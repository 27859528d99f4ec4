//! Hold, with an event that has no fields and so needs no allocation.

use std::{cell::RefCell, rc::Rc};

use simcore::{Event, EventHandler, Simulation, SimulationContext};

use crate::exponential;

#[derive(Clone, serde::Serialize)]
struct Tick;

struct Holder(SimulationContext);

impl EventHandler for Holder {
    fn on(&mut self, _: Event) {
        self.0.emit_self(Tick, exponential(&self.0));
    }
}

/// Gives the number of steps to time.
pub fn build(simulation: &mut Simulation, workload: &str, size: u64, count: u64) -> u64 {
    assert_eq!(workload, "hold");
    let context = simulation.create_context("model");
    for _ in 0..size {
        context.emit_self(Tick, exponential(&context));
    }
    simulation.add_handler("model", Rc::new(RefCell::new(Holder(context))));
    count
}
