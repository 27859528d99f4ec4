use proptest::prelude::*;
use statrs::statistics::Statistics;

use super::*;
use crate::random::Streams;

fn sketch_of(values: impl IntoIterator<Item = f64>) -> Sketch {
    let mut sketch = Sketch::default();
    values.into_iter().for_each(|value| sketch.add(value));
    sketch
}

#[test]
fn small_whole_numbers_and_the_extremes_are_exact() {
    let sketch = sketch_of((1949..=2048).map(f64::from));
    assert_eq!(sketch.quantile(0.07), Ok(1955.0));
    let sketch = sketch_of([f64::MIN, -0.0, 0.0, 0.1, f64::MAX]);
    let quantiles = [0.0, 0.4, 0.6, 1.0].map(|it| sketch.quantile(it).unwrap().to_bits());
    assert_eq!(quantiles, [f64::MIN, 0.0, 0.0, f64::MAX].map(f64::to_bits));
    assert_eq!(sketch_of([0.1; 3]).quantile(0.5), Ok(0.1));
    assert_eq!(Sketch::default().quantile(0.5), Ok(0.0));
}

#[test]
fn value_at_an_edge_counts_above_it() {
    let sketch = sketch_of([-0.3, -0.1, 0.0, 0.1, 0.1, 0.2, 7.0]);
    let counts = sketch.histogram(&[-0.1, 0.0, 0.1, 0.3]);
    assert_eq!(counts.unwrap(), [1.0, 1.0, 1.0, 3.0, 1.0]);
}

#[test]
fn weights_of_any_size_keep_their_shares() {
    let mut sketch = Sketch::default();
    for (value, weight) in [(1.0, 5e-324), (2.0, 1.0), (3.0, 1e299), (4.0, 3e299)] {
        sketch.add_weighted(value, weight);
    }
    assert_eq!(sketch.histogram(&[4.0]).unwrap(), [1e299, 3e299]);
    assert_eq!(sketch.quantile(0.24), Ok(3.0));
}

#[test]
fn bad_probabilities_and_edges_are_refused() {
    let sketch = sketch_of([1.0]);
    assert_eq!(sketch.quantile(95.0), Err(Error::Probability(95.0)));
    assert!(sketch.quantile(f64::NAN).is_err() && sketch.histogram(&[f64::NAN]).is_err());
    assert_eq!(sketch.histogram(&[1.0, 2.0, 2.0]), Err(Error::Edge(2.0)));
}

fn batches_of(values: impl IntoIterator<Item = f64>) -> Batches {
    let mut batches = Batches::default();
    values.into_iter().for_each(|value| batches.add(value));
    batches
}

#[test]
fn batch_means_agree_with_the_plain_formulas() {
    let mut streams = Streams::new(1);
    let values: Vec<_> = (0..5120).map(|_| streams.default_stream().unit()).collect();
    let means: Vec<_> = values.chunks(256).map(|batch| batch.mean()).collect();
    let (mean, variance) = ((&means).mean(), (&means).variance());
    let products = means.windows(2).map(|it| (it[0] - mean) * (it[1] - mean));
    let correlation = products.sum::<f64>() / (19.0 * variance);

    // The same run in time, with each value holding for two uneven spans.
    let mut over_time = Batches::default();
    for &value in &values {
        over_time.add_weighted(value, 0.25);
        over_time.add_weighted(value, 1.75);
    }
    for run in [batches_of(values), over_time] {
        let found = run.means(20, 0.95).unwrap();
        let high = mean + 2.093_024_054_408 * (variance / 20.0).sqrt();
        let errors = [
            found.mean - mean,
            found.high - high,
            found.correlation - correlation,
        ];
        assert!(errors.iter().all(|it| it.abs() < 1e-10), "{errors:?}");
    }
}

#[test]
fn batch_intervals_cover_the_mean_unless_the_batches_are_found_correlated() {
    let mut streams = Streams::new(2);
    // Of 200 autoregressive runs about 0: how many intervals miss it, and how many are flagged.
    let mut tally = |memory: f64| {
        let runs = (0..200).map(|_| {
            let mut level = 0.0;
            let run = batches_of((0..1501).map(|_| {
                level = memory * level + streams.default_stream().unit() - 0.5;
                level
            }));
            run.means(20, 0.9).unwrap()
        });
        runs.fold((0, 0), |(missed, flagged), it| {
            let misses = it.low > 0.0 || it.high < 0.0;
            (
                missed + u32::from(misses),
                flagged + u32::from(it.is_correlated),
            )
        })
    };
    let (missed, flagged) = tally(0.5);
    assert!(
        (10..=32).contains(&missed) && (3..=20).contains(&flagged),
        "{missed} {flagged}"
    );
    let (missed, flagged) = tally(0.998);
    assert!(missed > 80 && flagged > 180, "{missed} {flagged}");
}

#[test]
fn batches_of_extreme_or_equal_values_stay_finite() {
    let found = batches_of([f64::MAX, f64::MIN].repeat(20))
        .means(20, 0.95)
        .unwrap();
    assert_eq!(
        (found.low, found.high, found.is_correlated),
        (0.0, 0.0, false)
    );
    let mut run = Batches::default();
    [5e-324, 1.0, 1e300]
        .into_iter()
        .for_each(|time| run.add_weighted(0.1, time));
    let found = run.means(100, 0.95).unwrap();
    assert_eq!((found.low, found.high, found.correlation), (0.1, 0.1, 0.0));
    assert_eq!(
        batches_of([1.0; 19]).means(20, 0.95),
        Err(Error::TooShort(20))
    );
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 24,
        rng_seed: proptest::test_runner::RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn quantile_is_within_a_thousandth_of_that_of_the_sorted_values(
        values in prop::collection::vec((-9.0..9.0, -3..4, 1..9_usize), 1..300),
        probability in 0.001..1.0_f64,
    ) {
        let (mut sketch, mut all) = (Sketch::default(), Vec::new());
        for (place, &(digits, power, weight)) in values.iter().enumerate() {
            let value: f64 = digits * 10_f64.powi(power);
            sketch.add_weighted(value, weight as f64 / 4.0);
            all.extend(vec![value; weight]);
            if place == 40 {
                sketch = Sketch::restore(&sketch.snapshot()).unwrap();
            }
        }
        all.sort_by(f64::total_cmp);
        let exact = all[(probability * all.len() as f64).ceil() as usize - 1];
        let found = sketch.quantile(probability).unwrap();
        prop_assert!((found - exact).abs() <= exact.abs() / 1024.0, "{found} is not {exact}");
        let negative = all.iter().filter(|value| **value < 0.0).count();
        let expected = [negative, all.len() - negative].map(|count| count as f64 / 4.0);
        prop_assert_eq!(sketch.histogram(&[0.0]).unwrap(), expected);
    }
}
