//! The format, and files that are damaged in every place.

use std::{fs, io, path::Path};

use super::{CheckpointError, envelope::Envelope};
use crate::{
    event::{Event, Timed},
    plan::Planner,
    report,
    scenario::{Scenario, TaskId},
    sim::{Message, Simulation},
    tables::{self, Table},
    trace::Kind,
};

/// What release 0.1.0 made of `sample`, which had no handler of teardowns. It must load for ever.
const VERSION_1: &[u8] = include_bytes!("version-1.cue");
/// What `sample` gave when version 2 was fixed.
const VERSION_2: &[u8] = include_bytes!("fixtures/version-2.cue");

/// A run half way, with something in every part of a checkpoint.
fn sample() -> Simulation {
    let text = "epoch 10\n time_limit 40\n resource r capacity 1\n store s capacity 9
        task a duration 4\n require a r 1 teardown 1\n change a s 2 at start
        task b duration 3\n option b o\n option_require b o r 1\n precedence a b
        task c duration 1\n require c r 2";
    let plan = Planner::default()
        .effort(0)
        .plan(Scenario::parse(text).unwrap());
    let mut simulation = Simulation::with_plan(&plan.unwrap(), 7).unwrap();
    let bell = simulation.add_component("bell").unwrap();
    simulation.add_alarm(bell, 5, 0.0, 12.5).unwrap();
    let cancelled = simulation.emit(Message::to(bell), 1.0).unwrap();
    simulation.cancel(cancelled).unwrap();
    simulation
        .trace_mut()
        .filter(Some(Kind::Warning), "no *", false);
    simulation.next_step(2.0, 99.0).unwrap();
    simulation.advance_to(12.0).unwrap();
    simulation.extend_task(TaskId(0), 0.5, "slow").unwrap();
    simulation.add_tasks("task d duration 2").unwrap();
    simulation.set_checkpoint_data(b"the host's");
    simulation.on_task_teardown(|_, _, _| Ok(())).unwrap();
    {
        let state = &mut *simulation.state();
        let (engine, processes) = (&mut state.engine, &mut state.processes);
        let draw = state.streams.named("noise").unit();
        state
            .trace
            .record(12.0, Kind::Observation, "draw", draw)
            .unwrap();
        engine.types.set_name(3, "ping").unwrap();
        let mut event = || Event {
            kind: 3,
            target: bell,
            payload: engine.buffers.copy(b"payload").unwrap(),
            ..Event::default()
        };
        let (sent, item, time) = (event(), event(), engine.now());
        let id = engine.schedule(time, sent).unwrap();
        processes.add_pool(engine, "crew", 2).unwrap();
        let queue = processes.add_queue(engine, "inbox", 4).unwrap();
        processes.put(
            engine,
            queue,
            1,
            Timed {
                time,
                id,
                event: item,
            },
        );
    }
    simulation
}

#[test]
fn version_1_goes_on_as_it_always_did() {
    let mut simulation = Simulation::unpack(VERSION_1).unwrap();
    assert_eq!(&*simulation.checkpoint_data(), b"the host's");
    let outcome = simulation.run().unwrap();
    assert_eq!((outcome.time, outcome.executed), (37.5, 9));
    let mut stream = crate::random::Streams::new(7).named("noise").clone();
    stream.unit();
    assert_eq!(simulation.state().streams.named("noise"), &stream);
    let trace = simulation.trace();
    let ends = trace.records().filter(|record| record.kind() == Kind::End);
    let ends: Vec<_> = ends.map(|end| (end.label(), end.time())).collect();
    assert_eq!(ends, [("d", 14.0), ("a", 14.5), ("b", 18.5)]);
}

#[test]
fn version_1_keeps_its_digest_and_all_else_through_version_2() {
    let mut simulation = Simulation::unpack(VERSION_1).unwrap();
    let copy = Simulation::unpack(&simulation.pack().unwrap()).unwrap();
    assert_eq!(
        [simulation.digest(), copy.digest()],
        [7207900538436507903; 2]
    );
    assert!(simulation.trace().records().eq(copy.trace().records()));
    assert_eq!(copy.summary("draw").unwrap().count(), 1);
}

