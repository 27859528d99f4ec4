//! Studies: replications of a model on threads, and their results.

use std::{ffi::c_void, ops::ControlFlow, sync::Arc};

use super::plan_handle::{PLANS, cuesim_plan};
use crate::experiment::{Counts, Error, Estimate, Study};
use crate::ffi::boundary::{
    arguments::{
        Out, Text, TextBuffer, array, count, required, thread_count, write_array, write_out,
    },
    callback::cuesim_engine,
    depth::CallScope,
    guard::{guard, guard_keeping_traps},
    handle::{Kind, Registry, Token},
    isolation::isolated,
    lock::{LockGuard, install},
    status::*,
};

/// Replications of one model, numbered from 1, and their results. Threads may share it.
pub struct cuesim_study;

pub(super) static STUDIES: Registry<cuesim_study, Arc<Study>> = Registry::new(Kind::Study);

/// Runs one replication on a new engine, gives its results to `cuesim_study_record`, and returns 0.
/// Anything else fails this replication alone. The engine is freed when the model returns. A model
/// whose processes or payloads use its local variables frees the engine itself, before that.
pub type cuesim_model = Option<
    extern "C" fn(
        study: *mut cuesim_study,
        replication: i64,
        engine: *mut cuesim_engine,
        user: *mut c_void,
    ) -> i32,
>;

/// Hears how many replications have finished, and returns 0 to go on. Anything else cancels.
pub type cuesim_study_progress_fn =
    Option<extern "C" fn(finished: i64, total: i64, user: *mut c_void) -> i32>;

/// Makes a study of from 1 to 10,000,000 replications. Each gets an engine on the plan, which may
/// be NULL, whose random streams depend only on the seed and the replication's number.
#[unsafe(no_mangle)]
pub extern "C" fn cuesim_study_create(
    plan: *const cuesim_plan,
    seed: i64,
    size: i64,
    out: Out<*mut cuesim_study>,
) -> cuesim_status {
    guard("cuesim_study_create", || {
        write_out(out, || {
            let plan = (!plan.is_null()).then(|| PLANS.cloned(plan)).transpose()?;
            let study = Study::new(plan.as_ref(), seed, count(size, "size")? as u64)?;
            STUDIES.add(Arc::new(study))
        })
    })
}

/// Frees a study, and cancels any run of it.
#[unsafe(no_mangle)]
pub extern "C" fn cuesim_study_free(study: *mut cuesim_study) -> cuesim_status {
    guard("cuesim_study_free", || {
        if !study.is_null() {
            STUDIES.cloned(study)?.cancel();
        }
        STUDIES.free(study)
    })
}

/// Runs every replication that has not run, on up to `threads` threads, of which the caller's is
/// one. With more than one, `model` must be safe to call on several at once. `progress`, which may
/// be NULL, is called only on the caller's thread. Both are given `user`.
///
/// If any replication has failed, this gives `CUESIM_ERROR_HANDLER` and names the first. The others
/// have run all the same, and their results are kept. Being cancelled is not an error.
#[unsafe(no_mangle)]
pub extern "C" fn cuesim_study_run(
    study: *mut cuesim_study,
    threads: i32,
    model: cuesim_model,
    progress: cuesim_study_progress_fn,
    user: *mut c_void,
) -> cuesim_status {
    guard_keeping_traps("cuesim_study_run", || {
        let last = STUDIES.cloned(study)?.counts().replications as i64;
        run(study, [1, last], threads, model, progress, user)
    })
}

/// As `cuesim_study_run`, for the replications from `first` to `last` only: to look into one that
/// failed in another study, or to share a study among programs.
#[unsafe(no_mangle)]
pub extern "C" fn cuesim_study_run_range(
    study: *mut cuesim_study,
    first: i64,
    last: i64,
    threads: i32,
    model: cuesim_model,
    progress: cuesim_study_progress_fn,
    user: *mut c_void,
) -> cuesim_status {
    guard_keeping_traps("cuesim_study_run_range", || {
        run(study, [first, last], threads, model, progress, user)
    })
}

