//! Pools that change, requests for several at once, children, and deadlocks.

use std::{
    cell::{Cell, RefCell},
    collections::BTreeMap,
    rc::Rc,
};

use cuesim::sim::{Context, Error, Failure, Level, PoolId, ProcessId, RunError, Simulation, Stop};
use futures::{channel::oneshot, future};

use super::{Stage, Tested};

const POOLS: usize = 3;

fn draw(sim: &Context, most: i64) -> i64 {
    sim.random().integer(0, most).unwrap()
}

fn add_pools(sim: &Context) -> [PoolId; POOLS] {
    ["a", "b", "c"].map(|name| sim.add_pool(name, 2).unwrap())
}

/// Takes units of one pool or of two at once, again and again, and counts the losses that it hears of.
async fn claim(sim: Context, pools: [PoolId; POOLS], heard: Rc<RefCell<usize>>) -> Tested {
    for _ in 0..8 {
        let first = draw(&sim, 2) as usize;
        let [a, b] = [first, first + 1].map(|place| (pools[place % POOLS], 1 + draw(&sim, 1)));
        let (priority, timeout) = (draw(&sim, 2) as i32, draw(&sim, 6) as f64);
        let held = if draw(&sim, 1) == 0 {
            let request = sim.acquire(a.0, a.1).priority(priority).timeout(timeout);
            request.await.map(|held| vec![held])
        } else {
            let request = sim.acquire_all([a, b]).priority(priority).timeout(timeout);
            request.await.map(Vec::from)
        };
        let (Ok(held), since) = (held, sim.now()) else {
            continue;
        };
        if let Err(Error::Preempted(pool)) = sim.sleep(draw(&sim, 3) as f64).await {
            let loss = sim.preemption(pool)?.expect("it has just been told");
            assert_eq!((loss.by, loss.since, loss.time), (None, since, sim.now()));
            *heard.borrow_mut() += 1;
        }
        drop(held);
    }
    Ok(())
}

/// By the lists of holders and waiters alone: nobody holds while waiting, and nobody waits in vain.
fn check_lists(sim: &Context, pools: [PoolId; POOLS]) -> Tested {
    let mut is_held_up = BTreeMap::<ProcessId, bool>::new();
    let mut holders = Vec::new();
    for pool in pools {
        let grants = sim.pool_holders(pool)?;
        let held: i64 = grants.iter().map(|grant| grant.units).sum();
        assert_eq!(held, sim.pool_usage(pool)?.level);
        holders.extend(grants.iter().map(|grant| grant.process));
        let (free, mut is_blocked) = (sim.pool_utilisation(pool)?.capacity - held, false);
        for request in sim.pool_waiters(pool)? {
            is_blocked |= request.units > free;
            *is_held_up.entry(request.process).or_default() |= is_blocked;
        }
    }
    assert!(is_held_up.values().all(|&it| it), "{is_held_up:?}");
    assert!(holders.iter().all(|it| !is_held_up.contains_key(it)));
    Ok(())
}

#[test]
fn joint_requests_and_cuts_leave_nobody_waiting_in_vain() -> Tested {
    let heard = Rc::default();
    for seed in 0..25 {
        let mut sim = Simulation::new(seed);
        let (site, pools) = (sim.add_component("site")?, add_pools(&sim));
        sim.set_fail_on_deadlock(true);
        for _ in 0..6 {
            sim.spawn(site, |sim| claim(sim, pools, Rc::clone(&heard)))?;
        }
        let (mut offered, mut used) = (0, 0);
        for time in 1..=32 {
            let (pool, capacity) = (pools[draw(&sim, 2) as usize], draw(&sim, 4));
            if draw(&sim, 1) == 0 {
                sim.set_pool_capacity(pool, capacity)?;
            } else {
                sim.set_pool_capacity_preempting(pool, capacity)?;
                assert!(sim.pool_usage(pool)?.level <= capacity);
            }
            check_lists(&sim, pools)?;
            sim.advance_by(0.5)?;
            check_lists(&sim, pools)?;
            offered += sim.pool_utilisation(pools[0])?.capacity;
            used += sim.pool_usage(pools[0])?.level;
            sim.advance_to(time.into())?;
        }
        let share = sim.pool_utilisation(pools[0])?.share;
        assert_eq!(share, used as f64 / offered as f64, "seed {seed}");
    }
    assert!(heard.take() > 20);
    Ok(())
}

/// Gathers units in any order, and may wait for another process while it holds them.
async fn hoard(sim: Context, pools: [PoolId; POOLS], other: Option<ProcessId>) -> Tested {
    let mut held = Vec::new();
    for _ in 0..2 {
        sim.sleep(draw(&sim, 3) as f64).await?;
        let first = draw(&sim, 2) as usize;
        let [a, b] = [first, first + 1].map(|place| pools[place % POOLS]);
        match (draw(&sim, 7), other) {
            (0, Some(other)) => sim.join(other).await?,
            (1, _) => held.extend(sim.acquire_all([(a, 1), (b, 1)]).await?),
            (2, _) => held.extend(sim.acquire(a, 1).timeout(9.0).await.ok()),
            (3, _) => {
                let either = future::select(sim.acquire(a, 1), sim.acquire(b, 1));
                held.push(either.await.factor_first().0?);
            }
            (choice, _) => held.push(sim.acquire(a, 1 + choice / 7).await?),
        }
    }
    Ok(())
}

