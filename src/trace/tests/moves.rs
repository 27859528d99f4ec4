//! The journal of moves, against a trace that formats and interns every label.

use proptest::prelude::*;
use rand::{RngExt, SeedableRng, seq::IndexedRandom};
use rand_xoshiro::Xoshiro256PlusPlus;

use super::*;
use crate::{event::Time, scenario::TaskId};

fn decimal(text: &str) -> Decimal {
    text.parse().unwrap()
}

fn moved(epoch: Decimal, old: [Decimal; 2], new: [Decimal; 2]) -> Effect<'static> {
    let times = new.map(|it| Time::new(epoch.sum_to_f64(it)).unwrap());
    Effect::Moved { old, new, times }
}

fn plain_label(change: &Change, why: &str) -> (Kind, String) {
    let (verb, [start, end]) = match change.effect {
        Effect::Moved { times, .. } => ("moved", times),
        Effect::Placed { times } => ("placed", times),
        Effect::Dropped { reason, .. } => {
            return (
                Kind::Warning,
                format!("{} dropped: {why}; {reason}", change.name),
            );
        }
    };
    let what = format!("{} {verb} to run from {start} to {end}", change.name);
    match why {
        "" => (Kind::State, what),
        _ => (Kind::State, format!("{what}: {why}")),
    }
}

const NAMES: [&str; 8] = [
    "a",
    "b",
    "=c",
    "d, \"e\"",
    "f moved",
    "a: b",
    "é",
    "a moved to run from 1 to 2: x",
];
const CAUSES: [&str; 6] = [
    "a was extended",
    "replanned",
    "replanned",
    "",
    "x: y",
    "x moved to run from 1 to 2",
];
const EPOCHS: [&str; 6] = ["0", "0", "0.1", "1500000000.123456789", "1e-20", "1e22"];
const UNITS: [&str; 7] = [
    "1",
    "0.5",
    "0.1",
    "1e-9",
    "0.333333333333333333",
    "1e-30",
    "1e15",
];
const PATTERNS: [&str; 5] = ["*", "a*", "b moved to run from 1*", "f moved moved*", "n"];

/// A trace and its oracle, which are given the same random history.
struct Pair {
    /// The trace, then the oracle.
    traces: [Trace; 2],
    saved: Option<[Trace; 2]>,
    folder: tempfile::TempDir,
    rng: Xoshiro256PlusPlus,
    now: f64,
    epoch: Decimal,
    unit: Decimal,
    runs: Vec<[Decimal; 2]>,
}

impl Pair {
    fn new(seed: u64) -> Self {
        let mut rng = Xoshiro256PlusPlus::seed_from_u64(seed);
        let epoch = decimal(EPOCHS.choose(&mut rng).unwrap());
        let unit = decimal(UNITS.choose(&mut rng).unwrap());
        let run = |_| {
            let start = (0..rng.random_range(0..4)).fold(Decimal::ZERO, |sum, _| sum.plus(unit));
            [start, start.plus(unit)]
        };
        Self {
            runs: NAMES.map(run).into(),
            traces: Default::default(),
            saved: None,
            folder: tempfile::tempdir().unwrap(),
            rng,
            now: 0.0,
            epoch,
            unit,
        }
    }