/// The host's traps and rounding stay as they are, and new threads inherit them, so that a model
/// computes the same on each.
fn run(
    handle: *mut cuesim_study,
    [first, last]: [i64; 2],
    threads: i32,
    model: cuesim_model,
    progress: cuesim_study_progress_fn,
    user: *mut c_void,
) -> Fallible {
    let (study, model) = (STUDIES.cloned(handle)?, required(model, "model")?);
    let numbers = count(first, "first")? as u64..=count(last, "last")? as u64;
    let threads = thread_count(threads)?;
    let (token, address) = (Token(handle.addr()), user.expose_provenance());
    let replicate = |number: u64| {
        let _scope = CallScope::enter();
        let state = isolated(|| study.state(number))?;
        let engine = install(state).map_err(Failure::into_cause)?;
        let user = std::ptr::with_exposed_provenance_mut(address);
        let (code, error) =
            noting_error(|| model(token.into_handle(), number as i64, engine, user));
        // The lock cannot be taken if the model has freed the engine.
        if let Ok(locked) = LockGuard::take(Token(engine.addr())) {
            locked.remove().map_err(Failure::into_cause)?;
        }
        match (code, error) {
            (0, _) => Ok(()),
            (_, None) => Err(format!("the model returned {code}")),
            (_, Some(error)) => Err(format!("the model returned {code} after {error}")),
        }
    };
    let report = |counts: Counts| {
        let (finished, total) = (counts.finished() as i64, counts.replications as i64);
        match progress.map_or(0, |progress| progress(finished, total, user)) {
            0 => ControlFlow::Continue(()),
            _ => ControlFlow::Break(()),
        }
    };
    Ok(study.share(numbers, threads, &replicate, report)?)
}

/// Lets the replications under way finish, and starts no more, now or in any later run. Any thread
/// or model may call this.
#[unsafe(no_mangle)]
pub extern "C" fn cuesim_study_cancel(study: *mut cuesim_study) -> cuesim_status {
    with_study("cuesim_study_cancel", study, |study| {
        study.cancel();
        Ok(())
    })
}

/// Forgets the results or the failure of a replication that has finished, so that a later run or
/// merge fills it in afresh. Any other stays as it is.
#[unsafe(no_mangle)]
pub extern "C" fn cuesim_study_discard(
    study: *mut cuesim_study,
    replication: i64,
) -> cuesim_status {
    with_study("cuesim_study_discard", study, |study| {
        Ok(study.discard(count(replication, "replication")? as u64)?)
    })
}

/// Sets a result of a replication that is running. The last value given for a name stands. NaN and
/// infinity are refused, and so are the table's own headings: replication, status and failure, and
/// with several design points also point and block.
#[unsafe(no_mangle)]
pub extern "C" fn cuesim_study_record(
    study: *mut cuesim_study,
    replication: i64,
    name: Text,
    value: f64,
) -> cuesim_status {
    with_study("cuesim_study_record", study, |study| {
        let number = count(replication, "replication")? as u64;
        Ok(study.record(number, name.read("name")?, value)?)
    })
}

/// How far a study has come.
#[repr(C)]
pub struct cuesim_study_totals {
    pub replications: i64,
    pub succeeded: i64,
    pub failed: i64,
    /// Names that successful replications recorded, whose ids run from 1 to this.
    pub results: i32,
    /// 1 if the study has been cancelled, else 0.
    pub cancelled: i32,
    pub reserved: [i64; 4],
}

/// How far a study has come. This and the calls below may be made while it runs.
#[unsafe(no_mangle)]
pub extern "C" fn cuesim_study_counts(
    study: *const cuesim_study,
    out: Out<cuesim_study_totals>,
) -> cuesim_status {
    with_study("cuesim_study_counts", study, |study| {
        let counts = study.counts();
        write_out(out, || {
            Ok(cuesim_study_totals {
                replications: counts.replications as i64,
                succeeded: counts.succeeded as i64,
                failed: counts.failed as i64,
                results: study.names().len() as i32,
                cancelled: study.is_cancelled().into(),
                reserved: [0; 4],
            })
        })
    })
}

