//! Processes that race waits against each other and drop the losers, under interrupts, pre-emption
//! and cancellation. Whatever they do, items and units are conserved.

use std::{cell::RefCell, rc::Rc};

use cuesim::sim::{Context, Error, Held, PoolId, ProcessId, Queue, Simulation, Stop};
use futures::{FutureExt, StreamExt, future, stream::FuturesUnordered};

use super::Tested;

const UNITS: i64 = 3;

#[derive(Default)]
struct Ledger {
    processes: Vec<ProcessId>,
    made: i64,
    put: Vec<i64>,
    taken: Vec<i64>,
    interrupts: Vec<i64>,
}

#[derive(Clone)]
struct Actor {
    sim: Context,
    pool: PoolId,
    queue: Queue<i64>,
    ledger: Rc<RefCell<Ledger>>,
}

impl Actor {
    fn draw(&self, most: i64) -> i64 {
        self.sim.random().integer(0, most).unwrap()
    }

    fn number(&self) -> i64 {
        let made = &mut self.ledger.borrow_mut().made;
        *made += 1;
        *made
    }

    async fn wait(&self) -> Result<Option<Held>, Error> {
        let (span, priority) = (self.draw(2) as f64, self.draw(2) as i32);
        let since = self.sim.now();
        match self.draw(2) {
            0 => {
                self.sim.sleep(span).await?;
                assert_eq!(self.sim.now(), since + span);
            }
            1 => {
                let item = self.sim.take(self.queue).priority(priority).await?;
                self.ledger.borrow_mut().taken.push(item.value);
            }
            _ => {
                let request = self.sim.acquire(self.pool, 1 + self.draw(UNITS - 1));
                return request
                    .priority(priority)
                    .preempting()
                    .timeout(span)
                    .await
                    .map(Some);
            }
        }
        Ok(None)
    }

    async fn step(&self) -> Result<Option<Held>, Error> {
        let waits = (0..=self.draw(3)).map(|_| self.wait().boxed_local());
        let ledger = &self.ledger;
        let other = ledger.borrow().processes[self.draw(4) as usize];
        match self.draw(40) {
            0 => self.sim.cancel_process(other)?,
            1..=5 if self.sim.is_alive(other) => self.sim.interrupt(other, self.number())?,
            1..=15 => {
                let item = self.number();
                self.sim.put(self.queue, item).timeout(1.0).await?;
                ledger.borrow_mut().put.push(item);
            }
            16..=28 => return future::select_all(waits).await.0,
            _ => return FuturesUnordered::from_iter(waits).next().await.unwrap(),
        }
        Ok(None)
    }

    async fn act(self) -> Tested {
        let mut held = None;
        for _ in 0..40 {
            match self.step().await {
                Ok(units) => held = units,
                Err(Error::Interrupted(code)) => self.ledger.borrow_mut().interrupts.push(code),
                Err(Error::TimedOut | Error::Preempted(_)) => {}
                Err(error) => return Err(error.into()),
            }
        }
        drop(held);
        Ok(())
    }
}

#[test]
fn items_and_units_are_conserved_whatever_is_dropped() -> Tested {
    let (mut items, mut interrupts) = (0, 0);
    for seed in 0..300 {
        let mut sim = Simulation::new(seed);
        let (site, pool) = (sim.add_component("site")?, sim.add_pool("pool", UNITS)?);
        let queue = sim.add_queue("queue", Some(seed as u64 % 3))?;
        let ledger = Rc::<RefCell<Ledger>>::default();
        for _ in 0..5 {
            let shared = Rc::clone(&ledger);
            let process = sim.spawn(site, |sim| {
                Actor {
                    sim,
                    pool,
                    queue,
                    ledger: shared,
                }
                .act()
            })?;
            ledger.borrow_mut().processes.push(process);
        }
        sim.run()?;
        for &process in &ledger.borrow().processes {
            sim.cancel_process(process)?;
        }
        assert_eq!(sim.run()?.reason, Stop::Empty, "seed {seed}");

        let mut ledger = ledger.take();
        while let Some(item) = sim.try_take(queue)? {
            ledger.taken.push(item.value);
        }
        for list in [&mut ledger.put, &mut ledger.taken, &mut ledger.interrupts] {
            list.sort_unstable();
        }
        assert_eq!(ledger.put, ledger.taken, "seed {seed}");
        assert!(ledger.interrupts.is_sorted_by(|a, b| a < b), "seed {seed}");
        let usage = sim.pool_usage(pool)?;
        assert!(
            usage.level == 0 && usage.waiting == 0 && usage.max_level <= UNITS,
            "seed {seed}"
        );
        items += ledger.put.len();
        interrupts += ledger.interrupts.len();
    }
    assert!(items > 1000 && interrupts > 1000, "{items}, {interrupts}");
    Ok(())
}