    fn pick<'a>(&mut self, among: &[&'a str]) -> &'a str {
        among.choose(&mut self.rng).unwrap()
    }

    /// Does the same to both, which must answer alike.
    fn both<T: PartialEq + std::fmt::Debug>(&mut self, act: impl FnMut(&mut Trace) -> T) {
        let [ours, theirs] = self.traces.each_mut().map(act);
        assert_eq!(ours, theirs);
    }

    /// Mostly one unit either way, so that tasks often come back to where they have been.
    fn shift(&mut self) -> Decimal {
        match self.rng.random_range(0..40) {
            0 => decimal(self.pick(&UNITS)),
            1..4 => Decimal::ZERO,
            4..22 => self.unit,
            _ => Decimal::ZERO.minus(self.unit),
        }
    }

    fn change(&mut self, index: usize, shift: Decimal) -> Change<'static> {
        let shifts = match self.rng.random_ratio(1, 8) {
            true => [self.shift(), self.shift()],
            false => [shift; 2],
        };
        let old = self.runs[index];
        let new = [0, 1].map(|edge| old[edge].plus(shifts[edge]).max(Decimal::ZERO));
        self.runs[index] = new;
        let times = new.map(|it| Time::new(self.epoch.sum_to_f64(it)).unwrap());
        let effect = match self.rng.random_range(0..30) {
            0 => Effect::Placed { times },
            1 => Effect::Dropped {
                reason: self.pick(&CAUSES),
                is_mandatory: false,
            },
            2 => {
                let times = [Time::new(self.now).unwrap(), times[1]];
                Effect::Moved { old, new, times }
            }
            _ => moved(self.epoch, old, new),
        };
        let (task, name) = (TaskId(index as u32), NAMES[index]);
        Change { task, name, effect }
    }

    fn repair(&mut self) {
        let (why, shift) = (self.pick(&CAUSES), self.shift());
        let count = NAMES.len() - usize::from(self.rng.random_ratio(9, 10));
        let mut tasks: Vec<_> = (0..count).filter(|_| self.rng.random_ratio(2, 3)).collect();
        if self.rng.random_ratio(1, 20) {
            tasks.extend(tasks.clone());
        }
        let changes: Vec<_> = tasks.iter().map(|&it| self.change(it, shift)).collect();
        if let Some(change) = changes.first().filter(|_| self.rng.random_ratio(1, 8)) {
            self.observe(&plain_label(change, why).1);
        }
        let [trace, oracle] = &mut self.traces;
        trace.record_changes(self.now, self.epoch, why, &changes);
        for change in &changes {
            let (kind, label) = plain_label(change, why);
            oracle.add(self.now, kind, &label, f64::from(change.task.0 + 1));
        }
    }

    fn observe(&mut self, label: &str) {
        let kind = *Kind::ALL[2..].choose(&mut self.rng).unwrap();
        let time = (self.now + f64::from(self.rng.random_range(-2..2))).max(0.0);
        let value = self.rng.random_range(0..9).into();
        self.both(|trace| trace.record(time, kind, label, value).unwrap());
    }

    fn known_label(&mut self) -> String {
        let labels: Vec<_> = self.traces[1].labels().collect();
        labels.choose(&mut self.rng).map_or("n", |it| it).to_owned()
    }

    fn step(&mut self) {
        self.now += f64::from(self.rng.random_range(0..2));
        let label = self.known_label();
        match self.rng.random_range(0..100) {
            0..55 => self.repair(),
            55..70 => self.observe(&label),
            70..73 => self.observe(&label.replacen(" from ", " from 0", 1)),
            73..75 => {
                let (pattern, keep) = (
                    self.pick(&[&PATTERNS[..], &[&label]].concat()),
                    self.rng.random(),
                );
                let kind = self.rng.random::<bool>().then_some(Kind::State);
                self.both(|trace| trace.filter(kind, pattern, keep));
            }
            75..77 => {
                let on = self.rng.random_ratio(2, 3);
                self.both(|trace| trace.set_recording(on));
            }
            77..84 => {
                let time = (self.now + f64::from(self.rng.random_range(-4..3))).max(0.0);
                self.both(|trace| trace.set_warm_up(time).is_ok());
            }
            84 => {
                for (trace, name) in self.traces.iter_mut().zip(["trace.csv", "oracle.csv"]) {
                    trace.stream_to(self.folder.path().join(name)).unwrap();
                }
            }
            85..88 => self.both(|trace| trace.flush().unwrap()),
            88..91 => self.saved = Some(self.traces.clone()),
            91..93 => {
                for (trace, past) in self.traces.iter_mut().zip(self.saved.iter().flatten()) {
                    trace.rewind(past.clone()).unwrap();
                }
            }
            93..97 => self.both(|trace| *trace = restored(trace)),
            _ => self.compare(),
        }
    }

    fn compare(&mut self) {
        let (until, count) = (self.now + 3.0, self.traces[1].labels().len());
        let ids: Vec<_> = (0..20).map(|_| self.rng.random_range(0..=count)).collect();
        self.both(|trace| {
            Vec::from_iter(ids.iter().map(|&id| trace.label_at(id).map(String::from)))
        });
        self.both(|trace| Vec::from_iter(trace.labels().map(String::from)));
        self.both(|trace| Vec::from_iter(trace.records().map(|it| it.to_string())));
        self.both(|trace| Vec::from_iter(trace.labels().map(|it| trace.summary(it, until).ok())));
        self.both(|trace| trace.read_back().unwrap().labels().len());
        for by_time in [false, true] {
            self.both(|trace| {
                let entries = trace.entries(0..trace.len(), by_time).unwrap();
                Vec::from_iter(entries.iter().map(|entry| trace.label_id(entry.label)))
            });
        }
    }
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn journal_answers_as_if_every_label_were_text(seed: u64) {
        let mut pair = Pair::new(seed);
        (0..150).for_each(|_| pair.step());
        pair.compare();
        pair.both(|trace| trace.csv());
        pair.both(|trace| trace.exported("trace.json", &Layout::default()));
    }
}