fn hoarders(seed: i64) -> Result<Simulation, Failure> {
    let sim = Simulation::new(seed);
    let (site, pools) = (sim.add_component("site")?, add_pools(&sim));
    let mut last = None;
    for _ in 0..5 {
        last = Some(sim.spawn(site, |sim| hoard(sim, pools, last))?);
    }
    Ok(sim)
}

/// The oracle is to run on: a deadlock is there if and only if some processes never end.
#[test]
fn deadlock_is_reported_once_it_is_certain_and_never_otherwise() -> Tested {
    let (mut deadlocks, mut early) = (0, 0);
    for seed in 0..200 {
        let mut sim = hoarders(seed)?;
        let mut counts = Vec::new();
        while sim.step()?.executed > 0 {
            let report = sim.deadlock_report();
            let count = report.last().and_then(|line| line.rsplit(' ').next());
            counts.push(count.map_or(Ok(0), str::parse)?);
        }
        assert!(counts.is_sorted(), "seed {seed}: {counts:?}");
        assert_eq!(
            counts.pop(),
            Some(sim.process_report().len()),
            "seed {seed}"
        );
        deadlocks += usize::from(sim.run()?.reason == Stop::Stalled);
        early += usize::from(counts.last() > Some(&0));
    }
    assert!(
        (20..180).contains(&deadlocks) && early > 10,
        "{deadlocks}, {early}"
    );
    Ok(())
}

/// The report looks at every process, and the watch only at those that have changed.
#[test]
fn run_fails_and_logger_hears_at_the_event_that_the_report_first_shows_a_deadlock() -> Tested {
    let mut deadlocks = 0;
    for seed in 0..400 {
        let [mut asked, mut failing, mut logged] = [(); 3].map(|()| hoarders(seed).unwrap());
        let is_heard = Rc::new(Cell::new(false));
        let ear = Rc::clone(&is_heard);
        failing.set_fail_on_deadlock(true);
        logged.set_logger(Level::Warning, move |_, line| {
            ear.set(ear.get() || line.contains("deadlock"));
        });
        while asked.step()?.executed > 0 {
            let is_deadlocked = !asked.deadlock_report().is_empty();
            logged.step()?;
            assert_eq!(failing.step().is_err(), is_deadlocked, "seed {seed}");
            assert_eq!(is_heard.get(), is_deadlocked, "seed {seed}");
            if is_deadlocked {
                deadlocks += 1;
                break;
            }
        }
    }
    assert!(deadlocks > 40);
    Ok(())
}

#[test]
fn deadlock_that_closes_again_within_its_instant_fails_the_run_again() -> Tested {
    let mut s = Stage::new();
    let pool = s.pool;
    s.sim.set_fail_on_deadlock(true);
    let id = s.spawn(async move |sim, _| {
        let _held = sim.acquire(pool, 1).await?;
        while let Err(Error::Interrupted(_)) = sim.acquire(pool, 1).await {}
        Ok(())
    });
    assert!(s.sim.run().is_err());
    s.sim.interrupt(id, 0)?;
    assert!(s.sim.run().is_err());
    Ok(())
}

#[test]
fn joint_request_that_cannot_preempt_its_own_units_holds_up_those_behind() -> Tested {
    let mut s = Stage::new();
    let [a, b, _] = add_pools(&s.sim);
    s.spawn(async move |sim, _| {
        let _held = sim.acquire(b, 2).priority(9).await?;
        Ok(sim.sleep(99.0).await?)
    });
    for (start, holds) in [(1.0, false), (2.0, true)] {
        s.spawn(async move |sim, _| {
            let _held = if holds {
                Some(sim.acquire(a, 1).await?)
            } else {
                None
            };
            sim.sleep(start).await?;
            let both = sim.acquire_all([(a, 2), (b, 1)]).priority(5).preempting();
            assert!(both.timeout(50.0).await.is_err());
            Ok(())
        });
    }
    s.spawn(async move |sim, story| {
        sim.sleep(3.0).await?;
        let _held = sim.acquire(a, 1).await?;
        story.tell("granted");
        Ok(())
    });
    s.expect("granted@52");
    Ok(())
}

