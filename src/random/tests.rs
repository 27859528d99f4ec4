use std::collections::BTreeSet;

use statrs::distribution::{self as exact, ContinuousCDF, DiscreteCDF};

use super::*;

type Draw = fn(&mut Stream) -> Result<f64, Error>;

fn stream() -> Stream {
    Streams::new(1).default_stream().clone()
}

/// Pearson's test of `draws` values in the bins that end at `edges`, and one more above them. It
/// fails one sound sampler in a thousand seeds.
fn assert_fits(
    draws: u32,
    edges: &[f64],
    cdf: impl Fn(f64) -> f64,
    draw: impl Fn(&mut Stream) -> Result<f64, Error>,
) {
    let mut counts = vec![0.0; edges.len() + 1];
    let mut stream = stream();
    for _ in 0..draws {
        let value = draw(&mut stream).unwrap();
        counts[edges.partition_point(|&edge| edge < value)] += 1.0;
    }
    let (mut below, mut statistic) = (0.0, 0.0);
    for (up_to, count) in edges.iter().map(|&edge| cdf(edge)).chain([1.0]).zip(counts) {
        let expected = (up_to - below) * f64::from(draws);
        assert!(expected >= 5.0, "a bin is too small to judge");
        statistic += (count - expected).powi(2) / expected;
        below = up_to;
    }
    let p = exact::ChiSquared::new(edges.len() as f64)
        .unwrap()
        .sf(statistic);
    assert!(p > 1e-3, "p = {p} for edges {edges:?}");
}

/// Fifty equal bins, and finer ones in both tails.
fn assert_continuous(
    draws: u32,
    exact: impl ContinuousCDF<f64, f64>,
    draw: impl Fn(&mut Stream) -> Result<f64, Error>,
) {
    let tail = [10.0, 30.0, 100.0, 300.0].map(|count| count / f64::from(draws));
    let body = (1..50).map(|bin| f64::from(bin) / 50.0);
    let shares = tail
        .into_iter()
        .chain(body)
        .chain(tail.into_iter().rev().map(|p| 1.0 - p));
    // By bisection: the peer's own quantiles are too coarse in the tails.
    let quantile = |share| {
        let halve = |(low, high): (f64, f64), _| match low.midpoint(high) {
            middle if exact.cdf(middle) < share => (middle, high),
            middle => (low, middle),
        };
        (0..80).fold((-1e3, 1e3), halve).1
    };
    let edges: Vec<_> = shares.map(quantile).collect();
    assert_fits(draws, &edges, |x| exact.cdf(x), draw);
}

const DRAWS: u32 = 50_000;

#[test]
fn ziggurats_fit_out_into_their_tails() {
    let exponential = exact::Exp::new(0.4).unwrap();
    assert_continuous(1_000_000, exponential, |s| s.exponential(2.5));
    let normal = exact::Normal::new(-3.0, 2.0).unwrap();
    assert_continuous(1_000_000, normal, |s| s.normal(-3.0, 2.0));
}

#[test]
fn uniform_and_triangular_fit() {
    let uniform = exact::Uniform::new(-2.0, 5.0).unwrap();
    assert_continuous(DRAWS, uniform, |s| s.uniform(-2.0, 5.0));
    for mode in [1.0, 2.0, 6.0] {
        let triangular = exact::Triangular::new(1.0, 6.0, mode).unwrap();
        assert_continuous(DRAWS, triangular, |s| s.triangular(1.0, mode, 6.0));
    }
}

#[test]
fn skewed_distributions_fit_at_every_shape() {
    for shape in [0.7, 1.0, 2.5, 40.0] {
        let gamma = exact::Gamma::new(shape, 1.0 / 3.0).unwrap();
        assert_continuous(DRAWS, gamma, |s| s.gamma(shape, 3.0));
        let weibull = exact::Weibull::new(shape, 3.0).unwrap();
        assert_continuous(DRAWS, weibull, |s| s.weibull(shape, 3.0));
        let log_normal = exact::LogNormal::new(0.5, 1.0 / shape).unwrap();
        assert_continuous(DRAWS, log_normal, |s| s.log_normal(0.5, 1.0 / shape));
    }
}

