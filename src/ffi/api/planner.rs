//! The settings of planning.

use std::{ffi::c_void, ops::ControlFlow, ptr};

use super::plan_handle::{PLANS, cuesim_plan};
use crate::ffi::boundary::{
    arguments::{Out, count, thread_count, write_out},
    guard::guard,
    handle::{Kind, Registry},
    status::*,
};
use crate::plan::{PlanError, Planner, Progress};

/// Settings for making plans. Wherever one is taken, NULL means the defaults. The same scenario,
/// effort, seed and starting plan always give the same plan.
pub struct cuesim_planner;

static PLANNERS: Registry<cuesim_planner, Settings> = Registry::new(Kind::Planner);

/// How far a search has come, and the figures of its best plan so far.
#[repr(C)]
pub struct cuesim_progress {
    /// Rounds of search completed.
    pub effort: i64,
    /// From 0 to 1, the share used of the effort or of the time, whichever is greater.
    pub fraction: f64,
    /// What the placed tasks earn.
    pub value: f64,
    /// When the last task ends, relative to the epoch.
    pub makespan: f64,
    pub mandatory_placed: i32,
    pub tasks_placed: i32,
    pub reserved: [i64; 2],
}

/// Returns 0 to go on searching. Anything else ends the search with the best plan so far.
pub type cuesim_progress_fn =
    Option<extern "C" fn(progress: *const cuesim_progress, user: *mut c_void) -> i32>;

#[derive(Clone, Default)]
pub(super) struct Settings {
    pub planner: Planner,
    on_progress: cuesim_progress_fn,
    /// The address of the host's pointer, which is only ever handed back.
    user: usize,
}

impl Settings {
    /// A copy, so that a callback may change or free the planner.
    pub fn of(planner: *const cuesim_planner) -> Fallible<Self> {
        Ok(PLANNERS.cloned_or_none(planner)?.unwrap_or_default())
    }

    pub fn report(&self, progress: &Progress) -> ControlFlow<()> {
        let Some(callback) = self.on_progress else {
            return ControlFlow::Continue(());
        };
        let progress = cuesim_progress {
            effort: progress.effort as i64,
            fraction: progress.fraction,
            value: progress.value,
            makespan: progress.makespan.to_f64(),
            mandatory_placed: progress.mandatory_placed as i32,
            tasks_placed: progress.tasks_placed as i32,
            reserved: [0; 2],
        };
        match callback(&progress, ptr::with_exposed_provenance_mut(self.user)) {
            0 => ControlFlow::Continue(()),
            _ => ControlFlow::Break(()),
        }
    }
}

/// Makes a planner with the default settings.
#[unsafe(no_mangle)]
pub extern "C" fn cuesim_planner_create(out: Out<*mut cuesim_planner>) -> cuesim_status {
    guard("cuesim_planner_create", || {
        write_out(out, || PLANNERS.add(Settings::default()))
    })
}

/// Frees a planner. NULL is allowed.
#[unsafe(no_mangle)]
pub extern "C" fn cuesim_planner_free(planner: *mut cuesim_planner) -> cuesim_status {
    guard("cuesim_planner_free", || PLANNERS.free(planner))
}

/// Sets the number of rounds of search. 0 gives the greedy plan, and more is never worse.
#[unsafe(no_mangle)]
pub extern "C" fn cuesim_planner_set_effort(
    planner: *mut cuesim_planner,
    rounds: i64,
) -> cuesim_status {
    set("cuesim_planner_set_effort", planner, |planner| {
        Ok(planner.effort(count(rounds, "rounds")? as u64))
    })
}

/// Sets the seed of the search; 0 by default.
#[unsafe(no_mangle)]
pub extern "C" fn cuesim_planner_set_seed(
    planner: *mut cuesim_planner,
    seed: i64,
) -> cuesim_status {
    set("cuesim_planner_set_seed", planner, |planner| {
        Ok(planner.seed(seed as u64))
    })
}

/// Sets the most threads to use, which changes only the time taken. With the default of 1, no
/// thread is started.
#[unsafe(no_mangle)]
pub extern "C" fn cuesim_planner_set_threads(
    planner: *mut cuesim_planner,
    threads: i32,
) -> cuesim_status {
    set("cuesim_planner_set_threads", planner, |planner| {
        Ok(planner.threads(thread_count(threads)?))
    })
}

/// Caps the wall-clock time; unless an effort is set too, the search goes on for that long. The
/// greedy plan is always finished, and the plan's summary has the effort that gives it again.
#[unsafe(no_mangle)]
pub extern "C" fn cuesim_planner_set_seconds(
    planner: *mut cuesim_planner,
    seconds: f64,
) -> cuesim_status {
    set("cuesim_planner_set_seconds", planner, |planner| {
        Ok(planner.seconds(seconds)?)
    })
}

/// Sets a plan of the same scenario to start from, or with NULL clears it. The result is never
/// worse, and keeps its pinned rows. The planner does not need the handle afterwards.
#[unsafe(no_mangle)]
pub extern "C" fn cuesim_planner_set_start(
    planner: *mut cuesim_planner,
    plan: *const cuesim_plan,
) -> cuesim_status {
    set("cuesim_planner_set_start", planner, |planner| {
        Ok(planner.start(PLANS.cloned_or_none(plan)?))
    })
}

/// Sets what it costs to change a task's start, end or option, or whether it is placed. Against a
/// starting plan, a plan being mended or a plan under way, a search then makes changes only where
/// they gain more than this much value each, or a mandatory task. By default there is no such cost.
#[unsafe(no_mangle)]
pub extern "C" fn cuesim_planner_set_change_cost(
    planner: *mut cuesim_planner,
    cost: f64,
) -> cuesim_status {
    set("cuesim_planner_set_change_cost", planner, |planner| {
        Ok(planner.change_cost(cost)?)
    })
}

/// Has a replan leave alone the next so many seconds: what starts in them stays, and nothing else is
/// moved into them. It is 0 by default.
#[unsafe(no_mangle)]
pub extern "C" fn cuesim_planner_set_freeze(
    planner: *mut cuesim_planner,
    seconds: f64,
) -> cuesim_status {
    set("cuesim_planner_set_freeze", planner, |planner| {
        Ok(planner.freeze(seconds)?)
    })
}

/// Sets what `cuesim_plan_create` and `cuesim_plan_mend` call, on the caller's thread, after the
/// first plan and after each round. NULL removes it.
#[unsafe(no_mangle)]
pub extern "C" fn cuesim_planner_on_progress(
    planner: *mut cuesim_planner,
    callback: cuesim_progress_fn,
    user: *mut c_void,
) -> cuesim_status {
    guard("cuesim_planner_on_progress", || {
        PLANNERS.write(planner, |settings| {
            (settings.on_progress, settings.user) = (callback, user.expose_provenance());
            Ok(())
        })
    })
}

fn set(
    call: &str,
    planner: *mut cuesim_planner,
    change: impl FnOnce(&mut Planner) -> Fallible<&mut Planner>,
) -> cuesim_status {
    guard(call, || {
        PLANNERS.write(planner, |settings| change(&mut settings.planner).map(drop))
    })
}

impl From<PlanError> for Failure {
    fn from(error: PlanError) -> Self {
        let status = match error {
            PlanError::Threads(_) => CUESIM_ERROR_EXHAUSTED,
            PlanError::Pins(_) => CUESIM_ERROR_INVALID_PLAN,
            _ => CUESIM_ERROR_ARGUMENT,
        };
        Self::new(status, error)
    }
}
