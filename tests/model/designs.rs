//! Studies of several design points, and studies that branch from one simulation.

use std::{fs, num::NonZeroUsize, ops::ControlFlow};

use cuesim::{
    experiment::{Error, Replication, Study, Verdict},
    plan::Planner,
    scenario::Scenario,
    sim::Simulation,
};

use super::Tested;

const ONE: NonZeroUsize = NonZeroUsize::MIN;

fn design(seed: i64, blocks: u64, points: &[&str]) -> Study {
    let study = Study::new(None, seed, blocks).unwrap();
    for point in points {
        study.add_point(point, None).unwrap();
    }
    study
}

/// The points share a large noise, and each has a small one of its own. They are 1 apart.
fn noisy(replication: Replication, sim: Simulation) -> Verdict {
    let point = replication.point();
    let common = sim.stream("common").normal(0.0, 100.0)?;
    let own = sim.stream(&point.to_string()).normal(point as f64, 1.0)?;
    Ok(replication.record("y", common + own)?)
}

/// The table and the report.
fn files(study: &Study) -> [String; 2] {
    let folder = tempfile::tempdir().unwrap();
    let paths = ["table.csv", "report.html"].map(|name| folder.path().join(name));
    study.export(&paths[0]).unwrap();
    study.write_report(&paths[1], 0.95).unwrap();
    paths.map(|path| fs::read_to_string(path).unwrap())
}

#[test]
fn paired_intervals_cover_the_true_difference_as_often_as_they_claim() -> Tested {
    let (mut covered, mut widths) = (0, [0.0; 2]);
    for seed in 0..1000 {
        let study = design(seed, 5, &["a", "b"]);
        study.run(ONE, noisy)?;
        let (paired, alone) = (
            study.difference("y", 2, 1, 0.9)?,
            study.estimate_at("y", 2, 0.9)?,
        );
        covered += u32::from(paired.low < 1.0 && 1.0 < paired.high);
        widths = [
            widths[0] + paired.high - paired.low,
            widths[1] + alone.high - alone.low,
        ];
    }
    // Three deviations to each side of 900.
    assert!((872..=928).contains(&covered), "{covered}");
    assert!(widths[0] < widths[1] / 50.0, "{widths:?}");
    Ok(())
}

#[test]
fn design_gives_the_same_files_however_the_work_is_shared() -> Tested {
    let [whole, threaded, first, rest] = [(); 4].map(|()| design(1, 9, &["=a", "b", "c"]));
    whole.run(ONE, noisy)?;
    threaded.run(3.try_into()?, noisy)?;
    first.run_range(1..=10, ONE, noisy, |_| ControlFlow::Continue(()))?;
    rest.merge(&first.pack())?;
    rest.run(ONE, noisy)?;
    assert_eq!(rest.last_run_count(), 17);
    rest.run(ONE, noisy)?;
    assert_eq!(rest.last_run_count(), 0);
    assert_eq!(
        [files(&threaded), files(&rest)],
        [files(&whole), files(&whole)]
    );
    let [table, _] = files(&whole);
    assert!(table.starts_with("replication,point,block,status,y,failure\n1,'=a,1,succeeded,"));
    assert!(table.contains("\n5,b,2,"));

    for other in [design(1, 9, &["b", "=a", "c"]), design(1, 27, &[])] {
        assert!(matches!(
            other.merge(&whole.pack()),
            Err(Error::Foreign("design"))
        ));
    }
    Ok(())
}

#[test]
fn each_point_has_the_results_of_a_study_of_its_own() -> Tested {
    let [plain, named, pair] = [&[][..], &["a"], &["a", "b"]].map(|it| design(3, 6, it));
    for study in [&plain, &named, &pair] {
        study.run(ONE, noisy)?;
    }
    assert_eq!((named.pack(), files(&named)), (plain.pack(), files(&plain)));
    assert_eq!(pair.estimate_at("y", 1, 0.9)?, plain.estimate("y", 0.9)?);
    assert!(matches!(
        pair.estimate("y", 0.9),
        Err(Error::SeveralPoints(2))
    ));
    assert!(matches!(pair.add_point("c", None), Err(Error::Begun)));
    Ok(())
}