/// Tasks of 10 s, back to back in chains that run side by side.
struct Chains {
    trace: Trace,
    names: Vec<String>,
    starts: Vec<i64>,
    /// The tasks of each chain, in order.
    chains: Vec<Vec<usize>>,
}

impl Chains {
    /// Neighbours' ids differ by `id_step`, which must have no factor in common with `tasks`.
    fn new(tasks: usize, chains: usize, id_step: usize) -> Self {
        let mut new = Self {
            trace: Trace::default(),
            names: (0..tasks).map(|task| format!("t{task}")).collect(),
            starts: vec![0; tasks],
            chains: vec![Vec::new(); chains],
        };
        for place in 0..tasks {
            let task = place * id_step % tasks;
            new.starts[task] = 100 * (place / chains) as i64 + (place % chains) as i64;
            new.chains[place % chains].push(task);
        }
        new
    }

    fn shift(&mut self, mut tasks: Vec<usize>, tenths: i64, why: &str) {
        tasks.sort_unstable();
        let (epoch, run) = (decimal("1500000000.1"), |start| {
            [start, start + 100].map(|it| Decimal::from_grid(it, 1))
        });
        let changes = tasks.iter().map(|&task| {
            let old = self.starts[task];
            self.starts[task] += tenths;
            Change {
                task: TaskId(task as u32),
                name: &self.names[task],
                effect: moved(epoch, run(old), run(old + tenths)),
            }
        });
        self.trace
            .record_changes(0.0, epoch, why, &Vec::from_iter(changes));
    }

    fn shift_all(&mut self, tenths: i64, why: &str) {
        self.shift(self.chains.concat(), tenths, why);
    }

    fn extend_each(&mut self) {
        for place in 0..self.chains[0].len() {
            for chain in self.chains.clone() {
                let why = format!("t{} was extended", chain[place]);
                self.shift(chain[place + 1..].to_vec(), 5, &why);
            }
        }
    }
}

/// After `prelude`, each task overruns. Four times the tasks make 16 times the moves.
fn assert_linear_size(chains: usize, id_step: usize, prelude: fn(&mut Chains)) {
    let [small, large] = [60, 240].map(|tasks| {
        let mut run = Chains::new(tasks, chains, id_step);
        run.trace.set_recording(false);
        prelude(&mut run);
        run.extend_each();
        assert!(run.trace.labels().len() >= tasks * (tasks / chains - 1) / 2);
        postcard::to_stdvec(&run.trace).unwrap().len()
    });
    assert!(
        large < 5 * small && large < 240 * 250,
        "{small} and {large} bytes"
    );
}

#[test]
fn overruns_along_a_chain_take_linear_space() {
    assert_linear_size(1, 1, |_| ());
}

#[test]
fn overruns_take_linear_space_when_ids_are_shuffled() {
    assert_linear_size(1, 37, |_| ());
}

#[test]
fn overruns_take_linear_space_when_chains_interleave() {
    assert_linear_size(3, 37, |_| ());
}

#[test]
fn overruns_take_linear_space_when_chains_first_moved_together() {
    assert_linear_size(3, 37, |run| run.shift_all(70, "the power is out"));
}

#[test]
fn overruns_take_linear_space_after_a_replan_has_moved_tasks_back() {
    assert_linear_size(1, 37, |run| {
        run.shift_all(10_000, "replanned");
        run.shift_all(-10_000, "replanned");
    });
}

#[test]
fn tasks_that_go_back_and_forth_cost_in_proportion_to_their_moves() {
    const REPLANS: usize = 400;
    let mut run = Chains::new(5, 1, 1);
    run.shift_all(10_000, "replanned");
    // Each replan lands between the last two.
    for turn in 0..REPLANS as i64 {
        run.shift_all((turn - 1000) * [1, -1][turn as usize % 2], "replanned");
    }
    assert_eq!(run.trace.labels().len(), 5 * (REPLANS + 1));
    assert!(journal::BATCHES_REPLAYED.get() < 5 * REPLANS);
}