#[test]
fn poisson_fits_on_both_sides_of_its_change_of_method() {
    for mean in [0.3, 4.0, 9.99, 10.0, 55.5, 1e4, 1e9_f64] {
        let steps = (-10..=14).map(|step| (mean + mean.sqrt() * f64::from(step) / 4.0).floor());
        let mut edges: Vec<_> = steps.filter(|&edge| edge >= 0.0).collect();
        edges.dedup();
        let cdf = |edge: f64| match mean {
            ..1e6 => exact::Poisson::new(mean).unwrap().cdf(edge as u64),
            _ => exact::Normal::new(mean, mean.sqrt())
                .unwrap()
                .cdf(edge + 0.5),
        };
        assert_fits(2 * DRAWS, &edges, cdf, |s| Ok(s.poisson(mean)? as f64));
    }
}

#[test]
fn integers_coins_and_choices_fit() {
    let die = |s: &mut Stream| Ok(s.integer(-2, 3)? as f64);
    assert_fits(
        DRAWS,
        &[-2.0, -1.0, 0.0, 1.0, 2.0],
        |x| (x + 3.0) / 6.0,
        die,
    );
    // Without rejection, multiples of 3 would be twice as likely as their neighbours here.
    let wide = |s: &mut Stream| Ok(s.integer(i64::MIN, (1 << 62) - 1)?.rem_euclid(3) as f64);
    assert_fits(DRAWS, &[0.0, 1.0], |x| (x + 1.0) / 3.0, wide);
    assert_fits(DRAWS, &[0.0], |_| 0.7, |s| Ok(f64::from(s.bernoulli(0.3)?)));
    let weights = Weights::new(&[1.0, 5.0, 4.0]).unwrap();
    let choice = |s: &mut Stream| Ok(s.choice(&weights) as f64);
    assert_fits(DRAWS, &[0.0, 1.0], |x| 0.1 + 0.5 * x, choice);
}

#[test]
fn beta_pert_and_pareto_fit_at_every_shape() {
    for (a, b) in [(0.7, 0.8), (0.9, 3.0), (1.0, 1.0), (40.0, 2.5)] {
        assert_continuous(DRAWS, exact::Beta::new(a, b).unwrap(), |s| s.beta(a, b));
    }
    for (mode, a, b) in [(2.0, 1.0, 5.0), (4.0, 2.0, 4.0), (10.0, 5.0, 1.0)] {
        let share = |s: &mut Stream| Ok((s.pert(2.0, mode, 10.0)? - 2.0) / 8.0);
        assert_continuous(DRAWS, exact::Beta::new(a, b).unwrap(), share);
    }
    // The last has values that are more than 1e300 times its scale.
    for (shape, scale) in [(2.5, 3.0_f64), (1e9, 1.0), (0.002, 1e-300)] {
        let at = |tail: f64| (scale.ln() - tail.ln() / shape).exp();
        let edges = [0.99, 0.9, 0.7, 0.5, 0.3, 0.2, 0.1].map(at);
        let cdf = |x: f64| 1.0 - (shape * (scale.ln() - x.ln())).exp();
        assert_fits(DRAWS, &edges, cdf, |s| s.pareto(shape, scale));
    }
}

/// A quarter of a deviation apart, around the mean.
fn edges_about(mean: f64, deviation: f64) -> Vec<f64> {
    let edge = |step| mean + deviation * f64::from(step) / 4.0;
    (-10..=10).map(edge).collect()
}

#[test]
fn beta_fits_at_extreme_shapes() {
    // With b = 1 the distribution function is x to the power a.
    let edges = [1e-300, 1e-200, 1e-100, 1e-10];
    assert_fits(DRAWS, &edges, |x| x.powf(0.001), |s| s.beta(0.001, 1.0));
    let edges = [1e-15, 1e-14, 2e-14, 4e-14].map(|it| it * 1e-200);
    let cdf = |x: f64| 1.0 - (1e214 * (-x).ln_1p()).exp();
    assert_fits(DRAWS, &edges, cdf, |s| s.beta(1.0, 1e214));
    // The limits are a coin and a normal, to far closer than a test can tell.
    assert_fits(DRAWS, &[0.5], |_| 0.75, |s| s.beta(1e-300, 3e-300));
    for shape in [9e9, 1e10, 1e17, 1e22_f64] {
        let deviation = 0.5 / (2.0 * shape + 1.0).sqrt();
        let normal = exact::Normal::new(0.5, deviation).unwrap();
        let edges = edges_about(0.5, deviation);
        assert_fits(DRAWS, &edges, |x| normal.cdf(x), |s| s.beta(shape, shape));
    }
}

