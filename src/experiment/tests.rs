use std::{
    collections::HashSet,
    fs,
    num::NonZeroUsize,
    ops::ControlFlow,
    panic::{self, AssertUnwindSafe},
    sync::Barrier,
};

use statrs::distribution::{ContinuousCDF, StudentsT};

use super::*;
use crate::{plan::Planner, scenario::Scenario, sim::Simulation, statistics::student};

fn threads(count: usize) -> NonZeroUsize {
    NonZeroUsize::new(count).unwrap()
}

/// Fails every seventh replication, after it has recorded, and gives only some a second result.
fn uneven(replication: Replication, simulation: Simulation) -> Verdict {
    let draw = simulation.random().normal(10.0, 2.0)?;
    if replication.number().is_multiple_of(7) {
        replication.record("lost", draw)?;
        return Err("=unlucky".into());
    }
    if draw > 10.0 {
        replication.record("=high", draw)?;
    }
    Ok(replication.record("draw", draw)?)
}

fn table(study: &Study) -> String {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("table.csv");
    study.export(&path).unwrap();
    fs::read_to_string(path).unwrap()
}

fn finished(size: u64, count: usize) -> Study {
    let study = Study::new(None, 1, size).unwrap();
    study.run(threads(count), uneven).unwrap_err();
    study
}

#[test]
fn results_are_the_same_on_any_number_of_threads() {
    let one = finished(500, 1);
    for many in [2, 3, 16].map(|count| finished(500, count)) {
        assert_eq!(table(&many), table(&one));
        let [theirs, ours] = [&many, &one].map(|study| study.estimate("draw", 0.95).unwrap());
        assert_eq!(theirs, ours);
    }
}

#[test]
fn replications_run_at_once_on_the_threads_asked_for() {
    let (study, all_here) = (Study::new(None, 1, 3).unwrap(), Barrier::new(3));
    let meet = |_: Replication, _| {
        all_here.wait();
        Ok(())
    };
    study.run(threads(3), meet).unwrap();
    assert_eq!(study.counts().succeeded, 3);
}

#[test]
fn a_replication_depends_only_on_the_seed_and_its_number() {
    let [short, long] = [20, 90].map(|size| finished(size, 1).column("draw").unwrap());
    assert!(long.starts_with(&short));
    let other_seed = Study::new(None, 2, 6).unwrap();
    other_seed.run(threads(1), uneven).unwrap();
    let draws = [long, other_seed.column("draw").unwrap()].concat();
    let distinct: HashSet<_> = draws.iter().map(|(_, draw)| draw.to_bits()).collect();
    assert_eq!(distinct.len(), draws.len());
}

#[test]
fn first_draws_of_successive_replications_are_a_fair_sample() {
    let study = finished(7000, 1);
    let (estimate, draws) = (
        study.estimate("draw", 0.99).unwrap(),
        study.column("draw").unwrap(),
    );
    assert!((estimate.low..estimate.high).contains(&10.0));
    assert!((estimate.deviation - 2.0).abs() < 0.06);
    let products = draws
        .windows(2)
        .map(|it| (it[0].1 - 10.0) * (it[1].1 - 10.0) / 4.0);
    assert!((products.sum::<f64>() / 6000.0).abs() < 0.04);
}

#[test]
fn a_failure_is_named_and_the_rest_are_kept() {
    let study = Study::new(None, 1, 15).unwrap();
    assert_eq!(
        study.run(threads(2), uneven).unwrap_err().to_string(),
        "2 of 15 replications failed, the first being number 7: =unlucky"
    );
    assert_eq!(study.failures(), [7, 14].map(|n| (n, "=unlucky".into())));
    assert_eq!(study.names(), ["=high", "draw"]);
    assert_eq!(study.estimate("draw", 0.9).unwrap().count, 13);
    let table = table(&study);
    assert!(table.starts_with("replication,status,'=high,draw,failure\n"));
    assert!(table.contains("\n7,failed,,,'=unlucky\n"));
}

#[test]
fn progress_rises_to_the_total_and_can_cancel() {
    let (study, mut seen) = (Study::new(None, 1, 200).unwrap(), Vec::new());
    let watch = |counts: Counts| {
        seen.push(counts.finished());
        ControlFlow::Continue(())
    };
    (study.run_range(1..=200, threads(4), |_, _| Ok(()), watch)).unwrap();
    assert!(seen.is_sorted_by(|a, b| a < b) && seen.ends_with(&[200]));

    let study = Study::new(None, 1, 6).unwrap();
    let stop = |_| ControlFlow::Break(());
    study.run_range(1..=6, threads(1), uneven, stop).unwrap();
    study.run(threads(2), uneven).unwrap();
    assert!(study.is_cancelled() && study.counts().finished() == 1);
    assert!(table(&study).contains("\n6,pending,"));
}

