//! Levels that flow, and that the host measures.

use super::{begin, starts};
use crate::{
    scenario::{StoreId, TaskId},
    sim::Simulation,
    tables::Table,
    trace::Kind,
};

const STORE: StoreId = StoreId(0);

/// Three tasks in a row from 10, each of which takes 10 of the 50 above the floor.
const DAY: &str = "store cell capacity 100 initial 70 floor 20 clamp top
    task a duration 10\n task_window a 10 20\n flow a cell -1\n task_priority a 1
    task b duration 10\n task_window b 20 30\n flow b cell -1\n task_priority b 3
    task c duration 10\n task_window c 30 40\n flow c cell -1\n task_priority c 2\n";

fn measured(text: &str, time: f64, level: f64) -> Simulation {
    let mut simulation = begin(text);
    simulation.advance_to(time).unwrap();
    simulation.set_store_level(STORE, level, "").unwrap();
    simulation
}

fn warnings(simulation: &Simulation) -> Vec<String> {
    let trace = simulation.trace();
    let warnings = trace.records().filter(|it| it.kind() == Kind::Warning);
    warnings.map(|it| it.label().to_owned()).collect()
}

#[test]
fn task_has_flowed_for_exactly_as_long_as_it_ran() {
    let text = "epoch 7\n store disk capacity 500 initial 300\n task down duration 100
        flow down disk -1\n change down disk -50 at end";
    type Disturbance = fn(&Simulation);
    let cases: [(f64, Disturbance, f64); 3] = [
        (99.0, |it| it.fail_task(TaskId(0), "").unwrap(), 201.0),
        (2.0, |it| it.end_task(TaskId(0), "").unwrap(), 248.0),
        (2.0, |it| it.extend_task(TaskId(0), 0.5, "").unwrap(), 149.5),
    ];
    for (seconds, disturb, level) in cases {
        let mut simulation = begin(text);
        simulation.advance_by(seconds).unwrap();
        assert_eq!(simulation.store_level(STORE), 300.0 - seconds);
        disturb(&simulation);
        simulation.advance_by(1000.0).unwrap();
        assert_eq!(simulation.store_level(STORE), level);
    }
}

#[test]
fn level_is_exact_and_stops_at_its_clamp() {
    let mut simulation = begin(
        "store cell capacity 7 initial 6 clamp top\n store_flow cell 1/min 0 100
        task t duration 60\n task_window t 100 200\n flow t cell -420/h",
    );
    for (time, level) in [(30.0, 6.5), (90.0, 7.0), (130.0, 3.5), (160.0, 0.0)] {
        simulation.advance_to(time).unwrap();
        assert_eq!(simulation.store_level(STORE), level);
    }
    simulation.set_store_level(STORE, 9.0, "").unwrap();
    assert_eq!(simulation.store_level(STORE), 7.0);
}

#[test]
fn measurement_sheds_only_what_it_cannot_afford_and_the_least_valuable_first() {
    let cases = [
        ("", 50.0, "a 10, b 20, c 30"),
        ("", 49.0, "b 20, c 30"),
        ("", 30.0, "b 20"),
        ("", 5.0, ""),
        ("task_mandatory a true", 30.0, "a 10"),
        // It waits for the sun.
        (
            "store_flow cell 1 60 90\n task_window a 50 99",
            45.0,
            "a 55, b 20, c 30",
        ),
        // Shedding `d`, which is tried first, would not have been enough.
        (
            "task d duration 2\n task_window d 40 42\n flow d cell -1",
            45.0,
            "b 20, c 30, d 40",
        ),
        // What follows `a` would be lost with it.
        (
            "task d duration 9\n task_priority d 9\n precedence a d",
            45.0,
            "a 10, b 20, d 20",
        ),
        // So would what needs the room that it makes.
        (
            "store disk capacity 9 initial 9\n flow a disk -0.9\n task_mandatory a false
            task d duration 1\n task_window d 50 51\n task_priority d 9.9\n flow d disk 9
            task e duration 1\n task_window e 51 52\n task_priority e 90\n precedence d e",
            45.0,
            "a 10, b 20, d 50, e 51",
        ),
        // The battery is full again before `d`.
        (
            "store_flow cell 9 40 60\n task d duration 1\n task_window d 60 61\n flow d cell -80",
            45.0,
            "b 20, c 30, d 60",
        ),
    ];
    for (more, level, wanted) in cases {
        let simulation = measured(&format!("{DAY}{more}"), 5.0, level);
        assert_eq!(starts(&simulation), wanted, "{more} at {level}");
        assert_eq!(simulation.store_level(STORE), level);
        simulation.replan(&Default::default()).unwrap();
        assert_eq!(simulation.store_level(STORE), level);
        assert!(
            starts(&simulation).len() <= wanted.len(),
            "{more} at {level}"
        );
    }
}

#[test]
fn elastic_task_is_cut_to_what_is_left() {
    let text = "store cell capacity 99 initial 50\n task t duration 50 min 5\n task_window t 9 60\n flow t cell -1";
    let plan = measured(text, 1.0, 30.0).plan();
    assert_eq!(plan.placement(TaskId(0)).unwrap().end, 39.into());
}

