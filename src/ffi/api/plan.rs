//! Making, loading, saving and reading plans.

use std::sync::Arc;

use super::{
    plan_handle::{PLANS, cuesim_plan},
    planner::{Settings, cuesim_planner},
    scenario::{SCENARIOS, checked, cuesim_scenario, numbered, with_warnings},
};
use crate::ffi::boundary::{
    arguments::{Out, Text, TextBuffer, count, too_small, write_array, write_out},
    guard::guard,
    status::*,
};
use crate::{
    plan::{Draft, LoadError, Plan, SaveError, Status},
    scenario::{Decimal, TaskId},
};

/// The task runs.
pub const CUESIM_PLACED: i32 = 1;
/// This plan found no room for the task.
pub const CUESIM_DEFERRED: i32 = 2;
/// The task is proved to fit in no plan.
pub const CUESIM_INFEASIBLE: i32 = 3;

/// Plans a scenario. A task that does not fit is no error: the plan says so.
#[unsafe(no_mangle)]
pub extern "C" fn cuesim_plan_create(
    scenario: *const cuesim_scenario,
    planner: *const cuesim_planner,
    out: Out<*mut cuesim_plan>,
) -> cuesim_status {
    guard("cuesim_plan_create", || {
        write_out(out, || {
            let (scenario, settings) = (SCENARIOS.cloned(scenario)?, Settings::of(planner)?);
            PLANS.add((settings.planner).plan_with(scenario, |progress| settings.report(progress))?)
        })
    })
}

/// Reads a CSV plan that was made or edited elsewhere. One that breaks a rule of the scenario gives
/// `CUESIM_ERROR_INVALID_PLAN`.
#[unsafe(no_mangle)]
pub extern "C" fn cuesim_plan_load(
    scenario: *const cuesim_scenario,
    path: Text,
    out: Out<*mut cuesim_plan>,
) -> cuesim_status {
    guard("cuesim_plan_load", || {
        write_out(out, || {
            let scenario = SCENARIOS.cloned(scenario)?;
            let (plan, warnings) =
                with_warnings(|warn| Ok(Plan::load_with(scenario, path.path()?, warn)?))?;
            PLANS.add(plan.with_warnings(warnings))
        })
    })
}

/// Reads a CSV plan that may break rules, and makes it valid. Its pinned rows stay, and as few other
/// tasks change as the search can manage. Pins that cannot all be kept give
/// `CUESIM_ERROR_INVALID_PLAN`.
#[unsafe(no_mangle)]
pub extern "C" fn cuesim_plan_mend(
    scenario: *const cuesim_scenario,
    path: Text,
    planner: *const cuesim_planner,
    out: Out<*mut cuesim_plan>,
) -> cuesim_status {
    guard("cuesim_plan_mend", || {
        write_out(out, || {
            let (scenario, settings) = (SCENARIOS.cloned(scenario)?, Settings::of(planner)?);
            let (plan, warnings) = with_warnings(|warn| {
                let draft = Draft::load_with(scenario, path.path()?, warn)?;
                Ok((settings.planner).mend_with(&draft, |progress| settings.report(progress))?)
            })?;
            PLANS.add(plan.with_warnings(warnings))
        })
    })
}

/// What the plan's file may not have meant, a line for each doubt. Examples are `1.100` among
/// semicolons, and a row that mending passed over. The text is for people, and is empty if all is
/// well or the plan has no file.
#[unsafe(no_mangle)]
pub extern "C" fn cuesim_plan_warnings(
    plan: *const cuesim_plan,
    buffer: TextBuffer,
    capacity: i64,
    length: Out<i64>,
) -> cuesim_status {
    inspect("cuesim_plan_warnings", plan, |plan| {
        buffer.write(capacity, length, plan.warnings())
    })
}

/// Writes the plan as CSV. The file is replaced whole or not at all.
#[unsafe(no_mangle)]
pub extern "C" fn cuesim_plan_save(plan: *const cuesim_plan, path: Text) -> cuesim_status {
    inspect(
        "cuesim_plan_save",
        plan,
        |plan| Ok(plan.save(path.path()?)?),
    )
}

/// Writes the plan as CSV, with starts and ends as ISO 8601 dates in UTC. The scenario's epoch must
/// have a date.
#[unsafe(no_mangle)]
pub extern "C" fn cuesim_plan_save_with_dates(
    plan: *const cuesim_plan,
    path: Text,
) -> cuesim_status {
    inspect("cuesim_plan_save_with_dates", plan, |plan| {
        let status = match plan.scenario().date {
            Some(_) => CUESIM_ERROR_IO,
            None => CUESIM_ERROR_STATE,
        };
        (plan.save_with_dates(path.path()?)).map_err(|error| Failure::new(status, error))
    })
}

/// Frees a plan. NULL is allowed.
#[unsafe(no_mangle)]
pub extern "C" fn cuesim_plan_free(plan: *mut cuesim_plan) -> cuesim_status {
    guard("cuesim_plan_free", || PLANS.free(plan))
}

