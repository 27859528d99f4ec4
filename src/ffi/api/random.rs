//! Drawing from an engine's random streams, one value or an array at a time.

use crate::ffi::boundary::{
    arguments::{Out, Text, array, count, write_out},
    callback::cuesim_engine,
    entry::with_state,
    isolation::{Isolation, isolated},
    status::*,
};
use crate::random::{Empirical, Error, Stream, Streams, Weights};

/// The stream that every engine has. Each draw takes a stream's id, and fills `count` values: the
/// same ones as that many calls for one. No parameter may exceed 1e300 in size.
#[expect(dead_code, reason = "it is for the header")]
pub const CUESIM_DEFAULT_STREAM: i32 = 0;

/// The id of the stream of that name, which begins at its first use. Its values depend only on the
/// engine's seed and the name, so drawing from one stream never shifts another.
#[unsafe(no_mangle)]
pub extern "C" fn cuesim_random_stream(
    engine: *mut cuesim_engine,
    name: Text,
    out: Out<i32>,
) -> cuesim_status {
    with_state("cuesim_random_stream", engine, |state| {
        write_out(out, || Ok(state.streams.id(name.read("name")?) as i32))
    })
}

/// Begins every stream afresh, as in a new engine with this seed. The streams keep their ids.
#[unsafe(no_mangle)]
pub extern "C" fn cuesim_engine_reseed(engine: *mut cuesim_engine, seed: i64) -> cuesim_status {
    with_state("cuesim_engine_reseed", engine, |state| {
        state.streams.restart_as(Streams::new(seed));
        Ok(())
    })
}

/// Uniform from `low` up to but not including `high`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cuesim_random_uniform(
    engine: *mut cuesim_engine,
    stream: i32,
    low: f64,
    high: f64,
    count: i64,
    values: *mut f64,
) -> cuesim_status {
    let draw = |stream: &mut Stream| stream.uniform(low, high);
    with_state("cuesim_random_uniform", engine, |state| {
        // SAFETY: the caller has room for `count` values.
        unsafe { fill(values, count, state.streams.by_id(stream)?, draw) }
    })
}

/// Integers from `low` to `high`, both included, each as likely as any other.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cuesim_random_integer(
    engine: *mut cuesim_engine,
    stream: i32,
    low: i64,
    high: i64,
    count: i64,
    values: *mut i64,
) -> cuesim_status {
    let draw = |stream: &mut Stream| stream.integer(low, high);
    with_state("cuesim_random_integer", engine, |state| {
        // SAFETY: the caller has room for `count` values.
        unsafe { fill(values, count, state.streams.by_id(stream)?, draw) }
    })
}

/// 1 with this probability, and otherwise 0.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cuesim_random_bernoulli(
    engine: *mut cuesim_engine,
    stream: i32,
    probability: f64,
    count: i64,
    values: *mut i32,
) -> cuesim_status {
    let draw = |stream: &mut Stream| stream.bernoulli(probability).map(i32::from);
    with_state("cuesim_random_bernoulli", engine, |state| {
        // SAFETY: the caller has room for `count` values.
        unsafe { fill(values, count, state.streams.by_id(stream)?, draw) }
    })
}

/// Exponential with this mean, which is the inverse of the rate.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cuesim_random_exponential(
    engine: *mut cuesim_engine,
    stream: i32,
    mean: f64,
    count: i64,
    values: *mut f64,
) -> cuesim_status {
    let draw = |stream: &mut Stream| stream.exponential(mean);
    with_state("cuesim_random_exponential", engine, |state| {
        // SAFETY: the caller has room for `count` values.
        unsafe { fill(values, count, state.streams.by_id(stream)?, draw) }
    })
}

/// Normal with this mean and standard deviation.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cuesim_random_normal(
    engine: *mut cuesim_engine,
    stream: i32,
    mean: f64,
    deviation: f64,
    count: i64,
    values: *mut f64,
) -> cuesim_status {
    let draw = |stream: &mut Stream| stream.normal(mean, deviation);
    with_state("cuesim_random_normal", engine, |state| {
        // SAFETY: the caller has room for `count` values.
        unsafe { fill(values, count, state.streams.by_id(stream)?, draw) }
    })
}

