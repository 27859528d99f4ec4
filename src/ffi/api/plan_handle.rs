//! The handles of plans, which planners take as well as make.

use crate::ffi::boundary::handle::{Kind, Registry};
use crate::plan::Plan;

/// Which tasks run, how and when, and why the others do not. A plan never changes, and threads may
/// share one. Its times are in seconds from the epoch.
pub struct cuesim_plan;

pub(super) static PLANS: Registry<cuesim_plan, Plan> = Registry::new(Kind::Plan);
