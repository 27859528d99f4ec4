use cuesim::sim::{Error, Stop};
use futures::{
    FutureExt, SinkExt, StreamExt,
    channel::{mpsc, oneshot},
    future::{self, Either},
    stream::FuturesUnordered,
};

use super::{Stage, Tested};

#[test]
fn join_waits_for_all_at_once() {
    let mut stage = Stage::new();
    stage.spawn(async |sim, story| {
        futures::try_join!(sim.sleep(2.0), sim.sleep(3.0))?;
        story.tell("two");
        future::try_join_all((1..=100).map(|delay| sim.sleep(delay.into()))).await?;
        story.tell("many");
        Ok(())
    });
    stage.expect("two@3 many@103");
}

#[test]
fn loser_of_a_select_gives_back_what_it_had_been_given() -> Tested {
    let mut stage = Stage::new();
    let (first, second, pool) = (
        stage.queue,
        stage.sim.add_queue("second", None)?,
        stage.pool,
    );
    stage.spawn(async move |sim, _| {
        let held = sim.acquire(pool, 1).await?;
        sim.sleep(1.0).await?;
        sim.put(first, "wins").await?;
        sim.put(second, "stays").await?;
        Ok(held.release()?)
    });
    stage.spawn(async move |sim, story| {
        futures::select_biased! {
            _ = sim.sleep(9.0).fuse() => story.tell("slept"),
            _ = sim.acquire(pool, 1).fuse() => story.tell("acquired"),
            item = sim.take(second).fuse() => story.tell(item?.value),
            item = sim.take(first).fuse() => story.tell(item?.value),
        }
        Ok(())
    });
    stage.expect("wins@1");
    assert_eq!(
        (stage.sim.now(), stage.sim.pool_usage(pool)?.level),
        (1.0, 0)
    );
    assert_eq!(stage.sim.try_take(second)?.unwrap().value, "stays");
    Ok(())
}

#[test]
fn interrupt_caught_by_a_dropped_wait_is_not_lost() {
    let mut stage = Stage::new();
    stage.spawn(async |sim, story| {
        let mut dropped = sim.sleep(5.0);
        assert!(futures::poll!(&mut dropped).is_pending());
        sim.interrupt(sim.process().unwrap(), 3)?;
        drop(dropped);
        assert_eq!(sim.sleep(1.0).await, Err(Error::Interrupted(3)));
        story.tell("told");
        Ok(())
    });
    stage.expect("told@0");
}

#[test]
fn combinator_with_wakers_of_its_own_costs_no_extra_events() {
    let mut stage = Stage::new();
    stage.spawn(async |sim, story| {
        let nap = |delay| sim.sleep(delay).map(move |_| delay);
        let mut naps: FuturesUnordered<_> = [3.0, 1.0, 2.0].map(nap).into_iter().collect();
        naps.next().await;
        let before = sim.executed();
        while let Some(delay) = naps.next().await {
            story.tell(delay);
        }
        story.tell(sim.executed() - before);
        Ok(())
    });
    stage.expect("2@2 3@3 2@3");
}

#[test]
fn channels_wake_processes_in_the_same_instant() -> Tested {
    let mut stage = Stage::new();
    let ((start, started), (mut sender, mut receiver)) = (oneshot::channel(), mpsc::channel(0));
    stage.spawn(async move |sim, _| {
        for _ in 0..started.await? {
            sim.sleep(1.0).await?;
            sender.send("tick").await?;
        }
        Ok(())
    });
    stage.spawn(async move |_, story| {
        while let Some(word) = receiver.next().await {
            story.tell(word);
        }
        story.tell("closed");
        Ok(())
    });
    stage.sim.advance_to(10.0)?;
    start.send(2).unwrap();
    stage.expect("tick@11 tick@12 closed@12");
    Ok(())
}

#[test]
fn cancelling_drops_a_process_that_awaits_a_channel() -> Tested {
    let mut stage = Stage::new();
    let (sender, receiver) = oneshot::channel::<()>();
    let process = stage.spawn(async |_, _| Ok(receiver.await?));
    assert_eq!(stage.sim.run()?.reason, Stop::Stalled);
    stage.sim.cancel_process(process)?;
    assert_eq!(stage.sim.run()?.reason, Stop::Empty);
    assert!(sender.is_canceled());
    Ok(())
}

#[test]
fn wait_kept_past_a_select_goes_on_and_belongs_to_its_process() {
    let mut stage = Stage::new();
    let sim = stage.sim.clone();
    let shared = async move { sim.sleep(9.0).await }.shared();
    let stranger = shared.clone();
    stage.spawn(async |sim, story| {
        let Either::Right((_, long)) = future::select(sim.sleep(2.0), sim.sleep(1.0)).await else {
            panic!("the short sleep ends first");
        };
        long.await?;
        story.tell("kept");
        assert_eq!(shared.await, Err(Error::OtherProcess));
        Ok(())
    });
    stage.spawn(async |sim, _| {
        sim.sleep(3.0).await?;
        assert_eq!(stranger.await, Err(Error::OtherProcess));
        Ok(())
    });
    stage.expect("kept@2");
    assert_eq!(stage.sim.now(), 3.0);
}