#[test]
fn binomial_fits_for_any_number_of_trials() {
    for (trials, p) in [(1, 0.3), (16, 0.5), (17, 0.9), (100, 0.02), (5000, 0.4)] {
        let binomial = exact::Binomial::new(p, trials as u64).unwrap();
        let cdf = |edge: f64| binomial.cdf(edge as u64);
        let counts = (0..trials as u32).map(f64::from);
        let edges: Vec<_> = counts
            .filter(|&it| (0.002..0.998).contains(&cdf(it)))
            .collect();
        assert_fits(DRAWS, &edges, cdf, |s| Ok(s.binomial(trials, p)? as f64));
    }
    // The limits are Poisson's and the normal, to far closer than a test can tell.
    let (few, trials) = (DRAWS / 25, 1_i64 << 54);
    let poisson = exact::Poisson::new(2.0).unwrap();
    let failures = |s: &mut Stream| Ok((trials - s.binomial(trials, 1_f64.next_down())?) as f64);
    assert_fits(
        few,
        &[0.0, 1.0, 2.0, 3.0, 4.0],
        |x| poisson.cdf(x as u64),
        failures,
    );
    let (mean, deviation) = (0.25 * i64::MAX as f64, (0.1875 * i64::MAX as f64).sqrt());
    let normal = exact::Normal::new(mean, deviation).unwrap();
    let successes = |s: &mut Stream| Ok(s.binomial(i64::MAX, 0.25)? as f64);
    assert_fits(
        few,
        &edges_about(mean, deviation),
        |x| normal.cdf(x),
        successes,
    );
}

#[test]
fn geometric_and_empirical_fit() {
    for p in [0.8, 0.3, 1e-3, 1e-12_f64] {
        let mut edges = [0.1, 0.5, 1.0, 2.0, 3.0].map(|it| (it / p).ceil()).to_vec();
        edges.dedup();
        let cdf = |trials: f64| 1.0 - (trials * (-p).ln_1p()).exp();
        assert_fits(DRAWS, &edges, cdf, |s| Ok(s.geometric(p)? as f64));
    }
    // A third lies in each of the gaps, of which one has no width.
    let data = Empirical::new(&[10.0, 2.0, -2.0, 2.0]).unwrap();
    let cdf = |x: f64| match x {
        ..2.0 => (x + 2.0) / 12.0,
        _ => 2.0 / 3.0 + (x - 2.0) / 24.0,
    };
    let edges = [-1.9, 0.0, 1.9, 2.0, 3.0, 9.9];
    assert_fits(DRAWS, &edges, cdf, |s| Ok(s.empirical(&data)));
}

#[test]
fn weight_of_zero_is_never_chosen() {
    let weights = Weights::new(&[0.0, 5e-324, 0.0, 5e-324, 0.0]).unwrap();
    let chosen = [0, 1 << 63, u64::MAX].map(|bits| weights.index_at(stream::unit_from(bits)));
    assert_eq!(chosen, [1, 3, 3]);
}

#[test]
fn distributions_with_one_value_give_it() {
    let mut s = stream();
    assert_eq!(s.uniform(2.0, 2.0), Ok(2.0));
    assert_eq!(s.triangular(0.0, -0.0, 0.0), Ok(0.0));
    assert_eq!(s.normal(2.0, 0.0), Ok(2.0));
    assert_eq!((s.pert(2.0, 2.0, 2.0), s.geometric(1.0)), (Ok(2.0), Ok(1)));
    assert_eq!((s.binomial(99, 0.0), s.binomial(99, 1.0)), (Ok(0), Ok(99)));
    assert_eq!(s.empirical(&Empirical::new(&[2.0]).unwrap()), 2.0);
    assert_eq!((s.integer(7, 7), s.poisson(0.0)), (Ok(7), Ok(0)));
    assert_eq!((s.bernoulli(0.0), s.bernoulli(1.0)), (Ok(false), Ok(true)));
}