/// Values whose logarithm is normal, with mean `mu` and standard deviation `sigma`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cuesim_random_log_normal(
    engine: *mut cuesim_engine,
    stream: i32,
    mu: f64,
    sigma: f64,
    count: i64,
    values: *mut f64,
) -> cuesim_status {
    let draw = |stream: &mut Stream| stream.log_normal(mu, sigma);
    with_state("cuesim_random_log_normal", engine, |state| {
        let _isolation = Isolation::with_gradual_underflow();
        // SAFETY: the caller has room for `count` values.
        unsafe { fill(values, count, state.streams.by_id(stream)?, draw) }
    })
}

/// Gamma, whose mean is `shape` * `scale`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cuesim_random_gamma(
    engine: *mut cuesim_engine,
    stream: i32,
    shape: f64,
    scale: f64,
    count: i64,
    values: *mut f64,
) -> cuesim_status {
    let draw = |stream: &mut Stream| stream.gamma(shape, scale);
    with_state("cuesim_random_gamma", engine, |state| {
        let _isolation = Isolation::with_gradual_underflow();
        // SAFETY: the caller has room for `count` values.
        unsafe { fill(values, count, state.streams.by_id(stream)?, draw) }
    })
}

/// Weibull: the chance of exceeding x is exp(-(x / `scale`)^`shape`).
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cuesim_random_weibull(
    engine: *mut cuesim_engine,
    stream: i32,
    shape: f64,
    scale: f64,
    count: i64,
    values: *mut f64,
) -> cuesim_status {
    let draw = |stream: &mut Stream| stream.weibull(shape, scale);
    with_state("cuesim_random_weibull", engine, |state| {
        let _isolation = Isolation::with_gradual_underflow();
        // SAFETY: the caller has room for `count` values.
        unsafe { fill(values, count, state.streams.by_id(stream)?, draw) }
    })
}

/// Triangular from `low` to `high`, most likely at `mode`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cuesim_random_triangular(
    engine: *mut cuesim_engine,
    stream: i32,
    low: f64,
    mode: f64,
    high: f64,
    count: i64,
    values: *mut f64,
) -> cuesim_status {
    let draw = |stream: &mut Stream| stream.triangular(low, mode, high);
    with_state("cuesim_random_triangular", engine, |state| {
        // SAFETY: the caller has room for `count` values.
        unsafe { fill(values, count, state.streams.by_id(stream)?, draw) }
    })
}

/// Poisson counts with this mean, which may be from 0 to 1e9.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cuesim_random_poisson(
    engine: *mut cuesim_engine,
    stream: i32,
    mean: f64,
    count: i64,
    values: *mut i64,
) -> cuesim_status {
    let draw = |stream: &mut Stream| stream.poisson(mean);
    with_state("cuesim_random_poisson", engine, |state| {
        // SAFETY: the caller has room for `count` values.
        unsafe { fill(values, count, state.streams.by_id(stream)?, draw) }
    })
}

/// Choices among `options` weights, each as likely as its share of their sum. A choice is an index
/// from 0, and never that of a weight of 0.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cuesim_random_choice(
    engine: *mut cuesim_engine,
    stream: i32,
    weights: *const f64,
    options: i64,
    count: i64,
    values: *mut i64,
) -> cuesim_status {
    with_state("cuesim_random_choice", engine, |state| {
        // SAFETY: the caller has that many weights.
        let weights = unsafe { array(weights, self::count(options, "options")?, "weights") }?;
        let weights = Weights::new(weights)?;
        let draw = |stream: &mut Stream| Ok(stream.choice(&weights) as i64);
        // SAFETY: the caller has room for `count` values.
        unsafe { fill(values, count, state.streams.by_id(stream)?, draw) }
    })
}

/// Beta, from 0 to 1, whose mean is `a` / (`a` + `b`).
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cuesim_random_beta(
    engine: *mut cuesim_engine,
    stream: i32,
    a: f64,
    b: f64,
    count: i64,
    values: *mut f64,
) -> cuesim_status {
    let draw = |stream: &mut Stream| stream.beta(a, b);
    with_state("cuesim_random_beta", engine, |state| {
        let _isolation = Isolation::with_gradual_underflow();
        // SAFETY: the caller has room for `count` values.
        unsafe { fill(values, count, state.streams.by_id(stream)?, draw) }
    })
}

