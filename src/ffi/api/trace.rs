//! Recording, reading back, summarising and exporting an engine's trace.

use crate::ffi::boundary::{
    arguments::{Out, Text, TextBuffer, array, count, write_out},
    callback::cuesim_engine,
    entry::with_state,
    isolation::isolated,
    status::*,
};
use crate::{
    hint::cold_path,
    trace::{Entry, Error, Kind, is_finite},
};

/// In a filter: records of every kind.
pub const CUESIM_RECORD_ANY: i32 = 0;
/// A task started. The label is its name, and the value its id.
pub const CUESIM_RECORD_START: i32 = 1;
/// A task ended. The label is its name, and the value its id.
pub const CUESIM_RECORD_END: i32 = 2;
/// The host measured a quantity.
pub const CUESIM_RECORD_OBSERVATION: i32 = 3;
/// Something entered a new state, which the value stands for.
pub const CUESIM_RECORD_STATE: i32 = 4;
/// Something went wrong, and the run went on. The label says what.
pub const CUESIM_RECORD_WARNING: i32 = 5;

/// Records in the order they were made.
pub const CUESIM_ORDER_INSERTION: i32 = 0;
/// Records by time. Those of one instant keep their order.
pub const CUESIM_ORDER_TIME: i32 = 1;

/// Records a measurement at the present time. NaN and infinity are refused.
#[unsafe(no_mangle)]
pub extern "C" fn cuesim_trace_observe(
    engine: *mut cuesim_engine,
    label: Text,
    value: f64,
) -> cuesim_status {
    with_state(
        "cuesim_trace_observe",
        engine,
        #[inline(always)]
        |state| {
            let (now, trace) = (state.engine.now().seconds(), &mut state.trace);
            if is_finite(value)
                // SAFETY: the guess has no NUL.
                && let Some(label) = trace.expected_label(|guess| unsafe { label.equals(guess) })
            {
                trace.push(now, Kind::Observation, label, value);
                return Ok(());
            }
            cold_path();
            Ok(trace.record(now, Kind::Observation, label.read("label")?, value)?)
        },
    )
}

/// Records a measurement for each of the values, under the labels `label[1]`, `label[2]` and so on.
/// If any value is NaN or infinite, none is recorded.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cuesim_trace_observe_array(
    engine: *mut cuesim_engine,
    label: Text,
    values: *const f64,
    count: i64,
) -> cuesim_status {
    with_state("cuesim_trace_observe_array", engine, |state| {
        let (now, label) = (state.engine.now().seconds(), label.read("label")?);
        // SAFETY: the host passes `count` values.
        let values = unsafe { array(values, self::count(count, "count")?, "values") }?;
        Ok(state.trace.observe_array(now, label, values)?)
    })
}

/// Makes a record at the present time. `kind` is `CUESIM_RECORD_OBSERVATION`, `_STATE` or
/// `_WARNING`.
#[unsafe(no_mangle)]
pub extern "C" fn cuesim_trace_record(
    engine: *mut cuesim_engine,
    kind: i32,
    label: Text,
    value: f64,
) -> cuesim_status {
    with_state("cuesim_trace_record", engine, |state| {
        let (now, label) = (state.engine.now().seconds(), label.read("label")?);
        Ok(state.trace.record(now, kind_of(kind)?, label, value)?)
    })
}

/// As `cuesim_trace_record`, at an absolute time of the host's own, before or after the clock's.
#[unsafe(no_mangle)]
pub extern "C" fn cuesim_trace_record_at(
    engine: *mut cuesim_engine,
    kind: i32,
    label: Text,
    value: f64,
    time: f64,
) -> cuesim_status {
    with_state("cuesim_trace_record_at", engine, |state| {
        let label = label.read("label")?;
        Ok(state.trace.record(time, kind_of(kind)?, label, value)?)
    })
}

/// How many records the trace has, streamed ones included.
#[unsafe(no_mangle)]
pub extern "C" fn cuesim_trace_count(engine: *const cuesim_engine, out: Out<i64>) -> cuesim_status {
    with_state("cuesim_trace_count", engine, |state| {
        write_out(out, || Ok(state.trace.len() as i64))
    })
}