#[test]
fn bad_parameter_is_named_and_draws_nothing() {
    let cases: [(Draw, &str); 12] = [
        (
            |s| s.beta(1.0, 0.0),
            "the shape b must be from 1e-300 to 1e300, not 0.0",
        ),
        (
            |s| s.binomial(-1, 0.5).map(|_| 0.0),
            "the number of trials must be 0 or more, not -1",
        ),
        (
            |s| s.geometric(0.0).map(|_| 0.0),
            "the probability must be from 1e-12 to 1.0, not 0.0",
        ),
        (
            |_| Empirical::new(&[]).map(|_| 0.0),
            "an empirical distribution needs at least one observation",
        ),
        (
            |s| s.uniform(2.0, 1.0),
            "the high end must be from 2.0 to 1e300, not 1.0",
        ),
        (
            |s| s.exponential(0.0),
            "the mean must be from 1e-300 to 1e300, not 0.0",
        ),
        (
            |s| s.normal(f64::NAN, 1.0),
            "the mean must be from -1e300 to 1e300, not NaN",
        ),
        (
            |s| s.log_normal(0.0, -1.0),
            "the sigma must be from 0.0 to 1e300, not -1.0",
        ),
        (
            |s| s.gamma(1.0, f64::INFINITY),
            "the scale must be from 1e-300 to 1e300, not inf",
        ),
        (
            |s| s.triangular(0.0, 2.0, 1.0),
            "the mode must be from 0.0 to 1.0, not 2.0",
        ),
        (
            |s| s.integer(1, 0).map(|_| 0.0),
            "there is no integer from 1 up to 0",
        ),
        (
            |_| Weights::new(&[0.0]).map(|_| 0.0),
            "at least one weight must be above zero",
        ),
    ];
    for (draw, message) in cases {
        let mut s = stream();
        assert_eq!(draw(&mut s).unwrap_err().to_string(), message);
        assert_eq!(s, stream());
    }
}

#[test]
fn every_seed_replication_and_name_has_a_stream_of_its_own() {
    let mut firsts = BTreeSet::new();
    for seed in -5..5 {
        let replications = (0..9).map(|index| Streams::for_replication(seed, index));
        for mut streams in replications.chain([Streams::new(seed)]) {
            firsts.insert(streams.default_stream().bits());
            firsts.extend(["", "a", "ab", "ba"].map(|name| streams.named(name).bits()));
        }
    }
    assert_eq!(firsts.len(), 10 * 10 * 5);
}

#[test]
fn first_values_of_neighbouring_replications_are_uncorrelated() {
    let first = |index| Streams::for_replication(1, index).default_stream().unit() - 0.5;
    let correlation = (0..10_000).map(|i| first(i) * first(i + 1)).sum::<f64>() * 12.0 / 1e4;
    assert!(correlation.abs() < 0.03, "{correlation}");
}

#[test]
fn restored_streams_go_on_as_they_would_have() {
    let mut streams = Streams::for_replication(3, 4);
    streams.named("old").unit();
    let mut copy: Streams = postcard::from_bytes(&postcard::to_stdvec(&streams).unwrap()).unwrap();
    assert_eq!(copy.by_id(1).unwrap().unit(), streams.named("old").unit());
    assert_eq!(copy.named("new").unit(), streams.named("new").unit());
    assert_eq!(copy.by_id(3), Err(Error::NoSuchStream(3)));
}

