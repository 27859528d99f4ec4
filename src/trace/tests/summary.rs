use proptest::prelude::*;
use statrs::statistics::Statistics;

use super::*;

fn observe(trace: &mut Trace, points: &[(f64, f64)]) {
    for &(time, value) in points {
        trace.add(time, Kind::Observation, "x", value);
    }
}

#[test]
fn value_from_the_warm_up_holds_into_the_time_weighted_mean_only() {
    let mut trace = Trace::default();
    trace.set_recording(false);
    observe(&mut trace, &[(0.0, 100.0), (5.0, 8.0)]);
    trace.set_warm_up(10.0).unwrap();
    observe(&mut trace, &[(12.0, 2.0), (18.0, 4.0)]);
    let summary = trace.summary("x", 20.0).unwrap();
    assert_eq!((summary.count(), summary.mean()), (2, 3.0));
    assert_eq!((summary.minimum(), summary.maximum()), (2.0, 4.0));
    assert_eq!((summary.last(), summary.deviation()), (4.0, 2f64.sqrt()));
    assert_eq!(summary.time_weighted_mean(), 3.6);
}

#[test]
fn summary_of_nothing_is_all_zeros() {
    let mut trace = Trace::default();
    trace.add(1.0, Kind::Start, "task", 1.0);
    for label in ["task", "unknown"] {
        assert_eq!(trace.summary(label, 5.0).unwrap(), Summary::default());
    }
}

#[test]
fn extreme_values_do_not_overflow() {
    let mut trace = Trace::default();
    observe(
        &mut trace,
        &[(0.0, 1.0), (0.0, f64::MAX), (5e299, f64::MIN)],
    );
    let summary = trace.summary("x", 1e300).unwrap();
    assert_eq!((summary.mean(), summary.time_weighted_mean()), (0.0, 0.0));
    assert!((1e308..=f64::MAX).contains(&summary.deviation()));
}

#[test]
fn what_needs_records_that_are_gone_is_refused() {
    let mut trace = Trace::default();
    trace.set_recording(false);
    observe(&mut trace, &[(5.0, 1.0), (3.0, 2.0)]);
    assert!(matches!(trace.set_warm_up(4.0), Err(Error::LateWarmUp(_))));
    assert!(matches!(trace.summary("x", 9.0), Err(Error::OutOfOrder(_))));
    assert!(matches!(trace.set_warm_up(f64::NAN), Err(Error::Time(_))));
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn summary_agrees_with_the_plain_formulas(
        points in prop::collection::vec((0..50, -9.0..9.0), 0..40),
        warm_up in 0..30,
        set_after in 0..40usize,
    ) {
        let points = points.iter().map(|&(time, value)| (f64::from(time), 1e6 + value));
        let mut points: Vec<_> = points.chain([(0.0, 1e6), (40.0, 1e6), (41.0, 1e6)]).collect();
        let mut trace = Trace::default();
        let (early, late) = points.split_at(set_after.min(points.len()));
        observe(&mut trace, early);
        trace.set_warm_up(f64::from(warm_up)).unwrap();
        observe(&mut trace, late);
        let summary = trace.summary("x", 60.0).unwrap();

        points.sort_by(|a, b| a.0.total_cmp(&b.0));
        let counted = points.iter().filter(|point| point.0 >= f64::from(warm_up));
        let values: Vec<f64> = counted.map(|point| point.1).collect();
        let held_at = |time| points.iter().rfind(|point| point.0 <= f64::from(time)).unwrap().1;
        prop_assert_eq!(summary.count(), values.len() as u64);
        for (found, expected) in [
            (summary.mean(), (&values).mean()),
            (summary.deviation(), (&values).std_dev()),
            (summary.minimum(), Statistics::min(&values)),
            (summary.maximum(), Statistics::max(&values)),
            (summary.last(), held_at(60)),
            (summary.time_weighted_mean(), (warm_up..60).map(held_at).mean()),
        ] {
            prop_assert!((found - expected).abs() < 1e-7, "{found} is not {expected}");
        }
    }
}
