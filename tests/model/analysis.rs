//! What one long run says of a queue whose answers are known.

use cuesim::{
    sim::Simulation,
    statistics::Weighting::{Count, Time},
    trace::Kind,
};

use super::Tested;

/// In an M/M/1 queue that serves at rate 1, the chance of waiting longer than t is
/// load × exp(−(1 − load) t), and that of n customers being present is (1 − load) × loadⁿ.
#[test]
fn percentiles_are_those_of_the_mm1_queue() -> Tested {
    const LOAD: f64 = 0.5;
    let mut sim = Simulation::new(1);
    let (shop, server) = (sim.add_component("shop")?, sim.add_pool("server", 1)?);
    sim.trace_mut().set_recording(false);
    sim.trace_mut().set_warm_up(100.0)?;
    sim.track("wait")?;
    sim.track("present")?;
    sim.spawn(shop, async move |sim| {
        loop {
            sim.sleep(sim.random().exponential(1.0 / LOAD)?).await?;
            sim.spawn(shop, async move |sim| {
                let count = |change| {
                    sim.record(
                        Kind::State,
                        "present",
                        sim.summary("present")?.last() + change,
                    )
                };
                let arrival = sim.now();
                count(1.0)?;
                let _server = sim.acquire(server, 1).await?;
                sim.observe("wait", sim.now() - arrival)?;
                sim.sleep(sim.random().exponential(1.0)?).await?;
                Ok(count(-1.0)?)
            })?;
        }
    })?;
    sim.advance_to(80_000.0)?;

    let waits = sim.sketch("wait", Count)?;
    assert_eq!(waits.quantile(0.45)?, 0.0);
    for probability in [0.75, 0.9, 0.95, 0.99] {
        let exact = (LOAD / (1.0 - probability)).ln() / (1.0 - LOAD);
        let found = waits.quantile(probability)?;
        assert!((found / exact - 1.0).abs() < 0.08, "{found} is not {exact}");
    }
    let times = sim.sketch("present", Time)?.histogram(&[1.0, 2.0, 3.0])?;
    for (time, exact) in times.iter().zip([0.5, 0.25, 0.125, 0.125]) {
        assert!((time / 79_900.0 - exact).abs() < 0.01, "{times:?}");
    }
    for (label, weighting) in [("wait", Count), ("present", Time)] {
        let means = sim.batch_means(label, weighting, 20, 0.99)?;
        assert!(
            means.low < 1.0 && 1.0 < means.high && means.high - means.low < 0.2,
            "{means:?}"
        );
    }
    Ok(())
}

#[test]
fn tracked_labels_go_on_alike_in_clones_and_checkpoints() -> Tested {
    let observe = |sim: &mut Simulation| -> Tested {
        for _ in 0..700 {
            sim.advance_by(sim.random().exponential(1.0)?)?;
            sim.observe("x", sim.random().normal(0.0, 1.0)?)?;
        }
        Ok(())
    };
    let mut sim = Simulation::new(1);
    sim.trace_mut().set_recording(false);
    sim.track("x")?;
    observe(&mut sim)?;
    let copies = [sim.try_clone()?, Simulation::unpack(&sim.pack()?)?];
    observe(&mut sim)?;
    for mut copy in copies {
        observe(&mut copy)?;
        assert_eq!(copy.pack()?, sim.pack()?);
        assert_eq!(copy.sketch("x", Count)?.histogram(&[])?, [1400.0]);
    }
    Ok(())
}

#[test]
fn reseeded_streams_are_those_of_a_new_simulation() {
    let (used, new) = (Simulation::new(1), Simulation::new(2));
    let (first, second) = (used.stream("first"), used.stream("second"));
    assert_ne!(first.unit(), used.random().unit());
    used.reseed(2);
    assert_eq!(second.unit(), new.stream("second").unit());
    assert_eq!(first.unit(), new.stream("first").unit());
    assert_eq!(used.stream("third").unit(), new.stream("third").unit());
    assert_eq!(used.random().unit(), new.random().unit());
}
