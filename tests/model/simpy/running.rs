//! The ways to run, and running in step with a wall clock.

use std::{cell::Cell, rc::Rc};

use cuesim::sim::{Context, Failure, Simulation, Stop};

use super::child;
use crate::{Stage, Tested};

/// Same: event_queue_empty, run_negative_until, rt_illegal_until. Differs: run_resume,
/// discrete_time_steps.
#[test]
fn run_until_a_time_includes_that_time_and_can_go_on() -> Tested {
    let mut stage = Stage::new();
    stage.spawn(async |sim, story| {
        while sim.now() < 3.0 {
            story.tell("");
            sim.sleep(1.0).await?;
        }
        Ok(())
    });
    assert!(stage.sim.advance_to(-3.0).is_err());
    stage.sim.advance_to(1.0)?;
    assert_eq!(stage.story.told(), "@0 @1");
    assert_eq!(stage.sim.advance_to(10.0)?.time, 10.0);
    stage.expect("@0 @1 @2");
    Ok(())
}

/// Same: run_with_processed_event. Differs: run_with_untriggered_event,
/// run_with_untriggered_event.
#[test]
fn run_until_a_process_ends_or_stalls() -> Tested {
    let mut stage = Stage::new();
    let (never, spam) = (
        stage.sim.add_signal("never")?,
        child(&stage.sim, 1.0, Ok(7)),
    );
    let stuck = stage.spawn(async move |sim, _| Ok(sim.wait_signal(never).await.map(drop)?));
    for _ in 0..2 {
        assert_eq!(stage.sim.run_process(spam.id())?.time, 1.0);
    }
    assert_eq!(spam.take()?, 7);
    assert_eq!(stage.sim.run_process(stuck)?.reason, Stop::Stalled);
    Ok(())
}

/// Same: run_all_until_callbacks.
#[test]
fn run_that_stops_at_a_broadcast_wakes_its_waiters_when_it_goes_on() -> Tested {
    let mut stage = Stage::new();
    let (tick, heard) = (stage.sim.add_signal("tick")?, Rc::new(Cell::new(0)));
    stage.spawn(async move |sim, _| {
        for _ in 0..3 {
            sim.sleep(1.0).await?;
            sim.broadcast(tick, 0)?;
            sim.stop();
        }
        Ok(())
    });
    for heard in vec![heard.clone(); 5] {
        stage.spawn(async move |sim, _| {
            loop {
                sim.wait_signal(tick).await?;
                heard.set(heard.get() + 1);
            }
        });
    }
    for expected in [(1.0, 0), (2.0, 5), (3.0, 10), (3.0, 15)] {
        assert_eq!((stage.sim.run()?.time, heard.get()), expected);
    }
    Ok(())
}

/// The host's loop of docs/simpy.md, on a clock that only the test moves. It begins from the
/// present on both clocks, and gives the most that it was behind.
fn pace(sim: &mut Simulation, wall: &Cell<f64>, until: f64) -> Result<f64, Failure> {
    let (offset, mut lag) = (wall.get() - sim.now(), 0.0_f64);
    while sim.now() < until {
        let next = sim.next_time().unwrap_or(until).min(until);
        lag = lag.max(wall.get() - (next + offset));
        wall.set(wall.get().max(next + offset));
        sim.advance_to(next)?;
    }
    Ok(lag)
}

/// Differs: rt, rt_multiple_call, rt_slow_sim_default_behavior, rt_slow_sim_no_error, rt_sync.
#[test]
fn host_keeps_a_run_in_step_with_its_own_clock() -> Tested {
    // The wall time of each step's work; then the lags of two runs, and the wall time in the end.
    for (work, lags, end) in [(0.25, [0.0, 0.0], 104.5), (2.0, [2.0, 1.0], 111.0)] {
        let (mut stage, wall) = (Stage::new(), Rc::new(Cell::new(100.0)));
        let clock = wall.clone();
        stage.spawn(async move |sim: Context, story| {
            loop {
                clock.set(clock.get() + work);
                sim.sleep(1.0).await?;
                story.tell("");
            }
        });
        let first = pace(&mut stage.sim, &wall, 2.0)?;
        assert_eq!([first, pace(&mut stage.sim, &wall, 4.0)?], lags);
        assert_eq!((wall.get(), &*stage.story.told()), (end, "@1 @2 @3 @4"));
    }
    Ok(())
}