/// Copies `count` records, after the first `skip`, into arrays of that length. Any array may be
/// NULL. `order` is one of `CUESIM_ORDER_*`, `kinds` get `CUESIM_RECORD_*`, and `labels` get ids for
/// `cuesim_trace_label`. A call that reaches streamed records reads their whole file.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cuesim_trace_read(
    engine: *const cuesim_engine,
    order: i32,
    skip: i64,
    count: i64,
    times: *mut f64,
    kinds: *mut i32,
    labels: *mut i32,
    values: *mut f64,
) -> cuesim_status {
    with_state("cuesim_trace_read", engine, |state| {
        if !matches!(order, CUESIM_ORDER_INSERTION | CUESIM_ORDER_TIME) {
            let cause = format_args!("{order} is not one of CUESIM_ORDER_*");
            return Err(Failure::argument(cause));
        }
        let first = self::count(skip, "skip")?;
        let (end, length) = (first + self::count(count, "count")?, state.trace.len());
        if end > length {
            let cause = format_args!("the trace has {length} records, fewer than {skip} + {count}");
            return Err(Failure::argument(cause));
        }
        let by_time = order == CUESIM_ORDER_TIME;
        let entries = isolated(|| state.trace.entries(first..end, by_time))?;
        // SAFETY: each array is NULL or has room for `count` items, and that many were found.
        unsafe {
            fill(times, &entries, |entry| entry.time);
            fill(kinds, &entries, |entry| code_of(entry.kind));
            fill(labels, &entries, |entry| {
                state.trace.label_id(entry.label) as i32 + 1
            });
            fill(values, &entries, |entry| entry.value);
        }
        Ok(())
    })
}

/// # Safety
/// `column` is NULL, or has room for an item for each entry.
unsafe fn fill<T>(column: *mut T, entries: &[Entry], item: impl Fn(&Entry) -> T) {
    if !column.is_null() {
        for (index, entry) in entries.iter().enumerate() {
            // SAFETY: as the caller says.
            unsafe { column.add(index).write(item(entry)) };
        }
    }
}

/// The text of a label. Ids count from 1, in the order of first use.
#[unsafe(no_mangle)]
pub extern "C" fn cuesim_trace_label(
    engine: *const cuesim_engine,
    label: i32,
    buffer: TextBuffer,
    capacity: i64,
    length: Out<i64>,
) -> cuesim_status {
    with_state("cuesim_trace_label", engine, |state| {
        let index = usize::try_from(i64::from(label) - 1).ok();
        let text = index.and_then(|index| state.trace.label_at(index));
        let text =
            text.ok_or_else(|| Failure::argument(format_args!("no label has id {label}")))?;
        buffer.write(capacity, length, &text)
    })
}

/// Writes the whole trace: as CSV if `path` ends in `.csv`, or in Chrome's trace event format,
/// which Perfetto opens, if it ends in `.json`. A failure leaves any old file as it was.
#[unsafe(no_mangle)]
pub extern "C" fn cuesim_trace_export(engine: *const cuesim_engine, path: Text) -> cuesim_status {
    with_state("cuesim_trace_export", engine, |state| {
        isolated(|| Ok(state.trace.export(path.path()?, &state.layout())?))
    })
}

/// Switches recording off (0) or on again (1). Filters stay as they are, and summaries go on.
#[unsafe(no_mangle)]
pub extern "C" fn cuesim_trace_set_recording(engine: *mut cuesim_engine, on: i32) -> cuesim_status {
    with_state("cuesim_trace_set_recording", engine, |state| {
        state.trace.set_recording(on != 0);
        Ok(())
    })
}

/// Says whether to keep (1) or drop (0) future records of a kind, one of `CUESIM_RECORD_*`, whose
/// label matches `pattern`: a whole label, or the beginning of one and then `*`. The latest filter
/// that matches decides; with none, a record is kept.
#[unsafe(no_mangle)]
pub extern "C" fn cuesim_trace_filter(
    engine: *mut cuesim_engine,
    kind: i32,
    pattern: Text,
    keep: i32,
) -> cuesim_status {
    with_state("cuesim_trace_filter", engine, |state| {
        let kind = (kind != CUESIM_RECORD_ANY).then(|| kind_of(kind));
        let (kind, pattern) = (kind.transpose()?, pattern.read("pattern")?);
        state.trace.filter(kind, pattern, keep != 0);
        Ok(())
    })
}

/// Moves the records so far to a `.csv` file, replacing it, and appends later ones 256 at a time,
/// so that memory stays constant. If a write fails, records wait in memory, and
/// `cuesim_trace_flush` says why.
///
/// An engine loaded from a checkpoint goes on with its file unasked. A clone does so only through
/// this call, once the original is freed. Both first move what was written after they were made to
/// a file beside it. If the file of the earlier records is gone, a warning takes their place.
#[unsafe(no_mangle)]
pub extern "C" fn cuesim_trace_stream(engine: *mut cuesim_engine, path: Text) -> cuesim_status {
    with_state("cuesim_trace_stream", engine, |state| {
        Ok(state.trace.stream_to(path.path()?)?)
    })
}

