//! Signals, latches, predicates on the model's state, and rescheduling.

use std::{cell::Cell, rc::Rc};

use cuesim::sim::{EngineError, Error, Message, Simulation};
use futures::{FutureExt, select_biased};

use super::{Stage, Tested};

#[test]
fn broadcast_wakes_all_in_order_and_keeps_nothing() -> Tested {
    let mut stage = Stage::new();
    let bell = stage.sim.add_signal("bell")?;
    for (name, patience) in [("a", 9.0), ("b", 1.0), ("c", 9.0)] {
        stage.spawn(async move |sim, story| {
            while let Ok(value) = sim.wait_signal(bell).timeout(patience).await {
                story.tell(format_args!("{name}{value}"));
            }
            Ok(())
        });
    }
    stage.sim.advance_to(2.0)?;
    assert!(stage.sim.process_report()[0].ends_with(r#"for signal "bell""#));
    stage.sim.broadcast(bell, 7)?;
    stage.sim.broadcast(bell, 8)?;
    stage.expect("a7@2 c7@2");
    Ok(())
}

#[test]
fn latch_stays_set_until_reset_and_through_a_checkpoint() -> Tested {
    let mut stage = Stage::new();
    let (gate, unset) = (stage.sim.add_signal("gate")?, stage.sim.digest());
    stage.sim.set_signal(gate, 4)?;
    let copy = Simulation::unpack(&stage.sim.pack()?)?;
    assert_eq!(copy.find_signal("gate"), Some(gate));
    assert_eq!(copy.signal_value(gate)?, Some(4));
    assert!(copy.digest() == stage.sim.digest() && copy.digest() != unset);
    stage.spawn(async move |sim, story| {
        story.tell(sim.wait_signal(gate).await?);
        story.tell(sim.wait_signal(gate).await?);
        sim.reset_signal(gate)?;
        assert_eq!(
            sim.wait_signal(gate).timeout(1.0).await,
            Err(Error::TimedOut)
        );
        Ok(())
    });
    stage.expect("4@0 4@0");
    Ok(())
}

#[test]
fn predicate_still_holds_when_its_process_resumes() -> Tested {
    let mut stage = Stage::new();
    let (changed, stock) = (stage.sim.add_signal("stock")?, Rc::new(Cell::new(1)));
    for (name, need) in [("a", 1), ("b", 3), ("c", 1), ("d", 1)] {
        let stock = stock.clone();
        stage.spawn(async move |sim, story| {
            let seen = stock.clone();
            sim.wait_until(changed, move |_| seen.get() >= need).await?;
            stock.set(stock.get() - need);
            story.tell(name);
            Ok(())
        });
    }
    for (time, delivery) in [(1.0, 1), (2.0, 3), (3.0, 1)] {
        stage.sim.advance_to(time)?;
        stock.set(stock.get() + delivery);
        stage.sim.broadcast(changed, 0)?;
    }
    assert!(stage.sim.process_report()[0].ends_with(r#"its predicate on signal "stock""#));
    stage.expect("a@0 c@1 b@2 d@3");
    Ok(())
}

#[test]
fn predicate_may_use_the_simulation_even_to_end_its_own_wait() -> Tested {
    let mut stage = Stage::new();
    let tick = stage.sim.add_signal("tick")?;
    stage.spawn(async move |sim, story| {
        let me = sim.process().unwrap();
        let echo = sim.wait_until(tick, move |sim| {
            sim.now() > 0.0 && sim.broadcast(tick, 0).is_ok()
        });
        echo.await?;
        let quit = sim.wait_until(tick, move |sim| {
            sim.now() > 1.0 && sim.interrupt(me, 5).is_ok()
        });
        assert_eq!(quit.await, Err(Error::Interrupted(5)));
        story.tell("out");
        Ok(())
    });
    for time in [1.0, 2.0] {
        stage.sim.advance_to(time)?;
        stage.sim.broadcast(tick, 0)?;
    }
    stage.expect("out@2");
    Ok(())
}

#[test]
fn withdrawn_predicate_is_not_tested_and_may_own_units() -> Tested {
    let mut stage = Stage::new();
    let (pool, tick) = (stage.pool, stage.sim.add_signal("tick")?);
    stage.spawn(async move |sim, story| {
        let held = sim.acquire(pool, 1).await?;
        let never = sim.wait_until(tick, move |sim| {
            let _owned = &held;
            assert_eq!(sim.now(), 0.0);
            false
        });
        select_biased! {
            _ = sim.sleep(1.0).fuse() => sim.broadcast(tick, 0)?,
            _ = never.fuse() => unreachable!(),
        }
        story.tell(sim.pool_usage(pool)?.level);
        Ok(())
    });
    stage.expect("0@1");
    Ok(())
}

#[test]
fn rescheduled_event_keeps_its_payload_and_goes_last_in_its_instant() -> Tested {
    let mut stage = Stage::new();
    let (sim, story) = (&stage.sim, stage.story.clone());
    sim.set_handler(stage.site, move |_, event| {
        story.tell(event.payload.downcast_ref::<char>().unwrap());
        Ok(())
    })?;
    let old = sim.emit(Message::to(stage.site).with('a'), 9.0)?;
    sim.emit(Message::to(stage.site).with('b'), 2.0)?;
    assert!(sim.reschedule(old, -1.0).is_err());
    let new = sim.reschedule(old, 1.0)?;
    let again = sim.reschedule(old, 1.0);
    assert!(matches!(
        again,
        Err(Error::Engine(EngineError::NotPending(_)))
    ));
    sim.reschedule_at(new, 2.0)?;
    stage.expect("b@2 a@2");
    assert_eq!(stage.sim.now(), 2.0);
    Ok(())
}