#[test]
fn a_panic_reaches_the_caller_from_any_thread() {
    let (study, both_here) = (Study::new(None, 1, 100).unwrap(), Barrier::new(2));
    let caller = std::thread::current().id();
    let model = |replication: Replication, _| {
        if replication.number() <= 2 {
            both_here.wait();
        }
        assert!(std::thread::current().id() == caller, "a model's own fault");
        Ok(())
    };
    let why = panic::catch_unwind(AssertUnwindSafe(|| study.run(threads(2), model))).unwrap_err();
    assert_eq!(why.downcast_ref(), Some(&"a model's own fault"));
    assert!(study.is_cancelled() && study.counts().failed == 1);
}

#[test]
fn merged_parts_make_the_table_of_the_whole() {
    let whole = Study::new(None, 1, 40).unwrap();
    for numbers in [25..=40, 1..=10, 8..=30] {
        let part = Study::new(None, 1, 40).unwrap();
        let go_on = |_| ControlFlow::Continue(());
        (part.run_range(numbers, threads(1), uneven, go_on)).unwrap_err();
        whole.merge(&part.pack()).unwrap();
    }
    assert_eq!(table(&whole), table(&finished(40, 1)));
    assert_eq!(whole.counts(), finished(40, 1).counts());
}

#[test]
fn damaged_or_foreign_bytes_change_nothing() {
    let (bytes, study) = (finished(8, 1).pack(), Study::new(None, 1, 8).unwrap());
    for place in 0..bytes.len() {
        let mut flipped = bytes.clone();
        flipped[place] ^= 1;
        assert!(matches!(study.merge(&flipped), Err(Error::Damaged)));
        assert!(study.merge(&bytes[..place]).is_err());
    }
    assert_eq!(study.counts().finished(), 0);

    let [short, long] = ["task a duration 1", "task a duration 2"].map(|text| {
        Planner::default()
            .plan(Scenario::parse(text).unwrap())
            .unwrap()
    });
    let ours = Study::new(Some(&short), 1, 8).unwrap();
    let others = [
        (&short, 2, 8, "seed"),
        (&short, 1, 9, "size"),
        (&long, 1, 8, "plan"),
    ];
    for (plan, seed, size, mark) in others {
        let theirs = Study::new(Some(plan), seed, size).unwrap().pack();
        assert!(matches!(ours.merge(&theirs), Err(Error::Foreign(found)) if found == mark));
    }
}

/// The plan of the files in `format-1`, which release 0.1.0 wrote. They must never change.
pub(super) fn released_plan() -> Plan {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("src/experiment/format-1");
    let scenario = Scenario::load(folder.join("scenario.scn")).unwrap();
    Plan::load(scenario, folder.join("plan.csv")).unwrap()
}

#[test]
fn studies_packed_by_the_first_release_merge_and_pack_to_the_same_bytes() {
    let with_plan = &include_bytes!("format-1/with-plan.bin")[..];
    let without_plan = &include_bytes!("format-1/without-plan.bin")[..];
    for (plan, bytes) in [(Some(&released_plan()), with_plan), (None, without_plan)] {
        let study = Study::new(plan, -42, 200).unwrap();
        study.merge(bytes).unwrap();
        let waits = [(126, 12.6), (127, 12.7), (129, 12.9)];
        assert_eq!(study.column("wait").unwrap(), waits);
        assert_eq!(study.column("Δv").unwrap(), [(127, -1e-300)]);
        assert_eq!(study.failures(), [(128, "the model returned 7".into())]);
        assert_eq!(study.counts().succeeded, 4);
        assert_eq!(study.pack(), bytes);
    }
}

#[test]
fn a_later_format_is_blamed_on_the_version_and_not_on_damage() {
    let mut bytes = postcard::to_stdvec("9.0.0").unwrap();
    bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
    let refusal = Study::new(None, 1, 8).unwrap().merge(&bytes).unwrap_err();
    assert!(matches!(refusal, Error::Foreign("version of cuesim")));
}

#[test]
fn quantiles_agree_with_another_library() {
    for freedom in [1, 2, 3, 4, 9, 30, 101, 2000, 2001, 20_000] {
        let oracle = StudentsT::new(0.0, 1.0, freedom as f64).unwrap();
        for confidence in [0.1, 0.5, 0.9, 0.95, 0.99, 0.9999] {
            let covered = 2.0 * oracle.cdf(student(confidence, freedom)) - 1.0;
            assert!(
                (covered - confidence).abs() < 1e-9,
                "{freedom} {confidence}"
            );
        }
    }
}

#[test]
fn intervals_cover_the_true_mean_as_often_as_they_claim() {
    let covers = |&seed: &i64| {
        let study = Study::new(None, seed, 4).unwrap();
        study.run(threads(1), uneven).unwrap();
        let estimate = study.estimate("draw", 0.9).unwrap();
        (estimate.low..estimate.high).contains(&10.0)
    };
    // Three standard errors either side of 1800.
    assert!((1760..=1840).contains(&(0..2000).filter(covers).count()));
}