/// A new handle to the scenario that was planned, which the caller frees.
#[unsafe(no_mangle)]
pub extern "C" fn cuesim_plan_scenario(
    plan: *const cuesim_plan,
    out: Out<*mut cuesim_scenario>,
) -> cuesim_status {
    inspect("cuesim_plan_scenario", plan, |plan| {
        write_out(out, || SCENARIOS.add(Arc::clone(plan.scenario())))
    })
}

/// What a plan achieves. Plans rank by how little their stores are out of range, then by mandatory
/// tasks placed, then value, then tasks placed, then the earlier makespan.
#[repr(C)]
pub struct cuesim_figures {
    /// What the placed tasks earn.
    pub value: f64,
    /// No plan has a greater value.
    pub value_bound: f64,
    /// When the last task ends.
    pub makespan: f64,
    /// No plan as good in all else ends sooner. It is -1 unless all that can fit is placed in full.
    pub makespan_bound: f64,
    /// How far the plan is from its bound, from 0 to 1: in makespan if that has one, else in value.
    pub gap: f64,
    /// The step of the grid on which time was planned.
    pub grid_step: f64,
    /// The effort that gives this plan again, or -1 if no search made it.
    pub effort: i64,
    pub mandatory_placed: i32,
    pub mandatory_total: i32,
    pub tasks_placed: i32,
    pub tasks_total: i32,
    pub tasks_infeasible: i32,
    /// 1 if it is proved that no plan ranks higher.
    pub optimal: i32,
    /// 1 if some of the scenario's times had to be rounded to the grid.
    pub rounded: i32,
    /// No plan places more mandatory tasks. If this one places as many, the rest are proved out.
    pub mandatory_bound: i64,
    /// How many tasks differ from the plan that it was made from. It is -1 unless it was mended, or
    /// made with pinned rows or a change cost.
    pub tasks_changed: i64,
    pub reserved: [i64; 2],
}

/// The plan's figures and bounds.
#[unsafe(no_mangle)]
pub extern "C" fn cuesim_plan_summary(
    plan: *const cuesim_plan,
    out: Out<cuesim_figures>,
) -> cuesim_status {
    inspect("cuesim_plan_summary", plan, |plan| {
        write_out(out, || {
            let summary = plan.summary();
            Ok(cuesim_figures {
                value: summary.value,
                value_bound: summary.value_bound,
                makespan: summary.makespan.to_f64(),
                makespan_bound: summary.makespan_bound.map_or(-1.0, Decimal::to_f64),
                gap: summary.gap,
                grid_step: summary.grid_step.to_f64(),
                effort: summary.effort.map_or(-1, |effort| effort as i64),
                mandatory_placed: summary.mandatory_placed as i32,
                mandatory_total: summary.mandatory_total as i32,
                tasks_placed: summary.tasks_placed as i32,
                tasks_total: summary.tasks_total as i32,
                tasks_infeasible: summary.tasks_infeasible as i32,
                optimal: summary.optimal.into(),
                rounded: summary.rounded.into(),
                mandatory_bound: summary.mandatory_bound as i64,
                tasks_changed: summary.tasks_changed.map_or(-1, |count| count as i64),
                reserved: [0; 2],
            })
        })
    })
}

/// The summary as a few lines for a person to read.
#[unsafe(no_mangle)]
pub extern "C" fn cuesim_plan_summary_text(
    plan: *const cuesim_plan,
    buffer: TextBuffer,
    capacity: i64,
    length: Out<i64>,
) -> cuesim_status {
    inspect("cuesim_plan_summary_text", plan, |plan| {
        buffer.write(capacity, length, &plan.summary().to_string())
    })
}

/// A span in which a store is below its floor or above its capacity.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct cuesim_excursion {
    /// When the level passes its limit, rounded down.
    pub start: f64,
    /// When it is back, rounded up. If it never is, the horizon, or else when the last flow or task ends.
    pub end: f64,
    /// The level that is farthest from the limit.
    pub worst: f64,
    pub store: i32,
    pub reserved: [i32; 3],
}

/// Where and when the plan leaves stores out of range, in the order of time. That is no error: flows
/// that no task makes may allow nothing better. A plan that keeps every rule has none.
///
/// # Safety
/// `excursions` is NULL, or has room for `capacity` items.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cuesim_plan_out_of_range(
    plan: *const cuesim_plan,
    excursions: *mut cuesim_excursion,
    capacity: i64,
    length: Out<i64>,
) -> cuesim_status {
    inspect("cuesim_plan_out_of_range", plan, |plan| {
        let all = plan
            .summary()
            .out_of_range
            .iter()
            .map(|it| cuesim_excursion {
                start: it.from.to_f64(),
                end: it.to.to_f64(),
                worst: it.worst.to_f64(),
                store: numbered(it.store),
                reserved: [0; 3],
            });
        // SAFETY: the caller gives the room.
        unsafe { write_array(excursions, capacity, length, &Vec::from_iter(all)) }
    })
}