/// Release 0.1.0 streamed the numbers up to 400, and saved at 300.
#[test]
fn version_1_goes_on_with_the_trace_that_is_near_it() {
    let whole = include_str!("fixtures/streamed.csv");
    for (checkpoint, trace) in [("", ""), ("", "0.1.0"), ("saved", ""), ("saved", "0.1.0")] {
        let folder = tempfile::tempdir().unwrap();
        let [checkpoint, trace] = [checkpoint, trace].map(|it| folder.path().join(it));
        for folder in [&checkpoint, &trace] {
            fs::create_dir_all(folder).unwrap();
        }
        let (checkpoint, trace) = (checkpoint.join("a.cue"), trace.join("streamed.csv"));
        fs::write(&checkpoint, include_bytes!("fixtures/streamed.cue")).unwrap();
        fs::write(&trace, &whole[..whole.len() - 100]).unwrap();
        let mut simulation = Simulation::load(&checkpoint).unwrap();
        assert_eq!(simulation.digest(), 16185767582891411570);
        for n in (300..400).map(f64::from) {
            simulation.advance_to(n).unwrap();
            simulation.observe("n", n).unwrap();
        }
        drop(simulation);
        assert_eq!(fs::read_to_string(trace).unwrap(), whole);
    }
}

/// If this fails, a struct of `snapshot` has changed: put what is new in a section of its own.
#[test]
fn version_2_is_written_back_byte_for_byte() {
    let mut simulation = Simulation::unpack(VERSION_2).unwrap();
    assert_eq!(simulation.pack().unwrap(), VERSION_2);
    assert_eq!(simulation.run().unwrap().executed, 10);
}

/// It has every cause, every kind of change and every kind of entry, whose numbers must stay.
#[test]
fn stored_history_gives_the_changes_that_it_always_did() {
    let simulation = Simulation::unpack(include_bytes!("fixtures/history.cue")).unwrap();
    let expected = include_str!("fixtures/history.csv");
    assert_eq!(simulation.table_text(Table::Changes), expected);
}

#[test]
fn unknown_section_is_passed_over_or_refused_as_its_tag_says() {
    let with = |tag: &[u8; 4]| {
        let body = Envelope::open(VERSION_2).unwrap().body;
        let body = [tag.as_slice(), &3_u64.to_le_bytes(), b"new", body].concat();
        Simulation::unpack(&Envelope::new(&body, &[]).to_bytes())
    };
    let digest = Simulation::unpack(VERSION_2).unwrap().digest();
    assert_eq!(with(b"note").unwrap().digest(), digest);
    assert!(matches!(with(b"NEXT"), Err(CheckpointError::NewerSection(tag)) if tag == "NEXT"));
    assert!(matches!(with(b"ENGN"), Err(CheckpointError::Unsound(_))));
}

#[test]
fn checkpoint_grows_with_the_overruns_and_not_with_the_moves() {
    let [small, large] = [25, 100].map(|count| {
        let tasks = (0..count).map(|it| format!("task t{it} duration 1\n require t{it} r 1\n"));
        let text = format!("resource r capacity 1\n{}", String::from_iter(tasks));
        let plan = Planner::default()
            .effort(0)
            .plan(Scenario::parse(&text).unwrap());
        let mut simulation = Simulation::with_plan(&plan.unwrap(), 7).unwrap();
        simulation.trace_mut().set_recording(false);
        for turn in 0..count {
            simulation.advance_to(1.5 * turn as f64 + 0.25).unwrap();
            let task = simulation.running_tasks()[0];
            simulation.extend_task(task, 0.5, "").unwrap();
        }
        let bytes = simulation.pack().unwrap();
        let copy = Simulation::unpack(&bytes).unwrap();
        assert_eq!(copy.trace().labels().len(), count * (count + 3) / 2);
        bytes.len()
    });
    assert!(large < 5 * small, "{small} and {large} bytes");
}

