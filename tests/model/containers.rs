//! Containers: their arithmetic, their order of service and their statistics.

use cuesim::sim::{Error, Simulation};
use futures::{FutureExt, select_biased};

use super::{Stage, Tested};

#[test]
fn rounding_neither_blocks_a_transfer_nor_leaves_a_residue() -> Tested {
    let (third, share) = (1.0 / 3.0, -1.0 / 700.0);
    let cases: [(f64, &[f64], f64); 7] = [
        (0.3, &[0.3, -0.1, -0.2], 0.0),
        (0.3, &[0.1, 0.2, -(0.1 + 0.2)], 0.0),
        (1.0, &[third, third, third], 1.0),
        (2.0, &[third, third, third, -1.0], 0.0),
        (1.0, &[[1.0].as_slice(), &[share; 700]].concat(), 0.0),
        (f64::INFINITY, &[1e9, 0.1, -1e9], 0.1),
        (1e6, &[999_999.999_9, 1e6 - 999_999.999_9, 0.0], 1e6),
    ];
    for (capacity, amounts, level) in cases {
        let sim = Simulation::new(0);
        let tank = sim.add_container("tank", capacity, 0.0)?;
        for &amount in amounts {
            assert!(match amount < 0.0 {
                true => sim.try_get_amount(tank, -amount, 0)?,
                false => sim.try_put_amount(tank, amount, 0)?,
            });
        }
        assert_eq!(sim.container_level(tank)?, level);
        assert!(level == capacity || !sim.try_get_amount(tank, level + 1e-4, 0)?);
        assert!(level < capacity || !sim.try_put_amount(tank, 1e-20, 0)?);
    }
    Ok(())
}

#[test]
fn lost_get_gives_its_amount_back() -> Tested {
    let mut stage = Stage::new();
    let tank = stage.sim.add_container("tank", 5.0, 1.0)?;
    stage.spawn(async move |sim, story| {
        let mut get = sim.get_amount(tank, 2.5).fuse();
        select_biased! {
            _ = sim.sleep(1.0).fuse() => assert!(sim.try_put_amount(tank, 2.0, 0)?),
            _ = get => unreachable!(),
        }
        story.tell(sim.container_level(tank)?);
        drop(get);
        story.tell(sim.container_level(tank)?);
        let refused = sim.get_amount(tank, 5.5).await.unwrap_err().to_string();
        assert_eq!(
            refused,
            r#"5.5 is more than container "tank" can hold, which is 5.0"#
        );
        Ok(())
    });
    stage.sim.advance_to(0.5)?;
    assert!(stage.sim.process_report()[0].contains(r#"for 2.5 of container "tank""#));
    stage.expect("0.5@1 3@1");
    Ok(())
}

#[test]
fn statistics_are_weighted_by_time_and_survive_a_checkpoint() -> Tested {
    let mut stage = Stage::new();
    stage.sim.advance_to(10.0)?;
    let tank = stage.sim.add_container("tank", 9.0, 1.5)?;
    stage.spawn(async move |sim, _| Ok(sim.get_amount(tank, 2.0).await?));
    stage.sim.advance_to(12.0)?;
    assert!(stage.sim.try_put_amount(tank, 1.0, 0)?);
    stage.sim.advance_to(13.0)?;
    let mut copy = Simulation::unpack(&stage.sim.pack()?)?.try_clone()?;
    assert_eq!(copy.digest(), stage.sim.digest());
    copy.advance_to(14.0)?;
    let it = copy.container_usage(copy.find_container("tank").unwrap())?;
    assert_eq!((it.level, it.min_level, it.max_level), (0.5, 0.5, 2.5));
    assert_eq!(
        (it.mean_level, it.mean_waiting, it.mean_wait),
        (1.0, 0.5, 2.0)
    );
    copy.reset_usage();
    copy.advance_to(15.0)?;
    let it = copy.container_usage(tank)?;
    assert_eq!((it.mean_level, it.max_level, it.served), (0.5, 0.5, 0));
    Ok(())
}

#[test]
fn trace_and_statistics_agree_after_a_warm_up() -> Tested {
    let mut stage = Stage::new();
    let tank = stage.sim.add_container("tank", f64::INFINITY, 8.5)?;
    stage.sim.trace_container(tank)?;
    stage.sim.track_container_waits(tank)?;
    stage.sim.warm_up_until(1.5)?;
    stage.sim = stage.sim.try_clone()?;
    stage.spawn(async move |sim, _| {
        loop {
            sim.sleep(1.0).await?;
            sim.get_amount(tank, 4.0).await?;
        }
    });
    stage.sim.advance_to(5.5)?;
    let (sim, usage) = (&stage.sim, stage.sim.container_usage(tank)?);
    assert_eq!(
        (usage.mean_level, usage.max_level, usage.served),
        (1.0, 4.5, 1)
    );
    assert_eq!(
        sim.summary("container tank level")?.time_weighted_mean(),
        1.0
    );
    assert_eq!(sim.container_backlog(tank)?.max_age, 2.5);
    assert_eq!(sim.container_waits(tank)?.quantile(1.0)?, 0.0);
    Ok(())
}

/// One request comes each second, and may give up between two. The oracle counts whole tenths.
#[test]
fn container_agrees_with_lists_of_whole_numbers() -> Tested {
    for seed in 0..40 {
        let (mut stage, draws) = (Stage::new(), Simulation::new(seed));
        let tank = stage.sim.add_container("tank", 1.1, 0.0)?;
        let (mut level, mut waiting, mut expected) = (0, Vec::new(), Vec::new());
        for tick in 0..120_i64 {
            let now = tick as f64 / 2.0;
            stage.sim.advance_to(now)?;
            if tick % 2 == 0 {
                let draw = |low, high| draws.random().integer(low, high);
                let (tenths, priority) = (draw(1, 7)? * (draw(0, 1)? * 2 - 1), draw(0, 2)?);
                let patience = draw(0, 8)? * 2 + 1;
                waiting.push((-priority, tick, tenths, tick + patience));
                stage.spawn(async move |sim, story| {
                    let amount = tenths.abs() as f64 / 10.0;
                    let wait = match tenths < 0 {
                        true => sim.get_amount(tank, amount),
                        false => sim.put_amount(tank, amount),
                    };
                    match wait
                        .priority(priority as i32)
                        .timeout(patience as f64 / 2.0)
                        .await
                    {
                        Ok(()) => story.tell(tick),
                        Err(error) => assert!(matches!(error, Error::TimedOut | Error::Cancelled)),
                    }
                    Ok(())
                });
                stage.sim.advance_to(now)?;
            }
            waiting.sort_unstable();
            loop {
                let first = |sign: i64| waiting.iter().position(|it| it.2.signum() == sign);
                let fits = |&place: &usize| (0..=11).contains(&(level + waiting[place].2));
                let due = (0..waiting.len()).filter(|&it| waiting[it].3 == tick);
                if let Some(place) = first(-1).filter(fits).or(first(1).filter(fits)) {
                    level += waiting[place].2;
                    expected.push(format!("{}@{now}", waiting.remove(place).1));
                } else if let Some(place) = due.min_by_key(|&it| waiting[it].1) {
                    waiting.remove(place);
                } else {
                    break;
                }
            }
            assert_eq!(stage.sim.container_level(tank)?, level as f64 / 10.0);
        }
        assert_eq!(
            stage.story.sorted(),
            {
                expected.sort();
                expected
            },
            "seed {seed}"
        );
    }
    Ok(())
}