#[test]
fn difference_leaves_out_the_blocks_in_which_either_point_failed() -> Tested {
    let study = design(1, 4, &["a", "b", "c"]);
    let outcome = study.run(ONE, |replication, _| {
        let (point, block) = (replication.point(), replication.block());
        if point as u64 == block || point == 3 {
            return Err("unlucky".into());
        }
        Ok(replication.record("y", point as f64 * block as f64)?)
    });
    let message = outcome.unwrap_err().to_string();
    assert!(
        message.ends_with("number 1: at design point \"a\", unlucky"),
        "{message}"
    );
    let difference = study.difference("y", 1, 2, 0.9)?;
    assert_eq!((difference.count, difference.mean), (2, -3.5));
    assert!(matches!(
        study.difference("y", 3, 1, 0.9),
        Err(Error::NoPairs { .. })
    ));
    assert!(matches!(
        study.estimate_at("y", 3, 0.9),
        Err(Error::NoResultAt { .. })
    ));
    assert!(matches!(
        study.estimate_at("y", 4, 0.9),
        Err(Error::NoSuchPoint { .. })
    ));
    Ok(())
}

#[test]
fn point_may_have_a_plan_of_its_own() -> Tested {
    let plan = |text| {
        Planner::default()
            .plan(Scenario::parse(text).unwrap())
            .unwrap()
    };
    let study = Study::new(Some(&plan("task a duration 5")), 1, 2)?;
    study.add_point("usual", None)?;
    study.add_point("slow", Some(&plan("task a duration 8")))?;
    assert!(matches!(
        study.add_point("slow", None),
        Err(Error::PointName(_))
    ));
    assert!(matches!(
        study.branch_from(&mut Simulation::new(1)),
        Err(Error::PlanAndStart)
    ));
    study.run(ONE, |it, mut sim| Ok(it.record("end", sim.run()?.time)?))?;
    assert_eq!(study.difference("end", 2, 1, 0.9)?.mean, 3.0);
    Ok(())
}

#[test]
fn branches_share_a_past_and_have_futures_of_their_own() -> Tested {
    let folder = tempfile::tempdir()?;
    let streamed = folder.path().join("warm.csv");
    let mut warm = Simulation::new(1);
    warm.trace_mut().stream_to(&streamed)?;
    warm.observe("x", warm.stream("common").unit())?;
    warm.advance_to(50.0)?;
    warm.set_checkpoint_data(b"state");
    let (branched, fresh) = (design(1, 4, &["a", "b"]), design(1, 4, &["a", "b"]));
    branched.branch_from(&mut warm)?;
    drop(warm);
    let past = fs::read(&streamed)?;

    branched.run(2.try_into()?, |replication, mut sim| {
        assert_eq!((sim.now(), &*sim.checkpoint_data()), (50.0, &b"state"[..]));
        sim.observe("x", 1.0)?;
        sim.trace_mut().flush()?;
        assert_eq!(sim.trace().read_back()?.records().count(), 2);
        noisy(replication, sim)
    })?;
    fresh.run(ONE, noisy)?;
    assert_eq!(branched.column("y")?, fresh.column("y")?);
    assert_eq!(fs::read(&streamed)?, past);
    assert!(matches!(
        fresh.merge(&branched.pack()),
        Err(Error::Foreign("starting state"))
    ));
    Ok(())
}

#[test]
fn live_processes_cannot_be_branched() -> Tested {
    let mut sim = Simulation::new(1);
    sim.spawn(sim.add_component("shop")?, async |sim| {
        Ok(sim.sleep(1.0).await?)
    })?;
    let refusal = design(1, 2, &[]).branch_from(&mut sim).unwrap_err();
    assert!(refusal.to_string().contains("live processes"));
    Ok(())
}

/// These bytes are a stored format, which every later release must open.
#[test]
fn packed_design_never_changes() -> Tested {
    let study = design(1, 1, &["a", "b"]);
    study.branch_from(&mut Simulation::new(1))?;
    study.run(ONE, |it, _| Ok(it.record("y", 2.0)?))?;
    let head = b"\x050.2.0\x02\x02\x00";
    let endings = b"\x02\x01\0\x01\x01y\0\0\0\0\0\0\0@\x02\0\x01\x01y\0\0\0\0\0\0\0@";
    let (points, start) = (
        b"\x02\x01a\0\x01b\0",
        b"\x01\xe6\xd6\xc1\xd6\x9a\xd3\xfb\xc45",
    );
    let parts: [&[u8]; 5] = [head, endings, points, start, b"\xba\xd5\xd6\x17"];
    assert_eq!(study.pack(), parts.concat());
    Ok(())
}