/// How many replications the latest run gave to its model: 0 if all had finished before. A run
/// on MPI ranks leaves this at 0: compare `cuesim_study_counts` before and after it.
#[unsafe(no_mangle)]
pub extern "C" fn cuesim_study_last_run_count(
    study: *const cuesim_study,
    out: Out<i64>,
) -> cuesim_status {
    with_study("cuesim_study_last_run_count", study, |study| {
        write_out(out, || Ok(study.last_run_count() as i64))
    })
}

/// The name of a result. Ids count from 1, in the order of the names' bytes.
#[unsafe(no_mangle)]
pub extern "C" fn cuesim_study_result_name(
    study: *const cuesim_study,
    id: i32,
    buffer: TextBuffer,
    capacity: i64,
    length: Out<i64>,
) -> cuesim_status {
    with_study("cuesim_study_result_name", study, |study| {
        let index = usize::try_from(i64::from(id) - 1).ok();
        let name = index.and_then(|index| study.names().into_iter().nth(index));
        let name = name.ok_or_else(|| Failure::argument(format_args!("no result has id {id}")))?;
        buffer.write(capacity, length, &name)
    })
}

/// What the successful replications say of one result.
#[repr(C)]
pub struct cuesim_estimate {
    /// How many of them recorded it.
    pub count: i64,
    pub mean: f64,
    /// The ends of the mean's confidence interval, by Student's t. One value makes them infinite.
    pub low: f64,
    pub high: f64,
    /// The sample standard deviation: 0 for a single value.
    pub deviation: f64,
    pub minimum: f64,
    pub maximum: f64,
    pub reserved: [i64; 4],
}

/// A result's mean, with an interval at a `confidence` such as 0.95. A study of several design
/// points gives `CUESIM_ERROR_STATE`: see `cuesim_study_estimate_at`.
#[unsafe(no_mangle)]
pub extern "C" fn cuesim_study_estimate(
    study: *const cuesim_study,
    name: Text,
    confidence: f64,
    out: Out<cuesim_estimate>,
) -> cuesim_status {
    with_study("cuesim_study_estimate", study, |study| {
        write_out(out, || {
            Ok(study.estimate(name.read("name")?, confidence)?.into())
        })
    })
}

impl From<Estimate> for cuesim_estimate {
    fn from(estimate: Estimate) -> Self {
        Self {
            count: estimate.count as i64,
            mean: estimate.mean,
            low: estimate.low,
            high: estimate.high,
            deviation: estimate.deviation,
            minimum: estimate.minimum,
            maximum: estimate.maximum,
            reserved: [0; 4],
        }
    }
}

/// The number and the value of each successful replication that recorded a result, in order.
/// Either array may be NULL, and with both NULL this asks only for the length.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cuesim_study_column(
    study: *const cuesim_study,
    name: Text,
    replications: *mut i64,
    values: *mut f64,
    capacity: i64,
    length: Out<i64>,
) -> cuesim_status {
    with_study("cuesim_study_column", study, |study| {
        let (column, length) = (
            study.column(name.read("name")?)?,
            length.required("length")?,
        );
        let (numbers, cells): (Vec<_>, Vec<_>) =
            column.iter().map(|&(n, value)| (n as i64, value)).unzip();
        // SAFETY: each array is NULL, or has room for `capacity` items.
        unsafe {
            if !replications.is_null() {
                write_array(replications, capacity, length, &numbers)?;
            }
            if !values.is_null() || replications.is_null() {
                write_array(values, capacity, length, &cells)?;
            }
        }
        Ok(())
    })
}

/// The numbers of the replications that failed, in order.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cuesim_study_failures(
    study: *const cuesim_study,
    replications: *mut i64,
    capacity: i64,
    length: Out<i64>,
) -> cuesim_status {
    with_study("cuesim_study_failures", study, |study| {
        let numbers: Vec<_> = study.failures().iter().map(|&(n, _)| n as i64).collect();
        // SAFETY: the array is NULL, or has room for `capacity` items.
        unsafe { write_array(replications, capacity, length, &numbers) }
    })
}

