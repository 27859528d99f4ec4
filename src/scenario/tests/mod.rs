mod building;
mod expansion;
mod files;
mod numbers;
mod physics;
mod reading;
mod round_trip;
mod times;

use proptest::test_runner::{Config, RngSeed};

use super::{Decimal, ReadError, Scenario};

fn seeded() -> Config {
    Config {
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Config::default()
    }
}

fn number(text: &str) -> Decimal {
    text.parse().unwrap()
}

fn parse(text: &str) -> Scenario {
    Scenario::parse(text).unwrap_or_else(|error| panic!("{error}"))
}

/// Each error as `line:column: message`.
fn errors(result: Result<Scenario, ReadError>) -> Vec<String> {
    match result {
        Err(ReadError::Invalid { diagnostics, .. }) => {
            diagnostics.iter().map(ToString::to_string).collect()
        }
        other => panic!("expected errors in the text, got {other:?}"),
    }
}

/// Flows, states, motion, spacings and preferences, with every field, as the writer gives them.
const PHYSICS: &str = r#"horizon 9000

resource oven capacity 2 initial cold
resource_capacity oven 3 0 100.5
resource_capacity oven 0 50 inf
transition oven * "very hot" 30
transition oven cold * 12.5
resource mast capacity 1
motion mast speed 90/min acceleration 0.5 settle 4 by angle
resource crane capacity 1
motion crane speed 2
store cell capacity 100 initial 50 floor 20 clamp top
store_flow cell 300/h 0 3000
store_flow cell -1/d 10 inf
store disk capacity 32 initial 0 clamp bottom

task bake duration 60
task_priority bake -2
task_due bake 500 late 1/min early 0.25
require bake crane 1
require bake oven 1 setup 5 in "very hot"
flow bake cell -420/h
position bake crane 3 -4

task look duration 10
option look near priority 1.5
option_require look near mast 1
option_change look near disk 2 at end
option_flow look near disk 0.1
option_position look near mast 0 0 1 at -5
option_position look near mast 1 0 0 at 600
option look far duration 20 priority 0
option_require look far mast 1
position look mast 1 1 1

precedence bake look from start to end lag -30 max_lag -5
spacing look bake lag -inf max_lag 700
"#;

/// Every other statement and field.
const EVERYTHING: &str = r#"scenario night shift
epoch 1500000000.25
time_limit 1500086400
event_limit 5000
objective tasks

resource dish capacity 1
window dish 0 500
window dish 900 inf
outage dish 100 130.5
resource "main bus" capacity 80.25
store disk capacity 32 initial 4

task survey duration 90 min 45
task_window survey 10 400
task_priority survey 2.5
task_mandatory survey true
require survey "main bus" 30 setup 5
change survey disk 8 at start
attribute survey watts 1500
attribute survey target "M 31"
attribute survey code "007"

task send duration 60
change send disk -8 at end
option send fast duration 20
option_require send fast dish 1 setup 3 teardown 2
option_window send fast 900 1000
option send slow

precedence survey send lag 0.5 max_lag 700
"#;
