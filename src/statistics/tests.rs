use proptest::prelude::*;

use super::*;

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