#[test]
fn store_that_only_jumps_is_measured_part_of_the_way_through_an_instant() {
    let mut simulation = begin(
        "store bin capacity 9\n task fill duration 5\n change fill bin 6 at end
        task use duration 1\n change use bin -4 at start\n precedence fill use",
    );
    simulation.step().unwrap();
    simulation.step().unwrap();
    for (level, wanted) in [(4.0, "fill 0, use 5"), (3.0, "fill 0")] {
        simulation.set_store_level(STORE, level, "").unwrap();
        assert_eq!(starts(&simulation), wanted);
    }
}

#[test]
fn host_that_reports_what_the_engine_believes_loses_nothing_to_rounding() {
    let mut simulation = begin(
        "epoch 1500000000\n store cell capacity 7 initial 7
        task a duration 30\n flow a cell -420/h\n task b duration 30\n flow b cell -420/h\n precedence a b",
    );
    for _ in 0..40 {
        simulation.advance_by(0.7).unwrap();
        let level = simulation.store_level(STORE);
        simulation
            .set_store_level(STORE, level - 1e-14, "")
            .unwrap();
    }
    simulation.replan(&Default::default()).unwrap();
    assert_eq!(starts(&simulation), "a 0, b 30");
    assert_eq!(warnings(&simulation), [""; 0]);
}

#[test]
fn running_task_goes_on_and_is_warned_of_once() {
    let mut simulation = measured(DAY, 12.0, 24.0);
    for _ in 0..200 {
        simulation.advance_by(0.125).unwrap();
        let level = simulation.store_level(STORE);
        simulation.set_store_level(STORE, level - 0.02, "").unwrap();
    }
    assert_eq!(starts(&simulation), "a 10");
    let warning = "cell goes to 16 at 20, outside 20 to 100 from 16 on: cell was measured at 24";
    assert_eq!(warnings(&simulation)[2..], [warning]);
}

#[test]
fn host_that_is_always_a_little_worse_needs_few_repairs() {
    let mut simulation = begin(
        "store cell capacity 999 initial 640\n task t duration 640 min 1\n task_window t 2000 2640
        flow t cell -1",
    );
    for step in 1..=1000 {
        simulation.advance_by(1.001).unwrap();
        let level = 640.0 - 0.1 * f64::from(step);
        simulation.set_store_level(STORE, level, "").unwrap();
    }
    let end = simulation.plan().placement(TaskId(0)).unwrap().end.to_f64();
    assert!((2520.0..=2540.0).contains(&end), "{end}");
    assert!(simulation.table_text(Table::Changes).lines().count() <= 7);
    assert!(simulation.trace().len() <= 1006);
}

#[test]
fn level_that_is_no_number_is_refused() {
    let mut simulation = begin(DAY);
    let digest = simulation.digest();
    for level in [f64::NAN, f64::INFINITY, -1e301] {
        assert!(simulation.set_store_level(STORE, level, "").is_err());
    }
    assert_eq!(simulation.digest(), digest);
    for level in [1e300, 5e-324, -1e300] {
        simulation.set_store_level(STORE, level, "").unwrap();
        let restored = Simulation::unpack(&simulation.pack().unwrap()).unwrap();
        assert_eq!(restored.digest(), simulation.digest());
    }
}

#[test]
fn table_has_the_corners_of_the_level_and_its_measurements() {
    let text = "store cell capacity 9 initial 5 floor 1 clamp top\n store_flow cell 1 0 10
        task t duration 4\n task_window t 10 14\n flow t cell -1\n change t cell -2 at end";
    let mut simulation = measured(text, 1.0, 4.0);
    simulation.advance_to(11.0).unwrap();
    simulation.set_store_level(STORE, 7.5, "").unwrap();
    let table = "time,store,level,capacity,level_before,floor,measured,time_utc
0,cell,5,9,5,1,,
1,cell,4,9,6,1,4,
6,cell,9,9,9,1,,
10,cell,9,9,9,1,,
11,cell,7.5,9,8,1,7.5,
14,cell,2.5,9,4.5,1,,
";
    assert_eq!(simulation.table_text(Table::Levels), table);
}

#[test]
fn level_out_of_range_after_the_last_change_is_warned_of_once() {
    for level in [3.0, 140.0] {
        let mut simulation = measured(
            "store cell capacity 100 initial 50 floor 20\n task a duration 100",
            5.0,
            level,
        );
        simulation.advance_to(6.0).unwrap();
        simulation.set_store_level(STORE, level, "").unwrap();
        assert_eq!(warnings(&simulation).len(), 1, "at {level}");
    }
}

#[test]
fn amended_tariff_moves_a_task_at_the_next_replan() {
    let simulation = begin(
        "task a duration 5\n task_mandatory a true\n task_priority a -1\n option a day priority 2
        option_window a day 10 20\n option a night\n option_window a night 30 40",
    );
    simulation.amend("option_priority a night 3", "").unwrap();
    simulation.replan(&crate::plan::Planner::default()).unwrap();
    assert_eq!(
        simulation.plan().placement(TaskId(0)).unwrap().start,
        10.into()
    );
}