/// The sum of demand times length over a resource's holds, setup and teardown included, and that
/// as a share of what was available until the plan ends. Either output may be NULL.
#[unsafe(no_mangle)]
pub extern "C" fn cuesim_plan_resource_use(
    plan: *const cuesim_plan,
    resource: i32,
    held: Out<f64>,
    share: Out<f64>,
) -> cuesim_status {
    inspect("cuesim_plan_resource_use", plan, |plan| {
        let resource = checked(&plan.scenario().resources, resource)?;
        let used = &plan.summary().resources[resource.index()];
        held.write(used.held);
        share.write(used.share);
        Ok(())
    })
}

/// What a plan says of one task. Unless it is placed, its times and option are 0.
#[repr(C)]
pub struct cuesim_placement {
    /// After any setup.
    pub start: f64,
    /// Before any teardown.
    pub end: f64,
    /// `CUESIM_PLACED`, `CUESIM_DEFERRED` or `CUESIM_INFEASIBLE`.
    pub status: i32,
    /// The chosen option, or 0 if the task has none.
    pub option: i32,
    /// 1 if the plan file pins its row.
    pub pinned: i64,
    pub reserved: [i64; 1],
}

impl cuesim_placement {
    fn of(plan: &Plan, task: TaskId) -> Self {
        let placement = plan.placement(task);
        Self {
            start: placement.map_or(0.0, |it| it.start.to_f64()),
            end: placement.map_or(0.0, |it| it.end.to_f64()),
            status: match plan.status(task) {
                Status::Placed => CUESIM_PLACED,
                Status::Deferred => CUESIM_DEFERRED,
                Status::Infeasible => CUESIM_INFEASIBLE,
            },
            option: placement.and_then(|it| it.option).map_or(0, numbered),
            pinned: plan.is_pinned(task).into(),
            reserved: [0; 1],
        }
    }
}

/// What became of a task.
#[unsafe(no_mangle)]
pub extern "C" fn cuesim_plan_placement(
    plan: *const cuesim_plan,
    task: i32,
    out: Out<cuesim_placement>,
) -> cuesim_status {
    inspect("cuesim_plan_placement", plan, |plan| {
        let task = checked(&plan.scenario().tasks, task)?;
        write_out(out, || Ok(cuesim_placement::of(plan, task)))
    })
}

/// Why a task is not placed. For one that is, the text is empty.
#[unsafe(no_mangle)]
pub extern "C" fn cuesim_plan_reason(
    plan: *const cuesim_plan,
    task: i32,
    buffer: TextBuffer,
    capacity: i64,
    length: Out<i64>,
) -> cuesim_status {
    inspect("cuesim_plan_reason", plan, |plan| {
        let reason = plan.reason(checked(&plan.scenario().tasks, task)?);
        buffer.write(capacity, length, reason.unwrap_or_default())
    })
}

/// Every task's placement, in the order of their ids, as columns with room for `capacity` rows.
/// Any column may be NULL; with all NULL and a capacity of 0, it asks only for the length.
///
/// # Safety
/// A column that is not NULL must have that room.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cuesim_plan_placements(
    plan: *const cuesim_plan,
    statuses: *mut i32,
    options: *mut i32,
    starts: *mut f64,
    ends: *mut f64,
    capacity: i64,
    length: Out<i64>,
) -> cuesim_status {
    inspect("cuesim_plan_placements", plan, |plan| {
        let (capacity, tasks) = (count(capacity, "capacity")?, plan.scenario().task_ids());
        length.required("length")?.write(tasks.len() as i64);
        if statuses.is_null() && options.is_null() && starts.is_null() && ends.is_null() {
            return Ok(());
        }
        if capacity < tasks.len() {
            return Err(too_small(capacity, tasks.len()));
        }
        for task in tasks {
            let (row, placement) = (task.index(), cuesim_placement::of(plan, task));
            // SAFETY: the row is within the capacity, as just checked.
            unsafe {
                write_cell(statuses, row, placement.status);
                write_cell(options, row, placement.option);
                write_cell(starts, row, placement.start);
                write_cell(ends, row, placement.end);
            }
        }
        Ok(())
    })
}

/// # Safety
/// `column` is NULL, or has that row.
unsafe fn write_cell<T>(column: *mut T, row: usize, value: T) {
    if !column.is_null() {
        // SAFETY: as the caller says.
        unsafe { column.add(row).write(value) };
    }
}

fn inspect(
    call: &str,
    plan: *const cuesim_plan,
    look: impl FnOnce(&Plan) -> Fallible,
) -> cuesim_status {
    guard(call, || PLANS.read(plan, look))
}

impl From<LoadError> for Failure {
    fn from(error: LoadError) -> Self {
        match error {
            LoadError::Unreadable(error) => error.into(),
            LoadError::Malformed { .. } => Self::new(CUESIM_ERROR_FORMAT, error),
            LoadError::Invalid { .. } => Self::new(CUESIM_ERROR_INVALID_PLAN, error),
        }
    }
}

impl From<SaveError> for Failure {
    fn from(error: SaveError) -> Self {
        Self::new(CUESIM_ERROR_IO, error)
    }
}