/// Why a replication failed: what its model returned, and the last error that the model met. The
/// text is empty if it has not failed.
#[unsafe(no_mangle)]
pub extern "C" fn cuesim_study_failure(
    study: *const cuesim_study,
    replication: i64,
    buffer: TextBuffer,
    capacity: i64,
    length: Out<i64>,
) -> cuesim_status {
    with_study("cuesim_study_failure", study, |study| {
        let cause = study.failure(count(replication, "replication")? as u64)?;
        buffer.write(capacity, length, &cause.unwrap_or_default())
    })
}

/// Writes a `.csv` file with a row for each replication and a column for each result. A failure
/// leaves any old file as it was.
#[unsafe(no_mangle)]
pub extern "C" fn cuesim_study_export(study: *const cuesim_study, path: Text) -> cuesim_status {
    with_study("cuesim_study_export", study, |study| {
        Ok(study.export(path.path()?)?)
    })
}

/// Writes the study so far as one `.html` page, with intervals at a `confidence` such as 0.95. It
/// has each result's means and histograms, its paired differences from the first design point, and
/// the failures. A failure to write leaves any old file as it was.
#[unsafe(no_mangle)]
pub extern "C" fn cuesim_study_write_report(
    study: *const cuesim_study,
    path: Text,
    confidence: f64,
) -> cuesim_status {
    with_study("cuesim_study_write_report", study, |study| {
        Ok(study.write_report(path.path()?, confidence)?)
    })
}

/// The finished replications as bytes, for `cuesim_study_merge` in this program or another, with
/// this version of the library or any later one.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cuesim_study_pack(
    study: *const cuesim_study,
    bytes: *mut c_void,
    capacity: i64,
    length: Out<i64>,
) -> cuesim_status {
    with_study("cuesim_study_pack", study, |study| {
        // SAFETY: the array is NULL, or has room for `capacity` bytes.
        unsafe { write_array(bytes.cast(), capacity, length, &study.pack()) }
    })
}

/// Takes in the replications that another study packed. Those that have begun here stay as they
/// are. A study of another plan, seed, size or design, or bytes in a later version's format, give
/// `CUESIM_ERROR_FORMAT`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cuesim_study_merge(
    study: *mut cuesim_study,
    bytes: *const c_void,
    size: i64,
) -> cuesim_status {
    with_study("cuesim_study_merge", study, |study| {
        // SAFETY: the caller has `size` bytes there.
        let bytes = unsafe { array(bytes.cast(), count(size, "size")?, "bytes") }?;
        Ok(study.merge(bytes)?)
    })
}

pub(super) fn with_study(
    call: &str,
    study: *const cuesim_study,
    body: impl FnOnce(&Study) -> Fallible,
) -> cuesim_status {
    guard(call, || body(&*STUDIES.cloned(study)?))
}

impl From<Error> for Failure {
    #[cold]
    fn from(error: Error) -> Self {
        let status = match error {
            Error::Export(error) => return error.into(),
            Error::Checkpoint(error) => return error.into(),
            Error::Failed { .. } => CUESIM_ERROR_HANDLER,
            Error::NotRunning(_) | Error::Begun | Error::PlanAndStart | Error::SeveralPoints(_) => {
                CUESIM_ERROR_STATE
            }
            Error::Overflow(_) => CUESIM_ERROR_EXHAUSTED,
            Error::NoSuchResult(_) | Error::NoResultAt { .. } | Error::NoPairs { .. } => {
                CUESIM_ERROR_NOT_FOUND
            }
            Error::Damaged | Error::Foreign(_) => CUESIM_ERROR_FORMAT,
            Error::Size(_)
            | Error::NoSuchReplication { .. }
            | Error::NotFinite { .. }
            | Error::Name(_)
            | Error::PointName(_)
            | Error::NoSuchPoint { .. }
            | Error::Confidence(_) => CUESIM_ERROR_ARGUMENT,
        };
        Self::new(status, error)
    }
}
