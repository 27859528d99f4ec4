//! sleepers COUNT: that many processes each wake a few times. Prints the kernel's account of us.

use cuesim::sim::{Context, Failure, Simulation};

async fn sleeper(sim: Context) -> Result<(), Failure> {
    loop {
        let delay = sim.random().exponential(1.0)?;
        sim.sleep(delay).await?;
    }
}

fn main() -> Result<(), Failure> {
    let count = std::env::args().nth(1).map_or(Ok(1), |it| it.parse())?;
    let mut sim = Simulation::new(1);
    let component = sim.add_component("sleepers")?;
    for _ in 0..count {
        sim.spawn(component, sleeper)?;
    }
    sim.advance_to(3.0)?;
    print!("{}", std::fs::read_to_string("/proc/self/status")?);
    Ok(())
}