#[test]
fn every_cut_and_every_flipped_bit_is_refused() {
    let good = sample().pack().unwrap();
    for place in 0..good.len() {
        let cut = Simulation::unpack(&good[..place]);
        assert!(matches!(cut, Err(CheckpointError::Cut)));
        let mut flipped = good.clone();
        flipped[place] ^= 1 << (place % 8);
        assert!(Simulation::unpack(&flipped).is_err());
    }
}

/// Loads `VERSION_1` with the last `old` in it replaced, under a checksum that fits.
fn forged(old: &str, new: &str) -> Result<Simulation, CheckpointError> {
    let envelope = Envelope::open(VERSION_1).unwrap();
    let body = envelope.body;
    let place = memchr::memmem::rfind(body, old.as_bytes()).unwrap();
    let body = &[&body[..place], new.as_bytes(), &body[place + old.len()..]].concat();
    Simulation::unpack(&Envelope { body, ..envelope }.to_bytes())
}

#[test]
fn clock_times_prevail_over_forged_exact_ones() {
    let mut simulation = forged("\x034.5", "\x030.5").unwrap();
    simulation.replan(Planner::default().effort(0)).unwrap();
    simulation.run().unwrap();
    let trace = simulation.trace();
    let mut ends = trace.records().filter(|record| record.kind() == Kind::End);
    assert_eq!(ends.find(|end| end.label() == "a").unwrap().time(), 14.5);
}

#[test]
fn timeline_that_contradicts_itself_is_refused() {
    let forgeries = [
        // The running task starts after the present.
        ["\x010\x034.5", "\x013\x034.5"],
        ["epoch 10", "epoch 13"],
        // A waiting task follows one that is unplaced, or one that ends later.
        ["precedence a b", "precedence c b"],
        ["precedence a b", "precedence a d"],
    ];
    for [old, new] in forgeries {
        let result = forged(old, new);
        assert!(matches!(result, Err(CheckpointError::Unsound("timeline"))));
    }
}

/// Does what a host might with a checkpoint that was accepted. Any of it may be refused.
/// Gives whether its JSON, its report and its changes could be written.
fn exercise(mut simulation: Simulation) -> bool {
    simulation.set_event_limit(simulation.executed() + 30);
    for task in simulation.running_tasks() {
        let _ = simulation.extend_task(task, 1.0, "");
    }
    let _ = simulation.replan(Planner::default().effort(0));
    let _ = simulation.next_step(2.0, f64::INFINITY);
    simulation.run().unwrap();
    let _ = simulation.summary("draw");
    simulation
        .state()
        .streams
        .named("noise")
        .integer(0, 2)
        .unwrap();
    simulation.plan().summary();
    simulation.try_clone().unwrap();
    let (state, nowhere) = (simulation.state(), Path::new("nowhere"));
    let json = (state.trace).write_json(&mut io::sink(), nowhere, &state.layout());
    let html = report::write_page(&state, &mut io::sink(), nowhere);
    let changes = tables::write(&state, Table::Changes, &mut io::sink(), nowhere);
    json.is_ok() && html.is_ok() && changes.is_ok()
}

#[test]
fn forged_checksum_lets_nothing_harmful_in() {
    let good = sample().pack().unwrap();
    let body = Envelope::open(&good).unwrap().body;
    let huge = [0xff, 0xff, 0xff, 0xff, 0xff, 0xff, 0xff, 0xff, 0x7f];
    let (mut accepted, mut refused, mut written) = (0, 0, 0);
    for (place, &byte) in body.iter().enumerate() {
        let forgeries: [&[u8]; 3] = [&[byte ^ 1], &[0x7f], &huge];
        for forgery in forgeries.into_iter().filter(|it| **it != [byte]) {
            let forged = [&body[..place], forgery, &body[place + 1..]].concat();
            match Simulation::unpack(&Envelope::new(&forged, &[]).to_bytes()) {
                Ok(simulation) => {
                    written += usize::from(exercise(simulation));
                    accepted += 1;
                }
                Err(_) => refused += 1,
            }
        }
    }
    assert!(written > 100 && refused > accepted);
}
