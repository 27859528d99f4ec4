mod building;
mod expansion;
mod files;
mod numbers;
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

/// Every statement and every field, as the writer gives them.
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
