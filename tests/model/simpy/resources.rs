//! Resources, which are pools. A higher priority comes first here, so SimPy's are negated.

use cuesim::sim::{Claim, Error, PoolId, ProcessId};
use futures::{FutureExt, select_biased};

use crate::{Stage, Tested};

/// A process that comes at a time, asks for a unit of each pool in turn, and holds them a while.
#[derive(Clone, Copy)]
struct User {
    comes: f64,
    priority: i32,
    preempts: bool,
    holds: f64,
}

fn user(comes: u8, priority: i32, preempts: bool, holds: u8) -> User {
    let (comes, holds) = (comes.into(), holds.into());
    User {
        comes,
        priority,
        preempts,
        holds,
    }
}

impl User {
    /// It tells its name when it is done, or who took which pool that it had held since when.
    fn spawn(self, stage: &Stage, name: char, pools: &[PoolId]) -> ProcessId {
        let pools = pools.to_vec();
        let id = stage.spawn(async move |sim, story| {
            sim.sleep(self.comes).await?;
            let mut held = Vec::new();
            for &pool in &pools {
                let request = sim.acquire(pool, 1).priority(self.priority);
                held.push(
                    if self.preempts {
                        request.preempting()
                    } else {
                        request
                    }
                    .await?,
                );
            }
            match sim.sleep(self.holds).await {
                Err(Error::Preempted(pool)) => {
                    let loss = sim.preemption(pool)?.unwrap();
                    let by = sim.process_name(loss.by.unwrap())?;
                    let place = pools.iter().position(|it| *it == loss.pool).unwrap();
                    story.tell(format_args!("{name}:{by}:{place}:{}", loss.since));
                }
                done => story.tell(done.map(|()| name)?),
            }
            Ok(())
        });
        stage.sim.set_process_name(id, &name.to_string()).unwrap();
        id
    }
}

/// Same: resource, resource_capacity, resource_context_manager, resource_cm_exception,
/// resource_slots, resource_with_priority_queue, preemptive_resource_timeout_0, mixed_preemption.
#[test]
fn users_are_served_by_priority_and_arrival_and_may_preempt() -> Tested {
    let plain = user(0, 0, false, 1);
    let ranked = [(0, -2), (2, -3), (2, -3), (4, -1)].map(|it| user(it.0, it.1, false, 5));
    let mixed = [
        (0, -2, true),
        (0, -2, true),
        (1, -1, false),
        (3, 0, true),
        (4, -3, true),
    ];
    for (capacity, users, story) in [
        (1, &[plain; 2][..], "a@1 b@2"),
        (3, &[plain; 9], "a@1 b@1 c@1 d@2 e@2 f@2 g@3 h@3 i@3"),
        (1, &ranked, "a@5 d@10 b@15 c@20"),
        (
            1,
            &[user(0, -1, true, 1), user(0, 0, true, 0)],
            "a:b:0:0@0 b@0",
        ),
        (
            1,
            &mixed.map(|it| user(it.0, it.1, it.2, 2)),
            "a@2 c:d:0:2@3 d@5 b@7 e@9",
        ),
    ] {
        let mut stage = Stage::new();
        assert!(stage.sim.add_pool("servers", 0).is_err());
        let pool = stage.sim.add_pool("servers", capacity)?;
        for (name, user) in ('a'..).zip(users) {
            user.spawn(&stage, name, &[pool]);
        }
        stage.expect(story);
        assert_eq!(stage.sim.pool_utilisation(pool)?.capacity, capacity);
        assert_eq!(stage.sim.pool_usage(pool)?.level, 0);
    }
    Ok(())
}

/// Same: nested_preemption.
#[test]
fn holder_of_two_pools_learns_which_it_lost() -> Tested {
    let mut stage = Stage::new();
    let both = [stage.pool, stage.sim.add_pool("inner", 1)?];
    user(0, 1, true, 5).spawn(&stage, 'a', &both);
    user(1, 2, true, 5).spawn(&stage, 'b', &both[1..]);
    user(20, 1, true, 5).spawn(&stage, 'c', &both);
    user(21, 2, true, 5).spawn(&stage, 'd', &both[..1]);
    user(21, 1, true, 5).spawn(&stage, 'e', &both);
    stage.expect("a:b:1:0@1 b@6 c:d:0:20@21 d@26 e@31");
    Ok(())
}

