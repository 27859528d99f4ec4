//! A study's design points, the differences between them, and branching from an engine.

use super::{
    checkpoint::with_idle,
    plan_handle::{PLANS, cuesim_plan},
    study::{STUDIES, cuesim_estimate, cuesim_study, with_study},
};
use crate::ffi::boundary::{
    arguments::{Out, Text, TextBuffer, count, write_out},
    callback::cuesim_engine,
    status::*,
};

/// Adds a design point, on a plan of its own if one is given, and gives its id, from 1. `plan` and
/// `id` may be NULL. Once a replication has begun, this gives `CUESIM_ERROR_STATE`.
///
/// Each point has as many replications as the study was made with. They are numbered round the
/// points in turn. Each round is a block, whose replications have the same random streams.
#[unsafe(no_mangle)]
pub extern "C" fn cuesim_study_add_point(
    study: *mut cuesim_study,
    name: Text,
    plan: *const cuesim_plan,
    id: Out<i32>,
) -> cuesim_status {
    with_study("cuesim_study_add_point", study, |study| {
        let plan = (!plan.is_null()).then(|| PLANS.cloned(plan)).transpose()?;
        id.write(study.add_point(name.read("name")?, plan.as_ref())? as i32);
        Ok(())
    })
}

/// How many design points there are: 1 if none was added.
#[unsafe(no_mangle)]
pub extern "C" fn cuesim_study_point_count(
    study: *const cuesim_study,
    out: Out<i32>,
) -> cuesim_status {
    with_study("cuesim_study_point_count", study, |study| {
        write_out(out, || Ok(study.point_count() as i32))
    })
}

/// The name of a design point: empty if none was added.
#[unsafe(no_mangle)]
pub extern "C" fn cuesim_study_point_name(
    study: *const cuesim_study,
    point: i32,
    buffer: TextBuffer,
    capacity: i64,
    length: Out<i64>,
) -> cuesim_status {
    with_study("cuesim_study_point_name", study, |study| {
        let name = study.point_name(count(point.into(), "point")?)?;
        buffer.write(capacity, length, &name)
    })
}

/// A replication's design point, from 1.
#[unsafe(no_mangle)]
pub extern "C" fn cuesim_study_point_of(
    study: *const cuesim_study,
    replication: i64,
    out: Out<i32>,
) -> cuesim_status {
    with_study("cuesim_study_point_of", study, |study| {
        let number = count(replication, "replication")? as u64;
        write_out(out, || Ok(study.point_of(number)? as i32))
    })
}

/// A replication's block, from 1: those of one block have the same random streams.
#[unsafe(no_mangle)]
pub extern "C" fn cuesim_study_block_of(
    study: *const cuesim_study,
    replication: i64,
    out: Out<i64>,
) -> cuesim_status {
    with_study("cuesim_study_block_of", study, |study| {
        let number = count(replication, "replication")? as u64;
        write_out(out, || Ok(study.block_of(number)? as i64))
    })
}

/// A result's mean at one design point, with an interval at a `confidence` such as 0.95.
#[unsafe(no_mangle)]
pub extern "C" fn cuesim_study_estimate_at(
    study: *const cuesim_study,
    name: Text,
    point: i32,
    confidence: f64,
    out: Out<cuesim_estimate>,
) -> cuesim_status {
    with_study("cuesim_study_estimate_at", study, |study| {
        let (name, point) = (name.read("name")?, count(point.into(), "point")?);
        write_out(out, || {
            Ok(study.estimate_at(name, point, confidence)?.into())
        })
    })
}

/// A result at `point` less that at `baseline`, with a paired interval over the blocks in which
/// both have it. If there is no such block, this gives `CUESIM_ERROR_NOT_FOUND`.
#[unsafe(no_mangle)]
pub extern "C" fn cuesim_study_difference(
    study: *const cuesim_study,
    name: Text,
    point: i32,
    baseline: i32,
    confidence: f64,
    out: Out<cuesim_estimate>,
) -> cuesim_status {
    with_study("cuesim_study_difference", study, |study| {
        let (name, point) = (name.read("name")?, count(point.into(), "point")?);
        let baseline = count(baseline.into(), "baseline")?;
        write_out(out, || {
            Ok(study.difference(name, point, baseline, confidence)?.into())
        })
    })
}

/// Makes every replication go on from a checkpoint of this engine, reseeded, in place of the
/// study's plan. It has the random streams that it would have had anyway, no handlers, and a trace
/// that is not streamed. The engine is unchanged, and may be freed.
///
/// This fails where `cuesim_checkpoint_pack` would. It gives `CUESIM_ERROR_STATE` once a
/// replication has begun, or if a design point has a plan of its own.
#[unsafe(no_mangle)]
pub extern "C" fn cuesim_study_branch_from(
    study: *mut cuesim_study,
    engine: *const cuesim_engine,
) -> cuesim_status {
    with_idle("cuesim_study_branch_from", engine, |state| {
        Ok(STUDIES.cloned(study)?.branch_from_state(state)?)
    })
}
