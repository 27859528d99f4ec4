use std::panic::{AssertUnwindSafe, catch_unwind};

use cuesim::sim::{Error, Message, ProcessError, Stop};
use futures::FutureExt;

use super::{Stage, Tested};

#[test]
fn timed_out_take_takes_nothing_later() -> Tested {
    let mut stage = Stage::new();
    let queue = stage.queue;
    stage.spawn(async move |sim, story| {
        assert_eq!(sim.take(queue).timeout(10.0).await, Err(Error::TimedOut));
        sim.sleep(10.0).await?;
        let item = sim.take(queue).await?;
        story.tell(format_args!("{} of {}", item.value, item.time));
        assert_eq!(sim.try_take(queue)?, None);
        Ok(())
    });
    stage.spawn(async move |sim, story| {
        sim.sleep(15.0).await?;
        sim.put(queue, "first").await?;
        assert_eq!(sim.try_put(queue, "second", 0)?, Some("second"));
        let mut put = sim.put(queue, "third").timeout(1.0);
        assert_eq!((&mut put).await, Err(Error::TimedOut));
        story.tell(put.into_item::<&str>().unwrap());
        Ok(())
    });
    stage.expect("third@16 first of 15@20");
    assert_eq!(stage.sim.queue_usage(queue)?.mean_wait, 5.0);
    assert_eq!(
        stage.sim.find_queue::<u8>("queue").unwrap_err(),
        Error::ItemType("u8")
    );
    Ok(())
}

#[test]
fn events_go_to_the_wait_for_their_type_source_and_key() -> Tested {
    let mut stage = Stage::new();
    let (site, other) = (stage.site, stage.sim.add_component("other")?);
    stage.spawn(async move |sim, story| {
        story.tell(sim.receive::<char>().source(other).key(2).await?.payload);
        story.tell(sim.receive_any().await?.key);
        Ok(())
    });
    let message = Message::to(site).source(other).key(2);
    stage.sim.emit(message.clone().with(1_u8), 1.0)?;
    stage.sim.emit(message.clone().with('a').key(1), 2.0)?;
    stage
        .sim
        .emit(message.clone().with('b').source(site), 3.0)?;
    stage.sim.emit(message.clone().with('c'), 4.0)?;
    stage.sim.emit(message.key(8), 5.0)?;
    stage.expect("c@4 8@5");
    assert_eq!(stage.sim.unhandled(), 3);
    Ok(())
}

#[test]
fn interrupt_and_preemption_at_one_instant_are_each_seen_once() {
    let mut stage = Stage::new();
    let pool = stage.pool;
    let weak = stage.spawn(async move |sim, story| {
        let lost = sim.acquire(pool, 1).await?;
        assert_eq!(sim.sleep(9.0).await, Err(Error::Preempted(pool)));
        assert_eq!(sim.sleep(9.0).await, Err(Error::Interrupted(7)));
        let again = sim.acquire(pool, 1).await?;
        assert_eq!(lost.release(), Err(Error::Preempted(pool)));
        assert_eq!(sim.pool_usage(pool)?.level, 1);
        story.tell("again");
        Ok(again.release()?)
    });
    stage.spawn(async move |sim, _| {
        sim.sleep(1.0).await?;
        let _held = sim.acquire(pool, 1).priority(1).preempting().await?;
        sim.interrupt(weak, 7)?;
        Ok(sim.sleep(2.0).await?)
    });
    stage.expect("again@3");
}

#[test]
fn preemption_of_units_that_are_dropped_anyway_ends_no_wait() {
    let mut stage = Stage::new();
    let pool = stage.pool;
    stage.spawn(async move |sim, _| {
        sim.yield_now().await?;
        sim.try_put(sim.find_queue("queue")?.unwrap(), "go", 0)?;
        let _held = sim.acquire(pool, 1).priority(1).preempting().await?;
        Ok(())
    });
    let queue = stage.queue;
    stage.spawn(async move |sim, story| {
        let held = sim.acquire(pool, 1).await?;
        sim.take(queue).await?;
        drop(held);
        sim.sleep(1.0).await?;
        story.tell("undisturbed");
        Ok(())
    });
    stage.expect("undisturbed@1");
}

#[test]
fn cancelled_process_cleans_up_and_its_units_go_back() -> Tested {
    let mut stage = Stage::new();
    let pool = stage.pool;
    let holder = stage.spawn(async move |sim, story| {
        std::mem::forget(sim.acquire(pool, 1).await?);
        let ending = sim.sleep(9.0).await;
        story.tell("cleans");
        Ok(ending?)
    });
    let stubborn = stage.spawn(async |sim, _| {
        loop {
            assert_eq!(sim.sleep(9.0).await, Err(Error::Cancelled));
        }
    });
    let last = stage.spawn(async move |sim, story| {
        let _held = sim.acquire(pool, 1).await?;
        sim.join(stubborn).await?;
        story.tell("served");
        Ok(())
    });
    stage.sim.advance_to(5.0)?;
    stage.sim.cancel_process(holder)?;
    stage.sim.cancel_process(stubborn)?;
    stage.sim.run_process(last)?;
    assert!(!stage.sim.is_alive(holder));
    stage.expect("cleans@5 served@5");
    Ok(())
}

#[test]
fn stalled_run_names_its_processes_and_dropping_it_ends_them_in_order() -> Tested {
    let mut stage = Stage::new();
    for key in [1, 2] {
        stage.spawn(async move |sim, story| {
            assert_eq!(sim.receive::<u8>().key(key).await, Err(Error::Cancelled));
            story.tell(key);
            Ok(())
        });
    }
    stage.spawn(async |_, _| std::future::pending().await);
    assert_eq!(stage.sim.run()?.reason, Stop::Stalled);
    assert_eq!(
        stage.sim.process_report()[1..],
        [
            "process 2 of component \"site\" has waited since 0 for an event of type u8 with key 2",
            "process 3 of component \"site\" awaits a future of the model's own"
        ]
    );
    drop(stage.sim);
    assert_eq!(stage.story.told(), "1@0 2@0");
    Ok(())
}

#[test]
fn only_a_process_can_wait() {
    let outside = Stage::new().sim.sleep(1.0).now_or_never();
    assert_eq!(outside, Some(Err(ProcessError::Outside.into())));
}

#[test]
fn failing_or_panicking_process_leaves_the_others_running() {
    let mut stage = Stage::new();
    stage.spawn(async |sim, _| Ok(sim.yield_now().timeout(f64::NAN).await?));
    stage.spawn(async |_, _| std::panic::resume_unwind(Box::new(())));
    stage.spawn(async |sim, story| {
        sim.sleep(1.0).await?;
        story.tell("on");
        Ok(())
    });
    assert_eq!(
        stage.sim.run().unwrap_err().to_string(),
        "process 1 of component \"site\" failed at time 0: the timeout NaN is not a number"
    );
    assert!(catch_unwind(AssertUnwindSafe(|| stage.sim.run())).is_err());
    assert_eq!((stage.sim.process(), stage.sim.component()), (None, None));
    stage.expect("on@1");
}