/// Same: get_users, immediate_put_request. Differs: sorted_queue_maxlen.
#[test]
fn holders_and_waiters_can_be_listed_and_so_a_line_bounded() -> Tested {
    let mut stage = Stage::new();
    let pool = stage.pool;
    let users = ['a', 'b', 'c'].map(|name| user(0, 0, false, 1).spawn(&stage, name, &[pool]));
    stage.spawn(async move |sim, story| {
        sim.yield_now().await?;
        story.tell(if sim.pool_usage(pool)?.waiting < 2 {
            "joins"
        } else {
            "balks"
        });
        Ok(())
    });
    let whose = |claims: Vec<Claim>| Vec::from_iter(claims.iter().map(|it| it.process));
    for turn in 0..2 {
        stage.sim.advance_to(turn as f64)?;
        assert_eq!(whose(stage.sim.pool_holders(pool)?), users[turn..=turn]);
        assert_eq!(whose(stage.sim.pool_waiters(pool)?), users[turn + 1..]);
    }
    stage.expect("balks@0 a@1 b@2 c@3");
    Ok(())
}

/// Same: resource_release_after_interrupt. Differs: resource_continue_after_interrupt.
#[test]
fn interrupt_withdraws_a_request_so_that_another_goes_last() -> Tested {
    let mut stage = Stage::new();
    let pool = stage.pool;
    user(0, 0, false, 1).spawn(&stage, 'a', &[pool]);
    let victim = stage.spawn(async move |sim, story| {
        sim.sleep(0.0).await?;
        assert!(matches!(
            sim.acquire(pool, 1).await,
            Err(Error::Interrupted(0))
        ));
        story.tell(sim.pool_usage(pool)?.waiting);
        let _held = sim.acquire(pool, 1).await?;
        story.tell("again");
        Ok(())
    });
    user(0, 0, false, 1).spawn(&stage, 'b', &[pool]);
    user(0, 0, false, 1).spawn(&stage, 'c', &[pool]);
    stage.sim.advance_to(0.5)?;
    stage.sim.interrupt(victim, 0)?;
    stage.expect("2@0.5 a@1 b@2 c@3 again@3");
    Ok(())
}

/// Same: resource_immediate_requests, resource_sim.
#[test]
fn user_who_asks_again_at_once_goes_behind_those_who_wait() -> Tested {
    for (capacity, names, story) in [
        (1, "ab", "a@0 b@1 a@2 b@3 a@4 b@5"),
        (
            2,
            "abcde",
            "a@0 b@0 c@1 d@1 e@2 a@2 b@3 c@3 d@4 e@4 a@5 b@5 c@6 d@6 e@7",
        ),
    ] {
        let mut stage = Stage::new();
        let pool = stage.sim.add_pool("servers", capacity)?;
        for name in names.chars() {
            stage.spawn(async move |sim, story| {
                for _ in 0..3 {
                    let _held = sim.acquire(pool, 1).await?;
                    story.tell(name);
                    sim.sleep(1.0).await?;
                }
                Ok(())
            });
        }
        stage.expect(story);
    }
    Ok(())
}

/// Same: resource_with_condition. Differs: preemptive_resource.
#[test]
fn request_that_can_be_met_lets_nobody_else_run() {
    let mut stage = Stage::new();
    let pool = stage.pool;
    for priority in [0, 1] {
        stage.spawn(async move |sim, story| {
            select_biased! {
                held = sim.acquire(pool, 1).priority(priority).preempting().fuse() => held?.release()?,
                _ = sim.sleep(1.0).fuse() => unreachable!(),
            }
            story.tell(priority);
            Ok(())
        });
    }
    stage.expect("0@0 1@0");
}