#[test]
fn journal_that_contradicts_itself_or_the_scenario_is_refused() {
    let forgeries: [fn(&mut crate::snapshot::Moves); 9] = [
        |it| it.journal.tracks[0].task = 4,
        |it| it.journal.tracks[0].name = 3,
        |it| it.journal.tracks[0].batches[1] = 4,
        |it| it.journal.names.push(it.journal.names[0].clone()),
        |it| it.journal.causes[1] = it.journal.causes[0].clone(),
        |it| it.journal.batches[0].cause = 1,
        |it| it.journal.batches[0].runs[0].tracks[1] = 4,
        |it| it.journal.batches[0].time = f64::NAN,
        |it| it.before_texts.push(0),
    ];
    let mut run = Chains::new(4, 1, 1);
    run.extend_each();
    let stored = || run.trace.snapshot(None).unwrap();
    assert!(Trace::restore(stored(), 4, None).is_some());
    for forge in forgeries {
        let mut forged = stored();
        forge(forged.2.as_mut().unwrap());
        assert!(Trace::restore(forged, 4, None).is_none());
    }
}

#[test]
fn exports_and_reading_by_id_keep_no_text() {
    let mut run = Chains::new(4, 1, 1);
    run.extend_each();
    let (trace, label) = (
        run.trace,
        "t3 moved to run from 1500000031.6 to 1500000041.6: t2 was extended",
    );
    assert!(trace.csv().contains(label));
    assert!(
        trace
            .exported("trace.json", &Layout::default())
            .contains(label)
    );
    assert_eq!(trace.label_at(5).unwrap(), label);
    assert!(!format!("{trace:?}").contains(label));
    assert_eq!(trace.labels().last(), Some(label));
    assert!(format!("{trace:?}").contains(label));
}

#[test]
fn trace_without_moves_stores_no_journal() {
    let mut trace = Trace::default();
    trace.count_through(0..3);
    trace.record_changes(3.0, Decimal::ZERO, "replanned", &[]);
    assert!(trace.snapshot(None).unwrap().2.is_none());
}

#[test]
fn forged_journal_is_refused_or_harmless() {
    let mut run = Chains::new(4, 2, 3);
    run.shift_all(5, "replanned");
    run.extend_each();
    let label = run.trace.label_at(1).unwrap().into_owned();
    run.trace.add(1.0, Kind::State, &label, 7.0);
    run.trace.add(1.0, Kind::State, "n", 7.0);
    let good = postcard::to_stdvec(&run.trace).unwrap();
    let (mut accepted, mut refused) = (0, 0);
    for (place, &byte) in good.iter().enumerate() {
        let forgeries: [&[u8]; 5] = [
            &[byte ^ 1],
            &[0],
            &[0x7f],
            &[0xff, 0xff, 3],
            &[0xff, 0xff, 0xff, 0xff, 0xf],
        ];
        for forgery in forgeries {
            let forged = [&good[..place], forgery, &good[place + 1..]].concat();
            let Ok(trace) = postcard::from_bytes::<Trace>(&forged) else {
                refused += 1;
                continue;
            };
            accepted += 1;
            run.trace = trace;
            run.shift_all(0, "replanned");
            let labels: Vec<_> = run.trace.labels().map(String::from).collect();
            (labels.iter()).for_each(|label| run.trace.add(2.0, Kind::State, label, 1.0));
            let _ = run.trace.set_warm_up(0.5);
            assert!(restored(&run.trace).records().eq(run.trace.records()));
        }
    }
    assert!(accepted > 100 && refused > 100);
}

#[test]
fn journal_is_restored_without_visiting_its_moves_and_refused_beyond_the_last_id() {
    let with_tracks_and_batches = |count: u32| {
        let mut run = Chains::new(2, 1, 1);
        run.extend_each();
        let (trace, stream, mut moves, authors, _) = run.trace.snapshot(None).unwrap();
        let journal = &mut moves.as_mut().unwrap().journal;
        let (base, shift) = (journal.tracks[0].base, journal.batches[0].runs[0].shift);
        let (tracks, batches) = ([0, count], [0, count]);
        journal.names = Vec::from_iter((0..count).map(|it| (format!("t{it}").into(), [0.0, 1e10])));
        journal.tracks = Vec::from_iter((0..count).map(|task| crate::snapshot::Track {
            task,
            name: task,
            base,
            batches,
        }));
        journal.batches = Vec::from_iter((0..count).map(|_| crate::snapshot::Batch {
            time: 0.0,
            cause: 0,
            runs: vec![crate::snapshot::Run { tracks, shift }],
        }));
        Trace::restore((trace, stream, moves, authors, None), count as usize, None)
    };
    let trace = with_tracks_and_batches(40_000).unwrap();
    assert_eq!(
        trace.label_at(1_599_999_999).unwrap(),
        "t39999 moved to run from 1500020010.1 to 1500020020.1: t0 was extended"
    );
    assert!(with_tracks_and_batches(50_000).is_none());
}