/// PERT: a beta from `low` to `high`, whose mean is (`low` + 4 * `mode` + `high`) / 6.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cuesim_random_pert(
    engine: *mut cuesim_engine,
    stream: i32,
    low: f64,
    mode: f64,
    high: f64,
    count: i64,
    values: *mut f64,
) -> cuesim_status {
    let draw = |stream: &mut Stream| stream.pert(low, mode, high);
    with_state("cuesim_random_pert", engine, |state| {
        let _isolation = Isolation::with_gradual_underflow();
        // SAFETY: the caller has room for `count` values.
        unsafe { fill(values, count, state.streams.by_id(stream)?, draw) }
    })
}

/// Pareto: the chance of exceeding x is (`scale` / x)^`shape`, from `scale` up.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cuesim_random_pareto(
    engine: *mut cuesim_engine,
    stream: i32,
    shape: f64,
    scale: f64,
    count: i64,
    values: *mut f64,
) -> cuesim_status {
    let draw = |stream: &mut Stream| stream.pareto(shape, scale);
    with_state("cuesim_random_pareto", engine, |state| {
        let _isolation = Isolation::with_gradual_underflow();
        // SAFETY: the caller has room for `count` values.
        unsafe { fill(values, count, state.streams.by_id(stream)?, draw) }
    })
}

/// How many of so many trials succeed, each with this probability.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cuesim_random_binomial(
    engine: *mut cuesim_engine,
    stream: i32,
    trials: i64,
    probability: f64,
    count: i64,
    values: *mut i64,
) -> cuesim_status {
    let draw = |stream: &mut Stream| stream.binomial(trials, probability);
    with_state("cuesim_random_binomial", engine, |state| {
        let _isolation = Isolation::with_gradual_underflow();
        // SAFETY: the caller has room for `count` values.
        unsafe { fill(values, count, state.streams.by_id(stream)?, draw) }
    })
}

/// The number of the first trial to succeed, from 1. The probability may be from 1e-12 to 1.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cuesim_random_geometric(
    engine: *mut cuesim_engine,
    stream: i32,
    probability: f64,
    count: i64,
    values: *mut i64,
) -> cuesim_status {
    let draw = |stream: &mut Stream| stream.geometric(probability);
    with_state("cuesim_random_geometric", engine, |state| {
        // SAFETY: the caller has room for `count` values.
        unsafe { fill(values, count, state.streams.by_id(stream)?, draw) }
    })
}

/// Values from the least of some observations to the greatest, with each gap between neighbours as
/// likely as any other. The observations may come in any order. Each call checks and sorts them.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cuesim_random_empirical(
    engine: *mut cuesim_engine,
    stream: i32,
    observations: *const f64,
    size: i64,
    count: i64,
    values: *mut f64,
) -> cuesim_status {
    with_state("cuesim_random_empirical", engine, |state| {
        let _isolation = Isolation::with_gradual_underflow();
        // SAFETY: the caller has that many observations.
        let data = unsafe { array(observations, self::count(size, "size")?, "observations") }?;
        let data = Empirical::new(data)?;
        let draw = |stream: &mut Stream| Ok(stream.empirical(&data));
        // SAFETY: the caller has room for `count` values.
        unsafe { fill(values, count, state.streams.by_id(stream)?, draw) }
    })
}

/// A draw fails for its parameters alone, and so before any value is written.
///
/// # Safety
/// `values` is NULL, or has room for `length` items.
#[inline]
unsafe fn fill<T>(
    values: *mut T,
    length: i64,
    stream: &mut Stream,
    draw: impl Fn(&mut Stream) -> Result<T, Error>,
) -> Fallible {
    let length = count(length, "count")?;
    if length == 0 {
        draw(&mut stream.clone())?;
    } else if values.is_null() {
        return Err(Failure::argument("`values` is null"));
    }
    for index in 0..length {
        let value = draw(stream)?;
        // SAFETY: as the caller says.
        unsafe { values.add(index).write(value) };
    }
    Ok(())
}

impl From<Error> for Failure {
    #[cold]
    fn from(error: Error) -> Self {
        isolated(|| Self::argument(error))
    }
}
