//! Hold. As on the other engines, an event carries the number of its entity.

use std::{cell::RefCell, rc::Rc};

use simcore::{Event, EventHandler, Simulation, SimulationContext, cast};

use crate::exponential;

#[derive(Clone, serde::Serialize)]
struct Tick {
    entity: u64,
}

struct Holder(SimulationContext);

impl EventHandler for Holder {
    fn on(&mut self, event: Event) {
        cast!(match event.data {
            Tick { entity } => {
                self.0.emit_self(Tick { entity }, exponential());
            }
        })
    }
}

/// Gives the number of steps to time.
pub fn build(simulation: &mut Simulation, workload: &str, size: u64, count: u64) -> u64 {
    assert_eq!(workload, "hold");
    let context = simulation.create_context("model");
    for entity in 0..size {
        context.emit_self(Tick { entity }, exponential());
    }
    simulation.add_handler("model", Rc::new(RefCell::new(Holder(context))));
    count
}
