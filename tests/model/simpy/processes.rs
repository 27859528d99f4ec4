//! Joining processes, their results and failures, and interrupts.

use cuesim::sim::{Context, Error, Failure, ProcessError};
use futures::{FutureExt, select_biased};

use super::child;
use crate::{Stage, Story, Tested};

/// Tells how a wait ended: with `ok`, or with the code of its interrupt.
fn tell<T>(story: &Story, ending: Result<T, Error>) -> Tested {
    match ending {
        Ok(_) => story.tell("ok"),
        Err(Error::Interrupted(code)) => story.tell(code),
        Err(error) => return Err(error.into()),
    }
    Ok(())
}

/// Same: get_state, wait_for_proc, wait_for_proc, return_value, child_exception, error_forwarding,
/// interrupt_terminated_process. Differs: target, subscribe_terminated_proc.
#[test]
fn join_gives_the_result_or_the_failure() -> Tested {
    let mut stage = Stage::new();
    stage.spawn(async |sim, story| {
        let (first, second) = (child(&sim, 3.0, Ok(3)), child(&sim, 2.0, Ok(2)));
        assert!(sim.is_alive(first.id()));
        story.tell(first.join().await?);
        story.tell(second.join().await?);
        assert!(!sim.is_alive(first.id()));
        let late = sim.interrupt(first.id(), 0);
        assert!(matches!(late, Err(Error::Process(ProcessError::Ended(_)))));
        story.tell(child(&sim, 1.0, Ok(Error::TimedOut)).join().await? == Error::TimedOut);
        story.tell(
            child::<()>(&sim, 1.0, Err("broken"))
                .join()
                .await
                .unwrap_err(),
        );
        Ok(())
    });
    stage.sim.advance_to(1.0)?;
    assert!(stage.sim.process_report()[0].ends_with("for the end of process 2"));
    stage.expect("3@3 2@3 true@4 broken@5");
    Ok(())
}

/// Same: no_parent_process, exception_chaining, error_and_interrupted_join.
#[test]
fn failure_that_nobody_catches_stops_the_run() {
    let mut alone = Stage::new();
    child::<()>(&alone.sim, 1.0, Err("broken"));
    alone.expect_failure("broken", 1.0);

    let mut passed_up = Stage::new();
    let site = passed_up.site;
    let parent = async |sim: Context| child::<()>(&sim, 1.0, Err("broken")).join().await;
    passed_up.spawn(async move |sim, _| sim.spawn_child(site, parent)?.join().await);
    passed_up.expect_failure("broken", 1.0);

    let mut distracted = Stage::new();
    distracted.spawn(async move |sim, story| {
        let me = sim.process().unwrap();
        sim.spawn(site, async move |sim| Ok(sim.interrupt(me, 1)?))?;
        tell(
            &story,
            sim.join(child::<()>(&sim, 0.0, Err("broken")).id()).await,
        )
    });
    distracted.expect_failure("broken", 0.0);
}

/// Same: interruption, interrupt_event, init_interrupt, immediate_interrupt, concurrent_interrupts,
/// concurrent_behaviour, multiple_interrupts, interrupted_join, interrupted_join_and_rejoin.
#[test]
fn each_interrupt_ends_one_wait_in_the_order_of_sending() -> Tested {
    // The victim's waits; when it is interrupted, if it has started by then; and how often.
    for (waits, time, count, story) in [
        ("sleep", Some(5.0), 1, "1@5"),
        ("signal", Some(5.0), 1, "1@5"),
        ("sleep", None, 1, "1@0"),
        ("signal", None, 1, "1@0"),
        ("sleep sleep sleep sleep", Some(0.0), 3, "1@0 2@0 3@0 ok@10"),
        ("instant instant", None, 2, "1@0 2@0"),
        ("sleep", Some(0.0), 2, "1@0"),
        ("join sleep", Some(1.0), 1, "1@1 ok@11"),
        ("join join", Some(1.0), 1, "1@1 ok@2"),
    ] {
        let mut stage = Stage::new();
        let (never, other) = (
            stage.sim.add_signal("never")?,
            child(&stage.sim, 2.0, Ok(())).id(),
        );
        let victim = stage.spawn(async move |sim, story| {
            for wait in waits.split(' ') {
                match wait {
                    "sleep" => tell(&story, sim.sleep(10.0).await),
                    "instant" => tell(&story, sim.sleep(0.0).await),
                    "join" => tell(&story, sim.join(other).await),
                    _ => tell(&story, sim.wait_signal(never).await),
                }?;
            }
            Ok(())
        });
        time.map(|time| stage.sim.advance_to(time)).transpose()?;
        (1..=count).try_for_each(|code| stage.sim.interrupt(victim, code))?;
        stage.expect(story);
    }
    Ok(())
}

/// Differs: concurrent_interrupts_and_events, interrupt_self.
#[test]
fn interrupt_that_finds_no_open_wait_ends_the_next() -> Tested {
    let mut stage = Stage::new();
    let go = stage.sim.add_signal("go")?;
    let victim = stage.spawn(async move |sim, story| {
        tell(&story, sim.wait_signal(go).await)?;
        tell(&story, sim.sleep(9.0).await)?;
        sim.interrupt(sim.process().unwrap(), 2)?;
        tell(&story, sim.sleep(9.0).await)
    });
    stage.sim.advance_to(1.0)?;
    stage.sim.broadcast(go, 0)?;
    stage.sim.interrupt(victim, 1)?;
    stage.expect("ok@1 1@1 2@1");
    Ok(())
}

/// Differs: subscribe, subscribe_with_join, subscribe_at_timeout, subscribe_at_timeout_with_value.
#[test]
fn wait_for_any_takes_the_place_of_a_subscription() {
    let mut stage = Stage::new();
    stage.spawn(async |sim, story| {
        let (quick, slow) = (child(&sim, 1.0, Ok("quick")), child(&sim, 2.0, Ok("slow")));
        let first: Result<_, Failure> = select_biased! {
            value = slow.join().fuse() => value,
            value = quick.join().fuse() => value,
        };
        story.tell(first?);
        assert!(sim.is_alive(slow.id()));
        select_biased! {
            _ = sim.sleep(10.0).fuse() => story.tell("busy"),
            _ = sim.sleep(2.0).fuse() => story.tell("alarm"),
        }
        Ok(())
    });
    stage.expect("quick@1 alarm@3");
}
