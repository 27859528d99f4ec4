//! The planner against a slow, obvious oracle, and against cases with known answers.

mod answers;
mod checker;
mod control;
mod edit_properties;
mod edits;
mod files;
mod links;
mod physics;
mod properties;
mod reasons;
mod routes;
mod rule_properties;
mod shapes;

use super::{LoadError, Plan, Planner, check};
use crate::scenario::Scenario;

fn scenario(text: &str) -> Scenario {
    Scenario::parse(text).unwrap_or_else(|error| panic!("{error}\n{text}"))
}

/// A plan that the checker has accepted.
fn planned(planner: &Planner, text: &str) -> Plan {
    let plan = planner.plan(scenario(text)).unwrap();
    let placements: Vec<_> = plan.outcomes().iter().map(|o| o.placement()).collect();
    assert_eq!(check::faults(plan.scenario(), &placements), [], "{text}");
    plan
}

fn with_effort(effort: u64, text: &str) -> Plan {
    planned(Planner::default().effort(effort), text)
}

fn load(text: &str, bytes: impl AsRef<[u8]>) -> Result<Plan, LoadError> {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, bytes).unwrap();
    Plan::load(scenario(text), &file)
}

fn csv(plan: &Plan) -> String {
    let mut bytes = Vec::new();
    plan.write(&mut bytes).unwrap();
    String::from_utf8(bytes).unwrap()
}

/// The plan file's rows, without its header.
fn rows(plan: &Plan) -> Vec<String> {
    csv(plan).lines().skip(1).map(String::from).collect()
}