/// These values are a promise to users: a change that moves one is a fault. Each is a sum of many
/// draws, so that the rare branches count too.
#[test]
fn values_never_change() {
    let draws: [Draw; 13] = [
        |s| s.uniform(-1.0, 3.0),
        |s| Ok(s.integer(1, 6)? as f64),
        |s| Ok(f64::from(s.bernoulli(0.25)?)),
        |s| s.exponential(2.0),
        |s| s.normal(1.0, 2.0),
        |s| s.log_normal(0.5, 0.25),
        |s| s.gamma(0.5, 2.0),
        |s| s.gamma(3.0, 2.0),
        |s| s.weibull(1.5, 2.0),
        |s| s.triangular(0.0, 1.0, 4.0),
        |s| Ok(s.poisson(3.0)? as f64),
        |s| Ok(s.poisson(30.0)? as f64),
        |s| Ok(s.choice(&Weights::new(&[1.0, 2.0, 3.0])?) as f64),
    ];
    let sums = draws.map(|draw| {
        let mut s = stream();
        (0..20_000).map(|_| draw(&mut s).unwrap()).sum::<f64>()
    });
    let firsts = [
        stream().unit(),
        Streams::new(-1).named("arrivals").unit(),
        Streams::for_replication(1, 2).default_stream().unit(),
    ];
    assert_eq!(
        sums,
        [
            19992.732497555007,
            70039.0,
            5045.0,
            40285.17649662112,
            20105.544526293234,
            34048.667856817614,
            20004.332309272857,
            119924.104892745,
            36313.939853867196,
            33339.708366065155,
            59986.0,
            600672.0,
            26615.0
        ]
    );
    assert_eq!(
        firsts,
        [0.7534552933796285, 0.8625784648470723, 0.46245483592471237]
    );
}

/// A sum can hide a change in a last bit, such as a new `libm` might bring. These hash every bit
/// that release 0.1.0 drew, with parameters that take `exp` and `log` through their whole range.
#[test]
fn no_bit_of_any_value_ever_changes() {
    let draws: [(Draw, u64); 9] = [
        (|s| s.uniform(-1.0, 3.0), 0x4ba4_6676_7eac_338c),
        (|s| s.exponential(2.0), 0x863f_f1ac_2492_32b4),
        (|s| s.normal(1.0, 2.0), 0x526b_d18f_0105_7cb7),
        (|s| s.log_normal(0.5, 40.0), 0x0297_5575_ccbd_56e3),
        (|s| s.gamma(0.05, 2.0), 0x1e34_8549_718f_06c0),
        (|s| s.gamma(3.0, 2.0), 0x94e2_bc28_14c7_ad8a),
        (|s| s.weibull(0.1, 2.0), 0x70dc_4efe_d758_4f58),
        (|s| s.triangular(0.0, 1.0, 4.0), 0xc696_7989_3607_c792),
        (
            |s| Ok(f64::from_bits(s.poisson(1e9)? as u64)),
            0x5a75_8799_65cf_556d,
        ),
    ];
    let mut streams = Streams::new(11);
    for (draw, expected) in draws {
        assert_eq!(hash_of(200_000, draw, streams.default_stream()), expected);
    }
}

fn hash_of(count: u32, draw: Draw, stream: &mut Stream) -> u64 {
    let values = (0..count).map(|_| draw(stream).unwrap());
    values.fold(0_u64, |hash, value| {
        let hash = (hash ^ value.to_bits()).wrapping_mul(0x100_0000_01b3);
        hash ^ hash >> 32
    })
}

/// Likewise for the distributions of release 0.2.0, through each of their branches.
#[test]
fn no_bit_of_a_later_distribution_ever_changes() {
    let draws: [Draw; 9] = [
        |s| s.beta(0.05, 2.0),
        |s| s.beta(3.0, 1e11),
        |s| s.pert(1.0, 2.0, 6.0),
        |s| s.pareto(2.5, 3.0),
        |s| s.pareto(0.002, 1e-300),
        |s| Ok(s.binomial(10, 0.3)? as f64),
        |s| Ok(s.binomial(1000, 0.7)? as f64),
        |s| Ok(s.geometric(1e-9)? as f64),
        |s| Ok(s.empirical(&Empirical::new(&[0.7, 0.1, 3.0])?)),
    ];
    let hashes = draws.map(|draw| hash_of(5000, draw, &mut stream()));
    let expected = [
        0x11b1_ff4a_e0d4_15bf,
        0x3812_b3b0_762c_181a,
        0x7f40_c8ea_84b3_d91d,
        0xcf0f_9e9d_e445_40dc,
        0xd81a_2a34_32b8_a7e3,
        0xcc9d_0361_ef57_3203,
        0x862b_2b11_ec82_79f6,
        0xbffb_4628_c447_a547,
        0xf7b0_177c_7c52_a052,
    ];
    assert_eq!(hashes, expected);
}
