//! Containers, and stores, which are queues.

use cuesim::sim::{Simulation, Stop};
use futures::{FutureExt, select_biased};

use crate::{Stage, Tested};

/// Same: container.
#[test]
fn container_blocks_puts_when_full_and_gets_when_empty() -> Tested {
    let mut stage = Stage::new();
    let tank = stage.sim.add_container("tank", 2.0, 0.0)?;
    stage.spawn(async move |sim, story| {
        loop {
            sim.sleep(1.0).await?;
            sim.put_amount(tank, 2.0).await?;
            story.tell("put");
        }
    });
    stage.spawn(async move |sim, story| {
        for _ in 0..2 {
            sim.get_amount(tank, 1.0).await?;
            story.tell("got");
            sim.sleep(1.0).await?;
        }
        Ok(())
    });
    stage.expect("put@1 got@1 got@2 put@2");
    Ok(())
}

/// Same: container_get_queued, immediate_get_request.
#[test]
fn only_transfers_that_do_not_fit_stand_in_line() -> Tested {
    let mut stage = Stage::new();
    let tank = stage.sim.add_container("tank", 1.0, 0.0)?;
    assert!(stage.sim.try_put_amount(tank, 1.0, 0)? && stage.sim.try_get_amount(tank, 1.0, 0)?);
    stage.spawn(async move |sim, _| Ok(sim.get_amount(tank, 1.0).await?));
    for line in ["process 1 of", "process 4 of"] {
        assert_eq!(stage.sim.run()?.reason, Stop::Stalled);
        assert!(matches!(&stage.sim.process_report()[..], [only] if only.starts_with(line)));
        assert_eq!(stage.sim.container_usage(tank)?.waiting, 1);
        for _ in 0..3 {
            stage.spawn(async move |sim, _| Ok(sim.put_amount(tank, 1.0).await?));
        }
    }
    Ok(())
}

/// Same: container_init_capacity, initial_container_capacity, container_get_put_bounds.
#[test]
fn container_refuses_what_is_negative_or_above_its_capacity() -> Tested {
    let sim = Simulation::new(0);
    for (capacity, initial) in [(1.0, 2.0), (0.0, 0.0), (-1.0, 0.0), (1.0, -1.0)] {
        assert!(sim.add_container("tank", capacity, initial).is_err());
    }
    for (name, capacity, initial) in [("a", 2.0, 1.0), ("b", 1.0, 1.0), ("c", 1.0, 0.0)] {
        assert_eq!(
            sim.container_level(sim.add_container(name, capacity, initial)?)?,
            initial
        );
    }
    let sea = sim.add_container("sea", f64::INFINITY, 0.0)?;
    assert!(sim.try_put_amount(sea, 1e200, 0)?);
    assert!(
        sim.try_put_amount(sea, -13.0, 0).is_err() && sim.try_get_amount(sea, -13.0, 0).is_err()
    );
    Ok(())
}

/// Same: container_sim.
#[test]
fn producer_that_outpaces_its_consumers_fills_the_container() -> Tested {
    let mut stage = Stage::new();
    let tank = stage.sim.add_container("tank", 10.0, 0.0)?;
    let producer = stage.spawn(async move |sim, _| {
        sim.put_amount(tank, 1.0).await?;
        while sim.container_level(tank)? < 10.0 {
            sim.sleep(1.0).await?;
            sim.put_amount(tank, 1.0).await?;
        }
        Ok(())
    });
    for _ in 0..2 {
        stage.spawn(async move |sim, _| {
            loop {
                sim.get_amount(tank, 1.0).await?;
                sim.sleep(3.0).await?;
            }
        });
    }
    assert_eq!(stage.sim.run_process(producer)?.time, 29.0);
    Ok(())
}

/// Same: store, store_sim.
#[test]
fn items_pass_from_producers_to_consumers() -> Tested {
    let mut stage = Stage::new();
    let store = stage.sim.add_queue("store", Some(5))?;
    for _ in 0..2 {
        stage.spawn(async move |sim, _| {
            for _ in 0..10 {
                sim.sleep(1.0).await?;
                sim.put(store, String::from("part")).await?;
            }
            Ok(())
        });
    }
    for _ in 0..3 {
        stage.spawn(async move |sim, story| {
            loop {
                assert_eq!(sim.take(store).await?.value, "part");
                story.tell("");
                sim.sleep(2.0).await?;
            }
        });
    }
    stage.expect("@1 @1 @2 @3 @3 @4 @5 @5 @6 @7 @7 @8 @9 @9 @10 @11 @11 @12 @13 @13");
    Ok(())
}

/// Same: initial_store_capacity, priority_store_stable_order. Differs: store_capacity,
/// priority_store_item_priority.
#[test]
fn store_fills_to_its_capacity_and_empties_by_priority_then_arrival() -> Tested {
    for (capacity, is_ranked, expected) in [
        (None, false, "bcad"),
        (Some(3), false, "bca"),
        (Some(3), true, "abc"),
        (Some(0), false, ""),
    ] {
        let sim = Simulation::new(0);
        let store = sim.add_queue("store", capacity)?;
        for letter in "bcad".chars() {
            _ = sim.try_put(store, letter, if is_ranked { -(letter as i32) } else { 0 })?;
        }
        let taken = std::iter::from_fn(|| Some(sim.try_take(store).unwrap()?.value));
        assert_eq!(String::from_iter(taken), expected);
    }
    Ok(())
}

/// Same: filter_store, filter_store_get_after_mismatch, store_cancel.
#[test]
fn taker_whose_filter_refuses_holds_nobody_up() -> Tested {
    let mut stage = Stage::new();
    let store = stage.sim.add_queue("store", Some(2))?;
    stage.spawn(async move |sim, story| {
        let mut tea = sim.take(store).filter(|it| *it == "tea").fuse();
        select_biased! {
            _ = tea => unreachable!(),
            item = sim.take(store).filter(|it| *it == "jam").fuse() => story.tell(item?.value),
            _ = sim.take(store).fuse() => unreachable!(),
        }
        story.tell(tea.await?.value);
        Ok(())
    });
    for (time, item) in [(0.0, "jam"), (1.0, "tea"), (2.0, "left")] {
        stage.sim.advance_to(time)?;
        assert_eq!(stage.sim.try_put(store, item, 0)?, None);
    }
    stage.expect("jam@0 tea@1");
    assert_eq!(stage.sim.queue_usage(store)?.level, 1);
    Ok(())
}

/// Same: filter_calls_best_case. Differs: filter_calls_worst_case.
#[test]
fn filter_is_shown_each_item_once_until_it_accepts() -> Tested {
    let mut stage = Stage::new();
    let store = stage.sim.add_queue("store", None)?;
    let shown = std::rc::Rc::new(std::cell::RefCell::new(Vec::new()));
    let log = shown.clone();
    stage.spawn(async move |sim, story| {
        for least in [3, 0, 0] {
            let log = log.clone();
            let filter = move |&item: &i32| {
                log.borrow_mut().push(item);
                item >= least
            };
            story.tell(sim.take(store).filter(filter).await?.value);
        }
        Ok(())
    });
    stage.spawn(async move |sim, _| {
        for item in 0..4 {
            sim.put(store, item).await?;
        }
        Ok(())
    });
    stage.expect("3@0 0@0 1@0");
    assert_eq!(*shown.borrow(), [0, 1, 2, 3, 0, 1]);
    Ok(())
}
