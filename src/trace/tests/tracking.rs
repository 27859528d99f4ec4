use proptest::prelude::*;

use super::*;
use crate::statistics::Weighting::{Count, Time};

const EDGES: [f64; 4] = [-1.0, 0.0, 1.0, 2.0];

fn histogram(trace: &Trace, weighting: crate::statistics::Weighting) -> Vec<f64> {
    let sketch = trace.sketch("x", weighting, 60.0).unwrap();
    sketch.histogram(&EDGES).unwrap()
}

#[test]
fn distribution_that_needs_records_that_are_gone_is_refused() {
    let mut trace = Trace::default();
    trace.set_recording(false);
    trace.track("y").unwrap();
    for (time, label) in [(1.0, "x"), (5.0, "y"), (3.0, "y")] {
        trace.add(time, Kind::Observation, label, 1.0);
    }
    let refusal = |label| trace.sketch(label, Count, 9.0).unwrap_err();
    assert!(matches!(refusal("x"), Error::Untracked(_)));
    assert!(matches!(refusal("y"), Error::OutOfOrder(_)));
    assert!(matches!(refusal("z"), Error::NoSuchLabel(_)));
    assert!(matches!(trace.track("x"), Err(Error::Untracked(_))));

    // After a new warm-up, the last value is all that matters.
    trace.set_warm_up(10.0).unwrap();
    trace.track("x").unwrap();
    assert_eq!(histogram(&trace, Time), [0.0, 0.0, 0.0, 50.0, 0.0]);
    assert_eq!(
        trace.sketch("y", Count, 60.0).unwrap().histogram(&[]),
        Ok(vec![0.0])
    );
}

#[test]
fn streamed_records_give_the_distribution_of_a_label_that_is_not_tracked() {
    let folder = tempfile::tempdir().unwrap();
    let mut trace = Trace::default();
    trace.stream_to(folder.path().join("trace.csv")).unwrap();
    trace.count_through(1..601);
    assert_eq!(
        trace.sketch("n", Count, 600.0).unwrap().quantile(0.5),
        Ok(300.0)
    );
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 24, ..seeded() })]

    #[test]
    fn tracking_agrees_with_the_records_whenever_it_begins(
        points in prop::collection::vec((0..50_i32, -2..3_i32), 20..40),
        warm_up in 0..20_i32,
        (set_at, track_at, restore_at) in (0..20usize, 0..20usize, 0..20usize),
        in_order: bool,
    ) {
        let mut points: Vec<_> = [(0, 0), (49, 1), (50, 2)].into_iter().chain(points).collect();
        let mut sorted = points.clone();
        sorted.sort_by_key(|point| point.0);
        if in_order {
            points.clone_from(&sorted);
        }
        let (mut late, mut unrecorded) = (Trace::default(), Trace::default());
        unrecorded.set_recording(false);
        unrecorded.track("x").unwrap();
        unrecorded.set_warm_up(warm_up.into()).unwrap();
        for (place, (point, next)) in points.iter().zip(&sorted).enumerate() {
            if place == set_at {
                late.set_warm_up(warm_up.into()).unwrap();
            }
            if place == track_at {
                late.track("x").unwrap();
            }
            if place == restore_at {
                (late, unrecorded) = (restored(&late), restored(&unrecorded.clone()));
            }
            late.add(point.0.into(), Kind::State, "x", point.1.into());
            unrecorded.add(next.0.into(), Kind::Observation, "x", next.1.into());
            unrecorded.add(next.0.into(), Kind::Warning, "x", 7.0);
        }

        let counted = sorted.iter().filter(|it| it.0 >= warm_up).map(|it| it.1);
        let held = (warm_up..60).map(|time| sorted.iter().rfind(|it| it.0 <= time).unwrap().1);
        for (weighting, values) in [(Count, Vec::from_iter(counted)), (Time, held.collect())] {
            let times = |value| values.iter().filter(|&&it| it == value).count() as f64;
            let expected = [-2, -1, 0, 1, 2].map(times);
            prop_assert_eq!(histogram(&late, weighting), expected);
            prop_assert_eq!(histogram(&unrecorded, weighting), expected);
            let means = |it: &Trace| it.batch_means("x", weighting, 2, 0.9, 60.0).unwrap();
            prop_assert_eq!(means(&late), means(&unrecorded));
            let mean = f64::from(values.iter().sum::<i32>()) / values.len() as f64;
            prop_assert!((means(&late).mean - mean).abs() < 1e-12);
        }
    }
}
