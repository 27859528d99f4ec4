//! Quantiles, histograms and batch means of a label.

use crate::ffi::boundary::{
    arguments::{Out, Text, array, count, write_array, write_out},
    callback::cuesim_engine,
    entry::with_state,
    isolation::isolated,
    status::*,
};
use crate::sim::State;
use crate::statistics::{Error, Sketch, Weighting};

/// Each value counts once, as suits a customer's wait.
pub const CUESIM_WEIGHT_COUNT: i32 = 0;
/// Each value counts for as long as it held, and the last until now, as suits a queue's length.
pub const CUESIM_WEIGHT_TIME: i32 = 1;

/// Keeps a label's quantiles, histograms and batch means in bounded memory, whatever becomes of its
/// records. Without this they need every record, and give `CUESIM_ERROR_STATE` if any was dropped.
/// So does this call, if the label already has values after the warm-up.
#[unsafe(no_mangle)]
pub extern "C" fn cuesim_trace_track(engine: *mut cuesim_engine, label: Text) -> cuesim_status {
    with_state("cuesim_trace_track", engine, |state| {
        isolated(|| Ok(state.trace.track(label.read("label")?)?))
    })
}

/// A quantile of a label's values after the warm-up, to within 0.1%: a `probability` of 0.5 gives
/// the median. `weighting` is a `CUESIM_WEIGHT_*`. With no values it is 0, but a label that is
/// neither tracked nor recorded gives `CUESIM_ERROR_NOT_FOUND`.
#[unsafe(no_mangle)]
pub extern "C" fn cuesim_trace_quantile(
    engine: *const cuesim_engine,
    label: Text,
    probability: f64,
    weighting: i32,
    out: Out<f64>,
) -> cuesim_status {
    with_state("cuesim_trace_quantile", engine, |state| {
        write_out(out, || {
            isolated(|| Ok(sketch(state, label, weighting)?.quantile(probability)?))
        })
    })
}

/// How many of a label's values, or how much time, lay below the first edge, from each edge up to
/// the next, and from the last on. `weighting` is a `CUESIM_WEIGHT_*`. The edges must rise, and
/// there is one more bin than edges. A value within 0.1% below an edge may count as being at it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cuesim_trace_histogram(
    engine: *const cuesim_engine,
    label: Text,
    edges: *const f64,
    size: i64,
    weighting: i32,
    bins: *mut f64,
    capacity: i64,
    length: Out<i64>,
) -> cuesim_status {
    with_state("cuesim_trace_histogram", engine, |state| {
        // SAFETY: the caller has that many edges.
        let edges = unsafe { array(edges, count(size, "size")?, "edges") }?;
        isolated(|| {
            let weights = sketch(state, label, weighting)?.histogram(edges)?;
            // SAFETY: the array is NULL, or has room for `capacity` items.
            unsafe { write_array(bins, capacity, length, &weights) }
        })
    })
}

/// A long run's mean, with an interval from the means of its consecutive batches.
#[repr(C)]
pub struct cuesim_batch_estimate {
    pub mean: f64,
    /// The ends of the mean's confidence interval, by Student's t.
    pub low: f64,
    pub high: f64,
    /// The correlation of each batch's mean with the next one's.
    pub correlation: f64,
    /// 1 if von Neumann's test, at the 5% level, finds the batches to be correlated, else 0. The
    /// interval is then too narrow: run for longer, or take fewer batches.
    pub correlated: i64,
    pub reserved: [i64; 4],
}

/// A label's mean after the warm-up, with an interval from so many `batches` of one long run.
/// `weighting` is a `CUESIM_WEIGHT_*`. There can be from 2 to 100 batches. A run that is too short
/// to fill them gives `CUESIM_ERROR_STATE`.
#[unsafe(no_mangle)]
pub extern "C" fn cuesim_trace_batch_means(
    engine: *const cuesim_engine,
    label: Text,
    weighting: i32,
    batches: i32,
    confidence: f64,
    out: Out<cuesim_batch_estimate>,
) -> cuesim_status {
    with_state("cuesim_trace_batch_means", engine, |state| {
        let (trace, now) = (&state.trace, state.engine.now().seconds());
        let (label, weighting) = (label.read("label")?, weighting_of(weighting)?);
        let batches = count(batches.into(), "batches")?;
        write_out(out, || {
            let means = isolated(|| trace.batch_means(label, weighting, batches, confidence, now))?;
            Ok(cuesim_batch_estimate {
                mean: means.mean,
                low: means.low,
                high: means.high,
                correlation: means.correlation,
                correlated: means.is_correlated.into(),
                reserved: [0; 4],
            })
        })
    })
}

fn sketch(state: &State, label: Text, weighting: i32) -> Fallible<Sketch> {
    let (label, now) = (label.read("label")?, state.engine.now().seconds());
    Ok(state.trace.sketch(label, weighting_of(weighting)?, now)?)
}

fn weighting_of(code: i32) -> Fallible<Weighting> {
    match code {
        CUESIM_WEIGHT_COUNT => Ok(Weighting::Count),
        CUESIM_WEIGHT_TIME => Ok(Weighting::Time),
        _ => Err(Failure::argument(format_args!("{code} is not a weighting"))),
    }
}

impl From<Error> for Failure {
    #[cold]
    fn from(error: Error) -> Self {
        let status = match error {
            Error::TooShort(_) => CUESIM_ERROR_STATE,
            _ => CUESIM_ERROR_ARGUMENT,
        };
        isolated(|| Self::new(status, error))
    }
}
