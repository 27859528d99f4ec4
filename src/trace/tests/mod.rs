mod export;
mod moves;
mod records;
mod stream;
mod summary;
mod tracking;

use std::{fs, path::Path};

use super::*;

impl Trace {
    fn add(&mut self, time: f64, kind: Kind, label: &str, value: f64) {
        let label = self.label(label);
        self.push(time, kind, label, value);
    }

    /// Observes each number at that time.
    fn count_through(&mut self, numbers: std::ops::Range<usize>) {
        numbers.for_each(|n| self.add(n as f64, Kind::Observation, "n", n as f64));
    }

    fn exported(&self, name: &str, layout: &Layout) -> String {
        let folder = tempfile::tempdir().unwrap();
        self.export(folder.path().join(name), layout).unwrap();
        fs::read_to_string(folder.path().join(name)).unwrap()
    }

    fn csv(&self) -> String {
        self.exported("trace.csv", &Layout::default())
    }
}

fn restored(trace: &Trace) -> Trace {
    postcard::from_bytes(&postcard::to_stdvec(trace).unwrap()).unwrap()
}

/// Property tests draw the same cases on every run.
fn seeded() -> proptest::test_runner::Config {
    proptest::test_runner::Config {
        cases: 64,
        rng_seed: proptest::test_runner::RngSeed::Fixed(1),
        failure_persistence: None,
        ..Default::default()
    }
}