/// Stops writing to the file to which the trace streams, if there is one. Later records stay in
/// memory, until `cuesim_trace_stream` names a file. Earlier ones are read from the old file when
/// they are needed or, if it is gone, a warning takes their place.
///
/// Of several MPI ranks that load one checkpoint, all but one call this before they record anything.
#[unsafe(no_mangle)]
pub extern "C" fn cuesim_trace_detach(engine: *mut cuesim_engine) -> cuesim_status {
    with_state("cuesim_trace_detach", engine, |state| {
        state.trace.detach();
        Ok(())
    })
}

/// Writes the records that wait for the stream, if there is one. Freeing the engine does so too,
/// and so does a normal exit once this process has written to the file, but they cannot report a
/// failure. A file that has been deleted or cut meanwhile gives `CUESIM_ERROR_IO`.
///
/// If the file was in use by another engine, or a rewind could not cut it back, this fails until
/// `cuesim_trace_stream` or `cuesim_trace_detach` is called.
#[unsafe(no_mangle)]
pub extern "C" fn cuesim_trace_flush(engine: *mut cuesim_engine) -> cuesim_status {
    with_state("cuesim_trace_flush", engine, |state| {
        Ok(state.trace.flush()?)
    })
}

/// Statistics of a label's values from the end of the warm-up on. With no values, all are 0.
#[repr(C)]
pub struct cuesim_summary {
    pub count: i64,
    pub minimum: f64,
    pub maximum: f64,
    /// Each value counts once.
    pub mean: f64,
    /// Each value holds until the next, and the last until now. So does the warm-up's last.
    pub time_weighted_mean: f64,
    /// The sample standard deviation: 0 for a single value.
    pub deviation: f64,
    /// The latest value, even if it belongs to the warm-up.
    pub last: f64,
    pub reserved: [i64; 4],
}

/// Leaves what comes before this absolute time out of the summaries. Cutting among values already
/// seen needs every record in memory, and gives `CUESIM_ERROR_STATE` otherwise.
#[unsafe(no_mangle)]
pub extern "C" fn cuesim_trace_set_warm_up(engine: *mut cuesim_engine, time: f64) -> cuesim_status {
    with_state("cuesim_trace_set_warm_up", engine, |state| {
        Ok(state.trace.set_warm_up(time)?)
    })
}

/// Summarises a label's observations and states, whether or not their records were kept.
#[unsafe(no_mangle)]
pub extern "C" fn cuesim_trace_summary(
    engine: *const cuesim_engine,
    label: Text,
    out: Out<cuesim_summary>,
) -> cuesim_status {
    with_state("cuesim_trace_summary", engine, |state| {
        let (now, label) = (state.engine.now().seconds(), label.read("label")?);
        write_out(out, || {
            let summary = isolated(|| state.trace.summary(label, now))?;
            Ok(cuesim_summary {
                count: summary.count() as i64,
                minimum: summary.minimum(),
                maximum: summary.maximum(),
                mean: summary.mean(),
                time_weighted_mean: summary.time_weighted_mean(),
                deviation: summary.deviation(),
                last: summary.last(),
                reserved: [0; 4],
            })
        })
    })
}

fn code_of(kind: Kind) -> i32 {
    match kind {
        Kind::Start => CUESIM_RECORD_START,
        Kind::End => CUESIM_RECORD_END,
        Kind::Observation => CUESIM_RECORD_OBSERVATION,
        Kind::State => CUESIM_RECORD_STATE,
        Kind::Warning => CUESIM_RECORD_WARNING,
    }
}

fn kind_of(code: i32) -> Fallible<Kind> {
    let found = Kind::ALL.into_iter().find(|&kind| code_of(kind) == code);
    found.ok_or_else(|| Failure::argument(format_args!("{code} is not a kind of record")))
}

impl From<Error> for Failure {
    #[cold]
    fn from(error: Error) -> Self {
        let status = match error {
            Error::Write { .. } | Error::Read { .. } | Error::InUse(_) => CUESIM_ERROR_IO,
            Error::Deleted(_) | Error::Resized { .. } => CUESIM_ERROR_IO,
            Error::Malformed { .. } | Error::Changed(_) => CUESIM_ERROR_FORMAT,
            Error::TooLong(_) => CUESIM_ERROR_EXHAUSTED,
            Error::LateWarmUp(_) | Error::OutOfOrder(_) | Error::NoHistory => CUESIM_ERROR_STATE,
            Error::Statistics(error) => return error.into(),
            Error::NoSuchLabel(_) => CUESIM_ERROR_NOT_FOUND,
            Error::Untracked(_) => CUESIM_ERROR_STATE,
            Error::Extension { .. }
            | Error::Time(_)
            | Error::NotFinite { .. }
            | Error::Reserved(_) => CUESIM_ERROR_ARGUMENT,
        };
        isolated(|| Self::new(status, error))
    }
}
