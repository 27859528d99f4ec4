//! Each resource's load and each store's level over a whole run, from the planner's own profiles.

use super::rounding::RunSurvey;
use super::run::Run;
use super::standing::Standing;
use crate::plan::grid::Grid;
use crate::plan::time::{DAWN, Profile, Step};
use crate::scenario::{Decimal, Scenario};

/// A step function of time.
#[derive(Debug, PartialEq)]
pub(crate) struct Curve {
    pub initial: Decimal,
    /// Each time at which it changes, and its value from then on.
    pub steps: Vec<(Decimal, Decimal)>,
}

#[derive(Debug, PartialEq)]
pub(crate) struct Usage {
    /// By resource, setups and teardowns included.
    pub loads: Vec<Curve>,
    /// By store.
    pub levels: Vec<Curve>,
}

impl Usage {
    /// Under all that is executed or planned. `standings` has an entry for each task.
    pub fn of(scenario: &Scenario, standings: &[Standing]) -> Self {
        let survey = RunSurvey::of(scenario, standings);
        let [time, _] = survey.time_grids(Decimal::ZERO);
        let run = Run::new(scenario, survey.surveys.grids_with(time), standings);
        let (grids, states) = (&run.compiled.grids, run.contents.states());
        let curve = |steps: Vec<Step>, grid: &Grid| {
            let changes = steps.windows(2).filter(|two| two[0].value != two[1].value);
            let exact = |two: &[Step]| (time.decimal(two[1].time), grid.decimal(two[1].value));
            Curve {
                initial: grid.decimal(steps[0].value),
                steps: changes.map(exact).collect(),
            }
        };
        let profiles = (run.compiled.problem.resources().iter()).zip(&states.cumulative.free);
        let loads = profiles.map(|(capacity, free)| difference(capacity, free));
        let levels = (states.reservoir.levels.iter()).map(|it| it.steps_from(DAWN).collect());
        Self {
            loads: loads
                .zip(&grids.resources)
                .map(|(it, grid)| curve(it, grid))
                .collect(),
            levels: levels
                .zip(&grids.stores)
                .map(|(it, grid)| curve(it, grid))
                .collect(),
        }
    }
}

fn difference(first: &Profile, second: &Profile) -> Vec<Step> {
    let steps = first.steps_from(DAWN).chain(second.steps_from(DAWN));
    let mut times: Vec<_> = steps.map(|step| step.time).collect();
    times.sort_unstable();
    times.dedup();
    let step = |time| Step {
        time,
        value: first.at(time) - second.at(time),
    };
    times.into_iter().map(step).collect()
}
