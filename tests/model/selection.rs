//! Taking chosen items from queues, and looking at items.

use cuesim::sim::{Context, Queue, Simulation};
use futures::{FutureExt, select_biased};

use super::{Stage, Tested};

fn contents(sim: &Context, queue: Queue<i64>) -> Vec<i64> {
    let mut values = Vec::new();
    (sim.for_each_item(queue, |item| values.push(*item.value))).unwrap();
    values
}

#[test]
fn item_is_taken_from_the_middle_and_goes_back_there() -> Tested {
    let mut stage = Stage::new();
    let queue = stage.sim.add_queue("numbers", None)?;
    stage.spawn(async move |sim, story| {
        let mut take = sim.take(queue).key(1).filter(|&it| it > 1).fuse();
        select_biased! {
            _ = sim.sleep(1.0).fuse() => {}
            _ = take => unreachable!(),
        }
        for value in 1..=5 {
            sim.put_keyed(queue, value % 2, value).await?;
        }
        assert_eq!(contents(&sim, queue), [1, 2, 4, 5]);
        drop(take);
        assert_eq!(contents(&sim, queue), [1, 2, 3, 4, 5]);
        story.tell(sim.try_take_if(queue, |it| *it.value > 3)?.unwrap().value);
        story.tell(sim.peek_item(queue)?.unwrap().value);
        assert_eq!(contents(&sim, queue), [1, 2, 3, 5]);
        Ok(())
    });
    stage.sim.advance_to(0.5)?;
    let wanted = r#"an item of queue "numbers" with key 1 that its filter accepts"#;
    assert!(stage.sim.process_report()[0].contains(wanted));
    stage.expect("4@1 1@1");
    Ok(())
}

#[test]
fn without_capacity_a_taker_chooses_among_the_putters() -> Tested {
    let mut stage = Stage::new();
    let queue = stage.sim.add_queue("hatch", Some(0))?;
    for (key, delay) in [(1, 0.0), (2, 0.0), (3, 2.0)] {
        stage.spawn(async move |sim, story| {
            sim.sleep(delay).await?;
            story.tell(format_args!(
                "{key}:{}",
                sim.put_keyed(queue, key, ()).timeout(9.0).await.is_ok()
            ));
            Ok(())
        });
    }
    stage.spawn(async move |sim, story| {
        sim.sleep(1.0).await?;
        for key in 2..=4 {
            story.tell(sim.take(queue).key(key).await?.key);
        }
        Ok(())
    });
    stage.sim.advance_to(3.0)?;
    assert_eq!(stage.sim.try_put_keyed(queue, 5, (), 0)?, Some(()));
    assert_eq!(stage.sim.try_put_keyed(queue, 4, (), 0)?, None);
    stage.expect("2@1 2:true@1 3:true@2 3@2 4@3 1:false@9");
    Ok(())
}

/// The queue grows long and drains again several times, so its index of keys comes and goes.
#[test]
fn long_queue_gives_by_key_what_a_search_would() -> Tested {
    let sim = Simulation::new(1);
    let (queue, mut oracle) = (sim.add_queue("numbers", None)?, Vec::new());
    for step in 0..6000 {
        let draw = |high| sim.random().integer(0, high);
        let (key, priority) = (draw(20)?, draw(2)?);
        let (place, taken) = match draw(9)? + step / 500 % 2 * 4 {
            0..=6 => {
                assert_eq!(sim.try_put_keyed(queue, key, step, priority as i32)?, None);
                oracle.insert(
                    oracle.partition_point(|&(it, _, _)| it >= priority),
                    (priority, key, step),
                );
                continue;
            }
            7 | 8 => (
                oracle.iter().position(|it| it.1 == key),
                sim.try_take_keyed(queue, key)?,
            ),
            _ => ((!oracle.is_empty()).then_some(0), sim.try_take(queue)?),
        };
        assert_eq!(
            taken.map(|it| it.value),
            place.map(|it| oracle.remove(it).2)
        );
    }
    assert!(sim.queue_usage(queue)?.max_level > 100);
    Ok(())
}

/// One putter or taker comes each second, and may give up between two. An item is its putter's
/// tick, and its key is that modulo 3.
#[test]
fn queue_agrees_with_lists_that_are_searched_whole() -> Tested {
    const PUT: i64 = 6;
    let accepts = |kind: i64, item: i64| match kind {
        0..=2 => item % 3 == kind,
        3 | 4 => item % 5 < kind - 1,
        _ => kind < PUT,
    };
    for seed in 0..40 {
        let (mut stage, draws) = (Stage::new(), Simulation::new(seed));
        let capacity = [0, 1, 3, 99][seed as usize % 4];
        let queue = stage.sim.add_queue("numbers", Some(capacity as u64))?;
        // Each is its priority, negated; its tick; its kind; and when it gives up.
        let (mut waiting, mut items) = (Vec::<[i64; 4]>::new(), Vec::<[i64; 4]>::new());
        let mut expected = Vec::new();
        for tick in 0..120_i64 {
            let now = tick as f64 / 2.0;
            if tick % 2 == 0 {
                let draw = |high| draws.random().integer(0, high);
                let (kind, priority, patience) = (draw(10)?, draw(2)?, draw(12)? * 2 + 1);
                waiting.push([-priority, tick, kind, tick + patience]);
                stage.sim.advance_to(now)?;
                stage.spawn(async move |sim, story| {
                    let (priority, patience) = (priority as i32, patience as f64 / 2.0);
                    let take = match kind {
                        0..=2 => sim.take(queue).key(kind),
                        3 | 4 => sim.take(queue).filter(move |&it| accepts(kind, it)),
                        5 => sim.take(queue),
                        _ => {
                            let put = sim.put_keyed(queue, tick % 3, tick);
                            _ = put.priority(priority).timeout(patience).await;
                            return Ok(());
                        }
                    };
                    if let Ok(item) = take.priority(priority).timeout(patience).await {
                        story.tell(format_args!("{tick}:{}", item.value));
                    }
                    Ok(())
                });
            }
            stage.sim.advance_to(now)?;
            waiting.retain(|it| it[3] > tick);
            waiting.sort_unstable();
            loop {
                let putters = || waiting.iter().filter(|it| it[2] >= PUT);
                let within_reach = || items.iter().chain(putters().filter(|_| capacity == 0));
                let pair = waiting.iter().find_map(|taker| {
                    let item = within_reach().find(|item| accepts(taker[2], item[1]))?;
                    Some([*taker, *item])
                });
                if let Some(pair) = pair {
                    expected.push(format!("{}:{}@{now}", pair[0][1], pair[1][1]));
                    waiting.retain(|it| !pair.contains(it));
                    items.retain(|it| !pair.contains(it));
                } else if let Some(&putter) = putters().next().filter(|_| items.len() < capacity) {
                    waiting.retain(|it| *it != putter);
                    items.push(putter);
                    items.sort_unstable();
                } else {
                    break;
                }
            }
            assert_eq!(
                contents(&stage.sim, queue),
                Vec::from_iter(items.iter().map(|it| it[1]))
            );
            assert_eq!(stage.sim.queue_usage(queue)?.waiting, waiting.len() as i64);
        }
        expected.sort();
        assert_eq!(stage.story.sorted(), expected, "seed {seed}");
    }
    Ok(())
}
