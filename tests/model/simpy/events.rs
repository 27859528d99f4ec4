//! Timeouts, and events that carry a value or a failure.

use cuesim::sim::{Error, Message};

use super::child;
use crate::{Stage, Tested};

/// Same: succeed, value, unavailable_value, triggered, shared_timeout, triggered_timeout.
#[test]
fn latch_gives_its_value_to_early_and_late_waiters() -> Tested {
    let mut stage = Stage::new();
    let done = stage.sim.add_signal("done")?;
    (stage.sim).set_handler(stage.site, move |sim, event| {
        Ok(sim.set_signal(done, event.key)?)
    })?;
    stage.sim.emit(Message::to(stage.site).key(7), 5.0)?;
    for (name, start) in [("a", 0.0), ("b", 0.0), ("c", 0.0), ("late", 6.0)] {
        stage.spawn(async move |sim, story| {
            sim.sleep(start).await?;
            story.tell(format_args!("{name}{}", sim.wait_signal(done).await?));
            Ok(())
        });
    }
    assert_eq!(stage.sim.signal_value(done)?, None);
    stage.expect("a7@5 b7@5 c7@5 late7@6");
    assert_eq!(stage.sim.signal_value(done)?, Some(7));
    Ok(())
}

/// Same: timeout_value, negative_timeout, start_delayed, start_delayed_error.
#[test]
fn delay_may_bring_a_value_and_may_not_be_negative() {
    let mut stage = Stage::new();
    let site = stage.site;
    stage.spawn(async move |sim, story| {
        sim.sleep(5.0).await?;
        sim.emit(Message::to(site).with("hello"), 1.0)?;
        story.tell(sim.receive::<&str>().await?.payload);
        Ok(sim.sleep(-1.0).await?)
    });
    stage.expect_failure("the delay -1.0", 6.0);
    assert_eq!(stage.story.told(), "hello@6");
}

/// Same: process_exception_handling, process_exception_chaining. Differs: fail.
#[test]
fn what_can_fail_is_a_process_and_every_waiter_hears() {
    let mut stage = Stage::new();
    let event = child::<()>(&stage.sim, 5.0, Err("broken")).id();
    for _ in 0..2 {
        stage.spawn(async move |sim, story| {
            assert_eq!(sim.join(event).await, Err(Error::Failed(event)));
            story.tell(sim.process_failure(event).unwrap());
            Ok(())
        });
    }
    stage.expect("broken@5 broken@5");
}

/// Same: exception_handling. Differs: callback_exception_handling.
#[test]
fn handler_stops_the_run_unless_it_deals_with_the_error() -> Tested {
    let mut stage = Stage::new();
    (stage.sim).set_handler(stage.site, |_, event| match event.key {
        0 => Ok(()),
        _ => Err(event.downcast::<&str>().unwrap().payload.into()),
    })?;
    for key in [0, 1] {
        (stage.sim).emit(Message::to(stage.site).key(key).with("broken"), key as f64)?;
    }
    stage.expect_failure("broken", 1.0);
    Ok(())
}
