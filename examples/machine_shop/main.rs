//! Interrupts and pre-emption. Machines make parts until they break down. One repairer mends them,
//! and drops a chore to do so. Times are minutes. Each language here writes the same trace.

use std::{cell::Cell, rc::Rc};

use cuesim::{
    sim::{Context, Error, Failure, PoolId, ProcessId, Simulation},
    trace::Kind,
};

const SHIFT: f64 = 480.0;
const MEAN_LIFE: f64 = 150.0;
const REPAIR: f64 = 20.0;
const CHORE: f64 = 30.0;

#[derive(Default)]
struct Machine {
    name: &'static str,
    broken: Cell<bool>,
    parts: Cell<u32>,
}

#[derive(Default)]
struct Chores {
    done: Cell<u32>,
    dropped: Cell<u32>,
}

/// Works for `minutes`, and gives what is left of them if it is disturbed.
async fn work(sim: &Context, minutes: f64) -> Result<Option<f64>, Error> {
    let due = sim.now() + minutes;
    match sim.sleep(minutes).await {
        Err(Error::Interrupted(_) | Error::Preempted(_)) => Ok(Some(due - sim.now())),
        ending => ending.map(|()| None),
    }
}

async fn make_parts(sim: Context, machine: Rc<Machine>, repairer: PoolId) -> Result<(), Failure> {
    loop {
        let mut minutes = sim.stream(machine.name).uniform(15.0, 25.0)?;
        while let Some(left) = work(&sim, minutes).await? {
            minutes = left;
            machine.broken.set(true);
            sim.record(Kind::State, machine.name, 0.0)?;
            let _held = sim.acquire(repairer, 1).priority(1).preempting().await?;
            sim.sleep(REPAIR).await?;
            machine.broken.set(false);
            sim.record(Kind::State, machine.name, 1.0)?;
        }
        machine.parts.update(|parts| parts + 1);
        sim.observe("part", machine.parts.get().into())?;
    }
}

async fn wear_out(sim: Context, machine: Rc<Machine>, process: ProcessId) -> Result<(), Failure> {
    let random = sim.stream(machine.name);
    loop {
        sim.sleep(random.exponential(MEAN_LIFE)?).await?;
        if !machine.broken.get() {
            sim.interrupt(process, 0)?;
        }
    }
}

async fn do_chores(sim: Context, chores: Rc<Chores>, repairer: PoolId) -> Result<(), Failure> {
    let mut minutes = CHORE;
    loop {
        let _held = sim.acquire(repairer, 1).await?;
        if let Some(left) = work(&sim, minutes).await? {
            minutes = left;
            chores.dropped.update(|dropped| dropped + 1);
        } else {
            minutes = CHORE;
            chores.done.update(|done| done + 1);
            sim.observe("chore", chores.done.get().into())?;
        }
    }
}

fn main() -> Result<(), Failure> {
    let machine = |name| Machine {
        name,
        ..Machine::default()
    };
    let machines = ["lathe", "mill", "press"].map(machine).map(Rc::new);
    let chores = Rc::<Chores>::default();
    let mut sim = Simulation::new(1);
    let shop = sim.add_component("shop")?;
    let repairer = sim.add_pool("repairer", 1)?;
    for machine in &machines {
        let process = sim.spawn(shop, |sim| make_parts(sim, machine.clone(), repairer))?;
        sim.spawn(shop, |sim| wear_out(sim, machine.clone(), process))?;
    }
    sim.spawn(shop, |sim| do_chores(sim, chores.clone(), repairer))?;
    sim.advance_to(SHIFT)?;
    sim.export_trace("shop.csv")?;

    for machine in machines {
        println!("the {} made {} parts", machine.name, machine.parts.get());
    }
    let (done, dropped) = (chores.done.get(), chores.dropped.get());
    println!("the repairer did {done} chores, and was called away {dropped} times");
    Ok(())
}
