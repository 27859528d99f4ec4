//! The Rust front, as a model's author uses it.

mod analysis;
mod containers;
mod designs;
mod example;
mod handlers;
mod pools;
mod processes;
mod random_models;
mod selection;
mod signals;
mod simpy;
mod wakers;

use std::{cell::RefCell, rc::Rc};

use cuesim::sim::{ComponentId, Context, Failure, PoolId, ProcessId, Queue, Simulation};

type Tested = Result<(), Failure>;

/// What a model has told, each word with its time.
#[derive(Clone)]
struct Story(Context, Rc<RefCell<Vec<String>>>);

impl Story {
    fn tell(&self, word: impl std::fmt::Display) {
        self.1.borrow_mut().push(format!("{word}@{}", self.0.now()));
    }

    /// The words, whatever their order within an instant.
    fn sorted(&self) -> Vec<String> {
        let mut words = self.1.borrow().clone();
        words.sort();
        words
    }

    fn told(&self) -> String {
        self.1.borrow().join(" ")
    }
}

/// A simulation with one component, a pool of one unit and a queue for one item.
struct Stage {
    sim: Simulation,
    story: Story,
    site: ComponentId,
    pool: PoolId,
    queue: Queue<&'static str>,
}

impl Stage {
    fn new() -> Self {
        let sim = Simulation::new(1);
        Self {
            story: Story(sim.clone(), Rc::default()),
            site: sim.add_component("site").unwrap(),
            pool: sim.add_pool("pool", 1).unwrap(),
            queue: sim.add_queue("queue", Some(1)).unwrap(),
            sim,
        }
    }

    fn spawn(&self, body: impl AsyncFnOnce(Context, Story) -> Tested + 'static) -> ProcessId {
        let story = self.story.clone();
        self.sim.spawn(self.site, |sim| body(sim, story)).unwrap()
    }

    #[track_caller]
    fn expect(&mut self, story: &str) {
        self.sim.run().unwrap();
        assert_eq!(self.story.told(), story);
    }
}