#[test]
fn shift_that_the_host_will_restore_is_no_deadlock() -> Tested {
    let mut s = Stage::new();
    let pool = s.sim.add_pool("crew", 2)?;
    s.sim.set_fail_on_deadlock(true);
    s.spawn(async move |sim, story| {
        let _first = sim.acquire(pool, 1).await?;
        sim.sleep(2.0).await?;
        let _second = sim.acquire(pool, 1).await?;
        story.tell("both");
        Ok(())
    });
    s.sim.advance_to(1.0)?;
    s.sim.set_pool_capacity(pool, 1)?;
    s.sim.advance_to(8.0)?;
    s.sim.set_pool_capacity(pool, 2)?;
    s.expect("both@8");
    Ok(())
}

#[test]
fn preemption_in_overtime_takes_no_more_than_it_asks_for() -> Tested {
    let mut s = Stage::new();
    let pool = s.sim.add_pool("crew", 3)?;
    for name in ["a", "b", "c"] {
        s.spawn(async move |sim, story| {
            let _held = sim.acquire(pool, 1).await?;
            story.tell(if sim.sleep(9.0).await.is_ok() {
                name
            } else {
                "lost"
            });
            Ok(())
        });
    }
    s.spawn(async move |sim, _| {
        sim.sleep(1.0).await?;
        sim.set_pool_capacity(pool, 1)?;
        let _held = sim.acquire(pool, 1).priority(1).preempting().await?;
        Ok(sim.sleep(1.0).await?)
    });
    s.expect("lost@1 a@9 b@9");
    Ok(())
}

#[test]
fn process_that_a_future_of_its_own_may_wake_is_not_deadlocked() -> Tested {
    let mut s = Stage::new();
    let (pool, (sender, receiver)) = (s.pool, oneshot::channel());
    s.sim.set_fail_on_deadlock(true);
    let id = s.spawn(async move |sim, story| {
        let _held = sim.acquire(pool, 1).await?;
        future::select(sim.acquire(pool, 1), receiver).await;
        story.tell("woken");
        Ok(sim.acquire(pool, 1).await.map(drop)?)
    });
    s.sim.set_process_name(id, "tug")?;
    s.spawn(async move |sim, _| {
        sim.sleep(3.0).await?;
        Ok(sender.send(()).map_err(|()| "nobody listens")?)
    });
    let failure = s.sim.run().unwrap_err().to_string();
    assert!(
        failure.contains("deadlock since 3: process 1 \"tug\" waits for 1 of"),
        "{failure}"
    );
    s.expect("woken@3");
    Ok(())
}

#[test]
fn children_give_values_and_errors_and_an_unawaited_error_stops_the_run() -> Tested {
    let mut s = Stage::new();
    let site = s.site;
    s.spawn(async move |sim, story| {
        let parse = |text: &'static str, delay| {
            sim.spawn_child(site, async move |sim| {
                sim.sleep(delay).await?;
                Ok(text.parse::<i32>()?)
            })
        };
        let (good, bad, late) = (parse("7", 1.0)?, parse("x", 2.0)?, parse("", 3.0)?);
        sim.set_process_name(late.id(), "late")?;
        assert!(
            bad.join()
                .await
                .unwrap_err()
                .is::<std::num::ParseIntError>()
        );
        assert_eq!(sim.join(bad.id()).await, Err(Error::Failed(bad.id())));
        story.tell(good.join().await?);
        assert!(good.take().is_err() && sim.process_name(late.id())? == "late");
        Ok(())
    });
    let Err(RunError::Failed {
        culprit,
        cause,
        outcome,
        ..
    }) = s.sim.run()
    else {
        panic!("the failure passed unseen");
    };
    assert_eq!(
        (&*culprit, outcome.time),
        ("process 4 \"late\" of component \"site\"", 3.0)
    );
    assert!(cause.to_string().contains("empty string"));
    s.expect("7@2");
    Ok(())
}

/// In an M/M/1 queue, a wait exceeds t with probability rho * exp(-(mu - lambda) * t).
#[test]
fn quantiles_of_waits_are_those_of_the_mm1_queue() -> Tested {
    let mut s = Stage::new();
    let (site, pool) = (s.site, s.pool);
    s.sim.track_pool_waits(pool)?;
    s.sim.warm_up_until(50.0)?;
    s.spawn(async move |sim, _| {
        loop {
            sim.sleep(sim.random().exponential(2.0)?).await?;
            sim.spawn(site, async move |sim| {
                let _held = sim.acquire(pool, 1).await?;
                Ok(sim.sleep(sim.random().exponential(1.0)?).await?)
            })?;
        }
    });
    s.sim.advance_to(30_000.0)?;
    let waits = s.sim.pool_waits(pool)?;
    assert_eq!(waits.quantile(0.45)?, 0.0);
    for probability in [0.75, 0.9] {
        let exact = 2.0 * f64::ln(0.5 / (1.0 - probability));
        assert!((waits.quantile(probability)? / exact - 1.0).abs() < 0.15);
    }
    assert_eq!(
        waits.histogram(&[])?,
        [s.sim.pool_usage(pool)?.served as f64]
    );
    Ok(())
}
